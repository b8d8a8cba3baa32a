package dag

import (
	"slices"
	"strings"
)

// Flags are a node's promises about its operands and result.
type Flags uint16

// The flags, in the order in which LLVM prints them.
const (
	NoUnsignedWrap Flags = 1 << iota
	NoSignedWrap
	Exact
	Disjoint
	SameSign
	InBounds
	NonNegative
	NoNaNs
	NoInfs
	NoSignedZeros
	AllowReciprocal
	AllowContract
	ApproximateFunctions
	AllowReassociation
	NoFPExcept
	Unpredictable

	// PoisonFlags make the result poison when their promise is broken.
	PoisonFlags = NoUnsignedWrap | NoSignedWrap | Exact | Disjoint | SameSign | InBounds | NonNegative | NoNaNs | NoInfs
	// ValueFlags only license another value for the result.
	ValueFlags = AllowReciprocal | AllowContract | ApproximateFunctions | AllowReassociation
	// FastMath is what IR spells "fast".
	FastMath = NoNaNs | NoInfs | NoSignedZeros | ValueFlags
)

var flagNames = [...]string{
	"nuw", "nsw", "exact", "disjoint", "samesign", "inbounds", "nneg", "nnan",
	"ninf", "nsz", "arcp", "contract", "afn", "reassoc", "nofpexcept", "unpredictable",
}

// FlagNamed returns the flag that LLVM prints as that word, or 0.
func FlagNamed(word string) Flags {
	if i := slices.Index(flagNames[:], word); i >= 0 {
		return 1 << i
	}
	return 0
}

// Has reports whether any of the flags is set.
func (f Flags) Has(some Flags) bool { return f&some != 0 }

func (f Flags) String() string {
	var words []string
	for i, name := range flagNames {
		if f.Has(1 << i) {
			words = append(words, name)
		}
	}
	return strings.Join(words, " ")
}
