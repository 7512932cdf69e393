package tree

import (
	"slices"

	"bmc/system/source"
)

// Verb is the outermost form of a command.
type Verb uint8

// The forms of commands.
const (
	Sequence Verb = iota // of Parts; with none it is SKIP
	Fail                 // has no outcome
	Cut                  // leaves the scope, by passing the setting Names[0]
	Test                 // goes on only if Expr is true
	Assign               // Var := Expr, which is cut if Var is global and the value is out of scope
	// Pick gives the local Var any value in scope whose REFs are allocated. If Expr is not nil, it gives any
	// member of that set, key of that function or prefix of that sequence instead.
	Pick
	// Call runs Routine on Args and gives its result to the local Var, if any. With Tail it returns the result.
	Call
	Return // Expr may be nil
	Raise  // Names[0]
	Except // runs Parts[1] where Parts[0] raises one of Names
	Either // Parts[0] [] Parts[1]
	Else   // Parts[0] [*] Parts[1]
	Loop   // DO Parts[0] OD
	Try    // goes on, with nothing changed, if Parts[0] has an outcome
	// Quantify gives the local Var the truth of the quantifier Expr, whose body is what Parts[0] returns. One
	// outcome is taken for each binding. Any that decides the quantifier wins, and then the first Mishap.
	// For a Collect, a binding with no outcome adds nothing, and the first Mishap ends the command. Where it makes a
	// sequence, that is the one of the earliest binding.
	Quantify
	// Atomic is << Parts[0] >>, and Unit one assignment, guard or call of the source. They matter only to threads.
	Atomic
	Unit
	Label // Names[0]: Parts[0], which likewise matters only to threads
	Mark  // does nothing but say where a thread's step is written

	Choose // VAR Vars | Parts[0], which lowering removes
)

// Cmd is a command.
type Cmd struct {
	Verb  Verb
	Pos   source.Pos
	Parts []*Cmd

	Var   *Var
	Vars  []*Var // for a Pick, the global whose initial value it chooses, if any
	Expr  *Expr
	Args  []*Expr
	Names []string
	// Routine is the one that a Call runs. For a Mark it is the PROC that the step is in, if any, whose arguments
	// are Args where those still have values; or with Tail, the APROC that the step calls.
	Routine *Routine
	Tail    bool
	// Unused marks a Pick whose value is never read.
	Unused bool
	// Guards marks a Unit that is a guard.
	Guards bool
}

// NewCmd makes a command of parts.
func NewCmd(verb Verb, parts ...*Cmd) *Cmd {
	c := &Cmd{Verb: verb, Parts: parts}
	if len(parts) > 0 {
		c.Pos = parts[0].Pos
	}
	return c
}

// Assignment makes v := e.
func Assignment(v *Var, e *Expr) *Cmd { return &Cmd{Verb: Assign, Pos: e.Pos, Var: v, Expr: e} }

// Guard makes a Test.
func Guard(e *Expr) *Cmd { return &Cmd{Verb: Test, Pos: e.Pos, Expr: e} }

// Then makes a flat Sequence without the commands that cannot be reached.
func Then(commands ...*Cmd) *Cmd {
	var parts []*Cmd
	for _, c := range commands {
		if parts = append(parts, c.Steps()...); !c.CanEnd() {
			break
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return NewCmd(Sequence, parts...)
}

// Steps lists the parts of a Sequence, or else the command itself.
func (c *Cmd) Steps() []*Cmd {
	if c.Verb == Sequence {
		return c.Parts
	}
	return []*Cmd{c}
}

// CanEnd is false only of a command that never ends normally.
func (c *Cmd) CanEnd() bool {
	switch c.Verb {
	case Fail, Cut, Return, Raise:
		return false
	case Call:
		return !c.Tail
	case Sequence, Atomic, Unit, Label, Choose:
		return len(c.Parts) == 0 || c.Parts[len(c.Parts)-1].CanEnd()
	case Either, Else, Except:
		return c.Parts[1].CanEnd() || c.Parts[0].CanEnd()
	}
	return true
}

// Map is a copy of the command with each part changed.
func (c *Cmd) Map(change func(*Cmd) *Cmd) *Cmd {
	changed := *c
	changed.Parts = make([]*Cmd, len(c.Parts))
	for i, part := range c.Parts {
		changed.Parts[i] = change(part)
	}
	if c.Verb == Sequence {
		return Then(changed.Parts...)
	}
	return &changed
}

// Any reports whether the command or a part of it passes a test.
func (c *Cmd) Any(test func(*Cmd) bool) bool {
	return test(c) || slices.ContainsFunc(c.Parts, func(part *Cmd) bool { return part.Any(test) })
}

// Operands lists the expressions that the command itself evaluates.
func (c *Cmd) Operands() []*Expr {
	switch {
	case c.Verb == Mark:
		return nil
	case c.Expr != nil:
		return []*Expr{c.Expr}
	}
	return c.Args
}
