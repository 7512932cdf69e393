package refine

import (
	"slices"

	"bmc/frontend/spec/formulas"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
)

// This is Hoare's proof by abstraction function, as a core program for the solver. Each step of the implementation is
// followed by a judgement: from the image of the old state, can the abstract module make the same call with the same
// outcome, or no call, and come to the image of the new one? The verdict goes into one more variable. So the question is
// an invariant that each step keeps or breaks by itself, given what the implementation's own invariants say.
//
// The abstract module's variables are scratch space within a Try, and never change.

// stepwise builds that program.
type stepwise struct {
	*Pair
	program *tree.Program
	verdict *tree.Var
	// patience is the most invisible steps of the abstract module that are tried before a call, and after it.
	patience int
}

// Stepwise reports whether each step can be judged by itself: the function gives the whole abstract state, and no call
// is ever in progress.
func (p *Pair) Stepwise() bool {
	chooses := func(c *tree.Cmd) bool { return c.Verb == tree.Pick || c.Verb == tree.Either }
	constants := tree.Then(p.constants()...)
	for r := range p.Abstract.EffectsOf(constants).Calls {
		constants = tree.NewCmd(tree.Sequence, constants, r.Body)
	}
	return p.images != nil && len(p.images) == len(p.varying) && p.log == nil && !constants.Any(chooses)
}

// constants is the part of the abstract module's initialisation that ends with the last of its constants.
func (p *Pair) constants() []*tree.Cmd {
	steps := p.Abstract.Init.Steps()
	for i, c := range slices.Backward(steps) {
		for v := range p.Abstract.EffectsOf(c).Writes {
			if !slices.Contains(p.varying, v) {
				return steps[:i+1]
			}
		}
	}
	return nil
}

// makeRoom numbers the abstract module's globals after the implementation's, so that one program can have both.
func (p *Pair) makeRoom() {
	theirs := p.Abstract.Globals
	p.Abstract.Globals = nil
	for range p.Own.Globals {
		p.Abstract.AddGlobal(&tree.Var{Type: types.NullType, Const: true})
	}
	for _, v := range theirs {
		p.Abstract.AddGlobal(v)
	}
}

func (p *Pair) stepwise(patience int) *stepwise {
	own, program := p.Own, *p.Own
	s := &stepwise{Pair: p, program: &program, patience: patience}
	program.Globals = slices.Concat(own.Globals, p.Abstract.Globals[len(own.Globals):])
	s.verdict = program.AddGlobal(&tree.Var{
		Name: "implements." + p.Abstract.Name, Pos: own.Pos, Shared: true,
		Type: &types.Type{Kind: types.Int, Ranged: true, High: int64(open)},
	})
	program.Routines, program.Actions, program.Threads = slices.Concat(own.Routines, p.Abstract.Routines), nil, nil
	program.Omitted.Changes = map[*tree.Routine]*tree.Cmd{}

	start := &tree.Routine{Pos: own.Pos, Kind: tree.AtomicProc, Body: own.Init, Effects: own.EffectsOf(own.Init)}
	program.Init = tree.Then(callOf(start, nil), s.judgement(func(images []*tree.Expr) *tree.Cmd {
		return tree.Then(callOf(p.start, nil, images...), s.wander())
	}), s.leave())
	for _, action := range own.Actions {
		twin := s.action(action)
		twin.Result, twin.Effects, program.Actions = nil, program.EffectsOf(twin.Body), append(program.Actions, twin)
		if omitted := own.Omitted.Changes[action]; omitted != nil {
			program.Omitted.Changes[twin] = tree.Then(tree.Guard(s.is(allowed)), omitted)
		}
	}
	for _, thread := range own.Threads {
		program.Threads = append(program.Threads, s.thread(thread))
	}
	return s
}

func (s *stepwise) leave() *tree.Cmd { return &tree.Cmd{Verb: tree.Return, Pos: s.Own.Pos} }

func (s *stepwise) is(standing standing) *tree.Expr {
	return tree.Formula(tree.Equal, s.verdict.Expr(), s.literal(types.IntType, int(standing)))
}

func (s *stepwise) set(standing standing) *tree.Cmd {
	return tree.Assignment(s.verdict, s.literal(types.IntType, int(standing)))
}

func fail() *tree.Cmd { return tree.NewCmd(tree.Fail) }

// evaluate gives the images to new locals.
func (s *stepwise) evaluate() (*tree.Cmd, []*tree.Expr) {
	var calls []*tree.Cmd
	var locals []*tree.Var
	for _, i := range s.images {
		local := &tree.Var{Pos: i.function.Pos, Type: i.variable.Type}
		calls, locals = append(calls, callOf(i.function, local)), append(locals, local)
	}
	return tree.Then(calls...), reads(locals)
}

// normally keeps only those outcomes of a command that end normally or are cut.
func (s *stepwise) normally(c *tree.Cmd) *tree.Cmd {
	return handling(handling(c, fail(), s.exceptions...), fail(), formulas.Looping)
}

func (s *stepwise) surely(c *tree.Cmd) *tree.Cmd {
	return handling(s.normally(c), fail(), formulas.Cutting)
}

