package sexpr

import (
	"slices"
	"strings"

	"bmc/system/source"
)

// Renames takes the names of one model to those of another.
type Renames map[string]string

// Renames reads a file of (map OLD => NEW).
func (l *Loader) Renames(file *source.File) Renames {
	renames := Renames{}
	for _, d := range l.read(file) {
		if len(d.Items) != 4 || d.Head() != "map" || d.Items[2].Text != "=>" || d.Items[1].IsList || d.Items[3].IsList {
			l.report.Errorf(&d, "expected (map OLD => NEW)")
		} else if _, again := renames[d.Items[1].Text]; again {
			l.report.Warnf(&d.Items[1], "%s is renamed twice; the first stands", &d.Items[1])
		} else {
			renames[d.Items[1].Text] = d.Items[3].Text
		}
	}
	return renames
}

// Apply renames within the guards and fairness lists of a datum. A rename of a type or an arrow, which inSchema
// tells by either name, spares a value or a move that is spelt alike.
func (r Renames) Apply(d *Datum, inSchema func(string) bool) Datum {
	result := *d
	if len(r) == 0 {
		return result
	}
	result.Items = slices.Clone(d.Items)
	for i := range result.Items {
		switch item, head := &result.Items[i], d.Head(); {
		case head == "some" && i == 1 || head == "where" && i > 0:
			item.Items = slices.Clone(item.Items)
			for j := range item.Items {
				r.chain(&item.Items[j])
			}
		case item.IsList:
			*item = r.Apply(item, inSchema)
		case i == 0 || !slices.Contains([]string{"is", "defined", "fair", "weak-fair"}, head):
		case i == 1 && !strings.HasSuffix(head, "fair"), strings.Contains(item.Text, "."), !inSchema(item.Text) && !inSchema(r[item.Text]):
			r.chain(item)
		}
	}
	return result
}

func (r Renames) chain(d *Datum) {
	segments := strings.Split(d.Text, ".")
	for i, segment := range segments {
		if renamed, listed := r[segment]; listed {
			segments[i] = renamed
		}
	}
	d.Text = strings.Join(segments, ".")
}
