package diagrams

import (
	"bmc/analysis/mdd"
	"bmc/engine"
	"bmc/system/model"
)

// quest is a goal whose witnesses end in some states, or else go round a loop among others.
type quest struct {
	goal        *engine.Goal
	ends, loops mdd.Set
	// looped says that a layer has met the loops. No later one is known to be clear, since a loop may begin there.
	looped bool
}

// shorten goes through the layers, for as long as some goal wants a shortest witness or one within the bound.
func (s *inquiry) shorten() func() error {
	var quests []*quest
	for _, goal := range s.problem.Goals {
		if !s.wanted(goal) {
			continue
		}
		q := &quest{goal: goal}
		switch goal.Modality {
		case model.Live:
			q.ends = s.stuck(goal)
		case model.Inevitable:
			loops, _ := s.drain(s.without(goal), goal.Fair)
			q.ends, q.loops = s.stops(goal), s.entered(loops)
		default:
			q.ends = s.Where(s.states, goal.Formula)
		}
		if q.ends != mdd.Empty || q.loops != mdd.Empty {
			quests = append(quests, q)
		}
	}
	return func() error {
		for depth := 0; len(quests) > 0; depth++ {
			var open []*quest
			for _, q := range quests {
				var done bool
				var deliver func() error
				err := s.Meter.Try(mdd.Unlimited, func() { deliver, done = s.pursue(q, depth) })
				if err == nil && deliver != nil {
					err = deliver()
				}
				if err != nil {
					return err
				}
				if !done {
					open = append(open, q)
				}
			}
			quests = open
		}
		return nil
	}
}

// pursue looks at one layer, when those before it have no end for a quest.
func (s *inquiry) pursue(q *quest, depth int) (deliver func() error, done bool) {
	if !s.sink.Standing(q.goal).Open || !s.improves(q.goal, depth) {
		return nil, true
	}
	layer := s.outward().layer(depth)
	if ends := s.Intersect(layer, q.ends); ends != mdd.Empty {
		run := s.run(s.outward().shortest(s.First(ends), depth))
		if q.goal.Modality == model.Live {
			return s.found(q.goal, s.stranded(run, q.ends)), true
		}
		return s.found(q.goal, engine.Run(run)), true
	}
	if q.looped {
		return nil, false
	}
	s.sink.Cleared(q.goal, depth)
	if q.looped = s.Intersect(layer, q.loops) != mdd.Empty; q.looped {
		return s.found(q.goal, s.lasso(q.loops, q.goal.Fair)), q.ends == mdd.Empty
	}
	return nil, false
}
