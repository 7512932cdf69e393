package check

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

// familiarTypes has advice for names that are built into other dialects.
var familiarTypes = map[string]string{"nat": "; did you mean Nat?", "integer": "; did you mean Int?", "boolean": "; did you mean Bool?"}

// laterTypes has the built-in types whose names a module may declare for types of its own.
var laterTypes = map[string]*types.Type{
	"String": types.StringType, "Null": types.NullType, "Nat": {Kind: types.Int, Name: "Nat", Natural: true},
}

func (c *checker) declareTypes() {
	known := func(name syntax.Name, t *types.Type) {
		c.types[name.Text] = &entity[*types.Type]{name: name, make: func() *types.Type { return t }}
	}
	opaque := func(name syntax.Name, count int, why, hint string) source.Diagnostic {
		known(name, &types.Type{Kind: types.Opaque, Name: name.Text})
		c.program.Scope.Opaque[name.Text] = count
		note := source.Notef(name.Pos, "%s is %s, so it is an opaque type%s", name.Text, why, hint)
		told := note
		if hint != "" {
			told.Severity = source.Warning // it is probably a slip
		}
		c.report(told)
		return note
	}
	for _, t := range []*types.Type{types.BoolType, types.IntType, types.StringType, types.NullType} {
		known(syntax.Name{Text: t.Name}, t)
	}
	c.program.Scope.Opaque = map[string]int{}
	unique := c.unique("type")
	fresh := func(name syntax.Name) bool {
		if unique(name) && c.types[name.Text] != nil {
			c.report(source.Errorf(name.Pos, "the type %s is built in", name.Text))
		}
		return c.types[name.Text] == nil
	}
	for _, param := range c.module.Params {
		if fresh(param) {
			opaque(param, 2, "a parameter", "")
		}
	}
	for _, decl := range c.module.Types {
		if fresh(decl.Name) {
			c.types[decl.Text] = &entity[*types.Type]{name: decl.Name, make: func() *types.Type { return c.declared(decl) }}
		}
	}
	declared := namesIn(c.types)
	c.module.EachType(func(t *syntax.Type) {
		if t.Kind == syntax.EnumType {
			for _, value := range t.Fields {
				c.enums[value.Text] = append(c.enums[value.Text], t)
			}
		}
		if t.Kind == syntax.NamedType && c.types[t.Name] == nil && laterTypes[t.Name] == nil {
			hint := cmp.Or(familiarTypes[strings.ToLower(t.Name)], source.DidYouMean(t.Name, declared))
			c.undeclared[t.Name] = opaque(syntax.Name{Text: t.Name, Pos: t.Pos}, 1, "never declared", hint)
			c.limitDeclarations(t.Pos)
		}
	})
}

// declared makes the type of a TYPE declaration, under its name.
func (c *checker) declared(decl syntax.Decl) *types.Type {
	t := c.build(decl.Type)
	if decl.Type.Kind == syntax.NamedType {
		if t.Kind == types.Opaque || t.Kind == types.Ref {
			return t
		}
		alias := *t
		t = &alias
	}
	t.Name = decl.Text
	return t
}

// typeOf resolves a type, with the contents of all REFs in it.
func (c *checker) typeOf(written *syntax.Type) *types.Type {
	errors := c.errors
	var t *types.Type
	ok := c.attempt(func() { t = c.build(written) })
	for len(c.contents)+len(c.later) > 0 {
		queue := &c.contents
		if len(*queue) == 0 {
			queue = &c.later
		}
		task := (*queue)[0]
		*queue = (*queue)[1:]
		c.attempt(task)
	}
	if !ok || c.errors > errors {
		panic(abandoned{})
	}
	return t
}

