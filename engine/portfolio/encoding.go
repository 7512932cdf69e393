package portfolio

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"bmc/certify"
	"bmc/engine"
	"bmc/internal/panics"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/source"
	"bmc/system/term"
)

// encoding is the symbolic face of the model, or of a refinement of it.
type encoding struct {
	face
	goals map[*model.Question]func() (*engine.Goal, error)
	// closer returns a closer encoding, or nil if this one is exact.
	closer func() (*encoding, error)
}

// encode builds the System of the model, or of a refinement of it. The goals follow as they are needed.
func (c *check) encode(m *model.Model) (*encoding, error) {
	ctx := c.race.ctx
	if m.System == nil {
		return nil, engine.Withdrawal("only explicit search can answer it")
	}
	source, err := m.System(ctx)
	if err != nil {
		return nil, err
	}
	system := flat.New(source)
	if c.Arrays != ArraysBySize {
		system.Native = c.Arrays == NativeArrays && system.HasArrays()
	}
	flatten := func(build func(context.Context) (*term.Term, error)) (built *term.Term, err error) {
		if build != nil {
			built, err = build(ctx)
		}
		if built == nil || err != nil {
			return nil, err
		}
		return system.Flatten(built), nil
	}
	enc := &encoding{face: face{subject: engine.NewSubject(ctx, system, c.config)}, goals: map[*model.Question]func() (*engine.Goal, error){}}
	for i, q := range c.model.Questions {
		enc.goals[q] = sync.OnceValues(func() (g *engine.Goal, err error) {
			g = &engine.Goal{Modality: q.Modality, Fair: m.Questions[i].Fair, Question: q}
			if source.Fair != nil {
				g.Fair = source.Fair
			}
			if g.Formula, err = flatten(m.Questions[i].Goal); err == nil {
				g.Sketch, err = flatten(m.Questions[i].Sketch)
			}
			return g, err
		})
	}
	enc.subject.Heft()
	enc.subject.Expected = func(goals []*engine.Goal) ([]certify.Lemma, error) { return enc.expected(c.model, goals) }
	enc.closer = sync.OnceValues(func() (*encoding, error) {
		closer, err := m.Refined(func(*model.Model) (bool, error) { return true, nil })
		if closer == nil || err != nil {
			return nil, err
		}
		return c.encode(closer)
	})
	c.race.update(func() { c.encodings[&enc.face] = enc })
	return enc, nil
}

func (enc *encoding) expected(m *model.Model, goals []*engine.Goal) ([]certify.Lemma, error) {
	var lemmas []certify.Lemma
	system := enc.subject.System
	for _, expected := range system.Source.Expected {
		lemmas = append(lemmas, certify.Lemma{Excluded: system.Flatten(system.Terms.Not(expected.Holds)), Name: expected.Text})
	}
	for _, q := range m.Questions {
		asked := slices.ContainsFunc(goals, func(g *engine.Goal) bool { return g.Question == q })
		if q.Modality != model.Never || q.Role.Incidental() || q.Goal == nil || q.Role == model.Sanity && !asked {
			continue
		}
		g, err := enc.goals[q]()
		if engine.GaveUp(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		// A few variables are a claim's own. Many are choices, and no few instances of such a lemma would be of use.
		const fewVariables = 6
		if len(system.Free(g.Formula)) <= fewVariables && !g.Formula.IsFalse() {
			lemmas = append(lemmas, certify.Lemma{Excluded: g.Formula, Name: q.Name + " holds"})
		}
	}
	return lemmas, nil
}

// put offers some entries, which are pending, to an encoding as their goals are written.
func (c *check) put(build func() (*encoding, error), entries ...*entry) {
	r := c.race
	var enc *encoding
	err := panics.Catch(func() (err error) { enc, err = build(); return err })
	r.update(func() {
		if r.fail(r.ctx, err, entries...); err == nil {
			enc.building += len(entries)
			return
		}
		for _, e := range entries {
			e.pending--
		}
		if len(c.encodings) == 0 {
			c.refusal = err
		}
	})
	for i := 0; err == nil && i < len(entries); i++ {
		e := entries[i]
		var goal *engine.Goal
		var err error
		r.mu.Lock()
		settled := e.settled
		if r.mu.Unlock(); e.question != nil && !settled {
			err = panics.Catch(func() (err error) { goal, err = enc.goals[e.question](); return err })
		}
		r.update(func() {
			if r.fail(r.ctx, err, e); err == nil && !settled {
				r.offer(e, &enc.face, goal)
			}
			enc.building, e.pending = enc.building-1, e.pending-1
		})
	}
}

// replay has the Machine confirm a witness. One that it does not is a failed self-check, unless the encoding is
// coarse: then the question goes on to a closer one, which is abstraction refinement (Clarke, Grumberg, Jha, Lu and Veith).
func (c *check) replay(ctx context.Context, o *offer, found engine.Finding) (*model.Trace, error) {
	var put certify.Question
	if o.subject != nil {
		put = o.subject.Question(o.goal)
	}
	trace, err := certify.Replay(ctx, c.config.Solvers, c.model.Machine, o.question, put, found.Witness)
	if !errors.Is(err, certify.ErrReplay) || ctx.Err() != nil || o.subject == nil || errors.As(err, new(source.Diagnostics)) {
		return trace, err
	}
	var enc *encoding
	c.race.update(func() { enc = c.encodings[o.face] })
	closer, refusal := enc.closer()
	if closer == nil {
		return nil, cmp.Or(refusal, err)
	}
	c.race.update(func() {
		if !o.refined {
			o.refined, o.pending = true, o.pending+1
			go c.put(enc.closer, o.entry)
		}
	})
	return nil, errCoarse
}
