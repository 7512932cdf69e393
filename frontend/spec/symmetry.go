package spec

import (
	"bmc/frontend/spec/orbits"
	"bmc/frontend/spec/tree"
	"bmc/system/model"
)

// looksAt notes that a question's Test runs nothing but the steps and the code at some sites. A question of which that
// is not noted allows no symmetry.
func (a *asker) looksAt(q *model.Question, sites ...tree.Site) *model.Question {
	if a.sitesOf != nil { // else the model offers no symmetry
		a.sitesOf[q] = sites
	}
	return q
}

// symmetry is that of the steps and of some questions.
func (a *asker) symmetry(questions []*model.Question) model.Symmetry {
	sites, seen := []tree.Site{{Kind: tree.Steps}}, map[tree.Site]bool{{Kind: tree.Steps}: true}
	for _, q := range questions {
		own, noted := a.sitesOf[q]
		if !noted {
			return nil
		}
		for _, site := range own {
			if !seen[site] {
				sites, seen[site] = append(sites, site), true
			}
		}
	}
	return orbits.New(a.program, a.machine, a.program.Names(sites))
}
