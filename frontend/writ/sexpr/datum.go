// Package sexpr turns Writ text into plain s-expressions: it reads files, pastes the libraries that they
// load and expands their forms. It knows nothing of what the result means.
package sexpr

import (
	"io"
	"strings"

	"bmc/system/source"
)

// Datum is an atom or a list.
type Datum struct {
	Text   string  // of an atom
	Items  []Datum // of a list
	IsList bool
	// Pos is where the datum is written, which for one pasted from a template is inside the form.
	Pos source.Pos

	call *call // the call that the author wrote, if the datum was pasted from a template
}

type call struct {
	form string
	pos  source.Pos
}

// Atom makes an atom.
func Atom(text string) Datum { return Datum{Text: text} }

// List makes a list that opens with an atom.
func List(head string, items ...Datum) Datum {
	return Datum{IsList: true, Items: append([]Datum{Atom(head)}, items...)}
}

// BelongsInModel reports whether a top-level datum is one that no library may have.
func (d *Datum) BelongsInModel() bool {
	return d.Head() == "use" || d.Head() == "initial" || d.Head() == "transition"
}

// Head is the atom that opens a list, or "" if there is none.
func (d *Datum) Head() string {
	if len(d.Items) == 0 {
		return ""
	}
	return d.Items[0].Text
}

// Site is the place in the author's own text that gave rise to the datum.
func (d *Datum) Site() source.Pos {
	if d.call != nil {
		return d.call.pos
	}
	return d.Pos
}

// String writes the datum on one line, so that it reads back the same.
func (d *Datum) String() string {
	var out strings.Builder
	d.write(&out)
	return out.String()
}

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`, "\r", `\r`)

func (d *Datum) write(out *strings.Builder) {
	switch {
	case d.IsList:
		out.WriteByte('(')
		for i := range d.Items {
			if i > 0 {
				out.WriteByte(' ')
			}
			d.Items[i].write(out)
		}
		out.WriteByte(')')
	case d.Text == "" || strings.ContainsAny(d.Text, delimiters):
		out.WriteString(`"` + escapes.Replace(d.Text) + `"`)
	default:
		out.WriteString(d.Text)
	}
}

const lineWidth = 72

// Layout writes a list with each list in it on a line of its own, and breaks those that are still too wide.
func (d *Datum) Layout() string {
	var out strings.Builder
	d.layOut(&out, 0)
	return out.String()
}

func (d *Datum) layOut(out *strings.Builder, indent int) {
	if !d.IsList || indent > lineWidth/2 || indent > 0 && d.roomAfter(lineWidth-indent) >= 0 {
		d.write(out)
		return
	}
	out.WriteByte('(')
	for i := range d.Items {
		item := &d.Items[i]
		switch {
		case i == 0:
		case !item.IsList || i == 1 && d.Head() == "some":
			out.WriteByte(' ')
		default:
			out.WriteString("\n" + strings.Repeat(" ", indent+2))
		}
		item.layOut(out, indent+2)
	}
	out.WriteByte(')')
}

// roomAfter is the room left on a line after the datum, or negative if it does not fit.
func (d *Datum) roomAfter(room int) int {
	room -= len(d.Text) + 1
	for i := 0; i < len(d.Items) && room >= 0; i++ {
		room = d.Items[i].roomAfter(room)
	}
	return room
}

// Write writes entries as a file.
func Write(out io.Writer, entries []Entry) error {
	for i := range entries {
		if _, err := io.WriteString(out, entries[i].Layout()+"\n\n"); err != nil {
			return err
		}
	}
	return nil
}
