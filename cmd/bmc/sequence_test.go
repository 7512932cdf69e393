package main

import (
	"bufio"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc"
	"bmc/report"
	"bmc/system/model"
)

func TestASlowModuleHoldsNoOtherBack(t *testing.T) {
	t.Parallel()
	module := func(name string, questions ...string) *report.Check {
		check := &report.Check{Model: &model.Model{Structured: true, Module: name, File: "f"}}
		for _, question := range questions {
			q := &model.Question{Name: question}
			check.Questions = append(check.Questions, q)
			check.Result.Answers = append(check.Result.Answers, model.Answer{Question: q, Verdict: model.Holds})
		}
		return check
	}
	slow, quick := module("Slow", "easy", "hard"), module("Quick", "only")
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	events := make(chan bmc.Event, 4)
	go func() {
		printText(newConsole(writer, writer, func(error) {}), []*report.Check{slow, quick}, events)
		assert.NoError(t, writer.Close())
	}()

	events <- bmc.Event{Check: slow, Answer: &slow.Result.Answers[0]}
	events <- bmc.Event{Check: quick}
	var starts []string
	for lines := bufio.NewScanner(reader); lines.Scan(); {
		if start, _, _ := strings.Cut(lines.Text(), "  "); start != "" {
			starts = append(starts, start)
		}
		if strings.HasPrefix(lines.Text(), "1 held") {
			events <- bmc.Event{Check: slow}
			close(events)
		}
	}
	assert.Equal(t, []string{
		"module Slow in f", "✓ easy",
		"module Quick in f", "✓ only", "1 held",
		"module Slow in f, continued", "✓ hard", "2 held",
	}, starts)
}
