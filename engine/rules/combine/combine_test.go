package combine_test

import (
	"slices"
	"strings"
	"testing"

	"foldstep/engine"
	"foldstep/engine/dag"
	"foldstep/engine/rule"
	"foldstep/engine/rules/combine"
	"foldstep/engine/rules/ruletest"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	dagloader "foldstep/loader/dag"
)

func TestDecisions(t *testing.T) {
	files := ruletest.Glob(t, "testdata/*")
	for _, file := range files {
		t.Run(file.Path, file.Expect)
	}
	ruletest.Cover(t, combine.Pass, files)
}

// soundness checks after each step that the graph is whole.
type soundness struct {
	t      *testing.T
	graphs map[int][]string // the lines that each step leaves
}

func (soundness) Before(int, *trace.Step, rule.Program) {}

func (s soundness) After(index int, step *trace.Step, p rule.Program) {
	g, ok := p.(*dag.Graph)
	if !ok || step.Kind != trace.Decision {
		return
	}
	for n := range g.Nodes() {
		if err := n.Validate(); err != nil {
			s.t.Errorf("after %s: %v", step.Rule, err)
		}
		if g.Unused(n) || slices.ContainsFunc(n.Operands, func(v dag.Value) bool { return v.Node.Deleted() }) {
			s.t.Errorf("after %s, %s is unused or reads a deleted node", step.Rule, n.Text())
		}
		if n.At() != trace.NoKey {
			s.graphs[index] = append(s.graphs[index], n.Text())
		}
	}
	if _, err := dagloader.Parse("after", g.String()); err != nil {
		s.t.Errorf("after %s: %v", step.Rule, err)
	}
}

func TestEveryWhatIfLeavesAGraphThatTheTraceShows(t *testing.T) {
	whatIfs := []rule.WhatIf{{}}
	for _, r := range combine.Pass.Rules {
		var all []rule.Waiver
		for _, g := range r.Guards {
			all = append(all, rule.Waiver{Rule: r.ID, Guard: g.ID, Step: rule.Everywhere})
			whatIfs = append(whatIfs, rule.WhatIf{Waivers: all[len(all)-1:]})
		}
		whatIfs = append(whatIfs, rule.WhatIf{Waivers: all}, rule.WhatIf{Without: []string{r.ID}})
	}
	for _, file := range ruletest.Glob(t, "testdata/*") {
		for _, f := range file.Source.Functions() {
			for _, whatIf := range whatIfs {
				observer := soundness{t, map[int][]string{}}
				traced, err := engine.Observe(t.Context(), file.Source, f.Name, source.Variant{WhatIf: whatIf}, observer)
				if err != nil {
					t.Fatalf("%s, %v: %v", f.Name, whatIf, err)
				}
				timeline := trace.NewTimeline(traced)
				for step, want := range observer.graphs {
					if got := texts(timeline.After(step)); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
						t.Errorf("%s, %v: step %d shows %q, and the graph is %q", f.Name, whatIf, step, got, want)
					}
				}
			}
		}
	}
}

func texts(listing trace.Listing) (lines []string) {
	for _, line := range listing.Lines {
		lines = append(lines, line.Text)
	}
	slices.Sort(lines)
	return lines
}

const fpenvDeclarations = "\ndeclare i256 @llvm.get.fpenv.i256()\ndeclare void @llvm.set.fpenv.i256(i256)\n"

// said is all the reasons and notes of a function's steps that are not routine.
func said(t *testing.T, triple, function string) string {
	var words []string
	for _, step := range ruletest.Open(t, "f.ll", "; RUN: llc -mtriple="+triple+"\n"+function+fpenvDeclarations).Traces[0].Steps {
		if detail := step.Explain(); !step.Routine {
			words = append(append(words, detail.Reason), detail.Notes...)
		}
	}
	return strings.Join(words, "\n")
}

