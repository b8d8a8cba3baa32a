package ireval_test

import (
	"strings"
	"testing"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ireval"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/loader/ll"
)

func parse(t testing.TB, text string) []*ir.Function {
	t.Helper()
	functions, err := ll.Parse(&source.Document{Name: "test.ll", Text: text, Settings: target.Settings{Triple: "riscv64"}})
	if err != nil {
		t.Fatal(err)
	}
	return functions
}

const (
	lanes  = "<4 x i8> <i8 1, i8 2, i8 3, i8 4>"
	evens  = "<4 x i1> <i1 1, i1 0, i1 1, i1 0>"
	filled = "store " + lanes + ", ptr %p; "
)

// Each row is the body of a function, with what %r then holds or why the run stopped.
var rows = [][2]string{
	{"%r = add nsw <2 x i8> <i8 127, i8 -1>, splat (i8 1)", "i8: ! 0"},
	{"%r = add nuw <2 x i8> <i8 127, i8 -1>, splat (i8 1)", "i8: -128 !"},
	{"%r = sub nuw <2 x i8> <i8 0, i8 1>, splat (i8 1)", "i8: ! 0"},
	{"%r = mul nsw <2 x i8> <i8 -64, i8 64>, splat (i8 2)", "i8: -128 !"},
	{"%r = shl nuw <3 x i8> <i8 64, i8 -1, i8 0>, <i8 1, i8 1, i8 8>", "i8: -128 ! !"},
	{"%r = shl nsw <2 x i8> <i8 64, i8 -1>, splat (i8 1)", "i8: ! -2"},
	{"%r = ashr exact <2 x i8> <i8 -4, i8 5>, splat (i8 2)", "i8: -1 !"},
	{"%r = udiv exact <2 x i8> <i8 9, i8 8>, splat (i8 3)", "i8: 3 !"},
	{"%r = or disjoint <2 x i8> <i8 1, i8 2>, splat (i8 2)", "i8: 3 !"},
	{"%r = zext nneg <2 x i8> <i8 1, i8 -1> to <2 x i16>", "i16: 1 !"},
	{"%r = trunc nsw <2 x i16> <i16 -1, i16 128> to <2 x i8>", "i8: -1 !"},
	{"%r = icmp samesign ult <2 x i8> <i8 1, i8 -1>, splat (i8 2)", "i1: 1 !"},
	{"%r = fdiv nnan ninf <3 x half> <half 0.0, half 1.0, half 0.0>, <half 0.0, half 0.0, half 1.0>", "i16: ! ! 0"},
	{"%r = add nuw i128 -1, 1", "i64: ! !"},

	{"%r = and <2 x i8> <i8 undef, i8 poison>, zeroinitializer", "i8: 0 !"},
	{"%z = zext i8 undef to i16; %r = lshr i16 %z, 8", "i16: 0"},
	{"%r = freeze <3 x i8> <i8 undef, i8 poison, i8 7>", "i8: * * 7"},
	{"%f = freeze i8 poison; %r = add i8 %f, 1", "i8: *"},
	{"%r = select <3 x i1> <i1 1, i1 0, i1 poison>, <3 x i8> splat (i8 5), <3 x i8> poison", "i8: 5 ! !"},
	{"%r = bitcast <4 x i8> <i8 1, i8 poison, i8 2, i8 0> to <2 x i16>", "i16: ! 2"},
	{"%s = insertvalue { i8, i8 } poison, i8 3, 1; %r = extractvalue { i8, i8 } %s, 1", "i8: 3"},
	{"%r = extractelement " + lanes + ", i8 4", "i8: !"},

	{"%r = udiv i8 1, 0", "the divisor is zero"},
	{"%r = urem i8 1, undef", "the divisor is undefined"},
	{"%r = srem i8 -128, -1", "the signed division overflows"},
	{"%r = load i8, ptr poison", "the address is poison"},
	{"br i1 poison, label %a, label %a; a:", "the condition of the branch is poison"},
	{"call void @llvm.assume(i1 false)", "the assumption on line 2 is false"},
	{"call void @g(i8 noundef poison)", "argument 1 of @g is noundef, but is poison"},
	{"br label %a; a: br label %a; b:", "the function has not returned after 1000 instructions"},

	{filled + "%q = getelementptr { i8, i16 }, ptr %p, i64 0, i32 1; %r = load i16, ptr %q", "i16: 1027"},
	{filled + "%s = load { i8, i16 }, ptr %p; store { i8, i16 } %s, ptr null; %r = load i16, ptr inttoptr (i64 2 to ptr)", "i16: 1027"},
	{filled + "%r = load i8, ptr %p, !range !{i8 2, i8 9}", "i8: !"},
	{"%a = alloca i16; store i8 1, ptr %a; %r = load <2 x i8>, ptr %a", "i8: 1 ?"},
	{filled + "call void @llvm.memset.p0.i64(ptr %p, i8 9, i64 2, i1 0); call void @llvm.memcpy.p0.p0.i64(ptr null, ptr %p, i64 3, i1 0); %r = load <3 x i8>, ptr null", "i8: 9 9 3"},
	{"%r = load i8, ptr @seven", "i8: 7"},
	{"%r = load i8, ptr @table", "i8: #"},

	{"%r = call <4 x i8> @llvm.vp.merge.v4i8(" + evens + ", " + lanes + ", <4 x i8> splat (i8 9), i32 2)", "i8: 1 9 9 9"},
	{"%r = call <4 x i8> @llvm.vp.select.v4i8(" + evens + ", " + lanes + ", <4 x i8> splat (i8 9), i32 2)", "i8: 1 9 ! !"},
	{"%r = call <4 x i8> @llvm.vp.udiv.v4i8(" + lanes + ", <4 x i8> <i8 1, i8 0, i8 3, i8 0>, " + evens + ", i32 4)", "i8: 1 ! 1 !"},
	{"%r = call <4 x i1> @llvm.vp.icmp.v4i8(" + lanes + `, <4 x i8> splat (i8 2), metadata !"sgt", ` + evens + ", i32 4)", "i1: 0 ! 1 !"},
	{"%r = call i8 @llvm.vp.reduce.add.v4i8(i8 10, " + lanes + ", " + evens + ", i32 4)", "i8: 14"},
	{"%r = call i8 @llvm.vp.reduce.umax.v4i8(i8 0, " + lanes + ", " + evens + ", i32 0)", "i8: 0"},
	{"%r = call i8 @llvm.vp.reduce.add.v4i8(i8 0, " + lanes + ", " + evens + ", i32 5)", "the vector length, 5, is above the 4 lanes"},
	{filled + "%r = call <4 x i8> @llvm.experimental.vp.strided.load.v4i8.p0.i8(ptr %p, i8 3, <4 x i1> splat (i1 1), i32 2)", "i8: 1 4 ! !"},
	{"%r = call <4 x i8> @llvm.experimental.vp.strided.load.v4i8.p0.i8(ptr poison, i8 0, <4 x i1> splat (i1 1), i32 0)", "i8: ! ! ! !"},
	{filled + "call void @llvm.vp.store.v4i8.p0(<4 x i8> splat (i8 9), ptr %p, " + evens + ", i32 2); %r = load <4 x i8>, ptr %p", "i8: 9 2 3 4"},
	{filled + "%r = call <4 x i8> @llvm.masked.load.v4i8.p0(ptr %p, i32 1, " + evens + ", <4 x i8> zeroinitializer)", "i8: 1 0 3 0"},
	{"%s = call <vscale x 2 x i8> @llvm.stepvector.nxv2i8(); %r = call <vscale x 1 x i8> @llvm.vector.extract.nxv1i8.nxv2i8(<vscale x 2 x i8> %s, i64 1)", "i8: 2 3"},
	{"%r = call i32 @llvm.experimental.get.vector.length.i64(i64 100, i32 4, i1 true)", "i32: 8"},
	{"%r = call i64 @llvm.riscv.vsetvli.i64(i64 100, i64 1, i64 7)", "i64: 4"},
	{"call void @llvm.set.fpenv.i64(i64 33); %r = call i64 @llvm.get.fpenv.i64()", "i64: 33"},

	{"br label %a; a: %x = phi i8 [ 1, %0 ], [ %r, %a ]; %r = phi i8 [ 2, %0 ], [ %x, %a ]; switch i8 %x, label %b [ i8 1, label %a ]; b:", "i8: 1"},
	{"%s = call float @llvm.sin.f32(float 1.0); %r = fadd nnan float %s, 1.0", "i32: #"},
	{"call void @llvm.riscv.sf.vc.v.se.nxv1i8.i64(<vscale x 1 x i8> poison, ptr %p, i64 1)", "llvm.riscv.sf.vc.v.se is not covered, and may write memory"},
}

