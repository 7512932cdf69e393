package widening

import (
	"context"
	"fmt"
	"slices"
	"time"

	"bmc/certify"
	"bmc/engine/allscopes"
	"bmc/internal/memory"
	"bmc/internal/panics"
	"bmc/system/model"
)

// prover seeks proofs for every scope, beside the rounds. It starts once the first round leaves a question open or
// turns out to be slow, so a quick check never pays for it.
type prover struct {
	model     *model.Model
	inquiries []*inquiry
	// stop is nil before it has started, and proofs unless it is at work. Once that is closed, err says how it ended.
	stop   context.CancelFunc
	proofs chan model.Answer
	err    error
	proved map[*model.Question]model.Answer
}

// provable reports whether a proof would settle an inquiry.
func (in *inquiry) provable() bool {
	q := in.Question
	return !in.concluded && in.Witness == nil && q.Role != model.Cut && (q.Modality == model.Never || q.Modality == model.Possible)
}

func (c *check) startProver(ctx context.Context) {
	p := &c.prover
	var questions []*model.Question
	for _, in := range p.inquiries {
		if in.provable() {
			questions = append(questions, in.Question)
		}
	}
	if p.stop != nil || questions == nil || !allscopes.Wanted(c.Options) || p.model.Widening == nil || p.model.Widening.Theory == nil ||
		ctx.Err() != nil || !slices.ContainsFunc(p.model.Scope, func(s model.Setting) bool { return !s.Stated }) {
		return
	}
	ctx, p.stop = memory.Within(ctx, c.Memory)
	proofs, options := make(chan model.Answer, len(questions)), c.Options
	p.proofs, p.proved, options.OnAnswer = proofs, map[*model.Question]model.Answer{}, func(proof model.Answer) { proofs <- proof }
	go func() {
		defer close(proofs)
		p.err = panics.Catch(func() error { return allscopes.Prove(ctx, p.model.Widening.Theory(), questions, options) })
	}()
}

// hear takes what a receive from proofs gave.
func (p *prover) hear(proof model.Answer, more bool) {
	if more {
		p.proved[proof.Question] = proof
	} else {
		p.proofs = nil
	}
}

// takeProofs concludes what has been proved. A verdict names the stated bounds that a run reaches, so where there may
// be any it waits for the end of the first round.
func (c *check) takeProofs(ctx context.Context, early bool) {
	m := c.prover.model
	for _, in := range c.prover.inquiries {
		proof, proved := c.prover.proved[in.Question]
		if !proved || !in.provable() ||
			early && slices.ContainsFunc(m.Widening.LimitsOn(in.Question), func(limit model.Limit) bool { return stated(m, limit) }) {
			continue
		}
		proof.Reached = in.Reached
		in.Answer = proof
		c.conclude(ctx, in)
	}
}

// awaitProofs gives the prover what is left of the time for wider scopes.
func (c *check) awaitProofs(ctx context.Context, began time.Time) {
	for p := &c.prover; p.proofs != nil && slices.ContainsFunc(p.inquiries, (*inquiry).provable); {
		urgent := slices.ContainsFunc(p.inquiries, func(in *inquiry) bool { return in.provable() && !in.Question.Role.Incidental() })
		select {
		case proof, more := <-p.proofs:
			p.hear(proof, more)
			c.takeProofs(ctx, false)
		case <-time.After(time.Until(due(began, urgent))):
			return
		}
	}
}

// stopProver takes the last proofs. One of a question that has a witness is a failed self-check.
func (c *check) stopProver(ctx context.Context) error {
	p := &c.prover
	if p.stop == nil {
		return nil
	}
	for p.stop(); p.proofs != nil; {
		proof, more := <-p.proofs
		p.hear(proof, more)
	}
	c.takeProofs(ctx, false)
	for _, in := range p.inquiries {
		if _, proved := p.proved[in.Question]; proved && in.Witness != nil {
			return fmt.Errorf("%w: %q was proved for every scope, but has a witness", certify.ErrWrong, in.Question.Name)
		}
	}
	return p.err
}
