package grow

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// roll has the ways in which other names refer to each member.
type roll struct {
	names []string
	// numerals has the number in each name, or else the member's place from 1.
	numerals []string
}

var lastNumber = regexp.MustCompile(`^(.*?)([0-9]{1,9})([^0-9]*)$`)

// newRoll goes on from some names to a count of them: p1 and p2 lead to p3, and names without such a pattern to
// the stem with a number.
func newRoll(names []string, count int, stem string, taken map[string]bool) roll {
	r := roll{names: slices.Clone(names)}
	first, last, width := lastNumber.FindStringSubmatch(names[0]), 0, 0
	for _, name := range names {
		if match := lastNumber.FindStringSubmatch(name); first != nil && match != nil && match[1] == first[1] && match[3] == first[3] {
			value, _ := strconv.Atoi(match[2])
			r.numerals, last, width = append(r.numerals, match[2]), max(last, value), len(first[2])
		}
	}
	if len(r.numerals) < len(names) {
		r.numerals, first, last, width = nil, []string{1: stem, 3: ""}, len(names), 0
		for place := range names {
			r.numerals = append(r.numerals, strconv.Itoa(place+1))
		}
	}
	for len(r.names) < count {
		last++
		numeral := fmt.Sprintf("%0*d", width, last)
		if name := first[1] + numeral + first[3]; !taken[name] {
			r.names, r.numerals = append(r.names, name), append(r.numerals, numeral)
		}
	}
	return r
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// blankOut finds in a name the words that stand for members, and returns what is left of it. A word does not start or
// end between two characters that join.
func blankOut(name string, words map[string]int, joins func(rune) bool) (pattern string, members []int) {
	var edges []int
	previous := ' '
	for at, r := range name {
		if !joins(previous) || !joins(r) {
			edges = append(edges, at)
		}
		previous = r
	}
	edges = append(edges, len(name))
	for from := 0; from < len(edges)-1; {
		to := len(edges) - 1
		for ; to > from; to-- {
			if member, found := words[name[edges[from]:edges[to]]]; found {
				pattern, members = pattern+"\x00", append(members, without([]int{member}, members)...)
				break
			}
		}
		if to == from {
			to++
			pattern += name[edges[from]:edges[to]]
		}
		from = to
	}
	return pattern, members
}

// declared is a name that the model gives to something of some members.
type declared struct {
	members []int
	name    string
}

// naming has the declared names of a kind, and the pattern that they follow.
type naming struct {
	declared []declared
	pattern  []piece
}

// piece is some text, or a way to refer to the member at a place among a thing's members.
type piece struct {
	text  string
	place int
	form  func(r roll, member int) string
}

var forms = []func(roll, int) string{
	func(r roll, member int) string { return r.names[member] },
	func(r roll, member int) string { return strings.ToUpper(r.names[member]) },
	func(r roll, member int) string { return r.numerals[member] },
	func(_ roll, member int) string { return strconv.Itoa(member + 1) },
	func(_ roll, member int) string { return strconv.Itoa(member) },
}

// learn finds the pattern of the declared names. Where they have none, it is the first with the members after it.
func (n *naming) learn(r roll) {
	var rest []string
	for _, d := range n.declared {
		rest = append(rest, d.name)
	}
	tries := 10_000
	if n.match(r, rest, &tries) {
		return
	}
	n.pattern = []piece{{text: rest[0]}}
	for place := range n.declared[0].members {
		n.pattern = append(n.pattern, piece{text: "-"}, piece{place: place, form: forms[0]})
	}
}

// match extends the pattern so that it gives what is left of every name.
func (n *naming) match(r roll, rest []string, tries *int) bool {
	if rest[0] == "" {
		return strings.Join(rest, "") == ""
	}
	var candidates []piece
	for _, form := range forms {
		for place := range n.declared[0].members {
			candidates = append(candidates, piece{place: place, form: form})
		}
	}
	for _, next := range append(candidates, piece{text: rest[0][:1]}) {
		var after []string
		for i, d := range n.declared {
			left, fits := strings.CutPrefix(rest[i], next.spell(r, d.members))
			if !fits {
				break
			}
			after = append(after, left)
		}
		if len(after) == len(rest) && *tries > 0 {
			*tries--
			if n.pattern = append(n.pattern, next); n.match(r, after, tries) {
				return true
			}
			n.pattern = n.pattern[:len(n.pattern)-1]
		}
	}
	return false
}

func (p piece) spell(r roll, members []int) string {
	if p.form == nil {
		return p.text
	}
	return p.form(r, members[p.place])
}

// name is the declared name for some members, or else the one that the pattern gives, and whether it is new.
func (n *naming) name(r roll, members []int) (name string, isNew bool) {
	if at := slices.IndexFunc(n.declared, func(d declared) bool { return slices.Equal(d.members, members) }); at >= 0 {
		return n.declared[at].name, false
	}
	for _, p := range n.pattern {
		name += p.spell(r, members)
	}
	return name, true
}
