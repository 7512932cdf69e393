// Package grow writes a Writ model out for more members of a type than it declares.
//
// It reads the instance and the moves as orbits: parts that single out a few members and have a copy for each way
// of choosing those. A part that names all members must treat two or more of them alike, and then what it has for
// each of those is an orbit in turn. A reading stands only if, at the declared size, it gives back exactly the model.
// The members are either all interchangeable or stand in a ring, where only turning it leaves the model as it is.
package grow

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"bmc/frontend/writ/sexpr"
	"bmc/frontend/writ/world"
	"bmc/system/source"
)

// mostLoose is the most types whose members are tried as belonging to members by name or number alone.
const mostLoose = 4

// Plan is how a model reads for any number of members of one type. Members are numbered by their place in it.
type Plan struct {
	// Notes say what was read from names alone.
	Notes source.Diagnostics

	world *world.World
	grown *world.Type
	// entities has the members of all types, and taken all their names and those of the types, laws and schema.
	entities []entity
	taken    map[string]bool

	isRing bool
	// order has the index in the type of the member at each place.
	order         []int
	declaredNames roll

	things map[entity]thing
	kinds  int
	// belongings has an orbit for each kind of entity, and moves one for each kind of move.
	belongings []*belonging
	moves      []*moveOrbit
	// copies says of each declared move whose copy it is.
	copies []moveCopy
}

type belonging struct {
	*orbit
	of   *world.Type
	kind *kind
}

type moveOrbit struct {
	*orbit
	first *world.Move
	// kind names the copies, unless they are unnamed, and message has their gaps' messages.
	kind    *kind
	message naming
}

type moveCopy struct {
	of     *moveOrbit
	choice []int
}

// refusal is why a reading does not stand.
type refusal struct {
	source.Diagnostic
	// progress is how much of the model it did explain.
	progress int
	twoWays  bool
}

// New reads a model for growing a type. Its error is a source.Diagnostics.
func New(w *world.World, grown *world.Type) (*Plan, error) {
	if len(grown.Members) < 2 {
		return nil, source.Diagnostics{{Message: fmt.Sprintf(
			"cannot grow %s: declare at least two members of it, so that the model shows what each has for itself", grown.Name)}}
	}
	blank := Plan{world: w, grown: grown, taken: map[string]bool{w.Schema.Items[1].Text: true}}
	for _, law := range w.Laws {
		blank.taken[law.Name] = true
	}
	for _, t := range w.Types {
		blank.taken[t.Name] = true
		for member, name := range t.Members {
			blank.entities, blank.taken[name] = append(blank.entities, entity{t, member}), true
		}
	}
	best, twoWays := &refusal{progress: -1}, false
	for _, isRing := range []bool{false, true} {
		// A ring would be a third way to read what has two already.
		if isRing && (twoWays || len(grown.Members) < 3) {
			break
		}
		blank.arrange(isRing)
		for _, loose := range blank.looseTypes() {
			p := blank
			p.things = map[entity]thing{}
			r := p.read(loose)
			if r == nil {
				return &p, nil
			}
			if twoWays = twoWays || r.twoWays; r.progress > best.progress {
				best = r
			}
		}
	}
	return nil, source.Diagnostics{best.Diagnostic}
}

// Type is the type that grows.
func (p *Plan) Type() *world.Type { return p.grown }

// arrange puts the members in declared order, or in a ring in that of the first fixed arrow that leads round it.
func (p *Plan) arrange(isRing bool) {
	p.isRing, p.order = isRing, upTo(len(p.grown.Members))
	for _, arrow := range p.grown.Arrows {
		if !isRing || !arrow.Fixed || arrow.Target != p.grown {
			continue
		}
		round := []int{0}
		for next := arrow.Initial[0]; next != p.grown.Vacant() && !slices.Contains(round, next); next = arrow.Initial[next] {
			round = append(round, next)
		}
		if len(round) == len(p.order) {
			if round[1] > round[len(round)-1] {
				slices.Reverse(round[1:])
			}
			p.order = round
			break
		}
	}
	p.declaredNames = p.roll(len(p.order))
}

func (p *Plan) roll(count int) roll {
	var names []string
	for _, member := range p.order {
		names = append(names, p.grown.Members[member])
	}
	return newRoll(names, count, p.grown.Name, p.taken)
}

// looseTypes lists the sets of types whose members may belong to members by their numbers, smallest first.
func (p *Plan) looseTypes() [][]*world.Type {
	var types []*world.Type
	for _, t := range p.world.Types {
		if t != p.grown && len(types) < mostLoose && len(p.namesakes(t, true)) > 0 {
			types = append(types, t)
		}
	}
	var sets [][]*world.Type
	for _, mask := range slices.SortedStableFunc(slices.Values(upTo(1<<len(types))), func(a, b int) int {
		return bits.OnesCount(uint(a)) - bits.OnesCount(uint(b))
	}) {
		var set []*world.Type
		for i, t := range types {
			if mask>>i&1 != 0 {
				set = append(set, t)
			}
		}
		sets = append(sets, set)
	}
	return sets
}

func (p *Plan) newKind() *kind {
	p.kinds++
	return &kind{id: p.kinds}
}

func (p *Plan) read(loose []*world.Type) *refusal {
	p.findOwners(loose)
	if r := p.readInstance(); r != nil {
		return r
	}
	for _, t := range loose {
		if at := slices.IndexFunc(p.entities, func(e entity) bool { return e.of == t && p.things[e].kind != nil }); at >= 0 {
			e := p.entities[at]
			p.Notes = append(p.Notes, source.Warningf(p.site(e).Site(), "by its name and its use, %s belongs to %s, so type %s grows with %s",
				e.name(), p.spell(p.things[e].members), t.Name, p.grown.Name))
		}
	}
	return p.readMoves()
}

func (p *Plan) site(e entity) *sexpr.Datum { return e.of.Declarations[e.member] }

func (p *Plan) spell(members []int) string {
	var names []string
	for _, member := range members {
		names = append(names, p.declaredNames.names[member])
	}
	return strings.Join(names, " and ")
}

func (p *Plan) refuse(at *sexpr.Datum, progress int, format string, args ...any) *refusal {
	return &refusal{Diagnostic: source.Errorf(at.Site(), "cannot grow %s: %s", p.grown.Name, fmt.Sprintf(format, args...)), progress: progress}
}
