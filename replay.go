package bmc

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"bmc/certify"
	"bmc/engine/portfolio"
	"bmc/internal/memory"
	"bmc/system/model"
)

// Witness is a run in a report that the command wrote with --json.
type Witness struct {
	Question
	// Grow is the size that it was found at, as in "party=7", if the question was about every size.
	Grow string

	initial map[string]string
	cues    []cue
	loop    int
}

type savedAnswer struct {
	Name, Move, Verdict string
	Automatic           bool
	Initial             map[string]string
	Loop                *int
	Extent              *model.Extent
	Witness             []struct {
		Move, Thread string
		Args         savedArgs
		Changes      map[string]string
	}
}

// savedArgs is a JSON object whose order matters.
type savedArgs []model.Binding

func (args *savedArgs) UnmarshalJSON(data []byte) error {
	var values map[string]string
	if err := json.Unmarshal(data, &values); err != nil {
		return err
	}
	for tokens := json.NewDecoder(bytes.NewReader(data)); len(*args) < len(values); {
		_, _ = tokens.Token() // the brace, or the value before; all of it has just been read without fault
		name, _ := tokens.Token()
		*args = append(*args, model.Binding{Name: fmt.Sprint(name), Value: &model.Value{Text: values[fmt.Sprint(name)]}})
	}
	return nil
}

// ReadWitnesses returns the witnesses in a report of format 1, from this release or an earlier one.
func ReadWitnesses(report io.Reader) ([]Witness, error) {
	var witnesses []Witness
	for lines, first := json.NewDecoder(report), true; ; first = false {
		var line struct {
			Format                             int
			File, Module                       string
			Properties, Equations, Gaps, Moves []*savedAnswer
			DeadEnd                            *savedAnswer `json:"dead_end"`
			Cut                                *savedAnswer `json:"scope_exceeded"`
		}
		switch err := lines.Decode(&line); {
		case errors.Is(err, io.EOF) && !first:
			return witnesses, nil
		case errors.Is(err, io.EOF):
			return nil, errors.New("the report is empty; bmc check --json writes none for input that it refuses")
		case err != nil:
			return nil, fmt.Errorf("this is not what bmc check --json writes: %w", err)
		case line.Format != 1 || line.File == "":
			return nil, errors.New("this is not what bmc check --json writes: it lacks a file, or format 1")
		}
		add := func(kind Kind, name string, answers ...*savedAnswer) {
			for _, a := range answers {
				if a != nil && a.Witness != nil {
					witnesses = append(witnesses, a.witness(Question{Module: line.Module, Name: cmp.Or(a.Name, a.Move, name), Kind: kind}))
				}
			}
		}
		add(Property, "", line.Properties...)
		add(Law, "", line.Equations...)
		add(Information, "", slices.Concat(line.Gaps, line.Moves)...)
		add(Information, "dead-end", line.DeadEnd)
		add(Information, "scope-exceeded", line.Cut)
	}
}

func (a *savedAnswer) witness(q Question) Witness {
	if a.Automatic && a.Verdict == Holds.String() { // as that a step can fire
		q.Kind = Information
	}
	w := Witness{Question: q, initial: a.Initial, loop: *cmp.Or(a.Loop, new(model.NoLoop))}
	if a.Extent != nil {
		w.Grow = fmt.Sprintf("%s=%d", a.Extent.Type, a.Extent.Members)
	}
	for _, step := range a.Witness {
		w.cues = append(w.cues, cue{spellings(model.Step{Move: step.Move, Thread: step.Thread, Args: step.Args})[0], step.Changes})
	}
	return w
}

// Replay follows a witness in a model that may have changed since, as closely as that model allows. The verdict is the
// one that the run shows of the witness's question now: Unknown if it shows none any more, NotApplicable if the
// model does not ask it, and Bounded if a short search cannot tell whether a live goal is out of reach. With a
// [*NotOnOfferError], the Walk has gone as far as it could.
func (m *Model) Replay(ctx context.Context, witness Witness) (*Walk, Verdict, error) {
	module, err := m.Sole()
	if i := slices.IndexFunc(m.modules, func(module *model.Model) bool { return module.Module == witness.Module }); i >= 0 && witness.Module != "" {
		module, err = m.modules[i], nil
	}
	if err != nil {
		return nil, Unknown, err
	}
	w := &Walk{about: witness.Name}
	if err := w.enter(ctx, module); err != nil {
		return nil, Unknown, err
	}
	// The witness may start where only a wider scope can.
	for at, tries := w, 0; at != nil && tries <= mostWidenings; tries++ {
		if slices.ContainsFunc(at.starts, func(s model.State) bool { return at.agrees(s, witness.initial) }) {
			w = at
			break
		}
		var unstated []string
		for _, setting := range at.module.Scope {
			if !setting.Stated {
				unstated = append(unstated, setting.Name)
			}
		}
		brief, cancel := context.WithTimeout(ctx, wideningTime)
		at = at.widened(brief, unstated)
		cancel()
	}
	if err := w.pursue(ctx, true, witness.initial, witness.cues); err != nil {
		return w, Unknown, err
	}
	q := w.question
	if q == nil || q.NotApplicable != "" {
		return w, NotApplicable, nil
	}
	path := &model.Path{Edges: make([]model.Edge, w.here.depth), Loop: witness.loop}
	for p := w.here; p != nil; p = p.from {
		if path.Start = p.state; p.from != nil {
			path.Edges[p.depth-1] = model.Edge{Move: p.move, To: p.state}
		}
	}
	if q.Finish != nil && len(path.Edges) > 0 {
		path.Edges = path.Edges[:len(path.Edges)-1]
	}
	switch {
	case slices.ContainsFunc(w.here.broken, func(b Breach) bool { return b.Name == q.Name }):
	case path.Loop < model.NoLoop || certify.Confirm(ctx, w.module.Machine, q, path) != nil:
		return w, Unknown, ctx.Err()
	case q.Modality == model.Live:
		verdict, err := w.stuck(ctx, q)
		return w, verdict, err
	}
	return w, q.Verdict(true), nil
}

// restarted is a Machine that starts in another state.
type restarted struct {
	model.Machine
	start model.State
}

func (r restarted) Initial(_ context.Context, yield func(model.State) bool) error {
	yield(r.start)
	return nil
}

// stuck searches for a Live question's goal from here, and returns what that shows of the question.
func (w *Walk) stuck(ctx context.Context, q *model.Question) (Verdict, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	reach := []*model.Question{{Name: q.Name, Modality: model.Possible, Test: q.Test}}
	result, err := portfolio.Check(ctx, &model.Model{Machine: restarted{w.module.Machine, w.here.state}, Questions: reach}, reach,
		portfolio.Options{Engine: portfolio.Explicit, Bound: model.Unbounded, Memory: memory.Ceiling()})
	return map[Verdict]Verdict{Holds: Unknown, Fails: Fails, Unknown: Bounded}[result.Answers[0].Verdict], err
}
