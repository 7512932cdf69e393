package types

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
