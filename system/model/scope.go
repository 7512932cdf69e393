package model

// Setting is one bound of a Spec scope, as it would be written: SEQ and 2.
type Setting struct {
	Name, Value string
	// Stated says that the user set it, which makes it part of the model.
	Stated bool
}

// Widening says where the bounds of a model's Scope can matter, and gives the unstated ones more room.
//
// The model must cut whatever an unstated bound would decide. Then a run of it is a run in every wider scope, and if
// no such cut can be reached, a wider scope has no other runs. For Live and Inevitable a cut must lead to the goal.
type Widening struct {
	// Runs has the cuts that hide states. They bear on every question but those in Own, which has theirs by name.
	Runs []Limit
	Own  map[string][]Limit
	// Wider returns the model with more room in some unstated bounds, or nil if none of them can grow. It has the same
	// questions. In a model that a Question's Subject builds it may be nil, to widen the model that has the question.
	Wider func(bounds []string) (*Model, error)
	// Theory may be nil, or return nil. It builds the model as it is with no unstated bound at all.
	Theory func() *Theory
}

// LimitsOn lists the limits that bear on a question.
func (w *Widening) LimitsOn(q *Question) []Limit {
	if own, found := w.Own[q.Name]; found {
		return own
	}
	return w.Runs
}

// Limit is one way in which a bound can bear on a question.
type Limit struct {
	// Bound is the name of a Setting. Any other name counts as stated.
	Bound string
	// Reached is a Never question, with a name of its own, whose goal is that the bound cuts something. It is nil if the
	// bound always matters.
	Reached *Question
	// Lag is how many moves longer than a witness of Reached a witness must be, for the cut to hide it.
	Lag    int
	Effect Effect
}

// Effect is what a bound that is reached does to a question.
type Effect uint8

// The effects.
const (
	// Hides witnesses, which is no fault in a stated bound.
	Hides Effect = iota
	// Spoils the evaluation of the question itself, so that even a stated bound leaves it unknown.
	Spoils
	// Shapes the model, so that a witness stands only if a wider scope has one as short.
	Shapes
	// Decides what happens, so that no witness stands.
	Decides
)
