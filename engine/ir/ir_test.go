package ir_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"foldstep/engine/ir"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/loader/ll"
)

func parse(t *testing.T, text string) *ir.Function {
	t.Helper()
	functions, err := ll.Parse(&source.Document{Name: "test.ll", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return functions[0]
}

// reaches reports whether some path from the entry gets to a block without passing another.
func reaches(f *ir.Function, goal, avoided *ir.Block) bool {
	seen := map[*ir.Block]bool{avoided: true}
	var visit func(b *ir.Block)
	visit = func(b *ir.Block) {
		if !seen[b] {
			seen[b] = true
			for _, next := range b.Successors() {
				visit(next)
			}
		}
	}
	visit(f.Blocks[0])
	return seen[goal] && goal != avoided
}

func TestDominatorsMeetTheirDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		blocks, text := 2+r.IntN(12), "define void @f(i1 %c) {\n"
		for i := range blocks {
			text += fmt.Sprintf("b%d:\n  br i1 %%c, label %%b%d, label %%b%d\n", i, 1+r.IntN(blocks-1), 1+min(i+r.IntN(2), blocks-2))
		}
		f := parse(t, text+"}")
		tree := f.CFG().Dominators()
		for _, a := range f.Blocks {
			for _, b := range f.Blocks {
				if got := tree.Dominates(a, b); got == reaches(f, b, a) {
					t.Fatalf("%s dominates %s: %t, in\n%s", a, b, got, text)
				}
			}
		}
	}
}

func TestLayout(t *testing.T) {
	mixed := ir.StructType([]*ir.Type{ir.I8, ir.I64, ir.I16}, false)
	for _, c := range []struct {
		triple, spec string
		of           *ir.Type
		size, align  int
	}{
		{"riscv64", "", mixed, 24, 8},
		{"i686-linux-gnu", "", mixed, 16, 4},
		{"riscv64", "", ir.StructType(mixed.Fields, true), 11, 1},
		{"riscv32", "", ir.Ptr, 4, 4},
		{"riscv32", "", ir.IntType(128), 16, 8},
		{"riscv64", "", ir.IntType(24), 4, 4},
		{"x86_64", "", ir.FP80, 16, 16},
		{"i686", "", ir.FP80, 12, 4},
		{"thumbv7m", "", ir.VectorType(4, ir.I32, false), 16, 8},
		{"x86_64", "", ir.ArrayType(3, ir.VectorType(3, ir.Float, false)), 48, 16},
		{"x86_64", "e-p:16:16-i32:16", ir.StructType([]*ir.Type{ir.Ptr, ir.I32}, false), 6, 2},
	} {
		l := ir.NewLayout(c.spec, target.Settings{Triple: c.triple})
		if l.Size(c.of) != c.size || l.Align(c.of) != c.align {
			t.Errorf("%s on %s: size %d, align %d; want %d, %d", c.of, c.triple, l.Size(c.of), l.Align(c.of), c.size, c.align)
		}
	}
}

func TestNewValuesAreNumberedOnlyWhenPrinted(t *testing.T) {
	f := parse(t, `define i32 @f(i32 %0, i32 %.splat) {
  %2 = add i32 %0, 1, !dbg !7 ; kept
    #dbg_value(i32 %2, !8, !DIExpression(), !7)
  br label %3

3:   ; preds = %1
  ret i32 %2
}`)
	old := f.Blocks[0].First()
	b := ir.InsertBefore(old)
	old.ReplaceWith(b.FirstLane(b.Splat(ir.VectorType(2, ir.I32, false), b.Freeze(f.Args[0]))))
	if shown := f.Blocks[1].First().Statement(); shown != "ret i32 %5" {
		t.Errorf("the listing has %q", shown)
	}
	const want = `define i32 @f(i32 %0, i32 %.splat) {
  %2 = freeze i32 %0, !dbg !7
  %.splatinsert = insertelement <2 x i32> poison, i32 %2, i64 0, !dbg !7
  %.splat1 = shufflevector <2 x i32> %.splatinsert, <2 x i32> poison, <2 x i32> zeroinitializer, !dbg !7
  %3 = extractelement <2 x i32> %.splat1, i64 0, !dbg !7
    #dbg_value(i32 %3, !8, !DIExpression(), !7)
  br label %4

4:   ; preds = %1
  ret i32 %3
}`
	if got := f.Print(); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestIntrinsicNames(t *testing.T) {
	for callee, want := range map[string]string{
		"llvm.vp.reduce.fadd.nxv2bf16": "vp.reduce.fadd", "llvm.memcpy.p0.p0.i64": "memcpy", "llvm.exp2.f32": "exp2",
		"llvm.riscv.vle.nxv1i8.p0.i64": "riscv.vle", "llvm.vscale.i64": "vscale", "llvm.assume": "assume", "puts": "",
	} {
		call := &ir.Instr{Op: ir.Call, Callee: &ir.Use{Value: &ir.Global{Name: callee}}}
		if got := call.Intrinsic(); got != want {
			t.Errorf("%s is %q, want %q", callee, got, want)
		}
	}
}
