package writ

import (
	"context"
	"slices"
	"strings"
	"sync"

	"bmc/frontend/writ/machine"
	"bmc/frontend/writ/translate"
	"bmc/frontend/writ/world"
	"bmc/system/model"
	"bmc/system/term"
)

// faces holds the two faces of one world. The symbolic one is built when it is first asked for.
type faces struct {
	*checked
	machine *machine.Machine
	moves   []string
	goals   map[*model.Question]*world.Guard

	mu          sync.Mutex
	translation *translate.Translation
}

// assemble makes a model, with its faces, its questions and the answers that need no search.
func (c *checked) assemble() (*model.Model, *faces) {
	m, w, claims := new(c.text.header), c.world, c.claims
	f := &faces{checked: c, machine: machine.New(w), goals: map[*model.Question]*world.Guard{}}
	m.Machine, m.System, m.Inspector, m.Warnings = f.machine, f.system, f, c.warnings
	for _, p := range claims.Properties {
		m.Questions = append(m.Questions, f.property(p))
	}
	for _, law := range w.Laws {
		q := &model.Question{Name: law.Name, Role: model.Law, Keyword: "never", Body: law.Body.String()}
		for _, move := range law.Breakers {
			q.Breakers = append(q.Breakers, move.Name)
		}
		m.Questions = append(m.Questions, f.about(q, law.Violated, nil))
	}
	for _, move := range w.Moves {
		f.moves = append(f.moves, move.Name)
		q := f.about(&model.Question{Name: move.Name, Description: move.Message, Role: model.Gap, Keyword: "never"}, move.Offered, nil)
		if move.IsGap {
			m.Questions = append(m.Questions, q)
		} else {
			q.Role = model.Enabling
			m.OnRequest = append(m.OnRequest, q)
		}
	}
	m.Questions = append(m.Questions, &model.Question{
		Name: "dead-end", Role: model.DeadEnd, Keyword: "never", Goal: f.deadEnd, Test: f.machine.IsDeadEnd,
	})
	m.Moves, m.Untouched = f.moves, w.Untouched()
	m.Unadmitted, m.Stale = claims.Unadmitted, claims.Stale
	m.Queries = f.tables(claims.Queries, w.Initial())
	return m, f
}

func (f *faces) translate(ctx context.Context) (*translate.Translation, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.translation == nil {
		translation, err := translate.Translate(ctx, f.world)
		if err != nil {
			return nil, err
		}
		translation.System.Bridge = bridge{f.world, f.machine}
		f.translation = translation
	}
	return f.translation, nil
}

func (f *faces) system(ctx context.Context) (*model.System, error) {
	translation, err := f.translate(ctx)
	if err != nil {
		return nil, err
	}
	return translation.System, nil
}

func (f *faces) deadEnd(ctx context.Context) (*term.Term, error) {
	translation, err := f.translate(ctx)
	if err != nil {
		return nil, err
	}
	return translation.DeadEnd(), nil
}

func (f *faces) property(p *world.Property) *model.Question {
	q := &model.Question{
		Name: p.Name, Description: p.Text, Role: model.Property, Modality: p.Modality, Keyword: p.Keyword,
		NotApplicable: p.Lacking, Fair: p.Fair,
	}
	for _, query := range p.Show {
		q.Show = append(q.Show, query.Name)
	}
	if p.Lacking != "" {
		return q
	}
	f.about(q, p.Guard, p.Show)
	q.Caveats = f.unmeetable(*q)
	return q
}

// unmeetable asks whether a question holds only by fairness to gaps, which no loop can take.
func (f *faces) unmeetable(q model.Question) []model.Caveat {
	var gaps []string
	q.Fair = slices.DeleteFunc(slices.Clone(q.Fair), func(fair model.Fairness) bool {
		isGap := f.world.Moves[fair.Moves[0]].IsGap
		if isGap {
			gaps = append(gaps, fair.Name)
		}
		return isGap
	})
	if gaps == nil {
		return nil
	}
	return []model.Caveat{{
		Subject: func(context.Context) (*model.Model, error) {
			return &model.Model{Machine: f.machine, System: f.system, Moves: f.moves, Questions: []*model.Question{&q}}, nil
		},
		Remark: func(model.Answer) string {
			return "fairness rules out a loop only because no loop can take a gap: " + strings.Join(gaps, ", ")
		},
	}}
}

// about makes a guard the goal of a question.
func (f *faces) about(q *model.Question, goal *world.Guard, show []*world.Query) *model.Question {
	f.goals[q], q.Test = goal, f.machine.Test(goal)
	q.Goal = func(ctx context.Context) (*term.Term, error) {
		translation, err := f.translate(ctx)
		if err != nil {
			return nil, err
		}
		return translation.Guard(ctx, goal)
	}
	q.Explain = func(_ context.Context, s model.State) (model.Evidence, error) {
		state := f.machine.Unpack(s)
		return model.Evidence{Because: f.world.Because(goal, state), Shown: f.tables(show, state)}, nil
	}
	return q
}

func (f *faces) tables(queries []*world.Query, state world.State) []model.Table {
	var tables []model.Table
	for _, q := range queries {
		tables = append(tables, model.Table{Name: q.Name, Columns: q.Columns, Rows: f.world.Rows(q, state)})
	}
	return tables
}
