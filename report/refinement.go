package report

import (
	"slices"

	"bmc/system/model"
)

// refines reports whether a trace is about two modules: one, and the abstract module that it implements.
func refines(trace *model.Trace) bool {
	return len(trace.Evidence.Allowed) > 0 ||
		slices.ContainsFunc(trace.Initial, func(variable model.Binding) bool { return variable.Abstract }) ||
		slices.ContainsFunc(trace.Steps, func(step model.Step) bool { return step.Abstract != "" })
}

// sides splits a state into the variables of the module and those of the abstract one.
func sides(state []model.Binding) (own, abstract []model.Binding) {
	for _, variable := range state {
		if variable.Abstract {
			abstract = append(abstract, variable)
		} else {
			own = append(own, variable)
		}
	}
	return own, abstract
}
