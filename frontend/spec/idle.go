package spec

import (
	"slices"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/system/model"
	"bmc/system/source"
)

// idleness finds the routines that write state but never run. Invariants might hold only for want of them.
type idleness struct {
	// lib is a copy of the library, so that compiling a module that was not asked for reports no error.
	lib library
	// modules are the file's own.
	modules   []*syntax.Module
	overrides []syntax.Setting
	reached   map[*syntax.Module]map[source.Pos]bool
}

func newIdleness(lib library, modules []*syntax.Module, overrides []syntax.Setting) *idleness {
	lib.errors = nil
	return &idleness{lib, modules, overrides, map[*syntax.Module]map[source.Pos]bool{}}
}

// warnings has one for each such routine that a module itself declares, unless a module of the file that
// extends it runs the routine.
func (i *idleness) warnings(module *syntax.Module, p *tree.Program) source.Diagnostics {
	i.reached[module] = reachedIn(p)
	own := map[source.Pos]bool{}
	for _, r := range module.Routines {
		own[r.Pos] = true
	}
	users := slices.DeleteFunc(slices.Clone(i.modules), func(other *syntax.Module) bool { return !slices.Contains(i.lineage(other), module) })
	var warnings source.Diagnostics
	for _, r := range p.Routines {
		if own[r.Pos] && len(r.Effects.Writes) > 0 && len(warnings) < syntax.MaxErrors &&
			!slices.ContainsFunc(users, func(user *syntax.Module) bool { return i.runs(user, r) }) {
			warnings = append(warnings, source.Warningf(r.Pos, "%s never runs, since %s", r.Name, i.advice(module, r)))
		}
	}
	return warnings
}

// lineage lists a module and those that it extends.
func (i *idleness) lineage(module *syntax.Module) (chain []*syntax.Module) {
	for ; module != nil && !slices.Contains(chain, module); module = i.lib.modules[module.Extends.Text] {
		chain = append(chain, module)
	}
	return chain
}

func (i *idleness) runs(module *syntax.Module, r *tree.Routine) bool {
	if _, known := i.reached[module]; !known {
		i.reached[module] = nil
		if p, _ := i.lib.compile(module, i.overrides); p != nil {
			i.reached[module] = reachedIn(p)
		}
	}
	return i.reached[module][r.Pos]
}

// reachedIn has the place of each routine that a step, a thread or the initialisation can call.
func reachedIn(p *tree.Program) map[source.Pos]bool {
	bodies := []*tree.Cmd{p.Init}
	for _, action := range p.Actions {
		bodies = append(bodies, action.Body)
	}
	for _, thread := range p.Threads {
		bodies = append(bodies, thread.Body)
	}
	reached := map[source.Pos]bool{}
	for _, body := range bodies {
		for r := range p.EffectsOf(body).Calls {
			reached[r.Pos] = true
		}
	}
	return reached
}

// advice says why a routine is no step, and how to have it run.
func (i *idleness) advice(module *syntax.Module, r *tree.Routine) string {
	lineage := i.lineage(module)
	has := func(test func(*syntax.Module) bool) bool { return slices.ContainsFunc(lineage, test) }
	exports := func(m *syntax.Module) bool {
		return slices.ContainsFunc(m.Exports, func(name syntax.Name) bool { return name.Text == r.Name })
	}
	const remedy = "; name it in STEPS, or call it from a THREAD"
	switch {
	case has(func(m *syntax.Module) bool { return m.Steps != nil }):
		return "STEPS leaves it out and nothing that runs calls it" + remedy
	case has(func(m *syntax.Module) bool { return m.Threads != nil }):
		return "no thread calls it, and a module with a THREAD has no other steps than those in STEPS" + remedy
	case has(func(m *syntax.Module) bool { return m.Exports != nil }) && !has(exports):
		return "it is not exported and nothing that runs calls it; name it in EXPORT or STEPS"
	}
	return "its body is not one << >>" + remedy
}

func (i *idleness) ask(m *model.Model, module *syntax.Module, p *tree.Program) {
	m.Warnings = append(m.Warnings, i.warnings(module, p)...)
}
