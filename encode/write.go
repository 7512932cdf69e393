package encode

import (
	"io"

	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// WriteUnrolling writes an SMT-LIB script that is satisfiable exactly if a run of at most bound moves ends
// in the goal. It is the textbook unrolling, with arrays as arrays.
func WriteUnrolling(w io.Writer, system *model.System, goal *term.Term, bound int) error {
	flattened, terms := flat.New(system), term.NewBuilder()
	script := solver.NewScript(Logic(flattened, true))
	u := New(flattened, terms, script, Options{Style: Textbook, Native: true})
	goal = flattened.Flatten(goal)
	running, ends := u.Initial, []*term.Term{terms.And(u.Initial, u.At(0, goal))}
	for time := 1; time <= bound; time++ {
		running = terms.And(running, u.Extend().Moved)
		ends = append(ends, terms.And(running, u.At(time, goal)))
	}
	script.Assert(terms.Or(ends...))
	script.Command("(check-sat)")
	_, err := w.Write(script.Take())
	return err
}

// Logic is the logic of a System's unrollings.
func Logic(system *flat.System, native bool) solver.Logic {
	if native && system.HasArrays() {
		return solver.Arrays
	}
	return solver.BitVectors
}
