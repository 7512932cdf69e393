package unbounded

import (
	"cmp"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/logic"
)

// loop writes out the rounds that are sure to happen, and the first few that may. Some of each are done.
func (t *translator) loop(c *tree.Cmd, in state, done, unsure int) (all outcomes) {
	const most, mostUnsure = 64, 2
	if done == most || unsure == mostUnsure || !t.program.Unstated("DEPTH") && done == t.program.Scope.Depth {
		return t.anything(c, in)
	}
	round, blocked := t.watched(c.Parts[0], in)
	if t.ends(round, normally.verb) != t.True {
		unsure++
	}
	all = t.then(round, func(how ending) bool { return how == normally }, func(in state) outcomes { return t.loop(c, in, done+1, unsure) })
	t.add(&all, t.True, outcome{normally, blocked, in})
	return all
}

// anything stands for a command that is not translated. One choice numbers its outcomes. How each ends is unknown, and
// so is what it leaves in the variables that the command can write, except that a global keeps to its type.
func (t *translator) anything(c *tree.Cmd, in state) (all outcomes) {
	t.choice("outcome", logic.Int)
	written, endings := map[*tree.Var]bool{}, []ending{looping}
	var result *types.Type
	eachOwn(c, func(part *tree.Cmd) {
		if part.Verb == tree.Return || part.Verb == tree.Call && part.Tail {
			result = resultOf(part)
		} else if part.Var != nil && part.Verb != tree.Cut {
			written[part.Var] = true
		}
	})
	if c.CanEnd() {
		endings = append(endings, normally)
	}
	effects, fits := t.program.EffectsOf(c), t.True
	for _, v := range t.variables {
		if written[v] || effects.Writes[v] {
			if in = in.with(v, t.unknown(v.Type, v.Name)); v.Global && !v.Const {
				fits = t.And(fits, t.fits(v.Type, *in[v], t.stated, nil))
			}
		}
	}
	for _, name := range effects.Exceptions() {
		endings = append(endings, ending{tree.Raise, name})
	}
	for _, name := range t.program.CutsIn(c) {
		if !t.program.Unstated(name) {
			endings = append(endings, ending{tree.Cut, name})
		}
	}
	which := t.unknown(types.IntType, "ending").term
	for i, how := range endings {
		t.add(&all, fits, outcome{how, t.Equal(which, t.Number(int64(i))), in})
	}
	if result != nil {
		t.add(&all, fits, outcome{returning, t.Equal(which, t.Number(-1)), in.with(nil, t.unknown(result, "result"))})
	}
	return all
}

// eachOwn visits the parts of a command, but not the bodies of its quantifiers, whose results are their own.
func eachOwn(c *tree.Cmd, visit func(*tree.Cmd)) {
	if visit(c); c.Verb != tree.Quantify {
		for _, part := range c.Parts {
			eachOwn(part, visit)
		}
	}
}

// resultOf is the type of what a command returns.
func resultOf(c *tree.Cmd) *types.Type {
	if c.Verb == tree.Call {
		return cmp.Or(c.Routine.Result, types.NullType)
	} else if c.Expr != nil {
		return c.Expr.Type
	}
	return types.NullType
}
