// Package value holds Spec's concrete values, each stored once, and lists and prints them by type.
package value

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
)

// MaxParts is the most parts of one value. Sharing would otherwise let a short program make one too large to print.
const MaxParts = 1 << 20

// Value is an immutable value whose type is known from elsewhere. Two values of one Table and type are equal
// exactly when they are the same pointer.
//
// A scalar is a Number. A sequence, a record and a set have Items, a set's in ascending order. A function has
// keys and results in turn, by ascending key. A union has its member's place as Number, and the member as its
// one item.
type Value struct {
	Number int64
	Items  []*Value
	// ID numbers the values of one Table densely.
	ID uint32
	// Parts counts the value and, with their repeats, all values within it. It stops just past MaxParts.
	Parts uint32

	hash uint64
}

// Compare orders the values of one type, shorter ones first.
func Compare(a, b *Value) int {
	if a == b {
		return 0
	}
	if order := cmp.Or(cmp.Compare(a.Number, b.Number), len(a.Items)-len(b.Items)); order != 0 {
		return order
	}
	return slices.CompareFunc(a.Items, b.Items, Compare)
}

// Table makes values. It is safe for concurrent use, and finding a value that exists takes no lock.
type Table struct {
	// Zero is 0, false, nil and every empty collection. One is 1 and true.
	Zero, One *Value

	small [256]*Value
	index atomic.Pointer[index]
	mu    sync.Mutex
	count int
}

// index finds values by hash, with open addressing, and by ID. It is replaced when half of it is full.
type index struct{ byHash, byID []atomic.Pointer[Value] }

// NewTable returns a Table that holds only small numbers.
func NewTable() *Table {
	t := &Table{}
	t.index.Store(newIndex(2 * len(t.small)))
	for n := range t.small {
		t.small[n] = t.Make(int64(n), nil)
	}
	t.Zero, t.One = t.small[0], t.small[1]
	return t
}

func newIndex(capacity int) *index {
	return &index{make([]atomic.Pointer[Value], 2*capacity), make([]atomic.Pointer[Value], capacity)}
}

// Number is a scalar.
func (t *Table) Number(n int64) *Value {
	if uint64(n) < uint64(len(t.small)) {
		return t.small[n]
	}
	return t.Make(n, nil)
}

// Truth is true or false.
func (t *Table) Truth(truth bool) *Value {
	if truth {
		return t.One
	}
	return t.Zero
}

// List is the value that has the given items. It does not keep the slice.
func (t *Table) List(items []*Value) *Value {
	if len(items) == 0 {
		return t.Zero
	}
	return t.Make(0, items)
}

// Tagged is a member of a union.
func (t *Table) Tagged(member int, v *Value) *Value { return t.Make(int64(member), []*Value{v}) }

// ByID is the value with an ID.
func (t *Table) ByID(id uint32) *Value { return t.index.Load().byID[id].Load() }

// Make is the value that has the given number and items. It does not keep the slice.
func (t *Table) Make(number int64, items []*Value) *Value {
	const prime = 0x9E3779B97F4A7C15
	hash := uint64(number+1) * prime
	for _, item := range items {
		hash = (hash ^ hash>>32 + uint64(item.ID)) * prime
	}
	hash ^= hash >> 32
	if known := t.index.Load().place(hash, number, items).Load(); known != nil && known.is(hash, number, items) {
		return known
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	current := t.roomyIndex()
	place := current.place(hash, number, items)
	if place.Load() == nil {
		made := &Value{Number: number, Items: append([]*Value(nil), items...), ID: uint32(t.count), Parts: 1, hash: hash}
		for _, item := range items {
			made.Parts = min(made.Parts+item.Parts, MaxParts+1)
		}
		current.byID[t.count].Store(made)
		place.Store(made)
		t.count++
	}
	return place.Load()
}

func (v *Value) is(hash uint64, number int64, items []*Value) bool {
	return v.hash == hash && v.Number == number && slices.Equal(v.Items, items)
}

// place is where a value is, or else where it belongs.
func (x *index) place(hash uint64, number int64, items []*Value) *atomic.Pointer[Value] {
	for probe := hash; ; probe++ {
		place := &x.byHash[probe&uint64(len(x.byHash)-1)]
		if v := place.Load(); v == nil || v.is(hash, number, items) {
			return place
		}
	}
}

func (t *Table) roomyIndex() *index {
	current := t.index.Load()
	if t.count < len(current.byID) {
		return current
	}
	larger := newIndex(2 * t.count)
	for id := range t.count {
		v := current.byID[id].Load()
		larger.byID[id].Store(v)
		larger.place(v.hash, v.Number, v.Items).Store(v)
	}
	t.index.Store(larger)
	return larger
}
