package family

// philosophers sit round a table, and each of the n reaches first for the stick on the same side.
var philosophers = &Family{
	Name: "philosophers",
	Questions: []Question{
		{"exclusive", "never", always(NoWitness), "(some (u sage) (and (is u.mood fed) (is u.neighbour.mood fed)))"},
		{"no-jam", "never", linear(1, 0), "(all (u sage) (is u.mood waiting))"},
		{"can-eat", "live", linear(1, 0), "(is $first.mood fed)"},
	},
	States: map[int]int{10: 6_726},
	build: func(d *draft, n int) {
		d.schema = `
		(type temper (musing waiting fed))
		(type stick (maybe user sage))
		(type sage (arrow mood (to temper)) (arrow near (to stick) fixed) (arrow far (to stick) fixed)
		  (arrow neighbour (to sage) fixed))`
		sages, sticks := d.names("p", n), d.names("s", n)
		d.first = sages[0]
		for i, sage := range sages {
			d.entity("(stick $S)", "$S", sticks[i])
			d.entity("(sage $P (mood musing) (near $S) (far $T) (neighbour $Q))",
				"$P", sage, "$Q", sages[(i+1)%n], "$S", sticks[i], "$T", sticks[(i+1)%n])
			d.add([]move{
				{"$P-takes-near", "(is $P.mood musing) (not (defined $P.near.user))", "(set $P.near.user $P) (set $P.mood waiting)"},
				{"$P-takes-far", "(is $P.mood waiting) (not (defined $P.far.user))", "(set $P.far.user $P) (set $P.mood fed)"},
				{"$P-rests", "(is $P.mood fed)", "(vacate $P.near.user) (vacate $P.far.user) (set $P.mood musing)"},
			}, "$P", sage)
		}
	},
}

// lease has n workers share a lock that may lapse between a worker's last look at it and its write.
var lease = &Family{
	Name: "lease",
	Questions: []Question{
		{"one-writer", "never", always(13),
			"(some (u worker) (some (v worker) (and (differ u.me v.me) (is u.step storing) (is v.step storing))))"},
		{"can-rest", "live", always(NoWitness), "(all (u worker) (is u.step asleep))"},
	},
	States: map[int]int{5: 100_842},
	build: func(d *draft, n int) {
		d.schema = `
		(type progress (asleep awake queued admitted loading assured storing))
		(type worker (arrow step (to progress)) (arrow me (to worker) fixed))
		(type lock (maybe tenant worker))`
		lock := d.name("gate")
		d.entity("(lock $L)", "$L", lock)
		d.add([]move{{"lapse", "(defined $L.tenant)", "(vacate $L.tenant)"}}, "$L", lock)
		for _, worker := range d.names("w", n) {
			d.entity("(worker $W (step asleep) (me $W))", "$W", worker)
			d.add([]move{
				{"$W-rises", "(is $W.step asleep)", "(set $W.step awake)"},
				{"$W-queues", "(is $W.step awake)", "(set $W.step queued)"},
				{"$W-enters", "(is $W.step queued) (not (defined $L.tenant))", "(set $W.step admitted) (set $L.tenant $W)"},
				{"$W-loads", "(is $W.step admitted)", "(set $W.step loading)"},
				{"$W-confirms", "(is $W.step loading) (is $L.tenant $W)", "(set $W.step assured)"},
				{"$W-backs-off", "(is $W.step loading) (not (is $L.tenant $W))", "(set $W.step asleep)"},
				{"$W-stores", "(is $W.step assured)", "(set $W.step storing)"},
				{"$W-leaves", "(is $W.step storing)", "(set $W.step asleep)"},
			}, "$W", worker, "$L", lock)
		}
	},
}
