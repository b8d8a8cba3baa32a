package lol_test

import (
	"flag"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"foldstep/engine"
	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/lol"
	"foldstep/engine/rules/ruletest"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

var (
	seed  = flag.Uint64("seed", 1, "of the random loops")
	loops = flag.Int("loops", 400, "how many random loops to compare with llc")
)

func open(t *testing.T, sketches ...sketch) *ruletest.File {
	return ruletest.Open(t, "loop.mir", module(sketches...))
}

func TestDecisions(t *testing.T) {
	var files []*ruletest.File
	for _, s := range allCases() {
		file := open(t, s)
		files = append(files, file)
		got := decisions(file.Traces[0])
		for _, want := range s.want {
			verdict, reason, _ := strings.Cut(want, ": ")
			if !slices.ContainsFunc(got, func(d string) bool { return strings.HasPrefix(d, verdict+": ") && strings.Contains(d, reason) }) {
				t.Errorf("%s: want %s, got\n%s", s.name, want, strings.Join(got, "\n"))
			}
		}
	}
	ruletest.Cover(t, lol.Pass, files)
}

func decisions(traced *trace.Trace) (list []string) {
	for _, step := range traced.Steps {
		if step.Kind != trace.Decision {
			continue
		}
		verdict := step.ShortRule() + " " + string(step.Verdict)
		if step.Guard != nil {
			verdict += " " + step.Guard.ID
		}
		list = append(list, verdict+": "+step.Explain().Reason)
	}
	return list
}

func TestAgreesWithLLC(t *testing.T) {
	if _, err := exec.LookPath("llc-22"); err != nil {
		t.Skip("needs llc-22")
	}
	byFlag := map[string][]sketch{}
	for _, s := range append(allCases(), randomSketches(*seed, *loops)...) {
		if !s.undefined {
			byFlag[s.flag] = append(byFlag[s.flag], s)
		}
	}
	for flag, sketches := range byFlag {
		ours := open(t, sketches...)
		llc := exec.CommandContext(t.Context(), "llc-22", strings.Fields(llcFlags+" "+flag+" -x mir -o -")...)
		var complaints strings.Builder
		llc.Stdin = strings.NewReader(ours.Text)
		llc.Stderr = &complaints
		printed, err := llc.Output()
		if err != nil {
			t.Fatalf("llc: %v\n%s", err, &complaints)
		}
		theirs := ruletest.Open(t, "llc.mir", "# RUN: llc "+llcFlags+"\n"+string(printed))
		for _, s := range sketches {
			want, err := stage(t, theirs, s.name).Parse()
			if err != nil {
				t.Fatal(err)
			}
			if diff := udiff.Unified("llc", "model", essence(want), essence(rewrite(t, ours, s.name, rule.WhatIf{}))); diff != "" {
				t.Errorf("%s\n%s", s.function(), diff)
			}
		}
	}
}

func stage(t *testing.T, file *ruletest.File, function string) source.Stage {
	stages, err := file.Source.Stages(t.Context(), function, source.Variant{})
	if err != nil {
		t.Fatal(err)
	}
	return stages[0]
}

func rewrite(t *testing.T, file *ruletest.File, function string, w rule.WhatIf) *mir.Function {
	program, err := engine.Rewrite(function, stage(t, file, function), w)
	if err != nil {
		t.Fatalf("with %+v: %v", w, err)
	}
	return program.(*mir.Function)
}

// essence is a function without what printing alone changes.
func essence(p rule.Program) string {
	var text strings.Builder
	for _, block := range p.(*mir.Function).Blocks {
		fmt.Fprintln(&text, "block", block.Index, block.LiveIns)
		for in := range block.Instrs() {
			text.WriteString(in.Opcode)
			for _, op := range in.Operands {
				if op.Kind == mir.Label {
					op = mir.Imm(int64(op.Block.Index))
				}
				fmt.Fprintf(&text, " %s/%x", op, op.Flags)
			}
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// Waiving the guards in a loop's way has to give a finished loop, for the check to run.
func TestWaivedGuardsGiveFinishedLoops(t *testing.T) {
	for _, s := range append(allCases(), randomSketches(*seed, 100)...) {
		file := open(t, s)
		for _, step := range file.Traces[0].Steps {
			waivers, essential := obstacles(&step)
			if step.Verdict != trace.Rejected || len(waivers) == 0 || essential {
				continue
			}
			code := essence(rewrite(t, file, s.name, rule.WhatIf{Waivers: waivers}))
			switch {
			case strings.Contains(code, "Loop"), strings.Contains(code, "MQPRCopy"):
				t.Errorf("%s with %v keeps a pseudo-instruction:\n%s", s.name, waivers, code)
			case step.Rule == "lol.tail-predicate" && !strings.Contains(code, "MVE_LETP"),
				step.Rule == "lol.hardware-loop" && !strings.Contains(code, "MVE_LETP") && !strings.Contains(code, "t2LEUpdate"):
				t.Errorf("%s with %v is still refused:\n%s", s.name, waivers, code)
			}
		}
	}
}

func obstacles(step *trace.Step) (waivers []rule.Waiver, essential bool) {
	for _, check := range step.Explain().Checks {
		if check.Status == trace.Fails {
			waivers = append(waivers, rule.Waiver{Rule: step.Rule, Guard: check.Guard.ID, Step: rule.Everywhere})
			essential = essential || check.Essential
		}
	}
	return waivers, essential
}

// Whatever is waived or switched off, the steps' edits have to add up to the rewritten code.
func TestEditsAddUp(t *testing.T) {
	whatIfs := []rule.WhatIf{{}, {}}
	for _, r := range lol.Pass.Rules {
		whatIfs = append(whatIfs, rule.WhatIf{Without: []string{r.ID}})
		for _, g := range r.Guards {
			whatIfs[1].Waivers = append(whatIfs[1].Waivers, rule.Waiver{Rule: r.ID, Guard: g.ID, Step: rule.Everywhere})
		}
	}
	for _, s := range append(allCases(), randomSketches(*seed, 10)...) {
		file := open(t, s)
		for _, w := range whatIfs {
			traced, err := engine.Trace(t.Context(), file.Source, s.name, source.Variant{WhatIf: w})
			if err != nil {
				t.Fatalf("%s with %+v: %v", s.name, w, err)
			}
			want := texts(rewrite(t, file, s.name, w).Listing().Lines)
			if diff := udiff.Unified("rewritten", "edited", want, texts(replay(traced))); diff != "" {
				t.Fatalf("%s with %+v:\n%s", s.name, w, diff)
			}
		}
	}
}

// replay applies every edit to the first listing.
func replay(traced *trace.Trace) []*trace.Line {
	lines := slices.Clone(traced.Steps[0].Detail.Listing.Lines)
	index := func(key trace.Key) int {
		return slices.IndexFunc(lines, func(l *trace.Line) bool { return l.Key == key })
	}
	for _, step := range traced.Steps {
		for _, edit := range step.Explain().Edits {
			switch edit.Op {
			case trace.Insert:
				lines = slices.Insert(lines, index(edit.After)+1, edit.Line)
			case trace.Replace:
				lines[index(edit.Key)] = edit.Line
			case trace.Delete:
				lines = slices.Delete(lines, index(edit.Key), index(edit.Key)+1)
			}
		}
	}
	return lines
}

func texts(lines []*trace.Line) (text string) {
	for _, line := range lines {
		text += line.Text + "\n"
	}
	return text
}
