package encode

import (
	"cmp"
	"maps"
	"slices"

	"bmc/system/term"
)

// frame translates terms of the System into terms about the state at one time.
type frame struct {
	*Unrolling
	// arrival is the step that leads here, or nil at time 0.
	arrival *Step
	// state holds the slots; it is the frame itself unless this one only has inputs of its own.
	state    *frame
	rewriter *term.Rewriter
	choices  map[*term.Term]choice
	matches  map[[2]*term.Term]*term.Term
}

// choice is a value of an enumeration, one-hot: exactly one option's condition is true. Options are in order
// of value, and those that are plainly false are left out.
type choice []option

type option struct {
	value uint64
	when  *term.Term
}

func (u *Unrolling) newFrame(arrival *Step) *frame {
	f := &frame{Unrolling: u, arrival: arrival, choices: map[*term.Term]choice{}, matches: map[[2]*term.Term]*term.Term{}}
	f.state, f.rewriter = f, term.NewRewriter(u.Terms, f.replace)
	return f
}

// withOwnInputs returns a view of the same state in which variables other than slots are new.
func (f *frame) withOwnInputs() *frame {
	view := f.newFrame(f.arrival)
	view.state = f
	return view
}

// oneHot reports whether values of a sort are choices. Where moves compute with wide enumerations, as those
// with inputs do, bit-vectors are far smaller.
func (u *Unrolling) oneHot(sort *term.Sort) bool {
	const narrow = 32
	o := &u.options
	return sort.Kind == term.KindEnum && o.Style <= Parallel && !o.Native && !o.Binary && (sort.Size <= narrow || !u.system.HasInputs)
}

// formula translates a term whose sort is not one-hot.
func (f *frame) formula(t *term.Term) *term.Term {
	if f.options.Native {
		t = f.system.Original(t)
	}
	return f.rewriter.Rewrite(t)
}

func (f *frame) replace(t *term.Term) *term.Term {
	switch {
	case t.Op == term.OpVar:
		return f.variable(t)
	case t.Op == term.OpSelect:
		return f.selected(t.Args[0], f.rewriter.Rewrite(t.Args[1]))
	case t.Op == term.OpStore:
		return f.Terms.Store(f.rewriter.Rewrite(t.Args[0]), f.asBits(f.rewriter.Rewrite(t.Args[1])), f.asBits(f.rewriter.Rewrite(t.Args[2])))
	case t.Op == term.OpEq && f.oneHot(t.Args[0].Sort):
		if t.Args[1].IsConst() {
			return f.when(f.choice(t.Args[0]), t.Args[1].Value)
		}
		return f.agree(f.choice(t.Args[0]), f.choice(t.Args[1]))
	case t.Op == term.OpEq && t.Args[1].IsConst() && t.Args[0].Op == term.OpVar && f.options.Style == Plain:
		return f.match(f.rewriter.Rewrite(t.Args[0]), f.rewriter.Rewrite(t.Args[1]))
	case t.Op == term.OpCase && f.oneHot(t.Args[0].Sort):
		return f.pick(f.choice(t.Args[0]), func(value uint64) *term.Term { return f.rewriter.Rewrite(t.Branch(value)) })
	}
	return nil
}

// match compares a slot's value with a constant branch by branch, so that the solver sees at once that a
// comparison keeps its truth over a step that leaves the slot alone.
func (f *frame) match(value, constant *term.Term) *term.Term {
	if value.Op != term.OpIte {
		return f.Terms.Eq(value, constant)
	}
	key, known := [2]*term.Term{value, constant}, f.frames[0].matches
	if known[key] == nil {
		known[key] = f.Terms.Ite(value.Args[0], f.match(value.Args[1], constant), f.match(value.Args[2], constant))
	}
	return known[key]
}

// pick is the branch for the value of a choice.
func (u *Unrolling) pick(c choice, branch func(uint64) *term.Term) *term.Term {
	picked := branch(c[0].value)
	for _, o := range c[1:] {
		picked = u.Terms.Ite(o.when, branch(o.value), picked)
	}
	return picked
}

// number translates a scalar into a form whose value a solver can tell.
func (f *frame) number(t *term.Term) *term.Term {
	if !f.oneHot(t.Sort) {
		return f.rewriter.Rewrite(t)
	}
	return f.pick(f.choice(t), func(value uint64) *term.Term { return f.Terms.Const(t.Sort, value) })
}

// choice translates a term of a one-hot sort.
func (f *frame) choice(t *term.Term) choice {
	c, known := f.choices[t]
	if known {
		return c
	}
	switch t.Op {
	case term.OpConst:
		c = choice{{t.Value, f.Terms.True}}
	case term.OpVar:
		c = f.variableChoice(t)
	default:
		ways := map[uint64][]*term.Term{}
		for _, selected := range f.selection(t) {
			for _, o := range f.choice(t.Branch(selected.value)) {
				ways[o.value] = append(ways[o.value], f.Terms.And(selected.when, o.when))
			}
		}
		c = f.gather(ways)
	}
	f.choices[t] = c
	return c
}

// selection is the choice of a branch that an Ite or a Case makes.
func (f *frame) selection(t *term.Term) choice {
	if f.oneHot(t.Args[0].Sort) {
		return f.choice(t.Args[0])
	}
	ways, selector := map[uint64][]*term.Term{}, f.rewriter.Rewrite(t.Args[0])
	for branch := range len(t.Args) - 1 {
		ways[uint64(branch)] = []*term.Term{f.Terms.Selects(selector, branch, len(t.Args)-1)}
	}
	return f.gather(ways)
}

// gather makes a choice from the ways in which each value can come about.
func (u *Unrolling) gather(ways map[uint64][]*term.Term) choice {
	var c choice
	for _, value := range slices.Sorted(maps.Keys(ways)) {
		if when := u.Terms.Or(ways[value]...); !when.IsFalse() {
			c = append(c, option{value, when})
		}
	}
	if len(c) == 1 {
		c[0].when = u.Terms.True
	}
	return c
}

// when is the condition under which a choice has a value.
func (u *Unrolling) when(c choice, value uint64) *term.Term {
	i, found := slices.BinarySearchFunc(c, value, func(o option, value uint64) int { return cmp.Compare(o.value, value) })
	if !found {
		return u.Terms.False
	}
	return c[i].when
}

// agree is true where two choices have the same value.
func (u *Unrolling) agree(a, b choice) *term.Term {
	ways := make([]*term.Term, len(a))
	for i, o := range a {
		ways[i] = u.Terms.And(o.when, u.when(b, o.value))
	}
	return u.Terms.Or(ways...)
}
