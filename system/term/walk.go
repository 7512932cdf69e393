package term

// Rebuild applies the operator of t, which is no variable and may belong to any Builder, to new operands.
func (b *Builder) Rebuild(t *Term, args []*Term) *Term {
	switch t.Op {
	case OpConst:
		return b.Const(t.Sort, t.Value)
	case OpNot:
		return b.Not(args[0])
	case OpAnd:
		return b.And(args...)
	case OpOr:
		return b.Or(args...)
	case OpEq:
		return b.Eq(args[0], args[1])
	case OpIte:
		return b.Ite(args[0], args[1], args[2])
	case OpCase:
		return b.Case(args[0], args[1:]...)
	case OpConcat:
		return b.Concat(args[0], args[1])
	case OpExtract:
		return b.Extract(args[0], int(t.Value), t.Sort.Width)
	case OpSelect:
		return b.Select(args[0], args[1])
	case OpStore:
		return b.Store(args[0], args[1], args[2])
	}
	return b.Binary(t.Op, args[0], args[1])
}

// Rewriter copies terms into a Builder, replacing parts of them, and remembers what it has copied.
type Rewriter struct {
	into    *Builder
	replace func(*Term) *Term
	done    map[*Term]*Term
}

// NewRewriter returns a Rewriter that asks replace about each term, outermost first. Where replace returns
// nil, a variable stays as it is and any other term is rebuilt from its rewritten operands.
func NewRewriter(into *Builder, replace func(*Term) *Term) *Rewriter {
	return &Rewriter{into: into, replace: replace, done: map[*Term]*Term{}}
}

// Rewrite returns the copy of t.
func (r *Rewriter) Rewrite(t *Term) *Term {
	result := r.done[t]
	if result != nil {
		return result
	}
	if result = r.replace(t); result == nil {
		result = r.rebuild(t)
	}
	r.done[t] = result
	return result
}

// Seen reports whether a term has been rewritten.
func (r *Rewriter) Seen(t *Term) bool { return r.done[t] != nil }

func (r *Rewriter) rebuild(t *Term) *Term {
	if t.Op == OpVar {
		return t
	}
	var small [4]*Term
	args, same := small[:0], t.owner == r.into
	for _, arg := range t.Args {
		copied := r.Rewrite(arg)
		switch {
		case t.Op == OpAnd && copied.IsFalse(), t.Op == OpOr && copied.IsTrue():
			return copied
		case len(args) == 0 && copied.IsConst() && (t.Op == OpIte || t.Op == OpCase):
			return r.Rewrite(t.Branch(copied.Value))
		}
		args, same = append(args, copied), same && copied == arg
	}
	if same {
		return t
	}
	return r.into.Rebuild(t, args)
}

// Walk calls visit once for each distinct term under the roots, and goes into its operands if visit
// returns true.
func Walk(visit func(*Term) bool, roots ...*Term) {
	seen := map[*Term]struct{}{}
	var walk func(*Term)
	walk = func(t *Term) {
		if _, again := seen[t]; again {
			return
		}
		seen[t] = struct{}{}
		if visit(t) {
			for _, arg := range t.Args {
				walk(arg)
			}
		}
	}
	for _, root := range roots {
		walk(root)
	}
}

// Size counts the distinct terms under some roots.
func Size(roots ...*Term) (size int) {
	Walk(func(*Term) bool { size++; return true }, roots...)
	return size
}

// Vars lists the variables under the roots, each once.
func Vars(roots ...*Term) []*Term {
	var vars []*Term
	Walk(func(t *Term) bool {
		if t.Op == OpVar {
			vars = append(vars, t)
		}
		return true
	}, roots...)
	return vars
}

// Conjuncts splits a formula into parts that are all true exactly when it is, looking through negations.
func (b *Builder) Conjuncts(t *Term) []*Term {
	var parts []*Term
	seen := map[*Term]bool{b.True: true}
	var split func(*Term)
	split = func(t *Term) {
		if seen[t] {
			return
		}
		seen[t] = true
		switch {
		case t.Op == OpAnd:
			for _, arg := range t.Args {
				split(arg)
			}
		case t.Op == OpNot && t.Args[0].Op == OpOr:
			for _, arg := range t.Args[0].Args {
				split(b.Not(arg))
			}
		default:
			parts = append(parts, t)
		}
	}
	split(t)
	return parts
}
