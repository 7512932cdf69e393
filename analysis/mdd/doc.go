// Package mdd holds sets of a System's states as multi-valued decision diagrams (Kam, Villa, Brayton and
// Sangiovanni-Vincentelli), and its moves as relations on them.
//
// Rules are the moves of a System without their inputs. A Space lays the slots out in one order, a level for each,
// and holds three kinds of diagram: a Set has a node at every level, a Function skips the levels that it does not
// depend on, and a Relation skips those that it neither reads nor writes. Equal diagrams have equal numbers.
//
// Any operation may run out of memory, steps or time. It then unwinds to the nearest Meter.Try, and whatever was
// finished before stays valid.
package mdd
