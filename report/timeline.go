package report

import (
	"cmp"
	"reflect"
	"slices"

	"bmc/system/model"
)

// timeline is a trace as the page's script reads it. A state is a list of trees, and a frame has only the
// trees that differ from the frame before, so the page grows with the changes and not with the states.
type timeline struct {
	Lanes []string `json:"lanes"`
	// Frames starts with the initial state, and has one more for each move.
	Frames []frame `json:"frames"`
	Loop   int     `json:"loop"`
	Ending string  `json:"ending"`
	// Compact says that each tree is an entity with its slots, which fit on a line.
	Compact bool `json:"compact"`
}

type frame struct {
	Action string `json:"action"`
	Place  string `json:"place,omitempty"`
	Source string `json:"source,omitempty"`
	// Touches starts with the move's own lane, and goes on with the others that it changes.
	Touches []touch       `json:"touches"`
	Trees   map[int]*node `json:"trees"`
}

type touch struct {
	Lane    int      `json:"lane"`
	Changes []string `json:"changes"`
}

// sharedLane has what belongs to no entity and no thread.
const sharedLane = "(shared)"

func newTimeline(structured bool, answer model.Answer) *timeline {
	trace := answer.Witness
	t := &timeline{Lanes: lanesOf(trace), Loop: trace.Loop, Ending: ending(answer), Compact: !structured}
	lanes := map[string]int{}
	for i, name := range t.Lanes {
		lanes[name] = i
	}
	treesAfter := variableTrees(trace.Initial)
	if !structured {
		treesAfter = entityTrees(trace.Initial)
	}

	trees := treesAfter(model.Step{})
	t.Frames = []frame{{Action: "initial state", Touches: []touch{}, Trees: difference(nil, trees)}}
	for _, step := range trace.Steps {
		before := trees
		trees = treesAfter(step)
		t.Frames = append(t.Frames, frame{
			Action: action(step), Place: placeOf(step), Source: step.Source,
			Touches: touches(trace, step, lanes), Trees: difference(before, trees),
		})
	}
	return t
}

func laneOf(step model.Step) string { return cmp.Or(step.Lane, step.Thread, sharedLane) }

// lanesOf lists those who move or are changed in a trace, in the order of the state.
func lanesOf(trace *model.Trace) []string {
	var involved groups
	for _, step := range trace.Steps {
		involved.add(laneOf(step), step.Move)
		for _, change := range step.Changes {
			involved.add(cmp.Or(trace.Initial[change.Index].Owner, sharedLane), step.Move)
		}
	}
	place := map[string]int{sharedLane: 1}
	for i, variable := range trace.Initial {
		place[variable.Owner] = i - len(trace.Initial) // before those who own nothing
	}
	lanes := each(involved.inOrder, func(g *group) string { return g.key })
	slices.SortStableFunc(lanes, func(a, b string) int { return place[a] - place[b] })
	return lanes
}

func touches(trace *model.Trace, step model.Step, lanes map[string]int) []touch {
	touched := []touch{{Lane: lanes[laneOf(step)], Changes: []string{}}}
	for _, change := range step.Changes {
		variable := trace.Initial[change.Index]
		lane := lanes[cmp.Or(variable.Owner, sharedLane)]
		i := slices.IndexFunc(touched, func(t touch) bool { return t.Lane == lane })
		if i < 0 {
			i, touched = len(touched), append(touched, touch{Lane: lane})
		}
		touched[i].Changes = append(touched[i].Changes, ownName(variable)+" → "+excerpt(valueText(change.New)))
	}
	return touched
}

// variableTrees returns what takes the steps of a trace in turn, and outlines the state after each.
func variableTrees(state []model.Binding) func(model.Step) []*node {
	return func(step model.Step) []*node {
		before := state
		state = after(state, step)
		return outline(before, state)
	}
}

// entityTrees is like variableTrees, with a tree for each entity. It redraws only those that a step affects.
func entityTrees(initial []model.Binding) func(model.Step) []*node {
	var entities []*node
	type place struct{ entity, slot int }
	places, byOwner := make([]place, len(initial)), map[string]int{}
	for i, slot := range initial {
		entity, seen := byOwner[slot.Owner]
		if !seen {
			entity, entities = len(entities), append(entities, &node{Label: slot.Owner})
			byOwner[slot.Owner] = entity
		}
		places[i] = place{entity, len(entities[entity].Children)}
		entities[entity].Children = append(entities[entity].Children, &node{Label: ownName(slot), Text: valueText(slot.Value)})
	}
	redraw := func(trees []*node, change model.Change, slot node) {
		at := places[change.Index]
		entity := *trees[at.entity]
		entity.Children = slices.Clone(entity.Children)
		slot.Label, slot.Text = entity.Children[at.slot].Label, valueText(change.New)
		entity.Children[at.slot], trees[at.entity] = &slot, &entity
	}
	return func(step model.Step) []*node {
		marked := slices.Clone(entities)
		for _, change := range step.Changes {
			redraw(marked, change, node{Mark: changed, Old: valueText(change.Old)})
			redraw(entities, change, node{})
		}
		return marked
	}
}

// difference has the trees that differ from those before, and nil for each that is gone.
func difference(before, trees []*node) map[int]*node {
	differing := map[int]*node{}
	for i := range max(len(before), len(trees)) {
		if i >= len(trees) {
			differing[i] = nil
		} else if i >= len(before) || before[i] != trees[i] && !reflect.DeepEqual(before[i], trees[i]) {
			differing[i] = trees[i]
		}
	}
	return differing
}
