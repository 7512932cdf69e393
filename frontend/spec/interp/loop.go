package interp

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/value"
)

// round collects the distinct states in which one round of a loop ends.
type round struct {
	loop   *tree.Cmd
	done   int // rounds before this one
	states []snapshot
	seen   map[uint64][]int
}

// snapshot is the globals and then the frame.
type snapshot struct {
	values []*value.Value
	note   note
}

func (r *run) snapshot() snapshot { return snapshot{slices.Concat(r.globals, r.frame), r.note} }

// from goes on from a snapshot.
func (r *run) from(s snapshot, then func()) {
	frame, note := r.frame, r.note
	r.frame, r.note = s.values[len(r.globals):], s.note
	r.under(s.values[:len(r.globals)], then)
	r.frame, r.note = frame, note
}

func (ro *round) add(s snapshot) {
	var hash uint64
	for _, v := range s.values {
		if hash *= 0x9E3779B97F4A7C15; v != nil {
			hash += uint64(v.ID) + 1
		}
	}
	if slices.ContainsFunc(ro.seen[hash], func(i int) bool { return slices.Equal(ro.states[i].values, s.values) }) {
		return
	}
	if ro.seen == nil {
		ro.seen = map[uint64][]int{}
	}
	ro.seen[hash], ro.states = append(ro.seen[hash], len(ro.states)), append(ro.states, s)
}

// loop goes round by round, so that all the orders in which a body can reach one state are followed once.
func (c *compiler) loop(cmd *tree.Cmd, out exits) action {
	current := func(r *run) *round {
		i := len(r.rounds) - 1
		for r.rounds[i].loop != cmd {
			i--
		}
		return &r.rounds[i]
	}
	leave := func(r *run, o outcome) {
		if current(r).done == r.program.Scope.Depth {
			o = outcome{ending: cut, at: cmd}
		}
		out.leave(r, o)
	}
	again := c.watched(cmd.Parts[0], exits{func(r *run) {
		if ro := current(r); ro.done < r.program.Scope.Depth {
			ro.add(r.snapshot())
		} else {
			out.leave(r, outcome{ending: cut, at: cmd})
		}
	}, leave})
	return func(r *run) {
		level := len(r.rounds)
		r.rounds = append(r.rounds, round{loop: cmd})
		visit := func() {
			if r.tick(); !again(r) {
				out.next(r)
			}
		}
		for visit(); len(r.rounds[level].states) > 0; {
			last := r.rounds[level]
			r.rounds[level] = round{loop: cmd, done: last.done + 1}
			for _, s := range last.states {
				r.from(s, visit)
			}
		}
		r.rounds = r.rounds[:level]
	}
}
