package types

import (
	"fmt"
	"strings"
)

// Scope holds the bounds that make every type finite.
type Scope struct {
	// Strings has every string. A string's value is its index here.
	Strings []string
	// Seq is the length of the longest sequence, Refs the number of cells of each REF type, and Depth the
	// most nested recursive calls and the most rounds of a loop.
	Seq, Refs, Depth int
	// Low and High bound Int.
	Low, High int64
	// Opaque has the number of values of each opaque type.
	Opaque map[string]int
	// Standing says, by the name of a setting, where it comes from.
	Standing map[string]Standing
}

// Standing is the weight that a bound has.
type Standing uint8

// The standings.
const (
	// Open is that of a bound that nobody stated. It is only where the search starts: whatever it would decide is cut.
	Open Standing = iota
	// Assumed is that of an unstated bound without which the module has no meaning, as when it fills a function.
	Assumed
	// Stated is that of a bound that is part of the model.
	Stated
)

// Open reports whether the bound of some name is Open.
func (s *Scope) Open(name string) bool { return s.Standing[name] == Open }

// Value is that of a setting, as SCOPE writes it.
func (s *Scope) Value(name string) string {
	switch name {
	case "STRING":
		return `{"` + strings.Join(s.Strings, `", "`) + `"}`
	case "Int":
		return fmt.Sprintf("%d .. %d", s.Low, s.High)
	}
	return fmt.Sprint(s.Size(name))
}

// Size is the number that a setting other than Int gives, or for STRING the number of strings.
func (s *Scope) Size(name string) int {
	if size, found := map[string]int{"STRING": len(s.Strings), "SEQ": s.Seq, "REF": s.Refs, "DEPTH": s.Depth}[name]; found {
		return size
	}
	return s.Opaque[name]
}

// Setting is a setting with its value, as SCOPE writes it.
func (s *Scope) Setting(name string) string { return name + " = " + s.Value(name) }

// Bound names the setting that bounds a type's outermost form, or is "".
func (t *Type) Bound() string {
	switch {
	case t.Kind == Opaque:
		return t.Name
	case t.Ranged:
		return ""
	}
	return [Union + 1]string{Int: "Int", String: "STRING", Seq: "SEQ"}[t.Kind]
}

// Many is what Count returns for any larger number.
const Many = 1 << 30

// Bounds returns the least and greatest number that stands for a value of a type from Bool to Ref.
func (s *Scope) Bounds(t *Type) (low, high int64) {
	switch {
	case t.Ranged:
		return t.Low, t.High
	case t.Natural:
		return max(s.Low, 0), max(s.High, 0)
	case t.Kind == Int:
		return s.Low, s.High
	case t.Kind == Bool:
		return 0, 1
	case t.Kind == String:
		return 0, int64(len(s.Strings) - 1)
	case t.Kind == Opaque:
		return 0, int64(s.Opaque[t.Name] - 1)
	case t.Kind == Ref:
		return 0, int64(s.Refs - 1)
	}
	return 0, 0
}

// Count is the number of values of a type, up to Many.
func (s *Scope) Count(t *Type) int {
	count := 1
	switch t.Kind {
	case Seq:
		elements := s.Count(t.Elem)
		for range s.Seq {
			count = min(count*elements+1, Many)
		}
	case Set, Func:
		choices := 2
		if t.Kind == Func {
			choices = s.Count(t.Elem) + 1
		}
		for keys := s.Count(t.Key); keys > 0 && count < Many; keys-- {
			count = min(count*choices, Many)
		}
	case Record:
		for _, part := range t.Parts {
			count = min(count*s.Count(part), Many)
		}
	case Union:
		count = 0
		for _, part := range t.Parts {
			count = min(count+s.Count(part), Many)
		}
	default:
		low, high := s.Bounds(t)
		count = int(min(high-low+1, Many))
	}
	return count
}

// Limits is a set of the ways in which a value can be too large for its type.
type Limits uint8

// The limits.
const (
	Ranges   Limits = 1 << iota // those that types declare, as Nat does
	Integers                    // the scope's Int
	Lengths                     // the scope's SEQ

	AllLimits = Ranges | Integers | Lengths
)

// LimitsOf has the limit that each setting puts on a value.
var LimitsOf = map[string]Limits{"Int": Integers, "SEQ": Lengths}

// Firm is the limits that are not Open.
func (s *Scope) Firm() Limits {
	firm := Ranges
	for name, limit := range LimitsOf {
		if !s.Open(name) {
			firm |= limit
		}
	}
	return firm
}

// Interval is the least and the greatest integer of a type that some limits allow.
func (s *Scope) Interval(t *Type, limits Limits) (low, high int64) {
	const far = 1 << 61
	switch {
	case t.Ranged && limits&Ranges != 0, !t.Ranged && limits&Integers != 0:
		return s.Bounds(t)
	case t.Natural && limits&Ranges != 0:
		return 0, far
	}
	return -far, far
}

// HasRange reports whether the type or a part of it declares a range that a value can leave.
func (t *Type) HasRange() bool {
	return t.Has(func(part *Type) bool { return part.Ranged && !part.IsEnum() || part.Natural })
}

// HasBound reports whether a setting bounds the type or a part of it.
func (t *Type) HasBound(name string) bool {
	return t.Has(func(part *Type) bool { return part.Bound() == name })
}
