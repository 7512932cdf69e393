package interp

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/model"
	"bmc/system/source"
)

func isCut(o outcome) bool { return o.ending == cut }

// sighting is a cut, and what it is a branch of.
type sighting struct {
	outcome
	of string
}

// Cut finds the states in which a branch at one of some sites is cut, under a name that is sought.
func (m *Machine) Cut(sites []tree.Site, sought func(cut string) bool) Finder {
	first, ids := m.newSearch(), make([]int, len(sites))
	for i := range ids {
		ids[i] = m.newSearch()
	}
	return m.plainFinder(func(r *run, found func(model.Evidence)) {
		look := func(seen []sighting) {
			for _, s := range seen {
				if sought(s.bound()) {
					found(model.Evidence{Because: []string{m.cutText(s)}})
				}
			}
		}
		// What is omitted is known without listing any arguments, of which there may be too many.
		r.unlessVain(first, func() {
			for _, site := range sites {
				look(r.omissions(site))
			}
		})
		for i, site := range sites {
			if site.Kind == tree.Steps { // each move is remembered by itself
				look(r.cutsOfSteps())
			} else {
				r.unlessVain(ids[i], func() { look(r.cutsAt(site)) })
			}
		}
	})
}

// sightings keeps one cut of each name.
type sightings []sighting

func (s *sightings) add(of func() string, outcomes ...outcome) {
	for _, o := range outcomes {
		if isCut(o) && !slices.ContainsFunc(*s, func(seen sighting) bool { return seen.same(o) }) {
			*s = append(*s, sighting{o, of()})
		}
	}
}

func (r *run) omissions(site tree.Site) (seen sightings) {
	look := func(name string, cmd *tree.Cmd) {
		if cmd != nil {
			r.ended = func(o outcome) { seen.add(func() string { return name }, o) }
			r.execute(r.omitted[cmd], nil)
		}
	}
	switch omitted := r.program.Omitted; site.Kind {
	case tree.Steps:
		for _, action := range r.program.Actions {
			look(action.Name, omitted.Changes[action])
		}
	case tree.Calls:
		look(site.Routine.Name, omitted.Calls[site.Routine])
	case tree.Claimed:
		look(site.Claim.Name, omitted.Bindings[site.Claim])
	}
	return seen
}

func (r *run) cutsOfSteps() sightings {
	if !r.stepsSearched {
		r.stepCuts = nil
		r.eachStep(func(move int, o outcome) { r.stepCuts.add(func() string { return r.moveText(move) }, o) })
		r.stepsSearched = true
	}
	return r.stepCuts
}

// cutsAt is for any other site than the steps.
func (r *run) cutsAt(site tree.Site) (seen sightings) {
	switch site.Kind {
	case tree.Start:
		return r.initialisationCuts()
	case tree.Claimed:
		r.eachBinding(site.Claim, func() { seen.add(func() string { return site.Claim.Name }, r.verdicts...) })
	case tree.Calls:
		r.eachCall(site.Routine, func(_ int, args []*value.Value) {
			r.invoke(site.Routine, args, func(o outcome) { seen.add(func() string { return r.callText(site.Routine, args) }, o) })
		})
	}
	return seen
}

func (r *run) initialisationCuts() []sighting {
	if known := r.initCuts.Load(); known != nil {
		return *known
	}
	var seen sightings
	possible := len(r.program.CutsAt(tree.Site{Kind: tree.Start}))
	err := r.initialise(r.ctx, nil, func(inner *run, o outcome) {
		if seen.add(func() string { return "the initialisation" }, o); len(seen) == possible {
			inner.stop()
		}
	})
	if err != nil {
		panic(abort{err})
	}
	r.initCuts.Store((*[]sighting)(&seen))
	return seen
}

func (m *Machine) cutText(s sighting) string {
	return fmt.Sprintf("a branch of %s is cut at %s, where %s", s.of, placeText(cmp.Or(s.at.Pos, m.program.Pos)), m.whyCut(s.outcome))
}

func placeText(pos source.Pos) string {
	return fmt.Sprintf("%s:%d", filepath.Base(pos.File.Name), pos.Line())
}

// whyCut names the bound that a cut branch would have passed.
func (m *Machine) whyCut(o outcome) string {
	scope, name := &m.program.Scope, o.bound()
	switch {
	case o.at.Verb == tree.Loop:
		return "the loop would pass " + scope.Setting(name)
	case name == "DEPTH":
		return "the recursion would pass " + scope.Setting(name)
	case name == "REF":
		return "a new cell would pass " + scope.Setting(name)
	case o.result == nil:
		return fmt.Sprintf("%s could have a value beyond %s", cmp.Or(o.at.Var.Name, "a choice"), scope.Setting(name))
	}
	place := o.at.Var.Name
	if o.at.Var.Heap {
		place = "a cell of " + place
	}
	switch t, v := m.misfit(o.at.Var.Type, o.result, cmp.Or(types.LimitsOf[name], types.Ranges)); {
	case name == "SEQ":
		return fmt.Sprintf("%s would hold a sequence of length %d, past %s", place, len(v.Items), scope.Setting(name))
	case name == "Int":
		return fmt.Sprintf("%s would hold %d, outside %s", place, v.Number, scope.Setting(name))
	case t.Natural:
		return fmt.Sprintf("%s would hold %d, which is no Nat", place, v.Number)
	default:
		return fmt.Sprintf("%s would hold %d, outside its range %d .. %d", place, v.Number, t.Low, t.High)
	}
}

func (m *Machine) moveText(move int) string {
	if move < len(m.points) {
		return "the next step of " + m.program.Threads[move].Name
	}
	call := m.CallOf(move)
	return m.callText(m.actions[call.Action].Routine, call.Args)
}

func (m *Machine) callText(r *tree.Routine, args []*value.Value) string {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = m.printer.Text(r.Params[i].Type, arg)
	}
	return r.Name + "(" + strings.Join(texts, ", ") + ")"
}
