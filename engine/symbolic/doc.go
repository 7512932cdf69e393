// Package symbolic answers questions about a System with a solver. It has one algorithm a file; reach.go,
// inevitable.go and live.go say which of them race for each modality.
//
// Nothing here is trusted with the last word. A proof is rechecked before it is returned, and a witness is
// for the caller to replay. Only "no witness within the bound" rests on the reductions alone.
package symbolic
