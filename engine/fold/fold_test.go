package fold_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foldstep/engine/dump/dumptest"
	"foldstep/engine/fold"
	"foldstep/engine/seeded"
	"foldstep/engine/trace"
)

func foldsAt(b *dumptest.Builder, step int) string {
	var texts []string
	for _, f := range fold.NewFinder(&b.Trace, trace.NewTimeline(&b.Trace)).At(step) {
		texts = append(texts, f.String())
	}
	return strings.Join(texts, "; ")
}

func irFolds(t testing.TB, before, after string) string {
	b := &dumptest.Builder{}
	b.Pass("input", dumptest.Code(t, trace.IR, before))
	return foldsAt(b, b.Pass("instcombine", dumptest.Code(t, trace.IR, after)))
}

func TestFoldsOfIR(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{
			"a name is handed on",
			"%w = sext i16 %s to i32\n%r = ashr i32 %w, 2\nret i32 %r", "%0 = ashr i16 %s, 2\n%r = sext i16 %0 to i32\nret i32 %r",
			"(ashr (sext %s to i32), 2) → (sext (ashr %s, 2) to i32)",
		},
		{
			"numbers shift",
			"%2 = sub i32 %0, 0\n%3 = xor i32 %1, 5\n%4 = mul i32 %3, 8\n%5 = or i32 %4, %1\nret i32 %5",
			"%2 = xor i32 %1, 5\n%3 = shl i32 %2, 3\n%4 = or i32 %3, %1\nret i32 %4",
			"(mul %2, 8) → (shl %2, 3)",
		},
		{
			"an operand stays for another reader",
			"%a = add i8 %x, 1\n%b = add i8 %a, 2\ncall void @use(i8 %a, i8 %b)", "%a = add i8 %x, 1\n%b = add i8 %x, 3\ncall void @use(i8 %a, i8 %b)",
			"(add (add %x, 1), 2) → (add %x, 3)",
		},
		{
			"the reader is the reason",
			"%s = shl nuw i8 %x, 2\n%c = icmp eq i8 %s, 0\nret i1 %c", "%c = icmp eq i8 %x, 0\nret i1 %c",
			"(icmp eq (shl %x, 2), 0) → (icmp eq %x, 0)",
		},
		{
			"two operands change together",
			"%p = fneg float %a\n%q = fneg float %b\n%m = fmul float %p, %q\nret float %m", "%m = fmul float %a, %b\nret float %m",
			"(fmul (fneg %a), (fneg %b)) → (fmul %a, %b)",
		},
		{"only a flag", "%a = add i8 %x, 1\nret i8 %a", "%a = add nuw i8 %x, 1\nret i8 %a", "(add %x, 1) → (add nuw %x, 1)"},
	} {
		if got := irFolds(t, c.before, c.after); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestDroppingDeadCodeAndRenumberingIsNoFold(t *testing.T) {
	seeded.Check(t, func(rt *rapid.T) {
		var before, after []string
		live := [][2]int{{0, 0}} // a value's number in each dump
		for i := range rapid.IntRange(1, 12).Draw(rt, "instructions") {
			op := rapid.SampledFrom([]string{"add", "mul"}).Draw(rt, "op")
			x, y := rapid.SampledFrom(live).Draw(rt, "x"), rapid.SampledFrom(live).Draw(rt, "y")
			if rapid.Bool().Draw(rt, "dead") {
				before = append(before, fmt.Sprintf("%%%d = %s i8 %%%d, 7", i+1, op, x[0]))
				continue
			}
			before = append(before, fmt.Sprintf("%%%d = %s i8 %%%d, %%%d", i+1, op, x[0], y[0]))
			after = append(after, fmt.Sprintf("%%%d = %s i8 %%%d, %%%d", len(live), op, x[1], y[1]))
			live = append(live, [2]int{i + 1, len(live)})
		}
		last := live[len(live)-1]
		before, after = append(before, fmt.Sprintf("ret i8 %%%d", last[0])), append(after, fmt.Sprintf("ret i8 %%%d", last[1]))
		if got := irFolds(t, strings.Join(before, "\n"), strings.Join(after, "\n")); got != "" {
			rt.Fatalf("%q to %q has the folds %s", before, after, got)
		}
	})
}

const arguments = `t0: ch = EntryToken
t1: i64,ch = CopyFromReg t0, Register:i64 %0
t2: i64,ch = CopyFromReg t0, Register:i64 %1
`

func graph(nodes ...string) string { return arguments + strings.Join(nodes, "\n") }

func result(node string) string { return "t99: ch = CopyToReg t0, Register:i64 $rax, " + node }

func TestCombines(t *testing.T) {
	const word = "t3: i64,ch = load<(load (s64) from %ir.p)> t0, t1, undef:i64 ; 1"
	const first = "t3: ch = store<(store (s8) into %ir.p)> t0, Constant:i8<1>, t1, undef:i64 ; 1"
	const stores = "store i8 1, ptr %p ; 1\nstore i8 2, ptr %q ; 2"
	second := func(name, chain string) string {
		return name + ": ch = store<(store (s8) into %ir.q)> " + chain + ", Constant:i8<2>, t2, undef:i64 ; 2"
	}
	for _, c := range []struct{ name, ir, built, visited, after, want string }{
		{
			"a load is narrowed", "%w = load i64, ptr %p ; 1\n%top = lshr i64 %w, 56 ; 2",
			graph(word, "t4: i64 = srl t3, Constant:i8<56> ; 2", result("t4")), "t4",
			graph("t5: i64 = add t1, Constant:i64<7>", "t6: i64,ch = load<(load (s8) from %ir.p + 7), zext from i8> t0, t5, undef:i64 ; 1", result("t6")),
			"(srl (load i64 %p), 56) → (zextload i8 %p+7)",
		},
		{
			"operands get the user's names, and a shared node is spelt once", "%d = sub i64 %b, %a ; 1\n%r = mul i64 %d, 6 ; 2",
			graph("t3: i64 = sub t2, t1 ; 1", "t4: i64 = mul t3, Constant:i64<6> ; 2", result("t4")), "t4",
			graph("t3: i64 = sub t2, t1 ; 1", "t5: i64 = shl t3, Constant:i8<1> ; 2", "t6: i64 = shl t5, Constant:i8<1> ; 2", "t7: i64 = add t5, t6 ; 2", result("t7")),
			"(mul %d, 6) → (add t5, (shl t5, 1)) where t5 = (shl %d, 1)",
		},
		{
			"the change lies below the visited node", "%o = or i64 %a, 256 ; 1\n%s = add i64 %o, %b ; 1\n%r = and i64 %s, 15 ; 1",
			graph("t3: i64 = or t1, Constant:i64<256> ; 1", "t4: i64 = add t3, t2 ; 1", "t5: i64 = and t4, Constant:i64<15> ; 1", result("t5")), "t5",
			graph("t4: i64 = add t1, t2 ; 1", "t5: i64 = and t4, Constant:i64<15> ; 1", result("t5")),
			"(and (add (or %a, 256), %b), 15) → (and (add %a, %b), 15)",
		},
		{
			"a node that no instruction fits keeps its own name", "%r = xor i64 %a, 3 ; 1",
			graph("t3: i64 = mul t1, Constant:i64<2> ; 1", result("t3")), "t3",
			graph("t4: i64 = add t1, t1 ; 1", result("t4")),
			"(mul t1, 2) → (add t1, t1)",
		},
		{
			"stores are merged", stores, graph(first, second("t4", "t3"), "t9: ch = RET t4"), "t4",
			graph("t5: ch = store<(store (s16) into %ir.p)> t0, Constant:i16<513>, t1, undef:i64 ; 1", "t9: ch = RET t5"),
			"(store i8 1, %p), (store i8 2, %q) → (store i16 513, %p)",
		},
		{
			"a store leaves a chain", stores, graph(first, second("t4", "t3"), "t9: ch = RET t4"), "t4",
			graph(first, second("t5", "t0"), "t6: ch = TokenFactor t3, t5", "t9: ch = RET t6"),
			"(store i8 2, %q) need not wait for (store i8 1, %p)",
		},
	} {
		b := &dumptest.Builder{}
		b.Pass("input", dumptest.Code(t, trace.IR, c.ir))
		if got := foldsAt(b, b.Select(c.built, dumptest.Visit{Subject: c.visited, Graph: c.after})[0]); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestShapingLeavesOutWhatIsRoutineOrUndone(t *testing.T) {
	const (
		divided  = "t3: i64 = udiv t1, Constant:i64<3> ; 1"
		high     = "t13: i64 = mulhu t1, Constant:i64<-6148914691236517205> ; 1"
		doubled  = "t4: i64 = mul t2, Constant:i64<2> ; 2"
		shifted  = "t14: i64 = shl t2, Constant:i8<1> ; 2"
		tripled  = "t5: i64 = mul t2, Constant:i64<3> ; 3"
		scaled   = "t15: i64 = X86ISD::MUL_IMM t2, Constant:i64<3> ; 3"
		restored = "t16: i64 = mul t2, Constant:i64<3> ; 3"
		ninefold = "t6: i64 = mul t1, Constant:i64<9> ; 4"
		address  = "t17: i64 = X86ISD::MUL_IMM t1, Constant:i64<9> ; 4"
	)
	returning := func(nodes ...string) string {
		var names []string
		for _, node := range nodes {
			names = append(names, node[:strings.IndexByte(node, ':')])
		}
		return graph(append(nodes, "t99: ch = RET t0, "+strings.Join(names, ", "))...)
	}
	b := &dumptest.Builder{}
	b.Pass("input", dumptest.Code(t, trace.IR, "%q = udiv i64 %a, 3 ; 1"))
	b.Select(returning(divided, doubled, tripled, ninefold),
		dumptest.Visit{Subject: "t6", Graph: returning(divided, doubled, tripled, address)},
		dumptest.Visit{Subject: "t4", Graph: returning(divided, shifted, tripled, address)},
		dumptest.Visit{Subject: "t5", Graph: returning(divided, shifted, scaled, address)},
		dumptest.Visit{Subject: "t15", Graph: returning(divided, shifted, restored, address)},
		dumptest.Visit{Subject: "t3", Graph: returning(high, shifted, restored, address)})
	var got []string
	for _, r := range fold.Shaping(&b.Trace, trace.NewTimeline(&b.Trace)) {
		got = append(got, fmt.Sprint(r.Origin().Line, " ", r.Before[0], " ×", r.Times))
	}
	if want := "1 (udiv %a, 3) ×1; 4 (mul %a, 9) ×1"; strings.Join(got, "; ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
