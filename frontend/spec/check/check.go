// Package check resolves the names of a Spec module and checks its types, which gives its tree.
package check

import (
	"fmt"
	"maps"
	"slices"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/source"
)

// Limits on one module.
const (
	MaxDeclarations = 2000 // types, variables, routines, steps, threads and questions, taken together
	MaxWaiting      = 100  // declarations in a chain, each needing the type or value of the next
	MaxTypeParts    = 1000 // of one type, once the names in it are written out
	MaxPlace        = 32   // selectors on the left of :=
	MaxHeaps        = 64   // different REF types
)

// Module checks a module that has taken over all that it extends. Of the overrides, it applies those that name
// one of its settings. The program is nil if there is an error among the diagnostics.
func Module(m *syntax.Module, overrides []syntax.Setting) (*tree.Program, source.Diagnostics) {
	c := newChecker(m)
	c.attempt(func() {
		c.limitDeclarations(m.Name.Pos)
		c.declare()
		c.scope(overrides)
		c.define()
	})
	if c.errors > 0 {
		return nil, c.diagnostics
	}
	return c.program, c.diagnostics
}

func newChecker(m *syntax.Module) *checker {
	return &checker{
		module: m,
		program: &tree.Program{
			Name: m.Name.Text, Pos: m.Name.Pos, Initialisers: map[*tree.Var]*tree.Cmd{},
			Universe: &value.Universe{Table: value.NewTable()},
		},
		types:    map[string]*entity[*types.Type]{},
		globals:  map[string]*entity[*tree.Var]{},
		routines: map[string]*entity[*tree.Routine]{},
		enums:    map[string][]*syntax.Type{},
		strings:  map[string]int{},

		undeclared: map[string]source.Diagnostic{},
		loose:      map[*tree.Var]bool{},
		fixed:      map[string]bool{},
		constants:  map[string]*entity[int64]{},
	}
}

type checker struct {
	module           *syntax.Module
	program          *tree.Program
	diagnostics      source.Diagnostics
	errors, warnings int
	// waiting counts the entities that are being worked out.
	waiting int

	types    map[string]*entity[*types.Type]
	globals  map[string]*entity[*tree.Var]
	routines map[string]*entity[*tree.Routine]
	strings  map[string]int
	// enums has the ENUMs that list each name.
	enums map[string][]*syntax.Type
	// asserts has the claim of each ASSERT so far.
	asserts []*tree.Claim
	// contents has the work of resolving what REFs hold, and later the checks that must wait for that.
	contents, later []func()
	// longest is the length of the longest sequence written out.
	longest int
	// constants has the values of the integer constants that types and the scope use.
	constants map[string]*entity[int64]
	// fixed says whether a constant is made of numbers and arithmetic, once that has been asked.
	fixed map[string]bool
	// loose has the variables that take their type from a value which might not keep to its ranges.
	loose map[*tree.Var]bool
	// undeclared has the note on each type that is opaque for want of a declaration.
	undeclared map[string]source.Diagnostic
}

func (c *checker) limitDeclarations(pos source.Pos) {
	m := c.module
	if len(m.Params)+len(m.Types)+len(c.undeclared)+len(m.Globals)+len(m.Routines)+len(m.Steps)+len(m.Threads)+len(m.Questions) > MaxDeclarations {
		c.stop(pos, "%s is past the limit on declarations, %d", m.Name.Text, MaxDeclarations)
	}
}

// entity is something declared, which is worked out when it is first used.
type entity[T any] struct {
	name          syntax.Name
	make          func() T
	value         T
	started, done bool
	failed        bool
}

// resolve returns an entity's value. If that needs itself, it fails with advice.
func resolve[T any](c *checker, e *entity[T], use source.Pos, advice string) T {
	if !e.started {
		if c.waiting == MaxWaiting {
			c.stop(use, "this is past the limit on declarations that each wait for a later one, %d", MaxWaiting)
		}
		e.started, c.waiting = true, c.waiting+1
		e.failed = !c.attempt(func() { e.value = e.make() })
		e.done, c.waiting = true, c.waiting-1
	}
	if !e.done {
		c.fail(use, "%s is defined in terms of itself; %s", e.name.Text, advice)
	}
	if e.failed {
		panic(abandoned{})
	}
	return e.value
}

// abandoned is the panic that gives up on a construct once its error is recorded.
type abandoned struct{}

