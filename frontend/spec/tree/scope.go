package tree

// Omitted says what the bounds that were not stated leave out.
type Omitted struct{}
