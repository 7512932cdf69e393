package report

import (
	"cmp"
	"slices"
	"strconv"

	"bmc/system/model"
)

// An outline shows a structured state as trees: a function by its keys, a record by its fields, and a REF's cell
// below the first reference to it. Changes are marked by comparing each variable and each cell with its own
// earlier value, so a subtree that only moved is not marked.

// mark is what a step did to a node.
type mark string

const (
	same    mark = ""
	changed mark = "changed"
	added   mark = "added"
	removed mark = "removed"
)

// node is a line of an outline, with the lines below it. The page reads it as JSON.
type node struct {
	Label string `json:"label"`
	// Text is the value, or empty where the children spell it out. Old is the text before a change.
	Text     string  `json:"text,omitempty"`
	Old      string  `json:"old,omitempty"`
	Mark     mark    `json:"mark,omitempty"`
	Children []*node `json:"children,omitempty"`
	// Abstract marks a tree of the module that this one implements.
	Abstract bool `json:"abstract,omitempty"`
	// itemised says that the children are the items that came and went, so a list of changes can do without the Text.
	itemised bool
}

func (n *node) touched() bool {
	return n.Mark != same || slices.ContainsFunc(n.Children, (*node).touched)
}

// after returns the state that a step leads to.
func after(state []model.Binding, step model.Step) []model.Binding {
	next := slices.Clone(state)
	for _, change := range step.Changes {
		next[change.Index].Value = change.New
	}
	return next
}

// outliner builds the outline of one state.
type outliner struct {
	before, now []model.Binding
	// unplaced has the index of each cell that something refers to and that is not in the outline yet.
	unplaced map[string]int
	// follow is off in a thread's locals, which point into the shared trees and should not take them over.
	follow bool
}

// outline returns a tree for each variable in use, marked with what differs from an earlier state.
func outline(before, now []model.Binding) []*node {
	referred := map[string]bool{}
	for _, variable := range now {
		visit(variable.Value, func(v *model.Value) {
			if v.Shape == model.Ref {
				referred[v.Name] = true
			}
		})
	}
	o := outliner{before: before, now: now, unplaced: map[string]int{}}
	for i, variable := range now {
		if referred[variable.Name] {
			o.unplaced[variable.Name] = i
		}
	}
	trees := make([]*node, len(now))
	for _, cells := range []bool{false, true} {
		for i, variable := range now {
			if _, unplaced := o.unplaced[variable.Name]; cells && unplaced || !cells && !referred[variable.Name] {
				delete(o.unplaced, variable.Name)
				o.follow = variable.Owner == ""
				trees[i] = o.entry(variable.Name, inUse(before[i].Value), inUse(variable.Value))
				if trees[i] != nil {
					trees[i].Abstract = variable.Abstract
				}
			}
		}
	}
	return slices.DeleteFunc(trees, func(tree *node) bool { return tree == nil })
}

// entry outlines a value that may have come or gone. Either value may be nil; if both are, so is the node.
func (o *outliner) entry(label string, old, value *model.Value) *node {
	switch {
	case value == nil && old == nil:
		return nil
	case value == nil:
		return &node{Label: label, Text: old.Text, Mark: removed}
	case old == nil:
		n := o.compare(label, value, value)
		n.Mark = added
		return n
	}
	return o.compare(label, old, value)
}

func (o *outliner) compare(label string, oldValue, newValue *model.Value) *node {
	old, value := member(oldValue), member(newValue)
	differs := oldValue.Text != newValue.Text
	n := &node{Label: label}
	if old.Shape == value.Shape && keyed(value) && (spread(value) || old.Text != value.Text) {
		n.Children = o.entries(old, value)
		return n
	}
	n.Text = newValue.Text
	if differs && old.Shape == value.Shape {
		if n.Children = items(old, value); len(n.Children) > 0 {
			n.itemised = true
			return n
		}
	}
	if differs {
		n.Mark, n.Old = changed, oldValue.Text
	}
	if cell, unplaced := o.unplaced[value.Name]; value.Shape == model.Ref && unplaced && o.follow {
		delete(o.unplaced, value.Name)
		n.Children = o.content(inUse(o.before[cell].Value), inUse(o.now[cell].Value))
	}
	return n
}

