package history_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/dump/dumptest"
	"foldstep/engine/history"
	"foldstep/engine/trace"
)

func historyOf(t *trace.Trace, line int) []history.Event {
	holds := func(l *trace.Line) bool { return l.Origin.Line == line }
	return history.Of(t, trace.NewTimeline(t), holds, func(int) bool { return false })
}

// Each case follows line 1 through one pass.
func TestAPassIsDescribedInTermsOfTheProgram(t *testing.T) {
	const loop = "br label %loop\nloop:\n"
	const back = "br i1 %c, label %loop, label %exit\nexit:\nret void"
	const store = "SW $x10, $x11, 0 :: (store (s32) into %ir.q) ; 2\n"
	const load = "$x12 = LW $x13, 0 :: (load (s32) from %ir.p) ; 1\n"
	const call = "CALL64pcrel32 @g, <regmask $rbx> ; 2\n"
	for _, c := range []struct {
		form          trace.Form
		before, after string
		kind          history.Kind
		text          string
	}{
		{trace.IR, "%a = add i64 %x, 1 ; 1", "%a = add i16 %y, 1 ; 1", history.Narrowed, "Narrows add from i64 to i16."},
		{trace.IR, "%a = add i32 %x, 1 ; 1", "%a = add i64 %y, 1 ; 1", history.Widened, "Widens add from i32 to i64."},
		{trace.IR, "%c = icmp slt i8 %x, %y ; 1", "%c = icmp ult i8 %x, %y ; 1", history.PredicateChanged, "Changes the condition of icmp from slt to ult."},
		{trace.IR, "%a = shl i8 %x, 1 ; 1", "%a = shl nuw i8 %x, 1 ; 1", history.FlagsGained, "Marks shl as nuw."},
		{trace.IR, "%a = fadd nsz float %x, %y ; 1", "%a = fadd float %x, %y ; 1", history.FlagsLost, "Takes nsz off fadd."},
		{trace.IR, "store i8 0, ptr %p, align 1 ; 1", "store i8 0, ptr %p, align 16 ; 1", history.Realigned, "Changes the known alignment of store from 1 to 16."},
		{trace.IR, "%a = and i8 %x, %mask ; 1", "%a = and i8 %x, 15 ; 1", history.ConstantsChanged, "Gives and the constant 15."},
		{trace.IR, "%a = sub i8 %x, %y ; 1", "%a = sub i8 %x, %z ; 1", history.Rewired, "Changes only which values it reads."},
		{
			trace.IR, "%a = mul i8 %x, %y ; 2\n%b = mul i8 %x, %y ; 1\nret i8 %b ; 3", "%a = mul i8 %x, %y ; 2\nret i8 %a ; 3",
			history.Reused, "Drops mul, since the mul of line 2 computes the same.",
		},
		{
			trace.IR, "entry:\n" + loop + "%m = mul i8 %x, 3 ; 1\ncall void @g(i8 %m) ; 2\n" + back, "entry:\n%m = mul i8 %x, 3\n" + loop + "call void @g(i8 %m) ; 2\n" + back,
			history.Hoisted, "Hoists mul out of the loop, from loop to entry.",
		},
		{
			trace.MIR, "bb.0:\nsuccessors: %bb.1\n%1 = DIV %0 ; 1\n" + call + "bb.1:\nRET %1 ; 3", "bb.0:\nsuccessors: %bb.1\n" + call + "bb.1:\n%1 = DIV %0\nRET %1 ; 3",
			history.Sunk, "Sinks DIV from bb.0 to bb.1, so that it runs after the call to g.",
		},
		{trace.MIR, "bb.0:\n" + store + load, "bb.0:\n" + load + store, history.MovedUp, "Moves LW above SW of line 2."},
		{
			trace.MIR, "bb.0:\n%1 = LOAD %0 :: (load (s32) from %ir.p) ; 1\n%3 = ADDrr %2, %1 ; 2", "bb.0:\n%3 = ADDrm %2, %0 :: (load (s32) from %ir.p) ; 2",
			history.FoldedInto, "Folds LOAD into ADDrm of line 2.",
		},
		{
			trace.MIR, "bb.0:\n%1 = MUL %0, %4 ; 1\n%3 = ADD %2, %1 ; 2", "bb.0:\n%3 = MADD %0, %4, %2 ; 2",
			history.FoldedInto, "Folds MUL into MADD of line 2.",
		},
		{
			trace.MIR, "bb.0:\n%1 = MUL %0 ; 1\n" + call + "RET %1 ; 3",
			"bb.0:\n%1 = MUL %0 ; 1\nST %stack.0, %1 :: (store (s32) into %stack.0)\n" + call + "%2 = LD %stack.0 :: (load (s32) from %stack.0)\nRET %2 ; 3",
			history.Spilled, "Spills its result to %stack.0, to keep it across the call to g.",
		},
		{
			trace.MIR, "bb.0:\n%1 = MUL %0 ; 3\n%3 = NEG %1 ; 1",
			"bb.0:\n%1 = MUL %0 ; 3\nST %stack.0, %1 :: (store (s32) into %stack.0)\n%2 = LD %stack.0 :: (load (s32) from %stack.0)\n%3 = NEG %2 ; 1",
			history.Reloaded, "Reloads what it reads from %stack.0.",
		},
		{
			trace.MIR, "bb.0:\nsuccessors: %bb.2\n$eax = INC $eax ; 1\nbb.1:\nsuccessors: %bb.2\n$eax = INC $eax ; 2\nbb.2:\nRET ; 3",
			"bb.0:\nsuccessors: %bb.1\nbb.1:\nsuccessors: %bb.2\n$eax = INC $eax ; 2\nbb.2:\nRET ; 3",
			history.Merged, "Merges INC with the same code of line 2.",
		},
		{trace.IR, "%r = call i8 @square(i8 %x) ; 1", "%r = mul i8 %x, %x ; 9", history.Inlined, "Inlines the call to square."},
		{trace.MIR, "bb.0:\n%1 = NEG %0 ; 1", "bb.0:\n$eax = NEG $edi ; 1", history.Renamed, "Changes only the names of its values, or their copies."},
	} {
		b := &dumptest.Builder{}
		b.Pass("input", dumptest.Code(t, c.form, c.before))
		pass := map[history.Kind]string{history.Merged: "branch-folder", history.Inlined: "inline"}[c.kind]
		b.Pass(cmp.Or(pass, "some-pass"), dumptest.Code(t, c.form, c.after))
		events := historyOf(&b.Trace, 1)
		if got := events[len(events)-1]; got.Text != c.text || got.Changes[0].Kind != c.kind || got.Minor != (c.kind >= history.Promoted) {
			t.Errorf("want %s\n got %+v", c.text, got)
		}
	}
}

