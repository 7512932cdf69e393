package spec

import (
	"bmc/frontend/spec/syntax"
	"bmc/system/model"
	"bmc/system/source"
)

// implements adds the question whether a module implements the one that it names, if any.
func (lib *library) implements(module *syntax.Module, _ []syntax.Setting, _ *model.Model) {
	if module.Implements.Text != "" {
		lib.report(source.Errorf(module.Implements.Pos, "IMPLEMENTS cannot be answered yet"))
	}
}
