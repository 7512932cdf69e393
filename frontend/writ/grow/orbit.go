package grow

import (
	"errors"
	"iter"
	"slices"
)

// mostChosen is the most members that one part may single out.
const mostChosen = 6

var (
	errTwoWays = errors.New("two ways")
	errTooMany = errors.New("too many")
)

// orbit is a part that has a copy for each way of choosing the members that it singles out.
type orbit struct {
	chosen []int
	body   *part
	// twins has the orders of the chosen members that give the same copy.
	twins [][]int
}

// orbitOf reads a part as singling out some members of a pool, and repeating itself for the rest if it names them.
func (p *Plan) orbitOf(body *part, pool []int) (o *orbit, err error) {
	o = &orbit{chosen: body.named(pool), body: body}
	if len(o.chosen) == len(pool) {
		others := p.treatedAlike(body, pool)
		if others == nil {
			return nil, errTwoWays
		}
		o.chosen = without(pool, others)
		if o.body, err = p.repeat(body, others); err != nil {
			return nil, err
		}
	} else if p.isRing && len(o.chosen) > 0 {
		if o.chosen = arc(o.chosen, len(pool)); o.chosen == nil {
			return nil, errTwoWays
		}
	}
	if p.isRing {
		return o, nil
	}
	if len(o.chosen) > mostChosen {
		return nil, errTooMany
	}
	key := body.key(same)
	for order := range arrangements(upTo(len(o.chosen)), len(o.chosen)) {
		if !slices.IsSorted(order) && body.key(renaming(o.chosen, pick(o.chosen, order), same)) == key {
			o.twins = append(o.twins, order)
		}
	}
	return o, nil
}

// treatedAlike is the one set of two or more members that a part does not tell apart, or nil. In a ring that can
// only be all of them.
func (p *Plan) treatedAlike(body *part, pool []int) []int {
	key := body.key(same)
	if p.isRing {
		if body.key(func(member int) int { return (member + 1) % len(pool) }) != key {
			return nil
		}
		return pool
	}
	var classes [][]int
	for _, member := range pool {
		at := slices.IndexFunc(classes, func(class []int) bool {
			return body.key(renaming([]int{member, class[0]}, []int{class[0], member}, same)) == key
		})
		if at >= 0 {
			classes[at] = append(classes[at], member)
		} else if classes = append(classes, []int{member}); len(classes) > mostChosen+1 {
			return nil
		}
	}
	if classes = slices.DeleteFunc(classes, func(class []int) bool { return len(class) < 2 }); len(classes) != 1 {
		return nil
	}
	return classes[0]
}

// repeat finds the repetitions in a part that treats a pool of members alike.
func (p *Plan) repeat(body *part, pool []int) (*part, error) {
	if len(body.named(pool)) == 0 {
		return body, nil
	}
	if !body.isList || body.text == "is" {
		return nil, errTwoWays
	}
	result, covered := *body, map[string]bool{}
	result.items = nil
	for _, item := range body.items {
		if covered[item.key(same)] {
			continue
		}
		if !body.isBag() || len(item.named(pool)) == 0 {
			inner, err := p.repeat(item, pool)
			if err != nil {
				return nil, err
			}
			result.items = append(result.items, inner)
			continue
		}
		o, err := p.orbitOf(item, pool)
		if err != nil {
			return nil, err
		}
		if len(o.chosen) == 0 {
			result.items = append(result.items, o.body)
			continue
		}
		// Two of three may be any two, or all but one, or a majority, unless they are the ends of a link.
		linked := p.isRing || len(o.chosen) == 1
		item.walk(func(q *part) { linked = linked || len(without(o.chosen, q.members)) == 0 })
		if !linked && len(o.chosen)+1 == len(pool) {
			return nil, errTwoWays
		}
		for choice := range p.choices(o, pool) {
			covered[p.copyOf(o, choice, same, pool).key(same)] = true
		}
		result.repeated = append(result.repeated, o)
	}
	return &result, nil
}

// arc orders some members of a ring along the shortest stretch of it that holds them, with those between them. It
// returns nil if there are two such stretches.
func arc(members []int, size int) (stretch []int) {
	var widest, start, ties int
	for i, member := range members {
		switch gap := (member-members[(i+len(members)-1)%len(members)]+size-1)%size + 1; {
		case gap > widest:
			widest, start, ties = gap, member, 0
		case gap == widest:
			ties++
		}
	}
	for i := 0; ties == 0 && i <= size-widest; i++ {
		stretch = append(stretch, (start+i)%size)
	}
	return stretch
}

// choices lists the ways to choose an orbit's members from a pool that give different copies.
func (p *Plan) choices(o *orbit, pool []int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if p.isRing && len(o.chosen) > 0 {
			for start := range pool {
				choice := make([]int, len(o.chosen))
				for i := range choice {
					choice[i] = (start + i) % len(pool)
				}
				if !yield(choice) {
					return
				}
			}
			return
		}
		for choice := range arrangements(pool, len(o.chosen)) {
			isLess := func(order []int) bool { return slices.Compare(pick(choice, order), choice) < 0 }
			if !slices.ContainsFunc(o.twins, isLess) && !yield(choice) {
				return
			}
		}
	}
}

// copyOf is an orbit's copy for a choice from a pool. The members that were singled out around it go where outer says.
func (p *Plan) copyOf(o *orbit, choice []int, outer func(int) int, pool []int) *part {
	var rest []int
	var write func(*part) *part
	to := renaming(o.chosen, choice, outer)
	write = func(body *part) *part {
		result := *body
		result.thing, result.items, result.repeated = body.renamed(to), make([]*part, len(body.items)), nil
		for i, item := range body.items {
			result.items[i] = write(item)
		}
		for _, inner := range body.repeated {
			if rest == nil {
				rest = without(pool, choice)
			}
			for others := range p.choices(inner, rest) {
				result.items = append(result.items, p.copyOf(inner, others, to, rest))
			}
		}
		return &result
	}
	return write(o.body)
}

// size is at least the number of atoms and lists in all of an orbit's copies.
func (p *Plan) size(o *orbit, members int) (size float64) {
	o.body.walk(func(q *part) {
		size++
		for _, inner := range q.repeated {
			size += p.size(inner, members)
		}
	})
	for i := range o.chosen {
		if i == 0 || !p.isRing {
			size *= float64(members - i)
		}
	}
	return size / float64(1+len(o.twins))
}

// renaming takes some members to others, and the rest where outer does.
func renaming(from, to []int, outer func(int) int) func(int) int {
	return func(member int) int {
		if at := slices.Index(from, member); at >= 0 {
			return to[at]
		}
		return outer(member)
	}
}

// arrangements lists the sequences of so many different members of a pool.
func arrangements(pool []int, count int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if count == 0 {
			yield(nil)
			return
		}
		for start := range arrangements(pool, count-1) {
			for _, member := range pool {
				if !slices.Contains(start, member) && !yield(append(slices.Clip(start), member)) {
					return
				}
			}
		}
	}
}

func upTo(count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return all
}

func pick(members, order []int) []int {
	picked := make([]int, len(order))
	for i, at := range order {
		picked[i] = members[at]
	}
	return picked
}

func without(pool, some []int) []int {
	return slices.DeleteFunc(slices.Clone(pool), func(member int) bool { return slices.Contains(some, member) })
}
