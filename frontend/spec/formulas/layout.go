package formulas

import (
	"fmt"
	"strconv"

	"bmc/frontend/spec/types"
	"bmc/system/model"
	"bmc/system/term"
)

// A value is laid out as scalar leaves. Any values of the leaves stand for some value, so that induction may start
// anywhere. What is stored has 0 in each leaf that is not in use, so that each value is stored in one way.

// leaf describes one scalar of a layout.
type leaf struct {
	name   string
	sort   *term.Sort
	size   int
	values []string
	// typ is nil for a flag. Members has the names among the keys that lead here, if the reader follows those.
	typ     *types.Type
	members []int
}

// reader builds data from leaves, which it asks for in the order of the layout.
type reader struct {
	*executor
	next func(leaf) *term.Term
	// named says that leaves need their names. Room, if not nil, replaces the scope's bounds on Int and SEQ.
	named bool
	room  *extent
	// names, if not nil, has keys spelt without their names, which go to members instead.
	names   *names
	members []int
}

func (r reader) name(format string, args ...any) string {
	if !r.named {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

func (r reader) flag(name string) *term.Term {
	r.spend(1)
	return r.next(leaf{name: name, sort: term.Bool, size: 2, members: r.members})
}

func (r reader) read(t *types.Type, name string) *datum {
	d := &datum{typ: t}
	switch r.spend(1); t.Kind {
	case types.Bool:
		d.term = r.flag(name)
	case types.Int:
		return r.integer(t, name)
	case types.Seq:
		length := r.program.Scope.Seq
		if r.room != nil {
			length = r.room.length
		}
		for i := range length {
			d.has = append(d.has, r.And(r.hasAt(d, i-1), r.flag(r.name("%s.size>%d", name, i))))
			d.items = append(d.items, r.read(t.Elem, r.name("%s(%d)", name, i)))
		}
		return sequence(t, d.items, d.has)
	case types.Set, types.Func:
		d.complete = t.Key
		for _, key := range r.domain(t.Key) {
			c, text, inner := cell{constant: key, key: r.lift(t.Key, key)}, "", r
			if r.names != nil {
				tag := r.names.tagged(model.Tag{Members: r.members}, t.Key, key)
				text, inner.members = tag.Kind, tag.Members
			} else if r.named {
				text = r.printer.Text(t.Key, key)
			}
			c.present, c.result = inner.entry(t, r.name("%s!%s", name, text), r.name("%s(%s)", name, text))
			d.cells = append(d.cells, c)
		}
	case types.Record:
		for i, part := range t.Parts {
			d.items = append(d.items, r.read(part, r.name("%s.%s", name, t.Fields[i])))
		}
	case types.Union:
		d.term = r.choice(t, r.name("%s.type", name))
		for _, part := range t.Parts {
			d.items = append(d.items, r.read(part, r.name("%s.%v", name, part)))
		}
	default:
		d.term = r.choice(t, name)
	}
	return d
}

func (r reader) entry(t *types.Type, presence, name string) (present *term.Term, result *datum) {
	if present = r.flag(presence); t.Kind == types.Func {
		result = r.read(t.Elem, name)
	}
	return present, result
}

func (r reader) choice(t *types.Type, name string) *term.Term {
	l := leaf{name: name, size: r.choices(t), typ: t, members: r.members}
	if l.size == 1 {
		return r.enumerated(t, 0)
	}
	for i := 0; i < l.size && r.named; i++ {
		if t.Kind == types.Union {
			l.values = append(l.values, t.Parts[i].String())
		} else {
			l.values = append(l.values, r.printer.Text(t, r.program.Number(int64(i))))
		}
	}
	l.sort = r.enum(l.size)
	return r.next(l)
}

func (r reader) integer(t *types.Type, name string) *datum {
	const fewEnoughToName = 256
	low, high := r.program.Scope.Bounds(t)
	if r.room != nil {
		low, high = r.room.low, r.room.high
	}
	return r.between(low, high, func(width int) *term.Term {
		l := leaf{name: name, sort: term.Bits(width), size: int(high-low) + 1, typ: t, members: r.members}
		if low != 0 && l.size > fewEnoughToName {
			l.name = r.name("%s%+d", name, -low)
		}
		for n := low; n <= high && low != 0 && l.size <= fewEnoughToName && r.named; n++ {
			l.values = append(l.values, strconv.FormatInt(n, 10))
		}
		return r.next(l)
	})
}

// readCell reads the entry at an index of the arrays that hold a table.
func (x *executor) readCell(t *types.Type, arrays []*term.Term, index *term.Term) (present *term.Term, result *datum) {
	return reader{executor: x, next: func(leaf) *term.Term {
		array := arrays[0]
		arrays = arrays[1:]
		return x.Select(array, index)
	}}.entry(t, "", "")
}

// concrete returns a reader that takes its leaves from the front of a list of values.
func (x *executor) concrete(values *[]uint64) reader {
	return reader{executor: x, next: func(l leaf) *term.Term {
		first := (*values)[0]
		*values = (*values)[1:]
		return x.Const(l.sort, first)
	}}
}

// write appends the leaves of a confined datum, which are 0 unless it is in use. It may be nil if it never is.
func (x *executor) write(leaves []*term.Term, d *datum, t *types.Type, inUse *term.Term) []*term.Term {
	if x.spend(1); d == nil {
		d = x.least(t)
	}
	emit := func(leaf *term.Term) { leaves = append(leaves, x.Ite(inUse, leaf, x.Const(leaf.Sort, 0))) }
	switch t.Kind {
	case types.Int:
		if low, high := x.program.Scope.Bounds(t); low < high {
			emit(x.above(d, low, widthOf(low, high)))
		}
	case types.Seq:
		for i := range x.program.Scope.Seq {
			emit(x.hasAt(d, i))
			leaves = x.write(leaves, itemAt(d, i), t.Elem, x.And(inUse, x.hasAt(d, i)))
		}
	case types.Set, types.Func:
		for _, c := range x.confinedTable(d, t).cells {
			leaves = x.writeCell(leaves, c, t, inUse)
		}
	case types.Record:
		for i, part := range t.Parts {
			leaves = x.write(leaves, d.items[i], part, inUse)
		}
	default:
		if x.choices(t) > 1 {
			emit(d.term)
		}
		for i, part := range t.Parts {
			leaves = x.write(leaves, d.items[i], part, x.And(inUse, x.is(d, i)))
		}
	}
	return leaves
}

func (x *executor) writeCell(leaves []*term.Term, c cell, t *types.Type, inUse *term.Term) []*term.Term {
	inUse = x.And(inUse, c.present)
	if leaves = append(leaves, inUse); t.Kind == types.Func {
		leaves = x.write(leaves, c.result, t.Elem, inUse)
	}
	return leaves
}
