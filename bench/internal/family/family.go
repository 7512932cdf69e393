// Package family generates scalable Writ models whose answers are known at every size.
package family

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// NoWitness is the Moves of a question that has no witness of any length.
const NoWitness = -1

// Family is a model with a size.
type Family struct {
	Name string
	// Questions starts with the one that the family is best known for.
	Questions []Question
	// States has the number of reachable states at some sizes.
	States map[int]int
	build  func(d *draft, n int)
}

// Question is a property of a family, with its answer.
type Question struct {
	Name, Modality string
	// Moves is the length of the shortest witness at a size, or NoWitness.
	Moves func(n int) int
	goal  string
}

// MinSize is the least size of any family.
const MinSize = 2

// All lists the families.
var All = []*Family{commit, commitTimeout, philosophers, german, germanBroken, lease, queens, hanoi, election, workflow, line, scheduler}

// Named returns a family, or nil.
func Named(name string) *Family {
	for _, f := range All {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// Question returns a question that the family has.
func (f *Family) Question(name string) Question {
	return f.Questions[slices.IndexFunc(f.Questions, func(q Question) bool { return q.Name == name })]
}

// Write writes NAME-N.writ and NAME-N.claims into a folder, and returns the first path. The claims are the
// given questions. A seed other than 0 renames the entities and shuffles them and the moves.
func (f *Family) Write(folder string, n int, seed uint64, questions []Question) (string, error) {
	if n < MinSize {
		return "", fmt.Errorf("%s starts at size %d", f.Name, MinSize)
	}
	d := newDraft(seed)
	f.build(d, n)
	stem := filepath.Join(folder, fmt.Sprintf("%s-%d", f.Name, n))
	return stem + ".writ", errors.Join(
		os.MkdirAll(folder, 0o755),
		os.WriteFile(stem+".writ", []byte(d.model()), 0o644),
		os.WriteFile(stem+".claims", []byte(d.claims(questions)), 0o644),
	)
}

func always(moves int) func(int) int { return func(int) int { return moves } }

func linear(slope, offset int) func(int) int { return func(n int) int { return slope*n + offset } }
