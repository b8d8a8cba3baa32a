package dageval_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"foldstep/engine"
	"foldstep/engine/dag"
	"foldstep/engine/machine"
	"foldstep/engine/machine/dageval"
	"foldstep/engine/machine/ireval"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	dagtext "foldstep/loader/dag"
	"foldstep/loader/ll"
)

const (
	pair  = "t1: v2i8 = BUILD_VECTOR Constant:i32<257>, Constant:i32<-2>; "
	entry = "t0: ch,glue = EntryToken; "
	saved = entry + "t1: ch = store<(store (s16) into %stack.0), trunc to i16> t0, Constant:i32<98434>, FrameIndex:i64<0>, undef:i64; "
)

// Each row is a graph, with what its last node gives. These are the nodes that IR has no match for.
var rows = [][2]string{
	{pair + "t9: v2i8 = vector_shuffle<3,u> undef:v2i8, t1", "i8: -2 !"},
	{pair + "t9: v2i8 = setcc t1, t1, setle:ch", "i8: -1 -1"},
	{pair + "t9: v4i8 = concat_vectors t1, undef:v2i8", "i8: 1 -2 ? ?"},
	{pair + "t9: v1i16 = sign_extend_vector_inreg t1", "i16: 1"},
	{pair + "t9: v2i8 = mulhs t1, t1", "i8: 0 0"},
	{pair + "t9: v2i8 = mulhu t1, t1", "i8: 0 -4"},
	{pair + "t9: i8 = vecreduce_smin t1", "i8: -2"},
	{"t9: v2i8 = scalar_to_vector Constant:i8<3>", "i8: 3 !"},
	{"t9: i8 = setcc Constant:i32<-1>, Constant:i32<1>, setugt:ch", "i8: 1"},
	{"t9: i1 = setcc ConstantFP:f32<nan>, ConstantFP:f32<1.0>, setlt:ch", "i1: !"},
	{"t9: i1 = setcc ConstantFP:f32<nan>, ConstantFP:f32<1.0>, setuo:ch", "i1: 1"},
	{"t9: i8 = select_cc Constant:i8<-1>, Constant:i8<1>, Constant:i8<5>, poison:i8, setlt:ch", "i8: 5"},
	{"t9: i16 = build_pair Constant:i8<1>, Constant:i8<2>", "i16: 513"},
	{"t9: i16 = any_extend Constant:i8<1>", "i16: ?"},
	{"t1: i16 = any_extend Constant:i8<-3>; t9: i16 = sign_extend_inreg t1, ValueType:ch:i8", "i16: -3"},
	{"t9: i32 = shl Constant:i32<1>, Constant:i8<32>", "i32: !"},
	{"t9: i32 = rotr Constant:i32<1>, Constant:i8<33>", "i32: -2147483648"},
	{"t9: i8 = cttz_zero_undef Constant:i8<0>", "i8: !"},
	{"t9: i8 = abdu Constant:i8<3>, Constant:i8<-1>", "i8: -4"},
	{"t9: i8 = avgceils Constant:i8<127>, Constant:i8<126>", "i8: 127"},
	{"t9: i32 = fp_to_sint_sat ConstantFP:f32<300.0>, ValueType:ch:i8", "i32: 127"},
	{"t1: i8,i8 = umul_lohi Constant:i8<16>, Constant:i8<48>; t9: i8 = freeze t1:1", "i8: 3"},
	{saved + "t9: i32,ch = load<(load (s8) from %stack.0), sext from i8> t1, FrameIndex:i64<0>, undef:i64", "i32: -126"},
	{"t9: i32 = X86ISD::BEXTR Constant:i32<1>, Constant:i32<2>", "i32: #"},
}

func TestNodes(t *testing.T) {
	for _, row := range rows {
		g, err := dagtext.Parse("test.dag", strings.ReplaceAll(row[0], "; ", "\n"))
		if err != nil {
			t.Fatal(err)
		}
		m := dageval.New(nil, machine.NewState(1), nil, 128)
		if halt := m.RunGraph(g); halt != nil || m.State.Regs["t9"].String() != row[1] {
			t.Errorf("%s: got %q, %v; want %q", row[0], m.State.Regs["t9"], halt, row[1])
		}
	}
}

// FuzzRun holds that whatever the reader accepts can be run.
func FuzzRun(f *testing.F) {
	for _, row := range rows {
		f.Add(strings.ReplaceAll(row[0], "; ", "\n"))
	}
	f.Fuzz(func(_ *testing.T, text string) {
		if g, err := dagtext.Parse("test.dag", text); err == nil {
			_ = dageval.New(nil, machine.NewState(1), nil, 128).RunGraph(g)
		}
	})
}

func onX86(text string) *source.Document {
	return &source.Document{Name: "test.ll", Text: text, Settings: target.Settings{Triple: "x86_64"}}
}

// A runner runs the whole graph before and after each rewrite.
type runner struct {
	t             *testing.T
	seed          uint64
	before, after []*dageval.Machine
}

func (r *runner) Before(_ int, step *trace.Step, p rule.Program) { r.run(&r.before, step, p) }
func (r *runner) After(_ int, step *trace.Step, p rule.Program)  { r.run(&r.after, step, p) }

// pointer is what every input holds.
const pointer = 0x1000

