package symbolic_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"bmc/internal/fault"
	"bmc/internal/flat"
	"bmc/internal/frontend/spec/check"
	"bmc/internal/frontend/spec/interp"
	"bmc/internal/frontend/spec/lower"
	"bmc/internal/frontend/spec/symbolic"
	"bmc/internal/frontend/spec/syntax"
	"bmc/internal/frontend/spec/tree"
	"bmc/internal/frontend/spec/value"
	"bmc/internal/model"
	"bmc/internal/source"
	"bmc/internal/term"
)

// Limits on the comparison of one module.
const (
	mostStates = 24
	mostWork   = 400_000
)

var errInvalid = errors.New("the module does not load")

// tally counts what has been compared, so that a test can tell that it was not vacuous.
type tally struct{ modules, unfinished, coarse, states, edges, goalsMet, goalsMissed int }

// comparison holds the two faces of one module.
type comparison struct {
	*tally
	enumerator
	ctx     context.Context
	program *tree.Program
	machine *interp.Machine
	encoder *symbolic.Encoder
	system  *flat.System
	// exact says that the System is. Surely makes every guess false in a coarse one.
	exact  bool
	surely *term.Rewriter
	goals  []goal
	// layouts has the values of the slots for each state that has been met, and waiting the states still to visit.
	layouts map[string]model.Values
	waiting []model.State
}

type goal struct {
	name    string
	formula *term.Term
	// sure has formulas that are true of no other states: the goal and its sketch, with every guess false.
	sure []*term.Term
	find interp.Finder
}

// compare checks a module's encoding against its interpreter: the initial states, and in a sample of the reachable
// states each edge and each goal. An exact formula must allow the same. A coarse one must allow no less, and
// no more while its guesses are false.
func compare(ctx context.Context, text string, counts *tally) error {
	return fault.Catch(func() error {
		c := &comparison{tally: counts, ctx: ctx, layouts: map[string]model.Values{}}
		if err := c.compile(text); err != nil {
			return fmt.Errorf("%w: %w", errInvalid, err)
		}
		c.modules++
		err := c.run()
		if limit := (source.Diagnostics{}); errors.Is(err, errTooLarge) || errors.As(err, &limit) && strings.Contains(limit[0].Message, "limit") {
			c.unfinished++
			return nil
		}
		return err
	})
}

func (c *comparison) compile(text string) error {
	file, diagnostics := syntax.Parse(&source.File{Name: "random.spec", Text: text})
	if file == nil || len(file.Modules) != 1 || len(diagnostics) > 0 {
		return fmt.Errorf("parsing: %w", diagnostics)
	}
	if c.program, diagnostics = check.Module(file.Modules[0], nil); c.program == nil {
		return diagnostics
	}
	if diagnostics, ok := lower.Program(c.program); !ok {
		return diagnostics
	}
	c.machine = interp.New(c.program)
	return c.machine.CheckInitial(c.ctx)
}

func (c *comparison) run() error {
	if err := c.encode(); err != nil {
		return err
	}
	if err := c.compareInitial(); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(0, 0))
	for visited := 0; visited < mostStates && len(c.waiting) > 0; visited++ {
		// The later of two draws leads away from the initial states.
		i := max(random.IntN(len(c.waiting)), random.IntN(len(c.waiting)))
		state := c.waiting[i]
		c.waiting = slices.Delete(c.waiting, i, i+1)
		slots := map[*term.Term]uint64{}
		for slot, held := range c.layouts[fmt.Sprint(state)] {
			slots[c.system.Slots[slot].Var] = held
		}
		here := c.substitute(slots)
		if err := c.compareEdges(state, here); err != nil {
			return fmt.Errorf("%w\nfrom %s", err, c.show(state))
		}
		if err := c.compareGoals(state, here); err != nil {
			return fmt.Errorf("%w\nin %s", err, c.show(state))
		}
		c.states++
	}
	return nil
}

