// Package explicit decides questions by breadth-first search of a model's Machine.
//
// States are numbered in the order in which they are found, so the store is also the queue, a lower number
// is never deeper, and the first state that has a goal ends a shortest witness. The cores share the work of
// expanding and testing states, but one goroutine numbers them, so the answers never depend on timing.
//
// Edges are kept only while a live or inevitable question is open. Those are judged on the part of the graph
// found so far, each time that it has grown a few times over, so a shallow failure needs no full search.
package explicit
