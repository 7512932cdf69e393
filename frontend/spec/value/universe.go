package value

import (
	"slices"
	"sync"

	"bmc/frontend/spec/types"
)

// MaxDomain is the most values of one type that are ever listed.
const MaxDomain = 1 << 20

// Universe is the values of one module: a Table, and the Scope that bounds each type.
type Universe struct {
	*Table
	Scope types.Scope

	domains sync.Map // from *types.Type to []*Value
}

// Domain lists the values of a type that are in scope, in ascending order, whether their REFs are allocated
// or not. It returns nil if they are more than MaxDomain.
func (u *Universe) Domain(t *types.Type) []*Value {
	if known, ok := u.domains.Load(t); ok {
		return known.([]*Value)
	}
	var domain []*Value
	if u.Scope.Count(t) <= MaxDomain {
		domain = u.list(t)
		slices.SortFunc(domain, Compare)
	}
	u.domains.Store(t, domain)
	return domain
}

func (u *Universe) list(t *types.Type) []*Value {
	values := []*Value{u.Zero}
	switch t.Kind {
	case types.Seq:
		longest := values
		for range u.Scope.Seq {
			longest = u.extend(longest, nil, u.Domain(t.Elem))
			values = append(values, longest...)
		}
	case types.Set:
		for _, member := range u.Domain(t.Key) {
			values = append(values, u.extend(values, nil, []*Value{member})...)
		}
	case types.Func:
		for _, key := range u.Domain(t.Key) {
			values = append(values, u.extend(values, []*Value{key}, u.Domain(t.Elem))...)
		}
	case types.Record:
		for _, part := range t.Parts {
			values = u.extend(values, nil, u.Domain(part))
		}
	case types.Union:
		values = nil
		for member, part := range t.Parts {
			for _, v := range u.Domain(part) {
				values = append(values, u.Tagged(member, v))
			}
		}
	default:
		values = nil
		for n, high := u.Scope.Bounds(t); n <= high; n++ {
			values = append(values, u.Number(n))
		}
	}
	return values
}

// extend lists the values whose items are those of a start, then the middle, then one of the ends.
func (u *Universe) extend(starts, middle, ends []*Value) []*Value {
	var longer []*Value
	for _, start := range starts {
		for _, end := range ends {
			longer = append(longer, u.List(slices.Concat(start.Items, middle, []*Value{end})))
		}
	}
	return longer
}

// First is the least value of a type that is in scope.
func (u *Universe) First(t *types.Type) *Value {
	switch t.Kind {
	case types.Record:
		fields := make([]*Value, len(t.Parts))
		for i, part := range t.Parts {
			fields[i] = u.First(part)
		}
		return u.List(fields)
	case types.Union:
		return u.Tagged(0, u.First(t.Parts[0]))
	}
	low, _ := u.Scope.Bounds(t)
	return u.Number(low)
}

// ItemType is the type of the item at an index of a value of a compound type.
func ItemType(t *types.Type, v *Value, index int) *types.Type {
	switch {
	case t.Kind == types.Record:
		return t.Parts[index]
	case t.Kind == types.Union:
		return t.Parts[v.Number]
	case t.Kind == types.Set || t.Kind == types.Func && index%2 == 0:
		return t.Key
	}
	return t.Elem
}
