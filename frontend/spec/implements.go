package spec

import (
	"context"
	"maps"
	"slices"

	"bmc/frontend/spec/check"
	"bmc/frontend/spec/formulas"
	"bmc/frontend/spec/refine"
	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/model"
	"bmc/system/source"
)

// implements adds the question whether a module implements the one that it names, if any.
func (lib *library) implements(module *syntax.Module, overrides []syntax.Setting, m *model.Model) {
	r := refinement{module: lib.extended(module), overrides: overrides}
	if r.module == nil {
		return
	}
	name := r.module.Implements
	switch {
	case name.Text == "" && r.module.Abstractions != nil:
		first := r.module.Abstractions[0].Module
		lib.report(source.Errorf(first.Pos, "an abstraction function needs IMPLEMENTS %s after the name of %s", first.Text, module.Name.Text))
	case name.Text == "":
	case lib.modules[name.Text] == nil:
		lib.report(source.Errorf(name.Pos, "there is no module %s to implement%s",
			name.Text, source.DidYouMean(name.Text, slices.Sorted(maps.Keys(lib.modules)))))
	default:
		r.abstract = lib.extended(lib.modules[name.Text])
	}
	if r.abstract == nil {
		return
	}
	errors := r.compile()
	if errors == nil {
		if passed := r.pair.Passed(); passed != nil {
			errors = r.override(passed, func(name string) (types.Standing, string) { return types.Assumed, r.pair.Own.Scope.Value(name) })
		}
	}
	if lib.report(errors...); errors == nil {
		q := r.question()
		q.Subject = func(context.Context) (*model.Model, error) { return r.model(refine.NewProduct(r.pair), 0), nil }
		for _, export := range r.pair.Exports() {
			q.Caveats = append(q.Caveats, r.unanswered(export))
		}
		m.Questions = append(m.Questions, q)
	}
}

// checked types a module whose EXTENDS is resolved. One that implements another has its exports for steps.
func (lib *library) checked(module *syntax.Module, overrides []syntax.Setting) (*tree.Program, source.Diagnostics) {
	program, diagnostics := check.Module(module, overrides)
	if abstract := lib.modules[module.Implements.Text]; program != nil && abstract != nil {
		exports := module.Exports
		for _, base := range lib.lineage(abstract) {
			if module.Exports == nil {
				exports = slices.Concat(exports, base.Exports)
			}
		}
		refine.Offer(program, exports)
	}
	return program, diagnostics
}

// refinement is a module and the one that it implements, compiled in one scope.
type refinement struct {
	module, abstract *syntax.Module
	overrides        []syntax.Setting
	pair             *refine.Pair
}

// compile returns nil unless there is an error. Each module has had its own warnings.
func (r *refinement) compile() source.Diagnostics {
	own, abstract, diagnostics := check.Pair(r.module, r.abstract, r.overrides)
	if own != nil {
		r.pair, diagnostics = refine.NewPair(r.module, r.abstract, own, abstract)
	}
	return diagnostics
}

// override compiles again with other settings for some unstated bounds.
func (r *refinement) override(bounds []string, setting func(string) (types.Standing, string)) source.Diagnostics {
	for _, name := range bounds {
		standing, text := setting(name)
		settings, _ := syntax.ParseSettings(&source.File{Name: check.Sources[standing], Text: name + " = " + text})
		r.overrides = slices.Concat(r.overrides, settings)
	}
	return r.compile()
}

func (r refinement) question() *model.Question {
	return &model.Question{Name: "implements." + r.abstract.Name.Text, Keyword: "implements", Description: r.pair.Claim()}
}

// model is the product, whose one question is whether a run can be refuted.
func (r refinement) model(product *refine.Product, closeness int) *model.Model {
	own := r.pair.Own
	m := &model.Model{Structured: true, File: own.Pos.File.Name, Module: own.Name, Scope: r.scope(), Machine: product}
	q := r.question()
	q.Test, q.Explain, m.Questions = product.Refuted, product.Explain, []*model.Question{q}

	a := &asker{Model: m, program: own, machine: product.Implementation(), reached: map[string]*model.Question{}}
	var open formulas.Goal
	if r.pair.Stepwise() {
		encoding := product.Encode(closeness)
		a.encoder, q.Goal, open = encoding.Encoder, encoding.Refuted(), encoding.Open()
		m.System = func(ctx context.Context) (*model.System, error) {
			return encoding.System(ctx, func() []*value.Value { return soleInitial(ctx, own, a.machine) })
		}
		m.Refine = func() (*model.Model, error) {
			if improvable, err := encoding.Improvable(); !improvable {
				return nil, err
			}
			return r.model(product, closeness+1), nil
		}
	}
	start, steps := a.startLimits(), a.limits(tree.Site{Kind: tree.Steps}, 1, model.Hides)
	for _, limit := range start {
		product.Lift(limit.Reached, false)
	}
	for _, limit := range steps {
		product.Lift(limit.Reached, true)
	}
	m.Widening = &model.Widening{Runs: slices.Concat(start, steps, product.Limits(open)), Wider: r.wider}
	return m
}

// unanswered asks whether the verdict says nothing of an export, because no call of it ever ends.
func (r refinement) unanswered(export string) model.Caveat {
	return model.Caveat{
		Subject: func(context.Context) (*model.Model, error) {
			product := refine.NewProduct(r.pair)
			q := &model.Question{Name: export, Modality: model.Possible, Test: product.Ends(export)}
			return &model.Model{Structured: true, Machine: product, Questions: []*model.Question{q}}, nil
		},
		Remark: func(model.Answer) string {
			return "no call of " + export + " ever returns or raises, so this says nothing of it"
		},
	}
}

// scope lists the bounds that either module uses.
func (r refinement) scope() (settings []model.Setting) {
	scope, used := &r.pair.Own.Scope, r.pair.Bounds()
	for _, setting := range slices.Concat(scopeOf(r.pair.Own), scopeOf(r.pair.Abstract)) {
		used = append(used, setting.Name)
	}
	for _, name := range check.Settings(scope) {
		if slices.Contains(used, name) {
			settings = append(settings, model.Setting{Name: name, Value: scope.Value(name), Stated: scope.Standing[name] == types.Stated})
		}
	}
	return settings
}

func (r refinement) wider(bounds []string) (*model.Model, error) {
	own := r.pair.Own
	growing := slices.DeleteFunc(slices.Clone(bounds), func(name string) bool { return widened(own, name) == own.Scope.Value(name) })
	grown := func(name string) (types.Standing, string) { return own.Scope.Standing[name], widened(own, name) }
	if len(growing) == 0 || r.override(growing, grown) != nil {
		return nil, nil //nolint:nilerr // a scope that is refused is one that cannot be tried
	}
	return r.model(refine.NewProduct(r.pair), 0), nil
}
