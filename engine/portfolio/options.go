package portfolio

import (
	"time"

	"bmc/certify"
	"bmc/engine"
	"bmc/internal/cores"
	"bmc/system/model"
)

// Kind chooses between the solver and explicit search.
type Kind uint8

// The engines.
const (
	Auto     Kind = iota // every method
	Symbolic             // the solver alone
	Explicit             // breadth-first search alone
	Diagrams             // decision diagrams alone
)

func (k Kind) String() string { return [...]string{"auto", "symbolic", "explicit", "diagrams"}[k] }

// Arrays says how the solver gets arrays.
type Arrays uint8

// The ways.
const (
	ArraysBySize Arrays = iota // whichever of the others is likely to be quicker
	FlatArrays                 // as one variable a cell
	NativeArrays               // as they are
)

// Options says how to check a model.
type Options struct {
	Engine Kind
	// Bound is the most moves in a witness, or model.Unbounded.
	Bound int
	// Solver is the solver's command line.
	Solver string
	// Memory is the most bytes for this process and its solvers together, or 0 for no limit.
	Memory uint64
	// Textbook restricts the symbolic engine to plain unrolling, the benchmark's baseline.
	Textbook bool
	Arrays   Arrays
	// Without switches off the named techniques, which Techniques lists.
	Without []string
	// Count goes on until the states are counted. Seed varies the random walks.
	Count bool
	Seed  uint64
	// Explain and Certify ask for Answer.Proof and Answer.Certificate.
	Explain, Certify bool

	// OnAnswer hears each answer once, as it is settled or given up. OnProgress hears how the open ones
	// are going. Either may be nil. They are called one at a time.
	OnAnswer   func(model.Answer)
	OnProgress func(Progress)
	// OnProof may be nil. It hears each proof about a System just before its answer.
	OnProof func(*model.Question, *engine.Subject, certify.Proof)

	// Methods is the table, Clock the scheduler's and Cores their number. Each has a default.
	Methods []Method
	Clock   cores.Clock
	Cores   int
}

// Progress is how far one method has got with one question.
type Progress struct {
	// Question is nil for work that serves all questions.
	Question *model.Question
	Method   string
	// Count is a number of Unit: "moves", "steps", "frames", "lemmas", "cubes" or "states".
	Count int
	Unit  string
}

// Result is the outcome of checking one model.
type Result struct {
	// Answers has one answer for each question asked, in the same order.
	Answers []model.Answer
	// Solver is the solver's name and version, or "" if none ran.
	Solver string
	// Census is nil unless some method came to know every reachable state.
	Census *model.Census
	// Uncounted says why there is none, if Options.Count asked for one.
	Uncounted string
	// Idle names moves that are proved never to fire. With a Census it names them all.
	Idle    []string
	Elapsed time.Duration
}
