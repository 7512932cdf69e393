package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"bmc"
	"bmc/engine/portfolio"
	"bmc/system/model"
)

const (
	quietTime   = time.Second // a run as short as this shows no progress
	redrawTime  = 100 * time.Millisecond
	showingTime = 2 * time.Second // how long one open question has the line before the next gets it
)

// progress keeps a line on a terminal that says how the open questions are going.
type progress struct {
	mutex sync.Mutex
	// phase is what to say while no method has reported.
	phase string
	open  []*effort
}

// effort is the latest news from each method at work on one question, or on all of a model's.
type effort struct {
	model    *model.Model
	question *model.Question
	methods  []portfolio.Progress
}

// showProgress draws until the function that it returns is called.
func showProgress(c *console) (*progress, func()) {
	p := &progress{phase: "reading"}
	if !isTerminal(c.errors) {
		return p, func() {}
	}
	done := make(chan struct{})
	go func() {
		started := time.Now()
		for wait := quietTime; ; wait = redrawTime {
			select {
			case <-done:
				return
			case <-time.After(wait):
				c.show(p.line(time.Since(started)))
			}
		}
	}()
	return p, func() {
		done <- struct{}{}
		c.print("") // which erases the line
	}
}

func (p *progress) enter(phase string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.phase = phase
}

// follow starts a job, and passes its events on.
func (p *progress) follow(ctx context.Context, job *bmc.Job) <-chan bmc.Event {
	p.enter("encoding")
	job.OnProgress = p.hear
	events := job.Start(ctx)
	passed := make(chan bmc.Event, cap(events))
	go func() {
		for e := range events {
			p.settle(e)
			passed <- e
		}
		close(passed)
	}()
	return passed
}

func (p *progress) hear(m *model.Model, news portfolio.Progress) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	i := slices.IndexFunc(p.open, func(e *effort) bool { return e.model == m && e.question == news.Question })
	if i < 0 {
		i, p.open = len(p.open), append(p.open, &effort{model: m, question: news.Question})
	}
	e := p.open[i]
	if j := slices.IndexFunc(e.methods, func(old portfolio.Progress) bool { return old.Method == news.Method }); j >= 0 {
		e.methods[j] = news
	} else {
		e.methods = append(e.methods, news)
	}
}

// settle drops a question from the line, or all of a finished model's.
func (p *progress) settle(event bmc.Event) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.open = slices.DeleteFunc(p.open, func(e *effort) bool {
		return e.model == event.Check.Model && (event.Answer == nil || e.question == event.Answer.Question)
	})
}

func (p *progress) line(elapsed time.Duration) string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	clock := fmt.Sprintf("%.1fs  ", elapsed.Seconds())
	if len(p.open) == 0 {
		return clock + p.phase
	}
	e := p.open[int(elapsed/showingTime)%len(p.open)]
	name := "all questions"
	if e.question != nil {
		name = e.question.Name
	}
	var methods []string
	for _, news := range e.methods {
		methods = append(methods, fmt.Sprint(news.Method, " ", humanize.Comma(int64(news.Count)), " ", news.Unit))
	}
	return clock + strings.TrimSpace(e.model.Module+" "+name) + ": " + strings.Join(methods, ", ")
}
