package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/dag"
	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/snapshot"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	readdag "foldstep/loader/dag"
)

// These tests stand a hand-built run in for LLVM, and tiny passes in for the models.

func listing(form trace.Form, instructions ...string) *trace.Listing {
	code := &trace.Listing{Form: form}
	for _, text := range instructions {
		code.Lines = append(code.Lines, &trace.Line{Text: "  " + text, Opcode: strings.Fields(text)[0]})
	}
	return code
}

// A textProgram is a list of words, one to a line.
type textProgram struct{ words []string }

func (p *textProgram) Listing() *trace.Listing {
	code := listing(trace.MIR, p.words...)
	for i, line := range code.Lines {
		line.Key = trace.Key(i + 1)
	}
	return code
}

func (p *textProgram) Edits() []trace.Edit { return nil }

var (
	isLast  = &rule.Guard{ID: "is-last"}
	dropNOP = &rule.Rule{ID: "tiny.drop-nop", Guards: []*rule.Guard{isLast}}
)

// dropNOPs deletes a NOP at the end of the function, and cannot tell what an ASM does.
var dropNOPs = &rule.Pass{
	Name: "drop-nops", Rules: []*rule.Rule{dropNOP}, Form: trace.MIR, Triggers: []string{"NOP", "ASM"},
	Run: func(program rule.Program, recorder *rule.Recorder) {
		p := program.(*textProgram)
		recorder.Show(p)
		if slices.Contains(p.words, "ASM") {
			recorder.Event(rule.Subject{Name: "ASM"}, trace.Unknown, "It may do anything.")
			return
		}
		i := slices.Index(p.words, "NOP")
		recorder.Try(dropNOP, rule.Subject{Name: "NOP"}, func(try *rule.Attempt) {
			if i < len(p.words)-1 {
				try.Require(isLast, rule.Fails("Something follows it."))
			}
			try.Apply("It goes.", func() { p.words = slices.Delete(p.words, i, i+1) })
		})
	},
}

// register does for one test what a line in the table of passes does.
func register(t *testing.T, pass *rule.Pass) {
	table := passes.All
	passes.All = append(slices.Clone(table), pass)
	t.Cleanup(func() { passes.All = table })
}

// A fakeLLVM is a source.Watcher that serves one run.
type fakeLLVM struct {
	source.Run
	texts map[snapshot.Point]string
}

// compilation is a run with an input, instruction selection, the given passes and the assembly.
func compilation(selected string, machinePasses ...source.Stage) *fakeLLVM {
	stages := slices.Concat([]source.Stage{
		{Pass: source.InputStage, Observed: &source.Observation{Kind: source.Input, Code: listing(trace.IR, "ret")}},
		{Pass: "isel", Observed: &source.Observation{Kind: source.Selection, Code: listing(trace.MIR, strings.Fields(selected)...)}},
	}, machinePasses, []source.Stage{
		{Pass: source.AssemblyStage, Observed: &source.Observation{Kind: source.Assembly, Code: listing(trace.Assembly, "ret")}},
	})
	llvm := &fakeLLVM{texts: map[snapshot.Point]string{}}
	llvm.Run = source.Run{Stages: stages, LLVM: source.Release{Major: rule.MajorRelease}, Probed: true, Details: llvm}
	return llvm
}

// dropping is a run in which LLVM's drop-nops turns one list of words into another.
func dropping(before, after string) *fakeLLVM {
	llvm := compilation(before, source.Stage{Pass: dropNOPs.Name, Observed: &source.Observation{Code: listing(trace.MIR, strings.Fields(after)...)}})
	llvm.texts[snapshot.Before(dropNOPs.Name)] = before
	llvm.texts[snapshot.After(dropNOPs.Name)] = after
	return llvm
}

func (*fakeLLVM) Functions() []source.Function { return []source.Function{{Name: "f"}} }

func (f *fakeLLVM) Stages(context.Context, string, source.Variant) ([]source.Stage, error) {
	return f.Run.Stages, nil
}

func (f *fakeLLVM) Watch(context.Context, string, source.Variant) (*source.Run, error) {
	return &f.Run, nil
}

func (f *fakeLLVM) Text(_ context.Context, at snapshot.Point, _ trace.Form) (string, error) {
	if f.texts[at] == "" {
		return "", fmt.Errorf("nothing was printed %s", at)
	}
	return f.texts[at], nil
}

