// Package formulas translates a lowered Spec module into a model.System and goals, by executing its commands on
// values made of terms. It shares no evaluation with the interpreter.
//
// A free choice is an input of the move. Loops and recursion are written out to DEPTH. Since a [*] b asks that no
// choice lets a go, the choices of a are written out too (exists.go). Where either would be too large, the encoding
// is coarse: it allows all that the module does and more (summary.go), so a proof still stands, and a witness that
// does not replay calls for a closer encoding.
package formulas

import (
	"context"
	"sync"
	"sync/atomic"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/value"
	"bmc/system/source"
	"bmc/system/term"
)

// efforts has the effort for the first encoding of a module, and for each closer one.
var efforts = []effort{
	{recursion: 40_000, expansion: 300_000, nestedExpansion: 2_000},
	{recursion: 300_000, expansion: 1_000_000, nestedExpansion: 10_000},
	{recursion: 2_000_000, expansion: 3_000_000, nestedExpansion: 100_000},
}

// Encoder encodes one module. Once its System is built it is safe for concurrent use.
type Encoder struct {
	*term.Builder
	program *tree.Program
	printer value.Printer
	effort  effort
	// closeness counts the coarse encodings that came before, unless it is Sparse.
	closeness int
	// sketching says that only the first levels of a recursion are wanted.
	sketching bool
	*made

	// globals is the present state, and storage says where each global is kept.
	globals []*datum
	storage []storage
	// strayed is the slot that says that a run has left a sparse encoding, and nil in any other.
	strayed *term.Term
	// points has, for each thread, the state at each point that it can reach, and steps what each move stands for.
	points [][][]*datum
	steps  []Step
}

// made is what an Encoder adds to after its System is built.
type made struct {
	coarse atomic.Bool
	// guesses has, as its keys, the inputs that make formulas coarse.
	guesses sync.Map
	// executions has the *execution of each part of the module that goals share.
	executions sync.Map
	// reaches has what has been explored of each recursive call.
	reaches sync.Map

	mu    sync.Mutex
	enums map[int]*term.Sort
}

// New returns an Encoder. Closeness is Sparse or 0 for the first, and then what Closer says.
func New(p *tree.Program, closeness int) *Encoder {
	return &Encoder{
		Builder: term.NewBuilder(), program: p, printer: p.Printer(), made: &made{enums: map[int]*term.Sort{}},
		effort: efforts[max(closeness, 0)], closeness: closeness,
	}
}

// Sketcher returns, once the System is built, an Encoder whose goals are sketches (see model.Question). They follow
// recursions for a few levels only, and are nil where that leaves nothing out.
func (e *Encoder) Sketcher() *Encoder {
	sketcher := *e
	sketcher.sketching = true
	return &sketcher
}

// Exact reports whether all that has been built allows just what the module does.
func (e *Encoder) Exact() bool { return !e.coarse.Load() }

// Improvable reports whether a closer encoding can be tried. It fails if one is needed but past the limits.
func (e *Encoder) Improvable() (bool, error) {
	if !e.Exact() && e.closeness == len(efforts)-1 {
		return false, source.Diagnostics{source.Errorf(e.program.Pos,
			"an exact encoding is past the limit on encoded size; lower DEPTH or the scope, or use --engine explicit")}
	}
	return !e.Exact(), nil
}

// Closer is the closeness of the next encoding.
func (e *Encoder) Closer() int {
	if e.strayed != nil {
		return 0
	}
	return max(e.closeness, 0) + 1
}

func (e *Encoder) isGuess(v *term.Term) bool {
	_, is := e.guesses.Load(v)
	return is
}

// enum is the sort of all choices among so many things.
func (e *Encoder) enum(size int) *term.Sort {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.enums[size] == nil {
		e.enums[size] = term.NewEnum(size)
	}
	return e.enums[size]
}

// concretely does work on constants, which is within every limit once the System is built.
func (e *Encoder) concretely(work func(*executor)) {
	if err := e.run(context.Background(), work); err != nil {
		panic(err)
	}
}
