package portfolio

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"bmc/system/model"
)

// board keeps the answers. The first engine to settle a question has its say, and the others are called off.
type board struct {
	began      time.Time
	onAnswer   func(model.Answer)
	onProgress func(Progress)
	entries    []*entry
	entryOf    map[*model.Question]*entry
	// findingsSettled is closed once no property or law is open, and allSettled once no question is.
	findingsSettled, allSettled chan struct{}

	mu sync.Mutex
}

// entry is one question on the board.
type entry struct {
	model.Answer
	// ctx ends when the question is settled.
	ctx     context.Context
	callOff context.CancelFunc
	settled bool
}

func newBoard(questions []*model.Question, options Options) *board {
	b := &board{began: time.Now(), onAnswer: options.OnAnswer, onProgress: options.OnProgress, entryOf: map[*model.Question]*entry{},
		findingsSettled: make(chan struct{}), allSettled: make(chan struct{})}
	for _, q := range questions {
		b.entryOf[q] = &entry{Answer: model.Answer{Question: q, Depth: -1}}
		b.entries = append(b.entries, b.entryOf[q])
	}
	return b
}

// open starts the questions off, and settles those that cannot be asked.
func (b *board) open(ctx context.Context) {
	for _, e := range b.entries {
		e.ctx, e.callOff = context.WithCancel(ctx)
	}
	for _, e := range b.entries {
		if reason := e.Question.NotApplicable; reason != "" {
			b.settle(model.Answer{Question: e.Question, Verdict: model.NotApplicable, Reason: reason})
		}
	}
}

// openQuestions lists the questions that are not settled.
func (b *board) openQuestions() []*model.Question {
	b.mu.Lock()
	defer b.mu.Unlock()
	var open []*model.Question
	for _, e := range b.entries {
		if !e.settled {
			open = append(open, e.Question)
		}
	}
	return open
}

// settle records an answer, unless its question has one. An answer without a witness gets the depth cleared.
func (b *board) settle(answer model.Answer) {
	b.mu.Lock()
	defer b.mu.Unlock()
	e := b.entryOf[answer.Question]
	if e.settled {
		return
	}
	if answer.Witness == nil && answer.Verdict != model.Bounded {
		answer.Depth = e.Depth
	}
	answer.Elapsed = time.Since(b.began)
	e.Answer, e.settled = answer, true
	e.callOff()
	if b.onAnswer != nil {
		b.onAnswer(answer)
	}
	isFinding := func(e *entry) bool { return !e.Question.Role.Informative() }
	if isFinding(e) && !slices.ContainsFunc(b.entries, func(e *entry) bool { return !e.settled && isFinding(e) }) {
		close(b.findingsSettled)
	}
	if !slices.ContainsFunc(b.entries, func(e *entry) bool { return !e.settled }) {
		close(b.allSettled)
	}
}

// note changes what is known of an open question.
func (b *board) note(q *model.Question, change func(*model.Answer)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if e := b.entryOf[q]; !e.settled {
		change(&e.Answer)
	}
}

// clearTo records that a question has no witness of so many moves or fewer.
func (b *board) clearTo(q *model.Question, depth int) {
	b.note(q, func(a *model.Answer) { a.Depth = max(a.Depth, depth) })
}

// cleared is the depth up to which an open question has no witness. It is -1 for one that is settled.
func (b *board) cleared(q *model.Question) int {
	depth := -1
	b.note(q, func(a *model.Answer) { depth = a.Depth })
	return depth
}

// giveUp records why an engine has stopped work on a question.
func (b *board) giveUp(q *model.Question, reason error) {
	b.note(q, func(a *model.Answer) { a.Reason = reason.Error() })
}

func (b *board) progress(p Progress) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.onProgress != nil && (p.Question == nil || !b.entryOf[p.Question].settled) {
		b.onProgress(p)
	}
}

// close leaves the open questions unknown, for the reason that the check was stopped if it was, and returns
// all the answers.
func (b *board) close(stopped error) []model.Answer {
	answers := make([]model.Answer, len(b.entries))
	for i, e := range b.entries {
		b.mu.Lock()
		b.onProgress = nil
		reason := cmp.Or(e.Reason, "no method settled it")
		b.mu.Unlock()
		if stopped != nil {
			reason = stopped.Error()
		}
		b.settle(model.Answer{Question: e.Question, Reason: reason})
		answers[i] = e.Answer
	}
	return answers
}
