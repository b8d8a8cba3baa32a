package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/snapshot"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// explanations gives a stage to each explaining pass that has something to
// explain. They come after LLVM's last pass, whose code they leave as it is.
func (r *watchedRun) explanations(ctx context.Context, last *trace.Listing) (stages []source.Stage, err error) {
	covered := map[*rule.Pass]bool{}
	for _, pass := range slices.Backward(passes.All) { // a pass stands after the one that it extends
		if pass.Explains == nil || !pass.RunsOn(r.Settings.Arch()) || covered[pass] {
			continue
		}
		stage := source.Stage{Pass: pass.Name, Observed: &source.Observation{Kind: source.Explanation, Title: pass.Name, Code: last}}
		var failure error
		if pass.Explains.CodeBefore != "" {
			failure = r.readMachineCode(ctx, pass, &stage)
		} else {
			failure = r.readSnapshots(ctx, pass, &stage)
		}
		if err := goOnWithoutModel(ctx, &stage, failure); err != nil {
			return nil, err
		}
		if stage.Parse != nil || stage.Observed.Unmodelled != "" {
			stages = append(stages, stage)
			covered[pass.Explains.Extends] = true
		}
	}
	slices.Reverse(stages)
	return stages, nil
}

// readSnapshots gives the stage the snapshots that its pass needs, unless the pass does not want them.
func (r *watchedRun) readSnapshots(ctx context.Context, pass *rule.Pass, stage *source.Stage) (err error) {
	set := r.snapshots(pass.Explains.Snapshots)
	if wanted := pass.Explains.Wanted; wanted != nil && !wanted(set) {
		return nil
	}
	set.Attributes, set.ForSize = r.Attributes()
	if pass.Feature != "" && !r.Settings.Subtarget(set.Attributes).Has(pass.Feature) {
		return nil
	}
	if pass.Explains.Snapshots.Loops {
		if set.Loops, err = r.Loops(ctx); err != nil {
			return err
		}
	}
	stage.ReadSnapshots(set, r)
	stage.Observed.VersionGap = versionGap(pass, r.LLVM)
	_, err = stage.Parse()
	return err
}

func (r *watchedRun) snapshots(needs snapshot.Needs) *snapshot.Set {
	set := &snapshot.Set{
		Function: r.function, Settings: r.Settings,
		Code: map[snapshot.Point]*trace.Listing{}, LoopFacts: map[string][]snapshot.LoopFacts{}, Remarks: map[string][]trace.Remark{},
	}
	for _, at := range needs.Code {
		if code := r.codeAt(at); code != nil {
			set.Code[at] = code
		}
	}
	for _, pass := range needs.LoopFacts {
		if facts := r.LoopFacts(pass); facts != nil {
			set.LoopFacts[pass] = facts
		}
	}
	for _, stage := range r.Stages {
		if remarks := stage.Observed.Remarks; len(remarks) > 0 && slices.Contains(needs.Remarks, stage.Pass) {
			set.Remarks[stage.Pass] = append(set.Remarks[stage.Pass], remarks...)
		}
	}
	return set
}

// codeAt is nil if the pass left no stage.
func (r *watchedRun) codeAt(at snapshot.Point) *trace.Listing {
	if at == snapshot.FrontEnd && r.FromSource {
		return r.Stages[0].Observed.Code
	}
	for i := len(r.Stages) - 1; i > 0; i-- {
		stage := r.Stages[i]
		matches := stage.Pass == at.Pass || at == snapshot.Selection && stage.Observed.Kind == source.Selection
		switch {
		case !matches || stage.Observed.Skipped:
		case at.After:
			return stage.Observed.Code
		default:
			return r.Stages[i-1].Observed.Code
		}
	}
	return nil
}

// readMachineCode gives the stage a MIR file made from a listing that was taken anyway, so that it costs no run of LLVM.
func (r *watchedRun) readMachineCode(ctx context.Context, pass *rule.Pass, stage *source.Stage) error {
	code := r.codeAt(snapshot.Before(pass.Explains.CodeBefore))
	if code == nil {
		code = stage.Observed.Code // the pass changed nothing
	}
	if code == nil || code.Form != trace.MIR || !pass.TriggeredBy(code) {
		return nil
	}
	module, err := r.declarations(ctx)
	if err != nil {
		return err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s---\nname: %q\nbody: |\n", module, r.function)
	firstBlock := slices.IndexFunc(code.Lines, func(line *trace.Line) bool { return strings.HasPrefix(line.Text, "bb.") })
	for _, line := range code.Lines[max(0, firstBlock):] {
		fmt.Fprintf(&text, "  %s\n", withoutWeights(line.Text))
	}
	text.WriteString("...\n")
	return r.setInput(pass, stage, r.document("as it ends up", trace.MIR, pass, text.String()), code)
}

// declarations is the IR at the head of a MIR file, which has the function's
// features. It is empty unless a modelled pass has had to fetch such a file.
func (r *watchedRun) declarations(ctx context.Context) (string, error) {
	for _, stage := range r.Stages {
		pass := passes.Find(stage.Pass)
		if pass == nil || pass.Form != trace.MIR || stage.Observed.Skipped || !pass.TriggeredBy(stage.Observed.Code) {
			continue
		}
		text, err := r.Text(ctx, snapshot.Before(pass.Name), trace.MIR)
		if err != nil {
			return "", err
		}
		module, _, _ := strings.Cut(text, "\n...\n")
		return module + "\n...\n", nil
	}
	return "", nil
}

// withoutWeights drops the percentages from a list of successors, which MIR's syntax does not have.
func withoutWeights(line string) string {
	list, found := strings.CutPrefix(line, "  successors: ")
	if !found {
		return line
	}
	blocks := strings.Split(list, ", ")
	for i, block := range blocks {
		blocks[i], _, _ = strings.Cut(block, "(")
	}
	return "  successors: " + strings.Join(blocks, ", ")
}