func TestOnlyTheLastWordOnATopicIsAKeyChange(t *testing.T) {
	const branch = "entry:\nbr i1 %c, label %a, label %b ; 1\na:\nret i8 1 ; 2\nb:\nret i8 2 ; 2"
	const choice = "entry:\n%r = select i1 %c, i8 1, i8 2 ; 1\nret i8 %r ; 2"
	b := &dumptest.Builder{}
	b.Pass("input", dumptest.Code(t, trace.IR, branch))
	b.Pass("first", dumptest.Code(t, trace.IR, choice))
	b.Pass("second", dumptest.Code(t, trace.IR, branch))
	var got []string
	for _, event := range historyOf(&b.Trace, 1) {
		got = append(got, event.KeyChange)
	}
	if want := []string{"", "", "turns the select into a branch"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFoldThatTheNextUndoesIsMinor(t *testing.T) {
	const inputs = "t0: ch = EntryToken\nt1: i8,ch = CopyFromReg t0, Register:i8 %0\nt2: i8 = ctpop t1 ; 1\n"
	const plain = inputs + "t9: ch = RET t0, t2 ; 2"
	b := &dumptest.Builder{}
	b.Pass("input", dumptest.Code(t, trace.IR, "%n = call i8 @llvm.ctpop.i8(i8 %x) ; 1"))
	steps := b.Select(plain,
		dumptest.Visit{Subject: "t2", Graph: inputs + "t3: i8 = and t2, Constant:i8<15> ; 1\nt9: ch = RET t0, t3 ; 2"},
		dumptest.Visit{Subject: "t3", Graph: plain})
	detour := slices.DeleteFunc(historyOf(&b.Trace, 1), func(e history.Event) bool { return !slices.Contains(steps, e.Step) })
	if len(detour) != 2 || !detour[0].Minor || !detour[1].Minor {
		t.Errorf("got %+v", detour)
	}
}

func TestHighlightsPutTheDecisiveLinesFirst(t *testing.T) {
	b := &dumptest.Builder{}
	b.Pass("input", dumptest.Code(t, trace.IR, "%a = add i8 %x, 1 ; 1\n%b = sub i8 %a, %y ; 2\n%r = select i1 %c, i8 1, i8 2 ; 3"))
	step := b.Pass("some-pass", dumptest.Code(t, trace.IR, "%a = add nsw i8 %x, 1 ; 1\n%b = sub i8 %a, %z ; 2\nbr i1 %c, label %p, label %q ; 3"))
	var got []string
	for _, h := range history.Highlights(&b.Trace, trace.NewTimeline(&b.Trace), step, 5) {
		got = append(got, h.Origin.Short()+" "+h.Text)
	}
	if want := "test.c:3 It turns the select into a branch. Replaces select with br.|test.c:1 Marks add as nsw."; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}
