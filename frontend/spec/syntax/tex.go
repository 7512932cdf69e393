package syntax

import (
	"path/filepath"
	"regexp"
	"strings"

	"bmc/system/source"
)

// IsTex reports whether a file is named as LaTeX.
func IsTex(file *source.File) bool { return strings.EqualFold(filepath.Ext(file.Name), ".tex") }

// stretch is a part of a file, by offsets.
type stretch struct{ start, end int }

var (
	verbatim    = regexp.MustCompile(`(?ms)^[^%\n]*?\\begin\{verbatim\}(.*?)(?:\\end\{verbatim\}|\z)`)
	moduleStart = regexp.MustCompile(`(?m)^[ \t]*MODULE\s+([\pL\pN\pM_]+)`)
	moduleEnd   = regexp.MustCompile(`(?m)^[^%\n]*\bEND[ \t]+([\pL\pN\pM_]+)['’]*`)
)

// texModules finds each "MODULE Name … END Name" in the verbatim blocks of a LaTeX file.
func texModules(file *source.File) []stretch {
	var found []stretch
	for _, block := range verbatim.FindAllStringSubmatchIndex(file.Text, -1) {
		for at, limit := block[2], block[3]; ; {
			text := file.Text[at:limit]
			head := moduleStart.FindStringSubmatchIndex(text)
			if head == nil {
				break
			}
			end := head[0] + moduleLength(text[head[0]:], text[head[2]:head[3]])
			found = append(found, stretch{at + head[0], at + end})
			at += end
		}
	}
	return found
}

// moduleLength is the length of a text through "END name", or all of it.
func moduleLength(text, name string) int {
	for at := 0; ; {
		end := moduleEnd.FindStringSubmatchIndex(text[at:])
		if end == nil {
			return len(text)
		}
		if text[at+end[2]:at+end[3]] == name {
			return at + end[1]
		}
		at += end[1]
	}
}
