package portfolio

import (
	"errors"
	"time"

	"bmc/engine"
	"bmc/system/model"
)

// entry is one question in a race, with what is known of it. The race's lock guards all that changes.
type entry struct {
	// question is nil for the census, and for a problem that a reduction has made.
	question *model.Question
	// needs is the trait of the methods that take it.
	needs Traits
	// anyWitness spares the effort of finding a shortest one, and brief all but a little of it.
	anyWitness, brief bool
	onCleared         func(depth int)

	offers []*offer
	// pending counts the offers that are being made and the findings that are being checked, and jobs those at work.
	pending, jobs int
	// ahead is the time that its methods have been spared waiting, since no other was at work.
	ahead time.Duration

	// clear is a depth up to which there is no witness, and clearedBy the method that got so far.
	clear     int
	clearedBy string
	best      *finding
	// witnessedAt is when the first witness came.
	witnessedAt time.Time
	// gaveUp is why some method ended without a finding.
	// machineLimit is how the search of the Machine ended.
	gaveUp, machineLimit error
	// disputed says that two methods disagree. That is all that changes once it is settled.
	settled, disputed bool
}

// offer is a question put to one face of the model: the Machine, or one encoding.
type offer struct {
	*entry
	*face
	goal  *engine.Goal
	since time.Time
	// witnessed says that this face has a witness, though perhaps past the bound or by a guess of a coarse encoding.
	// refined says that the question has gone on to a closer encoding for that.
	witnessed, refined bool
	// released says that a method has handed it back as dear.
	released bool
	// given has, for each method that has taken it, how many lemmas had been learnt by then.
	given map[*Method]int
}

// face is the Machine, which has no Subject, or an encoding.
type face struct {
	subject *engine.Subject
	// building counts the goals that are still being written for it.
	building int
}

// finding is a witness that has been replayed or a proof that has been rechecked.
type finding struct {
	engine.Finding
	offer *offer
	trace *model.Trace
}

func (e *entry) hasWitness() bool { return e.best != nil && e.best.Exists() }

func (e *entry) shortest() bool { return e.hasWitness() && e.best.Length() <= e.clear+1 }

// wants reports whether a method can add to what is known.
func (o *offer) wants(m *Method) bool {
	switch {
	case o.settled || !m.is(o.needs) || m.is(OnMachine) != (o.subject == nil):
		return false
	case o.hasWitness():
		return m.is(Shortens)
	}
	return !o.witnessed || !m.is(Proves)
}

var errDisagree = errors.New("self-check failed: one method found a witness and another a proof")

// due returns when an entry is to be settled with what it has, if that is enough for a verdict.
func (r *race) due(e *entry) (time.Time, bool) {
	// A loop need not be a shortest witness, and a bounded answer is good enough, so neither waits long for a better.
	const moment = 200 * time.Millisecond
	switch {
	case e.best == nil:
		for _, o := range e.offers {
			if o.witnessed { // no proof will come
				return r.began, r.isBounded(e)
			}
		}
		return r.began.Add(moment), r.isBounded(e)
	case !e.hasWitness() || e.shortest() || e.anyWitness:
		return r.began, true
	case e.brief || e.best.trace != nil && e.best.trace.Loop != model.NoLoop:
		return e.witnessedAt.Add(moment), true
	}
	return e.witnessedAt.Add(timeToShorten(e.clear, e.best.Length()-e.clear-1, e.witnessedAt.Sub(r.began))), true
}

func (r *race) isBounded(e *entry) bool {
	return r.problem.Bound != model.Unbounded && e.clear >= r.problem.Bound
}

// timeToShorten is how long a witness waits to be shown a shortest one, or bettered, given the depth that is clear,
// how many shorter lengths are not, and how long it took to find.
func timeToShorten(cleared, unclear int, took time.Duration) time.Duration {
	const near, far, deep = 16, 100, 40
	switch {
	case cleared >= deep && unclear <= cleared/10: // a few moves fewer would not make it easier to read
		return max(100*time.Millisecond, took)
	case cleared >= deep: // each depth is dear by now
		return time.Second
	case unclear <= near:
		return max(5*time.Second, 3*took)
	case unclear <= far:
		return max(2*time.Second, took)
	default: // it will not be shown to be a shortest one, and walks better it soon or never
		return min(max(200*time.Millisecond, 2*took), time.Second)
	}
}
