package interp

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/value"
)

// MaxStacked is the most commands in the bodies of all calls in progress, each of which may take room on Go's stack.
const MaxStacked = 500_000

// routine is a compiled routine.
type routine struct {
	*tree.Routine
	body
	id uint32
}

// calls keeps track of the calls in progress, and remembers what finished ones gave.
//
// A call that changes nothing, and under which none looped or passed DEPTH, gives the same wherever there is room
// for its depth: had it reached a call that is now in progress, it would have reached itself. Any other is
// remembered only for the recursive call that it was made in.
type calls struct {
	// active has the recursive calls in progress, and gathering the outcomes so far of every call in progress.
	active    []activation
	gathering [][]outcome
	contexts  uint32
	// stacked counts the commands in the bodies of the calls in progress.
	stacked int
	// deepest is the most recursive calls that were in progress, and bounded says that one looped or was cut.
	deepest int
	bounded bool

	known map[callKey]summary
	kept  []outcome
}

type activation struct {
	routine     *routine
	args, state *value.Value
	context     uint32
}

type callKey struct{ routine, args, version, context uint32 }

// anywhere is the context of a call whose outcomes do not depend on those in progress.
const anywhere = ^uint32(0)

type summary struct {
	outcomes []outcome
	height   int
}

func (r *run) forget() {
	clear(r.known)
	r.kept, r.versions, r.contexts = r.kept[:0], 0, 0
}

var looping, tooDeep = []outcome{{ending: loops}}, []outcome{{ending: cut}}

// call returns the distinct outcomes of a call.
func (r *run) call(callee *routine, args []*value.Value) []outcome {
	r.tick()
	writes := len(callee.Effects.Writes) > 0
	if writes && !callee.Recursive {
		return r.gather(callee, args)
	}
	self, depth := activation{routine: callee, args: r.program.Zero}, len(r.active)
	if len(args) == 1 {
		self.args = args[0]
	} else if len(args) > 1 {
		self.args = r.program.List(args)
	}
	if writes {
		self.state = r.program.List(r.globals)
	}
	if callee.Recursive {
		if refusal := r.admit(self); refusal != nil {
			r.bounded = true
			return refusal
		}
	}
	key := callKey{callee.id, self.args.ID, r.version, anywhere}
	if known, found := r.known[key]; found && depth+known.height <= r.program.Scope.Depth {
		r.deepest = max(r.deepest, depth+known.height)
		return known.outcomes
	}
	if key.context = 0; depth > 0 {
		key.context = r.active[depth-1].context
	}
	if known, found := r.known[key]; found {
		r.bounded = true
		return known.outcomes
	}

	deepest, bounded := r.deepest, r.bounded
	if callee.Recursive {
		r.contexts++
		self.context = r.contexts
		r.active = append(r.active, self)
	}
	r.deepest, r.bounded = len(r.active), false
	outcomes := r.gather(callee, args)
	if !r.bounded && !writes {
		key.context = anywhere
	}
	r.known[key] = summary{outcomes, r.deepest - depth}
	r.active, r.deepest, r.bounded = r.active[:depth], max(deepest, r.deepest), bounded || r.bounded
	return outcomes
}

// admit returns the outcomes of a recursive call that cannot start, or nil.
func (r *run) admit(call activation) []outcome {
	for _, other := range r.active {
		if other.routine == call.routine && other.args == call.args && other.state == call.state {
			return looping
		}
	}
	if len(r.active) == r.program.Scope.Depth {
		return tooDeep
	}
	return nil
}

func (r *run) gather(callee *routine, args []*value.Value) []outcome {
	if r.stacked += callee.commands; r.stacked > MaxStacked {
		r.refuse(callee.Pos, "%s takes the calls in progress past the limit on their size, %d commands; lower DEPTH", callee.Name, MaxStacked)
	}
	outcomes := r.collect(func() { r.execute(&callee.body, args) })
	r.stacked -= callee.commands
	return outcomes
}

// collect returns the distinct outcomes that some work hands to record.
func (r *run) collect(work func()) []outcome {
	level := len(r.gathering)
	r.gathering = slices.Grow(r.gathering, 1)[:level+1]
	r.gathering[level] = r.gathering[level][:0]
	work()
	found := r.gathering[level]
	r.gathering = r.gathering[:level]
	if len(r.kept) > 1<<16 {
		r.kept = nil // what is still in use keeps its memory
	}
	r.kept = append(r.kept, found...)
	return r.kept[len(r.kept)-len(found):]
}

// record adds an outcome to those of the innermost collect.
func (r *run) record(o outcome) {
	const fewEnoughToSearch = 256 // past this a repeat costs less than looking for it
	found := &r.gathering[len(r.gathering)-1]
	if !slices.ContainsFunc((*found)[:min(len(*found), fewEnoughToSearch)], o.same) {
		*found = append(*found, o)
	}
}

// recordWithState is record for a routine that can change the state.
func (r *run) recordWithState(o outcome) {
	if o.state = nil; o.ending <= raised && r.version != 0 {
		o.state = r.program.List(r.globals)
	}
	r.record(o)
}

func (c *compiler) call(cmd *tree.Cmd, out exits) action {
	callee, operands, result := c.routine(cmd.Routine), c.exprs(cmd.Args), c.slot(cmd.Var)
	goOn := func(r *run, o outcome) {
		if o.state = nil; o.ending != returned || cmd.Tail {
			if o.ending == cut && o.at == nil {
				o.at = cmd
			}
			out.leave(r, o)
			return
		}
		old := r.frame[result]
		r.frame[result] = o.result
		out.next(r)
		r.frame[result] = old
	}
	return func(r *run) {
		var small [8]*value.Value
		args := operands.values(r, small[:0])
		if len(args) < len(operands) {
			return
		}
		describes := r.describing && len(r.gathering) == 0 && r.note.awaits(callee)
		for _, o := range r.call(callee, args) {
			if describes {
				r.note.args, r.note.outcome = slices.Clone(args), &outcome{ending: o.ending, result: o.result, at: o.at}
			}
			if o.state == nil {
				goOn(r, o)
			} else {
				r.under(o.state.Items, func() { goOn(r, o) })
			}
		}
	}
}