func (*fakeLLVM) Read(doc *source.Document, _ string) (rule.Program, error) {
	if doc.Form != trace.DAG {
		return &textProgram{strings.Fields(doc.Text)}, nil
	}
	graph, err := readdag.Parse(doc.Name, doc.Text)
	return &dag.Function{Graphs: []*dag.Graph{graph}}, err
}

func (*fakeLLVM) Attributes() (target.Attributes, bool)                  { return nil, false }
func (*fakeLLVM) LoopFacts(string) []snapshot.LoopFacts                  { return nil }
func (*fakeLLVM) Origins(_, _ *trace.Listing) map[trace.Key]trace.Origin { return nil }

func traceOf(t *testing.T, llvm *fakeLLVM, whatIf rule.WhatIf) *trace.Trace {
	t.Helper()
	traced, err := Trace(t.Context(), llvm, "f", source.Variant{WhatIf: whatIf})
	if err != nil {
		t.Fatal(err)
	}
	return traced
}

// outline gives the first step with that subject and those nested in it, a line each.
func outline(t *trace.Trace, subject string) string {
	first := slices.IndexFunc(t.Steps, func(step trace.Step) bool { return step.Subject == subject })
	if first < 0 {
		return "absent"
	}
	var lines []string
	for _, step := range t.Steps[first:t.Steps[first].End] {
		line := fmt.Sprint(step.Subject, " ", step.Verdict, " ", step.Provenance, " ", step.Explain().Agreement)
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "; ")
}

func reachesAssembly(t *trace.Trace) bool {
	return t.Steps[len(t.Steps)-1].Pass == source.AssemblyStage
}

func TestAModelledPassIsHeldAgainstLLVM(t *testing.T) {
	register(t, dropNOPs)
	waive := rule.WhatIf{Waivers: []rule.Waiver{{Rule: dropNOP.ID, Guard: isLast.ID, Step: rule.Everywhere}}}
	for name, c := range map[string]struct {
		llvm   *fakeLLVM
		whatIf rule.WhatIf
		want   string
		forks  bool
	}{
		"both rewrite":  {llvm: dropping("ADD NOP", "ADD"), want: "drop-nops applied confirmed agrees; NOP applied confirmed"},
		"both refuse":   {llvm: dropping("NOP ADD", "NOP ADD"), want: "drop-nops rejected confirmed agrees; NOP rejected confirmed"},
		"only LLVM":     {llvm: dropping("NOP ADD", "ADD"), want: "drop-nops applied llvm disagrees; the model alone rejected model; NOP rejected model"},
		"cannot tell":   {llvm: dropping("ASM NOP", "ASM"), want: "drop-nops applied llvm inconclusive; the model alone unknown model; ASM unknown model"},
		"unread output": {llvm: dropping("NOP", ""), want: "drop-nops applied llvm inconclusive"},
		"a waiver that changes the code": {
			llvm: dropping("NOP ADD", "NOP ADD"), whatIf: waive, forks: true, want: "drop-nops applied model inconclusive; NOP applied model",
		},
		"a waiver that changes nothing": {
			llvm: dropping("ADD NOP", "ADD"), whatIf: waive, want: "drop-nops applied confirmed agrees; NOP applied confirmed",
		},
	} {
		traced := traceOf(t, c.llvm, c.whatIf)
		if got := outline(traced, dropNOPs.Name); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if reachesAssembly(traced) == c.forks {
			t.Errorf("%s: the trace ends in %s", name, traced.Steps[len(traced.Steps)-1].Pass)
		}
	}
}

func TestAPassWithNothingToDecideIsNotShown(t *testing.T) {
	register(t, dropNOPs)
	llvm := dropping("ADD", "ADD")
	llvm.Run.Stages[2].Observed.Code = llvm.Run.Stages[1].Observed.Code
	if got := outline(traceOf(t, llvm, rule.WhatIf{}), dropNOPs.Name); got != "absent" {
		t.Errorf("got %q", got)
	}
}

