package dag_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"foldstep/engine"
	"foldstep/engine/rule"
	"foldstep/engine/rules/combine"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader/dag"
	"foldstep/loader/problem"
)

const awkward = `SelectionDAG has 22 nodes:
  t0: ch,glue = EntryToken
  t1: i64,ch = CopyFromReg t0, Register:i64 %0
        t2: i32,ch = load<(volatile load (s16) from ` + "`ptr getelementptr (i8, ptr @\"a, b\", i64 8)`" + `), zext from i16> t0, GlobalAddress:i64<ptr @"a, b"> + 8, undef:i64
        t3: v2f32 = BUILD_VECTOR ConstantFP:f32<1.500000e+00>, poison:f32
      t4: v2f32 = vector_shuffle<1,u> t3, undef:v2f32
        t5: i64 = addrspacecast[0 -> 1] t1
      t6: i64 = AssertZext t5, ValueType:ch:i8
      t7: i1 = setcc samesign t1, TargetConstantPool:i64<<2 x i32> <i32 1, i32 2>> 0 [TF=2], setult:ch
    t8: ch,glue = X86ISD::CALL t2:1, TargetExternalSymbol:i64'mem;cpy' [TF=7], t4, t6, t7, RegisterMask:Untyped
  t9: ch = llvm.x86.sse.ldmxcsr t8, TargetConstant:i32<15735>, t1
`

func TestADumpIsPrintedBackAsItWasRead(t *testing.T) {
	g, err := dag.Parse("f.dag", awkward)
	if err != nil {
		t.Fatal(err)
	}
	unindented := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	if unindented(g.String()) != unindented(awkward) {
		t.Errorf("got\n%s", g)
	}
	if m := g.Find("t2").Memory; !m.Volatile || m.Type != "i16" || m.Extension != "zext" {
		t.Errorf("got %+v", m)
	}
}

func open(t testing.TB, text string) source.Source {
	src, err := dag.Open(&source.Document{Name: "f.dag", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return src
}

// outline lists a function's groups and the verdicts of freeze-push.
func outline(t *testing.T, src source.Source, function string) (steps []string) {
	traced, err := engine.Trace(t.Context(), src, function, source.Variant{})
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range traced.Steps {
		if step.Kind == trace.Group || step.Rule == "dag.freeze-push" {
			steps = append(steps, step.Subject+" "+string(step.Verdict))
		}
	}
	return steps
}

func readFile(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestAWholeLog(t *testing.T) {
	src := open(t, readFile(t, "testdata/isel.log"))
	functions := src.Functions()
	if len(functions) != 2 || functions[0].FirstLine != 5 || functions[1].Demangled != "idle()" {
		t.Fatalf("got %+v", functions)
	}
	if got, want := outline(t, src, "scale"), []string{"%bb.0 entry, Initial DAG applied", "t8 applied", "t13 rejected"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	traced, _ := engine.Trace(t.Context(), src, "scale", source.Variant{})
	product := trace.NewTimeline(traced).Before(1).Lines[3]
	if traced.Target != "x86" || product.Number != 8 || product.Origin != (trace.Origin{File: "scale.c", Line: 3}) {
		t.Errorf("got the target %q, and %+v", traced.Target, product)
	}
}

var pasted = map[string]struct{ text, function, want string }{
	"an error with addresses": {`LLVM ERROR: Cannot select: 0x55d0c8: i32 = freeze 0x55d0a0
  0x55d0a0: i32 = add nuw 0x55d010, 0x55d010
    0x55d010: i32 = Constant<3>
    0x55d010: i32 = Constant<3>
In function: crash`, "crash", "0x55d0c8 applied"},
	"a quoted excerpt": {"> t7: i32 = srl t5, Constant:i8<3>\n> t8: i32 = freeze t7  ; why is this kept?\n", "dag", ""},
	"a verbose dump": {`SelectionDAG has 4 nodes:
  t1: i32 = sub nsw [ORD=2] [ID=7] # D:0 Constant:i32<0> [ORD=1], Constant:i32<4>
  t2: i32 = freeze [ORD=3] # D:0 t1`, "dag", "t2 applied"},
}

func TestWhatPeoplePaste(t *testing.T) {
	for name, c := range pasted {
		if got := outline(t, open(t, c.text), c.function); len(got) == 0 || strings.Join(got[1:], ", ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

var faulty = map[string]string{
	"hello":                           "f.dag: there is no SelectionDAG node",
	"t1: i32 add t2":                  "f.dag:1:5: expected the types of t1",
	"t1: i32; = add t2, t2":           "f.dag:1:5: expected the types of t1",
	"t1: <4 x i32> = add t2, t2":      `"<4 x i32>" is not a list of types`,
	"t1: i32 = add t2, %x":            `f.dag:1:19: "%x" is not an operand`,
	"t1: i32 = add t2, Constant:i32<": "never closed",
	"t1: i32 = freeze t2, t3":         "freeze has 2 operands here, but takes 1",
	"t1: i32 = add t1, t1":            "t1 depends on itself",
	"t1: i32,ch = load t0, t2, t3":    "lacks its memory operand",
	"t1: v99999999i8 = abs t2":        "too large",
	"t1: i8 = abs Constant:i8<x>":     "holds no integer",

	"t1: i8 = abs t3\nt2: i8 = abs t1:1":      "f.dag:2:14: t1 has no result 1",
	"t1: i8 = abs t3\nt1: i8 = abs t4":        "defined differently on line 1",
	"t1: v2i8 = vector_shuffle<0,1,2> t2, t3": "the mask has 3 entries",
}

func TestFaults(t *testing.T) {
	expectFault(t, "t1: i8 = abs t2"+strings.Repeat(", t2", 1<<18), "this graph is too large")
	for text, want := range faulty {
		expectFault(t, text, want)
	}
}

func expectFault(t *testing.T, text, want string) {
	var p *problem.Problem
	if _, err := dag.Parse("f.dag", text); !errors.As(err, &p) || !strings.Contains(err.Error(), want) {
		t.Errorf("%.40q: got %v, want %q", text, err, want)
	}
}

// FuzzOpen also runs the rules on whatever opens, as they are and with every guard waived.
func FuzzOpen(f *testing.F) {
	f.Add(awkward)
	f.Add(readFile(f, "testdata/isel.log"))
	shapes := readFile(f, filepath.Join("..", "..", "engine", "rules", "combine", "testdata", "fpenv-shapes.dag"))
	for graph := range strings.SplitSeq(shapes, "\n\n") {
		f.Add(graph)
	}
	for _, c := range pasted {
		f.Add(c.text)
	}
	for text := range faulty {
		f.Add(text)
	}
	var reckless source.Variant
	for _, r := range combine.Pass.Rules {
		for _, g := range r.Guards {
			if g.ID != "operand-well-defined" && r.ID != "dag.freeze-share" { // or no other freeze rule is reached
				reckless.Waivers = append(reckless.Waivers, rule.Waiver{Rule: r.ID, Guard: g.ID, Step: rule.Everywhere})
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		src, err := dag.Open(&source.Document{Name: "f.dag", Text: text})
		if err != nil {
			return
		}
		for _, function := range src.Functions() {
			for _, variant := range []source.Variant{{}, reckless} {
				var p *problem.Problem
				if _, err := engine.Trace(t.Context(), src, function.Name, variant); err != nil && !errors.As(err, &p) {
					t.Fatal(err)
				}
			}
		}
	})
}