// attempt runs a check and reports whether it got through. Once no more errors can be shown it runs none.
func (c *checker) attempt(check func()) (ok bool) {
	if c.errors >= syntax.MaxErrors {
		return false
	}
	defer func() {
		if cause := recover(); cause != nil && cause != (abandoned{}) {
			panic(cause)
		}
	}()
	check()
	return true
}

func (c *checker) report(d source.Diagnostic) {
	count := &c.warnings
	if d.Severity == source.Error {
		count = &c.errors
	}
	if *count++; *count <= syntax.MaxErrors {
		c.diagnostics = append(c.diagnostics, d)
	}
}

// stop fails for good, as is right past a limit, where all that follows would fail likewise.
func (c *checker) stop(pos source.Pos, format string, args ...any) {
	c.report(source.Errorf(pos, format, args...))
	c.errors += syntax.MaxErrors
	panic(abandoned{})
}

func (c *checker) fail(pos source.Pos, format string, args ...any) {
	c.report(source.Errorf(pos, format, args...))
	panic(abandoned{})
}

// mismatch fails on account of some types, and says so if one of them is opaque only for want of a declaration.
func (c *checker) mismatch(pos source.Pos, involved []*types.Type, format string, args ...any) {
	d := source.Errorf(pos, format, args...)
	for _, t := range involved {
		t.Has(func(part *types.Type) bool {
			note, found := c.undeclared[part.Name]
			if found && d.Notes == nil {
				d.Notes = append(d.Notes, note)
			}
			return found
		})
	}
	c.report(d)
	panic(abandoned{})
}

// unique returns a function that reports a name which it has seen before.
func (c *checker) unique(what string) func(syntax.Name) bool {
	seen := map[string]source.Pos{}
	return func(name syntax.Name) bool {
		first, again := seen[name.Text]
		if again {
			d := source.Errorf(name.Pos, "the %s %s is declared twice", what, name.Text)
			d.Notes = []source.Diagnostic{source.Notef(first, "it is first declared here")}
			c.report(d)
		}
		seen[name.Text] = name.Pos
		return !again
	}
}

// declare enters every name of the module, so that the order of declarations does not matter.
func (c *checker) declare() {
	c.declareTypes()
	fresh := c.unique("name")
	for _, global := range c.module.Globals {
		if fresh(global.Name) {
			c.declareGlobal(global)
		}
	}
	for _, routine := range c.module.Routines {
		if fresh(routine.Name) {
			c.routines[routine.Text] = &entity[*tree.Routine]{name: routine.Name, make: func() *tree.Routine {
				return c.signature(routine)
			}}
		}
	}
}

func (c *checker) define() {
	m, p := c.module, c.program
	for _, decl := range m.Types {
		c.attempt(func() { c.typeOf(&syntax.Type{Name: decl.Text, Pos: decl.Pos}) })
	}
	for _, global := range m.Globals {
		c.attempt(func() { c.defineGlobal(global) })
	}
	for _, routine := range m.Routines {
		c.attempt(func() { c.defineRoutine(routine) })
	}
	p.Init = tree.Then()
	if m.Init != nil {
		p.Init = c.command(m.Init, &env{})
	}
	c.threads()
	c.actions()
	c.conduct()
	c.claims()
	if m.Probe != nil { // it comes last, so that the strings keep their numbers
		c.attempt(func() { c.function("<input>", m.Probe, nil) })
	}
	if len(p.Scope.Strings) == 0 && c.errors == 0 {
		c.report(source.Errorf(m.Name.Pos, "STRING would have no values, since %s has no literals; give the setting at least one", m.Name.Text))
	}
	if p.Scope.Seq < 0 {
		p.Scope.Seq = max(defaultSeq, c.longest)
	}
	c.order()
}

// order numbers the globals as they are declared, and the heaps after them.
func (c *checker) order() {
	p := c.program
	if c.errors > 0 {
		return
	}
	for _, global := range c.module.Globals {
		p.AddGlobal(c.globals[global.Text].value)
	}
	taken := map[string]bool{}
	for _, heap := range p.Heaps {
		base := heap.Name
		for n := 2; taken[heap.Name]; n++ {
			heap.Name = fmt.Sprint(base, n)
		}
		taken[heap.Name] = true
		p.AddGlobal(heap)
	}
}

func namesIn[T any](table map[string]T) []string { return slices.Sorted(maps.Keys(table)) }
