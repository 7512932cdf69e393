package randspec

import (
	"regexp"
	"slices"
	"strings"
)

// Shrink shortens a module for as long as it keeps a fault. The test must reject a text that does not load.
func Shrink(text string, faulty func(string) bool) string {
	for before := ""; text != before; {
		before = text
		lines := strings.SplitAfter(text, "\n")
		for i := len(lines) - 1; i >= 0; i-- {
			if shorter := slices.Delete(slices.Clone(lines), i, i+1); faulty(strings.Join(shorter, "")) {
				lines = shorter
			}
		}
		text = strings.Join(lines, "")
		for i := 0; i < len(spans(text)); i++ {
			whole := spans(text)[i]
			for _, simpler := range simplifications(text[whole.start:whole.end]) {
				if shorter := text[:whole.start] + simpler + text[whole.end:]; len(shorter) < len(text) && faulty(shorter) {
					text, i = shorter, i-1
					break
				}
			}
		}
	}
	return text
}

var (
	brackets = regexp.MustCompile(`[()]|\bBEGIN\b|\bEND\b`)
	names    = regexp.MustCompile(`\b[gx]\d+\b`)
)

type span struct{ start, end int }

// spans lists the bracketed parts of a text, in the order in which they start.
func spans(text string) []span {
	var open []int
	var found []span
	for _, at := range brackets.FindAllStringIndex(text, -1) {
		if bracket := text[at[0]:at[1]]; bracket == "(" || bracket == "BEGIN" {
			open = append(open, at[0])
		} else if last := len(open) - 1; last >= 0 {
			found, open = append(found, span{open[last], at[1]}), open[:last]
		}
	}
	slices.SortFunc(found, func(a, b span) int { return a.start - b.start })
	return found
}

// simplifications lists what might stand for a bracketed expression or command: a constant, or one of its parts.
func simplifications(whole string) []string {
	simpler := []string{"SKIP"}
	if whole[0] == '(' {
		simpler = append([]string{"true", "false", "0", "1"}, names.FindAllString(whole, -1)...)
	}
	for _, part := range spans(whole)[1:] {
		if whole[part.start] == whole[0] {
			simpler = append(simpler, whole[part.start:part.end])
		}
	}
	return simpler
}
