package check

import (
	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

// env is the local names in reach, the innermost first, and the routine that they are in, if any.
type env struct {
	outer *env
	name  string
	// meaning reads a variable or a part of one. It is nil where no name is left.
	meaning *tree.Expr
	routine *tree.Routine
	// infer says that the routine's result takes the type of the first value that it returns.
	infer bool
}

func (e *env) with(local *tree.Var) *env { return e.naming(local.Name, local.Expr()) }

func (e *env) naming(name string, meaning *tree.Expr) *env {
	return &env{e, name, meaning, e.routine, e.infer}
}

func (e *env) find(name string) *tree.Expr {
	for ; e.meaning != nil; e = e.outer {
		if e.name == name {
			return e.meaning.With(e.meaning.Args...)
		}
	}
	return nil
}

func (c *checker) bound(name string, in *env) bool {
	_, isWord := words[name]
	return isWord || in.find(name) != nil || c.globals[name] != nil || c.routines[name] != nil || c.enums[name] != nil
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

// inferred makes a variable that takes the type of its initialiser, and returns that too.
func (c *checker) inferred(decl syntax.Decl, in *env) (*tree.Var, *tree.Expr) {
	var hint *types.Type
	if isBareBraces(decl.Init) || decl.Init.IsNew() {
		if namesake := c.namesake(decl.Name); namesake != nil {
			hint = c.typeOf(namesake)
		}
	}
	initial := c.expr(decl.Init, in, hint)
	return c.taking(decl.Name, initial.Type, initial), initial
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
		switch {
		case c.isDrawn(global.Decl, &env{}) && global.Init == nil:
			initial := some(c.asSet(c.collection(global.Among, &env{})))
			v = c.newVar(global.Name, initial.Type)
			c.program.Initialisers[v] = tree.Assignment(v, initial)
		case global.Type != nil || global.Among != nil || global.Init == nil || isKnot(global.Decl):
			v = c.variable(global.Decl)
		default:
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
	binders, _ := c.binders(written.Params, &env{})
	for _, binder := range binders {
		r.Params = append(r.Params, binder.Var)
	}
	for _, exception := range written.Raises {
		r.Declared = append(r.Declared, exception.Text)
	}
	if written.Result != nil {
		r.Result = c.typeOf(written.Result)
	} else if written.Body.ReturnsValue() && (written.Body.Kind != syntax.Bare || r.Kind == tree.Func || !c.isCall(written.Body.Expr, &env{})) {
		c.routines[r.Name].value = r
		c.body(r, written, true)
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
		c.body(r, written, false)
	}
	c.program.Routines = append(c.program.Routines, r)
}

func (c *checker) body(r *tree.Routine, written *syntax.Routine, infer bool) {
	body := written.Body
	if body.Kind == syntax.Bare && (infer || r.Result != nil) {
		body = &syntax.Cmd{Kind: syntax.Return, Pos: body.Pos, Expr: body.Expr}
	}
	errors := c.errors
	in, guard := c.parameters(written.Params, r.Params, &env{routine: r, infer: infer})
	if r.Body = c.command(body, in); guard != nil && r.Body.Verb == tree.Atomic {
		r.Body.Parts[0] = tree.Then(guard, r.Body.Parts[0])
	} else if guard != nil {
		r.Body = tree.Then(guard, r.Body)
	}
	if c.errors > errors && infer {
		panic(abandoned{})
	}
}

// function adds a FUNC without parameters that returns an expression. Its result's type may be nil.
func (c *checker) function(name string, e *syntax.Expr, result *types.Type) *tree.Routine {
	f := &tree.Routine{Name: name, Pos: e.Pos, Kind: tree.Func, Result: result}
	c.body(f, &syntax.Routine{Body: &syntax.Cmd{Kind: syntax.Bare, Pos: e.Pos, Expr: e}}, result == nil)
	c.program.Routines = append(c.program.Routines, f)
	return f
}
