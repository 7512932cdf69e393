package interp

import (
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
)

// maxRemembered is the most nodes and outcomes in one memo, which then starts afresh.
const maxRemembered = 1 << 18

// memo remembers what evaluations came to, by what they read. An evaluation is a function of its readings, and each of
// them determines which comes next. So all its runs form a decision tree, and following that in another state gives
// the result without evaluating anything.
//
// What is read after a change is noted as a reading of the state loaded, since the changes follow from earlier readings.
type memo struct {
	probes          map[reading]*probe
	moves, searches []decisions
	size            int
	// calls has the call that each move stands for, unless it is a thread's.
	calls []Call

	// trail has the probes of the recording in progress, and recordings counts those so far.
	trail      []*probe
	recordings int
}

// decisions is the tree of one evaluation.
type decisions struct {
	root *node
	// debt grows with each recording and shrinks with each use, so that an evaluation which seldom meets the same
	// readings again is seldom recorded.
	debt int
}

// A recording costs so many times what a miss pays back, and a hit pays for one.
const recordingCost, mostDebt = 16, 16 * 256

// node is a probe with a branch for each thing that it has seen, or else a leaf.
type node struct {
	probe *probe
	// lacking is the branch for nil. The first others are in few.
	lacking *node
	few     []branch
	many    map[*value.Value]*node
	effects []effect
}

type branch struct {
	seen *value.Value
	to   *node
}

func (n *node) branch(seen *value.Value) *node {
	if seen == nil {
		return n.lacking
	}
	for _, b := range n.few {
		if b.seen == seen {
			return b.to
		}
	}
	return n.many[seen]
}

func (n *node) add(seen *value.Value, to *node) {
	const few = 8
	switch {
	case seen == nil:
		n.lacking = to
	case len(n.few) < few:
		n.few = append(n.few, branch{seen, to})
	case n.many == nil:
		n.many = map[*value.Value]*node{seen: to}
	default:
		n.many[seen] = to
	}
}

// recall returns the leaf for a state, or nil.
func (d *decisions) recall(globals []*value.Value) *node {
	n := d.root
	for n != nil && n.probe != nil {
		n = n.branch(n.probe.look(globals))
	}
	if n != nil {
		d.debt -= recordingCost
	}
	return n
}

// worthRecording is asked after each miss.
func (d *decisions) worthRecording() bool {
	if d.debt >= mostDebt {
		d.debt--
		return false
	}
	d.debt += recordingCost
	return true
}

func (m *memo) note(what reading, t *types.Type) {
	p := m.probes[what]
	if p == nil {
		p = &probe{reading: what, stride: strideOf(t)}
		m.probes[what] = p
	}
	if p.noted != m.recordings {
		p.noted, m.trail = m.recordings, append(m.trail, p)
	}
}

// hasNoted reports whether the recording in progress has a reading.
func (m *memo) hasNoted(what reading) bool {
	p := m.probes[what]
	return p != nil && p.noted == m.recordings
}

// learn runs an evaluation in the state loaded, adds its readings to a tree, and returns their leaf.
func (r *run) learn(d *decisions, evaluate func()) *node {
	m := r.memo
	if m.size > maxRemembered {
		clear(m.probes)
		clear(m.moves)
		clear(m.searches)
		m.size = 0
	}
	r.forget() // a call that is known would not repeat its readings
	m.recordings++
	m.trail, r.recording = m.trail[:0], true
	evaluate()
	r.recording = false

	if d.root == nil {
		d.root = &node{}
	}
	n := d.root
	for _, p := range m.trail {
		if n.probe != nil && n.probe != p {
			panic(unsteady)
		}
		n.probe = p
		seen := p.look(r.globals)
		if n.branch(seen) == nil {
			n.add(seen, &node{})
			m.size++
		}
		n = n.branch(seen)
	}
	if n.probe != nil {
		panic(unsteady)
	}
	return n
}

const unsteady = "self-check failed: an evaluation depends on more than it has read"

// remembers is false where work is counted, which must not depend on what was done before.
func (r *run) remembers() bool { return r.allowance == nil }

// newSearch numbers a search for unlessVain.
func (m *Machine) newSearch() int { return int(m.searches.Add(1)) - 1 }

// unlessVain runs a search, which stops the evaluation if it finds anything, unless it is known to find nothing.
func (r *run) unlessVain(search int, look func()) {
	for len(r.memo.searches) <= search {
		r.memo.searches = append(r.memo.searches, decisions{})
	}
	switch d := &r.memo.searches[search]; {
	case !r.remembers():
		look()
	case d.recall(r.globals) != nil:
	case d.worthRecording():
		r.learn(d, look)
	default:
		look()
	}
}
