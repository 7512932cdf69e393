// Package types describes Spec's types and the scope that makes each of them finite.
package types

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Kind is the outermost form of a Type.
type Kind uint8

// The forms of types.
const (
	Bool Kind = iota
	Int
	String
	Null
	Opaque
	Ref
	Seq
	Set
	Func
	Record
	Union
)

// Type is a type. Types are compared by structure, except that opaque ones differ by name.
type Type struct {
	Kind Kind
	// Name is the name that the type was declared under, if any.
	Name string
	// Ranged marks a type of integers from Low to High. Int itself is bounded by the scope.
	Ranged    bool
	Low, High int64
	// Natural marks Nat, which is Int without the negative numbers.
	Natural bool
	// Key is the type of a function's keys or a set's members.
	Key *Type
	// Elem is the type of a sequence's elements, a function's results or a REF's content.
	Elem *Type
	// Parts are a union's members, or the types of a record's Fields.
	Parts []*Type
	// Fields names a record's parts. A tuple is a record whose fields are "0", "1" and so on. An ENUM is a range
	// from 0, with a name here for each number.
	Fields []string
}

// The built-in types.
var (
	BoolType   = &Type{Kind: Bool, Name: "Bool"}
	IntType    = &Type{Kind: Int, Name: "Int"}
	StringType = &Type{Kind: String, Name: "STRING"}
	NullType   = &Type{Kind: Null, Name: "NULL"}
)

// IsEnum reports whether the type is an ENUM.
func (t *Type) IsEnum() bool { return t.Kind == Int && t.Fields != nil }

// IsTuple reports whether the type is a tuple.
func (t *Type) IsTuple() bool { return t.Kind == Record && t.Fields[0] == "0" }

// Tuple is the type of the tuples with some parts.
func Tuple(parts ...*Type) *Type {
	t := &Type{Kind: Record, Parts: parts}
	for i := range parts {
		t.Fields = append(t.Fields, strconv.Itoa(i))
	}
	return t
}

// Same reports whether two types have the same values once ranges are ignored. Behind a REF ranges count.
func Same(a, b *Type) bool { return comparison{}.same(a, b, false) }

// comparison holds the pairs of types that are assumed equal, which is how types that recur are compared.
type comparison map[[2]*Type]bool

func (c comparison) same(a, b *Type, exactly bool) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	if a.Kind != b.Kind || a.Kind == Opaque && a.Name != b.Name || !slices.Equal(a.Fields, b.Fields) {
		return false
	}
	if exactly = exactly || a.Kind == Ref; exactly {
		if c[[2]*Type{a, b}] {
			return true
		}
		c[[2]*Type{a, b}] = true
		if a.Ranged != b.Ranged || a.Natural != b.Natural || a.Low != b.Low || a.High != b.High {
			return false
		}
	}
	same := func(x, y *Type) bool { return c.same(x, y, exactly) }
	return same(a.Key, b.Key) && same(a.Elem, b.Elem) && slices.EqualFunc(a.Parts, b.Parts, same)
}

// Member is the place of a type among a union's members, or -1.
func (t *Type) Member(member *Type) int {
	return slices.IndexFunc(t.Parts, func(part *Type) bool { return Same(part, member) })
}

// Has reports whether the type or a part of it, not behind a REF, passes a test.
func (t *Type) Has(test func(*Type) bool) bool {
	if t == nil {
		return false
	}
	return test(t) || t.Kind != Ref && (t.Key.Has(test) || t.Elem.Has(test) ||
		slices.ContainsFunc(t.Parts, func(part *Type) bool { return part.Has(test) }))
}

// HasRef reports whether a value of the type can hold a REF.
func (t *Type) HasRef() bool { return t.Has(func(part *Type) bool { return part.Kind == Ref }) }

// String is the type's name, or else the type as Spec writes it.
func (t *Type) String() string {
	if t.Name != "" {
		return t.Name
	}
	parts := make([]string, len(t.Parts))
	for i, part := range t.Parts {
		if parts[i] = part.String(); t.Kind == Record && !t.IsTuple() {
			parts[i] = t.Fields[i] + ": " + parts[i]
		}
	}
	if t.IsEnum() {
		return "ENUM[" + strings.Join(t.Fields, ", ") + "]"
	} else if t.IsTuple() {
		return "(" + strings.Join(parts, ", ") + ")"
	}
	switch t.Kind {
	case Int:
		return fmt.Sprintf("%d .. %d", t.Low, t.High)
	case Ref:
		return fmt.Sprintf("REF[%v]", t.Elem)
	case Seq:
		return fmt.Sprintf("SEQ[%v]", t.Elem)
	case Set:
		return fmt.Sprintf("SET[%v]", t.Key)
	case Func:
		return fmt.Sprintf("(%v -> %v)", t.Key, t.Elem)
	case Record:
		return "RECORD[" + strings.Join(parts, ", ") + "]"
	}
	return "UNION[" + strings.Join(parts, ", ") + "]"
}
