package spec

import (
	"maps"
	"slices"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/system/source"
)

// idleness finds the routines that write state or have an ASSERT, but never run. Claims might hold only for want of them.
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
		if other := s.lib.modules[name]; other.Name.Pos.File == s.module.Name.Pos.File && slices.Contains(i.lib.lineage(other), s.module) {
			users = append(users, other)
		}
	}
	for _, r := range s.program.Routines {
		matters := len(r.Effects.Writes) > 0 || slices.ContainsFunc(r.Effects.Exceptions(), tree.IsAssertion)
		if own[r.Pos] && matters && !slices.ContainsFunc(users, func(user *syntax.Module) bool { return i.runs(user, r) }) {
			idle = append(idle, idleRoutine{r.Name, r.Name + " never runs, since " + i.advice(s.module, r)})
		}
	}
	return idle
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

// reachedIn has the place of each routine that a step, a thread, a question or the initialisation can call.
func reachedIn(p *tree.Program) map[source.Pos]bool {
	bodies := []*tree.Cmd{p.Init}
	for _, action := range p.Actions {
		bodies = append(bodies, action.Body)
	}
	for _, thread := range p.Threads {
		bodies = append(bodies, thread.Body)
	}
	for _, claim := range p.Claims {
		bodies = append(bodies, claim.Body)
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
	lineage := i.lib.lineage(module)
	has := func(test func(*syntax.Module) bool) bool { return slices.ContainsFunc(lineage, test) }
	exports := func(m *syntax.Module) bool {
		return slices.ContainsFunc(m.Exports, func(name syntax.Name) bool { return name.Text == r.Name })
	}
	const remedy = "; name it in STEPS, or call it from a THREAD"
	switch {
	case r.Kind == tree.Func:
		return "nothing that runs calls it, so its ASSERT is never tried" + remedy
	case has(func(m *syntax.Module) bool { return m.Steps != nil }):
		return "STEPS leaves it out and nothing that runs calls it" + remedy
	case has(func(m *syntax.Module) bool { return m.Threads != nil }):
		return "no thread calls it, and a module with a THREAD has no other steps than those in STEPS" + remedy
	case has(func(m *syntax.Module) bool { return m.Exports != nil }) && !has(exports):
		return "it is not exported and nothing that runs calls it; name it in EXPORT or STEPS"
	}
	return "its body is not one << >>" + remedy
}
