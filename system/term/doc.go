// Package term holds hash-consed formulas over Booleans, bit-vectors, finite enumerations and arrays.
//
// A Builder makes every term once and folds constants on the way, so two terms of one Builder are the
// same formula exactly when they are the same pointer. The operands of commutative operators are kept in
// one order; renaming the variables of a term therefore gives the very term that a front end would have
// built for the renamed model, which is how symmetry is checked.
package term
