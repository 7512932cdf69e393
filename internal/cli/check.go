package cli

import (
	"context"
	"runtime"
	"sync"
	"time"

	"bmc/engine/portfolio"
	"bmc/report"
	"bmc/system/model"
)

// check is the default command.
func (s *session) check(ctx context.Context, settings *settings) error {
	ctx, cancel := settings.limited(ctx)
	defer cancel()
	progress, stopProgress := showProgress(s.console)
	defer stopProgress()

	checks, err := s.loadAsked(ctx, settings)
	if err != nil {
		return err
	}
	if err := settings.prepareOutputs(); err != nil {
		return err
	}
	events := start(ctx, checks, progress)
	defer func() {
		cancel()
		drain(events) // whatever goes wrong in the report, no solver outlives it
	}()
	if !settings.json {
		printText(s.console, checks, events)
	} else if err := printJSON(s.console, checks, events); err != nil {
		return err
	}
	s.complainOfEngines(checks)
	for _, check := range checks {
		s.conclude(check.Status())
	}
	return settings.writeOutputs(checks)
}

// complainOfEngines prints the engines' errors, each once: a missing solver is missing for every module.
func (s *session) complainOfEngines(checks []*report.Check) {
	printed := map[string]bool{}
	for _, check := range checks {
		if check.Err != nil && !printed[check.Err.Error()] {
			printed[check.Err.Error()] = true
			s.console.complain(check.Err)
		}
	}
}

// headStart is how long a check may keep the next from starting. Many quick modules then do not start all
// their solvers at once, and slow ones keep no other from being checked.
const headStart = 500 * time.Millisecond

// start runs checks side by side. The channel is closed when all have finished.
func start(ctx context.Context, checks []*report.Check, progress *progress) <-chan event {
	progress.enter("encoding")
	room := 0
	for _, check := range checks {
		room += len(check.Questions) + 1
	}
	// With room for every event, a slow reader of the report never holds an engine up.
	events := make(chan event, room)
	go func() {
		var running sync.WaitGroup
		turns := make(chan struct{}, runtime.GOMAXPROCS(0))
		for _, check := range checks {
			turns <- struct{}{}
			yield := sync.OnceFunc(func() { <-turns })
			time.AfterFunc(headStart, yield)
			running.Go(func() {
				defer yield()
				run(ctx, check, progress, events)
			})
		}
		running.Wait()
		close(events)
	}()
	return events
}

// run has the engine answer a check's questions, and fills in the check's outcome.
func run(ctx context.Context, check *report.Check, progress *progress, events chan<- event) {
	options := check.Options
	options.OnProgress = func(news portfolio.Progress) { progress.hear(check.Model, news) }
	options.OnAnswer = func(answer model.Answer) {
		progress.settle(check.Model, answer.Question)
		events <- event{check, &answer}
	}
	if check.Unread == "" {
		check.Err = guarded(func() error {
			result, err := portfolio.Check(ctx, check.Model, check.Questions, options)
			check.Result = *result
			return err
		})
	}
	// An engine that crashed has answered nothing.
	for _, q := range check.Questions[len(check.Result.Answers):] {
		check.Result.Answers = append(check.Result.Answers, model.Answer{Question: q, Depth: -1, Reason: "internal error"})
	}
	progress.settle(check.Model, nil)
	events <- event{check: check}
}

// drain waits for the checks to finish.
func drain(events <-chan event) {
	for open := true; open; {
		_, open = <-events
	}
}
