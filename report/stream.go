package report

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"io"
)

// stream writes JSON that is too large to hold, piece by piece. It keeps the first error for flush.
type stream struct {
	ctx context.Context
	out *bufio.Writer
	err error
}

func newStream(ctx context.Context, w io.Writer) *stream {
	return &stream{ctx: ctx, out: bufio.NewWriterSize(w, 1<<16), err: ctx.Err()}
}

func (s *stream) write(pieces ...[]byte) {
	for _, piece := range pieces {
		if s.err == nil {
			_, s.err = s.out.Write(piece)
		}
	}
}

// encode returns a value as JSON that is safe on a terminal and inside a script element.
func (s *stream) encode(value any) []byte {
	data, err := json.Marshal(value)
	s.err = cmp.Or(s.err, err)
	return inert(data)
}

func (s *stream) field(name string, value any) []byte {
	return append(append(s.encode(name), ':'), s.encode(value)...)
}

// open starts an object that has some fields and then a list, which the caller fills and ends with "]}".
func (s *stream) open(fields object, list string) {
	s.write([]byte("{"))
	for _, f := range fields {
		s.write(s.field(f.name, f.value), []byte(","))
	}
	s.write(s.encode(list), []byte(":["))
}

// next separates two items, and reports whether to go on.
func (s *stream) next() bool {
	s.err = cmp.Or(s.err, s.ctx.Err())
	s.write([]byte(","))
	return s.err == nil
}

func (s *stream) flush() error {
	if s.err != nil {
		return s.err
	}
	return s.out.Flush()
}
