package interp

import (
	"slices"

	"bmc/frontend/spec/value"
)

// maxRememberedMoves is the most moves that get a decision tree each.
const maxRememberedMoves = 1 << 16

// eachStep visits each outcome of each move, with the globals as it leaves them.
func (r *run) eachStep(visit func(move int, o outcome)) {
	if !r.remembers() || !r.fewMoves {
		r.eachStepOf("", visit)
		return
	}
	if r.memo.moves == nil {
		r.memo.moves = make([]decisions, r.firstMoves[len(r.actions)])
		r.memo.calls = make([]Call, len(r.memo.moves))
		for move := len(r.points); move < len(r.memo.calls); move++ {
			r.memo.calls[move] = r.CallOf(move)
		}
	}
	r.loaded = append(r.loaded[:0], r.globals...)
	for move := range r.memo.moves {
		leaf := r.memo.moves[move].recall(r.globals)
		if leaf == nil {
			if leaf = r.evaluateStep(move, visit); leaf == nil {
				continue
			}
		}
		for i := range leaf.effects {
			e := &leaf.effects[i]
			for _, p := range e.patches {
				r.globals[p.global] = p.apply(r.program.Table, r.loaded[p.global])
			}
			visit(move, e.outcome)
			for _, p := range e.patches {
				r.globals[p.global] = r.loaded[p.global]
			}
		}
	}
}

// evaluateStep returns a new leaf for a move. If that is not worth it, it visits the outcomes and returns nil.
func (r *run) evaluateStep(move int, visit func(move int, o outcome)) *node {
	d, call := &r.memo.moves[move], r.memo.calls[move]
	if r.tick(); !d.worthRecording() {
		r.ended = func(o outcome) { visit(move, o) }
		r.take(move, call)
		return nil
	}
	var effects []effect
	r.ended = func(o outcome) { effects = append(effects, effect{o, r.patches(o)}) }
	leaf := r.learn(d, func() { r.take(move, call) })
	leaf.effects, r.memo.size = effects, r.memo.size+2*len(effects)
	return leaf
}

// take runs a thread's move or else a call, unless a REF among its arguments is not allocated.
func (r *run) take(move int, call Call) {
	if move < len(r.points) {
		r.advance(move)
		return
	}
	a := r.actions[call.Action]
	for i, param := range a.Params {
		if len(r.program.Heaps) > 0 && !r.allocated(param.Type, call.Args[i]) {
			return
		}
	}
	r.execute(&a.body, call.Args)
}

// eachStepOf is eachStep, without the memo, for the actions of some name and the threads of that family. The empty
// name stands for all.
func (r *run) eachStepOf(name string, visit func(move int, o outcome)) {
	var move int
	r.ended = func(o outcome) { visit(move, o) }
	for move = range r.points {
		if name == "" || r.program.Threads[move].Family == name {
			r.advance(move)
		}
	}
	for i, a := range r.actions {
		if name == "" || a.Name == name {
			r.eachCall(a.Routine, func(rank int, args []*value.Value) {
				move = r.firstMoves[i] + rank
				r.execute(&a.body, args)
			})
		}
	}
}

// point is where a thread rests.
func (r *run) point(thread int) int {
	counter := r.program.Threads[thread].Counter.Index
	r.read(reading{global: counter})
	return int(r.globals[counter].Number)
}

func (r *run) advance(thread int) { r.execute(&r.points[thread][r.point(thread)], nil) }

// effect is an outcome of a move, with what it changes.
type effect struct {
	outcome
	patches []*patch
}

// patch is a change to a global, which last led from one value to another.
type patch struct {
	global   int
	from, to *value.Value
	// edits is nil if all of the global was read, and so is always the same.
	edits  []edit
	stride int
}

// edit gives a key its items, which are none if it is removed.
type edit struct {
	key   *value.Value
	items []*value.Value
}

// patches lists what an outcome has changed since the state was loaded.
func (r *run) patches(o outcome) (patches []*patch) {
	for i, now := range r.globals {
		if now == r.loaded[i] || o.ending > raised {
			continue
		}
		p := &patch{global: i, from: r.loaded[i], to: now, stride: strideOf(r.program.Globals[i].Type)}
		if patches = append(patches, p); !r.memo.hasNoted(reading{global: i}) {
			p.edits = difference(p.from.Items, now.Items, p.stride)
		}
	}
	return patches
}

// difference lists the edits that make one set or function into another.
func difference(from, to []*value.Value, stride int) (edits []edit) {
	for entry := range slices.Chunk(to, stride) {
		if i := find(from, stride, entry[0]); i < 0 || !slices.Equal(from[i:i+stride], entry) {
			edits = append(edits, edit{entry[0], entry})
		}
	}
	for entry := range slices.Chunk(from, stride) {
		if find(to, stride, entry[0]) < 0 {
			edits = append(edits, edit{entry[0], nil})
		}
	}
	return edits
}

func (p *patch) apply(table *value.Table, from *value.Value) *value.Value {
	if from == p.from {
		return p.to
	}
	var small [64]*value.Value
	items := append(small[:0], from.Items...)
	for _, e := range p.edits {
		if i := find(items, p.stride, e.key); i >= 0 {
			items = slices.Replace(items, i, i+p.stride, e.items...)
		} else {
			items = slices.Insert(items, position(items, p.stride, e.key), e.items...)
		}
	}
	p.from, p.to = from, table.List(items)
	return p.to
}
