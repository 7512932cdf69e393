// Package compare says what a change to a model preserved, lost and gained.
package compare

import "bmc/system/model"

// Outcome is what became of a property or law.
type Outcome uint8

// The outcomes.
const (
	Unknown   Outcome = iota // a side is unknown
	Bounded                  // a side is known only up to the bound
	Preserved                // it holds in both models
	Lost                     // it holds only in the old one
	Gained                   // it holds only in the new one
)

func (o Outcome) String() string {
	return [...]string{"unknown", "bounded", "preserved", "lost", "gained"}[o]
}

// Row is a property or law with its answers. A law that one model lacks has nil for that side.
type Row struct {
	Outcome  Outcome
	Old, New *model.Answer
	// Rewritten says that a law has another body in the new model.
	Rewritten bool
}

// Question is the row's question, as the old model has it if it does.
func (r Row) Question() *model.Question {
	if r.Old != nil {
		return r.Old.Question
	}
	return r.New.Question
}

// Answers pairs the answers about an old model with those about a new one: first the old model's properties
// and laws, then the laws that are new. A property that holds in neither model is left out.
func Answers(old, updated []model.Answer) []Row {
	unpaired, updatedKeys := map[key]*model.Answer{}, keysOf(updated)
	for i, k := range updatedKeys {
		unpaired[k] = &updated[i]
	}

	var rows []Row
	for i, k := range keysOf(old) {
		answer := &old[i]
		row := Row{Old: answer, New: unpaired[k]}
		delete(unpaired, k)
		row.Rewritten = row.New != nil && row.New.Question.Body != answer.Question.Body
		switch {
		case row.New == nil || row.Rewritten:
			row.Outcome = Lost
		case !refuted(row.Old) || !refuted(row.New):
			row.Outcome = outcome(row.Old, row.New)
		case answer.Question.Role == model.Law:
			row.Outcome = Preserved
		default:
			continue
		}
		rows = append(rows, row)
	}
	for _, k := range updatedKeys {
		if answer := unpaired[k]; answer != nil {
			rows = append(rows, Row{Outcome: Gained, New: answer})
		}
	}
	return rows
}

// key identifies a question in both models. Properties may share a name, so it counts the earlier namesakes.
type key struct {
	role       model.Role
	name       string
	occurrence int
}

func keysOf(answers []model.Answer) []key {
	keys, seen := make([]key, len(answers)), map[key]int{}
	for i, answer := range answers {
		first := key{role: answer.Question.Role, name: answer.Question.Name}
		keys[i] = key{first.role, first.name, seen[first]}
		seen[first]++
	}
	return keys
}

func refuted(answer *model.Answer) bool {
	return answer.Verdict == model.Fails || answer.Verdict == model.NotApplicable
}

// outcome compares two answers of which at most one is refuted.
func outcome(old, updated *model.Answer) Outcome {
	// Among the runs that the bound admits, the old model had no violation. If the new one has, that is a loss.
	clearToBound := old.Verdict == model.Bounded && old.Question.Modality != model.Possible
	switch {
	case refuted(updated) && (old.Verdict == model.Holds || clearToBound):
		return Lost
	case old.Verdict == model.Unknown || updated.Verdict == model.Unknown:
		return Unknown
	case old.Verdict == model.Bounded || updated.Verdict == model.Bounded:
		return Bounded
	case refuted(old) && old.Question.Role != model.Law:
		return Gained
	}
	return Preserved
}
