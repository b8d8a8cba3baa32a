package mveloop_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"foldstep/engine"
	"foldstep/engine/rule"
	"foldstep/engine/rules/mveloop"
	"foldstep/engine/rules/vectorize"
	"foldstep/engine/snapshot"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader"
	"foldstep/loader/llvm"
)

const forM55 = "// RUN: clang --target=arm-none-eabihf -mcpu=cortex-m55 -ffreestanding -O2 -S %s -o -\n"

func open(t *testing.T, name, text, flags string) source.Source {
	t.Helper()
	toolchain, err := llvm.Find("")
	if errors.Is(err, llvm.ErrNotInstalled) || err == nil && (toolchain.Clang == nil || toolchain.Config == nil || toolchain.Clang.Major() != llvm.Release) {
		t.Skipf("it needs clang %d with LLVM's headers", llvm.Release)
	}
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	input, err := loader.Open(t.Context(), path, loader.Options{ToolFlags: strings.Fields(flags)})
	if err != nil {
		t.Fatal(err)
	}
	return input.Source
}

// compile gives the loops of every function, each checked against the assembly.
func compile(t *testing.T, name, text, flags string) (loops []loop) {
	t.Helper()
	src := open(t, name, text, flags)
	for _, f := range src.Functions() {
		traced := traceOf(t, src, f.Name, source.Variant{})
		for _, fault := range faultsOf(traced) {
			t.Errorf("%s %s: %s", f.Name, flags, fault)
		}
		loops = append(loops, loopsOf(traced)...)
	}
	return loops
}

func loopAt(t *testing.T, loops []loop, line int) loop {
	t.Helper()
	i := slices.IndexFunc(loops, func(l loop) bool { return l.line() == line })
	if i < 0 {
		t.Fatalf("no loop is reported at line %d", line)
	}
	return loops[i]
}

var wanted = regexp.MustCompile(`(want|then) ([a-z-]+) ([a-z-]+)(?: "([^"]*)")?`)

// expect checks that the gates are shut as wanted, and that the first is open in the mended loop. It notes the guards in failed.
func expect(t *testing.T, want string, broken, mended loop, failed map[string]bool) {
	t.Helper()
	for _, w := range wanted.FindAllStringSubmatch(want, -1) {
		gate := broken.gate("gate." + w[2])
		if gate.Guard == nil || gate.Guard.ID != w[3] || gate.Routine || !strings.Contains(gate.Detail.Reason, w[4]) ||
			w[1] == "want" && broken.firstShut().Rule != gate.Rule {
			t.Errorf("%s: %s, got %s", broken.Subject, w[0], broken.Detail.Outcome.String())
		}
		if mended.gate(gate.Rule).Verdict != trace.Applied {
			t.Errorf("%s: without its cause, %s is still shut: %s", broken.Subject, gate.Rule, mended.Detail.Outcome.String())
		}
		failed[w[3]] = true
	}
}

const (
	adds = "void f(int *y, int *restrict x, int n) {\nfor (int i = 0; i < n; i++) y[i] += x[i]; }"
	sums = "int f(int *x, int n) { int s = 0;\nfor (int i = 0; i < n; i++) s += x[i]; return s; }"
)

// byFlag lists causes that are a flag, which mended is put in place of. Each loop is on line 3.
var byFlag = []struct{ source, flags, mended, want string }{
	{adds, "-mfloat-abi=soft", "-mfloat-abi=softfp", `want vectorised has-mve "-mfloat-abi=soft"`},
	{adds, "-mcpu=cortex-m55+nomve", "", `want vectorised has-mve "MVE is off"`},
	{"void f(float *y, int n) {\nfor (int i = 0; i < n; i++) y[i] += 3; }", "-mfloat-abi=soft", "", `then hardware-loop no-library-call "soft-float"`},
	{adds, "-O1", "", `want vectorised vectoriser-on "flags"`},
	{adds, "-O0", "", `want vectorised vectoriser-on; then hardware-loop loops-on`},
	{adds, "-Oz", "", `want vectorised vectoriser-on; then hardware-loop tests-at-end`},
	{adds, "-Os -Drestrict=", "-Os", `want vectorised no-run-time-checks`},
	{adds, "-mllvm -tail-predication=disabled", "", `want tail-folded folding-on`},
	{adds, "-mllvm -prefer-predicate-over-epilogue=scalar-epilogue", "", `want tail-folded folding-on`},
	{adds, "-mllvm -disable-arm-loloops", "", `want tail-folded loops-on; then hardware-loop loops-on`},
	{adds, "-mllvm -arm-loloops-disable-tailpred", "", `want finalised not-disabled`},
	{sums, "-mllvm -tail-predication=enabled-no-reductions", "", `want tail-folded live-out-types`},
	{"void f(int *y, double *restrict x, int n) {\nfor (int i = 0; i < n; i++) x[i] *= 3; }", "-mfpu=fp-armv8-fullfp16-sp-d16", "",
		`then hardware-loop no-library-call "double"`},
}

