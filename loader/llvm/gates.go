package llvm

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"foldstep/engine/passes"
	"foldstep/engine/rules/gates"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	"foldstep/loader/dossier"
	"foldstep/loader/ll"
)

// gates is the stage that follows an Armv8.1-M function's loops. It needs no run of LLVM beyond the watched one.
func (b *builder) gates(ctx context.Context) ([]source.Stage, error) {
	if b.settings.Arch() != target.ARM {
		return nil, nil
	}
	d := b.dossier()
	if d == nil {
		return nil, nil
	}
	seen := &source.Observation{Code: b.timeline.code(), VersionGap: versionGap(b.command.tool)}
	doc, err := dossier.Write(d, b.document("", gates.Form, passes.LoopGates, "").Settings)
	if err != nil {
		return nil, err
	}
	stage, err := stageOf(ctx, doc, b.function)
	if err != nil {
		return []source.Stage{{Pass: passes.LoopGates, Observed: seen}}, withoutModel(err, seen)
	}
	stage.Observed = seen
	return []source.Stage{stage}, nil
}

// dossier is nil if the function is not for Armv8.1-M, or has no loop at any point.
func (b *builder) dossier() *gates.Dossier {
	t := b.timeline
	selection := slices.IndexFunc(t.stages, func(s source.Stage) bool { return s.Observed.Code.Form == trace.MIR })
	if selection < 1 {
		return nil
	}
	d := &gates.Dossier{Function: b.function, ForSelection: &gates.View{Lines: t.stages[selection-1].Observed.Code.Lines}}
	hardware, _ := t.around(gates.HardwareLoops)
	if hardware == nil {
		hardware = d.ForSelection.Lines
	}
	d.ForHardware = b.loopView(d, gates.HardwareLoops, hardware)
	if before, after := t.around(gates.Vectoriser); before != nil {
		d.ForVectoriser = b.loopView(d, gates.Vectoriser, before)
		d.FromVectoriser = &gates.View{Lines: after}
	}
	if b.request.Source {
		d.Input = &gates.View{Lines: t.stages[0].Observed.Code.Lines}
	}
	d.ForFinaliser, d.FromFinaliser = t.tellingAround(passes.LowOverheadLoops)
	d.Removals = t.remarksOf(gates.Removers...)
	if d.Removals == nil && !slices.ContainsFunc(d.Views(), branchesBack) && !slices.ContainsFunc(d.FromFinaliser, gates.IsEnd) {
		return nil
	}
	if d.Attributes == nil && b.isIRText() {
		if module, err := ll.Index(b.request.Path, string(b.request.Text)); err == nil {
			d.Attributes, _ = module.Attributes(b.function)
		}
	}
	if !b.settings.Subtarget(d.Attributes).Has("v8.1m.main") {
		return nil
	}
	d.ForVPTOptimiser, d.FromVPTOptimiser = t.tellingAround(gates.VPTOptimiser)
	return d
}

// branchesBack is a quick test that every function with a loop passes.
func branchesBack(v *gates.View) bool {
	above := map[string]bool{}
	for _, line := range v.Lines {
		if label, found := strings.CutSuffix(line.Text, ":"); found {
			above[label] = true
		}
		for _, operand := range strings.Split(line.Text, "label %")[1:] {
			if above[operand[:nameLength(operand)]] {
				return true
			}
		}
	}
	return false
}

// around gives the code on either side of the last run of a pass, if that left a stage.
func (t *timeline) around(pass string) (before, after []*trace.Line) {
	for i := len(t.stages) - 1; i > 0; i-- {
		if stage := t.stages[i]; stage.Pass == pass && !stage.Observed.Skipped {
			return t.stages[i-1].Observed.Code.Lines, stage.Observed.Code.Lines
		}
	}
	return nil, nil
}

func (t *timeline) tellingAround(pass string) (before, after []*trace.Line) {
	before, after = t.around(pass)
	return gates.Telling(before), gates.Telling(after)
}

func (t *timeline) remarksOf(names ...string) (remarks []gates.Remark) {
	for _, pass := range names {
		for _, remark := range t.remarks[pass] {
			remarks = append(remarks, gates.Remark{Pass: pass, Origin: remark.Origin, Text: remark.Text})
		}
	}
	return remarks
}

// loopView joins the IR that a pass gets with what the probe said of its loops, and notes in d what it said of the function.
func (b *builder) loopView(d *gates.Dossier, pass string, lines []*trace.Line) *gates.View {
	view := &gates.View{Lines: lines, Remarks: b.timeline.remarksOf(pass)}
	var record struct {
		Loops      []gates.Facts
		Attributes target.Attributes
		ForSize    bool
	}
	if json.Unmarshal([]byte(b.timeline.snapshots["loops-before="+pass]), &record) != nil {
		d.ForSize = d.ForSize || b.settings.OptLevel == "s" || b.settings.OptLevel == "z"
		return view
	}
	view.Loops, d.Attributes, d.ForSize = record.Loops, record.Attributes, record.ForSize
	for i, facts := range view.Loops {
		for place := range strings.SplitSeq(facts.Location, " @[ ") {
			if origin := b.places.origin(place); origin.Line > 0 {
				view.Loops[i].Places = append(view.Loops[i].Places, origin)
			}
		}
	}
	return view
}
