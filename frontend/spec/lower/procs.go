package lower

import "bmc/frontend/spec/tree"

// call writes out a call of a PROC. Reading its arguments is an atomic command if they are shared.
func (t *threading) call(c *tree.Cmd, k *continuation) *tree.Cmd {
	r, caller := c.Routine, k.unwound()
	frame := continuation{call: t.once(c, caller), rest: k}
	recurs := caller != nil && r.Effects.Calls[caller.call.Routine]
	switch {
	case recurs && !inTailPosition(c, k):
		return t.refuse(c.Pos, "a PROC that a thread runs may recurse only in tail position, and more follows this call of %s", r.Name)
	case recurs:
		frame = continuation{call: t.recurring(r, caller.call.Var), rest: caller.rest}
	case c.Tail:
		frame.rest = caller
	}
	if r.Recursive {
		frame.call = t.recurring(r, frame.call.Var)
	}
	inside := t.push(frame)
	entry := t.then(r.Body, inside).settled()
	binding := bindParams(r, c.Args)
	if t.touches(binding) {
		return tree.Then(t.mark(c.Pos, k), binding, t.yield(entry))
	}
	if !recurs {
		body := tree.Then(binding, t.front(r.Body, inside))
		if c.Tail {
			return body
		}
		return t.catching(body, []string{returning}, func() *tree.Cmd { return tree.Then() })
	}
	if t.unfolded == t.Scope.Depth-1 {
		return tree.Then(binding, t.ifLooked(t.yield(entry), &tree.Cmd{Verb: tree.Cut, Pos: c.Pos, Names: []string{"DEPTH"}}))
	}
	t.unfolded++
	defer func() { t.unfolded-- }()
	return tree.Then(binding, t.ifLooked(t.yield(entry), t.front(r.Body, inside)))
}

// inTailPosition reports whether nothing follows a call within its PROC.
func inTailPosition(c *tree.Cmd, k *continuation) bool {
	for c.Tail && k.next != nil || k.label != nil {
		k = k.rest
	}
	return k.call != nil
}

// callKey is what tells the frames of calls apart, besides what follows them.
type callKey struct {
	site    *tree.Cmd
	routine *tree.Routine
	result  *tree.Var
}

func (t *threading) frameCall(key callKey, args []*tree.Expr) *tree.Cmd {
	if t.frames[key] == nil {
		t.frames[key] = &tree.Cmd{Verb: tree.Call, Routine: key.routine, Var: key.result, Args: args}
	}
	return t.frames[key]
}

// once is the call that a frame records for a call written at one place. A tail call returns to its caller's.
func (t *threading) once(c *tree.Cmd, caller *continuation) *tree.Cmd {
	result := c.Var
	if c.Tail {
		result = caller.call.Var
	}
	return t.frameCall(callKey{c, c.Routine, result}, c.Args)
}

// recurring is the call that a frame records for every round of a recursive PROC.
func (t *threading) recurring(r *tree.Routine, result *tree.Var) *tree.Cmd {
	return t.frameCall(callKey{nil, r, result}, nil)
}

// bindParams evaluates all arguments before it assigns any, since a recursive call's may use the parameters.
func bindParams(r *tree.Routine, args []*tree.Expr) *tree.Cmd {
	var reads, writes []*tree.Cmd
	for i, arg := range args {
		saved := temporary(arg)
		reads, writes = append(reads, tree.Assignment(saved, arg)), append(writes, tree.Assignment(r.Params[i], saved.Expr()))
	}
	return tree.Then(append(reads, writes...)...)
}
