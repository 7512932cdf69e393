package spec

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"bmc/frontend/spec/check"
	"bmc/frontend/spec/formulas"
	"bmc/frontend/spec/interp"
	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/unbounded"
	"bmc/system/model"
	"bmc/system/source"
)

// maxInitialTries is the most values and calls that are tried in the search for a first initial state.
const maxInitialTries = 50_000_000

// scoped is a module compiled in one scope.
type scoped struct {
	// lib is a copy of the library, so that a scope that is past a limit is no error in the module.
	lib    library
	module *syntax.Module
	// overrides has the user's, and then those that widen.
	overrides []syntax.Setting
	program   *tree.Program
	machine   *interp.Machine
}

// model gives a module, compiled with some settings overridden, its two faces and its questions.
func (lib *library) model(module *syntax.Module, overrides []syntax.Setting, program *tree.Program) *model.Model {
	first := &scoped{*lib, module, overrides, program, interp.New(program)}
	first.lib.errors = nil
	s, err := first.started()
	if diagnostics, is := errors.AsType[source.Diagnostics](err); is {
		lib.report(diagnostics...)
	} else if err != nil {
		lib.report(source.Errorf(program.Pos, "no initial state was found within the limit, %d tries; give the variables initialisers", maxInitialTries))
	}
	return s.model(lib, s.idleRoutines())
}

func (s *scoped) model(lib *library, idle []idleRoutine) *model.Model {
	m := newModel(s.program, s.machine, formulas.Sparse, idle...)
	m.Inspector = s
	m.Widening.Theory = func() *model.Theory { return unbounded.Translate(s.program) }
	m.Widening.Wider = func(bounds []string) (*model.Model, error) {
		wider := s.wider(bounds)
		if wider == nil || wider.assumes() && !wider.starts() {
			return nil, nil
		}
		own := wider.lib
		next := wider.model(&own, idle)
		if len(own.errors) > 0 {
			return nil, own.errors
		}
		next.File = m.File
		return next, nil
	}
	s.askLiveness(m)
	lib.implements(s.module, s.overrides, m)
	return m
}

func (s *scoped) assumes() bool {
	return slices.ContainsFunc(check.Settings(&s.program.Scope), func(name string) bool { return s.program.Scope.Standing[name] == types.Assumed })
}

// modestTries is what the search for an initial state gets in a scope that is only tried.
const modestTries = 1_000_000

func (s *scoped) starts() bool {
	_, err := s.checkInitial(modestTries)
	return err == nil
}

// checkInitial is the Machine's CheckInitial, within some number of tries. Where those would be many, or a variable has
// too many values to list, a guess that the Machine confirms will do.
func (s *scoped) checkInitial(tries int) (narrow []string, err error) {
	const fewTries = 20_000
	allowing := func(tries int) context.Context { return interp.WithAllowance(context.Background(), tries) }
	if !s.program.Init.Any(func(c *tree.Cmd) bool { return c.Verb == tree.Pick }) {
		return s.machine.CheckInitial(allowing(tries))
	}
	if narrow, err = s.machine.CheckInitial(allowing(fewTries)); err == nil || narrow != nil {
		return narrow, err
	}
	if guess := formulas.GuessInitial(context.Background(), s.program); guess != nil {
		if initial, _ := s.machine.IsInitial(allowing(tries), guess); initial {
			return nil, nil
		}
	}
	return s.machine.CheckInitial(allowing(tries))
}

// started returns a scope that has an initial state, or else this one and an error. Where no widening gives it one, as
// when it fills a function, it assumes the bounds that are in the way: one of them if that will do.
func (s *scoped) started() (*scoped, error) {
	narrow, err := s.checkInitial(maxInitialTries)
	if len(narrow) == 0 {
		return s, err
	}
	fitted, inTheWay := s.fitted()
	if fitted != nil {
		return fitted, nil
	}
	inTheWay = slices.DeleteFunc(inTheWay, func(name string) bool { return name == "DEPTH" || name == "REF" })
	for _, bounds := range append(slices.Collect(slices.Chunk(inTheWay, 1)), inTheWay) {
		if assuming := s.with(types.Assumed, bounds, s.program.Scope.Value); assuming != nil {
			if fitted, _ = assuming.fitted(); fitted != nil {
				return fitted, nil
			}
		}
	}
	return s, err
}

// fitted widens the bounds that cut the initialisation until it has an outcome. Failing that, it lists them.
func (s *scoped) fitted() (fitted *scoped, inTheWay []string) {
	const mostWidenings = 8
	for i := 0; s != nil && i <= mostWidenings; i++ {
		narrow, err := s.checkInitial(modestTries)
		if err == nil {
			return s, nil
		}
		inTheWay, s = append(inTheWay, narrow...), s.wider(narrow)
	}
	slices.Sort(inTheWay)
	return nil, slices.Compact(inTheWay)
}

// wider returns the module with more room in some bounds, or nil if none of them can grow.
func (s *scoped) wider(bounds []string) (wider *scoped) {
	scope := &s.program.Scope
	grown := func(name string) string { return widened(s.program, name) }
	for _, standing := range []types.Standing{types.Open, types.Assumed} {
		growing := slices.DeleteFunc(slices.Clone(bounds), func(name string) bool {
			return scope.Standing[name] != standing || grown(name) == scope.Value(name)
		})
		if len(growing) > 0 {
			if wider = cmp.Or(wider, s).with(standing, growing, grown); wider == nil {
				break
			}
		}
	}
	return wider
}

// with compiles the module with new values for some unstated bounds. It returns nil if that is past a limit.
func (s *scoped) with(standing types.Standing, bounds []string, valueOf func(string) string) *scoped {
	next := *s
	for _, name := range bounds {
		settings, _ := syntax.ParseSettings(&source.File{Name: check.Sources[standing], Text: name + " = " + valueOf(name)})
		next.overrides = slices.Concat(next.overrides, settings)
	}
	lib := s.lib
	if next.program, _ = lib.compile(s.module, next.overrides); next.program == nil {
		return nil
	}
	next.machine = interp.New(next.program)
	return &next
}
