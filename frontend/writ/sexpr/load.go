package sexpr

import (
	_ "embed" // for the standard library
	"errors"
	"maps"
	"os"
	"path/filepath"
	"sync"

	"bmc/system/source"
)

const stdlibName = "stdlib.writ"

//go:embed stdlib.writ
var stdlibText string

func stdlib() *source.File { return &source.File{Name: stdlibName, Text: stdlibText} }

// Loader expands one model or one claims file, and holds the forms that it has declared so far.
type Loader struct {
	report *Report
	files  *source.Files
	folder string // the model's

	forms map[string]*form
	heads map[string]*Datum // the first use of each atom at the head of a list in a template

	names    map[string]bool // the libraries loaded, as written
	finished map[string]bool // by a file's identity: false while it is being loaded

	datums, expanded int
	halted           bool // by a limit on expansion, which has been reported
}

// Entry is a top-level datum with no load or form left in it.
type Entry struct {
	Datum
	// Loaded says that it came from a library.
	Loaded bool
	// Call is the call of a form that made it, if any.
	Call *Datum
}

// NewLoader returns a Loader that looks for libraries in a model's folder first.
func NewLoader(files *source.Files, folder string, report *Report) *Loader {
	return &Loader{
		report: report, files: files, folder: folder,
		forms: map[string]*form{}, heads: map[string]*Datum{}, names: map[string]bool{}, finished: map[string]bool{},
	}
}

// File expands a file. The entries mean nothing if the report has errors.
func (l *Loader) File(file *source.File) []Entry {
	l.finished[l.files.Identity(file.Name)] = false
	return l.include(nil, file, 0)
}

// Guard expands a text that holds one guard, with the forms declared so far and the standard ones.
func (l *Loader) Guard(file *source.File, report *Report) *Datum {
	forms := maps.Clone(standardForms())
	maps.Copy(forms, l.forms)
	l = &Loader{report: report, forms: forms}
	datums := l.read(file)
	if len(datums) != 1 {
		if !l.report.Failed() {
			l.report.Errorf(&Datum{Pos: source.Pos{File: file}}, "expected one guard in parentheses, such as (is CHAIN VALUE)")
		}
		return nil
	}
	guard, _ := l.expand(&datums[0], 0, false)
	return &guard
}

func (l *Loader) include(out []Entry, file *source.File, depth int) []Entry {
	for _, d := range l.read(file) {
		switch head := d.Head(); {
		case head == "load":
			out = l.load(out, &d, depth+1)
		case head == "form":
			l.declare(&d)
		case depth > 0 && d.BelongsInModel():
			l.report.Errorf(&d, "a library cannot have (%s ...); that belongs in the model", head)
		default:
			start := len(out)
			out = l.expandTop(out, &d, 0)
			for i := start; i < len(out); i++ {
				out[i].Loaded = depth > 0
			}
		}
	}
	return out
}

func (l *Loader) load(out []Entry, d *Datum, depth int) []Entry {
	if len(d.Items) != 2 || d.Items[1].IsList {
		l.report.Errorf(d, `expected (load "FILE")`)
		return out
	}
	name := &d.Items[1]
	path, found := l.find(name.Text, filepath.Dir(d.Pos.File.Name))
	key := "" // the built-in library's
	if found {
		key = l.files.Identity(path)
	}
	finished, started := l.finished[key]
	switch {
	case started && !finished:
		l.report.Errorf(name, "%s loads itself, directly or through other libraries", name)
	case l.names[name.Text]:
	case !found && name.Text != stdlibName:
		l.report.Errorf(name, "cannot find the library %s beside the model, in $WRIT_LIB or beside this file%s",
			name, l.report.Suggest(name.Text, l.librariesAtHand))
	case depth > MaxNesting:
		l.report.Errorf(name, "loads nest deeper than the limit on nesting, %d", MaxNesting)
	case !started:
		l.names[name.Text], l.finished[key] = true, false
		if file := l.open(name, path); file != nil {
			out = l.include(out, file, depth)
		}
		l.finished[key] = true
	}
	return out
}

// open reads the library at a path, or the built-in one if the path is empty.
func (l *Loader) open(name *Datum, path string) *source.File {
	if path == "" {
		return stdlib()
	}
	file, err := l.files.Read(path)
	var inside source.Diagnostics
	if errors.As(err, &inside) {
		l.report.Errors = append(l.report.Errors, inside...)
	} else if err != nil {
		l.report.Errorf(name, "cannot read the library: %v", err)
	}
	return file
}

func (l *Loader) find(name, neighbours string) (path string, found bool) {
	folders := append(append([]string{l.folder}, filepath.SplitList(os.Getenv("WRIT_LIB"))...), neighbours)
	if filepath.IsAbs(name) {
		folders = []string{""}
	}
	for _, folder := range folders {
		path := filepath.Join(folder, name)
		if l.files.Has(path) {
			return path, true
		}
	}
	return "", false
}

func (l *Loader) librariesAtHand() []string {
	return append(l.files.In(l.folder, ".writ"), stdlibName)
}

// IsStandard reports whether the standard library has a form of a name.
func IsStandard(name string) bool { return standardForms()[name] != nil }

var standardForms = sync.OnceValue(func() map[string]*form {
	l := NewLoader(nil, "", &Report{})
	l.include(nil, stdlib(), 1)
	return l.forms
})
