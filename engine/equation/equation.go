// Package equation proves goals unreachable by counting.
//
// A slot has a value as often as moves have given it that value, less as often as they have taken it away. That is
// the state equation of a Petri net (Murata), and a goal that is true of none of its solutions is never reached,
// however many states there are. A solution that is no run is ruled out by a trap or a siphon where one can be found
// (Esparza, Ledesma-Garza, Majumdar, Meyer and Niksic). The least sum of the counts bounds a witness's length.
package equation

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"bmc/analysis/net"
	"bmc/certify"
	"bmc/engine"
	"bmc/internal/cores"
	"bmc/system/model"
	"bmc/system/term"
)

// Limits on effort. A round is a solution and the refinements that rule it out.
const (
	someRounds, manyRounds = 12, 80
	// An invariant of pairs is dear to recheck, so the larger it is the more else is tried first.
	fewPairs, somePairs, manyPairs = 1000, 8000, 30_000
	// largestGoal is in terms, and mostImpatience counts the queries that the solver gives up on.
	largestGoal, mostImpatience = 200_000, 2
)

// counter is the state of the method on one problem.
type counter struct {
	search
	problem *engine.Problem
	sink    engine.Sink
	// proof has the first so many refinements, which every conversation starts with.
	proof *certify.Equation
	basic int
	pairs func() *net.Pairs
	// traps are those found so far that are always marked.
	traps      []net.Trap
	impatience int
	// tried has the depth that each goal was last tried at, and err ends all work.
	tried map[*engine.Goal]int
	err   error
}

// Run is the Engine.
func Run(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	goals := slices.DeleteFunc(slices.Clone(p.Goals), func(g *engine.Goal) bool {
		return !p.Question(g).Safety() || term.Size(g.Formula) > largestGoal
	})
	if len(goals) == 0 || p.System.Native { // its net would have a transition for every cell
		return nil
	}
	var plain *net.Net
	var presumed map[int]uint64
	if err := cores.Do(ctx, func() {
		if plain = net.New(ctx, p.System, func() [][]uint64 { return p.Facts().Ranges }); plain != nil {
			presumed = guessOverwritten(plain)
		}
	}); err != nil {
		return err
	}
	if plain == nil {
		return engine.Withdrawal("the model is too large for the state equation")
	}
	c := &counter{search: search{ctx: ctx, solvers: p.Solvers}, problem: p, sink: sink, tried: map[*engine.Goal]int{}}
	defer c.close()
	if err := c.open(plain, presumed); err != nil {
		return err
	}
	c.proof, c.basic = certify.NewEquation(c.Net, slices.Clip(c.refinements)), len(c.refinements)
	c.pairs = sync.OnceValue(c.Pairs)
	each := func(step func(*engine.Goal)) {
		for _, g := range goals {
			step(g)
		}
	}
	dear := c.prove(0, fewPairs, goals...)
	c.prove(0, 0, dear...)
	c.prove(0, somePairs, dear...)
	each(c.clear)
	c.shareLemmas(goals, c.balances)
	each(func(g *engine.Goal) { c.prove(someRounds, 0, g) })
	each(func(g *engine.Goal) { c.prove(manyRounds, manyPairs, g) })
	c.shareLemmas(goals, c.markedTraps)
	each(c.clear)
	return c.err
}

// excludes reports whether no solution has a goal and a further condition, and by which pairs.
func (c *counter) excludes(g *engine.Goal, condition string, e effort) (bool, []net.Pair) {
	if c.err != nil || c.impatience >= mostImpatience {
		return false, nil
	}
	solved, pairs, err := c.solve("(and "+condition+" "+c.Holds(g.Formula)+")", e)
	if gaveUp(err) {
		c.impatience++
		c.converse(c.Net, c.refinements)
	} else {
		c.err = err
	}
	return !solved && err == nil, pairs
}

// placesIn lists the places that a formula asks about.
func (c *counter) placesIn(formula *term.Term) (places []net.Place) {
	term.Walk(func(t *term.Term) bool {
		if l, ok := c.System.AsLiteral(t); ok && l.Equal && t.Sort == term.Bool && net.HasPlaces(c.System, l.Slot) {
			places = append(places, net.Place{Slot: l.Slot, Value: l.Value})
		}
		return true
	}, formula)
	return places
}

// forget drops the refinements that were found for one goal, since they would slow the solver down on the next.
func (c *counter) forget() {
	if len(c.refinements) == c.basic {
		return
	}
	for _, r := range c.refinements[c.basic:] {
		if trap, ok := r.(net.Trap); ok && c.AlwaysMarked(trap) {
			c.traps = append(c.traps, trap)
		}
	}
	c.converse(c.Net, c.refinements[:c.basic])
}

func (c *counter) unsettled(g *engine.Goal) bool {
	standing := c.sink.Standing(g)
	return c.err == nil && standing.Open && standing.Best < 0
}

// prove tries those of some goals that have no witness, and hands in one proof for all that it excludes with at
// most so many pairs each. It returns those that it could exclude with more.
func (c *counter) prove(rounds, most int, goals ...*engine.Goal) (dear []*engine.Goal) {
	defer c.forget()
	var proved []*engine.Goal
	var closure *net.Closure
	taken := map[net.Pair]bool{}
	e := effort{rounds: rounds}
	for _, g := range goals {
		if !c.unsettled(g) {
			continue
		}
		if most > 0 {
			e.pairs, e.places = c.pairs(), c.placesIn(g.Formula)
		}
		excluded, more := c.excludes(g, "true", e)
		if !excluded {
			continue
		}
		if len(more) > 0 {
			if closure == nil {
				closure = e.pairs.NewClosure()
			}
			if !closure.Add(more, min(most, manyPairs-len(closure.Pairs))) {
				dear = append(dear, g)
				continue
			}
		}
		for _, pair := range more {
			taken[pair] = true
		}
		proved = append(proved, g)
	}
	if len(proved) > 0 {
		c.sink.Found(engine.Finding{Proof: c.proof.Refined(c.refinements, c.apart(closure, taken), len(taken))}, proved...)
	}
	return dear
}

// clear tries to show that no witness is shorter than the one in hand, or that none is within the bound.
func (c *counter) clear(g *engine.Goal) {
	defer c.forget()
	standing, depth := c.sink.Standing(g), c.problem.Bound
	if standing.Best >= 0 {
		depth = standing.Best - 1
	}
	if last, again := c.tried[g]; !standing.Open || depth == model.Unbounded || depth <= standing.Clear || again && last == depth {
		return
	}
	c.tried[g] = depth
	if excluded, _ := c.excludes(g, fmt.Sprintf("(<= %s %d)", c.Moves(), depth), effort{rounds: someRounds}); excluded {
		c.sink.Cleared(g, depth)
	}
}
