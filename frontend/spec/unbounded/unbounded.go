// Package unbounded translates the core of a Spec module into a model.Theory, in which no unstated bound is left.
//
// Int is all the integers, and STRING and each opaque type is a sort of any size. A set, a function or a sequence is
// a family of functions from its keys. Declared ranges and stated bounds mean what they do in a scope: they limit what
// is chosen, and cut what is stored.
//
// What cannot be translated, such as a loop or the size of a set, becomes an unknown function of the choices that were
// made before it. Its true meaning is one of the ways to read that function, and with that reading every formula is
// exact. So what is proved for all readings is true, even under a negation such as that of [*].
package unbounded

import (
	"fmt"
	"maps"
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/logic"
	"bmc/system/model"
)

type translator struct {
	*logic.Builder
	program *tree.Program
	// stated has the limits that are part of the model.
	stated types.Limits
	// variables has every global and local, and nil for a result.
	variables []*tree.Var
	constants map[string]*logic.Term
	nonlinear map[tree.Op]*logic.Symbol

	// choices has the variables that decide the outcome of what is being translated, so far.
	choices []*logic.Term
	// unknowns has the symbols of all that was not translated.
	unknowns []*logic.Symbol
	// written is how many times over the quantifiers in progress are written out, and work counts what was run, less the
	// terms that were there before.
	written, work int
	// recursion is nil unless the question is about a function that calls itself.
	recursion *recursion

	// now is any state, in which the globals that no step writes have their first values. The others are in changing.
	now      state
	changing []*tree.Var
	// claims has what is true of a state without the goal of each claim.
	claims map[*tree.Claim]*logic.Term
}

type withdrawal struct{}

// withdraw gives up the translation in progress.
func withdraw() datum { panic(withdrawal{}) }

// spend withdraws from a translation that has taken too many commands, operators and terms.
func (t *translator) spend() {
	const most = 100_000
	if t.work++; t.work+t.Size() > most {
		withdraw()
	}
}

// attempt returns nil if a translation withdraws.
func attempt[T any](t *translator, translate func() *T) (made *T) {
	defer func() {
		if r := recover(); r != nil && r != (withdrawal{}) {
			panic(r)
		}
	}()
	t.choices, t.written, t.work = nil, 1, -t.Size()
	return translate()
}

// Translate returns the Theory of a lowered module, or nil if the module is outside the fragment.
func Translate(p *tree.Program) *model.Theory {
	t := &translator{
		Builder: logic.NewBuilder(), program: p, stated: types.Ranges, variables: append([]*tree.Var{nil}, p.Globals...),
		constants: map[string]*logic.Term{}, nonlinear: map[tree.Op]*logic.Symbol{}, claims: map[*tree.Claim]*logic.Term{},
	}
	for name, limit := range types.LimitsOf {
		if !p.Unstated(name) {
			t.stated |= limit
		}
	}
	// Lowering has written a family of threads out, and a wider scope may have more of them.
	if slices.ContainsFunc(p.Threads, func(thread *tree.Thread) bool { return thread.Name != thread.Family }) &&
		slices.ContainsFunc(p.Listed, func(listed *types.Type) bool { return listed.Has(t.open) }) {
		return nil
	}
	return attempt(t, t.theory)
}

func (t *translator) theory() *model.Theory {
	t.survey()
	p := t.program
	theory := &model.Theory{Terms: t.Builder, Safe: t.safe}
	started := t.started()
	i := slices.IndexFunc(started, func(o outcome) bool { return o.ending == returning })
	if i < 0 {
		return nil
	}
	// An initialisation that needs an end to the integers or to the sequences may have no outcome here, and then
	// anything could be proved.
	for name := range types.LimitsOf {
		if p.Scope.Standing[name] == types.Assumed && started[i].where != t.True {
			return nil
		}
	}
	t.now = state{}
	for _, v := range p.Globals {
		t.now[v] = started[i].state[v]
	}
	for _, v := range t.changing {
		t.now = t.now.with(v, t.shape(v.Type, v.Name, nil)(nil))
	}
	theory.Given = t.And(started[i].where, t.stringsDiffer())
	theory.Start = t.transition("the initialisation", outcome{where: t.True, state: started[i].state})
	for _, s := range t.steps() {
		t.choices = nil
		var taken outcomes
		for _, o := range s.run() {
			if o.verb == tree.Return || o.verb == tree.Raise {
				t.add(&taken, t.True, outcome{normally, o.where, t.globalsOf(o.state)})
			}
		}
		if len(taken) > 0 {
			theory.Steps = append(theory.Steps, t.transition(s.name, taken[0]))
		}
	}
	t.translateClaims(theory.Steps)
	for _, v := range t.changing {
		theory.Expected = append(theory.Expected, model.Statement{Text: v.Name + " keeps to its type", Term: t.fits(v.Type, *t.now[v], t.stated, nil)})
	}
	g := t.newGuesser()
	theory.Guesses, theory.Measures = g.round, g.measures()
	return theory
}

