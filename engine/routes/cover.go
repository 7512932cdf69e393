package routes

import (
	"slices"

	"bmc/analysis/symmetry"
	"bmc/certify"
	"bmc/engine"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// cover is the states known to reach a goal: the goal itself, and cubes that each lead into it or into an
// earlier cube.
type cover struct {
	system *flat.System
	goal   *term.Term
	legs   []certify.Leg
	index  map[string]int
}

func (c *cover) add(leg certify.Leg) int {
	key := leg.Cube.Key()
	if _, known := c.index[key]; !known {
		c.index[key], c.legs = len(c.legs), append(c.legs, leg)
	}
	return c.index[key]
}

// extend regresses a route to the goal into new cubes, from the first of its states that is covered.
func (c *cover) extend(route *flat.Run) error {
	states, walker := c.system.States(route), c.system.NewWalker()
	for end, state := range states {
		walker.Load(state)
		into := slices.IndexFunc(c.legs, func(leg certify.Leg) bool { return leg.Cube.Contains(state) })
		var target flat.Cube
		if walker.Holds(c.goal) {
			into, target = certify.IntoGoal, walker.Implicant(c.goal)
		} else if into >= 0 {
			target = c.legs[into].Cube
		} else {
			continue
		}
		for i, firing := range slices.Backward(route.Firings[:end]) {
			walker.Load(states[i])
			target = walker.Regress(firing, target)
			into = c.add(certify.Leg{Cube: target, Firing: firing, Into: into})
		}
		return nil
	}
	return engine.ErrNoStep
}

// rename adds the renamings of the cubes under a group that keeps the goal, as long as they are not too many.
func (c *cover) rename(group *symmetry.Group) {
	const mostLegs = 5000
	if c.system.HasInputs { // a renaming does not say what becomes of them
		return
	}
	for before := -1; before < len(c.legs); {
		before = len(c.legs)
		for _, renaming := range group.Generators() {
			images := map[int]int{certify.IntoGoal: certify.IntoGoal}
			for i, leg := range c.legs {
				if len(c.legs) >= mostLegs {
					return
				}
				images[i] = c.add(certify.Leg{Cube: renaming.Cube(leg.Cube), Firing: model.Firing{Move: renaming.Move(leg.Firing.Move)}, Into: images[leg.Into]})
			}
		}
	}
}
