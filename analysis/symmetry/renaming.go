package symmetry

import (
	"encoding/binary"
	"maps"
	"slices"

	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// renaming is a permutation of members, given by those that it moves.
type renaming map[int]int

func swap(a, b int) renaming { return renaming{a: b, b: a} }

// generators returns renamings from which every permutation of a class can be composed.
func generators(class []int) []renaming {
	if len(class) < 2 {
		return nil
	}
	all := []renaming{swap(class[0], class[1])}
	if len(class) > 2 {
		rotation := renaming{}
		for i, member := range class {
			rotation[member] = class[(i+1)%len(class)]
		}
		all = append(all, rotation)
	}
	return all
}

func (r renaming) of(member int) int {
	if image, moved := r[member]; moved {
		return image
	}
	return member
}

// tagged finds slots, or the values of one sort, by their tags.
type tagged struct {
	tags  []model.Tag
	index map[string]int
}

func tagKey(key []byte, tag model.Tag, r renaming) []byte {
	key = binary.AppendUvarint(key, uint64(len(tag.Members)))
	for _, member := range tag.Members {
		key = binary.AppendVarint(key, int64(r.of(member)))
	}
	return append(key, tag.Kind...)
}

// newTagged indexes tags, and reports whether those with members are distinct.
func newTagged(tags []model.Tag) (*tagged, bool) {
	t := &tagged{tags: tags, index: map[string]int{}}
	for i, tag := range tags {
		key := string(tagKey(nil, tag, nil))
		if _, twice := t.index[key]; twice && len(tag.Members) > 0 {
			return nil, false
		}
		t.index[key] = i
	}
	return t, true
}

// image returns where a renaming takes the i-th item, and whether there is such a one.
func (t *tagged) image(i int, r renaming) (int, bool) {
	if len(t.members(i)) == 0 {
		return i, true
	}
	var buffer [64]byte
	image, ok := t.index[string(tagKey(buffer[:0], t.tags[i], r))]
	return image, ok
}

func (t *tagged) members(i int) []int {
	if t == nil || i >= len(t.tags) {
		return nil
	}
	return t.tags[i].Members
}

// structure is a System indexed so that trying a renaming costs no more than what it touches.
type structure struct {
	system *flat.System
	slots  *tagged
	values map[*term.Sort]*tagged
	// slotValues takes the place of values in a presumed symmetry.
	slotValues []*tagged
	// moveOf finds the first move with a given guard and updates, and first has that for each move.
	moveOf map[string]int
	first  []int
	// mentions has the members in each move's terms, in order.
	mentions [][]int
	// slotsOf, valuesOf and movesOf have what mentions each member.
	slotsOf, movesOf map[int][]int
	valuesOf         map[int][]value
	// sizes has the distinct numbers of values of the slots of each sort.
	sizes map[*term.Sort][]int
}

type value struct {
	sort  *term.Sort
	index int
}

// newStructure returns nil if the System's tags make no sense.
func newStructure(system *flat.System) *structure {
	s := &structure{system: system, values: map[*term.Sort]*tagged{}, moveOf: map[string]int{}, slotsOf: map[int][]int{},
		movesOf: map[int][]int{}, valuesOf: map[int][]value{}, sizes: map[*term.Sort][]int{}}
	var slotTags []model.Tag
	for i, slot := range system.Slots {
		slotTags = append(slotTags, slot.Tag)
		for _, member := range slot.Tag.Members {
			s.slotsOf[member] = append(s.slotsOf[member], i)
		}
		if sort := slot.Var.Sort; !slices.Contains(s.sizes[sort], slot.Var.Size()) {
			s.sizes[sort] = append(s.sizes[sort], slot.Var.Size())
		}
	}
	var ok bool
	if s.slots, ok = newTagged(slotTags); !ok {
		return nil
	}
	for sort, tags := range system.Source.ValueTags {
		if s.values[sort], ok = newTagged(tags); !ok || sort.Kind != term.KindEnum || len(tags) > sort.Size {
			return nil
		}
		for i, tag := range tags {
			for _, member := range tag.Members {
				s.valuesOf[member] = append(s.valuesOf[member], value{sort, i})
			}
		}
	}
	for i, move := range system.Moves {
		key := moveKey(move.Guard, move.Updates)
		if _, twice := s.moveOf[key]; !twice {
			s.moveOf[key] = i
		}
		s.first, s.mentions = append(s.first, s.moveOf[key]), append(s.mentions, s.mentionedBy(&move))
		for _, member := range s.mentions[i] {
			s.movesOf[member] = append(s.movesOf[member], i)
		}
	}
	return s
}

func moveKey(guard *term.Term, updates []model.Update) string {
	key := binary.AppendUvarint(nil, uint64(guard.ID))
	for _, update := range updates {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(update.Slot)), uint64(update.Value.ID))
	}
	return string(key)
}

