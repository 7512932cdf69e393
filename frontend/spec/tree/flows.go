package tree

import (
	"slices"

	"bmc/frontend/spec/types"
)

// site follows the values through all that can run at a site.
func (f *flows) site(site Site) {
	var called []*Routine
	switch site.Kind {
	case Start: // it does not look at the state
		return
	case Steps:
		called = f.Actions
	case Calls:
		called = []*Routine{site.Routine}
	case Claimed:
		for _, binder := range site.Claim.Binders {
			f.binder(binder)
		}
	}
	for _, r := range called {
		f.result(r)
		for _, param := range r.Params {
			f.bound(f.of(param), param.Type)
		}
	}
	for _, body := range f.Bodies(site) {
		if body != nil {
			f.command(body, nil)
		}
	}
}

// result is the shape of what a routine returns, whose body it follows the first time.
func (f *flows) result(r *Routine) shape {
	if _, known := f.results[r]; !known {
		f.results[r] = f.fresh(r.Result)
		f.command(r.Body, f.results[r])
	}
	return f.results[r]
}

// command follows one whose returned values go to a shape, if that is not nil.
func (f *flows) command(c *Cmd, returned shape) {
	switch c.Verb {
	case Sequence, Fail, Cut, Raise, Except, Either, Else, Loop, Try, Mark:
	case Test:
		f.expr(c.Expr)
	case Assign:
		if c.Var.Thread == nil || c.Expr.Op != First { // else it resets a local that is no longer kept
			f.join(f.of(c.Var), f.expr(c.Expr))
		}
	case Pick:
		f.binder(Binder{Var: c.Var, Among: c.Expr, Drawn: c.Expr != nil})
	case Call:
		f.call(c, returned)
	case Return:
		if c.Expr == nil {
			break
		}
		if result := f.expr(c.Expr); returned != nil {
			f.join(returned, result)
		}
	case Quantify:
		if returned = f.of(c.Var); c.Var.Type.Kind == types.Seq { // only a sequence shows the order of the bindings
			f.of(c.Expr.Binder.Var).order()
		}
		f.binder(c.Expr.Binder)
	default:
		f.lost = true
	}
	for _, part := range c.Parts {
		f.command(part, returned)
	}
}

func (f *flows) call(c *Cmd, returned shape) {
	for i, arg := range c.Args {
		f.join(f.of(c.Routine.Params[i]), f.expr(arg))
	}
	switch result := f.result(c.Routine); {
	case c.Tail && returned != nil:
		f.join(returned, result)
	case c.Var != nil:
		f.join(f.of(c.Var), result)
	}
}

func (f *flows) binder(b Binder) {
	if b.Among != nil {
		f.joinKey(f.expr(b.Among), f.of(b.Var))
	}
	if !b.Drawn {
		f.bound(f.of(b.Var), b.Var.Type)
	}
}

func (f *flows) expr(e *Expr) shape {
	if e.Op == Read {
		return f.of(e.Var)
	}
	result, args := f.fresh(e.Type), make([]shape, len(e.Args))
	for i, arg := range e.Args {
		args[i] = f.expr(arg)
	}
	switch e.Op {
	case Literal:
		f.single(result, e.Type, e.Value)
	case First:
		f.single(result, e.Type, f.First(e.Type))
	case Not, And, Or, NextCell:
	case All, Exists:
		f.binder(e.Binder)
	case Add, Subtract, Multiply, Divide, Remainder, Less:
		slices.Concat(result, args[0], args[1]).order()
	case Size:
		result.order()
	case Equal, IsPrefix, IsSubset:
		f.join(args[0], args[1])
	case MakeSeq, Concat, After, Drop, Head, Tail, Last, WithoutLast, AsSet, MakeSet, Union, Intersection, Difference:
		f.join(result, args...)
	case At, SetAt:
		args[1].order()
		f.join(result, slices.Delete(args, 1, 2)...)
	default:
		f.structure(e, result, args)
	}
	return result
}

// structure follows the operators that build functions, records and unions, or look into them.
func (f *flows) structure(e *Expr, result shape, args []shape) {
	switch e.Op {
	case Has:
		f.joinKey(args[0], args[1])
	case Apply, Deref:
		f.join(args[0], slices.Concat(args[1], result))
	case Define:
		f.join(result, args[0], slices.Concat(args[1], args[2]))
	case Undefine:
		f.join(result, args[0])
		f.joinKey(result, args[1])
	case MakeRecord:
		f.join(result, slices.Concat(args...))
	case Field:
		f.join(result, args[0].part(e.Args[0].Type.Parts, e.Index))
	case SetField:
		f.join(result, args[0])
		f.join(result.part(e.Type.Parts, e.Index), args[1])
	case Convert:
		for member, place := range e.Conversion() {
			if place >= 0 {
				f.join(result.part(Members(e.Type), place), args[0].part(Members(e.Args[0].Type), member))
			}
		}
	case IsMember:
		for _, member := range e.Members {
			if e.Within != nil {
				f.bound(args[0].part(Members(e.Args[0].Type), member), e.Bounded(member))
			}
		}
	case InScope, InRange, Keeps:
		f.bound(args[0], e.Within)
	default:
		f.lost = true
	}
}