func TestACombineIsHeldAgainstLLVM(t *testing.T) {
	const (
		nodes   = "t0: ch,glue = EntryToken\nt1: i32,ch = CopyFromReg t0, Register:i32 %0\nt2: i32 = freeze t1\n"
		frozen  = nodes + "t3: i32 = freeze t2\nt4: ch = CopyToReg t0, Register:i32 %1, t3\n"
		dropped = nodes + "t4: ch = CopyToReg t0, Register:i32 %1, t2\n"
	)
	deletion := []trace.Edit{{Op: trace.Delete, Key: source.NodeKey(3), Line: &trace.Line{Opcode: "freeze", Defines: []string{"t3"}}}}
	for name, c := range map[string]struct {
		after  string
		edits  []trace.Edit
		whatIf rule.WhatIf
		want   string
		forks  bool
	}{
		"both combine":   {after: dropped, edits: deletion, want: "t3 applied confirmed agrees"},
		"only the model": {after: frozen, want: "t3 rejected llvm disagrees"},
		"a rule switched off": {
			after: dropped, edits: deletion, whatIf: rule.WhatIf{Without: passes.RuleIDs()}, forks: true, want: "t3 rejected model",
		},
	} {
		llvm := compilation("RET")
		visit := source.Visit{Node: "t3", Modelled: true, Changed: c.edits != nil, Edits: c.edits}
		llvm.Run.Stages[1].Observed.Graphs = []source.Graph{{Block: "%bb.0", Phases: []source.Phase{{Name: "combine1", Visits: []source.Visit{visit}}}}}
		llvm.Visited = []source.VisitedGraph{{Node: "t3", Before: frozen, After: c.after}}
		traced := traceOf(t, llvm, c.whatIf)
		if got, _, _ := strings.Cut(outline(traced, "t3"), ";"); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if reachesAssembly(traced) == c.forks {
			t.Errorf("%s: the trace ends in %s", name, traced.Steps[len(traced.Steps)-1].Pass)
		}
	}
}

func TestARemarkGoesByItsKindAndIsShownOnce(t *testing.T) {
	at := func(line int) trace.Origin { return trace.Origin{File: "a.c", Line: line} }
	done := trace.Remark{Kind: trace.RemarkPassed, Origin: at(1), Text: "merged not_failed"}
	missed := trace.Remark{Kind: trace.RemarkMissed, Origin: at(2), Text: "too costly"}
	llvm := compilation("ADD", source.Stage{Pass: "merge", Observed: &source.Observation{Code: listing(trace.MIR, "SUB"), Remarks: []trace.Remark{done, missed, done}}})
	if got, want := outline(traceOf(t, llvm, rule.WhatIf{}), "merge"), "merge applied llvm; a.c:1 applied llvm; a.c:2 rejected llvm"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFailureOfLLVMEndsTheTrace(t *testing.T) {
	llvm := compilation("ADD")
	if traceOf(t, llvm, rule.WhatIf{}).Failure() != nil {
		t.Error("a whole compilation counts as failed")
	}
	llvm.Run.Stages[2] = source.Stage{Pass: source.FailureStage, Observed: &source.Observation{Kind: source.Failed, Failure: []string{"Cannot select"}}}
	if failure := traceOf(t, llvm, rule.WhatIf{}).Failure(); failure == nil || !strings.Contains(failure.Detail.Reason, "Cannot select") {
		t.Errorf("got %+v", failure)
	}
}

// The whole of a new explaining pass: a declaration, and one line in the table.
func TestAnExplainingPassNeedsOnlyItsDeclaration(t *testing.T) {
	before, after := snapshot.Before("greedy"), snapshot.After("greedy")
	register(t, &rule.Pass{
		Name: "count-spills",
		Explains: &rule.Explains{
			Snapshots: snapshot.Needs{Code: []snapshot.Point{before, after}, Remarks: []string{"greedy"}},
			Wanted:    func(set *snapshot.Set) bool { return len(set.Remarks["greedy"]) > 0 },
		},
		Run: func(program rule.Program, recorder *rule.Recorder) {
			set := program.(*snapshot.Set)
			added := len(set.Lines(after)) - len(set.Lines(before))
			recorder.Event(rule.Subject{Name: fmt.Sprint(added, " added for ", set.Remarks["greedy"][0].Arg("NumSpills"), " spill")}, trace.Applied, "")
		},
	})
	spilled := &source.Observation{Code: listing(trace.MIR, "STORE", "CALL", "LOAD")}
	llvm := compilation("CALL", source.Stage{Pass: "greedy", Observed: spilled})
	if got := outline(traceOf(t, llvm, rule.WhatIf{}), "count-spills"); got != "absent" {
		t.Errorf("with nothing to explain: got %q", got)
	}
	spilled.Remarks = []trace.Remark{{Args: []trace.RemarkArg{{Key: "NumSpills", Value: "1"}}}}
	if got, want := outline(traceOf(t, llvm, rule.WhatIf{}), "count-spills"), "count-spills applied model; 2 added for 1 spill applied model"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
