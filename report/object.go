package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// object is a JSON object that keeps its fields in order, as arguments and slots need.
type object []field

type field struct {
	name  string
	value any
}

// MarshalJSON implements json.Marshaler.
func (o object) MarshalJSON() ([]byte, error) {
	fields := make([][]byte, len(o))
	for i, f := range o {
		var err error
		if fields[i], err = f.encode(); err != nil {
			return nil, err
		}
	}
	return braced(fields), nil
}

func (f field) encode() ([]byte, error) {
	name, nameErr := json.Marshal(f.name)
	value, valueErr := json.Marshal(f.value)
	return append(append(name, ':'), value...), cmp.Or(nameErr, valueErr)
}

// writeLine writes a value as one line of JSON.
func writeLine(w io.Writer, value object) error {
	data, err := value.MarshalJSON()
	if err == nil {
		_, err = w.Write(append(inert(data), '\n'))
	}
	return err
}

// inert escapes the characters of some JSON that a terminal would act on or hide. Only its strings can have any.
func inert(data []byte) []byte {
	out := make([]byte, 0, len(data)+1)
	for _, r := range string(data) {
		if unicode.IsGraphic(r) {
			out = utf8.AppendRune(out, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}

// braced makes an object of encoded fields.
func braced(fields [][]byte) []byte {
	return slices.Concat([]byte("{"), bytes.Join(fields, []byte(",")), []byte("}"))
}

// each converts every item. The result is never nil, so it is a list in JSON.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// list makes a nil slice [] in JSON.
func list[T any](items []T) []T { return append([]T{}, items...) }

func nullUnless(present bool, value any) any {
	if !present {
		return nil
	}
	return value
}

func textOrNull(text string) any { return nullUnless(text != "", text) }
