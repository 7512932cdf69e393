package machine

import (
	"cmp"
	"slices"

	"bmc/frontend/writ/world"
)

// byteSet is a set of the contents of a window.
type byteSet [4]uint64

func (s *byteSet) has(content uint8) bool { return s[content>>6]>>(content&63)&1 != 0 }

func (s byteSet) complement() byteSet { return byteSet{^s[0], ^s[1], ^s[2], ^s[3]} }

// condition is a guard without quantifiers, wiring or negation.
type condition struct {
	kind   kind
	window window
	set    *byteSet
	parts  []condition
	match  *match
}

type kind uint8

const (
	lookUp  kind = iota // the window's content is in the set
	matches             // the match succeeds
	differs             // the match fails
	allOf               // of the parts
	anyOf               // of the parts
)

// match asks whether two paths have one value, other than an excluded one.
type match struct {
	left, right path
	excluded    uint32
}

func truth(value bool) condition {
	if value {
		return condition{kind: allOf}
	}
	return condition{kind: anyOf}
}

// grounder turns guards into conditions.
type grounder struct {
	*layout
	bound world.Bindings
	sets  map[byteSet]*byteSet
	atoms map[atom]byteSet
}

// atom is the comparison of a field in a window with a value, after at most one fixed arrow.
type atom struct {
	offset, mask uint32
	via          *world.Arrow
	value        int
}

func newGrounder(w *world.World, l *layout) *grounder {
	return &grounder{layout: l, bound: w.NewBindings(), sets: map[byteSet]*byteSet{}, atoms: map[atom]byteSet{}}
}

// ground gives the condition under which a guard has the wanted truth.
func (g *grounder) ground(guard *world.Guard, want bool) condition {
	switch guard.Op {
	case world.And, world.Or:
		return g.junction((guard.Op == world.And) == want, len(guard.Parts), func(i int) condition {
			return g.ground(guard.Parts[i], want)
		})
	case world.Not:
		return g.ground(guard.Parts[0], !want)
	case world.Some:
		return g.junction(!want, len(guard.Range.Members), func(member int) condition {
			g.bound[guard.Variable] = member
			return g.ground(guard.Parts[0], want)
		})
	}
	vacant := guard.Left.Type().Vacant()
	left, leftArrows := guard.Left.Wired(g.bound)
	if guard.Op == world.Defined {
		return g.equals(left, leftArrows, vacant, !want)
	}
	right, rightArrows := guard.Right.Wired(g.bound)
	if len(leftArrows) == 0 {
		left, leftArrows, right, rightArrows = right, rightArrows, left, leftArrows
	}
	switch {
	case len(rightArrows) > 0:
		return matching(&match{g.path(left, leftArrows), g.path(right, rightArrows), uint32(vacant)}, want)
	case right == vacant:
		return truth(!want)
	}
	return g.equals(left, leftArrows, right, want)
}

func matching(m *match, want bool) condition {
	if want {
		return condition{kind: matches, match: m}
	}
	return condition{kind: differs, match: m}
}

// equals compares a chain, as world.Chain.Wired returns it, with a value that may be vacant.
func (g *grounder) equals(start int, arrows []*world.Arrow, value int, want bool) condition {
	if len(arrows) == 0 {
		return truth((start == value) == want)
	}
	if len(arrows) == 1 && value >= arrows[0].Size() {
		return truth(!want)
	}
	slot := arrows[0].Slots[start]
	f, w := g.fields[slot], g.windows[slot]
	if f.mask == 0 || f.mask >= 1<<windowWidth || len(arrows) > 2 || len(arrows) == 2 && !arrows[1].Fixed {
		return matching(&match{g.path(start, arrows), g.path(value, nil), ^uint32(0)}, want)
	}
	key := atom{offset: f.shift - w.shift, mask: f.mask, value: value}
	if len(arrows) == 2 {
		key.via = arrows[1]
	}
	set := g.contents(key)
	if !want {
		set = set.complement()
	}
	return g.lookUp(w, set)
}

// contents is the set of a window's contents that make an atom true.
func (g *grounder) contents(a atom) byteSet {
	set, known := g.atoms[a]
	if known {
		return set
	}
	step := g.steps[a.via]
	for content := range uint32(1 << windowWidth) {
		value := content >> a.offset & a.mask
		if int(value) < len(step) {
			value = step[value].constant
		}
		if int(value) == a.value {
			set[content>>6] |= 1 << (content & 63)
		}
	}
	g.atoms[a] = set
	return set
}

func (g *grounder) lookUp(w window, set byteSet) condition {
	if set == (byteSet{}) || set.complement() == (byteSet{}) {
		return truth(set.has(0))
	}
	shared := g.sets[set]
	if shared == nil {
		shared = new(set)
		g.sets[set] = shared
	}
	return condition{kind: lookUp, window: w, set: shared}
}

// junction is the conjunction or disjunction of some parts. The look-ups come first, one for each window.
func (g *grounder) junction(conjunction bool, count int, part func(int) condition) condition {
	own, absorbing := truth(conjunction).kind, truth(!conjunction).kind
	var parts []condition
	for i := range count {
		switch p := part(i); {
		case p.kind == own:
			parts = append(parts, p.parts...)
		case p.kind == absorbing && len(p.parts) == 0:
			return p
		default:
			parts = append(parts, p)
		}
	}
	slices.SortStableFunc(parts, func(a, b condition) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.window.word, b.window.word), cmp.Compare(a.window.shift, b.window.shift))
	})
	merged := parts[:0]
	for i := 0; i < len(parts); {
		p := parts[i]
		for i++; p.kind == lookUp && i < len(parts) && parts[i].kind == lookUp && parts[i].window == p.window; i++ {
			p = g.lookUp(p.window, combine(conjunction, p.set, parts[i].set))
		}
		if p.kind == absorbing && len(p.parts) == 0 {
			return p
		}
		merged = append(merged, p)
	}
	if len(merged) == 1 {
		return merged[0]
	}
	return condition{kind: own, parts: merged}
}

func combine(conjunction bool, a, b *byteSet) (set byteSet) {
	for i := range set {
		if set[i] = a[i] | b[i]; conjunction {
			set[i] = a[i] & b[i]
		}
	}
	return set
}
