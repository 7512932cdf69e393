package randspec

import (
	"fmt"
	"math"
	"slices"
)

type kind int

const (
	boolean kind = iota
	integer
	str
	null
	opaque
	ref
	seq
	set
	function
	record
	union
)

// typ is a type with a name. The fields of a record are f0, f1 and so on.
type typ struct {
	kind      kind
	name      string
	low, high int
	key, elem *typ
	parts     []*typ
	// count is the number of values in scope.
	count float64
}

// same is Spec's comparison of types, which ignores ranges. A module has at most one REF type.
func same(a, b *typ) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	return a.kind == b.kind && same(a.key, b.key) && same(a.elem, b.elem) && slices.EqualFunc(a.parts, b.parts, same)
}

func (t *typ) has(k kind) bool {
	return t != nil && (t.kind == k || t.kind != ref &&
		(t.key.has(k) || t.elem.has(k) || slices.ContainsFunc(t.parts, func(part *typ) bool { return part.has(k) })))
}

func (t *typ) hasMember(member *typ) bool {
	return t.kind == union && slices.ContainsFunc(t.parts, func(part *typ) bool { return same(part, member) })
}

// plain reports whether no operator could apply to two members of a union.
func (t *typ) plain() bool {
	return len(slices.DeleteFunc(slices.Clone(t.parts), func(part *typ) bool {
		return !slices.Contains([]kind{integer, seq, set, function}, part.kind)
	})) < 2
}

func (g *generator) add(t *typ) *typ {
	g.types = append(g.types, t)
	return t
}

func (g *generator) declare(t *typ, format string, args ...any) *typ {
	t.name = g.name("T")
	g.line("TYPE %s = %s", t.name, fmt.Sprintf(format, args...))
	return g.add(t)
}

// where returns a type that passes a test, or nil. It favours the later ones, which are compound.
func (g *generator) where(test func(*typ) bool) *typ {
	fitting := slices.DeleteFunc(slices.Clone(g.types), func(t *typ) bool { return !test(t) })
	if len(fitting) == 0 {
		return nil
	}
	return fitting[max(g.IntN(len(fitting)), g.IntN(len(fitting)))]
}

// small returns a type with at most so many values, which must be 2 or more.
func (g *generator) small(most float64) *typ {
	return g.where(func(t *typ) bool { return t.count <= most && (t.count > 1 || g.oneIn(4)) })
}

func (g *generator) ofKind(kinds ...kind) *typ {
	return g.where(func(t *typ) bool { return slices.Contains(kinds, t.kind) })
}

func (g *generator) declareTypes() {
	g.seq, g.refs = pick(g, 1, 2, 2, 2, 3), 1+g.IntN(3)
	low, items := pick(g, 0, 0, -1, -2, 1), pick(g, 1, 2, 2, 3)
	high := low + 2 + g.IntN(3)
	g.line(`SCOPE SEQ = %d, REF = %d, Int = %d .. %d, DEPTH = %d, Item = %d`, g.seq, g.refs, low, high, pick(g, 1, 2, 3, 3, 4, 4), items)
	g.add(&typ{kind: null, name: "NULL", count: 1})
	g.boolean = g.add(&typ{kind: boolean, name: "Bool", count: 2})
	g.integer = g.add(&typ{kind: integer, name: "Int", low: low, high: high, count: float64(high - low + 1)})
	if g.oneIn(2) {
		g.add(&typ{kind: str, name: "STRING", count: 2})
	}
	if g.oneIn(4) {
		g.add(&typ{kind: opaque, name: "Item", count: float64(items)})
	}
	for range 1 + g.IntN(2) {
		low, count := pick(g, 0, 0, 0, 1, 2, -1, -3), pick(g, 1, 2, 2, 3, 3, 4, 5, 7)
		g.declare(&typ{kind: integer, low: low, high: low + count - 1, count: float64(count)}, "%d .. %d", low, low+count-1)
	}
	for range 2 + g.IntN(4) {
		g.declareCompound()
	}
	if g.oneIn(4) {
		g.declarePaths()
	}
}

func (g *generator) declareCompound() {
	switch pick(g, seq, seq, seq, set, set, function, function, record, union, union, ref) {
	case seq:
		g.declareSeq(g.small([]float64{1: 16, 2: 7, 3: 3}[g.seq]))
	case set:
		g.declareSet(g.small(7))
	case function:
		g.declareFunction(g.small(7), g.small(16))
	case record:
		g.declareRecord(g.small(16), g.small(4))
	case union:
		parts := []*typ{g.where(func(t *typ) bool { return t.kind != union && t.count <= 16 })}
		for range 1 + g.IntN(2) {
			parts = append(parts, g.where(func(t *typ) bool {
				return t.kind != union && t.count <= 16 && !slices.ContainsFunc(parts, func(part *typ) bool { return part.kind == t.kind })
			}))
		}
		g.declareUnion(parts...)
	default:
		g.declareRef()
	}
}

func (g *generator) declareSeq(elem *typ) *typ {
	t := &typ{kind: seq, elem: elem, count: 1}
	for range g.seq {
		t.count = t.count*elem.count + 1
	}
	return g.declare(t, "SEQ[%s]", elem.name)
}

func (g *generator) declareSet(key *typ) *typ {
	return g.declare(&typ{kind: set, key: key, count: math.Pow(2, key.count)}, "SET[%s]", key.name)
}

func (g *generator) declareFunction(key, elem *typ) *typ {
	return g.declare(&typ{kind: function, key: key, elem: elem, count: math.Pow(elem.count+1, key.count)}, "%s -> %s", key.name, elem.name)
}

func (g *generator) declareRecord(a, b *typ) *typ {
	return g.declare(&typ{kind: record, parts: []*typ{a, b}, count: a.count * b.count}, "RECORD[f0: %s, f1: %s]", a.name, b.name)
}

func (g *generator) declareUnion(parts ...*typ) *typ {
	t := &typ{kind: union, parts: parts}
	for _, part := range parts {
		t.count += part.count
	}
	return g.declare(t, "UNION[%s]", joined(parts, func(part *typ) string { return part.name }))
}

// declareRef declares the REF type, which may be that of a linked list.
func (g *generator) declareRef() {
	if g.ofKind(ref) != nil {
		return
	}
	t := &typ{kind: ref, name: "Cell", elem: g.small(8), count: float64(g.refs)}
	if g.add(t); g.oneIn(2) {
		t.elem = g.declareRecord(t.elem, g.declareUnion(g.ofKind(null), t))
	}
	g.line("TYPE Cell = REF[%s]", t.elem.name)
}
