package report

import (
	"strings"
	"unicode/utf8"

	"bmc/system/source"
)

// ink is a terminal's code for a colour or weight.
type ink string

const (
	plain  ink = ""
	bold   ink = "1"
	faint  ink = "2"
	red    ink = "31"
	green  ink = "32"
	yellow ink = "33"
	cyan   ink = "36"
)

func (t tone) ink() ink {
	return map[tone]ink{good: green, goodSoFar: green, bad: red, undecided: yellow, caution: yellow, information: plain}[t]
}

func (s Status) ink() ink {
	return map[Status]ink{Clean: green, Open: yellow, Finding: red, BadInput: red, Broken: red}[s]
}

// span is a run of text in one ink.
type span struct {
	ink  ink
	text string
}

func (i ink) of(text string) span { return span{i, text} }

// printer gathers lines for a terminal. All text passes through it, so none can act on the terminal.
type printer struct {
	strings.Builder
	colour bool
	// margin starts every line that has anything on it.
	margin string
	// kept, unless it is nil, takes the lines in place of the text, so that they can be laid out.
	kept [][]span
}

// captured returns the lines that write prints.
func captured(write func(*printer)) [][]span {
	p := &printer{kept: [][]span{}}
	write(p)
	return p.kept
}

func widthOfLine(spans []span) int {
	width := 0
	for _, s := range spans {
		width += utf8.RuneCountInString(source.Printable(s.text))
	}
	return width
}

func (p *printer) line(spans ...span) {
	if p.kept != nil {
		p.kept = append(p.kept, append([]span{plain.of(p.margin)}, spans...))
		return
	}
	if len(spans) > 0 {
		p.WriteString(p.margin)
	}
	for _, s := range spans {
		if text := source.Printable(s.text); p.colour && s.ink != plain && text != "" {
			p.WriteString("\x1b[" + string(s.ink) + "m" + text + "\x1b[0m")
		} else {
			p.WriteString(text)
		}
	}
	p.WriteByte('\n')
}

// indented runs write with a wider margin.
func (p *printer) indented(margin string, write func()) {
	outer := p.margin
	p.margin += margin
	write()
	p.margin = outer
}

// widestColumn keeps one very long name from pushing every other line to the right.
const widestColumn = 36

// widthOf is the width of a column that holds the texts.
func widthOf(texts []string) int {
	width := 0
	for _, text := range texts {
		width = max(width, utf8.RuneCountInString(source.Printable(text)))
	}
	return min(width, widestColumn)
}

func padded(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-utf8.RuneCountInString(source.Printable(text))))
}
