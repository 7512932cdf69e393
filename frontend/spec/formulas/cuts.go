package formulas

import (
	"slices"
	"sync"

	"bmc/frontend/spec/tree"
	"bmc/system/term"
)

// execution is how a part of the module can end in the present state. The goals about cuts and about firing share it.
type execution struct {
	sync.Mutex
	done, abridged bool
	branches       []branch
	inputs         []*term.Term
}

// shared returns the branches of a part, which is executed only for the first goal that needs them.
func (x *executor) shared(part any, execute func() []branch) []branch {
	type key struct {
		part      any
		sketching bool
	}
	found, _ := x.executions.LoadOrStore(key{part, x.sketching}, &execution{})
	e := found.(*execution)
	e.Lock()
	defer e.Unlock()
	mark, abridged := len(x.inputs), x.abridged
	if !e.done {
		x.abridged = false
		for _, b := range execute() {
			e.branches = append(e.branches, branch{ending: b.ending, cond: b.cond})
		}
		e.done, e.abridged, e.inputs = true, x.abridged, slices.Clone(x.inputs[mark:])
	}
	x.inputs, x.abridged = append(x.inputs[:mark], e.inputs...), abridged || e.abridged
	return e.branches
}

func (x *executor) callsOf(r *tree.Routine) []branch {
	return x.shared(r, func() []branch { return x.someCall(r).branches })
}

func (x *executor) stepsOf(index int) []branch {
	thread := x.program.Threads[index]
	return x.shared(thread, func() (all []branch) {
		for point, globals := range x.points[index] {
			if globals != nil {
				all = append(all, x.guarded(x.at(thread, point), x.advance(index, point).branches)...)
			}
		}
		return all
	})
}

// Fires is true of the states in which an action, or a thread of a family, can take a step.
func (e *Encoder) Fires(name string) Goal {
	return e.goal(func(x *executor) *term.Term {
		var all []branch
		for index, thread := range e.program.Threads {
			if thread.Family == name {
				all = append(all, x.stepsOf(index)...)
			}
		}
		for _, action := range e.program.Actions {
			if action.Name == name {
				all = append(all, x.callsOf(action)...)
			}
		}
		return x.Or(x.when(outcomes{branches: all}, returning, raising), x.strays(all))
	})
}

// Cut is true of the states in which a branch at one of some sites is cut, under a name that is sought.
func (e *Encoder) Cut(sites []tree.Site, sought func(cut string) bool) Goal {
	return e.goal(func(x *executor) *term.Term {
		var ways []*term.Term
		for _, site := range sites {
			ways = append(ways, x.cutAt(site, sought))
		}
		return x.Or(ways...)
	})
}

func (x *executor) cutAt(site tree.Site, sought func(string) bool) *term.Term {
	cut := func(o outcomes) *term.Term {
		var conds []*term.Term
		for _, b := range o.branches {
			if b.kind == cutOff && sought(b.exception) {
				conds = append(conds, b.cond)
			}
		}
		return x.Or(x.Or(conds...), x.strays(o.branches))
	}
	goal := x.False
	look := func(body *tree.Cmd, execute func() []branch) {
		if !goal.IsTrue() && slices.ContainsFunc(x.program.CutsIn(body), sought) {
			goal = x.Or(goal, cut(outcomes{branches: execute()}))
		}
	}
	omit := func(c *tree.Cmd) {
		look(c, func() []branch { return x.execute(c, state{globals: x.globals}).branches })
	}
	call := func(r *tree.Routine) { look(r.Body, func() []branch { return x.callsOf(r) }) }
	switch omitted := x.program.Omitted; site.Kind {
	case tree.Start:
		look(x.program.Init, func() []branch { return x.shared(site, func() []branch { return x.initialise().branches }) })
	case tree.Calls:
		omit(omitted.Calls[site.Routine])
		call(site.Routine)
	case tree.Claimed:
		if omit(omitted.Bindings[site.Claim]); !goal.IsTrue() && slices.ContainsFunc(x.program.CutsIn(site.Claim.Body), sought) {
			goal = x.Or(goal, x.someBinding(site.Claim, cut))
		}
	case tree.Steps:
		for _, action := range x.program.Actions {
			omit(omitted.Changes[action])
		}
		for _, action := range x.program.Actions {
			call(action)
		}
		for index := range x.points {
			goal = x.Or(goal, cut(outcomes{branches: x.stepsOf(index)}))
		}
	}
	return goal
}
