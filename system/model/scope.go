package model

// Setting is one bound of a Spec scope, as it would be written: SEQ and 2.
type Setting struct {
	Name, Value string
	// Stated says that the user set it, which makes it part of the model.
	Stated bool
}

// Widening gives a model's unstated bounds more room.
type Widening struct{}
