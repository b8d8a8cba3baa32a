package llvm

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// vsetvlis is the stage that accounts for the vsetvlis of the final code. It reads a dump that was taken anyway.
func (b *builder) vsetvlis(ctx context.Context) ([]source.Stage, error) {
	code := b.lastWithPseudos()
	if code == nil || code.Form != trace.MIR || !concerns(passes.Vsetvlis, code) {
		return nil, nil
	}
	var text strings.Builder
	module, err := b.declarations(ctx)
	fmt.Fprintf(&text, "%s---\nname: %q\nbody: |\n", module, b.function)
	body := slices.IndexFunc(code.Lines, func(line *trace.Line) bool { return strings.HasPrefix(line.Text, "bb.") })
	for _, line := range code.Lines[max(0, body):] {
		fmt.Fprintf(&text, "  %s\n", withoutWeights(line.Text))
	}
	stage := source.Stage{Pass: passes.Vsetvlis, Observed: &source.Observation{Title: "The review of the vsetvlis", Code: b.timeline.code()}}
	if err == nil {
		err = b.attach(ctx, &stage, b.document("as it ends up", trace.MIR, stage.Pass, text.String()+"...\n"), code)
	}
	return []source.Stage{stage}, withoutModel(err, stage.Observed)
}

// lastWithPseudos is the last code in which every vector instruction still says what state it wants. Later passes leave the vsetvlis alone.
func (b *builder) lastWithPseudos() (code *trace.Listing) {
	for _, stage := range b.timeline.stages {
		if stage.Pass == "riscv-expand-pseudo" {
			break
		}
		code = stage.Observed.Code
	}
	return code
}

// declarations is the IR at the head of a MIR file, which has the function's features. It is empty unless another pass has fetched it.
func (b *builder) declarations(ctx context.Context) (string, error) {
	if !slices.ContainsFunc(b.timeline.stages, func(s source.Stage) bool {
		return s.Pass == passes.VLOptimizer && !s.Observed.Skipped && concerns(s.Pass, s.Observed.Code)
	}) {
		return "", nil
	}
	doc, err := b.snapshot(ctx, "before", passes.VLOptimizer, passes.Vsetvlis, trace.MIR)
	if err != nil {
		return "", err
	}
	module, _, _ := strings.Cut(doc.Text, "\n...\n")
	return module + "\n...\n", nil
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