// survey finds the locals, and the globals that some step writes.
func (t *translator) survey() {
	p, seen := t.program, map[*tree.Var]bool{nil: true}
	steps := p.Bodies(tree.Site{Kind: tree.Steps})
	bodies := append(slices.Clone(steps), p.Init)
	for _, claim := range p.Claims {
		bodies = append(bodies, claim.Body)
	}
	for _, r := range p.Routines {
		bodies = append(bodies, r.Body)
	}
	tree.EachCommand(bodies, func(c *tree.Cmd) {
		if !seen[c.Var] && !c.Var.Global {
			seen[c.Var], t.variables = true, append(t.variables, c.Var)
		}
	})
	written := map[*tree.Var]bool{}
	tree.EachCommand(steps, func(c *tree.Cmd) { written[c.Var] = written[c.Var] || c.Verb == tree.Assign })
	t.changing = slices.DeleteFunc(slices.Clone(p.Globals), func(v *tree.Var) bool { return !written[v] })
}

// started runs the initialisation.
func (t *translator) started() outcomes {
	blank := state{}
	for _, v := range t.program.Globals {
		blank = blank.with(v, t.first(v.Type))
	}
	return t.run(t.program.Init, blank)
}

func (t *translator) globalsOf(s state) state {
	globals := maps.Clone(s)
	maps.DeleteFunc(globals, func(v *tree.Var, _ *datum) bool { return v == nil || !v.Global })
	return globals
}

// stringsDiffer numbers the strings that the scope has, as every wider one has them too.
func (t *translator) stringsDiffer() *logic.Term {
	if !t.open(types.StringType) {
		return t.True
	}
	rank := t.Symbol("rank", logic.Int, t.sort(types.StringType))
	var ranked []*logic.Term
	for i := range int64(len(t.program.Scope.Strings)) {
		ranked = append(ranked, t.Equal(t.Apply(rank, t.constant(types.StringType, i)), t.Number(i)))
	}
	return t.And(ranked...)
}

// step is an action, or the step of a thread from one of its points.
type step struct {
	name   string
	thread *tree.Thread
	// family is the name that its routine or thread is declared under.
	family string
	run    func() outcomes
}

func (t *translator) steps() (steps []step) {
	for _, action := range t.program.Actions {
		steps = append(steps, step{action.Name, nil, action.Name, func() (all outcomes) {
			in, ranges := t.chooseAll(parameters(action), t.now)
			t.add(&all, ranges, t.run(action.Body, in)...)
			return all
		}})
	}
	for _, thread := range t.program.Threads {
		for i, point := range thread.Points {
			steps = append(steps, step{fmt.Sprintf("%s from point %d", thread.Name, i), thread, thread.Family, func() (all outcomes) {
				t.add(&all, t.is(*t.now[thread.Counter], i), t.run(point.Step, t.now)...)
				return all
			}})
		}
	}
	return steps
}

func parameters(r *tree.Routine) []tree.Binder {
	binders := make([]tree.Binder, len(r.Params))
	for i, param := range r.Params {
		binders[i].Var = param
	}
	return binders
}

func (t *translator) transition(name string, o outcome) model.Transition {
	updates := map[*logic.Symbol]logic.Definition{}
	for _, v := range t.changing {
		t.scalars(v.Type, *t.now[v], *o.state[v], func(before, after *logic.Term, params []*logic.Term) {
			if before != after {
				updates[before.Symbol()] = logic.Definition{Params: params, Body: after}
			}
		})
	}
	return model.Transition{Name: name, Guard: o.where, Updates: updates}
}

// scalars visits those of two values of one type in pairs, with a variable for each scalar of the keys on the way.
func (t *translator) scalars(of *types.Type, x, y datum, visit func(x, y *logic.Term, params []*logic.Term), params ...*logic.Term) {
	if x.term != nil {
		visit(x.term, y.term, params)
	}
	for i, part := range of.Parts {
		t.scalars(part, x.parts[i], y.parts[i], visit, params...)
	}
	if x.at == nil {
		return
	}
	key := []*logic.Term{t.Var("i", logic.Int)}
	if of.Key != nil {
		_, key = t.variable(of.Key, "key")
	}
	x, y, params = x.at(key), y.at(key), slices.Concat(params, key)
	if of.Key != nil {
		visit(x.term, y.term, params)
	}
	switch of.Kind {
	case types.Func:
		t.scalars(of.Elem, x.parts[0], y.parts[0], visit, params...)
	case types.Seq:
		t.scalars(of.Elem, x, y, visit, params...)
	}
}
