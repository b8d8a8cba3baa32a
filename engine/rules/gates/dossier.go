package gates

import (
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/rules/lol"
	"foldstep/engine/snapshot"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// The passes of LLVM that keep a gate.
const (
	Vectoriser    = "loop-vectorize"
	HardwareLoops = "hardware-loops"
	MaskConverter = "mve-tail-predication"
	VPTOptimiser  = "arm-mve-vpt-opts"
)

var needs = snapshot.Needs{
	Code: []snapshot.Point{
		snapshot.FrontEnd, snapshot.Before(Vectoriser), snapshot.After(Vectoriser), snapshot.Before(HardwareLoops), snapshot.Selection,
		snapshot.Before(VPTOptimiser), snapshot.After(VPTOptimiser), snapshot.Before(lol.Name), snapshot.After(lol.Name),
	},
	LoopFacts: []string{Vectoriser, HardwareLoops},
	Remarks:   append([]string{Vectoriser, HardwareLoops}, Removers...),
}

// hasLoop is a quick test that every function passes which has a loop at any point.
func hasLoop(set *snapshot.Set) bool {
	if set.Code[snapshot.Selection] == nil {
		return false
	}
	for _, code := range set.Code {
		if code.Form == trace.IR && branchesBack(code) {
			return true
		}
	}
	return remarksOf(set, Removers...) != nil || slices.ContainsFunc(set.Lines(snapshot.After(lol.Name)), IsEnd)
}

func branchesBack(code *trace.Listing) bool {
	var above []string
	for _, line := range code.Lines {
		if label, found := strings.CutSuffix(line.Text, ":"); found {
			above = append(above, label)
		}
		for _, operand := range strings.Split(line.Text, "label %")[1:] {
			label, _, _ := strings.Cut(operand, ",")
			if slices.Contains(above, strings.TrimSpace(label)) {
				return true
			}
		}
	}
	return false
}

// Dossier is the snapshots under the names that the gates use.
type Dossier struct {
	Attributes target.Attributes
	ForSize    bool

	// Input is nil unless clang made it, and the next two if the vectoriser saw no loop.
	Input, ForVectoriser, FromVectoriser, ForHardware, ForSelection *View

	Removals []Remark // of the passes that do away with loops

	// Of machine code only the Telling lines are kept. They are nil if the pass did nothing.
	ForVPTOptimiser, FromVPTOptimiser, ForFinaliser, FromFinaliser []*trace.Line
}

// View is the IR at one point of the pipeline.
type View struct {
	Lines   []*trace.Line
	Loops   []Facts  // empty without the probe
	Remarks []Remark // of the pass that gets this IR

	// Code is read from Lines: a block or instruction with Number n is Lines[n-1].
	Code *ir.Function
}

// What LLVM's own analyses say of a loop.
type (
	Facts  = snapshot.LoopFacts
	Access = snapshot.Access
)

// Remark is one of LLVM's optimisation remarks.
type Remark struct {
	Pass   string
	Origin trace.Origin
	Text   string
}

func newDossier(set *snapshot.Set) *Dossier {
	view := func(at snapshot.Point, pass string) *View {
		if set.IR[at] == nil {
			return nil
		}
		return &View{Lines: set.Lines(at), Code: set.IR[at], Loops: set.LoopFacts[pass], Remarks: remarksOf(set, pass)}
	}
	forHardware := snapshot.Before(HardwareLoops)
	if set.Code[forHardware] == nil { // it changed nothing
		forHardware = snapshot.Selection
	}
	return &Dossier{
		Attributes: set.Attributes, ForSize: set.ForSize, Removals: remarksOf(set, Removers...),
		Input:          view(snapshot.FrontEnd, ""),
		ForVectoriser:  view(snapshot.Before(Vectoriser), Vectoriser),
		FromVectoriser: view(snapshot.After(Vectoriser), ""),
		ForHardware:    view(forHardware, HardwareLoops),
		ForSelection:   view(snapshot.Selection, ""),

		ForVPTOptimiser:  Telling(set.Lines(snapshot.Before(VPTOptimiser))),
		FromVPTOptimiser: Telling(set.Lines(snapshot.After(VPTOptimiser))),
		ForFinaliser:     Telling(set.Lines(snapshot.Before(lol.Name))),
		FromFinaliser:    Telling(set.Lines(snapshot.After(lol.Name))),
	}
}

func remarksOf(set *snapshot.Set, passes ...string) (remarks []Remark) {
	for _, pass := range passes {
		for _, remark := range set.Remarks[pass] {
			remarks = append(remarks, Remark{Pass: pass, Origin: remark.Origin, Text: remark.Text})
		}
	}
	return remarks
}
