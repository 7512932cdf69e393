package lower

import (
	"fmt"
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

// Limits on all threads together, with the PROCs that they call written out.
const (
	MaxThreadSize = 500_000 // commands in their steps
	MaxPoints     = 5000
)

// threading lowers one thread.
//
// A thread rests just after an atomic command, and its point is the work that remains: a continuation. Its step
// from there runs the work on locals up to the next atomic command, then that command, and yields. So a choice
// or a loop is decided together with the first atomic command of the branch that it takes.
type threading struct {
	*lowering
	*tree.Thread
	continuations map[continuation]*continuation
	frames        map[callKey]*tree.Cmd
	// rests has the continuation of each point, and yields the point that each Return goes to.
	rests  []*continuation
	points map[*continuation]int
	yields map[*tree.Cmd]int
	// looked is true once a branch has been passed over on account of a shared variable. The step must then end
	// with the branch that is taken instead, even if that has no atomic command.
	looked *tree.Var
	// unfolded counts the recursive calls that are being written out.
	unfolded int
	// entries has, for each point, the command that loads its locals and the step that follows.
	entries []entry
}

type entry struct{ loads, step *tree.Cmd }

func (l *lowering) thread(thread *tree.Thread) *threading {
	t := &threading{
		lowering: l, Thread: thread, looked: &tree.Var{Type: types.BoolType}, frames: map[callKey]*tree.Cmd{},
		continuations: map[continuation]*continuation{}, points: map[*continuation]int{}, yields: map[*tree.Cmd]int{},
	}
	thread.Counter = l.AddGlobal(&tree.Var{
		Name: thread.Name + ".point", Pos: thread.Pos, Type: &types.Type{Kind: types.Int, Ranged: true}, Shared: true, Thread: thread,
	})
	t.point(t.then(thread.Body, nil))
	var steps []*tree.Cmd
	for i := 0; i < len(t.rests) && !t.refused; i++ {
		steps = append(steps, tree.Then(tree.Assignment(t.looked, l.truth(false)), t.resume(t.rests[i])))
	}
	if !t.refused {
		thread.Counter.Type.High = int64(len(steps) - 1)
		t.keepLocals(steps)
	}
	return t
}

// at says that the thread rests at a point.
func (t *threading) at(point int) *tree.Expr {
	return tree.Formula(tree.Equal, t.Counter.Expr(), t.number(point))
}

func (t *threading) refuse(pos source.Pos, format string, args ...any) *tree.Cmd {
	if !t.refused {
		t.errorf(pos, format, args...)
	}
	t.refused = true
	return tree.NewCmd(tree.Fail)
}

func (t *threading) point(k *continuation) int {
	if _, known := t.points[k]; !known {
		t.points[k], t.rests = len(t.rests), append(t.rests, k)
		if t.places++; t.places > MaxPoints {
			t.refuse(t.Pos, "%s takes the threads past the limit on places where they can rest, %d", t.Name, MaxPoints)
		}
	}
	return t.points[k]
}

// yield ends the step with a continuation left to do.
func (t *threading) yield(k *continuation) *tree.Cmd {
	end := tree.NewCmd(tree.Return)
	t.yields[end] = t.point(k)
	return end
}

// keepLocals makes the points. Each step loads the locals that are live before it, and stores those that are
// live after it. The others are reset, so that they do not tell states apart.
func (t *threading) keepLocals(steps []*tree.Cmd) {
	live := make([]varSet, len(steps))
	analysis := &liveness{program: t.Program, atReturn: func(end *tree.Cmd) varSet {
		if point, isYield := t.yields[end]; isYield {
			return live[point]
		}
		return nil
	}}
	for grown := true; grown; {
		grown = false
		for i, step := range slices.Backward(steps) {
			before := analysis.before(step, nil, nil)
			live[i], grown = before, grown || len(before) > len(live[i])
		}
	}
	locals, kept := t.keepers(steps, live)
	for i, step := range steps {
		point := &tree.Point{}
		step.Any(func(c *tree.Cmd) bool {
			if c.Verb == tree.Mark {
				point.Pos = c.Pos
			}
			return c.Verb == tree.Mark
		})
		var loads []*tree.Cmd
		for _, local := range locals {
			if live[i][local] {
				loads, point.Kept = append(loads, tree.Assignment(local, kept[local].Expr())), append(point.Kept, kept[local])
			}
		}
		var storing func(*tree.Cmd) *tree.Cmd
		storing = func(c *tree.Cmd) *tree.Cmd {
			next, isYield := t.yields[c]
			if !isYield {
				return c.Map(storing)
			}
			stores := []*tree.Cmd{tree.Assignment(t.Counter, t.number(next))}
			for _, local := range locals {
				if live[next][local] {
					stores = append(stores, tree.Assignment(kept[local], local.Expr()))
				} else if live[i][local] {
					stores = append(stores, tree.Assignment(kept[local], &tree.Expr{Op: tree.First, Type: local.Type}))
				}
			}
			return tree.Then(append(stores, c)...)
		}
		point.Step = t.finished(t.asserting(tree.Then(append(loads, storing(step))...), func(claim *tree.Claim) *tree.Cmd {
			return tree.Then(&tree.Cmd{Verb: tree.Mark, Pos: claim.Pos}, tree.Assignment(t.Counter, t.number(i)), tree.NewCmd(tree.Return))
		}))
		t.Points, t.entries = append(t.Points, point), append(t.entries, entry{tree.Then(loads...), step})
	}
}

// keepers lists the locals that are live at some point, in the order of their first assignments, and gives each
// a global to be kept in.
func (t *threading) keepers(steps []*tree.Cmd, live []varSet) ([]*tree.Var, map[*tree.Var]*tree.Var) {
	var needed varSet
	for _, set := range live {
		needed = needed.plus(set)
	}
	var locals []*tree.Var
	kept, taken := map[*tree.Var]*tree.Var{}, map[string]bool{}
	keep := func(local *tree.Var) {
		if !needed[local] || kept[local] != nil {
			return
		}
		base := local.Name
		if base == "" {
			base = "result"
		}
		if taken[base] {
			base = t.owner(local) + base
		}
		name := base
		for n := 2; taken[name]; n++ {
			name = fmt.Sprintf("%s#%d", base, n)
		}
		taken[name], locals = true, append(locals, local)
		kept[local] = t.AddGlobal(&tree.Var{Name: t.Name + "." + name, Pos: local.Pos, Type: local.Type, Shared: true, Thread: t.Thread})
	}
	for _, step := range steps {
		step.Any(func(c *tree.Cmd) bool {
			keep(c.Var)
			for _, operand := range c.Operands() {
				t.Uses(operand, keep)
			}
			return false
		})
	}
	return locals, kept
}

// owner is "P." for a local of the PROC P, and otherwise "".
func (t *threading) owner(local *tree.Var) string {
	for _, r := range t.Routines {
		if r.Kind == tree.Proc && (slices.Contains(r.Params, local) || r.Body.Any(func(c *tree.Cmd) bool { return c.Var == local })) {
			return r.Name + "."
		}
	}
	return ""
}
