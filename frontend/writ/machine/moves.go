package machine

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"bmc/frontend/writ/world"
	"bmc/system/model"
)

const (
	blockSize = 64
	// mostSieves keeps the tables small where one guard reads a great many slots.
	mostSieves = 24
)

// block is up to 64 moves whose guards are tested together. Each sieve gives, for the content of one
// window, the moves that do not object to it. A few look-ups thus leave only the moves on offer, and those
// whose guards have more to them than a conjunction of look-ups.
type block struct {
	sieves []sieve
	moves  []move
}

type sieve struct {
	window window
	passes *[1 << windowWidth]uint64
}

type move struct {
	// rest starts the tests that the sieves do not cover.
	rest  int32
	isGap bool
	// The effects happen in the order of these fields. The first patch is apart as most moves need no more.
	first   patch
	patches []patch
	writes  []write
}

// patch writes constants into one word.
type patch struct {
	word       uint32
	clear, set uint64
}

// write is an effect that depends on the state: owner picks the target.
type write struct {
	owner, value path
	targets      []field
}

// compiled is all the moves of a world.
type compiled struct {
	blocks []block
	tests  program
	agenda agenda
}

func compile(w *world.World, l *layout) *compiled {
	c, g := &compiled{agenda: newAgenda(w, l)}, newGrounder(w, l)
	for moves := range slices.Chunk(w.Moves, blockSize) {
		guards := make([][]condition, len(moves))
		for i, m := range moves {
			guard := g.ground(m.Offered, true)
			if guards[i] = guard.parts; guard.kind != allOf {
				guards[i] = []condition{guard}
			}
		}
		b := block{sieves: chooseSieves(guards)}
		for i, m := range moves {
			rest := slices.DeleteFunc(guards[i], func(part condition) bool { return b.sift(i, part) })
			compiled := l.effects(m)
			compiled.rest = c.tests.add(condition{kind: allOf, parts: rest}, accept, reject)
			b.moves = append(b.moves, compiled)
		}
		c.blocks = append(c.blocks, b)
	}
	return c
}

// chooseSieves makes sieves, as yet passing every move, for the windows that most guards look at.
func chooseSieves(guards [][]condition) []sieve {
	readers := map[window]int{}
	for _, parts := range guards {
		for _, part := range parts {
			if part.kind == lookUp {
				readers[part.window]++
			}
		}
	}
	windows := slices.SortedFunc(maps.Keys(readers), func(a, b window) int {
		return cmp.Or(readers[b]-readers[a], cmp.Compare(a.word, b.word), cmp.Compare(a.shift, b.shift))
	})
	sieves := make([]sieve, min(len(windows), mostSieves))
	for i := range sieves {
		sieves[i] = sieve{windows[i], new([1 << windowWidth]uint64)}
		for content := range sieves[i].passes {
			sieves[i].passes[content] = ^uint64(0)
		}
	}
	return sieves
}

// sift hands a conjunct of a move's guard to a sieve, and reports whether there is one for it.
func (b *block) sift(move int, part condition) bool {
	at := slices.IndexFunc(b.sieves, func(s sieve) bool { return s.window == part.window })
	if part.kind != lookUp || at < 0 {
		return false
	}
	for high, word := range part.set.complement() {
		for ; word != 0; word &= word - 1 {
			b.sieves[at].passes[high<<6|bits.TrailingZeros64(word)] &^= 1 << move
		}
	}
	return true
}

func (l *layout) effects(m *world.Move) move {
	result := move{isGap: m.IsGap}
	var patches []patch
	patched := map[uint32]int{} // the index of each word's patch
	// Patches are applied before writes, so a constant is patched in only if no earlier write can reach its slot.
	written := map[*world.Arrow]bool{}
	for _, effect := range m.Effects {
		owner, ownerArrows := effect.Owner.Wired(nil)
		value, valueArrows := effect.Value.Wired(nil)
		targets := l.steps[effect.Arrow] // the target for no owner has an empty mask, so nothing is written
		if len(ownerArrows) > 0 || len(valueArrows) > 0 || written[effect.Arrow] {
			result.writes = append(result.writes, write{l.path(owner, ownerArrows), l.path(value, valueArrows), targets})
			written[effect.Arrow] = true
			continue
		}
		target := targets[owner]
		at, known := patched[target.word]
		if !known {
			at, patched[target.word], patches = len(patches), len(patches), append(patches, patch{word: target.word})
		}
		mask := uint64(target.mask) << target.shift
		patches[at].clear |= mask
		patches[at].set = patches[at].set&^mask | uint64(value)<<target.shift&mask
	}
	if len(patches) > 0 {
		result.first, result.patches = patches[0], patches[1:]
	}
	return result
}

// next appends the edges out of a state.
func (c *compiled) next(from model.State, edges *model.Edges) {
	size := len(from)
	var room [4]visit
	for _, v := range c.agenda.in(from, room[:0]) {
		i, b := v.block, &c.blocks[v.block]
		candidates := b.candidates(from, v.moves)
		most := bits.OnesCount64(candidates)
		count, end := len(edges.Moves), len(edges.Words)
		moves := slices.Grow(edges.Moves, most)[:count+most]
		words := slices.Grow(edges.Words, most*size)[:end+most*size]
		for ; candidates != 0; candidates &= candidates - 1 {
			index := bits.TrailingZeros64(candidates)
			m := &b.moves[index]
			if m.rest != accept && !c.tests.accepts(m.rest, from) {
				continue
			}
			if m.isGap {
				edges.Gaps = append(edges.Gaps, i*blockSize+index)
				continue
			}
			to := model.State(words[end : end+size])
			moves[count], count, end = i*blockSize+index, count+1, end+size
			if size == 1 {
				to[0] = from[0]&^m.first.clear | m.first.set
			} else {
				copy(to, from)
				m.first.apply(to)
				for _, p := range m.patches {
					p.apply(to)
				}
			}
			for j := range m.writes {
				w := &m.writes[j]
				w.targets[w.owner.read(from)].write(to, w.value.read(from))
			}
		}
		edges.Moves, edges.Words = moves[:count], words[:end]
	}
}

func (p patch) apply(s model.State) { s[p.word] = s[p.word]&^p.clear | p.set }

// candidates has a bit for each of the given moves that passes all its sieves.
func (b *block) candidates(s model.State, passing uint64) uint64 {
	for _, sieve := range b.sieves {
		passing &= sieve.passes[sieve.window.read(s)]
	}
	return passing
}

func (c *compiled) offersAny(s model.State) bool {
	var room [4]visit
	for _, v := range c.agenda.in(s, room[:0]) {
		b := &c.blocks[v.block]
		for candidates := b.candidates(s, v.moves); candidates != 0; candidates &= candidates - 1 {
			if c.tests.accepts(b.moves[bits.TrailingZeros64(candidates)].rest, s) {
				return true
			}
		}
	}
	return false
}
