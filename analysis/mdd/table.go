package mdd

import (
	"math/bits"
	"slices"
)

// fanOut is the most values that a level has, so that one word can say which of them a node has children for.
const fanOut = 64

// header is the words before a node's children: its level and the two halves of its mask.
const header = 3

// table makes each node once. A node's number is its place in words. The leaves have level 0, and their value for a mask.
type table[N ~uint32] struct {
	words  []N
	slots  []uint64 // open addressing: a node's hash above its number
	nodes  int
	memory *account
}

// zero and one are the leaves with those values, in every table. No node lists a child that is zero.
const (
	zero = 0
	one  = header
)

func newTable[N ~uint32](memory *account) table[N] {
	t := table[N]{words: make([]N, header, 1<<8), slots: make([]uint64, 1<<6), memory: memory}
	t.intern(0, 1, nil)
	return t
}

func (t *table[N]) level(n N) int { return int(t.words[n]) }

func (t *table[N]) mask(n N) uint64 { return uint64(t.words[n+1]) | uint64(t.words[n+2])<<32 }

// open returns the mask of a node that is no leaf, and its children in order of value.
func (t *table[N]) open(n N) (uint64, []N) {
	mask := t.mask(n)
	return mask, t.words[n+header : int(n)+header+bits.OnesCount64(mask)]
}

func (t *table[N]) child(n N, value int) N {
	mask, bit := t.mask(n), uint64(1)<<(value&(fanOut-1))
	if mask&bit == 0 {
		return zero
	}
	return t.words[int(n)+header+bits.OnesCount64(mask&(bit-1))]
}

// Row is a node in the making.
type Row[N ~uint32] struct {
	mask     uint64
	children [fanOut]N
}

// At is the child for a value.
func (r *Row[N]) At(value int) N {
	if r.mask>>(value&(fanOut-1))&1 == 0 {
		return zero
	}
	return r.children[value&(fanOut-1)]
}

// Put sets the child for a value, unless that child is empty.
func (r *Row[N]) Put(value int, child N) {
	if child != zero {
		r.mask |= 1 << (value & (fanOut - 1))
		r.children[value&(fanOut-1)] = child
	}
}

// node makes the node that a row stands for, and spoils the row.
func (t *table[N]) node(level int, r *Row[N]) N {
	if r.mask == 0 {
		return zero
	}
	count := 0
	for rest := r.mask; rest != 0; rest &= rest - 1 {
		r.children[count] = r.children[lowest(rest)]
		count++
	}
	return t.intern(level, r.mask, r.children[:count])
}

func lowest(mask uint64) int { return bits.TrailingZeros64(mask) }

const golden = 0x9E3779B97F4A7C15

func (t *table[N]) intern(level int, mask uint64, children []N) N {
	hash := (mask*golden + uint64(level)) * golden
	for _, child := range children {
		hash = (hash>>32 ^ hash + uint64(child)) * golden
	}
	hash >>= 32
	last := uint64(len(t.slots) - 1)
	at := hash & last
	for ; t.slots[at] != 0; at = (at + 1) & last {
		if n := N(t.slots[at]); t.slots[at]>>32 == hash && t.level(n) == level && t.mask(n) == mask &&
			slices.Equal(t.words[n+header:int(n)+header+len(children)], children) {
			return n
		}
	}
	if t.grow() {
		return t.intern(level, mask, children)
	}
	n := N(len(t.words))
	t.words = append(append(t.words, N(level), N(mask), N(mask>>32)), children...)
	t.slots[at] = hash<<32 | uint64(n)
	t.nodes++
	return n
}

// grow makes room for one more node, and reports whether that moved the slots.
func (t *table[N]) grow() bool {
	if room := cap(t.words); len(t.words)+header+fanOut > room {
		if room > 1<<30 {
			panic(halt{ErrMemory}) // higher numbers are the caches' names for operations
		}
		t.memory.take(4 * (room / 2))
		t.words = append(make([]N, 0, room+room/2), t.words...)
	}
	if 3*t.nodes < 2*len(t.slots) {
		return false
	}
	t.memory.take(8 * len(t.slots))
	old := t.slots
	t.slots = make([]uint64, 2*len(old))
	last := uint64(len(t.slots) - 1)
	for _, slot := range old {
		if slot != 0 {
			at := slot >> 32 & last
			for t.slots[at] != 0 {
				at = (at + 1) & last
			}
			t.slots[at] = slot
		}
	}
	return true
}

// Cache remembers results by three numbers, of which the first is not 0. A new result may push an old one out.
type Cache struct {
	entries []entry
	stored  int // since it last grew
	memory  *account
}

type entry struct{ a, b, c, result uint32 }

func newCache(memory *account) Cache { return Cache{entries: make([]entry, 1<<6), memory: memory} }

func (c *Cache) place(x, y, z uint32) *entry {
	hash := (uint64(x)<<32 | uint64(y)) * golden
	hash = (hash>>32 ^ hash + uint64(z)) * golden
	return &c.entries[hash>>32&uint64(len(c.entries)-1)]
}

// Get looks a result up.
func (c *Cache) Get(x, y, z uint32) (result uint32, ok bool) {
	e := c.place(x, y, z)
	return e.result, e.a == x && e.b == y && e.c == z
}

// Put stores a result, which counts as a step. The cache grows with use while memory is plentiful.
func (c *Cache) Put(x, y, z, result uint32) {
	const entryBytes = 16
	*c.place(x, y, z) = entry{x, y, z, result}
	meter := c.memory.meter
	if c.stored++; 2*c.stored > len(c.entries) {
		c.stored = 0
		if more := entryBytes * len(c.entries); meter.held+4*int64(more) < meter.Memory {
			c.memory.take(more)
			old := c.entries
			c.entries = make([]entry, 2*len(old))
			for _, e := range old {
				if e.a != 0 {
					*c.place(e.a, e.b, e.c) = e
				}
			}
		}
	}
	meter.Spend(1)
}

// The names of operations, for the third number of a key.
const (
	opUnion uint32 = 1<<31 + iota
	opIntersect
	opMinus
	opWhere
	opMerge
	opReverse
	opTest
	opFresh // the first of those that are handed out as needed
)
