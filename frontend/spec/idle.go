package spec

import (
	"maps"
	"slices"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/system/source"
)

// idleness finds the routines that write state but never run. Invariants might hold only for want of them.
type idleness struct {
	lib       library
	overrides []syntax.Setting
	reached   map[*syntax.Module]map[source.Pos]bool
}

// idleRoutine is one of them, with the reason.
type idleRoutine struct{ name, why string }

// idleRoutines lists those that a module itself declares, unless a module of its file that extends it runs them.
func (s *scoped) idleRoutines() (idle []idleRoutine) {
	i := &idleness{s.lib, s.overrides, map[*syntax.Module]map[source.Pos]bool{s.module: reachedIn(s.program)}}
	own := map[source.Pos]bool{}
	for _, r := range s.module.Routines {
		own[r.Pos] = true
	}
	users := []*syntax.Module{s.module}
	for _, name := range slices.Sorted(maps.Keys(s.lib.modules)) {
		if other := s.lib.modules[name]; other.Name.Pos.File == s.module.Name.Pos.File && slices.Contains(i.lineage(other), s.module) {
			users = append(users, other)
		}
	}
	for _, r := range s.program.Routines {
		if own[r.Pos] && len(r.Effects.Writes) > 0 && !slices.ContainsFunc(users, func(user *syntax.Module) bool { return i.runs(user, r) }) {
			idle = append(idle, idleRoutine{r.Name, r.Name + " never runs, since " + i.advice(s.module, r)})
		}
	}
	return idle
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
