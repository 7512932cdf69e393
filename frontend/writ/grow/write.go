package grow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bmc/frontend/writ/sexpr"
	"bmc/frontend/writ/world"
	"bmc/system/source"
)

// maxSize is the most atoms and lists that growing may write.
const maxSize = 3_000_000

// Grown is a model written out for some number of members.
type Grown struct {
	Entries []sexpr.Entry

	*Plan
	pool []int
	roll roll
	// names has the name of each thing, and owners the thing that each entity or value is, by type and name.
	names  map[string]string
	owners map[[2]string]thing
}

// At writes the model for a number of members, which is at least the declared one.
func (p *Plan) At(members int) (*Grown, error) {
	size := 0.0
	for _, b := range p.belongings {
		size += p.size(b.orbit, members)
	}
	for _, m := range p.moves {
		size += p.size(m.orbit, members)
	}
	if size > maxSize {
		return nil, source.Diagnostics{{Message: fmt.Sprintf(
			"with %d members of %s the model is past the limit on growth, %d atoms and lists", members, p.grown.Name, maxSize)}}
	}
	g := &Grown{Plan: p, pool: upTo(members), roll: p.roll(members), names: map[string]string{}, owners: map[[2]string]thing{}}
	schema, instance := g.declarations()
	for _, d := range []sexpr.Datum{schema, instance, sexpr.List("use", schema.Items[1]), sexpr.List("initial", instance.Items[1])} {
		g.Entries = append(g.Entries, sexpr.Entry{Datum: d})
	}
	g.writeMoves()
	return g, nil
}

// christen names a thing. A new name that is taken already gets a prime.
func (g *Grown) christen(t thing, used map[string]bool) string {
	name, isNew := t.kind.name(g.roll, t.members)
	for isNew && used[name] {
		name += "'"
	}
	used[name], g.names[fmt.Sprint(t.kind.id, t.members)] = true, name
	return name
}

func (g *Grown) name(t thing) string { return g.names[fmt.Sprint(t.kind.id, t.members)] }

// highest orders copies so that all that is about one member stands together.
func highest(members []int) int { return slices.Max(append([]int{-1}, members...)) }

func (g *Grown) declarations() (schema, instance sexpr.Datum) {
	type clause struct {
		*part
		of *world.Type
	}
	var clauses []clause
	used := maps.Clone(g.taken)
	for _, e := range g.entities {
		if g.things[e].kind == nil {
			clauses = append(clauses, clause{g.declaration(e), e.of})
		}
	}
	values := map[*world.Type]map[string]bool{}
	for _, b := range g.belongings {
		names := used
		if !b.of.Open {
			if values[b.of] == nil {
				values[b.of] = map[string]bool{}
				for _, value := range b.of.Members {
					values[b.of][value] = true
				}
			}
			names = values[b.of]
		}
		for choice := range g.choices(b.orbit, g.pool) {
			c := clause{g.copyOf(b.orbit, choice, same, g.pool), b.of}
			g.owners[[2]string{b.of.Name, g.christen(c.items[0].thing, names)}], clauses = c.items[0].thing, append(clauses, c)
		}
	}
	slices.SortStableFunc(clauses, func(a, b clause) int { return highest(a.items[0].members) - highest(b.items[0].members) })

	schema, instance = *g.world.Schema, *g.world.Instance
	schema.Items, instance.Items = slices.Clone(schema.Items), slices.Clone(instance.Items[:3])
	listed := map[string][]sexpr.Datum{}
	for _, c := range clauses {
		if d := c.datum(g.name); c.of.Open {
			instance.Items = append(instance.Items, d)
		} else if values[c.of] != nil {
			listed[c.of.Name] = append(listed[c.of.Name], d.Items[1])
		}
	}
	for i, item := range schema.Items {
		if item.Head() == "type" && listed[item.Items[1].Text] != nil {
			schema.Items[i] = sexpr.List("type", item.Items[1], sexpr.Datum{IsList: true, Items: listed[item.Items[1].Text]})
		}
	}
	return schema, instance
}

// writeMoves writes the declared moves in their places, so that they keep their numbers, and then the new ones.
func (g *Grown) writeMoves() {
	type placed struct {
		moveCopy
		place int
	}
	var all []placed
	places, used := map[string]int{}, map[string]bool{}
	for i, c := range g.copies {
		places[fmt.Sprint(c.of.kind.id, c.choice)] = i
	}
	for _, o := range g.moves {
		for choice := range g.choices(o.orbit, g.pool) {
			place, isDeclared := places[fmt.Sprint(o.kind.id, choice)]
			if isDeclared {
				used[g.world.Moves[place].Name] = true
			} else {
				place = len(g.copies) + highest(choice)
			}
			all = append(all, placed{moveCopy{o, choice}, place})
		}
	}
	slices.SortStableFunc(all, func(a, b placed) int { return cmp.Compare(a.place, b.place) })
	for _, c := range all {
		o := c.of
		body := g.copyOf(o.orbit, c.choice, same, g.pool)
		if when := body.items[0]; len(when.items[0].items) == 1 {
			when.items = when.items[0].items
		}
		when, do := body.items[0].datum(g.name), body.items[1].datum(g.name)
		if o.first.IsGap {
			message, _ := o.message.name(g.roll, c.choice)
			do.Items = append(do.Items, sexpr.List("gap", sexpr.Atom(message)))
		}
		entry, origin := sexpr.Entry{Datum: sexpr.List("transition", when, do)}, o.first
		if c.place < len(g.copies) {
			origin = g.world.Moves[c.place]
			entry.Call = origin.Call
		} else if origin.Unnamed && origin.Call != nil {
			entry.Call = new(g.call(*origin.Call, o.chosen, c.choice))
		}
		if !origin.Unnamed {
			entry.Items = slices.Insert(entry.Items, 1, sexpr.Atom(g.christen(thing{o.kind, c.choice}, used)))
		}
		entry.Pos = origin.Text.Site()
		g.Entries = append(g.Entries, entry)
	}
}

// call is the call of a form as it would be written for other members. It serves only as a label.
func (g *Grown) call(d sexpr.Datum, from, to []int) sexpr.Datum {
	d.Items = slices.Clone(d.Items)
	for i := range d.Items {
		d.Items[i] = g.call(d.Items[i], from, to)
	}
	root, _, _ := strings.Cut(d.Text, ".")
	for _, b := range g.belongings {
		if t, found := g.owners[[2]string{b.of.Name, root}]; found && len(without(t.members, from)) == 0 {
			d.Text = g.name(t.renamed(renaming(from, to, same))) + d.Text[len(root):]
			break
		}
	}
	return d
}
