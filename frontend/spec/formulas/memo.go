package formulas

import (
	"slices"

	"bmc/frontend/spec/tree"
)

// memo has the outcomes of a routine's calls, as a tree with one level for each argument and each global that the
// routine reads. Nested quantifiers make the same few calls over and over.
type memo struct {
	next     map[*datum]*memo
	outcomes *outcomes
}

func (m *memo) under(d *datum) *memo {
	if m.next == nil {
		m.next = map[*datum]*memo{}
	}
	if m.next[d] == nil {
		m.next[d] = &memo{}
	}
	return m.next[d]
}

// recurs reports whether a recursive routine may be called.
func recurs(effects tree.Effects) bool {
	for callee := range effects.Calls {
		if callee.Recursive {
			return true
		}
	}
	return false
}

// remembered executes a call only once if it changes nothing and chooses nothing. It must not lead to a recursion
// either, whose outcomes depend on the calls in progress.
func (x *executor) remembered(r *tree.Routine, args, globals []*datum) outcomes {
	if len(r.Effects.Writes) > 0 || recurs(r.Effects) {
		return x.body(r, args, globals)
	}
	if x.memos[r] == nil {
		x.memos[r] = &memo{}
	}
	m := x.memos[r]
	for _, arg := range args {
		m = m.under(arg)
	}
	for _, v := range x.program.Globals {
		if r.Effects.Reads[v] {
			m = m.under(globals[v.Index])
		}
	}
	if m.outcomes == nil {
		mark := len(x.inputs)
		o := x.body(r, args, globals)
		if len(x.inputs) > mark || x.exploring {
			return o
		}
		m.outcomes = &o
	}
	branches := slices.Clone(m.outcomes.branches)
	for i := range branches {
		if branches[i].globals != nil {
			branches[i].globals = globals
		}
	}
	return outcomes{branches, m.outcomes.live}
}
