package rule

import (
	"slices"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/snapshot"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Pass is a modelled pass. It says all that the rest of foldstep needs to know
// of it, so that no other package has to name it.
type Pass struct {
	Name  string // as llc or opt spells it
	Rules []*Rule
	// Run takes the pass's steps. It starts by showing the program to the recorder.
	Run func(Program, *Recorder)
	// WhyNotCandidate says why the instruction on a line of the input is no
	// candidate, for the rules that come closest. It may be nil.
	WhyNotCandidate func(Program, trace.Key) []Miss

	// Form is that of the code which it reads. It is empty for a pass that reads snapshots.
	Form trace.Form
	// Arch and Feature say which targets it runs on. Empty means any.
	Arch    target.Arch
	Feature string
	// AnyRelease is set if it holds for other releases of LLVM than the modelled one.
	AnyRelease bool
	// Triggers are texts without one of which the code gives it nothing to
	// decide. Fetching its input may cost a compilation, which is then saved.
	Triggers []string
	// InputMark is a text by which a file shows that it is this pass's input and no earlier one's.
	InputMark string
	// Switches are those of LLVM's that its rules read.
	Switches []string

	// Combines is set on the pass that models the DAG combiner.
	Combines *Combines
	// Explains is set on a pass that rewrites nothing, and gives the reasons for what LLVM was seen to do.
	Explains *Explains
}

// Combines is the part of the DAG combiner that is modelled.
type Combines struct {
	Opcodes []dag.Op // of the nodes that its rules look at
	// Visit tries the rules on one node of a graph that has been shown to the recorder, and reports whether one applied.
	Visit func(*dag.Graph, *dag.Node, *Recorder) bool
}

// Explains says what an explaining pass reads. It has either CodeBefore or Snapshots.
type Explains struct {
	// StandsFor lists the passes of LLVM whose work it sums up. Reports show its steps in place of theirs.
	StandsFor []string
	// Extends is a more general pass whose work this one includes. That one does not run where this one does.
	Extends *Pass
	// CodeBefore names a pass of LLVM. The input is the function's machine code as that pass gets it.
	CodeBefore string
	// Snapshots lists what goes into the input, which is then a *snapshot.Set.
	Snapshots snapshot.Needs
	// Wanted reports whether the set holds anything to explain, before its IR is parsed. nil means always.
	Wanted func(*snapshot.Set) bool
}

// RunsOn reports whether the pass is for that family of targets.
func (p *Pass) RunsOn(arch target.Arch) bool { return p.Arch == target.Other || p.Arch == arch }

// TriggeredBy reports whether the pass may have something to decide in the code.
func (p *Pass) TriggeredBy(code *trace.Listing) bool {
	if len(p.Triggers) == 0 {
		return true
	}
	return slices.ContainsFunc(code.Lines, func(line *trace.Line) bool {
		return slices.ContainsFunc(p.Triggers, func(trigger string) bool { return strings.Contains(line.Text, trigger) })
	})
}

// Miss is a rule that does not look at an instruction, and why.
type Miss struct {
	Rule   *Rule // nil if the reason covers the whole pass
	Reason string
	Near   bool // the instruction looks like a candidate, so the user will want to know
}
