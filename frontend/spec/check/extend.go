package check

import (
	"slices"

	"bmc/frontend/spec/syntax"
)

// Extend returns a module that has all of a base, with the module's own declarations in place of those of the
// same name.
func Extend(base, own *syntax.Module) *syntax.Module {
	m := *own
	m.Exports = slices.Concat(base.Exports, own.Exports)
	m.Params = slices.Concat(without(base.Params, own.Types, own.Params), own.Params)
	m.Types = replace(without(base.Types, own.Params), own.Types)
	m.Globals = replace(without(base.Globals, own.Routines), own.Globals)
	m.Routines = replace(without(base.Routines, own.Globals), own.Routines)
	m.Threads = replace(base.Threads, own.Threads)
	m.Questions = replace(base.Questions, own.Questions)
	m.Scope = replace(base.Scope, own.Scope)
	m.Abstractions = replace(base.Abstractions, own.Abstractions)
	m.Fair = replace(base.Fair, own.Fair)
	m.Never = replace(base.Never, own.Never)
	if own.Implements.Text == "" {
		m.Implements = base.Implements
	} else if own.Implements.Text != base.Implements.Text {
		m.Abstractions = own.Abstractions
	}
	if own.Init == nil {
		m.Init = base.Init
	}
	if own.Steps == nil {
		m.Steps = base.Steps
	}
	return &m
}

type named interface{ Declared() string }

func without[T, U named](list []T, others []U, more ...[]syntax.Name) []T {
	gone := map[string]bool{}
	for _, other := range others {
		gone[other.Declared()] = true
	}
	for _, name := range slices.Concat(more...) {
		gone[name.Text] = true
	}
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return gone[item.Declared()] })
}

// replace puts each declaration in the place of the inherited one of its name, or else at the end.
func replace[T named](inherited, own []T) []T {
	merged, places := slices.Clone(inherited), map[string]int{}
	for i, item := range inherited {
		places[item.Declared()] = i
	}
	for _, item := range own {
		if i, found := places[item.Declared()]; found && item.Declared() != "" {
			merged[i] = item
			delete(places, item.Declared())
		} else {
			merged = append(merged, item)
		}
	}
	return merged
}