// content outlines what a cell holds, to stand below a reference to it.
func (o *outliner) content(old, value *model.Value) []*node {
	if value == nil {
		return nil
	}
	if old = cmp.Or(old, value); keyed(member(value)) && member(old).Shape == member(value).Shape {
		return o.entries(member(old), member(value))
	}
	return []*node{o.compare("^", old, value)}
}

// entries outlines a function key by key, or a record field by field.
func (o *outliner) entries(old, value *model.Value) []*node {
	gone := map[string]*model.Value{}
	for i, key := range old.Keys {
		gone[key.Text] = old.Items[i]
	}
	var nodes []*node
	for i, key := range value.Keys {
		nodes = append(nodes, o.entry(key.Text, gone[key.Text], value.Items[i]))
		delete(gone, key.Text)
	}
	for _, key := range old.Keys {
		if item := gone[key.Text]; item != nil {
			nodes = append(nodes, o.entry(key.Text, item, nil))
		}
	}
	return nodes
}

// items lists what a set gained and lost, or how a sequence differs that is too long to compare by eye.
func items(old, value *model.Value) []*node {
	switch {
	case value.Shape == model.Set:
		return append(missingFrom(old, value, added), missingFrom(value, old, removed)...)
	case value.Shape != model.Sequence || len(old.Text)+len(value.Text) <= inlineWidth:
		return nil
	}
	gone, come, at := old.Items, value.Items, 0
	for len(gone) > 0 && len(come) > 0 && gone[0].Text == come[0].Text {
		gone, come, at = gone[1:], come[1:], at+1
	}
	for len(gone) > 0 && len(come) > 0 && gone[len(gone)-1].Text == come[len(come)-1].Text {
		gone, come = gone[:len(gone)-1], come[:len(come)-1]
	}
	var nodes []*node
	for i, item := range gone {
		nodes = append(nodes, &node{Label: strconv.Itoa(at + i), Text: item.Text, Mark: removed})
	}
	for i, item := range come {
		nodes = append(nodes, &node{Label: strconv.Itoa(at + i), Text: item.Text, Mark: added})
	}
	return nodes
}

// missingFrom marks the members of one set that another lacks.
func missingFrom(other, set *model.Value, how mark) []*node {
	has := map[string]bool{}
	for _, item := range other.Items {
		has[item.Text] = true
	}
	var nodes []*node
	for _, item := range set.Items {
		if !has[item.Text] {
			nodes = append(nodes, &node{Label: item.Text, Mark: how})
		}
	}
	return nodes
}

// inlineWidth is the longest text of a value that reads better on one line than as a tree.
const inlineWidth = 48

// spread reports whether a function or record is better shown as a tree even where it did not change.
func spread(value *model.Value) bool {
	return len(value.Items) > 0 && len(value.Text) > inlineWidth || slices.ContainsFunc(value.Items, func(item *model.Value) bool {
		item = member(item)
		return item.Shape == model.Ref || keyed(item) && len(item.Keys) > 0
	})
}

func keyed(value *model.Value) bool {
	return value.Shape == model.Function || value.Shape == model.Record
}

// member looks through unions.
func member(value *model.Value) *model.Value {
	for value.Shape == model.Union {
		value = value.Items[0]
	}
	return value
}

func inUse(value *model.Value) *model.Value {
	if value.Shape == model.Vacant {
		return nil
	}
	return value
}

func visit(value *model.Value, see func(*model.Value)) {
	see(value)
	for _, part := range slices.Concat(value.Keys, value.Items) {
		visit(part, see)
	}
}
