package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/inside"
	"foldstep/engine/rule"
)

// Variant asks for the same compilation with something changed. Its zero value
// is the real one.
type Variant struct {
	rule.WhatIf

	// ByInstruction walks through the code instead of running a pass on it.
	ByInstruction bool `json:"byInstruction,omitzero"`

	// The rest is for LLVM itself.
	SkipPasses   []string `json:"skipPasses,omitzero"`
	SkipCombines []int    `json:"skipCombines,omitzero"` // values of LLVM's dagcombine counter
	Flags        []string `json:"flags,omitzero"`
	Pragmas      []Pragma `json:"pragmas,omitzero"`
	Features     []string // of the target, each with its sign: "+zba"
	DropFlags    []string // words of the user's own command to leave out
	Module       *Module  // compiled in place of the file; nil for the file itself

	// Inside makes steps of LLVM's calls at a place, and Forced changes the answers of some of them.
	Inside inside.Place   `json:"inside,omitzero"`
	Forced []inside.Force `json:"forced,omitzero"`
}

// Pragma is a line to put above a line of a copy of the source file.
type Pragma struct {
	Line int    `json:"line,omitzero"`
	Text string `json:"text,omitzero"`
}

// Recompiles reports whether the variant needs LLVM to run again.
func (v Variant) Recompiles() bool {
	return len(v.SkipPasses)+len(v.SkipCombines)+len(v.Flags)+len(v.Pragmas)+len(v.Features)+len(v.DropFlags) > 0 || v.Module != nil
}

// OfCompiler is the part of the variant that changes LLVM's command or its input.
func (v Variant) OfCompiler() Variant {
	return Variant{
		SkipPasses: v.SkipPasses, SkipCombines: v.SkipCombines, Flags: v.Flags, Pragmas: v.Pragmas,
		Features: v.Features, DropFlags: v.DropFlags, Module: v.Module,
	}
}

// Plus is v with another variant's changes too.
func (v Variant) Plus(other Variant) Variant {
	if other.Inside.Pass != "" && other.Inside != v.Inside {
		v.Inside, v.Forced = other.Inside, nil // a forced call is known only by its number at the place
	}
	return Variant{
		WhatIf:        rule.WhatIf{Waivers: union(v.Waivers, other.Waivers), With: union(v.With, other.With), Without: union(v.Without, other.Without)},
		ByInstruction: v.ByInstruction || other.ByInstruction,
		SkipPasses:    union(v.SkipPasses, other.SkipPasses), SkipCombines: union(v.SkipCombines, other.SkipCombines),
		Flags: slices.Concat(v.Flags, other.Flags), Pragmas: union(v.Pragmas, other.Pragmas),
		Features: union(v.Features, other.Features), DropFlags: union(v.DropFlags, other.DropFlags), Module: cmp.Or(other.Module, v.Module),
		Inside: v.Inside, Forced: union(v.Forced, other.Forced),
	}
}

func union[T comparable](some, more []T) []T {
	return slices.Concat(some, slices.DeleteFunc(slices.Clone(more), func(item T) bool { return slices.Contains(some, item) }))
}

// String says what is changed, and is empty if nothing is. Equal strings mean equal variants.
func (v Variant) String() string {
	var parts []string
	for _, w := range v.Waivers {
		part := "waiving " + w.Rule + "/" + w.Guard
		if w.Step != rule.Everywhere {
			part += fmt.Sprintf(" at step %d", w.Step)
		}
		parts = append(parts, part)
	}
	parts = appendEach(parts, "with %s", v.With)
	parts = appendEach(parts, "without %s", v.Without)
	parts = appendEach(parts, "skipping %s", v.SkipPasses)
	parts = appendEach(parts, "skipping combine %d", v.SkipCombines)
	parts = appendEach(parts, "with %s", v.Flags)
	parts = appendEach(parts, "with %s", v.Features)
	parts = appendEach(parts, "without %s", v.DropFlags)
	if v.Module != nil {
		parts = append(parts, v.Module.String())
	}
	for _, p := range v.Pragmas {
		parts = append(parts, fmt.Sprintf("with %s above line %d", p.Text, p.Line))
	}
	if v.Inside.Pass != "" {
		parts = append(parts, "inside "+v.Inside.String())
	}
	parts = appendEach(parts, "forcing %s", v.Forced)
	if v.ByInstruction {
		parts = append(parts, "by instruction")
	}
	return strings.Join(parts, ", ")
}

func appendEach[T any](parts []string, format string, values []T) []string {
	for _, value := range values {
		parts = append(parts, fmt.Sprintf(format, value))
	}
	return parts
}
