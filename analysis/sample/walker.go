package sample

import (
	"math/rand/v2"

	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// Tier is how willing a walk is to take a move.
type Tier uint8

// The tiers of moves, and the two that the Walker keeps its goals in.
const (
	Preferred Tier = iota
	Deferred
	Banned
	watched
	retired
)

// Walker takes random runs of a System, and knows at each step which moves are on offer and which goals are met.
// Each gate of its circuit counts the inputs that it lacks, so a step costs only as much as it changes.
type Walker struct {
	*circuit
	Random *rand.Rand
	// Kinds has, for each move, the first one that does the same to other members.
	Kinds []int
	// Work grows with the time spent, and is the same on every machine.
	Work int

	values  *flat.Walker
	inputs  chooser
	starts  chooser
	hash    uint64
	outputs []output
	// lacks is 0 or less for a true gate. The gates that read gate n are users[first[n]:first[n+1]].
	lacks, first []int32
	users        []node
	// lit has the true outputs of each tier.
	lit [retired + 1][]node

	start   model.Values
	steps   []step
	chosen  []uint64
	changes []change
	next    []uint64
	met     []int
	// judged is the part of the Work that went on evaluating goals.
	judged  int
	planner *planner
}

// output is a move's guard or a goal.
type output struct {
	tier  Tier
	place int32 // in lit
	// effort is the Work of evaluating its terms, and a loose goal is not evaluated again before so much other Work is done.
	effort, due int
	formula     *term.Term
	free        []*term.Term
	chosen      map[*term.Term]uint64
}

// step is a firing, with the lengths that the Walker's lists had before it.
type step struct{ move, chosen, changes int32 }

type change struct {
	slot int
	old  uint64
}

// NewWalker returns a Walker that watches some goals. It is in no state before Begin or Load.
func NewWalker(system *flat.System, seed uint64, goals ...*term.Term) *Walker {
	w := &Walker{circuit: newCircuit(system, goals), Random: rand.New(rand.NewPCG(seed, 2)), Kinds: kindsOf(system), values: system.NewWalker()}
	for i, move := range system.Moves {
		o := output{formula: move.Guard, free: move.Inputs}
		var evaluated []*term.Term
		if w.gates[i].loose {
			evaluated = append(evaluated, move.Guard)
		}
		for _, update := range move.Updates {
			if len(update.Value.Args) > 0 {
				evaluated = append(evaluated, update.Value)
			}
		}
		o.effort = 8 + len(move.Updates) + term.Size(evaluated...)
		w.outputs = append(w.outputs, o)
	}
	for _, goal := range goals {
		o := output{tier: watched, formula: goal}
		if w.gates[len(w.outputs)].loose {
			o.effort, o.free = term.Size(goal), system.Free(goal)
		}
		w.outputs = append(w.outputs, o)
	}
	isGuess := func(t *term.Term) bool { return system.Source.IsGuess != nil && system.Source.IsGuess(t) }
	w.inputs = chooser{Evaluator: &w.values.Evaluator, random: w.Random, open: map[*term.Term]bool{}, may: w.may,
		free: func(t *term.Term) bool {
			_, isSlot := system.SlotOf(t)
			return !isSlot && !isGuess(t)
		}}
	w.starts = chooser{Evaluator: &term.Evaluator{}, random: w.Random, open: map[*term.Term]bool{}, may: func(comparison) bool { return true },
		free: func(t *term.Term) bool {
			slot, isSlot := system.SlotOf(t)
			_, pinned := system.Pinned[slot]
			return (!isSlot || !pinned) && !isGuess(t)
		}}
	w.wire()
	return w
}

// wire connects the gates and gives them their truth in the Walker's state.
func (w *Walker) wire() {
	w.lacks, w.first, w.lit = make([]int32, len(w.gates)), make([]int32, len(w.gates)+1), [retired + 1][]node{}
	for n, g := range w.gates {
		if w.lacks[n] = 1; g.all {
			w.lacks[n] = int32(len(g.inputs))
		}
		for _, input := range g.inputs {
			w.first[input]++
		}
	}
	for n := range w.gates {
		w.first[n+1] += w.first[n]
	}
	w.users = make([]node, w.first[len(w.gates)])
	for n, g := range w.gates {
		for _, input := range g.inputs {
			w.first[input]--
			w.users[w.first[input]] = node(n)
		}
	}
	w.rise(w.yes)
	w.rise(w.maybe)
	for n, g := range w.gates {
		if g.atom.term != nil {
			w.put(node(n), g.atom.admits(w.values.Value(g.atom.term)))
		}
	}
	w.Work += 8 * len(w.users)
}

func (w *Walker) may(x comparison) bool {
	n := w.compiled[x]
	return n == 0 || w.lacks[n] <= 0
}

// put sets the truth of an atom, if there is one.
func (w *Walker) put(atom node, truth bool) {
	switch {
	case atom == 0 || truth == (w.lacks[atom] == 0):
	case truth:
		w.lacks[atom] = 0
		w.rise(atom)
	default:
		w.lacks[atom] = 1
		w.fall(atom)
	}
}

func (w *Walker) rise(n node) {
	users, lacks := w.users[w.first[n]:w.first[n+1]], w.lacks
	w.Work += len(users)
	for _, user := range users {
		if lacks[user]--; lacks[user] != 0 {
			continue
		}
		if int(user) < len(w.outputs) {
			w.light(user)
		} else {
			w.rise(user)
		}
	}
}

func (w *Walker) fall(n node) {
	users, lacks := w.users[w.first[n]:w.first[n+1]], w.lacks
	w.Work += len(users)
	for _, user := range users {
		if lacks[user]++; lacks[user] != 1 {
			continue
		}
		if int(user) < len(w.outputs) {
			w.dim(user)
		} else {
			w.fall(user)
		}
	}
}

func (w *Walker) light(n node) {
	o := &w.outputs[n]
	o.place, w.lit[o.tier] = int32(len(w.lit[o.tier])), append(w.lit[o.tier], n)
}

func (w *Walker) dim(n node) {
	o := &w.outputs[n]
	lit := w.lit[o.tier]
	last := lit[len(lit)-1]
	lit[o.place], w.outputs[last].place = last, o.place
	w.lit[o.tier] = lit[:len(lit)-1]
}

// set changes a slot. The atoms that are no literals wait for compare.
func (w *Walker) set(slot int, value uint64) {
	old := w.values.State[slot]
	w.values.Put(slot, value)
	w.hash ^= hashOf(slot, old) ^ hashOf(slot, value)
	lackedOld, hadOld := w.literalsOf(slot, old)
	lacksNew, hasNew := w.literalsOf(slot, value)
	w.put(hadOld, false)
	w.put(lackedOld, true)
	w.put(lacksNew, false)
	w.put(hasNew, true)
}

func (w *Walker) compare(changes []change) {
	for _, c := range changes {
		for _, n := range w.comparisons[c.slot] {
			atom := w.gates[n].atom
			w.put(n, atom.admits(w.values.Value(atom.term)))
			w.Work += 8
		}
	}
}

// Place puts a move in a tier.
func (w *Walker) Place(move int, tier Tier) {
	if w.Work++; w.lacks[move] > 0 {
		w.outputs[move].tier = tier
		return
	}
	w.dim(node(move))
	w.outputs[move].tier = tier
	w.light(node(move))
}

// Retire stops watching a goal.
func (w *Walker) Retire(goal int) { w.Place(len(w.system.Moves)+goal, retired) }

// Offered lists the moves of a tier that may be on offer: only Fire can tell for sure.
func (w *Walker) Offered(tier Tier) []int32 { return w.lit[tier] }

// Met lists goals that are true now, for some values of their free variables. It leaves out a goal that is
// dear to evaluate if that has had its share of the work. The list is valid until the next call.
func (w *Walker) Met() []int {
	const share = 2
	w.met = w.met[:0]
	for _, n := range w.lit[watched] {
		o := &w.outputs[n]
		if w.gates[n].loose {
			if w.Work-w.judged < o.due {
				continue
			}
			before := w.Work
			holds := w.satisfy(o, truthOf(o.formula))
			w.judged += w.Work - before
			if o.due = w.Work - w.judged + (w.Work-before)*len(w.lit[watched])/share; !holds {
				continue
			}
			o.chosen = map[*term.Term]uint64{}
			for _, variable := range o.free {
				o.chosen[variable] = w.values.Value(variable)
			}
		}
		w.met = append(w.met, int(n)-len(w.system.Moves))
	}
	return w.met
}

// Chosen has the values of its free variables with which a goal was last met.
func (w *Walker) Chosen(goal int) map[*term.Term]uint64 {
	return w.outputs[len(w.system.Moves)+goal].chosen
}

func (w *Walker) satisfy(o *output, wanted ...comparison) bool {
	fuel := 32 + 16*len(o.free)
	satisfied := w.inputs.choose(o.free, fuel, wanted...)
	w.Work += o.effort * (4 + fuel - w.inputs.fuel) / 4
	return satisfied
}

// State is the current state, which changes in place.
func (w *Walker) State() model.Values { return w.values.State }

// Hash is the same in equal states.
func (w *Walker) Hash() uint64 { return w.hash }

func hashOf(slot int, value uint64) uint64 {
	const odd = 0x9E3779B97F4A7C15
	hash := (uint64(slot+1)<<32 ^ value) * odd
	hash = (hash ^ hash>>31) * odd
	return hash ^ hash>>29
}
