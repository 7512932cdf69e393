package grow

import (
	"fmt"
	"slices"
	"strings"

	"bmc/frontend/writ/sexpr"
)

// kind is a sort of name of which there is one for each way of choosing some members: the members themselves,
// their mailboxes, the links between them, or the copies of a move.
type kind struct {
	id int
	// unordered says that there is one for each set of members, and not for each order of them.
	unordered bool
	naming
}

// thing is a name, by what it belongs to. One that belongs to nobody has no kind.
type thing struct {
	kind    *kind
	members []int
}

func (t thing) renamed(to func(int) int) thing {
	members := make([]int, len(t.members))
	for i, member := range t.members {
		members[i] = to(member)
	}
	if t.kind != nil && t.kind.unordered {
		slices.Sort(members)
	}
	return thing{t.kind, members}
}

// part is a piece of text that knows which members it names. An atom is the name of its thing, if it has one, and
// then its text. A list has its head as its text.
type part struct {
	thing
	text   string
	isList bool
	items  []*part
	// repeated has further items, each of which stands for a copy for every choice of other members.
	repeated []*orbit

	// stage orders effects that may write one slot. strays marks one whose target is found through state, and reads
	// one whose value may have no answer.
	stage         int
	strays, reads bool
}

func atom(text string) *part { return &part{text: text} }

func list(head string, items ...*part) *part { return &part{text: head, isList: true, items: items} }

// isBag reports whether a part is a list whose items may come in any number and order.
func (p *part) isBag() bool { return p.isList && (p.text == "and" || p.text == "or" || p.text == "do") }

func same(member int) int { return member }

// key is equal for parts that say the same once the first has its members renamed.
func (p *part) key(to func(int) int) string {
	if !p.isList {
		if p.kind == nil {
			return fmt.Sprintf("%q", p.text)
		}
		return fmt.Sprintf("%d%v%q", p.kind.id, p.renamed(to).members, p.text)
	}
	keys := make([]string, len(p.items))
	for i, item := range p.items {
		keys[i] = item.key(to)
	}
	if p.isBag() || p.text == "is" {
		slices.Sort(keys)
		keys = slices.Compact(keys)
	}
	return fmt.Sprintf("(%q%d %s)", p.text, p.stage, strings.Join(keys, " "))
}

// walk visits a part and all that is in it, other than repetitions.
func (p *part) walk(visit func(*part)) {
	visit(p)
	for _, item := range p.items {
		item.walk(visit)
	}
}

// named lists, in order, the members of a sorted pool that a part names.
func (p *part) named(pool []int) (members []int) {
	p.walk(func(q *part) {
		for _, member := range q.members {
			if _, found := slices.BinarySearch(pool, member); found {
				members = append(members, member)
			}
		}
	})
	slices.Sort(members)
	return slices.Compact(members)
}

// datum writes a part that has no repetitions.
func (p *part) datum(name func(thing) string) sexpr.Datum {
	if !p.isList {
		if p.kind == nil {
			return sexpr.Atom(p.text)
		}
		return sexpr.Atom(name(p.thing) + p.text)
	}
	d := sexpr.Datum{IsList: true, Items: make([]sexpr.Datum, 1, 1+len(p.items))}
	d.Items[0].Text = p.text
	for _, item := range slices.SortedStableFunc(slices.Values(p.items), func(a, b *part) int { return a.stage - b.stage }) {
		d.Items = append(d.Items, item.datum(name))
	}
	return d
}
