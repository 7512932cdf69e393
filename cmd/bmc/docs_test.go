package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const root = "../.."

// TestDocs runs the commands that README.md, docs/*.md and each README.md under specs show.
//
// In a ```console block, a line that starts with "$ bmc " is run by sh, so pipes and redirections work. It
// runs as if from the repository's root: in a temporary folder, one for each page, with a copy of specs.
// The lines below it, up to the next "$ ", must be its output, standard error included:
//   - a line with only … stands for any number of lines, and lines before the first or after the last one
//     shown are free too;
//   - blank lines and the width of white space do not count;
//   - nor do times, Z3's version, JSON's "method" and "seconds", and the [brackets] that end a verdict or summary.
//
// Which method wins a race must not matter, so the notes on the state space, which a quick proof forestalls, count only
// with --count or an --engine. Show one trace of several with --engine explicit, and leave the lines of a proof out.
//
// Other "$ " lines are not run. An exit status of 2 or more fails the test, unless output is shown.
func TestDocs(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	require.NoError(t, err)
	pages = append(pages, filepath.Join(root, "README.md"))
	require.NoError(t, filepath.WalkDir(filepath.Join(root, "specs"), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Base(path) == "README.md" {
			pages = append(pages, path)
		}
		return err
	}))
	for _, page := range pages {
		t.Run(strings.TrimPrefix(page, root+"/"), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			require.NoError(t, err)
			folder := t.TempDir()
			require.NoError(t, os.CopyFS(filepath.Join(folder, "specs"), os.DirFS(filepath.Join(root, "specs"))))
			for _, example := range examplesIn(string(text)) {
				command := exec.CommandContext(t.Context(), "sh", "-c", example.command)
				command.Dir = folder
				out, err := command.CombinedOutput()
				if len(example.shown) == 0 {
					assert.Contains(t, []int{0, 1}, exitStatus(err), "$ %s\n%s", example.command, out)
				}
				assert.True(t, shows(unraced(example.command, string(out)), strings.Split(unraced(example.command, strings.Join(example.shown, "\n")), "\n")),
					"$ %s\nis shown with\n%s\nbut prints\n%s", example.command, strings.Join(example.shown, "\n"), out)
			}
		})
	}
}

type example struct {
	command string
	shown   []string
}

func examplesIn(page string) []*example {
	var examples []*example
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(page, -1) {
		current := &example{}
		for line := range strings.SplitSeq(strings.TrimSpace(block[1]), "\n") {
			if command, isCommand := strings.CutPrefix(line, "$ "); !isCommand {
				current.shown = append(current.shown, line)
			} else if current = (&example{command: command}); strings.HasPrefix(command, "bmc ") {
				examples = append(examples, current)
			}
		}
	}
	return examples
}

var varying = regexp.MustCompile(`\[[^\[]*\ds\]$|\b\d+\.\d+ ?m?s\b|z3 \d[\d.]*|"method": ?"[^"]*"|"seconds": ?[\d.e-]+`)

var spaceNotes = regexp.MustCompile(`(?m)^\S (state space|never fires)  .*(\n  .*)*`)

func unraced(command, output string) string {
	if strings.Contains(command, "--count") || strings.Contains(command, "--engine") {
		return output
	}
	return spaceNotes.ReplaceAllString(output, "")
}

// steady leaves of some lines what is the same in every run.
func steady(lines []string) []string {
	var kept []string
	for _, line := range lines {
		if line = strings.Join(strings.Fields(varying.ReplaceAllString(line, "")), " "); line != "" {
			kept = append(kept, line)
		}
	}
	return kept
}

func shows(output string, shown []string) bool {
	rest, wanted := steady(strings.Split(output, "\n")), steady(shown)
	for len(wanted) > 0 {
		length := slices.Index(append(slices.Clip(wanted), "…"), "…")
		for len(rest) >= length && !slices.Equal(rest[:length], wanted[:length]) {
			rest = rest[1:]
		}
		if len(rest) < length {
			return false
		}
		rest, wanted = rest[length:], wanted[min(length+1, len(wanted)):]
	}
	return true
}

func TestDocsAreMatchedStrictly(t *testing.T) {
	const output = "title\n\n✓ safe  holds  [proved by ic3 through z3, 0.12s]\none\ntwo\nthree\n"
	for shown, want := range map[string]bool{
		"✓ safe holds [proved by induction through z3, 3.00s]\none": true,
		"title\n…\nthree": true,
		"✓ safe  fails":   false,
		"one\nthree":      false,
		"two\n…\none":     false,
		"three\nfour":     false,
	} {
		assert.Equal(t, want, shows(output, strings.Split(shown, "\n")), shown)
	}
	assert.Equal(t, []*example{{"bmc a", []string{"x"}}}, examplesIn("```console\n$ bmc a\nx\n$ ls\ny\n```\n```sh\n$ bmc b\n```"))
}
