package portfolio

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"bmc/engine"
	"bmc/system/model"
)

var errUnsettled = engine.Withdrawal("no method settled it")

// reach is the Oracle: a race of the methods for safety, on the time of the job that asks.
func (c *check) reach(ctx context.Context, q engine.Reach) (engine.Finding, error) {
	own, stop := context.WithCancel(ctx)
	defer stop()
	methods := slices.DeleteFunc(slices.Clone(c.methods), func(m Method) bool { return m.is(Outermost) })
	r := newRace(own, &c.Options, methods, engine.Problem{Bound: q.Bound, Memory: c.race.problem.Memory, Seed: c.Seed}, nested{c})
	e := &entry{needs: Safety, anyWitness: q.Cleared == nil, brief: q.Brief, onCleared: q.Cleared, clear: -1}
	r.entries = []*entry{e}
	q.Subject.Heft()
	r.offer(e, &face{subject: q.Subject}, &engine.Goal{Formula: q.Goal})
	switch err := r.run(); {
	case err != nil:
		return engine.Finding{}, err
	case e.best != nil:
		return e.best.Finding, nil
	case r.isBounded(e):
		return engine.Finding{Method: e.clearedBy}, nil
	}
	return engine.Finding{}, cmp.Or(ctx.Err(), e.gaveUp, error(errUnsettled))
}

// nested is the gate of a problem that has no Machine. What the reduction makes of a witness is replayed in its turn.
type nested struct{ outer *check }

func (nested) replay(_ context.Context, o *offer, found engine.Finding) (*model.Trace, error) {
	system := o.subject.System
	states, walker := system.States(found.Run), system.NewWalker()
	if states != nil {
		walker.Load(states[len(states)-1])
	}
	if states == nil || len(system.Free(o.goal.Formula)) == 0 && !walker.Holds(o.goal.Formula) {
		return nil, errors.New("self-check failed: a witness is no run to its goal")
	}
	return nil, nil
}

func (nested) expiry(*entry) (time.Time, bool)                  { return time.Time{}, false }
func (nested) settle(*entry)                                    {}
func (nested) count(context.Context, *job, engine.Census) error { return nil }
func (n nested) progress(j *job, count int, unit string)        { n.outer.progress(j, count, unit) }
