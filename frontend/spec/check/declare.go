package check

import (
	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

// env is the locals in reach, the innermost first, and the routine that they are in, if any.
type env struct {
	outer   *env
	local   *tree.Var
	routine *tree.Routine
	// infer says that the routine's result takes the type of the first value that it returns.
	infer bool
}

func (e *env) with(locals ...*tree.Var) *env {
	for _, local := range locals {
		e = &env{e, local, e.routine, e.infer}
	}
	return e
}

func (e *env) find(name string) *tree.Var {
	for ; e.local != nil; e = e.outer {
		if e.local.Name == name {
			return e.local
		}
	}
	return nil
}

func (c *checker) bound(name string, in *env) bool {
	_, isWord := words[name]
	return isWord || in.find(name) != nil || c.globals[name] != nil || c.routines[name] != nil
}

// variable makes a variable for a declaration without looking at its initialiser.
func (c *checker) variable(decl syntax.Decl) *tree.Var {
	return c.newVar(decl.Name, c.typeOf(c.written(decl)))
}

func (c *checker) newVar(name syntax.Name, t *types.Type) *tree.Var {
	if _, isWord := words[name.Text]; isWord {
		c.fail(name.Pos, "%s is built in, and cannot be declared", name.Text)
	}
	c.limitParts(t, name.Pos)
	return &tree.Var{Name: name.Text, Pos: name.Pos, Type: t}
}

func (c *checker) variables(decls []syntax.Decl) []*tree.Var {
	fresh := c.unique("name")
	vars := make([]*tree.Var, len(decls))
	for i, decl := range decls {
		fresh(decl.Name)
		vars[i] = c.variable(decl)
	}
	return vars
}

// inferred makes a variable that takes the type of its initialiser, and returns that too.
func (c *checker) inferred(decl syntax.Decl, in *env) (*tree.Var, *tree.Expr) {
	var hint *types.Type
	if isBareBraces(decl.Init) || decl.Init.IsNew() {
		if namesake := c.namesake(decl.Name); namesake != nil {
			hint = c.typeOf(namesake)
		}
	}
	initial := c.expr(decl.Init, in, hint)
	return c.newVar(decl.Name, initial.Type), initial
}

// isKnot reports whether a declaration has the form x := (…x…).new.
func isKnot(decl syntax.Decl) bool {
	return decl.Init != nil && decl.Init.IsNew() && decl.Init.Uses(decl.Text)
}

// tie checks an initialiser that refers to the very cell that it allocates.
func (c *checker) tie(v *tree.Var, decl syntax.Decl, in *env) *tree.Expr {
	early := c.newVar(decl.Name, c.narrow(v.Expr(), ".new", types.Ref).Type)
	allocation := c.expr(decl.Init, in.with(early), early.Type)
	if allocation.Op == tree.New && types.Same(allocation.Type, early.Type) {
		allocation.Var = early
	}
	return c.convert(allocation, v.Type)
}

func (c *checker) declareGlobal(global syntax.Global) {
	if global.Const {
		c.constants[global.Text] = &entity[int64]{name: global.Name, make: func() int64 { return c.constant(global.Init) }}
	}
	c.globals[global.Text] = &entity[*tree.Var]{name: global.Name, make: func() *tree.Var {
		var v *tree.Var
		if global.Type != nil || global.Init == nil || isKnot(global.Decl) {
			v = c.variable(global.Decl)
		} else {
			var initial *tree.Expr
			v, initial = c.inferred(global.Decl, &env{})
			c.program.Initialisers[v] = tree.Assignment(v, initial)
		}
		v.Global, v.Const = true, global.Const
		return v
	}}
}

func (c *checker) global(name string, use source.Pos) *tree.Var {
	return resolve(c, c.globals[name], use, "only x := (…x…).new may be")
}

func (c *checker) defineGlobal(global syntax.Global) {
	v := c.global(global.Text, global.Pos)
	switch initialisers := c.program.Initialisers; {
	case initialisers[v] != nil:
	case global.Init == nil:
		initialisers[v] = nil
	case isKnot(global.Decl):
		initialisers[v] = tree.Assignment(v, c.tie(v, global.Decl, &env{}))
	default:
		initialisers[v] = tree.Assignment(v, c.exprAs(global.Init, &env{}, v.Type))
	}
}

// signature makes a routine that can be called. It checks the body only if the result's type depends on it.
func (c *checker) signature(written *syntax.Routine) *tree.Routine {
	r := &tree.Routine{Name: written.Text, Pos: written.Pos, Kind: tree.RoutineKind(written.Keyword)}
	r.Params = c.variables(written.Params)
	for _, exception := range written.Raises {
		r.Declared = append(r.Declared, exception.Text)
	}
	if written.Result != nil {
		r.Result = c.typeOf(written.Result)
	} else if written.Body.ReturnsValue() && (written.Body.Kind != syntax.Bare || r.Kind == tree.Func || !c.isCall(written.Body.Expr, &env{})) {
		c.routines[r.Name].value = r
		c.body(r, written.Body, true)
	}
	return r
}

func (c *checker) routine(name syntax.Name) *tree.Routine {
	if c.routines[name.Text] == nil {
		c.fail(name.Pos, "there is no routine %s%s", name.Text, source.DidYouMean(name.Text, namesIn(c.routines)))
	}
	if e := c.routines[name.Text]; !e.done && e.value != nil && e.value.Result != nil {
		return e.value // a RET before this recursive call has given the type of its result
	}
	return resolve(c, c.routines[name.Text], name.Pos, "write the type of its result after ->")
}

func (c *checker) defineRoutine(written *syntax.Routine) {
	if c.routines[written.Text] == nil {
		return // its name is taken, which has been reported
	}
	r := c.routine(written.Name)
	if r.Body == nil {
		c.body(r, written.Body, false)
	}
	c.program.Routines = append(c.program.Routines, r)
}

func (c *checker) body(r *tree.Routine, body *syntax.Cmd, infer bool) {
	if body.Kind == syntax.Bare && (infer || r.Result != nil) {
		body = &syntax.Cmd{Kind: syntax.Return, Pos: body.Pos, Expr: body.Expr}
	}
	errors := c.errors
	r.Body = c.command(body, (&env{routine: r, infer: infer}).with(r.Params...))
	if c.errors > errors && infer {
		panic(abandoned{})
	}
}
