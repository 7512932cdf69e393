package formulas_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"bmc/frontend/spec/check"
	"bmc/frontend/spec/formulas"
	"bmc/frontend/spec/interp"
	"bmc/frontend/spec/lower"
	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/value"
	"bmc/internal/panics"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/source"
	"bmc/system/term"
)

// limits bounds the states that are visited in one module, and the enumerator's work on them.
type limits struct{ states, work int }

var errInvalid = errors.New("the module does not load")

// tally counts what has been compared, so that a test can tell that it was not vacuous.
type tally struct{ modules, unfinished, coarse, states, edges, goalsMet, goalsMissed int }

// comparison holds the two faces of one module.
type comparison struct {
	*tally
	most limits
	enumerator
	ctx     context.Context
	program *tree.Program
	machine *interp.Machine
	encoder *formulas.Encoder
	system  *flat.System
	// exact says that the System is. Surely makes every guess false in a coarse one.
	exact  bool
	surely *term.Rewriter
	goals  []goal
	// layouts has the values of the slots for each state that has been met, and waiting the states still to visit.
	layouts map[string]model.Values
	waiting []model.State
	// decoded remembers the state for some values of the slots, and causes the name for a move of the interpreter.
	decoded map[string]model.State
	causes  map[int]string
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
func compare(ctx context.Context, text string, most limits, counts *tally) error {
	return panics.Catch(func() error {
		c := &comparison{
			tally: counts, most: most, ctx: ctx,
			layouts: map[string]model.Values{}, decoded: map[string]model.State{}, causes: map[int]string{},
		}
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
	_, err := c.machine.CheckInitial(c.ctx)
	return err
}

func (c *comparison) run() error {
	if err := c.encode(); err != nil {
		return err
	}
	if err := c.compareInitial(); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(0, 0))
	for visited := 0; visited < c.most.states && len(c.waiting) > 0; visited++ {
		// The later of two draws leads away from the initial states.
		i := max(random.IntN(len(c.waiting)), random.IntN(len(c.waiting)))
		state := c.waiting[i]
		c.waiting = slices.Delete(c.waiting, i, i+1)
		slots := map[*term.Term]uint64{}
		for slot, held := range c.layouts[key(state)] {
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
	e := formulas.New(c.program, 0)
	system, err := e.System(c.ctx, func() []*value.Value { return nil })
	if err != nil {
		return err
	}
	c.encoder, c.system, c.exact, c.enumerator = e, flat.New(system), e.WasExact(), enumerator{system.Terms, c.most.work}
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
	goal func(*formulas.Encoder) formulas.Goal
	find interp.Finder
}

func (c *comparison) questions() []question {
	var all []question
	cuts := func(site tree.Site) {
		for _, name := range c.program.CutsAt(site) {
			sites, sought := []tree.Site{site}, func(cut string) bool { return cut == name }
			goal := func(e *formulas.Encoder) formulas.Goal { return e.Cut(sites, sought) }
			all = append(all, question{fmt.Sprintf("%s at a site of kind %d", name, site.Kind), goal, c.machine.Cut(sites, sought)})
		}
	}
	fires := func(name string) {
		all = append(all, question{"fires." + name, func(e *formulas.Encoder) formulas.Goal { return e.Fires(name) }, c.machine.Fires(name)})
	}
	cuts(tree.Site{Kind: tree.Start})
	cuts(tree.Site{Kind: tree.Steps})
	for _, action := range c.program.Actions {
		fires(action.Name)
	}
	for _, thread := range c.program.Threads {
		fires(thread.Family)
	}
	for _, claim := range c.program.Claims {
		cuts(tree.Site{Kind: tree.Claimed, Claim: claim})
		all = append(all, question{claim.Name, func(e *formulas.Encoder) formulas.Goal { return e.Claim(claim) }, c.machine.Claim(claim)})
	}
	for _, f := range c.program.Routines {
		if f.Kind == tree.Func {
			cuts(tree.Site{Kind: tree.Calls, Routine: f})
			all = append(all, question{"deterministic." + f.Name, func(e *formulas.Encoder) formulas.Goal { return e.Ambiguous(f) }, c.machine.Ambiguous(f)})
		}
		if f.Kind == tree.Func && f.Recursive {
			all = append(all, question{"terminates." + f.Name, func(e *formulas.Encoder) formulas.Goal { return e.Endless(f) }, c.machine.Endless(f)})
		}
	}
	if len(c.program.Threads) > 0 {
		all = append(all, question{"deadlock", (*formulas.Encoder).Deadlock, c.machine.Deadlock()})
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
