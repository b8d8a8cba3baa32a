package ireval_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
)

// A form is an instruction with the type of its result in front. T is the type under test, and $ a constant of type T.
func forms(ops, pattern string) (all []string) {
	for op := range strings.FieldsSeq(ops) {
		all = append(all, strings.ReplaceAll(pattern, "OP", op))
	}
	return all
}

var integerForms = slices.Concat(
	forms("add sub mul udiv sdiv urem srem shl lshr ashr and or xor", "T|OP T $, $"),
	forms("eq ne ugt uge ult ule sgt sge slt sle", "i1|icmp OP T $, $"),
	forms("umin umax smin smax uadd.sat usub.sat sadd.sat ssub.sat", "T|call T @llvm.OP(T $, T $)"),
	forms("ucmp scmp", "i8|call i8 @llvm.OP(T $, T $)"),
	forms("uadd sadd usub ssub umul smul", "{ T, i1 }|call { T, i1 } @llvm.OP.with.overflow(T $, T $)"),
	forms("fshl fshr", "T|call T @llvm.OP(T $, T $, T $)"),
	forms("ctpop bitreverse", "T|call T @llvm.OP(T $)"),
	forms("abs ctlz cttz", "T|call T @llvm.OP(T $, i1 true)"),
	forms("abs ctlz cttz", "T|call T @llvm.OP(T $, i1 false)"),
	forms("zext sext", "i200|OP T $ to i200"),
	forms("add mul and or xor umin umax smin smax", "T|call T @llvm.vector.reduce.OP(<3 x T> <T $, T $, T $>)"),
	[]string{
		"i3|trunc T $ to i3",
		"<3 x T>|shufflevector <2 x T> <T $, T $>, <2 x T> <T $, T $>, <3 x i32> <i32 3, i32 1, i32 0>",
		"<2 x T>|insertelement <2 x T> <T $, T $>, T $, i64 1",
		"T|extractelement <2 x T> <T $, T $>, T $",
	},
)

var floatForms = slices.Concat(
	forms("fadd fsub fmul fdiv frem", "T|OP T $, $"),
	forms(ir.FloatPredicates, "i1|fcmp OP T $, $"),
	forms("minnum maxnum minimum maximum minimumnum maximumnum copysign", "T|call T @llvm.OP(T $, T $)"),
	forms("fabs floor ceil trunc round roundeven rint nearbyint", "T|call T @llvm.OP(T $)"),
	forms("fptosi fptoui", "i8|OP T $ to i8"),
	forms("fptosi.sat fptoui.sat", "i9|call i9 @llvm.OP(T $)"),
	forms("sitofp uitofp", "T|OP i64 -123456789012345 to T"),
	[]string{"T|fneg T $", "T|call T @llvm.fma(T $, T $, T $)"},
)

func randomInteger(r *rand.Rand, bits int) string {
	top := new(big.Int).Lsh(big.NewInt(1), uint(bits-1))
	wide := new(big.Int).Mul(new(big.Int).SetUint64(r.Uint64()), new(big.Int).SetUint64(r.Uint64()))
	choices := []*big.Int{big.NewInt(r.Int64N(5) - 2), big.NewInt(r.Int64N(int64(bits) + 2)), top, new(big.Int).Sub(top, big.NewInt(1)), wide, wide}
	return ir.BigInt(ir.IntType(bits), choices[r.IntN(len(choices))]).String()
}

func randomFloat(r *rand.Rand) string {
	// All are exact in every format.
	choices := []float64{0, 1, 0.5, 2.5, 128, 255, math.Inf(1), math.NaN(), float64(r.IntN(256)) / 16, float64(r.IntN(256)) * 64}
	return fmt.Sprintf("0x%016X", math.Float64bits(choices[r.IntN(len(choices))])&^1|r.Uint64()<<63)
}

func TestAgreesWithLLVMsConstantFolder(t *testing.T) {
	if _, err := exec.LookPath("opt-22"); err != nil {
		t.Skip("opt-22 is not installed")
	}
	const rounds = 12
	r, texts := rand.New(rand.NewPCG(3, 4)), []string{}
	add := func(forms []string, t string, constant func() string) {
		for _, form := range slices.Repeat(forms, rounds) {
			for form = strings.ReplaceAll(form, "T", t); strings.Contains(form, "$"); {
				form = strings.Replace(form, "$", constant(), 1)
			}
			result, instruction, _ := strings.Cut(form, "|")
			texts = append(texts, fmt.Sprintf("define %s @f%d() {\n  %%r = %s\n  ret %[1]s %%r\n}\n", result, len(texts), instruction))
		}
	}
	for _, bits := range []int{5, 8, 32, 64, 65, 128} {
		add(integerForms, fmt.Sprint("i", bits), func() string { return randomInteger(r, bits) })
	}
	for _, t := range []string{"half", "bfloat", "float", "double"} {
		add(floatForms, t, func() string { return randomFloat(r) })
	}
	opt := exec.CommandContext(t.Context(), "opt-22", "-passes=instsimplify", "-S")
	opt.Stdin = strings.NewReader(strings.Join(texts, ""))
	out, err := opt.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %.1000s", err, out)
	}
	folded, compared := parse(t, string(out)), 0
	for i, f := range parse(t, strings.Join(texts, "")) {
		ours, halt := run(f)
		if len(ours.Uncovered) > 0 {
			t.Fatalf("%v is not covered", ours.Uncovered)
		}
		if ret := folded[i].Blocks[0].First(); ret.Op == ir.Ret && halt == nil {
			compared++
			if want := ours.Value(ret.Operand(0)); !same(ours.Returned, want, f.Content) {
				t.Errorf("got %v, want %v from\n%s", ours.Returned, want, texts[i])
			}
		}
	}
	if t.Logf("compared %d of %d", compared, len(texts)); compared < len(texts)*9/10 {
		t.Error("LLVM folded too few")
	}
}

// same takes any two NaNs as equal, since the language leaves the choice open.
func same(a, b machine.Vector, t *ir.Type) bool {
	isNaN := func(v machine.Vector) bool {
		fraction := map[*ir.Type]int{ir.Half: 10, ir.BFloat: 7, ir.Float: 23, ir.Double: 52}[t]
		sign := uint64(1) << (v.Width - 1)
		return fraction > 0 && v.Lanes[0].Known() && v.Lanes[0].Bits&^sign > sign-1<<fraction
	}
	return a.String() == b.String() || isNaN(a) && isNaN(b)
}
