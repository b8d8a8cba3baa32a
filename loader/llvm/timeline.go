package llvm

import (
	"slices"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// A timeline is what one run showed of one function.
type timeline struct {
	function string
	stages   []source.Stage
	undumped []banner             // the passes since the last dump that may have changed it
	runs     map[string][]passRun // by pass, also of those that changed nothing

	// The rest comes from the probe.
	snapshots map[string]string // by the -stop switch that would give the same
	selection *selection
}

// A passRun is one run of a pass on the function, or on one of its loops.
type passRun struct {
	title  string
	before *trace.Listing
	stage  int // the index of its stage, or of the next one if it has none
}

// countRun notes that a pass has run, and gives how often it now has.
func (t *timeline) countRun(b banner) int {
	if t.runs == nil {
		t.runs = map[string][]passRun{}
	}
	t.runs[b.argument] = append(t.runs[b.argument], passRun{title: b.title, before: t.code(), stage: len(t.stages)})
	return len(t.runs[b.argument])
}

// code is the function as last seen, or nil.
func (t *timeline) code() *trace.Listing {
	if len(t.stages) == 0 {
		return nil
	}
	return t.stages[len(t.stages)-1].Observed.Code
}

// show takes in a dump.
func (t *timeline) show(b banner, code *trace.Listing) {
	switch {
	case b.kind == ignored:
	case len(t.stages) == 0 && b.kind == before:
		t.stages = []source.Stage{{Pass: source.InputStage, Observed: &source.Observation{Code: code}}}
	case b.kind == before:
		t.add(t.mergeBanners(t.undumped), code)
		t.undumped = nil
	default:
		t.add(b, code)
		t.undumped = nil
	}
}

// mergeBanners is one banner for passes that no dump tells apart.
func (t *timeline) mergeBanners(names []banner) banner {
	joint := banner{remarks: map[string][]trace.Remark{}}
	var titles, arguments []string
	for _, b := range names {
		joint.remarks[t.function] = append(joint.remarks[t.function], b.remarks[t.function]...)
		if !slices.Contains(titles, b.title) {
			titles, arguments = append(titles, b.title), append(arguments, b.argument)
		}
	}
	joint.title, joint.argument = strings.Join(titles, " or "), strings.Join(arguments, ",")
	if len(names) == 0 {
		joint.title, joint.argument = "A pass that LLVM does not name", "unnamed"
	}
	return joint
}

// add makes a stage of a pass that changed the code, remarked on it or is modelled.
func (t *timeline) add(b banner, code *trace.Listing) {
	last, remarks := t.code(), b.remarks[t.function]
	if code == nil || last != nil && last.Form == trace.MIR && code.Form == trace.IR {
		return
	}
	if last != nil && last.Form != code.Form && dump.Size(code) == 0 && !strings.HasSuffix(b.argument, "isel") {
		return // GlobalISel's machine function is there before anything is in it
	}
	run := t.countRun(b)
	if last != nil && (last == code || sameText(last, code)) {
		code = last
		if len(remarks) == 0 && passes.Find(b.argument) == nil || t.skipping(b.argument) {
			return
		}
	}
	seen := &source.Observation{Title: b.title, Loop: b.loop, Run: run, Code: code, Remarks: remarks}
	t.stages = append(t.stages, source.Stage{Pass: b.argument, Observed: seen})
}

// skip notes that LLVM left a pass out.
func (t *timeline) skip(b banner) {
	if code := t.code(); code != nil && !t.skipping(b.argument) {
		t.stages = append(t.stages, source.Stage{Pass: b.argument, Observed: &source.Observation{Code: code, Skipped: true}})
	}
}

func (t *timeline) skipping(pass string) bool {
	last := t.stages[len(t.stages)-1]
	return last.Observed.Skipped && last.Pass == pass
}
