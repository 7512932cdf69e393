package lower

import (
	"maps"
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
)

// handles adds, for each family of threads, the claim that none rests where an exception has ended it.
func (l *lowering) handles(threads []*threading) {
	var claim *tree.Claim
	for _, t := range threads {
		if claim == nil || claim.Text != t.Family {
			claim = &tree.Claim{
				Kind: tree.Handles, Name: "handles." + t.Family, Pos: t.Pos, Body: answer(l.truth(true)),
				Text: t.Family, Description: t.Family + " does not die of an exception",
			}
			l.Claims = append(l.Claims, claim)
		}
		for point, k := range t.rests {
			if k != nil && k.fatal != "" {
				dead := tree.Then(tree.Guard(t.at(point)), &tree.Cmd{Verb: tree.Raise, Pos: t.Pos, Names: []string{k.fatal}})
				claim.Body = tree.NewCmd(tree.Else, dead, claim.Body)
			}
		}
	}
}

// assertions makes each ASSERT an invariant. A step that finds one false is undone, and notes it in a global: so a
// trace ends with that step, and no other question sees the half of it that had been done.
func (l *lowering) assertions() {
	names := []string{"none"}
	for _, claim := range l.Claims {
		if claim.Kind != tree.Assert {
			continue
		}
		if l.failure == nil {
			l.failure = l.AddGlobal(&tree.Var{Name: "ASSERT", Pos: claim.Pos, Type: &types.Type{Kind: types.Int, Ranged: true}, Shared: true})
		}
		claim.Body = answer(tree.Formula(tree.Not, tree.Formula(tree.Equal, l.failure.Expr(), l.number(len(names)))))
		l.failure.Type.High, names = int64(len(names)), append(names, claim.Name)
		if l.failure.Type.Fields = names; l.EffectsOf(l.Init).Raises[claim.Exception()] {
			l.errorf(claim.Pos, "this ASSERT could run before there is a state to show; state an INVARIANT instead")
		}
	}
	for _, action := range l.Actions {
		if slices.ContainsFunc(action.Effects.Exceptions(), tree.IsAssertion) {
			action.Body = l.asserting(withoutTail(action.Body), func(claim *tree.Claim) *tree.Cmd {
				return &tree.Cmd{Verb: tree.Raise, Pos: claim.Pos, Names: []string{claim.Exception()}}
			})
		}
	}
}

// asserting is a step that handles the failure of each ASSERT within it, and then ends as it is told to.
func (l *lowering) asserting(step *tree.Cmd, end func(*tree.Claim) *tree.Cmd) *tree.Cmd {
	if l.failure == nil {
		return step
	}
	effects := l.EffectsOf(step)
	if !slices.ContainsFunc(effects.Exceptions(), tree.IsAssertion) {
		return step
	}
	var saves, restores []*tree.Cmd
	for _, v := range slices.SortedFunc(maps.Keys(effects.Writes), byIndex) {
		if v.Thread == nil { // a thread stores its own only as its step ends
			old := temporary(v.Expr())
			saves, restores = append(saves, tree.Assignment(old, v.Expr())), append(restores, tree.Assignment(v, old.Expr()))
		}
	}
	for _, claim := range l.Claims {
		if claim.Kind == tree.Assert && effects.Raises[claim.Exception()] {
			note := tree.Assignment(l.failure, l.number(slices.Index(l.failure.Type.Fields[1:], claim.Name)+1))
			handler := tree.Then(tree.Then(restores...), note, end(claim))
			step = &tree.Cmd{Verb: tree.Except, Pos: step.Pos, Names: []string{claim.Exception()}, Parts: []*tree.Cmd{step, handler}}
		}
	}
	return tree.Then(append(saves, step)...)
}

// withoutTail makes the call that ends an action come back, so that a handler can wait for it.
func withoutTail(c *tree.Cmd) *tree.Cmd {
	if c.Verb != tree.Call || !c.Tail {
		return c.Map(withoutTail)
	}
	call, end := *c, &tree.Cmd{Verb: tree.Return, Pos: c.Pos}
	if call.Tail = false; c.Routine.Result != nil {
		call.Var = &tree.Var{Pos: c.Pos, Type: c.Routine.Result}
		end.Expr = call.Var.Expr()
	}
	return tree.Then(&call, end)
}
