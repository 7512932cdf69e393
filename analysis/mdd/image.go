package mdd

// Next has the states within one set that are a step from another.
func (t *Steps) Next(set, within Set) Set {
	s := t.space
	if set <= Full || within == Empty {
		return Empty
	}
	if known, ok := t.cache.Get(uint32(set), anyRelation, uint32(within)); ok {
		return Set(known)
	}
	level := s.Level(set)
	row := s.row(level)
	for from, child := range s.Children(set) {
		row.Put(from, s.Union(row.At(from), t.Next(child, s.Child(within, from))))
		for _, a := range t.arcs[level][from] {
			row.Put(a.To, s.Union(row.At(a.To), s.Image(child, a.Rest, s.Child(within, a.To))))
		}
	}
	result := s.Node(level, row)
	t.cache.Put(uint32(set), anyRelation, uint32(within), uint32(result))
	return result
}

// Image has the states within one set that a relation leads to from another.
func (s *Space) Image(set Set, r Relation, within Set) Set {
	switch {
	case set == Empty || r == zero || within == Empty:
		return Empty
	case r == Identity:
		return s.Intersect(set, within)
	}
	if known, ok := s.cache.Get(uint32(set), uint32(r), uint32(within)); ok {
		return Set(known)
	}
	level := s.Level(set)
	row := s.row(level)
	for from, child := range s.Children(set) {
		for to, rest := range s.Arcs(r, level, from) {
			row.Put(to, s.Union(row.At(to), s.Image(child, rest, s.Child(within, to))))
		}
	}
	result := s.Node(level, row)
	s.cache.Put(uint32(set), uint32(r), uint32(within), uint32(result))
	return result
}
