package logic

import "slices"

// Definition gives a symbol a value in terms of some variables, one for each of its parameters.
type Definition struct {
	Params []*Term
	Body   *Term
}

// Replacing returns a function that replaces symbols by their definitions, all at once.
func (b *Builder) Replacing(definitions map[*Symbol]Definition) func(*Term) *Term {
	done, inUse := map[*Term]*Term{}, map[*Symbol]bool{}
	for symbol, definition := range definitions {
		inUse[symbol] = true
		for _, v := range definition.Body.loose {
			inUse[v.symbol] = true
		}
	}
	var replace func(*Term) *Term
	replace = func(t *Term) *Term {
		if done[t] != nil {
			return done[t]
		}
		if t.op == forAll && slices.ContainsFunc(t.args[:len(t.args)-1], func(v *Term) bool { return inUse[v.symbol] }) {
			done[t] = replace(b.ForAll(t.args[:len(t.args)-1], t.args[len(t.args)-1])) // with new variables, which catch nothing
			return done[t]
		}
		args := make([]*Term, len(t.args))
		for i, arg := range t.args {
			args[i] = replace(arg)
		}
		switch definition, defined := definitions[t.symbol]; {
		case defined && len(args) == 0:
			done[t] = definition.Body
		case defined:
			done[t] = b.Giving(definition.Params, args)(definition.Body)
		case slices.Equal(args, t.args):
			done[t] = t
		default:
			done[t] = b.rebuild(t, args)
		}
		return done[t]
	}
	return replace
}

// Giving returns a function that gives variables some values.
func (b *Builder) Giving(variables, values []*Term) func(*Term) *Term {
	definitions := map[*Symbol]Definition{}
	for i, v := range variables {
		definitions[v.symbol] = Definition{Body: values[i]}
	}
	return b.Replacing(definitions)
}

func (b *Builder) rebuild(t *Term, args []*Term) *Term {
	switch t.op {
	case not:
		return b.Not(args[0])
	case and:
		return b.And(args...)
	case ite:
		return b.If(args[0], args[1], args[2])
	case equal:
		return b.Equal(args[0], args[1])
	case atMost:
		return b.AtMost(args[0], args[1])
	case plus:
		return b.Plus(args[0], args[1])
	case times:
		return b.Times(args[0].number, args[1])
	case quotient:
		return b.Quotient(args[0], args[1].number)
	case forAll:
		return b.bind(args[:len(args)-1], args[len(args)-1])
	}
	return b.Apply(t.symbol, args...)
}

// ForAll says that a formula holds for all values of some variables. Each call binds new ones in their place, so a
// variable that is free in one term is never bound in another.
func (b *Builder) ForAll(variables []*Term, body *Term) *Term {
	const fewTruths = 3 // so many are written out, which solvers find far easier
	var free, bound []*Term
	written := 0
	for _, v := range variables {
		if v.Sort == Bool && written < fewTruths {
			written++
			body = b.And(b.Giving([]*Term{v}, []*Term{b.False})(body), b.Giving([]*Term{v}, []*Term{b.True})(body))
			continue
		}
		symbol := b.Symbol(v.symbol.Name, v.Sort)
		symbol.bound = true
		free, bound = append(free, v), append(bound, b.Apply(symbol))
	}
	if len(free) == 0 {
		return body
	}
	return b.bind(bound, b.Giving(free, bound)(body))
}

// Exists says that a formula holds for some values of some variables.
func (b *Builder) Exists(variables []*Term, body *Term) *Term {
	return b.Not(b.ForAll(variables, b.Not(body)))
}

func (b *Builder) bind(variables []*Term, body *Term) *Term {
	used := slices.DeleteFunc(slices.Clone(variables), func(v *Term) bool { return !slices.Contains(body.loose, v) })
	if len(used) == 0 {
		return body
	}
	return b.make(Term{op: forAll, Sort: Bool, args: append(used, body)})
}
