// Package source reads users' files and says where in them something is wrong.
package source

import (
	"bytes"
	"fmt"
	"io"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the most bytes that one input file may have.
const MaxFileSize = 64 << 20

// File is the text of one input, in UTF-8 with "\n" line ends.
type File struct {
	Name, Text string

	indexed sync.Once
	starts  []int // the offset of each line
}

// Read reads an input in UTF-8, or in the encoding that its byte-order mark names.
func Read(name string, input io.Reader) (*File, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(input, unicode.BOMOverride(transform.Nop)), MaxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxFileSize {
		return nil, fmt.Errorf("%s: larger than the limit on file size, %d MiB", name, MaxFileSize>>20)
	}
	file := &File{Name: name, Text: string(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))}
	for offset, r := range file.Text {
		if r == 0 || r == utf8.RuneError {
			return nil, Diagnostics{Errorf(Pos{file, offset}, "this is not UTF-8 text; save the file as UTF-8")}
		}
	}
	return file, nil
}

// Pos is a place in a file. Its zero value is no place.
type Pos struct {
	File   *File
	Offset int
}

// Line is the number of the place's line, from 1.
func (p Pos) Line() int {
	p.File.indexed.Do(func() {
		offset := 0
		for line := range strings.SplitSeq(p.File.Text, "\n") {
			p.File.starts = append(p.File.starts, offset)
			offset += len(line) + 1
		}
	})
	return sort.SearchInts(p.File.starts, p.Offset+1)
}

// Column is the number of the place's character in its line, from 1.
func (p Pos) Column() int {
	before, _ := p.around()
	return utf8.RuneCountInString(before) + 1
}

// around returns the text of the place's line before and from the place.
func (p Pos) around() (before, after string) {
	line := p.Line()
	after, _, _ = strings.Cut(p.File.Text[p.Offset:], "\n")
	return p.File.Text[p.File.starts[line-1]:p.Offset], after
}

// String gives file:line:col.
func (p Pos) String() string {
	return fmt.Sprintf("%s:%d:%d", Printable(p.File.Name), p.Line(), p.Column())
}
