package net

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"bmc/system/term"
)

// Balance is a place invariant: the weights of the marked places add up to 0 in every state, since they do at the
// start, where only places without a weight are marked, and no transition changes the sum.
type Balance map[Place]int64

// Balances returns a basis of the place invariants, by Gaussian elimination, less those that are too dear to find.
// The invariants that a slot has exactly one value are left out.
func (e *Equation) Balances() []Balance {
	const mostWork, heaviest = 1 << 21, 1 << 12
	// Each place starts as a candidate, and each constraint uses up one candidate to make the others meet it.
	rows, users, work := make([]Balance, len(e.Places)), map[Place]map[int]bool{}, 0
	for i, p := range e.Places {
		if !e.mayStart(p) {
			rows[i], users[p] = Balance{p: 1}, map[int]bool{i: true}
		}
	}
	drop := func(row int) {
		for p := range rows[row] {
			delete(users[p], row)
		}
		rows[row] = nil
	}
	for _, constraint := range e.constraints() {
		errors := map[int]int64{}
		for p, factor := range constraint {
			for row := range users[p] {
				errors[row] += factor * rows[row][p]
			}
		}
		maps.DeleteFunc(errors, func(_ int, by int64) bool { return by == 0 })
		if len(errors) == 0 {
			continue
		}
		broken := slices.Sorted(maps.Keys(errors))
		size := func(row int) int { return len(rows[row]) + heaviest*int(errors[row]*errors[row]) }
		pivot := slices.MinFunc(broken, func(a, b int) int { return size(a) - size(b) })
		for _, row := range broken {
			if row == pivot {
				continue
			}
			combined := Balance{}
			combined.add(rows[row], errors[pivot])
			combined.add(rows[pivot], -errors[row])
			drop(row)
			if work += len(combined); combined.reduce() <= heaviest && work < mostWork {
				rows[row] = combined
				for p := range combined {
					users[p][row] = true
				}
			}
		}
		drop(pivot)
	}
	rows = slices.DeleteFunc(rows, func(b Balance) bool { return len(b) == 0 })
	slices.SortStableFunc(rows, func(a, b Balance) int { return len(a) - len(b) })
	return rows
}

// constraints lists sums of weights that must be 0: for each transition its effect along the first arcs, and for
// each other arc how it differs from the first.
func (e *Equation) constraints() (constraints []Balance) {
	for i, t := range e.Transitions {
		if e.Unknowns[len(e.Places)+i] == "0" {
			continue
		}
		effect := Balance{}
		for _, flow := range t.Flows {
			along := func(a Arc) Balance {
				b := Balance{Place{flow.Slot, a.To}: 1}
				b[Place{flow.Slot, a.From}]--
				return b
			}
			effect.add(along(flow.Arcs[0]), 1)
			for _, arc := range flow.Arcs[1:] {
				difference := along(arc)
				difference.add(along(flow.Arcs[0]), -1)
				constraints = append(constraints, difference)
			}
		}
		constraints = append(constraints, effect)
	}
	for slot := range e.System.Slots { // a slot with an arc from or to any value can have no weights
		if slices.ContainsFunc(e.touching[slot], func(t int) bool {
			return slices.ContainsFunc(e.Transitions[t].Flows, func(f Flow) bool { return f.Slot == slot && (f.Blind() || f.Arcs[0].To == Any) })
		}) {
			for _, p := range e.placesOf(slot) {
				constraints = append(constraints, Balance{p: 1})
			}
		}
	}
	slices.SortStableFunc(constraints, func(a, b Balance) int { return len(a) - len(b) })
	return constraints
}

func (b Balance) add(other Balance, factor int64) {
	for p, weight := range other {
		if b[p] += factor * weight; b[p] == 0 {
			delete(b, p)
		}
	}
}

// reduce divides the weights by what they have in common, and returns the greatest magnitude.
func (b Balance) reduce() (greatest int64) {
	var divisor int64
	for _, weight := range b {
		weight = max(weight, -weight)
		for greatest = max(greatest, weight); weight != 0; {
			divisor, weight = weight, divisor%weight
		}
	}
	for p := range b {
		b[p] /= divisor
	}
	return greatest / max(divisor, 1)
}

// Slots lists the slots that have a weight.
func (b Balance) Slots() (slots []int) {
	for p := range b {
		slots = append(slots, p.Slot)
	}
	slices.Sort(slots)
	return slices.Compact(slots)
}

// Balanced is the formula for a Balance. Each slot's weights are raised so that none is negative, and nothing wraps.
func (n *Net) Balanced(b Balance) *term.Term {
	terms, least, most := n.System.Terms, map[int]int64{}, map[int]int64{}
	for p, weight := range b {
		least[p.Slot], most[p.Slot] = min(least[p.Slot], weight), max(most[p.Slot], weight)
	}
	var total, span int64
	for slot := range least {
		total, span = total-least[slot], span+most[slot]-least[slot]
	}
	sort := term.Bits(term.WidthFor(uint64(span + 1)))
	tokens := terms.Const(sort, 0)
	for _, slot := range b.Slots() {
		weight := terms.Const(sort, uint64(-least[slot]))
		for value := range n.System.Slots[slot].Var.Value {
			if p := (Place{slot, value}); b[p] != 0 {
				weight = terms.Ite(n.Formula(p), terms.Const(sort, uint64(b[p]-least[slot])), weight)
			}
		}
		tokens = terms.Binary(term.OpAdd, tokens, weight)
	}
	return terms.Is(tokens, uint64(total))
}

// Spell writes a Balance in the model's names, where [x = v] is 1 if x is v and otherwise 0.
func (n *Net) Spell(b Balance) string {
	sides := map[bool][]string{}
	add := func(weight int64, text string) {
		if size := max(weight, -weight); size > 1 {
			text = fmt.Sprint(size, "·", text)
		}
		sides[weight > 0] = append(sides[weight > 0], text)
	}
	for _, slot := range b.Slots() {
		if slope, zero, ok := n.slope(b, slot); ok {
			add(slope, fmt.Sprintf("(%s - %d)", n.System.Slots[slot].Name, zero))
			continue
		}
		for value := range n.System.Slots[slot].Var.Value {
			if p := (Place{slot, value}); b[p] != 0 {
				add(b[p], "["+n.Name(p)+"]")
			}
		}
	}
	few, many := sides[true], sides[false]
	if len(few) > len(many) {
		few, many = many, few
	}
	if len(few) == 0 {
		few = []string{"0"}
	}
	return "always " + strings.Join(few, " + ") + " = " + strings.Join(many, " + ")
}

// slope reports whether a slot's values are numbers, and their weights a multiple of their distance from one of them.
func (n *Net) slope(b Balance, slot int) (slope, zero int64, ok bool) {
	numbers := make([]int64, n.System.Slots[slot].Var.Value)
	for value := range numbers {
		number, err := strconv.ParseInt(n.System.ValueName(slot, uint64(value)), 10, 32)
		if err != nil {
			return 0, 0, false
		}
		numbers[value] = number
	}
	slope, zero = b[Place{slot, 1}]-b[Place{slot, 0}], numbers[n.System.Pinned[slot]]
	for value, number := range numbers {
		if b[Place{slot, uint64(value)}] != slope*(number-zero) {
			return 0, 0, false
		}
	}
	return slope, zero, true
}

// SpellTrap writes in the model's names that one of some places is always marked.
func (n *Net) SpellTrap(trap Trap) string {
	names := make([]string, len(trap))
	for i, p := range trap {
		names[i] = n.Name(p)
	}
	return "always " + strings.Join(names, " or ")
}