// byHand is a loop that asks for a VCTP in IR, over COUNT elements.
const byHand = `; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve %s -o -
define void @f(ptr %y, i32 %n) {
entry:
  %up = add i32 %n, 3
  %end = and i32 %up, -4
  br label %0
0:
  %i = phi i32 [ 0, %entry ], [ %next, %0 ]
  %left = sub i32 %n, %i
  %to = getelementptr i32, ptr %y, i32 %i
  %mask = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %i, i32 COUNT)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> zeroinitializer, ptr align 4 %to, <4 x i1> %mask)
  %next = add i32 %i, 4
  %done = icmp eq i32 %next, %end
  br i1 %done, label %exit, label %0
exit:
  ret void
}`

func TestEachCauseShutsItsGateAndNoLongerOnceRemoved(t *testing.T) {
	text, err := os.ReadFile("testdata/causes.c")
	if err != nil {
		t.Fatal(err)
	}
	failed := map[string]bool{}
	broken, mended := compile(t, "causes.c", string(text), ""), compile(t, "causes.c", string(text), "-DMEND")
	for i, line := range bytes.Split(text, []byte("\n")) {
		if _, want, found := strings.Cut(string(line), "// want "); found {
			expect(t, "want "+want, loopAt(t, broken, i+1), loopAt(t, mended, i+1), failed)
		}
	}
	known := map[string]loop{}
	with := func(src, flags string) loop {
		if _, compiled := known[src+flags]; !compiled {
			known[src+flags] = loopAt(t, compile(t, "f.c", forM55+src, flags), 3)
		}
		return known[src+flags]
	}
	for _, c := range byFlag {
		expect(t, c.want, with(c.source, c.flags), with(c.source, c.mended), failed)
	}
	counting := func(count string) loop { return compile(t, "f.ll", strings.Replace(byHand, "COUNT", count, 1), "")[0] }
	expect(t, "want vctp elements-fixed", counting("%left"), counting("%n"), failed)

	failed["innermost"], failed["none-inside"] = true, true // in TestLoopsAreToldApart
	failed["has-vectors"] = true                            // has-mve stands for it here
	for _, r := range append([]*rule.Rule{vectorize.Vectorised}, mveloop.Pass.Rules...) {
		for _, g := range r.Guards {
			if !failed[g.ID] && g.Otherwise == "" {
				t.Errorf("%s/%s is never the cause", r.ID, g.ID)
			}
		}
	}
}

func TestLoopsAreToldApart(t *testing.T) {
	text, err := os.ReadFile("testdata/fates.c")
	if err != nil {
		t.Fatal(err)
	}
	var want, got []string
	for i, line := range strings.Split(string(text), "\n") {
		for _, outcome := range strings.Split(line, " // ends: ")[1:] {
			want = append(want, fmt.Sprintf("loop at fates.c:%d: %s", i+1, outcome))
		}
	}
	loops := compile(t, "fates.c", string(text), "")
	for _, l := range loops {
		got = append(got, l.Subject+": "+l.Detail.Outcome.String())
		if applied := l.Verdict == trace.Applied; applied != (l.form() == "tail-predicated") {
			t.Errorf("%s is %s, and ends as %s", l.Subject, l.Verdict, l.form())
		}
	}
	if !slices.EqualFunc(got, want, func(a, b string) bool { return strings.HasPrefix(a, b) }) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	outer := loops[slices.IndexFunc(loops, func(l loop) bool { return strings.Contains(l.Detail.Outcome.String(), "outer") })]
	for gate, guard := range map[string]string{"gate.vectorised": "innermost", "gate.hardware-loop": "none-inside"} {
		if g := outer.gate(gate).Guard; g == nil || g.ID != guard {
			t.Errorf("%s of the outer loop fails %v, want %s", gate, g, guard)
		}
	}
}

