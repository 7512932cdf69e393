package grow

import (
	"slices"

	"bmc/frontend/writ/sexpr"
	"bmc/frontend/writ/world"
	"bmc/system/source"
)

// Claims extends the fairness lists and accepts of a checked claims file to the new moves. Guards stay as they are.
func (g *Grown) Claims(entries []sexpr.Entry) (grown []sexpr.Entry, err error) {
	accepted := map[string][]sexpr.Datum{}
	var laws []sexpr.Datum
	for _, entry := range entries {
		if entry.Head() == "accept" {
			for _, law := range entry.Items[2:] {
				if accepted[law.Text] == nil {
					laws = append(laws, law)
				}
				accepted[law.Text] = append(accepted[law.Text], entry.Items[1])
			}
			continue
		}
		if entry.Head() == "property" {
			if entry.Datum, err = g.fairness(entry.Datum, 0); err != nil {
				return nil, err
			}
		}
		grown = append(grown, entry)
	}
	for _, law := range laws {
		moves, err := g.cover(accepted[law.Text])
		if err != nil {
			return nil, err
		}
		for _, move := range moves {
			grown = append(grown, sexpr.Entry{Datum: sexpr.List("accept", move, law)})
		}
	}
	return grown, nil
}

// fairness extends the lists that stand two levels down in a property.
func (g *Grown) fairness(d sexpr.Datum, depth int) (_ sexpr.Datum, err error) {
	d.Items = slices.Clone(d.Items)
	if depth == 2 && (d.Head() == "fair" || d.Head() == "weak-fair") {
		moves, err := g.cover(d.Items[1:])
		d.Items = append(d.Items[:1], moves...)
		return d, err
	}
	for i := 0; depth < 2 && i < len(d.Items) && err == nil; i++ {
		d.Items[i], err = g.fairness(d.Items[i], depth+1)
	}
	return d, err
}

// cover reads the copies of each move in a list as a part, so that they are repeated if they are there for everyone.
func (g *Grown) cover(names []sexpr.Datum) (moves []sexpr.Datum, err error) {
	indices := map[string]int{}
	for i, move := range g.world.Moves {
		if !move.Unnamed {
			indices[move.Name] = i
		}
	}
	listed := map[*moveOrbit][]int{}
	var firsts []sexpr.Datum
	for _, name := range names {
		index, exists := indices[name.Text]
		if !exists {
			moves = append(moves, name)
			continue
		}
		o := g.copies[index].of
		if listed[o] == nil {
			firsts = append(firsts, name)
		}
		if !slices.Contains(listed[o], index) {
			listed[o] = append(listed[o], index)
		}
	}
	for _, first := range firsts {
		o := g.copies[indices[first.Text]].of
		choices, isClear := g.extend(o, listed[o])
		if !isClear {
			return nil, source.Diagnostics{g.refuse(&first, 0, "this list has some copies of %s and not others, "+
				"so it does not say which of the new ones it has; list them all", first.Text).Diagnostic}
		}
		for _, choice := range choices {
			first.Text = g.name(thing{o.kind, choice})
			moves = append(moves, first)
		}
	}
	return moves, nil
}

// extend lists the copies of a move that some declared ones stand for, and reports whether that is clear.
func (g *Grown) extend(o *moveOrbit, listed []int) (choices [][]int, isClear bool) {
	if len(listed) == len(o.kind.declared) {
		return slices.Collect(g.choices(o.orbit, g.pool)), true
	}
	bag, pool := list("and"), upTo(len(g.order))
	for _, index := range listed {
		bag.items = append(bag.items, &part{thing: thing{o.kind, g.copies[index].choice}})
	}
	if len(bag.named(pool)) == len(pool) {
		whole, err := g.orbitOf(bag, pool)
		if err != nil {
			return nil, false
		}
		bag = g.copyOf(whole, whole.chosen, same, g.pool)
	}
	for _, item := range bag.items {
		if choices = append(choices, item.members); g.name(item.thing) == "" {
			return nil, false
		}
	}
	return choices, true
}

// NamesAll reports whether a guard names every declared member.
func (p *Plan) NamesAll(guard *world.Guard) bool {
	return len(p.guard(guard, nil).named(upTo(len(p.order)))) == len(p.order)
}
