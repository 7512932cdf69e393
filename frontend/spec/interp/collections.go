package interp

import (
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/value"
)

// end applies .head, .tail, .last or .reml.
func end(table *value.Table, op tree.Op, items []*value.Value) *value.Value {
	switch {
	case len(items) == 0:
		return nil
	case op == tree.Head:
		return items[0]
	case op == tree.Last:
		return items[len(items)-1]
	case op == tree.Tail:
		return table.List(items[1:])
	}
	return table.List(items[:len(items)-1])
}

func replace(table *value.Table, whole *value.Value, index int64, item *value.Value) *value.Value {
	if index < 0 || index >= int64(len(whole.Items)) {
		return nil
	}
	var small [16]*value.Value
	items := append(small[:0], whole.Items...)
	items[index] = item
	return table.List(items)
}

func isPrefix(prefix, whole *value.Value) bool {
	return len(prefix.Items) <= len(whole.Items) && slices.Equal(prefix.Items, whole.Items[:len(prefix.Items)])
}

func sequenceOperator(table *value.Table, e *tree.Expr) func(r *run, x, y *value.Value) *value.Value {
	switch e.Op {
	case tree.Concat:
		return func(r *run, x, y *value.Value) *value.Value {
			switch {
			case x == table.Zero:
				return y
			case y == table.Zero:
				return x
			case len(x.Items)+len(y.Items) > tree.MaxLength:
				r.refuse(e.Pos, "this sequence is past the limit on length, %d", tree.MaxLength)
			}
			var small [32]*value.Value
			return r.limited(e, table.List(append(append(small[:0], x.Items...), y.Items...)))
		}
	case tree.IsPrefix:
		return func(_ *run, x, y *value.Value) *value.Value {
			return table.Truth(isPrefix(x, y) && (e.OrEqual || x != y))
		}
	case tree.At:
		return func(_ *run, x, y *value.Value) *value.Value {
			if y.Number < 0 || y.Number >= int64(len(x.Items)) {
				return nil
			}
			return x.Items[y.Number]
		}
	}
	return func(_ *run, x, y *value.Value) *value.Value {
		switch {
		case y == table.Zero:
			return x
		case e.Op == tree.After && !isPrefix(y, x):
			return nil
		}
		return table.List(x.Items[len(y.Items):])
	}
}

// makeSet may reorder the members.
func makeSet(table *value.Table, members []*value.Value) *value.Value {
	slices.SortFunc(members, value.Compare)
	return table.List(slices.Compact(members))
}

// find returns the index of a key among ascending ones that are a stride apart, or -1.
func find(items []*value.Value, stride int, key *value.Value) int {
	const short = 32 // up to here, comparing pointers is quicker than halving
	if len(items) > short*stride {
		if i := position(items, stride, key); i < len(items) && items[i] == key {
			return i
		}
		return -1
	}
	for i := 0; i < len(items); i += stride {
		if items[i] == key {
			return i
		}
	}
	return -1
}

// position is the index of the first key that is not below the given one.
func position(items []*value.Value, stride int, key *value.Value) int {
	low, high := 0, len(items)/stride
	for low < high {
		if middle := (low + high) / 2; value.Compare(items[middle*stride], key) < 0 {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low * stride
}

func setOperator(table *value.Table, e *tree.Expr) func(r *run, x, y *value.Value) *value.Value {
	return func(_ *run, x, y *value.Value) *value.Value {
		var small [32]*value.Value
		members := small[:0]
		if e.Op == tree.Union {
			return makeSet(table, append(append(members, x.Items...), y.Items...))
		}
		for _, member := range x.Items {
			if (find(y.Items, 1, member) >= 0) == (e.Op == tree.Intersection) {
				members = append(members, member)
			}
		}
		if e.Op == tree.IsSubset {
			return table.Truth(len(members) == 0 && (e.OrEqual || x != y))
		}
		return table.List(members)
	}
}

func define(table *value.Table, f, key, result *value.Value) *value.Value {
	i := position(f.Items, 2, key)
	rest := f.Items[i:]
	if len(rest) > 0 && rest[0] == key {
		rest = rest[2:]
	}
	var small [32]*value.Value
	return table.List(append(append(append(small[:0], f.Items[:i]...), key, result), rest...))
}

func lookupOperator(table *value.Table, e *tree.Expr) func(r *run, x, y *value.Value) *value.Value {
	switch e.Op {
	case tree.Has:
		stride := strideOf(e.Args[0].Type)
		return func(_ *run, x, key *value.Value) *value.Value { return table.Truth(find(x.Items, stride, key) >= 0) }
	case tree.Undefine:
		return func(_ *run, f, key *value.Value) *value.Value {
			i := find(f.Items, 2, key)
			if i < 0 {
				return f
			}
			var small [32]*value.Value
			return table.List(append(append(small[:0], f.Items[:i]...), f.Items[i+2:]...))
		}
	}
	return func(_ *run, f, key *value.Value) *value.Value {
		if i := find(f.Items, 2, key); i >= 0 {
			return f.Items[i+1]
		}
		return nil
	}
}