func module(row string) string {
	return "define void @f(ptr %p) {\n" + strings.ReplaceAll(row, ";", "\n") + "\nret void\n}\n" +
		"@seven = constant i8 7\n@table = constant [1 x i8] [i8 7]"
}

func run(f *ir.Function) (*ireval.Machine, *machine.Halt) {
	state := machine.NewState(1)
	state.Regs["%p"] = machine.Values(64, 0x1000)
	m := ireval.New(f, state, nil, 128)
	m.Limit = 1000
	return m, m.RunFunction()
}

func TestSemantics(t *testing.T) {
	for _, row := range rows {
		m, halt := run(parse(t, module(row[0]))[0])
		got := m.State.Regs["%r"].String()
		if halt != nil {
			got = halt.Reason
		}
		if got != row[1] {
			t.Errorf("%s: got %q, want %q", row[0], got, row[1])
		}
	}
}

func TestLanesKnowTheirPartAndTheirCause(t *testing.T) {
	m, _ := run(parse(t, module("%r = call <4 x i8> @llvm.vp.add.v4i8("+lanes+", "+lanes+", "+evens+", i32 2); %s = call half @llvm.cos.f16(half 1.0)"))[0])
	for i, want := range []machine.Role{machine.Active, machine.MaskedOff, machine.Tail, machine.Tail} {
		if got := m.State.Regs["%r"].Lanes[i].Role; got != want {
			t.Errorf("lane %d is %s, want %s", i, got, want)
		}
	}
	if cause := m.State.Regs["%s"].Lanes[0].Cause(); cause != "llvm.cos" || len(m.Uncovered) != 1 {
		t.Errorf("the cause is %q, and %v are not covered", cause, m.Uncovered)
	}
}

// FuzzRun holds that whatever the reader accepts can be run.
func FuzzRun(f *testing.F) {
	for _, row := range rows {
		f.Add(module(row[0]))
	}
	f.Fuzz(func(_ *testing.T, text string) {
		functions, _ := ll.Parse(&source.Document{Text: text})
		for _, function := range functions {
			_, _ = run(function)
		}
	})
}
