package term

import (
	"fmt"
	"math/bits"
)

// Kind tells the families of sorts apart.
type Kind uint8

// The families of sorts.
const (
	KindBool Kind = iota
	KindBits
	KindEnum
	KindArray
)

// MaxWidth is the widest bit-vector.
const MaxWidth = 64

// Sort is the type of a term. Sorts are compared by pointer.
type Sort struct {
	Kind Kind
	// Width is the number of bits that hold one value of a scalar sort.
	Width int
	// Size is the number of values of an enumeration, or of cells of an array.
	Size int
	// Index and Elem are the scalar sorts of an array's indices and cells.
	Index, Elem *Sort
}

// Bool is the sort of formulas. As numbers, false is 0 and true is 1.
var Bool = &Sort{Kind: KindBool, Width: 1, Size: 2}

var bitSorts = func() (sorts [MaxWidth + 1]Sort) {
	for width := range sorts {
		sorts[width] = Sort{Kind: KindBits, Width: width}
	}
	return sorts
}()

// Bits is the sort of bit-vectors of a width from 1 to MaxWidth.
func Bits(width int) *Sort {
	if width < 1 || width > MaxWidth {
		panic(fmt.Sprintf("term: a bit-vector of width %d", width))
	}
	return &bitSorts[width]
}

// NewEnum makes a sort with the values 0 to size-1, distinct from every other sort. Its values can only be
// compared and chosen between, so an encoding may write them as bit-vectors or one Boolean a value.
func NewEnum(size int) *Sort {
	return &Sort{Kind: KindEnum, Width: WidthFor(uint64(size)), Size: size}
}

// NewArray makes a sort of arrays with the cells 0 to size-1. An index past them must not matter to any
// formula: what Select finds there differs between encodings.
func NewArray(index, elem *Sort, size int) *Sort {
	return &Sort{Kind: KindArray, Size: size, Index: index, Elem: elem}
}

// WidthFor is the number of bits, at least one, that tell count values apart.
func WidthFor(count uint64) int {
	return max(1, bits.Len64(max(count, 1)-1))
}

func (s *Sort) mask() uint64 {
	return ^uint64(0) >> (MaxWidth - s.Width)
}

// signed reads a value of the sort in two's complement.
func (s *Sort) signed(value uint64) int64 {
	shift := MaxWidth - s.Width
	return int64(value<<shift) >> shift
}
