package family

const writerBesideCopy = "(some (u core) (some (v core)" +
	" (and (differ u.me v.me) (is u.copy writable) (not (is v.copy absent)))))"

// german is the control part of Steven German's directory protocol for n caches.
var german = &Family{
	Name:      "german",
	Questions: []Question{{"coherent", "never", always(NoWitness), writerBesideCopy}},
	States:    map[int]int{3: 27_513, 4: 544_617, 5: 10_977_849},
	build:     func(d *draft, n int) { directoryProtocol(d, n, "(is $H.lent off)") },
}

// germanBroken hands out a readable copy without looking whether a writable one is out.
var germanBroken = &Family{
	Name:      "german-broken",
	Questions: []Question{{"coherent", "never", always(8), writerBesideCopy}},
	States:    map[int]int{2: 82_265},
	build:     func(d *draft, n int) { directoryProtocol(d, n, "") },
}

func directoryProtocol(d *draft, n int, beforeSharing string) {
	d.schema = `
		(type signal (off on))
		(type access (absent readable writable))
		(type wish (to-read to-write))
		(type reply (revoke may-read may-write))
		(type core (arrow copy (to access)) (maybe outbox wish) (maybe inbox reply) (arrow revoked (to signal))
		  (arrow listed (to signal)) (arrow to-revoke (to signal)) (arrow me (to core) fixed))
		(type hub (maybe task wish) (maybe asker core) (arrow lent (to signal)))`
	const (
		turn   = "(is $H.asker $C) (not (defined $C.inbox)) "
		served = " (set $C.listed on) (vacate $H.task) (vacate $H.asker)"
	)
	hub, cores := d.name("memory"), d.names("c", n)
	d.entity("(hub $H (lent off))", "$H", hub)
	snapshot := each("(set $each.to-revoke $each.listed)", cores)
	for _, core := range cores {
		d.entity("(core $C (copy absent) (revoked off) (listed off) (to-revoke off) (me $C))", "$C", core)
		d.add([]move{
			{"$C-would-read", "(not (defined $C.outbox)) (is $C.copy absent)", "(set $C.outbox to-read)"},
			{"$C-would-write", "(not (defined $C.outbox)) (not (is $C.copy writable))", "(set $C.outbox to-write)"},
			{"serve-$C", "(not (defined $H.task)) (defined $C.outbox)",
				"(set $H.task $C.outbox) (set $H.asker $C) (vacate $C.outbox) " + snapshot},
			{"revoke-$C", "(not (defined $C.inbox)) (is $C.to-revoke on)" +
				" (or (is $H.task to-write) (and (is $H.task to-read) (is $H.lent on)))",
				"(set $C.inbox revoke) (set $C.to-revoke off)"},
			{"$C-yields", "(is $C.inbox revoke) (is $C.revoked off)", "(vacate $C.inbox) (set $C.revoked on) (set $C.copy absent)"},
			{"unlist-$C", "(is $C.revoked on) (defined $H.task)", "(set $C.revoked off) (set $C.listed off) (set $H.lent off)"},
			{"let-$C-read", "(is $H.task to-read) " + turn + beforeSharing, "(set $C.inbox may-read)" + served},
			{"let-$C-write", "(is $H.task to-write) " + turn + "(is $H.lent off) (all (u core) (is u.listed off))",
				"(set $C.inbox may-write) (set $H.lent on)" + served},
			{"$C-reads", "(is $C.inbox may-read)", "(vacate $C.inbox) (set $C.copy readable)"},
			{"$C-writes", "(is $C.inbox may-write)", "(vacate $C.inbox) (set $C.copy writable)"},
		}, "$C", core, "$H", hub)
	}
}