func (c *comparison) encode() error {
	e := symbolic.New(c.program, 0)
	system, err := e.System(c.ctx, func() []*value.Value { return nil })
	if err != nil {
		return err
	}
	c.encoder, c.system, c.exact, c.enumerator = e, flat.New(system), e.WasExact(), enumerator{system.Terms, mostWork}
	c.surely = term.NewRewriter(c.Builder, func(t *term.Term) *term.Term {
		if t.Op == term.OpVar && system.IsGuess(t) {
			return c.False
		}
		return nil
	})
	exact := c.exact
	for _, q := range c.questions() {
		formula, err := q.goal(e)(c.ctx)
		if err != nil {
			return err
		}
		g := goal{name: q.name, formula: c.system.Flatten(formula), find: q.find}
		if g.sure = []*term.Term{g.formula}; !e.WasExact() {
			g.sure[0], exact = c.surely.Rewrite(g.formula), false
		}
		if formula, err = q.goal(e.Sketcher())(c.ctx); err != nil {
			return err
		} else if formula != nil {
			g.sure = append(g.sure, c.surely.Rewrite(c.system.Flatten(formula)))
		}
		c.goals = append(c.goals, g)
	}
	if !exact {
		c.coarse++
	}
	return nil
}

type question struct {
	name string
	goal func(*symbolic.Encoder) symbolic.Goal
	find interp.Finder
}

func (c *comparison) questions() []question {
	all := []question{{"scope-exceeded", (*symbolic.Encoder).Exceeded, c.machine.Exceeded()}}
	for _, claim := range c.program.Claims {
		all = append(all, question{claim.Name, func(e *symbolic.Encoder) symbolic.Goal { return e.Claim(claim) }, c.machine.Claim(claim)})
	}
	for _, f := range c.program.Routines {
		if f.Kind == tree.Func {
			all = append(all, question{"deterministic." + f.Name, func(e *symbolic.Encoder) symbolic.Goal { return e.Ambiguous(f) }, c.machine.Ambiguous(f)})
		}
		if f.Kind == tree.Func && f.Recursive {
			all = append(all, question{"terminates." + f.Name, func(e *symbolic.Encoder) symbolic.Goal { return e.Endless(f) }, c.machine.Endless(f)})
		}
	}
	if len(c.program.Threads) > 0 {
		all = append(all, question{"deadlock", (*symbolic.Encoder).Deadlock, c.machine.Deadlock()})
	}
	return all
}

func (c *comparison) show(state model.State) string {
	var parts []string
	for _, v := range c.program.Globals {
		parts = append(parts, v.Name+" = "+c.program.Printer().Text(v.Type, c.machine.Value(state, v)))
	}
	return strings.Join(parts, ", ")
}

func (c *comparison) slots() []*term.Term {
	var vars []*term.Term
	for _, slot := range c.system.Slots {
		vars = append(vars, slot.Var)
	}
	return vars
}

// arrival is a state, and what leads to it: the start, a thread, or a call with its arguments.
type arrival struct{ cause, state string }

// match compares the arrivals of the interpreter with those of the System, and notes the states that are new.
// Encoded lists the latter, for the formulas as a view rewrites them.
func (c *comparison) match(interpreted map[arrival]model.State, encoded func(view) (map[arrival]model.Values, error)) error {
	allowed, err := encoded(func(t *term.Term) *term.Term { return t })
	if err != nil {
		return err
	}
	inOrder := func(a, b arrival) int { return cmp.Or(cmp.Compare(a.cause, b.cause), cmp.Compare(a.state, b.state)) }
	for _, a := range slices.SortedFunc(maps.Keys(interpreted), inOrder) {
		values, found := allowed[a]
		if !found {
			return fmt.Errorf("the encoding lacks: %s to %s", a.cause, c.show(interpreted[a]))
		}
		if known, met := c.layouts[a.state]; !met {
			c.layouts[a.state], c.waiting = values, append(c.waiting, interpreted[a])
		} else if !slices.Equal(known, values) {
			return fmt.Errorf("stored in two ways: %s, as %v and %v", c.show(interpreted[a]), known, values)
		}
	}
	if !c.exact {
		allowed, err = encoded(c.surely.Rewrite)
	}
	for a, values := range allowed {
		if interpreted[a] == nil {
			state, _ := c.decode(values)
			return fmt.Errorf("the encoding adds: %s to %s", a.cause, c.show(state))
		}
	}
	return err
}

type view func(*term.Term) *term.Term

func (c *comparison) decode(values model.Values) (model.State, error) {
	for i, slot := range c.system.Slots {
		if values[i] >= uint64(slot.Var.Size()) {
			return nil, fmt.Errorf("out of its range: %s = %d", slot.Name, values[i])
		}
	}
	return c.machine.Pack(nil, c.encoder.Globals(values)), nil
}

