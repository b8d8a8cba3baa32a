// Package loops gives each loop of a source file a verdict and a cost. It reads
// what one plain compilation leaves: the optimised IR, the remarks and the assembly.
package loops

import (
	"fmt"
	"path"
	"slices"

	"foldstep/engine/trace"
)

// Loop is one copy of a source loop in the final code. Inlining and unswitching
// make several. The JSON names are those of foldstep loops --json.
type Loop struct {
	Place // of the for, while or do

	Within   string `json:"within,omitzero"` // the source function that the statement stands in
	Function string `json:"function"`        // the symbol whose code holds the loop
	Unit     string `json:"unit"`            // the file that was compiled
	Target   string `json:"target"`          // the architecture and the CPU
	// InlinedAt is the call in Function that brought the loop in, if one did.
	InlinedAt Place `json:"inlinedAt,omitzero"`
	Depth     int   `json:"depth,omitzero"` // 1 if it is in no other loop

	Verdict Verdict `json:"verdict"`
	Removal Removal `json:"removal,omitzero"`
	// Obstacles say why a Scalar loop is not vectorised, the most basic first.
	Obstacles []Obstacle `json:"obstacles,omitzero"`
	// Packed is set if a Scalar or Outer loop has vectors all the same, as when the SLP vectoriser joins statements of one iteration.
	Packed bool `json:"packed,omitzero"`

	Width      Width   `json:"width,omitzero"`
	Interleave int     `json:"interleave,omitzero"` // how many vectors the vectoriser takes at a time, if more than one
	Unroll     int     `json:"unroll,omitzero"`     // the unroller's factor, if more than one
	Tail       Tail    `json:"tail,omitzero"`
	Checks     []Check `json:"checks,omitzero"`
	Hardware   bool    `json:"hardwareLoop,omitzero"` // it ends in le or letp

	Cost     Cost      `json:"cost,omitzero"`
	Pressure *Pressure `json:"pressure,omitzero"` // why it spills; nil if it does not
	// Companions are the loops that LLVM made beside it, for what it leaves over.
	Companions []Companion `json:"companions,omitzero"`

	Blocks  []string      `json:"-"` // the names of its own blocks in the optimised IR, the header first
	Headers []string      `json:"-"` // the labels of its loops in the assembly
	Code    []Instruction `json:"-"` // without inner loops
}

// Place is a position in a source file.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column,omitzero"`
}

// Origin is the place without its column.
func (p Place) Origin() trace.Origin { return trace.Origin{File: p.File, Line: p.Line} }

// Short is the place as a sentence names it: "kernel.c:12".
func (p Place) Short() string { return p.Origin().Short() }

// Exact is Short with the column, for places that may share a line.
func (p Place) Exact() string { return fmt.Sprintf("%s:%d", p.Short(), p.Column) }

// same ignores folders, since remarks and debug information may spell them differently.
func (p Place) same(other Place) bool {
	return p.Line == other.Line && p.Column == other.Column && path.Base(p.File) == path.Base(other.File)
}

// Verdict is what became of a loop.
type Verdict string

// The verdicts.
const (
	Vectorised Verdict = "vectorised"
	ByHand     Verdict = "by-hand" // it is written with intrinsics or vector types
	Scalar     Verdict = "scalar"
	Outer      Verdict = "outer"     // it holds other loops, and LLVM vectorises only those
	Removed    Verdict = "removed"   // no loop is left of it
	Generated  Verdict = "generated" // the back end made it, as for an atomic operation or a memset
)

// Removal is how a loop came to be Removed.
type Removal string

// The ways in which a loop goes.
const (
	Unrolled         Removal = "unrolled"
	UnrolledAsVector Removal = "vectorised-and-unrolled"
	Deleted          Removal = "deleted" // its work is not needed, or is done by a formula or by a call such as memset
	NeverRuns        Removal = "never-runs"
)

// Width is the size of a loop's vectors.
type Width struct {
	Lanes int `json:"lanes"`
	// VScale is 0 for a fixed width. A scalable vector has Lanes times some number that only the hardware knows, and VScale is the least that it can be.
	VScale int    `json:"vscale,omitzero"`
	LMUL   string `json:"lmul,omitzero"` // the largest register group on RISC-V: "m2"
}

// LeastLanes is the number of lanes on the smallest hardware that the code runs on.
func (w Width) LeastLanes() int { return w.Lanes * max(1, w.VScale) }

// Tail is how a vector loop deals with the elements that do not fill a vector.
type Tail string

// The kinds of tail.
const (
	TailPredicated Tail = "predicated" // by the loop hardware: the loop ends in letp
	TailByLength   Tail = "length"     // each iteration sets the vector length
	TailMasked     Tail = "masked"     // each iteration computes a mask
	TailEpilogue   Tail = "epilogue"   // a narrower vector loop, and then a scalar one
	TailRemainder  Tail = "remainder"  // a scalar loop
	TailNone       Tail = "none"       // no loop is needed for it
)

// Companion is a loop that does part of another's work.
type Companion struct {
	Role    Role     `json:"role"`
	Cost    Cost     `json:"cost"`
	Headers []string `json:"-"`
}

// Role is what a Companion is for.
type Role string

// The roles.
const (
	VectorEpilogue  Role = "vector-epilogue"
	ScalarRemainder Role = "scalar-remainder" // which also runs if a check fails
	ScalarFallback  Role = "scalar-fallback"  // which runs only if a check fails
	UnrollRemainder Role = "unroll-remainder"
)

// IsVector reports whether the loop takes several elements at a time in vectors.
func (l *Loop) IsVector() bool { return l.Verdict == Vectorised || l.Verdict == ByHand }

// IsComplete reports whether a loop that was read from a file has what its verdict needs.
func (l *Loop) IsComplete() bool {
	known := slices.Contains([]Verdict{Vectorised, ByHand, Scalar, Outer, Removed, Generated}, l.Verdict)
	return known && (l.Verdict != Scalar || len(l.Obstacles) > 0)
}
