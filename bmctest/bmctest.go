// Package bmctest checks models in Go tests. What fails is reported with its trace, as the command prints it.
package bmctest

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"bmc"
)

// Load reads a model and logs its warnings, or ends the test.
func Load(t testing.TB, path string, options bmc.LoadOptions) *bmc.Model {
	t.Helper()
	model, err := bmc.Load(t.Context(), path, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, warning := range model.Warnings() {
		t.Log(warning)
	}
	return model
}

// Check fails the test for each finding and each question left open. A model that asks nothing of its own fails too.
func Check(t testing.TB, model *bmc.Model, options bmc.Options) *bmc.Result {
	t.Helper()
	result := decide(t, model, options)
	for _, answer := range result.Answers {
		if !answer.OK && answer.Module != "" {
			t.Errorf("in module %s:\n%v", answer.Module, answer)
		} else if !answer.OK {
			t.Errorf("\n%v", answer)
		}
	}
	if !result.OK && !slices.ContainsFunc(result.Answers, func(a bmc.Answer) bool { return !a.OK }) {
		t.Errorf("\n%v", result)
	}
	own := func(a bmc.Answer) bool { return a.Kind == bmc.Property || a.Kind == bmc.Law }
	if len(options.Only) == 0 && !slices.ContainsFunc(result.Answers, own) {
		t.Error("the model asks nothing of its own")
	}
	return result
}

// Witness returns the run that settles one question: that reaches what is possible, or breaks what should never
// break. If there is none it ends the test.
func Witness(t testing.TB, model *bmc.Model, question string) *bmc.Trace {
	t.Helper()
	answer := decide(t, model, bmc.Options{Only: []string{question}}).Answer(question)
	if answer.Trace == nil {
		t.Fatalf("there is no witness:\n%v", answer)
	}
	return answer.Trace
}

// Replay calls do with each step of a run and the model's state after it. If do returns an error, the implementation
// that it drives has left the model, and Replay ends the test with the run.
func Replay(t testing.TB, trace *bmc.Trace, do func(bmc.Step, bmc.State) error) {
	t.Helper()
	taken := 0
	for step, state := range trace.All() {
		taken++
		if err := do(step, state); err != nil {
			t.Fatalf("move %d, %s: %v\n\n%v", taken, step.Move, err, trace)
		}
	}
}

// decide stops a little before go test would give up, so that the test can say what is open.
func decide(t testing.TB, model *bmc.Model, options bmc.Options) *bmc.Result {
	t.Helper()
	ctx := t.Context()
	if timed, ok := t.(*testing.T); ok {
		if deadline, ok := timed.Deadline(); ok {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeoutCause(ctx, time.Until(deadline)*9/10, errors.New("the test is about to time out"))
			defer cancel()
		}
	}
	result, err := model.Check(ctx, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}
