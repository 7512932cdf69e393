package model

// Sizes is a model for each number of members of one type.
type Sizes struct {
	// Type names the type, and Least is the number of members that the file declares.
	Type  string
	Least int
}

// Extent says which sizes of a model an answer is about.
type Extent struct {
	Type string
	// Members is the least size with a witness, or for a Bounded answer the largest that is clear. A proof is about
	// every size from Members upward.
	Members int
}
