// Package writ is the front end for Writ models and their claims files.
//
// sexpr reads text and expands loads and forms, and world checks names and types. From the checked world, machine
// and translate each make one face of the model, and neither knows the other.
package writ

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"bmc/frontend/writ/sexpr"
	"bmc/frontend/writ/world"
	"bmc/system/model"
	"bmc/system/source"
)

// Options says which questions to put to a model.
type Options struct {
	// Claims is the path of the claims file. If it is empty, the .claims file with the model's stem is used
	// where there is one, unless NoClaims is set.
	Claims   string
	NoClaims bool
	// Never and Possible are guards, which become the properties never.1, possible.1 and so on.
	Never, Possible []string
	// Grow has a TYPE=N or TYPE=any for each type that is to have more members than the file declares.
	Grow []string
	// Map is the path of a file of (map OLD => NEW) renames between two models that are compared. The claims are
	// put to the new model in its names. The laws of the one that IsOld get their Body in those names.
	Map   string
	IsOld bool
	// Stdin is read where the model's path is "-".
	Stdin io.Reader
	// Files has the model, its claims and its libraries. It may be nil.
	Files *source.Files
}

const stdinPath = "-"

// Load reads a model and its questions. If the text is at fault, the error is a source.Diagnostics.
func Load(path string, options Options) (*model.Model, error) {
	c, plan, err := load(path, options)
	if err != nil {
		return nil, err
	}
	m, faces := c.assemble()
	if plan != nil {
		m.Sizes = faces.sizes(plan)
	}
	return m, nil
}

// IsLibrary reports whether a file is sound text with no use, initial or transition.
func IsLibrary(path string, files *source.Files) bool {
	file, err := files.Read(path)
	if err != nil {
		return false
	}
	report := &sexpr.Report{}
	entries := sexpr.NewLoader(files, filepath.Dir(path), report).File(file)
	return !report.Failed() && !slices.ContainsFunc(entries, func(e sexpr.Entry) bool { return e.BelongsInModel() })
}

// text is a model and its questions with no load or form left in them.
type text struct {
	// header has the fields of the model that say where it comes from.
	header        model.Model
	file          *source.File
	model, claims []sexpr.Entry
	flags         []flag
	renames       sexpr.Renames
	isOld         bool
	// loader has the model's forms.
	loader *sexpr.Loader
}

// flag is a guard that was given on its own.
type flag struct {
	name, keyword, text string
	guard               *sexpr.Datum
}

func read(path string, options Options) (t *text, err error) {
	files, folder, report := options.Files, filepath.Dir(path), &sexpr.Report{}
	t = &text{header: model.Model{File: path, Claims: options.Claims}, isOld: options.IsOld}
	if path == stdinPath && options.Stdin != nil {
		t.file, err = source.Read("<stdin>", options.Stdin)
	} else {
		t.file, err = files.Read(path)
	}
	if err != nil {
		return nil, err
	}
	t.loader = sexpr.NewLoader(files, folder, report)
	t.model = t.loader.File(t.file)
	if options.Claims == "" && !options.NoClaims && path != stdinPath {
		t.header.Claims, t.header.OtherClaims = claimsBeside(files, path)
	}
	if t.header.Claims != "" {
		file, err := files.Read(t.header.Claims)
		if err != nil {
			return nil, err
		}
		t.claims = sexpr.NewLoader(files, folder, report).File(file)
	}
	if options.Map != "" {
		file, err := files.Read(options.Map)
		if err != nil {
			return nil, err
		}
		t.renames = t.loader.Renames(file)
	}
	t.addFlags(report, "never", options.Never)
	t.addFlags(report, "possible", options.Possible)
	if report.Failed() {
		return nil, slices.Concat(report.Errors, report.Warnings)
	}
	t.header.Warnings = report.Warnings
	return t, nil
}

// claimsBeside finds the claims file with a model's stem, or else all those in its folder.
func claimsBeside(files *source.Files, path string) (own string, others []string) {
	own = strings.TrimSuffix(path, filepath.Ext(path)) + ".claims"
	if files.Has(own) {
		return own, nil
	}
	folder := filepath.Dir(path)
	for _, name := range files.In(folder, ".claims") {
		if name == filepath.Base(own) { // no plain file, which reading it will report
			return own, nil
		}
		others = append(others, filepath.Join(folder, name))
	}
	return "", others
}

func (t *text) addFlags(report *sexpr.Report, keyword string, texts []string) {
	for i, text := range texts {
		guard := t.loader.Guard(&source.File{Name: "--" + keyword, Text: text}, report)
		t.flags = append(t.flags, flag{fmt.Sprintf("%s.%d", keyword, i+1), keyword, text, guard})
	}
}

// checked is a text with its names resolved.
type checked struct {
	text     *text
	checker  *world.Checker
	world    *world.World
	claims   *world.Claims
	warnings source.Diagnostics
}

func (t *text) check(withFlags bool) (*checked, error) {
	report := &sexpr.Report{Warnings: slices.Clone(t.header.Warnings)}
	c := &checked{text: t, checker: world.NewChecker(report), claims: &world.Claims{}}
	if c.world = c.checker.Model(t.file, t.model); c.world == nil {
		return nil, t.explained(report.Errors)
	}
	t.rename(c.world)
	if t.header.Claims != "" {
		c.claims = c.checker.Claims(t.claims)
	}
	for _, f := range t.flags {
		if withFlags {
			c.claims.Properties = append(c.claims.Properties, c.checker.Flag(f.name, f.keyword, f.text, f.guard))
		}
	}
	if !report.Failed() {
		c.checker.CheckSize()
	}
	if report.Failed() {
		return nil, t.explained(report.Errors)
	}
	c.warnings = report.Warnings
	return c, nil
}

// explained adds to some errors the slips in the text, which may be their cause.
func (t *text) explained(errs source.Diagnostics) source.Diagnostics {
	return slices.Concat(errs, t.header.Warnings)
}

// rename puts the laws of an old model, or once and for all the questions to a new one, in the new model's names.
func (t *text) rename(w *world.World) {
	if t.isOld {
		for _, law := range w.Laws {
			law.Body = new(t.renames.Apply(law.Body, w.InSchema))
		}
	} else if t.renames != nil {
		for i := range t.claims {
			t.claims[i].Datum = t.renames.Apply(&t.claims[i].Datum, w.InSchema)
		}
		for _, f := range t.flags {
			*f.guard = t.renames.Apply(f.guard, w.InSchema)
		}
		t.renames = nil
	}
}

// Export writes a model, grown if the options say so, as plain Writ with no load or form in it.
func Export(out io.Writer, path string, options Options) error {
	c, plan, err := load(path, options)
	if err != nil {
		return err
	}
	if plan != nil {
		return badGrowth("a model can be written out only for a number of members, not for any")
	}
	return sexpr.Write(out, c.text.model)
}
