package results

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
)

// DataFile is the name of the saved results within their folder.
const DataFile = "benchmarks.json"

// Save writes the results into a folder: the data, a plot for each sweep under plots/, and the tables of
// benchmarks.md, each between its pair of marker comments. Without such a page it starts one.
func (r *Results) Save(folder string) error {
	if err := os.MkdirAll(filepath.Join(folder, "plots"), 0o755); err != nil {
		return err
	}
	data, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return err
	}
	if err := renameio.WriteFile(filepath.Join(folder, DataFile), append(data, '\n'), 0o644); err != nil {
		return err
	}
	var pictures strings.Builder
	for _, series := range r.series() {
		svg, err := r.plotSVG(series)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("plots/%s-%s.svg", series.Family, series.Question)
		if err := renameio.WriteFile(filepath.Join(folder, name), svg, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&pictures, "![Time against N for %s](%s)\n", series, name)
	}

	path := filepath.Join(folder, "benchmarks.md")
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	page := string(old)
	for _, section := range append(r.Sections(), Section{"plots", pictures.String()}) {
		page = section.replaceIn(page)
	}
	return renameio.WriteFile(path, []byte(page), 0o644)
}

// replaceIn puts a section between its markers, or at the end of a page that lacks them.
func (s Section) replaceIn(page string) string {
	begin, end := "<!-- begin "+s.Name+" -->", "<!-- end "+s.Name+" -->"
	marked := begin + "\n" + cmp.Or(s.Text, "None in this run.\n") + "\n" + end
	before, rest, _ := strings.Cut(page, begin)
	if _, after, found := strings.Cut(rest, end); found {
		return before + marked + after
	}
	return page + "\n" + marked + "\n"
}
