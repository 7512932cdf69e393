package explicit

import (
	"errors"
	"unsafe"
)

// ErrMemory means that the search's tables would outgrow Options.Memory, or the 32 bits of a state's number.
var ErrMemory = errors.New("explicit search ran out of memory")

// budget counts the bytes in the search's tables.
type budget struct{ used, limit uint64 }

// take reserves bytes before they are allocated.
func (b *budget) take(bytes int) error {
	if b.limit != 0 && b.used+uint64(bytes) > b.limit {
		return ErrMemory
	}
	b.used += uint64(bytes)
	return nil
}

func (b *budget) release(bytes int) { b.used -= uint64(bytes) }

// scratch returns a copy of the budget, for tables that are dropped together with it.
func (b *budget) scratch() *budget {
	return &budget{b.used, b.limit}
}

// allocate makes a slice that the budget pays for.
func allocate[T any](b *budget, length int) ([]T, error) {
	var item T
	if err := b.take(length * int(unsafe.Sizeof(item))); err != nil {
		return nil, err
	}
	return make([]T, length), nil
}

const (
	columnShift = 12
	columnChunk = 1 << columnShift
)

// column is a list that grows by chunks, so it is never copied and never holds twice what it needs.
type column[T any] struct {
	chunks []*[columnChunk]T
	length int
}

func (c *column[T]) at(i int) *T { return &c.chunks[i>>columnShift][i&(columnChunk-1)] }

// extend adds zero items until the column has the given length.
func (c *column[T]) extend(b *budget, length int) error {
	for len(c.chunks)<<columnShift < length {
		chunk, err := allocate[T](b, columnChunk)
		if err != nil {
			return err
		}
		c.chunks = append(c.chunks, (*[columnChunk]T)(chunk))
	}
	c.length = length
	return nil
}

func (c *column[T]) push(b *budget, item T) error {
	if err := c.extend(b, c.length+1); err != nil {
		return err
	}
	*c.at(c.length - 1) = item
	return nil
}

func (c *column[T]) append(b *budget, items []T) error {
	at := c.length
	if err := c.extend(b, at+len(items)); err != nil {
		return err
	}
	for len(items) > 0 {
		copied := copy(c.chunks[at>>columnShift][at&(columnChunk-1):], items)
		at, items = at+copied, items[copied:]
	}
	return nil
}

func (c *column[T]) free(b *budget) {
	b.release(len(c.chunks) * int(unsafe.Sizeof([columnChunk]T{})))
	*c = column[T]{}
}
