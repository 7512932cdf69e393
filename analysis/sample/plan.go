package sample

import (
	"math"
	"slices"

	"bmc/system/term"
)

// Plan lists moves that would reach a goal if no move ever undid anything (Hoffmann and Nebel's relaxed plan, by
// Bonet and Geffner's additive costs). Those that are on offer are good ones to take. The salt varies the costs
// of moves and gates, and with them the plan. If it reports false there is no plan, and no run to the goal either.
func (w *Walker) Plan(goal int, salt uint64) ([]Aim, bool) {
	if w.planner == nil {
		w.planner = newPlanner(w)
	}
	p, target := w.planner, node(len(w.system.Moves)+goal)
	if p.salt = salt; !p.search(target) {
		return nil, false
	}
	clear(p.wanted)
	p.plan = p.plan[:0]
	p.extract(target)
	return p.plan, true
}

// OutOfReach lists, after a Plan that failed, formulas that are false now and that no move can make true while all are.
func (w *Walker) OutOfReach() (formulas []*term.Term) {
	terms := w.system.Terms
	for n, g := range w.gates {
		if g.atom.term != nil && w.planner.missing[n] > 0 {
			formulas = append(formulas, terms.Eq(terms.Is(g.atom.term, g.atom.value), terms.Truth(g.atom.equal)))
		}
	}
	return formulas
}

// Aim is a move of a plan, with the value that it is to give a slot.
type Aim struct {
	Move  int
	gives comparison
}

// Spoils reports whether a move of the last plan would undo a literal that the rest of it wants.
func (w *Walker) Spoils(aim Aim) bool {
	wanted := func(atom node) bool {
		return atom != 0 && w.planner.wanted[atom] > 0 && (w.planner.wanted[atom] > 1 || !slices.Contains(w.gates[aim.Move].inputs, atom))
	}
	for _, update := range w.system.Moves[aim.Move].Updates {
		w.Work += 4
		if old, value := w.values.State[update.Slot], w.values.Value(update.Value); old != value {
			_, has := w.literalsOf(update.Slot, old)
			if lacks, _ := w.literalsOf(update.Slot, value); wanted(has) || wanted(lacks) {
				return true
			}
		}
	}
	return false
}

// Offers reports whether a move may be on offer.
func (w *Walker) Offers(move int) bool { return w.lacks[move] <= 0 }

// Follow fires a move of the last plan, and reports whether it could.
func (w *Walker) Follow(aim Aim) bool {
	if !w.fire(aim.Move, aim.gives) {
		return false
	}
	for _, input := range w.gates[aim.Move].inputs {
		w.planner.wanted[input]--
	}
	return true
}

// planner is Dijkstra's search over the gates that are false, from the moves on offer.
type planner struct {
	*Walker
	// effects are in order of move, and those of move m begin at firstEffect[m].
	effects     []effect
	firstEffect []int32

	salt    uint64
	missing []int32
	marks   []mark
	// left says of each slot that it can leave its value (1), or take any (2).
	left   []uint8
	queue  []queued
	wanted []int32
	plan   []Aim
}

// effect is a value that a move gives a slot where a gate is true, or any value if it has no term.
type effect struct {
	move, when node
	slot       int
	gives      comparison
	next       int32 // one more than the effect that waits for the same gate
}

type mark struct {
	cost float32
	// by is the input or, for an atom, the effect that made a gate true. waiting is one more than an effect.
	by, waiting int32
	planned     bool
}

type queued struct {
	cost float32
	gate node
}

func newPlanner(w *Walker) *planner {
	const mostEffects = 1 << 18
	p := &planner{Walker: w, left: make([]uint8, len(w.system.Slots))}
	for i, move := range w.system.Moves {
		p.firstEffect = append(p.firstEffect, int32(len(p.effects)))
		w.limit(len(move.Inputs) > 0)
		for _, update := range move.Updates {
			e, size := effect{move: node(i), when: w.yes, slot: update.Slot}, w.system.Slots[update.Slot].Var.Value
			switch {
			case update.Value.IsConst():
				e.gives = comparison{update.Value, update.Value.Value, true}
			case size <= mostTabled && len(p.effects)+len(w.gates) < mostEffects:
				for value := range size {
					e.gives = comparison{update.Value, value, true}
					if e.when = w.compile(e.gives); e.when != w.no {
						p.effects = append(p.effects, e)
					}
				}
				continue
			}
			p.effects = append(p.effects, e)
		}
	}
	p.firstEffect = append(p.firstEffect, int32(len(p.effects)))
	w.wire()
	p.missing, p.marks, p.wanted = make([]int32, len(w.gates)), make([]mark, len(w.gates)), make([]int32, len(w.gates))
	return p
}

