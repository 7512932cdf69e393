package interp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/model"
)

// Finder looks for a goal in a state, and returns nil if it is not there.
type Finder func(context.Context, model.State) (*model.Evidence, error)

// finder makes a Finder of a search that calls found at most once, and remembers where that is in vain.
func (m *Machine) finder(search func(r *run, found func(model.Evidence))) Finder {
	id := m.newSearch()
	return m.plainFinder(func(r *run, found func(model.Evidence)) { r.unlessVain(id, func() { search(r, found) }) })
}

func (m *Machine) plainFinder(search func(r *run, found func(model.Evidence))) Finder {
	return func(ctx context.Context, s model.State) (evidence *model.Evidence, err error) {
		err = m.in(ctx, s, func(r *run) {
			search(r, func(e model.Evidence) {
				evidence = &e
				r.stop()
			})
		})
		return evidence, err
	}
}

// compileClaim makes a body that calls finished for each binding, with the binders first in the frame and the
// outcomes of the claim in verdicts.
func (m *Machine) compileClaim(claim *tree.Claim) body {
	var vars []*tree.Var
	for _, binder := range claim.Binders {
		vars = append(vars, binder.Var)
	}
	c := m.compiler(vars)
	evaluate := c.command(claim.Body, exits{nowhere.next, (*run).record})
	start := func(r *run) {
		r.verdicts = r.collect(func() { evaluate(r) })
		r.finished()
	}
	for slot, binder := range slices.Backward(claim.Binders) {
		list, inner := c.binder(binder), start
		start = func(r *run) { r.each(slot, list, func() bool { inner(r); return true }) }
	}
	return body{start, len(c.slots), c.commands}
}

func (r *run) eachBinding(claim *tree.Claim, visit func()) {
	compiled := r.claims[claim]
	r.finished = visit
	r.execute(&compiled, nil)
}

// Claim finds the states that break an invariant, or that have what a POSSIBLE asks for.
func (m *Machine) Claim(claim *tree.Claim) Finder {
	truth := outcome{result: m.program.One}
	untrue := func(o outcome) bool { return o.ending != cut && !o.same(truth) }
	return m.finder(func(r *run, found func(model.Evidence)) {
		r.eachBinding(claim, func() {
			switch wrong := slices.IndexFunc(r.verdicts, untrue); {
			case claim.Possible:
				if slices.ContainsFunc(r.verdicts, truth.same) {
					found(r.explain(claim, "is true"))
				}
			case len(r.verdicts) == 0:
				found(r.explain(claim, "has no value"))
			case wrong >= 0 && r.verdicts[wrong].ending == returned:
				found(r.explain(claim, "is false"))
			case wrong >= 0:
				found(r.explain(claim, m.outcomeText(&tree.Routine{Result: types.BoolType}, r.verdicts[wrong])))
			}
		})
	})
}

func (r *run) explain(claim *tree.Claim, verdict string) model.Evidence {
	var values []string
	for slot, binder := range claim.Binders {
		values = append(values, binder.Var.Name+" = "+r.printer.Text(binder.Var.Type, r.frame[slot]))
	}
	if values != nil {
		verdict += " for " + strings.Join(values, ", ")
	}
	return model.Evidence{Because: []string{claim.Text + " " + verdict}}
}

// Ambiguous finds the states in which a call of a function has several outcomes.
func (m *Machine) Ambiguous(f *tree.Routine) Finder {
	return m.callFinder(f, func(outcomes []outcome) bool {
		count := 0
		for _, o := range outcomes {
			if !isCut(o) {
				count++
			}
		}
		return count > 1
	})
}

// Endless finds the states in which a call of a function can loop.
func (m *Machine) Endless(f *tree.Routine) Finder {
	return m.callFinder(f, func(outcomes []outcome) bool { return slices.ContainsFunc(outcomes, looping[0].same) })
}

func (m *Machine) callFinder(f *tree.Routine, sought func([]outcome) bool) Finder {
	callee := m.routines[f]
	return m.finder(func(r *run, found func(model.Evidence)) {
		r.eachCall(f, func(_ int, args []*value.Value) {
			outcomes := r.call(callee, args)
			if !sought(outcomes) {
				return
			}
			call := &model.Call{Name: f.Name, Args: m.bindings(f.Params, args)}
			for _, o := range outcomes {
				if text := m.outcomeText(f, o); !isCut(o) && !slices.Contains(call.Outcomes, text) {
					call.Outcomes = append(call.Outcomes, text)
				}
			}
			found(model.Evidence{Call: call})
		})
	})
}

// Deadlock finds the states in which no thread can step, though not all have finished.
func (m *Machine) Deadlock() Finder {
	return m.finder(func(r *run, found func(model.Evidence)) {
		steps, finished := false, make([]bool, len(m.points))
		r.ended = func(o outcome) { steps = steps || o.ending != loops }
		for i := 0; i < len(finished) && !steps; i++ {
			r.finished = func() { finished[i] = true }
			r.advance(i)
		}
		if steps || !slices.Contains(finished, false) {
			return
		}
		var evidence model.Evidence
		for i, thread := range m.program.Threads {
			fact := thread.Name + " is blocked"
			if pos := thread.Points[r.point(i)].Pos; finished[i] {
				fact = thread.Name + " has finished"
			} else if pos.File != nil {
				fact += fmt.Sprintf(" at line %d: %s", pos.Line(), sourceLine(pos))
			}
			evidence.Because = append(evidence.Because, fact)
		}
		found(evidence)
	})
}