func (r *runner) run(runs *[]*dageval.Machine, step *trace.Step, p rule.Program) {
	g, isGraph := p.(*dag.Graph)
	if !isGraph || step.Kind != trace.Decision {
		return
	}
	m := dageval.New(g.Target, machine.NewState(r.seed), func(_ string, shape machine.Shape) machine.Vector {
		return machine.Splat(shape.Width, shape.Lanes, machine.Of(pointer))
	}, 128)
	if halt := m.RunGraph(g); halt != nil || len(m.Uncovered) > 0 {
		r.t.Fatalf("%v, %v in\n%s", halt, m.Uncovered, g)
	}
	*runs = append(*runs, m)
}

// observe gives the runs around each decision, and the worst difference that one made.
func observe(t *testing.T, text string, seed uint64) (r *runner, worst machine.Difference) {
	t.Helper()
	src, err := ll.Open(onX86(text))
	if err != nil {
		t.Fatal(err)
	}
	r = &runner{t: t, seed: seed}
	if _, err := engine.Observe(t.Context(), src, "f", source.Variant{}, r); err != nil {
		t.Fatal(err)
	}
	for i, before := range r.before {
		worst = worst.Worse(machine.Compare(before.State, r.after[i].State, machine.Visible{Registers: before.Outputs}))
	}
	return r, worst
}

func TestEnvironmentFolds(t *testing.T) {
	const get = "%env = call i256 @llvm.get.fpenv.i256()\n"
	for body, want := range map[string]machine.Verdict{
		get + "store i256 %env, ptr %p\nret i8 0":                                             machine.Refines,
		"%env = load i256, ptr %p\ncall void @llvm.set.fpenv.i256(i256 %env)\nret i8 0":       machine.Refines,
		get + "%earlier = load i8, ptr %p\nstore i256 %env, ptr %p, align 4\nret i8 %earlier": machine.Differs, // LLVM 22.1 gets this wrong
	} {
		if r, worst := observe(t, "define i8 @f(ptr %p) {\n"+body+"\n}", 1); len(r.before) == 0 || worst.Verdict != want {
			t.Errorf("%s: %d decisions, and %+v", body, len(r.before), worst)
		}
	}
}

var steps = []string{
	"add nsw i32 A, B", "sub nuw i32 A, B", "mul i32 A, B", "xor i32 A, B", "or disjoint i32 A, B", "and i32 A, 31",
	"shl i32 A, 3", "lshr exact i32 A, 1", "ashr i32 A, 7", "udiv i32 A, 5", "srem i32 A, 9",
	"call i32 @llvm.smin.i32(i32 A, i32 B)", "call i32 @llvm.uadd.sat.i32(i32 A, i32 B)", "call i32 @llvm.ssub.sat.i32(i32 A, i32 B)",
	"call i32 @llvm.fshl.i32(i32 A, i32 A, i32 B)", "call i32 @llvm.fshr.i32(i32 A, i32 B, i32 5)",
	"call i32 @llvm.bswap.i32(i32 A)", "call i32 @llvm.ctlz.i32(i32 A, i1 true)", "call i32 @llvm.abs.i32(i32 A, i1 false)",
	"icmp slt i32 A, B; select i1 C, i32 B, i32 7", "icmp uge i32 A, B; sext i1 C to i32", "trunc i32 A to i8; zext i8 C to i32",
	"call { i32, i1 } @llvm.smul.with.overflow.i32(i32 A, i32 B); extractvalue { i32, i1 } C, 1; zext i1 C to i32",
	"sitofp i32 A to float; fmul float C, 0.25; fptosi float C to i32",
	"uitofp i32 A to double; fcmp ult double C, 2.0e9; zext i1 C to i32",
	"bitcast i32 A to <4 x i8>; shufflevector <4 x i8> C, <4 x i8> poison, <4 x i32> <i32 2, i32 0, i32 3, i32 1>; bitcast <4 x i8> C to i32",
}

// The IR evaluator is held to LLVM, so a graph is held to the IR that it was built from.
func TestGraphsComputeWhatTheirIRDoes(t *testing.T) {
	random, decided := rand.New(rand.NewPCG(5, 6)), 0
	for seed := range uint64(500) {
		text, last := "define i32 @f(ptr %p) {\n%v0 = load i32, ptr %p\n%b = load i32, ptr @g\n", 0
		for range 1 + random.IntN(3) {
			a := fmt.Sprintf("%%v%d", last)
			for step := range strings.SplitSeq(steps[random.IntN(len(steps))], "; ") {
				text += fmt.Sprintf("%%v%d = %s\n", last+1, strings.NewReplacer("A", a, "B", "%b", "C", fmt.Sprintf("%%v%d", last)).Replace(step))
				last++
			}
		}
		text += fmt.Sprintf("%%r = freeze i32 %%v%d\nret i32 %%r\n}", last)
		r, worst := observe(t, text, seed)
		if len(r.before) == 0 {
			continue
		}
		decided++
		functions, _ := ll.Parse(onX86(text))
		reference := ireval.New(functions[0], machine.NewState(seed), nil, 128)
		reference.State.Regs["%p"] = machine.Values(64, pointer)
		halt := reference.RunFunction()
		if got := r.before[0].State.Regs[r.before[0].Outputs[0]]; halt != nil || got.String() != reference.Returned.String() || worst.Verdict != machine.Refines {
			t.Fatalf("the graph gives %v and the IR %v, %v; the combines make %+v, in\n%s", got, reference.Returned, halt, worst, text)
		}
	}
	if decided < 450 {
		t.Errorf("only %d graphs had a freeze to decide", decided)
	}
}
