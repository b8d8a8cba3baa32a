package check

import (
	"context"

	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/whole"
)

// Kind is what a finding says of a step.
type Kind uint8

// The kinds of finding.
const (
	// Miscompile is a step after which the function does something else.
	Miscompile Kind = iota
	// FalseStatement is a step that gives the code a flag, an attribute or an alignment that does not hold.
	FalseStatement
)

// Finding is a step at fault, and an input that shows it.
type Finding struct {
	Kind Kind
	// Step is the pass, or within selection the combine or the phase of legalisation.
	Step int
	// Last is Step, unless foldstep cannot run the code between the two. The fault is then in either, or between them.
	Last int
	Pass string
	// By is the function of LLVM that made the change, if that is known.
	By trace.Code
	// Text says in whole sentences what goes wrong, and Notes what else is known of the step.
	Text    string
	Notes   []string
	Example Example

	// Input is the example as it is run.
	Input whole.Input
}

// Example is an input in words, and what comes of it.
type Example struct {
	Inputs []Row
	// Expected and Actual are what differs. They are empty where that is no value, as when the code traps.
	Expected, Actual Row
	VLEN             int  // 0 if it does not matter
	LeastVL          bool // a core must grant the least vl that RISC-V allows
}

// Row is an argument, a result or some memory.
type Row struct {
	Label  string // %n, at %p+8
	Type   string // of an element: i32
	Values []string
	Wrong  []int // indices of Values
}

// Holds reports whether a source, such as a reduced copy of the first, still has a finding of this kind.
// It tries the finding's own input and a few hundred more, and does not look for the step.
func (f *Finding) Holds(ctx context.Context, src source.Source, function string) bool {
	builder, compiles := src.(source.Builder)
	if !compiles {
		return false
	}
	c, err := compile(ctx, builder, function, source.Variant{})
	if err != nil {
		return false
	}
	for _, reference := range []whole.Code{c.optimised, c.input} {
		if reference.IR == nil {
			continue
		}
		result := whole.Search{
			Reference: whole.NewReference(reference, c.build), Stages: []whole.Code{c.optimised, c.final}, Seeds: []whole.Input{f.Input},
			VLENs: []int{f.Input.VLEN}, MostInputs: mostInputs / 2, MostSteps: mostSteps / 2, KeepFirst: true,
		}.Run(ctx)
		if result.Wrong != nil && f.Kind == Miscompile || result.False != nil && f.Kind == FalseStatement {
			return true
		}
	}
	return false
}

// Comparison is how one compilation of a function stands to another.
type Comparison struct {
	Verdict  Verdict
	Compared int // inputs
	// Text is a clause: what differs and on which input, or why that cannot be told. It is empty if the verdict is Sound.
	Text    string
	Example Example
}

// Variants holds the machine code of one variant against the optimised IR of another, which is taken to be right.
func Variants(ctx context.Context, src source.Source, function string, right, other source.Variant) (Comparison, error) {
	builder, compiles := src.(source.Builder)
	if !compiles {
		return Comparison{Verdict: Undecided, Text: "LLVM does not compile this file"}, nil
	}
	a, err := compile(ctx, builder, function, right)
	if err != nil {
		return Comparison{}, err
	}
	b, err := compile(ctx, builder, function, other)
	if err != nil {
		return Comparison{}, err
	}
	result := whole.Search{
		Reference: whole.NewReference(a.optimised, b.build), Stages: []whole.Code{b.final},
		VLENs: vlensFor(b.optimised.IR.Subtarget, 0)[:1], MostInputs: mostInputs, MostSteps: mostSteps,
	}.Run(ctx)
	var coverage Coverage
	coverage.add(result, false)
	switch wrong := result.Wrong; {
	case wrong != nil:
		example := exampleOf(wrong)
		return Comparison{Unsound, result.Compared, "with " + example.InputText() + ", " + describeDifference(wrong), example}, ctx.Err()
	case len(coverage.Obstacles) > 0:
		return Comparison{Verdict: Undecided, Compared: result.Compared, Text: coverage.Obstacles[0]}, ctx.Err()
	}
	return Comparison{Compared: result.Compared}, ctx.Err()
}
