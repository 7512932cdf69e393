package interp

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
)

// action is a compiled command together with all that follows it. It goes through each way in turn, and leaves
// the run as it found it.
type action func(*run)

// exits is what follows a command that ends normally, and one that ends otherwise.
type exits struct {
	next  action
	leave func(*run, outcome)
}

// body is a compiled command with a frame of its own.
type body struct {
	start           action
	slots, commands int
}

// compiler compiles one body.
type compiler struct {
	*Machine
	slots    map[*tree.Var]int
	commands int
}

func (m *Machine) compiler(params []*tree.Var) *compiler {
	c := &compiler{Machine: m, slots: map[*tree.Var]int{}}
	for _, param := range params {
		c.slot(param)
	}
	return c
}

// outermost is the exits of a command that no other runs.
var outermost = exits{func(r *run) { r.finished() }, func(r *run, o outcome) { r.ended(o) }}

func (m *Machine) compile(cmd *tree.Cmd, params []*tree.Var, out exits) body {
	c := m.compiler(params)
	start := c.command(cmd, out)
	return body{start, len(c.slots), c.commands}
}

// slot is a local's place in the frame. Nil has a place too, for results that nothing wants.
func (c *compiler) slot(v *tree.Var) int {
	if _, known := c.slots[v]; !known {
		c.slots[v] = len(c.slots)
	}
	return c.slots[v]
}

func (c *compiler) command(cmd *tree.Cmd, out exits) action {
	if c.obstacles != nil {
		return c.observed(cmd, out)
	}
	return c.plain(cmd, out)
}

func (c *compiler) plain(cmd *tree.Cmd, out exits) action {
	switch c.commands++; cmd.Verb {
	case tree.Sequence:
		for _, part := range slices.Backward(cmd.Parts) {
			out.next = c.command(part, out)
		}
		return out.next
	case tree.Fail:
		return func(*run) {}
	case tree.Cut:
		culprit := func(*run) *value.Value { return nil }
		if cmd.Expr != nil {
			culprit = c.expr(cmd.Expr)
		}
		return func(r *run) { out.leave(r, outcome{ending: cut, at: cmd, result: culprit(r)}) }
	case tree.Raise:
		return func(r *run) { out.leave(r, outcome{ending: raised, at: cmd}) }
	case tree.Test:
		guard, truth := c.expr(cmd.Expr), c.program.One
		return func(r *run) {
			if guard(r) == truth {
				out.next(r)
			}
		}
	case tree.Return:
		return c.ret(cmd, out)
	case tree.Assign:
		return c.assign(cmd, out)
	case tree.Pick:
		return c.pick(cmd, out.next)
	case tree.Call:
		return c.call(cmd, out)
	case tree.Quantify:
		return c.quantify(cmd, out)
	case tree.Mark:
		return c.mark(cmd, out.next)
	}
	return c.compound(cmd, out)
}

func (c *compiler) compound(cmd *tree.Cmd, out exits) action {
	switch cmd.Verb {
	case tree.Either:
		left, right := c.command(cmd.Parts[0], out), c.command(cmd.Parts[1], out)
		return func(r *run) { left(r); right(r) }
	case tree.Else:
		preferred, otherwise := c.watched(cmd.Parts[0], out), c.command(cmd.Parts[1], out)
		return func(r *run) {
			if !preferred(r) {
				otherwise(r)
			}
		}
	case tree.Try:
		trial := c.watched(cmd.Parts[0], nowhere)
		return func(r *run) {
			if trial(r) {
				out.next(r)
			}
		}
	case tree.Except:
		handler := c.command(cmd.Parts[1], out)
		return c.command(cmd.Parts[0], exits{out.next, func(r *run, o outcome) {
			if o.ending == raised && slices.Contains(cmd.Names, o.at.Names[0]) {
				handler(r)
			} else {
				out.leave(r, o)
			}
		}})
	}
	return c.loop(cmd, out)
}

var nowhere = exits{func(*run) {}, func(*run, outcome) {}}

// watched compiles a command into a function that also reports whether it had an outcome.
func (c *compiler) watched(cmd *tree.Cmd, out exits) func(*run) bool {
	raise := func(r *run) {
		i := len(r.flags) - 1
		for r.flags[i].owner != cmd {
			i--
		}
		r.flags[i].raised = true
	}
	start := c.command(cmd, exits{
		func(r *run) { raise(r); out.next(r) },
		func(r *run, o outcome) { raise(r); out.leave(r, o) },
	})
	return func(r *run) bool {
		level := len(r.flags)
		r.flags = append(r.flags, flag{owner: cmd})
		start(r)
		some := r.flags[level].raised
		r.flags = r.flags[:level]
		return some
	}
}

// flag says whether a watched command in progress has had an outcome.
type flag struct {
	owner  *tree.Cmd
	raised bool
}

func (c *compiler) ret(cmd *tree.Cmd, out exits) action {
	if cmd.Expr == nil {
		return func(r *run) { out.leave(r, outcome{}) }
	}
	result := c.expr(cmd.Expr)
	return func(r *run) {
		if v := result(r); v != nil {
			out.leave(r, outcome{result: v})
		}
	}
}

func (c *compiler) assign(cmd *tree.Cmd, out exits) action {
	target := cmd.Var
	if !target.Global {
		operand, slot := c.expr(cmd.Expr), c.slot(target)
		return func(r *run) {
			if v, old := operand(r), r.frame[slot]; v != nil {
				r.frame[slot] = v
				out.next(r)
				r.frame[slot] = old
			}
		}
	}
	operand, checks := c.stored(target, cmd.Expr), c.program.Checks(target)
	cuts := make([]*tree.Cmd, len(checks))
	for i, check := range checks {
		cuts[i] = &tree.Cmd{Verb: tree.Cut, Pos: cmd.Pos, Names: []string{check.Cut}, Var: target}
	}
	return func(r *run) {
		switch v, old, version := operand(r), r.globals[target.Index], r.version; {
		case v == nil:
		case v == old:
			out.next(r)
		case checks != nil && !r.fits(target.Type, v, types.AllLimits):
			failed := slices.IndexFunc(checks, func(check tree.Check) bool { return !r.fits(target.Type, v, check.Limit) })
			out.leave(r, outcome{ending: cut, at: cuts[failed], result: v})
		default:
			r.versions++
			r.globals[target.Index], r.version = v, r.versions
			out.next(r)
			r.globals[target.Index], r.version = old, version
		}
	}
}
