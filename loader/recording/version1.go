package recording

import (
	"slices"
	"strings"

	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Format 1 kept as sentences some facts that later formats keep as data. This
// file recovers them as a record is read. Its sentences are those of the release
// that wrote format 1, whatever today's wording is.

const (
	version1Disagrees  = "The model cannot account for what LLVM did here, and LLVM's result stands."
	version1Undecided  = "The model cannot tell all that LLVM did here, and LLVM's result stands."
	version1Unmodelled = "The model cannot be run here: "
	version1Remarks    = "LLVM remarks: "
)

type version1Detail struct {
	OutcomeText  string     `json:"outcome,omitzero"`
	RemarkOrigin diskOrigin `json:"origin,omitzero"`
}

type version1Observation struct {
	Nested bool `json:"nested,omitzero"`
}

type version1Remark struct {
	Routine bool `json:"routine,omitzero"` // the engine now decides this
}

func (d *diskTrace) upgradeFromVersion1(variant string) {
	for i := range d.Steps {
		step := &d.Steps[i]
		if step.Detail == nil {
			continue
		}
		detail := step.Detail
		detail.Outcome.Result, detail.Outcome.Why, _ = strings.Cut(detail.OutcomeText, ": ")
		detail.Agreement = version1Agreement(step)
		if text, isRemark := strings.CutPrefix(detail.Reason, version1Remarks); isRemark {
			detail.Remark = &diskRemark{Origin: detail.RemarkOrigin, Text: text}
			detail.Remark.upgradeFromVersion1(step.Pass)
		}
		for j, number := range step.Checked {
			if guard, _ := numbered(d.Guards, number); guard != nil && j < len(detail.Checks) {
				check := &detail.Checks[j]
				check.WaiverRefused = check.Essential && check.Status != trace.Holds && strings.Contains(variant+",", "/"+guard.ID+",")
			}
		}
	}
}

func version1Agreement(step *diskStep) trace.Agreement {
	hasNote := func(start string) bool {
		return slices.ContainsFunc(step.Detail.Notes, func(note string) bool { return strings.HasPrefix(note, start) })
	}
	switch {
	case hasNote(version1Disagrees):
		return trace.Disagrees
	case step.Provenance == trace.Confirmed && (step.Kind == trace.Pass || step.Kind == trace.Group):
		return trace.Agrees
	case hasNote(version1Undecided), hasNote(version1Unmodelled):
		return trace.Inconclusive
	}
	return trace.NotCompared
}

// upgradeFromVersion1 gives the remark the kind that format 1's verdicts assumed, which went by its words.
func (r *diskRemark) upgradeFromVersion1(pass string) {
	r.Pass, r.Kind = pass, trace.RemarkPassed
	for _, word := range []string{"not ", "failed", "unable", "spills", "reloads", "copies", "impossible"} {
		if strings.Contains(strings.ToLower(r.Text), word) {
			r.Kind = trace.RemarkMissed
		}
	}
}

func (d *diskStages) upgradeFromVersion1() {
	var form trace.Form // of the code so far
	for _, stage := range d.Stages {
		seen := stage.Observed
		if seen == nil {
			continue
		}
		before := form
		if stage.Code >= 1 && stage.Code <= len(d.Listings) {
			form = d.Listings[stage.Code-1].Form
		}
		seen.Kind = version1Kind(stage, before == trace.IR && form == trace.MIR)
		for i := range seen.Remarks {
			seen.Remarks[i].upgradeFromVersion1(stage.Pass)
		}
		var notes []string
		for _, note := range seen.Notes {
			if why, found := strings.CutPrefix(note, version1Unmodelled); found {
				seen.Unmodelled = why
			} else {
				notes = append(notes, note)
			}
		}
		seen.Notes = notes
	}
}

func version1Kind(stage diskStage, makesMachineCode bool) source.Kind {
	switch seen := stage.Observed; {
	case seen.Visited != "":
		return source.CombinerVisit
	case seen.Nested:
		return source.BuiltInGraphs
	case seen.Failure != nil:
		return source.Failed
	case makesMachineCode:
		return source.Selection
	case stage.Pass == "input":
		return source.Input
	case stage.Pass == "assembly":
		return source.Assembly
	case stage.Pass == "mve-loop-gates", stage.Pass == "riscv-vsetvlis":
		return source.Explanation
	}
	return source.PassRun
}
