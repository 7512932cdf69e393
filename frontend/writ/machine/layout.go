package machine

import (
	"math/bits"

	"bmc/frontend/writ/world"
	"bmc/system/model"
)

// windowWidth is the number of bits that one table look-up covers.
const windowWidth = 8

// field says where a value is: in some bits of a word, or, with an empty mask, in the constant.
type field struct {
	word, shift    uint32
	mask, constant uint32
}

func (f field) read(s model.State) uint32 { return uint32(s[f.word]>>(f.shift&63))&f.mask | f.constant }

func (f field) write(s model.State, value uint32) {
	s[f.word] = s[f.word]&^(uint64(f.mask)<<(f.shift&63)) | uint64(value&f.mask)<<(f.shift&63)
}

// window is eight bits of a word that hold some neighbouring slots whole.
type window struct{ word, shift uint32 }

func (w window) read(s model.State) uint8 { return uint8(s[w.word] >> (w.shift & 63)) }

// layout packs slots into words in their order, none across two words.
type layout struct {
	words  int
	fields []field // by slot
	// windows has each slot's window. It means nothing for a slot that is too wide for one.
	windows []window
	// steps has, for each arrow, the field of each member of its owner, and then the answer for no member.
	steps map[*world.Arrow][]field
}

func newLayout(w *world.World) *layout {
	l := &layout{fields: make([]field, len(w.Slots)), windows: make([]window, len(w.Slots)), steps: map[*world.Arrow][]field{}}
	var word, shift uint32
	var current window
	for i, slot := range w.Slots {
		width := uint32(bits.Len(uint(slot.Arrow.Size() - 1)))
		if width == 0 {
			continue
		}
		if shift+width > 64 {
			word, shift = word+1, 0
		}
		if current.word != word || shift+width > current.shift+windowWidth {
			current = window{word, shift}
		}
		l.fields[i], l.windows[i] = field{word: word, shift: shift, mask: 1<<width - 1}, current
		shift += width
	}
	l.words = int(word) + 1
	for _, t := range w.Types {
		for _, arrow := range t.Arrows {
			step := make([]field, t.Vacant()+1)
			for member := range t.Members {
				if arrow.Fixed {
					step[member].constant = uint32(arrow.Initial[member])
				} else {
					step[member] = l.fields[arrow.Slots[member]]
				}
			}
			step[t.Vacant()].constant = uint32(arrow.Target.Vacant())
			l.steps[arrow] = step
		}
	}
	return l
}

// path is a chain, compiled: a field, and then a step for each further arrow.
type path struct {
	start field
	steps [][]field
}

func (p *path) read(s model.State) uint32 {
	value := p.start.read(s)
	for _, step := range p.steps {
		value = step[value].read(s)
	}
	return value
}

// path compiles what world.Chain.Wired returns.
func (l *layout) path(value int, arrows []*world.Arrow) path {
	if len(arrows) == 0 {
		return path{start: field{constant: uint32(value)}}
	}
	p := path{start: l.steps[arrows[0]][value]}
	for _, arrow := range arrows[1:] {
		p.steps = append(p.steps, l.steps[arrow])
	}
	return p
}
