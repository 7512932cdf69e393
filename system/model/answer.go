package model

import "time"

// Verdict is what is known about a question.
type Verdict uint8

// The verdicts.
const (
	Unknown       Verdict = iota
	Holds                 // for runs of every length
	Fails                 // likewise
	Bounded               // no witness is as short as the bound, and nothing is claimed beyond it
	NotApplicable         // the question names something that the model lacks
)

func (v Verdict) String() string {
	return [...]string{"unknown", "holds", "fails", "bounded", "n/a"}[v]
}

// Verdict is the verdict on the question once it is known whether it has a witness.
func (q *Question) Verdict(witnessed bool) Verdict {
	if witnessed == (q.Modality == Possible) {
		return Holds
	}
	return Fails
}

// Unbounded is the bound of a search that looks at runs of any length.
const Unbounded = -1

// Answer is a question's verdict and what backs it.
type Answer struct {
	Question *Question
	Verdict  Verdict
	// Depth is the length of the witness if there is one. Otherwise no witness has this many moves or
	// fewer; it is -1 if not even the initial state was cleared.
	Depth int
	// Method names what settled the question, such as "bmc", "ic3" or "explicit".
	Method string
	// Reason says why the verdict is Unknown or NotApplicable.
	Reason string
	// Elapsed is when it was settled, and FirstWitness when a witness was first in hand, before any was shortened.
	Elapsed, FirstWitness time.Duration

	// Reached has the stated bounds that some run reaches. Narrow has the unstated ones that still matter, at the
	// widest values tried: they make the verdict Bounded, and leave the question open.
	Reached, Narrow []Setting
	// Extent is nil unless the question is about every size of the model.
	Extent *Extent
	// Remark says what makes a verdict mean less than it seems to, such as fairness that no loop can meet.
	Remark string

	Witness  *Trace
	Shortest bool

	// Proof spells out a proof's invariant and ranking in the model's names, a line for each part.
	Proof []string
	// Certificate is the check of a proof as SMT-LIB. Explicit search has none.
	Certificate []byte
}
