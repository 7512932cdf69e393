package family

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// draft is a model being written. Its templates have $-blanks, which come with their fillings in pairs.
type draft struct {
	random *rand.Rand // nil keeps the natural names and order
	taken  map[string]bool

	schema          string
	entities, moves []string
	// first names the entity that a question singles out as $first.
	first string
}

func newDraft(seed uint64) *draft {
	d := &draft{taken: map[string]bool{}}
	if seed != 0 {
		d.random = rand.New(rand.NewPCG(seed, 0))
	}
	return d
}

func (d *draft) name(natural string) string {
	if d.random == nil {
		return natural
	}
	for {
		if name := fmt.Sprintf("%c%d", 'a'+d.random.IntN(26), 1e6+d.random.IntN(9e6)); !d.taken[name] {
			d.taken[name] = true
			return name
		}
	}
}

func (d *draft) names(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = d.name(fmt.Sprint(prefix, i+1))
	}
	return names
}

func fill(template string, blanks ...string) string {
	return strings.NewReplacer(blanks...).Replace(template)
}

// each fills $each with every name in turn.
func each(template string, names []string) string {
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = strings.ReplaceAll(template, "$each", name)
	}
	return strings.Join(parts, " ")
}

func (d *draft) entity(template string, blanks ...string) {
	d.entities = append(d.entities, fill(template, blanks...))
}

// move is a transition's name, the conjuncts of its guard, and its effects.
type move struct{ name, when, do string }

func (d *draft) add(moves []move, blanks ...string) {
	for _, m := range moves {
		d.moves = append(d.moves, fill("(transition "+m.name+"\n  (when (and "+m.when+"))\n  (do "+m.do+"))", blanks...))
	}
}

func (d *draft) model() string {
	if d.random != nil {
		for _, list := range [][]string{d.entities, d.moves} {
			d.random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		}
	}
	return fmt.Sprintf("(load \"stdlib.writ\")\n\n(schema system%s)\n\n(instance outset system\n  %s)\n\n(use system)\n(initial outset)\n\n%s\n",
		strings.ReplaceAll(d.schema, "\t\t", "  "), strings.Join(d.entities, "\n  "), strings.Join(d.moves, "\n"))
}

func (d *draft) claims(questions []Question) string {
	var text strings.Builder
	text.WriteString("(load \"stdlib.writ\")\n\n")
	for _, q := range questions {
		fmt.Fprintf(&text, "(property %s \"\"\n  (%s %s))\n", q.Name, q.Modality, fill(q.goal, "$first", d.first))
	}
	return text.String()
}