func (p *planner) search(target node) bool {
	copy(p.missing, p.lacks)
	clear(p.marks)
	clear(p.left)
	p.queue = p.queue[:0]
	p.Work += len(p.gates) / 2
	for _, moves := range p.lit[:watched] {
		for _, move := range moves {
			p.push(move)
		}
	}
	for p.missing[target] > 0 && len(p.queue) > 0 {
		if n := p.pop(); int(n) >= len(p.system.Moves) {
			p.reach(n)
		} else {
			for i := p.firstEffect[n]; i < p.firstEffect[n+1]; i++ {
				if e := &p.effects[i]; p.missing[e.when] <= 0 {
					p.apply(i)
				} else {
					e.next, p.marks[e.when].waiting = p.marks[e.when].waiting, i+1
				}
			}
		}
	}
	return p.missing[target] <= 0
}

// reach passes on that a gate can be true.
func (p *planner) reach(n node) {
	users, cost := p.users[p.first[n]:p.first[n+1]], p.marks[n].cost
	p.Work += 4 + 2*len(users)
	for _, user := range users {
		if p.missing[user] <= 0 {
			continue
		}
		m := &p.marks[user]
		m.cost, m.by = m.cost+cost, n
		if p.missing[user]--; p.missing[user] > 0 {
			continue
		}
		if p.gates[user].all {
			p.push(user)
		} else {
			p.reach(user)
		}
	}
	for i := p.marks[n].waiting; i > 0; i = p.effects[i-1].next {
		p.apply(i - 1)
	}
}

// apply reaches the atoms that an effect may make true.
func (p *planner) apply(i int32) {
	e := &p.effects[i]
	p.Work += 4
	achieve := func(atom node) {
		if atom != 0 && p.missing[atom] > 0 {
			p.missing[atom], p.marks[atom].cost, p.marks[atom].by = 0, p.marks[e.move].cost+p.marks[e.when].cost, i
			p.reach(atom)
		}
	}
	now := p.values.State[e.slot]
	if e.gives.term != nil && e.gives.value == now {
		return
	}
	if p.left[e.slot] == 0 {
		p.left[e.slot] = 1
		lacks, _ := p.literalsOf(e.slot, now)
		achieve(lacks)
		for _, atom := range p.comparisons[e.slot] {
			achieve(atom)
		}
	}
	if e.gives.term != nil {
		_, has := p.literalsOf(e.slot, e.gives.value)
		achieve(has)
	} else if p.left[e.slot] == 1 {
		p.left[e.slot] = 2
		for _, atoms := range p.literals[e.slot] {
			achieve(atoms[1])
		}
	}
}

// extract adds to the plan the moves that make a gate true, each after those that it needs.
func (p *planner) extract(n node) {
	if p.wanted[n]++; p.marks[n].planned {
		return
	}
	p.marks[n].planned = true
	g := &p.gates[n]
	p.Work += 4 + len(g.inputs)
	switch {
	case g.all:
		for _, input := range g.inputs {
			p.extract(input)
		}
	case p.lacks[n] <= 0:
		if p.lacks[n] == 0 && g.atom.term == nil { // it rests on one input
			p.extract(g.inputs[slices.IndexFunc(g.inputs, func(input node) bool { return p.lacks[input] <= 0 })])
		}
	case g.atom.term == nil:
		p.extract(p.marks[n].by)
	default:
		e := &p.effects[p.marks[n].by]
		aim, again := Aim{int(e.move), e.gives}, p.marks[e.move].planned
		if e.gives.term == nil && g.atom.term.Op == term.OpVar {
			aim.gives = g.atom.about(p.system.Moves[e.move].Written(e.slot))
		}
		p.extract(e.when)
		if p.extract(e.move); !again || e.when != p.yes && len(p.outputs[e.move].free) > 0 {
			p.plan = append(p.plan, aim)
		}
	}
}

// push queues a gate that needs all of its inputs. It costs a little by the salt, and now and then a great deal.
func (p *planner) push(n node) {
	const dear = 64
	m, own := &p.marks[n], hashOf(int(n), p.salt)
	m.cost += float32(own&0xFF) / 0x100
	if int(n) < len(p.system.Moves) {
		m.cost++
		own = hashOf(p.Kinds[n], p.salt)
	}
	if own>>8&15 < p.salt&3 {
		m.cost += dear
	}
	m.cost = min(m.cost, math.MaxFloat32/(1<<20))
	i := len(p.queue)
	p.queue = append(p.queue, queued{})
	for ; i > 0 && p.queue[(i-1)/2].cost > m.cost; i = (i - 1) / 2 {
		p.queue[i] = p.queue[(i-1)/2]
	}
	p.queue[i] = queued{m.cost, n}
	p.Work += 16
}

func (p *planner) pop() node {
	least, size := p.queue[0].gate, len(p.queue)-1
	last, i := p.queue[size], 0
	for child := 1; child < size; i, child = child, 2*child+1 {
		if child+1 < size && p.queue[child+1].cost < p.queue[child].cost {
			child++
		}
		if last.cost <= p.queue[child].cost {
			break
		}
		p.queue[i] = p.queue[child]
	}
	p.queue[i], p.queue = last, p.queue[:size]
	return least
}
