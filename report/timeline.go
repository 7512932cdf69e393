package report

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"bmc/system/model"
)

type frame struct {
	Action string `json:"action"`
	Place  string `json:"place,omitempty"`
	Source string `json:"source,omitempty"`
	// Abstract is what the module that this one implements does meanwhile.
	Abstract string `json:"abstract,omitempty"`
	// Touches starts with the move's own lane, and goes on with the others that it changes.
	Touches []touch       `json:"touches"`
	Trees   map[int]*node `json:"trees"`
}

type touch struct {
	Lane    int      `json:"lane"`
	Changes []string `json:"changes"`
}

// The lanes of what belongs to no entity and no thread, and of the module that this one implements.
const sharedLane, abstractLane = "(shared)", "(abstract)"

// timeline writes a trace as the page's script reads it: the initial state, and a frame for each move. A state is a
// list of trees, and a frame has only the trees that differ from the frame before, so the page grows with the changes
// and not with the states. In a compact timeline each tree is an entity with its slots, which fit on a line.
func (s *stream) timeline(structured bool, answer model.Answer) {
	trace := answer.Witness
	names, lanes := lanesOf(trace), map[string]int{}
	for i, name := range names {
		lanes[name] = i
	}
	s.open(object{{"lanes", names}, {"loop", trace.Loop}, {"ending", ending(answer)}, {"compact", !structured}, {"refines", refines(trace)}}, "frames")

	treesAfter := variableTrees(trace.Initial)
	if !structured {
		treesAfter = entityTrees(trace.Initial)
	}
	trees := treesAfter(model.Step{})
	s.write(s.encode(frame{Action: "initial state", Touches: []touch{}, Trees: difference(nil, trees)}))
	for _, step := range trace.Steps {
		if !s.next() {
			return
		}
		before := trees
		trees = treesAfter(step)
		s.write(s.encode(frame{
			Action: action(step), Place: placeOf(step), Source: step.Source, Abstract: step.Abstract,
			Touches: touches(trace, step, lanes), Trees: difference(before, trees),
		}))
	}
	s.write([]byte("]}"))
}

func ownerLane(variable model.Binding) string {
	if variable.Abstract {
		return abstractLane
	}
	return cmp.Or(variable.Owner, sharedLane)
}

func laneOf(step model.Step) string { return cmp.Or(step.Lane, step.Thread, sharedLane) }

// lanesOf lists those who move or are changed in a trace, in the order of the state.
func lanesOf(trace *model.Trace) []string {
	var involved groups
	for _, step := range trace.Steps {
		involved.add(laneOf(step), step.Move)
		for _, change := range step.Changes {
			involved.add(ownerLane(trace.Initial[change.Index]), step.Move)
		}
		if step.Abstract != "" {
			involved.add(abstractLane, step.Move)
		}
	}
	place := map[string]int{sharedLane: 1, abstractLane: 2}
	for i, variable := range trace.Initial {
		place[variable.Owner] = i - len(trace.Initial) // before those who own nothing
	}
	lanes := each(involved.inOrder, func(g *group) string { return g.key })
	slices.SortStableFunc(lanes, func(a, b string) int { return place[a] - place[b] })
	return lanes
}

func touches(trace *model.Trace, step model.Step, lanes map[string]int) []touch {
	touched := []touch{{Lane: lanes[laneOf(step)], Changes: []string{}}}
	places := map[int]int{touched[0].Lane: 0}
	add := func(lane int, text string) {
		if _, seen := places[lane]; !seen {
			places[lane], touched = len(touched), append(touched, touch{Lane: lane})
		}
		touched[places[lane]].Changes = append(touched[places[lane]].Changes, excerpt(text, longestExcerpt))
	}
	if step.Abstract != "" {
		add(lanes[abstractLane], step.Abstract)
	}
	for _, change := range step.Changes {
		variable := trace.Initial[change.Index]
		if change.Old.Shape == model.Vacant || change.New.Shape == model.Vacant {
			add(lanes[ownerLane(variable)], ownName(variable)+" → "+valueText(change.New))
			continue
		}
		for _, text := range briefly(new(outliner).compare(ownName(variable), change.Old, change.New)) {
			add(lanes[ownerLane(variable)], text)
		}
	}
	return touched
}

// briefly lists the changes in a tree, each after the labels that lead to it.
func briefly(n *node) []string {
	switch n.Mark {
	case changed:
		return []string{n.Label + " → " + n.Text}
	case added:
		return []string{strings.TrimSuffix("+ "+n.Label+": "+n.Text, ": ")}
	case removed:
		return []string{"− " + n.Label}
	}
	var texts []string
	for _, child := range n.Children {
		for _, text := range briefly(child) {
			texts = append(texts, n.Label+" "+text)
		}
	}
	return texts
}

// variableTrees returns what takes the steps of a trace in turn, and outlines the state after each.
func variableTrees(state []model.Binding) func(model.Step) []*node {
	return func(step model.Step) []*node {
		before := state
		state = after(state, step)
		return outline(before, state)
	}
}

// entityTrees is like variableTrees, with a tree for each entity. It redraws only those that a step affects.
func entityTrees(initial []model.Binding) func(model.Step) []*node {
	const mostSlots = 24 // a wider entity takes several trees, so that a move redraws little of it
	var entities []*node
	type place struct{ entity, slot int }
	places, byOwner := make([]place, len(initial)), map[string]int{}
	for i, slot := range initial {
		entity, seen := byOwner[slot.Owner]
		if !seen || len(entities[entity].Children) == mostSlots {
			entity, entities = len(entities), append(entities, &node{Label: slot.Owner})
			byOwner[slot.Owner] = entity
		}
		places[i] = place{entity, len(entities[entity].Children)}
		entities[entity].Children = append(entities[entity].Children, &node{Label: ownName(slot), Text: valueText(slot.Value)})
	}
	redraw := func(trees []*node, change model.Change, slot node) {
		at := places[change.Index]
		entity := *trees[at.entity]
		entity.Children = slices.Clone(entity.Children)
		slot.Label, slot.Text = entity.Children[at.slot].Label, valueText(change.New)
		entity.Children[at.slot], trees[at.entity] = &slot, &entity
	}
	return func(step model.Step) []*node {
		marked := slices.Clone(entities)
		for _, change := range step.Changes {
			redraw(marked, change, node{Mark: changed, Old: valueText(change.Old)})
			redraw(entities, change, node{})
		}
		return marked
	}
}

// difference has the trees that differ from those before, and nil for each that is gone.
func difference(before, trees []*node) map[int]*node {
	differing := map[int]*node{}
	for i := range max(len(before), len(trees)) {
		if i >= len(trees) {
			differing[i] = nil
		} else if i >= len(before) || before[i] != trees[i] && !reflect.DeepEqual(before[i], trees[i]) {
			differing[i] = trees[i]
		}
	}
	return differing
}
