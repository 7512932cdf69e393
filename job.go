package bmc

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"bmc/engine/cutoff"
	"bmc/engine/portfolio"
	"bmc/frontend"
	"bmc/internal/cores"
	"bmc/report"
	"bmc/system/model"
)

// Job is a check in the terms of the packages behind this one, for a program that writes its own reports, as the
// command does. Those packages change between releases; [Model.Check] and [Model.Answers] do not.
type Job struct {
	// Checks has one for each Writ model, and for each Spec module of which something is asked.
	Checks []*report.Check
	// OnProgress may be nil. It hears how the open questions of a model are going.
	OnProgress func(*model.Model, portfolio.Progress)
}

// Event says that a check of a [Job] has settled a question or, with a nil Answer, that it has finished.
type Event struct {
	Check  *report.Check
	Answer *model.Answer
}

// Plan chooses the questions to put to some models.
func Plan(options Options, models ...*Model) (*Job, error) {
	how, err := options.forPortfolio()
	if err != nil {
		return nil, err
	}
	job, unread := &Job{}, false
	for _, m := range models {
		modules, err := m.modules, m.err
		if err == nil && m.checked.Swap(true) {
			modules, err = m.rebuild()
		}
		if errors.Is(err, ErrStopped) {
			language, _ := frontend.For(m.path)
			named := &model.Model{File: m.path, Structured: language.Structured}
			job.Checks, unread = append(job.Checks, &report.Check{Model: named, Options: how, Unread: err.Error()}), true
		} else if err != nil {
			return nil, err
		}
		for _, module := range modules {
			if options.Count && module.Sizes != nil {
				return nil, fmt.Errorf("--count takes one size; give --grow %s a number", module.Sizes.Type)
			}
			job.Checks = append(job.Checks, &report.Check{Model: module, Questions: options.candidates(module), Options: how})
		}
	}
	if len(options.Only) == 0 || unread {
		return job, nil
	}
	return job, job.narrow(options.Only)
}

// candidates lists the questions that Only chooses from. A name means a move only where it means no other question.
func (o Options) candidates(m *model.Model) []*model.Question {
	questions := slices.Clone(m.Questions)
	if len(o.Only) > 0 {
		taken := map[string]bool{}
		for _, q := range questions {
			taken[q.Name] = true
		}
		questions = append(questions, slices.DeleteFunc(slices.Clone(m.OnRequest), func(q *model.Question) bool { return taken[q.Name] })...)
	}
	return slices.DeleteFunc(questions, func(q *model.Question) bool { return o.NoInformation && q.Role.Informative() })
}

// narrow keeps only the named questions, and the modules that have any.
func (j *Job) narrow(names []string) error {
	var known []string
	listed := map[string]bool{}
	for _, check := range j.Checks {
		check.Narrowed = true
		check.Questions = slices.DeleteFunc(check.Questions, func(q *model.Question) bool {
			if !listed[q.Name] {
				known, listed[q.Name] = append(known, q.Name), true
			}
			return !slices.Contains(names, q.Name)
		})
	}
	for _, name := range names {
		if !listed[name] {
			return unknownName("question", name, known)
		}
	}
	j.Checks = slices.DeleteFunc(j.Checks, func(check *report.Check) bool { return check.Model.Module != "" && len(check.Questions) == 0 })
	return nil
}

// headStart is how long a check may keep the next from starting. Many quick modules then do not start all
// their solvers at once, and slow ones keep no other from being checked.
const headStart = 500 * time.Millisecond

// Start runs the checks side by side and fills in their outcomes. When the channel is closed, no solver is left.
func (j *Job) Start(ctx context.Context) <-chan Event {
	room := 0
	for _, check := range j.Checks {
		room += len(check.Questions) + 1
	}
	// With room for every event, a slow reader never holds an engine up.
	events := make(chan Event, room)
	go func() {
		var running sync.WaitGroup
		turns := make(chan struct{}, cores.Count)
		for _, check := range j.Checks {
			turns <- struct{}{}
			yield := sync.OnceFunc(func() { <-turns })
			time.AfterFunc(headStart, yield)
			running.Go(func() {
				defer yield()
				j.run(ctx, check, events)
			})
		}
		running.Wait()
		close(events)
	}()
	return events
}

func (j *Job) run(ctx context.Context, check *report.Check, events chan<- Event) {
	options := check.Options
	options.OnAnswer = func(answer model.Answer) { events <- Event{check, &answer} }
	if j.OnProgress != nil {
		options.OnProgress = func(news portfolio.Progress) { j.OnProgress(check.Model, news) }
	}
	if check.Unread == "" {
		check.Err = guarded(func() error {
			result, err := cutoff.Check(ctx, check.Model, check.Questions, options)
			check.Result = *result
			return err
		})
	}
	// An engine that crashed has answered nothing.
	for _, q := range check.Questions[len(check.Result.Answers):] {
		check.Result.Answers = append(check.Result.Answers, model.Answer{Question: q, Depth: -1, Reason: "internal error"})
	}
	events <- Event{Check: check}
}

// Drain waits until the checks that send some events have finished.
func Drain(events <-chan Event) {
	for open := true; open; {
		_, open = <-events
	}
}

// Sole returns the model's one module, of one size, in the terms of the packages behind this one; see [Job].
func (m *Model) Sole() (*model.Model, error) {
	switch {
	case m.err != nil:
		return nil, m.err
	case len(m.modules) > 1:
		var names []string
		for _, module := range m.modules {
			names = append(names, module.Module)
		}
		return nil, fmt.Errorf("choose one module with --module: %s", strings.Join(names, ", "))
	case m.modules[0].Sizes != nil:
		return nil, fmt.Errorf("this takes one size; give --grow %s a number", m.modules[0].Sizes.Type)
	}
	return m.modules[0], nil
}

// SolverVersion starts a solver, or the default one for "", and returns its name and version.
func SolverVersion(ctx context.Context, commandLine string) (string, error) {
	return portfolio.SolverVersion(ctx, solverOr(commandLine))
}
