package family

// election is Chang and Roberts's leader election on a ring of n stations, with room for one message on each
// link. Every station has its own rank, so no two are interchangeable. Ranks fall along the ring, which keeps
// the most messages alive.
var election = &Family{
	Name: "election",
	Questions: []Question{
		{"one-leader", "never", always(NoWitness),
			"(some (u station) (some (v station) (and (differ u.me v.me) (is u.role elected) (is v.role elected))))"},
		{"can-elect", "possible", linear(1, 1), "(some (u station) (is u.role elected))"},
		{"must-elect", "inevitable", always(NoWitness), "(is $first.role elected)"},
	},
	build: func(d *draft, n int) {
		d.schema = `
		(type standing (quiet running elected))
		(type station (arrow role (to standing)) (maybe mail station)
		  (arrow onward (to station) fixed) (arrow me (to station) fixed))`
		stations := d.names("n", n)
		d.first = stations[0]
		for i, station := range stations {
			d.entity("(station $S (role quiet) (onward $T) (me $S))", "$S", station, "$T", stations[(i+1)%n])
			higher, lower := each("(is $S.mail $each)", stations[:i]), each("(is $S.mail $each)", stations[i+1:])
			d.add([]move{
				{"$S-runs", "(is $S.role quiet) (not (defined $S.onward.mail))", "(set $S.role running) (set $S.onward.mail $S)"},
				{"$S-relays", "(or " + higher + ") (not (defined $S.onward.mail))", "(set $S.onward.mail $S.mail) (vacate $S.mail)"},
				{"$S-discards", "(or " + lower + ")", "(vacate $S.mail)"},
				{"$S-wins", "(is $S.mail $S)", "(set $S.role elected) (vacate $S.mail)"},
			}, "$S", station)
		}
	},
}