func (s *structure) mentionedBy(move *flat.Move) []int {
	var members []int
	roots := []*term.Term{move.Guard}
	for _, update := range move.Updates {
		members, roots = append(members, s.slots.members(update.Slot)...), append(roots, update.Value)
	}
	term.Walk(func(t *term.Term) bool {
		switch slot, isSlot := s.system.SlotOf(t); {
		case isSlot:
			members = append(members, s.slots.members(slot)...)
		case t.IsConst():
			members = append(members, s.values[t.Sort].members(int(t.Value))...)
		case t.Op == term.OpCase:
			for i := range t.Args[1:] {
				members = append(members, s.values[t.Args[0].Sort].members(i)...)
			}
		}
		return true
	}, roots...)
	slices.Sort(members)
	return slices.Compact(members)
}

// permutes reports whether a renaming permutes the slots and the values.
func (s *structure) permutes(r renaming) bool {
	for member := range r {
		for _, v := range s.valuesOf[member] {
			image, ok := s.values[v.sort].image(v.index, r)
			if !ok || slices.ContainsFunc(s.sizes[v.sort], func(size int) bool { return v.index < size != (image < size) }) {
				return false
			}
		}
		for _, slot := range s.slotsOf[member] {
			image, ok := s.slots.image(slot, r)
			if from, to := s.system.Slots[slot].Var, s.system.Slots[image].Var; !ok || from.Sort != to.Sort || from.Size() != to.Size() {
				return false
			}
		}
	}
	return true
}

// rewriter applies to terms a renaming that permutes the slots and values.
func (s *structure) rewriter(r renaming) *term.Rewriter {
	terms := s.system.Terms
	var rewriter *term.Rewriter
	rewriter = term.NewRewriter(terms, func(t *term.Term) *term.Term {
		switch slot, isSlot := s.system.SlotOf(t); {
		case isSlot:
			image, _ := s.slots.image(slot, r)
			return s.system.Slots[image].Var
		case t.IsConst():
			image, _ := s.values[t.Sort].image(int(t.Value), r)
			return terms.Const(t.Sort, uint64(image))
		case t.Op == term.OpCase:
			branches := make([]*term.Term, len(t.Args)-1)
			for i, branch := range t.Args[1:] {
				image, _ := s.values[t.Args[0].Sort].image(i, r)
				branches[image] = rewriter.Rewrite(branch)
			}
			return terms.Case(rewriter.Rewrite(t.Args[0]), branches...)
		}
		return nil
	})
	return rewriter
}

// moveImage returns the move that a renaming turns a move into, and whether there is one.
func (s *structure) moveImage(move int, r renaming, rewriter *term.Rewriter) (int, bool) {
	updates := slices.Clone(s.system.Moves[move].Updates)
	for i, update := range updates {
		updates[i].Slot, _ = s.slots.image(update.Slot, r)
		updates[i].Value = rewriter.Rewrite(update.Value)
	}
	slices.SortFunc(updates, func(a, b model.Update) int { return a.Slot - b.Slot })
	image, ok := s.moveOf[moveKey(rewriter.Rewrite(s.system.Moves[move].Guard), updates)]
	return image, ok
}

// moveImages returns the image of each move that mentions a renamed member, or nil if the renaming is no
// symmetry: if it does not map the slots, the values, the set of moves and the initial states to themselves.
func (s *structure) moveImages(r renaming) map[int]int {
	if !s.permutes(r) {
		return nil
	}
	images, rewriter := map[int]int{}, s.rewriter(r)
	for _, member := range slices.Sorted(maps.Keys(r)) {
		for _, move := range s.movesOf[member] {
			if _, done := images[move]; done {
				continue
			}
			image, ok := s.moveImage(move, r, rewriter)
			if !ok {
				return nil
			}
			images[move] = image
		}
	}
	if rewriter.Rewrite(s.system.Init) != s.system.Init {
		return nil
	}
	return images
}