func (c *comparison) compareInitial() error {
	const cause = "the start"
	interpreted := map[arrival]model.State{}
	if err := c.machine.Initial(c.ctx, func(state model.State) bool {
		interpreted[arrival{cause, fmt.Sprint(state)}] = state
		return true
	}); err != nil {
		return err
	}
	return c.match(interpreted, func(seen view) (map[arrival]model.Values, error) {
		encoded := map[arrival]model.Values{}
		solutions, err := c.solutions(seen(c.system.Init), c.slots()...)
		for _, values := range solutions {
			state, err := c.decode(values)
			if err != nil {
				return nil, err
			}
			encoded[arrival{cause, fmt.Sprint(state)}] = values
		}
		return encoded, err
	})
}

// compareEdges passes over edges that change nothing, which the encoding may leave out.
func (c *comparison) compareEdges(from model.State, here *term.Rewriter) error {
	var edges model.Edges
	if err := c.machine.Next(c.ctx, from, &edges); err != nil {
		return err
	}
	interpreted := map[arrival]model.State{}
	for i := range edges.Moves {
		if edge := edges.At(i); !slices.Equal(edge.To, from) {
			interpreted[arrival{c.cause(from, edge), fmt.Sprint(edge.To)}] = edge.To
		}
	}
	c.edges += len(interpreted)
	return c.match(interpreted, func(seen view) (map[arrival]model.Values, error) {
		encoded := map[arrival]model.Values{}
		for move := range c.system.Moves {
			if err := c.fire(move, func(t *term.Term) *term.Term { return seen(here.Rewrite(t)) }, encoded); err != nil {
				return nil, err
			}
		}
		maps.DeleteFunc(encoded, func(a arrival, _ model.Values) bool { return a.state == fmt.Sprint(from) })
		return encoded, nil
	})
}

func (c *comparison) cause(from model.State, edge model.Edge) string {
	if edge.Move < len(c.program.Threads) {
		return c.program.Threads[edge.Move].Name
	}
	step := c.machine.Step(from, edge)
	for _, arg := range step.Args {
		step.Move += " " + arg.Value.Text
	}
	return step.Move
}

func (c *comparison) encodedCause(step symbolic.Step) string {
	if step.IsThread {
		return c.program.Threads[step.Index].Name
	}
	action := c.program.Actions[step.Index]
	text := action.Name
	for i, arg := range step.Args {
		text += " " + c.program.Printer().Text(action.Params[i].Type, arg)
	}
	return text
}

// fire adds each edge that a move of the System has from a state.
func (c *comparison) fire(index int, here view, encoded map[arrival]model.Values) error {
	move, next := c.system.Moves[index], c.slots()
	guard := here(move.Guard)
	if guard.IsFalse() {
		return nil
	}
	for _, update := range move.Updates {
		next[update.Slot] = update.Value
	}
	shown := rewriteAll(here, next)
	for _, v := range term.Vars(append([]*term.Term{guard}, shown...)...) {
		if !slices.Contains(move.Inputs, v) {
			return fmt.Errorf("a variable is no input: in %s", move.Name)
		}
	}
	if step := c.encoder.Step(model.Firing{Move: index, Inputs: make([]uint64, len(move.Inputs))}); !step.IsThread {
		shown = append(shown, move.Inputs[:c.encoder.Arguments(c.program.Actions[step.Index])]...)
	}
	solutions, err := c.solutions(guard, shown...)
	for _, solution := range solutions {
		values, step := solution[:len(next)], c.encoder.Step(model.Firing{Move: index, Inputs: solution[len(next):]})
		to, err := c.decode(values)
		if err != nil {
			return err
		}
		encoded[arrival{c.encodedCause(step), fmt.Sprint(to)}] = values
	}
	return err
}

func (c *comparison) compareGoals(state model.State, here *term.Rewriter) error {
	for _, g := range c.goals {
		evidence, err := g.find(c.ctx, state)
		if err != nil {
			return err
		}
		if evidence != nil {
			c.goalsMet++
			if solutions, err := c.solutions(here.Rewrite(g.formula)); len(solutions) == 0 {
				return cmp.Or(err, fmt.Errorf("the goal misses a state: %s, though %v %v", g.name, evidence.Because, evidence.Call))
			}
			continue
		}
		c.goalsMissed++
		for i, formula := range g.sure {
			if solutions, err := c.solutions(here.Rewrite(formula)); err != nil || len(solutions) > 0 {
				return cmp.Or(err, fmt.Errorf("the %s adds a state: %s", []string{"goal", "sketch"}[i], g.name))
			}
		}
	}
	return nil
}
