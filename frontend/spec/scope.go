package spec

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"bmc/frontend/spec/check"
	"bmc/frontend/spec/interp"
	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/system/model"
	"bmc/system/source"
)

// model gives a module, compiled with some settings overridden, its two faces and its questions.
func (lib *library) model(_ *syntax.Module, _ []syntax.Setting, program *tree.Program) *model.Model {
	machine := interp.New(program)
	lib.checkInitial(machine)
	return newModel(program, machine, 0)
}

// checkInitial reports a module that has no initial state. Loading must be quick, so it gives up on a long search.
func (lib *library) checkInitial(machine *interp.Machine) {
	ctx, cancel := context.WithTimeout(context.Background(), maxInitialSearch)
	defer cancel()
	var diagnostics source.Diagnostics
	if err := machine.CheckInitial(ctx); errors.As(err, &diagnostics) {
		lib.report(diagnostics...)
	} else if err != nil {
		lib.report(source.Errorf(machine.Pos(), "no initial state was found within the limit, %v; give the variables initialisers", maxInitialSearch))
	}
}

const maxInitialSearch = 10 * time.Second

func scopeOf(p *tree.Program) []model.Setting {
	s := &p.Scope
	quoted := make([]string, len(s.Strings))
	for i, text := range s.Strings {
		quoted[i] = `"` + text + `"`
	}
	values := map[string]any{
		"STRING": "{" + strings.Join(quoted, ", ") + "}", "SEQ": s.Seq, "REF": s.Refs, "DEPTH": s.Depth,
		"Int": fmt.Sprintf("%d .. %d", s.Low, s.High),
	}
	for name, count := range s.Opaque {
		values[name] = count
	}
	var settings []model.Setting
	for _, name := range check.Settings(s) {
		settings = append(settings, model.Setting{Name: name, Value: fmt.Sprint(values[name])})
	}
	return settings
}