// build resolves a type, but leaves the contents of REFs for later, so that a type can recur through them.
func (c *checker) build(written *syntax.Type) *types.Type {
	t := &types.Type{}
	switch written.Kind {
	case syntax.NamedType:
		if c.types[written.Name] == nil {
			return c.undeclaredType(written)
		}
		return resolve(c, c.types[written.Name], written.Pos, "a type may recur only through REF")
	case syntax.RangeType:
		t.Kind, t.Ranged = types.Int, true
		t.Low, t.High = c.interval(written.Low, written.High)
	case syntax.SeqType:
		t.Kind, t.Elem = types.Seq, c.build(written.Args[0])
	case syntax.SetType:
		t.Kind, t.Key = types.Set, c.build(written.Args[0])
	case syntax.FuncType:
		t.Kind, t.Key, t.Elem = types.Func, c.build(written.Args[0]), c.build(written.Args[1])
	case syntax.RefType:
		t.Kind, t.Elem = types.Ref, types.NullType
		c.contents = append(c.contents, func() { t.Elem = c.build(written.Args[0]) })
		c.later = append(c.later, func() { c.heapOf(t, written.Pos) })
	case syntax.RecordType:
		t.Kind = types.Record
		fresh := c.unique("field")
		for _, field := range written.Fields {
			fresh(field.Name)
			t.Fields, t.Parts = append(t.Fields, field.Text), append(t.Parts, c.build(c.written(field)))
		}
	case syntax.TupleType:
		var parts []*types.Type
		for _, part := range written.Args {
			parts = append(parts, c.build(part))
		}
		t = types.Tuple(parts...)
	case syntax.EnumType:
		t.Kind, t.Ranged, t.High = types.Int, true, int64(len(written.Fields)-1)
		fresh := c.unique("value")
		for _, value := range written.Fields {
			fresh(value.Name)
			t.Fields = append(t.Fields, value.Text)
		}
	case syntax.UnionType:
		t.Kind = types.Union
		for _, member := range written.Args {
			t.Parts = append(t.Parts, tree.Members(c.build(member))...)
		}
		c.later = append(c.later, func() { c.distinctMembers(t, written.Pos) })
	}
	c.limitParts(t, written.Pos)
	return t
}

// undeclaredType resolves a name that the module does not declare, and that is not opaque on that account.
func (c *checker) undeclaredType(written *syntax.Type) *types.Type {
	if laterTypes[written.Name] == nil {
		c.fail(written.Pos, "there is no type %s%s", written.Name, source.DidYouMean(written.Name, namesIn(c.types)))
	}
	return laterTypes[written.Name]
}

func (c *checker) limitParts(t *types.Type, pos source.Pos) {
	parts := 0
	if t.Has(func(*types.Type) bool { parts++; return parts > MaxTypeParts }) {
		c.fail(pos, "this type is past the limit on a type's parts, %d", MaxTypeParts)
	}
}

func (c *checker) distinctMembers(union *types.Type, pos source.Pos) {
	for i, member := range union.Parts {
		if first := union.Member(member); first != i && c.errors == 0 {
			c.fail(pos, "a union cannot tell its members %v and %v apart; make one of them a RECORD",
				union.Parts[first], member)
		}
	}
}

// heapOf returns the heap of a REF type, which all types of the same structure share.
func (c *checker) heapOf(ref *types.Type, use source.Pos) *tree.Var {
	heap := c.program.HeapOf(ref)
	if heap == nil {
		if len(c.program.Heaps) == MaxHeaps {
			c.stop(use, "this is past the limit on different REF types, %d", MaxHeaps)
		}
		heap = &tree.Var{Name: "REF", Pos: use, Global: true, Heap: true, Type: &types.Type{Kind: types.Func, Key: ref, Elem: ref.Elem}}
		c.program.Heaps = append(c.program.Heaps, heap)
	}
	if heap.Name == "REF" && ref.Name != "" {
		heap.Name = ref.Name
	}
	return heap
}

// written is the type of a declaration that has no initialiser: as written, or else that of its name.
func (c *checker) written(decl syntax.Decl) *syntax.Type {
	if decl.Type != nil {
		return decl.Type
	}
	if decl.Among != nil {
		if decl.Among.AsRange() == nil {
			c.fail(decl.Among.Pos, "%s needs a type here, such as IN lo .. hi, and not a collection", decl.Text)
		}
		return decl.Among.AsRange()
	}
	if decl.Parts != nil {
		tuple := &syntax.Type{Kind: syntax.TupleType, Pos: decl.Pos}
		for _, part := range decl.Parts {
			tuple.Args = append(tuple.Args, c.written(part))
		}
		return tuple
	}
	t := c.namesake(decl.Name)
	if t == nil {
		c.fail(decl.Pos, "%s has no type, and no type has its name; write %s: T%s", decl.Text, decl.Text, syntax.MisspeltSection(decl.Text))
	}
	return t
}

// namesake finds the type of a name, ignoring case, trailing digits and primes. It returns nil if there is none.
func (c *checker) namesake(name syntax.Name) *syntax.Type {
	unprimed := strings.TrimRight(name.Text, "'")
	for _, stem := range []string{unprimed, strings.TrimRightFunc(unprimed, unicode.IsDigit)} {
		var found []string
		for candidate := range c.types {
			if strings.EqualFold(candidate, stem) {
				found = append(found, candidate)
			}
		}
		if slices.Sort(found); len(found) > 1 {
			c.fail(name.Pos, "%s could have the type %s or %s; write %s: T", name.Text, found[0], found[1], name.Text)
		}
		if len(found) == 1 {
			return &syntax.Type{Name: found[0], Pos: name.Pos}
		}
	}
	return nil
}
