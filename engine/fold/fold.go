// Package fold shows what a step did to the code as expressions in the user's names:
//
//	(srl (load i64 %p), 24) → (zextload i8 %p+3)
//
// It works from a trace's edits alone, and so covers every combine, lowering and
// fold of IR without knowing any of them. An expression says what LLVM put in the place
// of what. The two sides need not be equal in the bits that nothing reads.
package fold

import (
	"iter"
	"slices"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/trace"
)

// Fold is one replacement of an expression by another.
type Fold struct {
	Step int
	Form trace.Form
	By   trace.Code // the function of LLVM that made it, if that is known
	// Before and After have one expression each, unless stores are merged or split. After is empty if nothing takes the place.
	Before, After []*Expr
	// Rechained is set if a load or store only gets another chain. Unchained lists the accesses that it no longer follows.
	Rechained bool
	Unchained []*Expr
}

// Expr is an operation with its operands, or a leaf: a constant, or a value that the fold only reads.
// An operation that is read twice is one Expr.
type Expr struct {
	Name     string      // the user's name for the value, else the node's; or the constant
	Line     *trace.Line // nil for a constant or an argument
	Result   int         // which of a node's results is read
	Operands []*Expr     // without chains
	// Instruction is nil for a leaf.
	*dump.Instruction
	// Changed is set for an operation that the step removes, adds or alters, and not for one that is shown for context.
	Changed  bool
	Constant bool

	id  string
	typ string // of the value, also for a leaf
}

// All yields the expression and all below it, each once, operands last.
func (e *Expr) All() iter.Seq[*Expr] { return all([]*Expr{e}) }

func all(roots []*Expr) iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) {
		found := slices.Clone(roots)
		for i := 0; i < len(found) && yield(found[i]); i++ {
			for _, operand := range found[i].Operands {
				if !slices.Contains(found, operand) {
					found = append(found, operand)
				}
			}
		}
	}
}

func changed(roots []*Expr) (operations []*Expr) {
	for e := range all(roots) {
		if e.Changed {
			operations = append(operations, e)
		}
	}
	return operations
}

// Removed lists the operations of Before that the step removes or alters.
func (f Fold) Removed() []*Expr { return changed(f.Before) }

// Added lists the operations of After that the step adds or alters.
func (f Fold) Added() []*Expr { return changed(f.After) }

// Made is Added without the operations that were there, and only read another value now.
func (f Fold) Made() []*Expr {
	removed := f.Removed()
	return slices.DeleteFunc(f.Added(), func(e *Expr) bool {
		return slices.ContainsFunc(removed, func(old *Expr) bool {
			return old.id == e.id && old.Op == e.Op && old.Predicate == e.Predicate && slices.Equal(old.Texts(dump.Constant), e.Texts(dump.Constant))
		})
	})
}

// Origin is the source line of the outermost operation that has one.
func (f Fold) Origin() trace.Origin {
	for _, e := range slices.Concat(f.Removed(), f.Added()) {
		if e.Line.Origin.Line > 0 {
			return e.Line.Origin
		}
	}
	return trace.Origin{}
}

// Heirs lists the new operations that read what a removed one read, or access the memory that it
// did. If there are any, the operation was folded into them, and not dropped.
func (f Fold) Heirs(removed *Expr) []*Expr {
	inputs := slices.Collect(removed.All())
	isInput := func(e *Expr) bool {
		return slices.ContainsFunc(inputs[1:], func(input *Expr) bool {
			return input.id != "" && input.id == e.id || input.Line == nil && !input.Constant && input.Name == e.Name
		})
	}
	return slices.DeleteFunc(f.Made(), func(e *Expr) bool {
		samePlace := e.place() != "" && slices.ContainsFunc(inputs, func(input *Expr) bool { return input.base() == e.base() })
		return !samePlace && !slices.ContainsFunc(e.Operands, isInput)
	})
}

// base is the place of an access without its offset.
func (e *Expr) base() string {
	base, _, _ := strings.Cut(e.place(), "+")
	return base
}

func (e *Expr) place() string {
	if e.Instruction == nil {
		return ""
	}
	return e.Access().Place
}
