package family

import "fmt"

// These families are in the manner of industrial Petri nets: much concurrency, local moves, and no two parts alike.

// sum adds up a function of 0 to n-1.
func sum(n int, term func(int) int) int {
	total := 0
	for i := range n {
		total += term(i)
	}
	return total
}

// reviews is how many times the i-th task of a workflow is reviewed.
func reviews(i int) int { return 1 + i%3 }

// workflow splits a case into n tasks and joins them again. The tasks form a binary tree, and each waits for its parent.
// A task keeps one of three desks while it is reviewed, and any review may send it back.
var workflow = &Family{
	Name: "workflow",
	Questions: []Question{
		{"in-order", "never", always(NoWitness), "(some (u task) (and (is u.stage passed) (not (is u.parent.stage passed))))"},
		{"can-close", "possible", func(n int) int { return sum(n, reviews) + n + 2 }, "(is $first.status closed)"},
		{"sound", "live", always(NoWitness), "(is $first.status closed)"},
	},
	States: map[int]int{2: 8},
	build: func(d *draft, n int) {
		d.schema = `
		(type progress (absent due review1 review2 review3 passed))
		(type standing (fresh open closed))
		(type use-of (free taken))
		(type desk (arrow seat (to use-of)))
		(type file (arrow status (to standing)))
		(type task (arrow stage (to progress)) (arrow parent (to task) fixed))`
		tasks, desks := d.names("t", n), d.names("d", 3)
		d.first = d.name("case")
		d.entity("(file $F (status fresh))", "$F", d.first)
		for _, desk := range desks {
			d.entity("(desk $D (seat free))", "$D", desk)
		}
		d.add([]move{
			{"split", "(is $F.status fresh)", "(set $F.status open) " + each("(set $each.stage due)", tasks)},
			{"join", "(is $F.status open) " + each("(is $each.stage passed)", tasks), "(set $F.status closed) " + each("(set $each.stage absent)", tasks)},
			{"archive", "(is $F.status closed)", "(set $F.status fresh)"},
		}, "$F", d.first)
		for i, task := range tasks {
			parent, waits := task, ""
			if i > 0 {
				parent, waits = tasks[(i-1)/2], "(is $P.stage passed)"
			}
			d.entity("(task $T (stage absent) (parent $P))", "$T", task, "$P", parent)
			moves := []move{{"$T-starts", "(is $T.stage due) (is $D.seat free) " + waits, "(set $T.stage review1) (set $D.seat taken)"}}
			for r := 1; r <= reviews(i); r++ {
				at, onward := fmt.Sprintf("(is $T.stage review%d)", r), fmt.Sprintf("(set $T.stage review%d)", r+1)
				if r == reviews(i) {
					onward = "(set $T.stage passed) (set $D.seat free)"
				}
				moves = append(moves,
					move{fmt.Sprint("$T-passes-", r), at, onward},
					move{fmt.Sprint("$T-returns-", r), at, "(set $T.stage due) (set $D.seat free)"})
			}
			d.add(moves, "$T", task, "$P", parent, "$D", desks[i/2%len(desks)])
		}
	},
}

// line is a closed production line of n cells and n pallets, run by kanban cards. A cell has two or three cards, and a
// pallet needs one to enter. That the line never fills up follows only from counting.
var line = &Family{
	Name: "line",
	Questions: []Question{
		{"never-full", "never", always(NoWitness), "(all (u cell) (is u.cards k0))"},
		{"can-finish", "possible", linear(1, 0), "(all (u cell) (is u.raw k0))"},
		{"can-restart", "live", always(NoWitness), "(all (u cell) (and (is u.raw k1) (is u.done k0)))"},
	},
	States: map[int]int{2: 10},
	build: func(d *draft, n int) {
		d.schema = `
		(type count (k0 k1 k2 k3))
		(type cell (arrow cards (to count)) (arrow raw (to count)) (arrow done (to count)))`
		cells := d.names("c", n)
		capacity := func(i int) int { return 2 + min(i%3, i%5, 1) }
		// shift is the part of a move that takes one from a count and adds one to another, for each pair of values.
		shift := func(from, to string, capacity int) (parts []move) {
			for a := 1; a <= capacity; a++ {
				for b := 0; a+b <= capacity; b++ {
					parts = append(parts, move{
						fmt.Sprintf("-%d-%d", a, b),
						fmt.Sprintf("(is %s k%d) (is %s k%d) ", from, a, to, b),
						fmt.Sprintf("(set %s k%d) (set %s k%d) ", from, a-1, to, b+1),
					})
				}
			}
			return parts
		}
		for i, cell := range cells {
			next := (i + 1) % n
			d.entity("(cell $C (cards $K) (raw k1) (done k0))", "$C", cell, "$K", fmt.Sprint("k", capacity(i)-1))
			var moves []move
			for _, work := range shift("$C.raw", "$C.done", capacity(i)) {
				moves = append(moves, move{"$C-works" + work.name, work.when, work.do})
			}
			for _, leave := range shift("$C.done", "$C.cards", capacity(i)) {
				for _, enter := range shift("$N.cards", "$N.raw", capacity(next)) {
					moves = append(moves, move{"$C-passes" + leave.name + enter.name, leave.when + enter.when, leave.do + enter.do})
				}
			}
			d.add(moves, "$C", cell, "$N", cells[next])
		}
	},
}

// phases is the length of the job at the i-th station of a scheduler.
func phases(i int) int { return 1 + i*i%7%4 }

// scheduler is Milner's cyclic scheduler: n stations on a ring start their jobs in turn, and finish them in any order.
// Here the jobs differ in length.
var scheduler = &Family{
	Name: "scheduler",
	Questions: []Question{
		{"one-turn", "never", always(NoWitness),
			"(some (u station) (some (v station) (and (differ u.me v.me) (is u.turn mine) (is v.turn mine))))"},
		{"all-ending", "possible", func(n int) int { return sum(n, phases) }, "(all (u station) (is u.job u.last))"},
		{"can-rest", "live", always(NoWitness), "(all (u station) (is u.job idle))"},
	},
	States: map[int]int{4: 4 * (2 * 3 * 2 * 4)},
	build: func(d *draft, n int) {
		d.schema = `
		(type phase (idle phase1 phase2 phase3 phase4))
		(type whose (mine theirs))
		(type station (arrow job (to phase)) (arrow turn (to whose)) (arrow last (to phase) fixed) (arrow me (to station) fixed))`
		stations := d.names("s", n)
		for i, station := range stations {
			turn, last := "theirs", fmt.Sprint("phase", phases(i))
			if i == 0 {
				turn = "mine"
			}
			d.entity("(station $S (job idle) (turn $T) (last $L) (me $S))", "$S", station, "$T", turn, "$L", last)
			moves := []move{
				{"$S-starts", "(is $S.turn mine) (is $S.job idle)", "(set $S.job phase1) (set $S.turn theirs) (set $N.turn mine)"},
				{"$S-ends", "(is $S.job $L)", "(set $S.job idle)"},
			}
			for p := 1; p < phases(i); p++ {
				moves = append(moves, move{fmt.Sprint("$S-works-", p), fmt.Sprintf("(is $S.job phase%d)", p), fmt.Sprintf("(set $S.job phase%d)", p+1)})
			}
			d.add(moves, "$S", station, "$N", stations[(i+1)%n], "$L", last)
		}
	},
}
