package build_test

import (
	"fmt"
	"strings"
	"testing"

	"foldstep/engine/dag"
	"foldstep/engine/dag/build"
	"foldstep/engine/dag/poison"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/loader/ll"
)

// spell writes a value as an expression, down to its registers and loads. A ? marks a guess.
func spell(v dag.Value) string {
	n := v.Node
	text := strings.TrimSpace(fmt.Sprintf("%s %s", n.Op, n.Flags))
	switch n.Op {
	case dag.Constant:
		return v.SignedInt().String()
	case dag.Shuffle:
		text += n.Details
	case dag.CopyFromReg:
		text = "reg"
	}
	if n.UnknownReason != "" {
		text += "?"
	}
	if _, chained := n.InChain(); chained || n.Inline() {
		return text
	}
	var operands []string
	for _, operand := range n.Operands {
		operands = append(operands, spell(operand))
	}
	return text + "(" + strings.Join(operands, ", ") + ")"
}

// stored builds a function that ends by storing %r, and spells what is stored. Lines are parted by bars.
func stored(t *testing.T, flags, parameters, resultType, body string) string {
	triple, features, _ := strings.Cut(flags, " ")
	text := fmt.Sprintf("define void @f(ptr %%p, %s) {\n%s\n%%kept = freeze i8 undef\nstore %s %%r, ptr %%p\nret void\n}\n",
		parameters, strings.ReplaceAll(body, " | ", "\n"), resultType)
	functions, err := ll.Parse(&source.Document{Name: "f.ll", Text: text, Settings: target.Settings{Triple: triple, Features: strings.Fields(features)}})
	if err != nil {
		t.Fatal(err)
	}
	var last *dag.Graph
	for block := range build.Blocks(functions[0], poison.Analysis{}) {
		last = block.Graph
		for n := range last.Nodes() {
			if err := n.Validate(); err != nil {
				t.Error(err)
			}
		}
	}
	return spell(last.Root.Operand(0).Operand(1))
}

func TestArguments(t *testing.T) {
	const mve = "thumbv8.1m.main-none-eabihf +mve"
	for _, c := range []struct{ flags, before, t, attribute, want string }{
		{"x86_64", "", "i32", "", "reg"},
		{"x86_64", "", "i8", "zeroext", "truncate(AssertZext(reg, ValueType))"},
		{"x86_64", "", "i128", "", "build_pair(reg, reg)"},
		{"x86_64", "", "<8 x i32>", "", "concat_vectors(reg, reg)"},
		{"x86_64 +avx", "", "<8 x i32>", "", "reg"},
		{"x86_64", "", "float", "nofpclass(nan)", "AssertNoFPClass(reg, TargetConstant)"},
		{"x86_64", "i8 %a, i8 %b, i8 %c, i8 %d, i8 %e, ", "i8", "", "load"},
		{"x86_64", "", "<4 x i1>", "", "reg?"},
		{"i686 +sse2", "", "float", "", "load"},
		{"i686 +sse2", "", "<4 x i32>", "", "reg"},
		{"riscv64", "", "i32", "signext", "truncate(AssertSext(reg, ValueType))"},
		{"riscv64", "", "float", "", "bitcast(truncate(reg))"},
		{"riscv64 +d", "", "float", "", "reg"},
		{"riscv64 +v", "", "<4 x i32>", "", "extract_subvector(reg, 0)"},
		{"riscv32", "", "i128", "", "build_pair(build_pair(load, load), build_pair(load, load))"},
		{"thumbv7m", "", "i64", "", "build_pair(reg, reg)"},
		{"thumbv7m", "i32 %a, i32 %b, ", "i64", "", "build_pair(load, load)"},
		{"thumbv7m", "", "<4 x i32>", "", "BUILD_VECTOR(reg, reg, reg, load)"},
		{mve, "", "<8 x i16>", "", "bitcast(reg)"},
	} {
		if got := stored(t, c.flags, c.before+c.t+" "+c.attribute+" %r", c.t, ""); got != c.want {
			t.Errorf("%s, %s%s %s: got %s, want %s", c.flags, c.before, c.t, c.attribute, got, c.want)
		}
	}
}

func TestOperationsAndFolds(t *testing.T) {
	for _, c := range []struct{ t, body, want string }{
		{"i32", "%r = add nsw i32 3, %a", "add nsw(reg, 3)"},
		{"i32", "%r = mul i32 65536, 65537", "65536"},
		{"i32", "%r = xor i32 0, %a", "reg"},
		{"i32", "%r = add i32 %a, undef", "add?(reg, undef)"},
		{"i32", "%r = shl i32 %a, %b", "shl(reg, truncate(reg))"},
		{"i32", "%r = lshr i32 %a, 32", "undef"},
		{"i32", "%r = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 %b)", "rotl(reg, reg)"},
		{"i32", "%r = call i32 @llvm.ctlz.i32(i32 %a, i1 true)", "ctlz_zero_undef(reg)"},
		{"i32", "%w = sext i32 %a to i64 | %r = trunc i64 %w to i32", "reg"},
		{"i32", "%r = freeze i32 %a", "reg"},
		{"i32", "%c = icmp slt i32 %a, %b | %r = select i1 %c, i32 %a, i32 %b", "select(setcc(reg, reg, setlt), reg, reg)"},
		{"i32", "%s = insertvalue { i8, [2 x i32] } poison, i32 %a, 1, 1 | %r = extractvalue { i8, [2 x i32] } %s, 1, 1", "reg"},
		{"i32", "%r = atomicrmw nand ptr %p, i32 1 seq_cst", "ir.atomicrmw?"},
		{"i1", "%r = fcmp nnan olt float %x, 2.0", "setcc nnan(reg, ConstantFP, setlt)"},
		{"i1", "%l = load i32, ptr %p | %c = icmp eq i32 %l, 5 | %r = freeze i1 %c", "setcc(freeze(load), 5, seteq)"},
		{"ptr", "%r = getelementptr inbounds { i32, i64 }, ptr %p, i32 %a, i32 1", "add nuw(add(reg, shl nsw(sign_extend(reg), 4)), 8)"},
		{"<4 x i32>", "%c = icmp ugt <4 x i32> %v, %u | %r = select <4 x i1> %c, <4 x i32> %u, <4 x i32> %v", "umin(reg, reg)"},
		{"<4 x i32>", "%r = shufflevector <4 x i32> %v, <4 x i32> %u, <4 x i32> <i32 5, i32 4, i32 poison, i32 7>", "vector_shuffle<1,0,u,3>(reg, undef)"},
		{"<4 x i32>", "%r = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 0, i32 1, i32 6, i32 3>", "reg"},
		{"i32", "%w = insertelement <4 x i32> %v, i32 9, i32 1 | %r = extractelement <4 x i32> %w, i32 1", "9"},
		{"i32", "%r = load i32, ptr %p | br i1 true, label %n, label %n | n:", "reg"},
		{"i32", "%r = and i32 %a, 1 | br i1 true, label %n, label %n | n:", "reg?"},
	} {
		if got := stored(t, "x86_64", "i32 %a, i32 %b, float %x, <4 x i32> %v, <4 x i32> %u", c.t, c.body); got != c.want {
			t.Errorf("%s: got %s, want %s", c.body, got, c.want)
		}
	}
}
