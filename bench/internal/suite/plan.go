// Package suite lists the benchmark's cases, runs them, and checks the answers against each other.
package suite

import (
	"slices"

	"bmc/bench/internal/family"
	"bmc/bench/internal/results"
)

// Entry is one question, to be put to some tools at some sizes. A tool that gives no answer at one size is
// spared the larger ones.
type Entry struct {
	results.Case
	Sizes []int
	Tools []string
}

const (
	largeBound = 20
	// deepestUnrolling is the longest witness that bmc3 is asked for. It stalls long before on these families.
	deepestUnrolling = 100

	hierDir      = "hierdir"
	hierDirFile  = "specs/hierdir/flat.spec"
	hierDirAsked = "invariants"
)

// Full is the whole benchmark, but for the small models of the start-up group.
func Full() []Entry {
	return []Entry{
		large("commit-timeout", 15, "atomic", largeBound),
		large("commit-timeout", 30, "atomic", largeBound),
		large("commit", 30, "atomic", largeBound),
		large("german", 4, "coherent", largeBound),
		large("german-broken", 30, "coherent", largeBound),
		large("lease", 50, "one-writer", largeBound),
		large("commit", 40, "atomic", 0),
		large("commit", 100, "atomic", 0),
		large("german", 10, "coherent", 0),
		large("german", 20, "coherent", 0),
		large("philosophers", 100, "exclusive", 0),
		large("commit-timeout", 200, "atomic", 0),
		large("commit", 200, "can-commit", 0),
		large("philosophers", 200, "no-jam", 0),
		large("queens", 12, "solvable", 0),
		large("workflow", 200, "in-order", 0),
		large("line", 40, "never-full", 0),
		large("scheduler", 60, "one-turn", 0),

		shallow("commit-timeout", 250, "atomic"),
		shallow("german-broken", 80, "coherent"),
		shallow("lease", 120, "one-writer"),

		exhaustive("commit", 7, "atomic"),
		exhaustive("german", 4, "coherent"),

		sweep("commit", "atomic", 2, 6, 15, 60, 250),
		sweep("commit-timeout", "atomic", 2, 6, 15, 60, 120),
		sweep("philosophers", "exclusive", 4, 12, 50, 200, 400),
		sweep("german", "coherent", 2, 3, 5, 10, 20),
		sweep("german-broken", "coherent", 2, 6, 15, 40),
		sweep("lease", "one-writer", 2, 6, 15, 60),
		sweep("queens", "solvable", 4, 6, 8, 12),
		sweep("hanoi", "solvable", 4, 6, 10, 12, 14),
		sweep("election", "one-leader", 4, 8, 16, 32),
		sweep("workflow", "in-order", 6, 15, 60, 250),
		sweep("line", "never-full", 4, 8, 20, 100),
		sweep("scheduler", "one-turn", 4, 10, 30, 100),
		hierDirSweep(1, 2, 3, 4),
	}
}

// Quick puts small cases to every tool that can take them, to see that all agree.
func Quick() []Entry {
	const size, bound = 3, 8
	var entries []Entry
	for _, f := range family.All {
		for i, q := range f.Questions {
			entry := sweep(f.Name, q.Name, size)
			if i > 0 {
				entry.Tools = without(entry.Tools, results.Spin) // compiling a verifier takes seconds
			}
			entries = append(entries, entry)
		}
	}
	return append(entries,
		large("commit-timeout", bound-5, "atomic", bound), large("commit-timeout", bound-4, "atomic", bound), hierDirSweep(1))
}

// large is a case past the reach of explicit search. bmc3 is left out where only a proof would do.
func large(name string, n int, question string, bound int) Entry {
	tools := []string{results.Auto, results.PDR}
	if bound > 0 {
		tools = append(tools, results.Textbook)
	}
	if moves := family.Named(name).Question(question).Moves(n); bound > 0 || moves != family.NoWitness && moves <= deepestUnrolling {
		tools = append(tools, results.BMC3)
	}
	return Entry{results.Case{Group: results.Target, Family: name, Question: question, Bound: bound}, []int{n}, tools}
}

func shallow(name string, n int, question string) Entry {
	return Entry{results.Case{Group: results.Shallow, Family: name, Question: question}, []int{n}, []string{results.Auto, results.Spin}}
}

func exhaustive(name string, n int, question string) Entry {
	return Entry{results.Case{Group: results.States, Family: name, Question: question}, []int{n}, []string{results.Explicit, results.Spin}}
}

func sweep(name, question string, sizes ...int) Entry {
	tools := slices.Concat(results.Ours, []string{results.Writ})
	if q := family.Named(name).Question(question); q.Modality == "never" || q.Modality == "possible" {
		tools = append(tools, results.Spin, results.PDR)
	}
	return Entry{results.Case{Group: results.Sweep, Family: name, Question: question}, sizes, tools}
}

// hierDirSweep grows the longest path of the flat directory. No peer reads Spec.
func hierDirSweep(sizes ...int) Entry {
	return Entry{results.Case{Group: results.Sweep, Family: hierDir, Question: hierDirAsked}, sizes, without(results.Ours, results.Diagrams)}
}

func without(tools []string, tool string) []string {
	return slices.DeleteFunc(slices.Clone(tools), func(other string) bool { return other == tool })
}