func TestTheBackEndsOwnLoopsAreListed(t *testing.T) {
	loops := compile(t, "f.c", forM55+"void f(char *y, int n) { __builtin_memset(y, 1, n); }", "-mllvm -arm-memtransfer-tploop=allow")
	if got := loopAt(t, loops, 2).Detail.Outcome.String(); !strings.HasPrefix(got, "tail-predicated: the back end makes it") {
		t.Errorf("got %s", got)
	}
}

func TestHintsCanBeFollowed(t *testing.T) {
	for _, c := range []struct{ head, body, flags, want string }{
		{"void f(int *restrict y, int *restrict x, int n)", "y[i + 1] = x[i] + 3 * y[i];", "", ""},
		{"void f(int *restrict y, int *restrict x, int n)", "y[x[i]]++;", "", "#pragma clang loop vectorize(assume_safety). It promises"},
		{"void f(int *y, int *x, int *t, int n)", "y[i] = t[x[i]];", "", "declare the pointers restrict"},
		{"void f(int *y, int n)", "y[i]++;", "-fno-vectorize", "leave out -fno-vectorize"},
		{"void f(int *y, int n)", "y[i]++;", "-O1", "compile with -O2"},
		{"__attribute__((optnone)) void f(int *y, int n)", "y[i]++;", "", "take optnone off"},
		{"void f(int *y, int n)", `{ y[i]++; __asm__ volatile("nop"); }`, "", "write it in C"},
		{"void f(int *y, int g(int), int n)", "y[i] = g(i);", "", "call the function by its name"},
	} {
		l := compile(t, "f.c", forM55+c.head+" { for (int i = 0; i < n; i++) "+c.body+" }", c.flags)[0]
		if got := checkOf(l.firstShut()).Hint; !strings.HasPrefix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAFalsePromiseIsNoted(t *testing.T) {
	const promised = "void f(int *y, int n) {\n#pragma clang loop vectorize(assume_safety)\nfor (int i = 8; i < n; i++) y[i] = 3 * y[i - BACK]; }"
	for flag, want := range map[string]int{"-DBACK=2": 1, "-DBACK=8": 0} {
		if gate := compile(t, "f.c", forM55+promised, flag)[0].gate("gate.vectorised"); gate.Verdict != trace.Applied || len(gate.Detail.Notes) != want || gate.Routine != (want == 0) {
			t.Errorf("%s: got %+v", flag, gate.Detail)
		}
	}
}

func TestTheNextGateIsForecast(t *testing.T) {
	l := compile(t, "f.c", forM55+"float f(float *x, int n) { float s = 0; for (int i = 0; i < n; i++) s += x[i] > 0 ? x[i] : 1; return s; }", "")[0]
	if next := l.gate("gate.tail-folded"); l.firstShut().Rule != "gate.vectorised" || next.Routine || next.Guard == nil || next.Guard.ID != "no-float-compare" {
		t.Errorf("got %s, and then %+v", l.Detail.Outcome.String(), next.Detail)
	}
}

// alter traces a function after a change to what LLVM was seen to do.
func alter(t *testing.T, src source.Source, change func(*snapshot.Set)) *trace.Trace {
	t.Helper()
	stages, err := engine.Stages(t.Context(), src, "f", source.Variant{})
	if err != nil {
		t.Fatal(err)
	}
	program, err := stages[slices.IndexFunc(stages, func(s source.Stage) bool { return s.Pass == mveloop.Name })].Parse()
	if err != nil {
		t.Fatal(err)
	}
	change(program.(*snapshot.Set))
	var rec rule.Recorder
	rec.Pass(mveloop.Name, func(*rule.Summary) { mveloop.Pass.Run(program, &rec) })
	return &trace.Trace{Steps: rec.Steps()}
}

func TestLLVMsResultStands(t *testing.T) {
	const strided = "void f(int *y, int *restrict x, int n) { for (int i = 0; i < n; i++) y[i] = x[2 * i] + x[2 * i + 1]; }"
	opened := loopsOf(alter(t, open(t, "f.c", forM55+adds, ""), func(d *snapshot.Set) { d.LoopFacts[vectorize.Vectoriser][0].Accesses[0].Stride = -1 }))[0]
	if gate := opened.gate("gate.tail-folded"); opened.Verdict != trace.Applied || gate.Verdict != trace.Applied || gate.Routine ||
		!strings.HasPrefix(strings.Join(gate.Detail.Notes, ""), rule.Contradiction) {
		t.Errorf("a gate that opens against the model gives %+v", gate.Detail)
	}
	for name, change := range map[string]func(*snapshot.Set){
		"with wrong facts": func(d *snapshot.Set) {
			for i := range d.LoopFacts[vectorize.Vectoriser][0].Accesses {
				d.LoopFacts[vectorize.Vectoriser][0].Accesses[i].Stride = 1
			}
		},
		"without the probe": func(d *snapshot.Set) { d.LoopFacts = nil },
	} {
		l := loopsOf(alter(t, open(t, "f.c", forM55+strided, ""), change))[0]
		if l.form() != "hardware loop" || l.gate("gate.tail-folded").Verdict != trace.Unknown || !strings.Contains(l.Detail.Outcome.String(), "cannot tell why loop-vectorize") {
			t.Errorf("%s: %s", name, l.Detail.Outcome.String())
		}
	}
}

func TestOtherTargetsHaveNoGates(t *testing.T) {
	if loops := loopsOf(traceOf(t, open(t, "f.c", forM55+adds, "-mcpu=cortex-m4"), "f", source.Variant{})); len(loops) > 0 {
		t.Errorf("a Cortex-M4 has %s", loops[0].Detail.Outcome.String())
	}
}

// adviceOn gives all that a loop's refusals say, reasons and hints.
func adviceOn(l loop) (text string) {
	for _, gate := range l.gates {
		if !gate.Routine && gate.Guard != nil {
			text += checkOf(&gate).Text + " " + checkOf(&gate).Hint + " "
		}
	}
	return text
}

func TestReasonsAreTrueAndHintsAreSafe(t *testing.T) {
	text, err := os.ReadFile("testdata/hints.c")
	if err != nil {
		t.Fatal(err)
	}
	loops := compile(t, "hints.c", string(text), "")
	expectation := regexp.MustCompile(`(says|never) "([^"]*)"`)
	for i, line := range strings.Split(string(text), "\n") {
		for _, e := range expectation.FindAllStringSubmatch(line, -1) {
			if advice := adviceOn(loopAt(t, loops, i+1)); strings.Contains(advice, e[2]) != (e[1] == "says") {
				t.Errorf("line %d: %s, but the advice is: %s", i+1, e[0], advice)
			}
		}
	}
}

func TestThePragmaThatAGuardOffersOpensItsGate(t *testing.T) {
	text, err := os.ReadFile("testdata/causes.c")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(text), "\n")
	refused := map[int]string{}
	for _, l := range compile(t, "causes.c", string(text), "") {
		if gate := l.firstShut(); gate != nil && gate.Guard != nil {
			for _, remedy := range gate.Guard.Remedies {
				if remedy.Pragma != "" && strings.Contains(checkOf(gate).Hint, remedy.Pragma) {
					lines[l.line()-1] = fmt.Sprintf(`_Pragma("clang loop %s") %s`, remedy.Pragma, lines[l.line()-1])
					refused[l.line()] = gate.Rule
				}
			}
		}
	}
	if len(refused) < 10 {
		t.Fatalf("only %d hints name a pragma", len(refused))
	}
	mended := compile(t, "causes.c", strings.Join(lines, "\n"), "")
	for line, gate := range refused {
		if l := loopAt(t, mended, line); l.gate(gate).Verdict != trace.Applied {
			t.Errorf("line %d is still refused at %s: %s", line, gate, l.Detail.Outcome)
		}
	}
}
