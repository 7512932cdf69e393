package family

const (
	splitDecision = "(and (some (u site) (is u.stage applied)) (some (v site) (is v.stage undone)))"
	allApplied    = "(all (u site) (is u.stage applied))"
	allDone       = "(all (u site) (or (is u.stage applied) (is u.stage undone)))"
)

// commit is two-phase commit among n sites. It is atomic, but blocks if its leader crashes.
var commit = &Family{
	Name: "commit",
	Questions: []Question{
		{"atomic", "never", always(NoWitness), splitDecision},
		{"can-commit", "possible", linear(3, 1), allApplied},
		{"can-finish", "live", always(2), allDone},
		{"must-finish", "inevitable", linear(1, 1), allDone},
	},
	States: map[int]int{2: 84, 5: 28_336, 7: 1_499_584},
	build:  func(d *draft, n int) { twoPhaseCommit(d, n, nil) },
}

// commitTimeout lets a site that is in doubt give up on a crashed leader. It never blocks, and is not atomic.
var commitTimeout = &Family{
	Name: "commit-timeout",
	Questions: []Question{
		{"atomic", "never", linear(1, 5), splitDecision},
		{"can-commit", "possible", linear(3, 1), allApplied},
		{"can-finish", "live", always(NoWitness), allDone},
		{"must-finish", "inevitable", always(NoWitness), allDone},
	},
	States: map[int]int{2: 102, 5: 41_208},
	build: func(d *draft, n int) {
		twoPhaseCommit(d, n, []move{
			{"$S-gives-up", "(is $S.stage in-doubt) (is $L.status down) (not (defined $S.heard))", "(set $S.stage undone)"},
		})
	},
}

func twoPhaseCommit(d *draft, n int, extra []move) {
	d.schema = `
		(type stance (for against))
		(type ruling (apply undo))
		(type site-stage (busy in-doubt applied undone))
		(type leader-status (polling ruled down))
		(type site (arrow stage (to site-stage)) (maybe voted stance) (maybe heard ruling))
		(type leader (arrow status (to leader-status)) (maybe decision ruling))`
	leader := d.name("boss")
	d.entity("(leader $L (status polling))", "$L", leader)
	for _, site := range d.names("s", n) {
		d.entity("(site $S (stage busy))", "$S", site)
		d.add(append([]move{
			{"$S-agrees", "(is $S.stage busy)", "(set $S.stage in-doubt) (set $S.voted for)"},
			{"$S-refuses", "(is $S.stage busy)", "(set $S.stage undone) (set $S.voted against)"},
			{"$S-hears", "(is $L.status ruled) (not (defined $S.heard))", "(set $S.heard $L.decision)"},
			{"$S-applies", "(is $S.stage in-doubt) (is $S.heard apply)", "(set $S.stage applied)"},
			{"$S-undoes", "(is $S.stage in-doubt) (is $S.heard undo)", "(set $S.stage undone)"},
		}, extra...), "$S", site, "$L", leader)
	}
	d.add([]move{
		{"rule-apply", "(is $L.status polling) (all (u site) (is u.voted for))", "(set $L.decision apply) (set $L.status ruled)"},
		{"rule-undo", "(is $L.status polling) (some (u site) (is u.voted against))", "(set $L.decision undo) (set $L.status ruled)"},
		{"crash", "(not (is $L.status down))", "(set $L.status down)"},
	}, "$L", leader)
}
