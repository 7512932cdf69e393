package portfolio

import (
	"slices"
	"time"

	"bmc/engine"
	"bmc/engine/bounded"
	"bmc/engine/diagrams"
	"bmc/engine/equation"
	"bmc/engine/explicit"
	"bmc/engine/houdini"
	"bmc/engine/ic3"
	"bmc/engine/invariants"
	"bmc/engine/kinduction"
	"bmc/engine/landmarks"
	"bmc/engine/lasso"
	"bmc/engine/lemmas"
	"bmc/engine/parallel"
	"bmc/engine/ranking"
	"bmc/engine/routes"
	"bmc/engine/walks"
	"bmc/system/model"
)

const (
	ms = time.Millisecond
	// soon leaves a small model to explicit search, whose witnesses do not vary.
	soon = 5 * ms
	// headStart is what the methods that need no solver have to themselves.
	headStart = 100 * ms
)

// Table returns the methods. What is likeliest to settle an easy question joins first, and the rest as it turns out
// to be hard.
func Table() []Method {
	type f = engine.Func
	return []Method{
		// Name, engine, --engine, the questions it takes and its traits, share, patience, when it joins.
		{"explicit", f(explicit.Run), Explicit, Every | Together | OnMachine | Shortens | Counts | Opaque | Outermost | Favoured, 1, 600 * ms, Joins{0, 300 * ms, 0}},
		{"walks", f(walks.Run), Auto, Every | Together | Shortens, 3, 1000 * ms, Joins{soon, 0, 50 * ms}},
		{"diagrams", f(diagrams.Run), Diagrams, Every | Together | Shortens | Counts | Opaque | Outermost, 6, 0, Joins{6 * ms, 20 * ms, 200 * ms}},
		{"landmarks", f(landmarks.Run), Symbolic, Safety | Together | Shortens, 3, 0, Joins{}},
		{engine.Facts, f(invariants.Run), Symbolic, Safety | Together | Proves | Again, 3, 2000 * ms, Joins{headStart, 100 * ms, 0}},
		{"state-equation", f(equation.Run), Symbolic, Safety | Together | Shortens, 3, 2500 * ms, Joins{headStart, 100 * ms, 1000 * ms}},
		{"induction", f(houdini.Run), Symbolic, Safety | Together | Proves | Outermost | Favoured, 2, 2000 * ms, Joins{1000 * ms, 1000 * ms, 0}},
		{"lemmas", f(lemmas.Run), Symbolic, Safety | Proves, 6, 600 * ms, Joins{headStart, 100 * ms, 1000 * ms}},
		{"bmc", f(bounded.Sketch), Symbolic, Safety | Outermost, 2, 500 * ms, Joins{}},
		{"bmc", f(bounded.Run), Symbolic, Safety | Shortens, 2, 2000 * ms, Joins{200 * ms, 0, 200 * ms}},
		{"parallel-bmc", f(parallel.Run), Symbolic, Safety, 2, 500 * ms, Joins{400 * ms, 1000 * ms, 1000 * ms}},
		{"k-induction", f(kinduction.Run), Symbolic, Safety | Proves, 1, 500 * ms, Joins{1000 * ms, 1000 * ms, 1500 * ms}},
		{"ic3", f(ic3.Run), Symbolic, Safety, 1, 0, Joins{1500 * ms, 1500 * ms, 3000 * ms}},
		{lasso.Name + " " + ranking.Name, f(lasso.Run), Symbolic, Inevitable | Shortens, 3, 0, Joins{30 * ms, 0, 0}},
		{ranking.Name, f(ranking.Live), Symbolic, Live, 2, 2000 * ms, Joins{30 * ms, 0, 0}},
		{routes.Name, f(routes.Run), Symbolic, Live | Shortens, 2, 2000 * ms, Joins{100 * ms, 100 * ms, 100 * ms}},
		{ranking.Name, f(routes.Helpful), Symbolic, Live | Proves, 1, 2000 * ms, Joins{500 * ms, 500 * ms, 500 * ms}},
	}
}

// textbook takes the place of the solver's methods for safety in the benchmark's baseline.
var textbook = Method{"bmc", engine.Func(bounded.Textbook), Symbolic, Safety | Shortens, 1, 0, Joins{}}

// AllScopes names the proofs for every scope at once, which are sought beside the portfolio.
const AllScopes = "all-scopes"

// Techniques lists the names that Options.Without takes.
var Techniques = func() []string {
	names := []string{AllScopes, engine.Symmetry, engine.Order, engine.Cone, engine.OneHot, engine.Samples, bounded.RunLength}
	for _, m := range Table() {
		names = append(names, m.names()...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}()

// methods returns the rows that some options leave.
func (o *Options) methods() []Method {
	methods := slices.Clone(o.Methods)
	if methods == nil {
		methods = Table()
	}
	if o.Textbook {
		methods = append(slices.DeleteFunc(methods, func(m Method) bool { return m.is(Safety) && m.Kind != Explicit }), textbook)
	}
	return slices.DeleteFunc(methods, func(m Method) bool {
		wanted := o.Engine == Auto || o.Engine == m.Kind || o.Engine == Symbolic && o.Count && m.is(Counts)
		return !wanted || !slices.ContainsFunc(m.names(), func(name string) bool { return !slices.Contains(o.Without, name) })
	})
}

// traitOf is the trait of the methods that take a modality.
func traitOf(modality model.Modality) Traits {
	return [...]Traits{model.Never: Safety, model.Possible: Safety, model.Live: Live, model.Inevitable: Inevitable}[modality]
}