// before starts a step, and returns what gives the abstract module the state that it starts from.
func (s *stepwise) before() (evaluate, load *tree.Cmd) {
	evaluate, images := s.evaluate()
	loads := slices.Clone(s.constants())
	for i, image := range s.images {
		loads = append(loads, tree.Assignment(image.variable, images[i]))
	}
	return tree.Then(tree.Guard(s.is(allowed)), s.surely(evaluate)), tree.Then(append(loads, s.wander())...)
}

// wander takes a few invisible steps of the abstract module, or none.
func (s *stepwise) wander() *tree.Cmd {
	var rounds []*tree.Cmd
	for range s.patience {
		choice := tree.Then()
		for _, action := range s.Abstract.Actions {
			twin, args := like(action)
			var picks []*tree.Cmd
			for _, param := range twin.Params {
				picks = append(picks, &tree.Cmd{Verb: tree.Pick, Pos: param.Pos, Var: param})
			}
			choice = tree.NewCmd(tree.Either, choice, tree.Then(append(picks, handling(callOf(action, nil, args...), tree.Then(), s.exceptions...))...))
		}
		rounds = append(rounds, choice)
	}
	return tree.Then(rounds...)
}

// judgement sets the verdict by whether a run of the abstract module can end in the images of the present state.
func (s *stepwise) judgement(run func(images []*tree.Expr) *tree.Cmd) *tree.Cmd {
	evaluate, images := s.evaluate()
	again, others := s.evaluate()
	single := s.literal(types.BoolType, 1)
	for i := range images {
		single = tree.Formula(tree.And, single, tree.Formula(tree.Equal, images[i], others[i]))
	}
	match := tree.Then(run(images), tree.Guard(s.holding(images)))
	// Where no run matches, any outcome that is left is a cut.
	unmatched := tree.NewCmd(tree.Else, tree.Then(tree.NewCmd(tree.Try, s.normally(tree.Then(run(images), fail()))), s.set(open)), s.set(refuted))
	if s.wanders() { // more patience might have found one
		unmatched = tree.NewCmd(tree.Either, tree.NewCmd(tree.Either, s.set(refuted), s.set(open)), tree.Then())
	}
	const settled = "(settled)"
	settle := func(standing standing) *tree.Cmd {
		return tree.Then(s.set(standing), &tree.Cmd{Verb: tree.Raise, Names: []string{settled}})
	}
	valued := handling(handling(tree.Then(evaluate, again), settle(refuted), s.exceptions...), settle(refuted), formulas.Looping)
	return handling(tree.Then(
		tree.NewCmd(tree.Else, handling(valued, settle(open), formulas.Cutting), settle(refuted)),
		tree.NewCmd(tree.Else, tree.Guard(single), settle(refuted)),
		tree.NewCmd(tree.Else, tree.NewCmd(tree.Try, s.surely(match)), unmatched),
	), tree.Then(), settled)
}

func (s *stepwise) action(action *tree.Routine) *tree.Routine {
	twin, args := like(action)
	evaluate, load := s.before()
	var result, theirs *tree.Var
	if action.Result != nil {
		result, theirs = &tree.Var{Pos: action.Pos, Type: action.Result}, &tree.Var{Pos: action.Pos, Type: action.Result}
	}
	export := s.exportNamed(action.Name)
	if export < 0 {
		judgement := s.judgement(func([]*tree.Expr) *tree.Cmd { return load })
		twin.Body = tree.Then(evaluate, handling(callOf(action, nil, args...), tree.Then(), s.exceptions...), judgement, s.leave())
		return twin
	}
	call := fail()
	for _, way := range s.exports[export].ways {
		call = tree.NewCmd(tree.Either, callOf(way, theirs, args...), call)
	}
	ending := func(same *tree.Cmd) *tree.Cmd {
		return tree.Then(s.judgement(func([]*tree.Expr) *tree.Cmd { return tree.Then(load, same, s.wander()) }), s.leave())
	}
	same := call
	if result != nil {
		same = tree.Then(call, tree.Guard(tree.Formula(tree.Equal, result.Expr(), theirs.Expr())))
	}
	body := tree.Then(callOf(action, result, args...), ending(same))
	for _, name := range action.Effects.Exceptions() {
		body = handling(body, ending(handling(tree.Then(call, fail()), tree.Then(), name)), name)
	}
	twin.Body = tree.Then(evaluate, body)
	return twin
}

// thread judges each step of a thread, all of which are invisible.
func (s *stepwise) thread(thread *tree.Thread) *tree.Thread {
	twin := *thread
	twin.Points = nil
	for _, point := range thread.Points {
		evaluate, load := s.before()
		var judged func(*tree.Cmd) *tree.Cmd
		judged = func(c *tree.Cmd) *tree.Cmd {
			switch c.Verb {
			case tree.Return:
				return tree.Then(s.judgement(func([]*tree.Expr) *tree.Cmd { return load }), c)
			case tree.Quantify:
				return c
			}
			return c.Map(judged)
		}
		changed := *point
		changed.Step = tree.Then(evaluate, judged(point.Step))
		twin.Points = append(twin.Points, &changed)
	}
	return &twin
}
