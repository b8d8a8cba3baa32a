package cgp_test

import (
	"bytes"
	"io"
	"iter"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"foldstep/engine"
	"foldstep/engine/rule"
	"foldstep/engine/rules/cgp"
	"foldstep/engine/rules/ruletest"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

const header = "; RUN: opt -mtriple=riscv64 -mattr=+v -passes=riscv-codegenprepare -S %s\n"

func TestVerdicts(t *testing.T) {
	files := ruletest.Glob(t, "testdata/*.ll")
	for _, file := range files {
		file.Expect(t)
	}
	ruletest.Cover(t, cgp.Pass, files)
}

// rewritten is what foldstep run prints.
func rewritten(t *testing.T, file *ruletest.File, w rule.WhatIf) string {
	t.Helper()
	var out bytes.Buffer
	printer := file.Source.(interface {
		Print(io.Writer, iter.Seq2[rule.Program, error]) error
	})
	if err := printer.Print(&out, func(yield func(rule.Program, error) bool) {
		for _, f := range file.Source.Functions() {
			stages, err := file.Source.Stages(t.Context(), f.Name, source.Variant{})
			if err != nil {
				t.Fatal(err)
			}
			if !yield(engine.Rewrite(f.Name, stages[0], w)) {
				return
			}
		}
	}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// bodies runs opt, and keeps the functions that it prints, without what depends on the order of reading.
func bodies(t *testing.T, text string, flags ...string) string {
	t.Helper()
	opt := exec.CommandContext(t.Context(), "opt-22", append(flags, "-S")...)
	opt.Stdin = strings.NewReader(text)
	out, err := opt.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	functions := regexp.MustCompile(`(?ms)^define.*?^}`).FindAllString(string(out), -1)
	return regexp.MustCompile(` #\d+| +; preds = .*`).ReplaceAllString(strings.Join(functions, "\n"), "")
}

func TestOutputIsLLVMs(t *testing.T) {
	if _, err := exec.LookPath("opt-22"); err != nil {
		t.Skip("opt-22 is not installed")
	}
	for _, file := range ruletest.Glob(t, "testdata/*.ll") {
		target := regexp.MustCompile(`-m(triple|attr)=\S+`).FindAllString(file.Text, -1)
		want := bodies(t, file.Text, append(target, "-passes=riscv-codegenprepare")...)
		if got := bodies(t, rewritten(t, file, rule.WhatIf{}), target...); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", file.Path, got, want)
		}
		bodies(t, rewritten(t, file, rule.WhatIf{With: []string{rule.Next}}), "-passes=verify")
	}
}

// No installed LLVM has the newer rules, so their output is spelled out.
func TestOutputOfNewerRules(t *testing.T) {
	for path, want := range map[string][]string{
		"widen-frozen-merge.ll": {
			"%0 = phi <4 x i8> [ zeroinitializer, %entry ], [ %2, %loop ]\n  %shared =",
			"%1 = call <4 x i8> @llvm.vp.merge.v4i8(<4 x i1> %hit, <4 x i8> splat (i8 1), <4 x i8> %0, i32 %n)\n" +
				"  %2 = freeze <4 x i8> %1\n  %3 = trunc <4 x i8> %2 to <4 x i1>",
			"ret <4 x i1> %3",
		},
		"mul-zext-splat.ll": {
			"%0 = trunc i32 %gain to i16\n  %.splatinsert = insertelement <4 x i16> poison, i16 %0, i64 0",
			"%1 = zext <4 x i16> %.splat to <4 x i32>\n  %louder = mul nuw <4 x i32> %1, %wide",
		},
		"mul-reduce.ll": {
			"(<vscale x 8 x i32> %v0, i64 6)\n  %bin.rdx = mul <vscale x 2 x i32> %1, %2\n  %bin.rdx1 = mul <vscale x 2 x i32> %3, %4\n" +
				"  %bin.rdx2 = mul <vscale x 2 x i32> %bin.rdx, %bin.rdx1",
			"%rdx.shuf1 = shufflevector <16 x i32> %bin.rdx, <16 x i32> poison, <16 x i32> <i32 4, i32 5, i32 6, i32 7, i32 poison,",
			"@llvm.vector.extract.v2i64.v4i64(<4 x i64> <i64 10, i64 21, i64 undef, i64 undef>, i64 0)",
			"%2 = call <4 x i32> @llvm.vector.extract.v4i32.v8i32(<8 x i32> %1, i64 0)",
		},
	} {
		file := ruletest.Glob(t, "testdata/"+path)[0]
		got := rewritten(t, file, file.Variant.WhatIf)
		for _, part := range want {
			if !strings.Contains(got, part) {
				t.Errorf("%s lacks\n%s\nin\n%s", path, part, got)
			}
		}
	}
}

func TestAnyGuardCanBeWaivedSafely(t *testing.T) {
	everything := rule.WhatIf{With: []string{rule.Next}}
	for _, r := range cgp.Pass.Rules {
		for _, g := range r.Guards {
			everything.Waivers = append(everything.Waivers, rule.Waiver{Rule: r.ID, Guard: g.ID, Step: rule.Everywhere})
		}
	}
	for _, file := range ruletest.Glob(t, "testdata/*.ll") {
		// What comes out may be wrong, but it reads back.
		ruletest.Open(t, file.Path, rewritten(t, file, everything))
	}
}

func TestEditsLeadToTheRewrittenCode(t *testing.T) {
	for _, file := range ruletest.Glob(t, "testdata/*.ll") {
		for i, f := range file.Source.Functions() {
			stages, _ := file.Source.Stages(t.Context(), f.Name, file.Variant)
			program, err := engine.Rewrite(f.Name, stages[0], file.Variant.WhatIf)
			if err != nil {
				t.Fatal(err)
			}
			if got, want := text(trace.NewTimeline(file.Traces[i]).After(0)), text(*program.Listing()); got != want {
				t.Errorf("%s: the edits give\n%s\nbut the code is\n%s", f.Name, got, want)
			}
		}
	}
}

func text(listing trace.Listing) string {
	var lines []string
	for _, line := range listing.Lines {
		lines = append(lines, line.Text)
	}
	return strings.Join(lines, "\n")
}

func TestDefectsAreFlagged(t *testing.T) {
	for want, input := range map[string]string{
		"lists %loop twice": `define void @f(<2 x float> %v, i32 %k) {
entry:
  br label %loop
loop:
  %sum = phi float [ 0.0, %entry ], [ %next, %loop ], [ %next, %loop ]
  %next = call float @llvm.vector.reduce.fadd.v2f32(float %sum, <2 x float> %v)
  switch i32 %k, label %loop [ i32 1, label %loop ]
}`,
		"%merged has another user": `; with next
define void @f(<2 x i1> %m, i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %any = phi <2 x i1> [ zeroinitializer, %entry ], [ %fixed, %loop ]
  %merged = call <2 x i1> @llvm.vp.merge.v2i1(<2 x i1> %m, <2 x i1> %m, <2 x i1> %any, i32 %n)
  %fixed = freeze <2 x i1> %merged
  store <2 x i1> %merged, ptr %p
  br label %loop
}`,
	} {
		steps := ruletest.Open(t, "defect.ll", header+input).Traces[0].Steps
		if last := steps[len(steps)-1]; last.Verdict != trace.Applied || !strings.Contains(strings.Join(last.Explain().Notes, ""), want) {
			t.Errorf("want a note that %s, got %+v", want, last.Explain())
		}
	}
}

func TestOverlooked(t *testing.T) {
	file := ruletest.Open(t, "near.ll", header+`define void @f(i32 %n, <2 x float> %v, ptr %p) {
  %w = zext nneg i32 %n to i64
  %a = and i64 %w, 4294967280
  %m = mul i64 %a, %a
  %r = call float @llvm.vector.reduce.fmul.v2f32(float 1.0, <2 x float> %v)
  store float %r, ptr %p
  ret void
}
define i64 @g(i64 %x) noinline optnone {
  %a = and i64 %x, 1
  ret i64 %a
}`)
	for _, c := range []struct {
		function, line int
		want           string
	}{
		{0, 1, "The decision is made at %a on line 4"},
		{0, 3, "--with next"},
		{0, 4, "%r on line 6 is a call of llvm.vector.reduce.fmul"},
		{0, 5, "The pass looks only at"},
		{1, 1, "optnone"},
	} {
		traced := file.Traces[c.function]
		key := traced.Steps[0].Detail.Listing.Lines[c.line].Key
		misses, err := engine.WhyNotCandidate(t.Context(), file.Source, traced.Function, source.Variant{}, cgp.Name, key)
		if err != nil || len(misses) == 0 || !strings.Contains(misses[0].Reason, c.want) {
			t.Errorf("line %d of %s: got %v, %v; want %q", c.line, traced.Function, misses, err, c.want)
		}
	}
}