func TestRemarks(t *testing.T) {
	for _, c := range []struct{ name, triple, body, want string }{
		{"a load of the same address is passed", "x86_64", `%e = call i256 @llvm.get.fpenv.i256()
			%r = load i32, ptr %p
			store i256 %e, ptr %p`, "now gets the new image instead of the old bytes"},
		{"the address is loaded afterwards", "x86_64", `%e = call i256 @llvm.get.fpenv.i256()
			%to = load ptr, ptr %p
			store i256 %e, ptr %to
			%r = add i32 %a, 1`, "makes a cycle"},
		{"a load drops out of the chain", "x86_64", `%e = load i256, ptr %p
			%r = load i32, ptr %q
			call void @llvm.set.fpenv.i256(i256 %e)`, "drops out of the chain"},
		{"the environment is a register", "riscv32 -mattr=+f", `%r = call i32 @llvm.get.fpenv.i32()`, "through a register"},
		{"no freeze is built", "x86_64", `%r = freeze i32 %a`, "No node is built for the freeze %r"},
		{"a freeze is unused", "x86_64", `%r = load i32, ptr %p
			%f = freeze i32 %r`, "Nothing uses the freeze %f"},
		{"a branch drops its freeze", "x86_64", `%c = load i1, ptr %p
			%f = freeze i1 %c
			br i1 %f, label %far, label %near
			near:
			ret i32 0
			far:
			%r = add i32 %a, 1`, "is the only user of the freeze"},
		{"another target", "aarch64", `%x = load i32, ptr %p
			%r = freeze i32 %x`, "For the real graph"},
		{"MVE simplifies the IR", "thumbv8.1m.main -mattr=+mve", `%x = load i32, ptr %p, !noundef !{}
			%r = freeze i32 %x`, "with MVE an IR pass removes"},
	} {
		if got := said(t, c.triple, "define i32 @f(ptr %p, ptr %q, i32 %a) {\n"+c.body+"\nret i32 %r\n}"); !strings.Contains(got, c.want) {
			t.Errorf("%s: want %q in\n%s", c.name, c.want, got)
		}
	}
}

const twoFreezes = `SelectionDAG has 9 nodes:
  t0: ch,glue = EntryToken
  t1: i32,ch = load<(load (s32) from %ir.p)> t0, FrameIndex:i32<0>, undef:i32
  t2: i32 = freeze t1
  t3: i32,ch = load<(load (s32) from %ir.q)> t0, FrameIndex:i32<1>, undef:i32
  t4: i32 = mul nsw t2, t3
  t10: i32 = freeze t4
  t11: ch = CopyToReg t0, Register:i32 %0, t10
`

func TestTheLastNodeBuiltIsVisitedFirst(t *testing.T) {
	var visits, waiting []string
	for _, step := range ruletest.Open(t, "f.dag", twoFreezes).Traces[0].Steps {
		if step.Rule != "dag.freeze-push" {
			continue
		}
		visits = append(visits, step.Subject)
		if step.Subject == "t10" {
			for _, entry := range step.Detail.Panels[0].Children {
				waiting = append(waiting, entry.Text)
			}
		}
	}
	if want := []string{"t10", "t12", "t2"}; !slices.Equal(visits, want) {
		t.Errorf("visited %v, want %v", visits, want)
	}
	if want := []string{"t4 mul", "t3 load", "t2 freeze", "t1 load"}; !slices.Equal(waiting, want) {
		t.Errorf("the worklist is %v, want %v", waiting, want)
	}
}

// visit tries the rules on one node, and returns the last step.
func visit(g *dag.Graph, name string) (applied bool, last trace.Step) {
	recorder := &rule.Recorder{}
	recorder.Pass(combine.Name, func(*rule.Summary) {
		recorder.Show(g)
		applied = combine.Visit(g, g.Find(name), recorder)
	})
	return applied, recorder.Steps()[len(recorder.Steps())-1]
}

func TestVisitGoesNoFurtherThanItsNode(t *testing.T) {
	g, err := dagloader.Parse("f.dag", twoFreezes)
	if err != nil {
		t.Fatal(err)
	}
	if applied, last := visit(g, "t10"); !applied || last.Subject != "t10" || g.Find("t4").Text() != "t4: i32 = mul t2, t12" {
		t.Errorf("applied: %v, last on %s, leaving\n%s", applied, last.Subject, g)
	}
}

func TestOverlooked(t *testing.T) {
	for _, c := range []struct {
		name, text string
		line       int
		want       string
	}{
		{"f.dag", twoFreezes, 6, "starts at the freeze t10"},
		{"f.dag", twoFreezes, 5, "the load t3 is none of these"},
		{"f.ll", "define i8 @f(ptr %p) {\n%x = load i8, ptr %p\n%f = freeze i8 %x\nret i8 %f\n}", 2, "starts at the freeze %f"},
		{"f.ll", "define void @f() {\ncall void @llvm.reset.fpenv()\nret void\n}", 2, "not llvm.reset.fpenv"},
	} {
		file := ruletest.Open(t, c.name, c.text)
		lines := trace.NewTimeline(file.Traces[0]).Before(0).Lines
		key := lines[slices.IndexFunc(lines, func(l *trace.Line) bool { return l.Number == c.line })].Key
		misses, err := engine.WhyNotCandidate(t.Context(), file.Source, file.Traces[0].Function, source.Variant{}, combine.Name, key)
		if err != nil || len(misses) != 1 || !strings.Contains(misses[0].Reason, c.want) {
			t.Errorf("%s:%d: got %v, %v; want %q", c.name, c.line, misses, err, c.want)
		}
	}
}
