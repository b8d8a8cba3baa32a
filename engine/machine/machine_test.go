package machine

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"foldstep/engine/machine/integer"
	"foldstep/engine/seeded"
)

func drawLane(t *rapid.T, width int) Lane {
	kind := rapid.SampledFrom([]Kind{Value, Undefined}).Draw(t, "kind")
	return DerivePartial(rapid.Uint64().Draw(t, "bits"), rapid.Uint64().Draw(t, "sure"), width, Lane{Kind: kind})
}

func drawVector(t *rapid.T) Vector {
	width := rapid.IntRange(1, 64).Draw(t, "width")
	return Build(width, rapid.IntRange(1, 9).Draw(t, "lanes"), func(int) Lane { return drawLane(t, width) })
}

func TestViewsKeepEveryBit(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		v := drawVector(t)
		back := v.As(rapid.IntRange(1, 64).Draw(t, "other")).View(0, v.Width, len(v.Lanes))
		if !slices.Equal(back.Lanes, v.Lanes) {
			t.Fatalf("%v came back as %v", v.Lanes, back.Lanes)
		}
	})
}

func TestInsertIsConcatOfSlices(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		v, part := drawVector(t), drawVector(t)
		low := rapid.IntRange(0, v.Size()).Draw(t, "low")
		end := low + part.Size()
		want := Concat(v.Slice(0, low), part, v.Slice(end, max(v.Size()-end, 0)))
		if got := v.Insert(low, part); !slices.Equal(got.As(1).Lanes, want.As(1).Lanes) {
			t.Fatalf("got %s, want %s", got.As(1), want.As(1))
		}
	})
}

// A bit that is called certain must not depend on what the uncertain bits of the inputs turn out to be.
func TestCertainBitsHold(t *testing.T) {
	ops := []func(a, b Lane, width int) Lane{
		And, Or, Xor, Add, Sub, Mul, Equal,
		func(a, b Lane, width int) Lane { return Select(b, a, Not(b, width), width) },
		func(a, _ Lane, width int) Lane { return a.Shift(integer.Sar, 3, width) },
		func(a, _ Lane, width int) Lane { return a.SignExtend(5, width) },
		func(a, _ Lane, width int) Lane { return a.ZeroExtend(5, width) },
	}
	seeded.Check(t, func(t *rapid.T) {
		settle := func(l Lane) Lane { return Of(l.Bits ^ uint64(rapid.Byte().Draw(t, "flips"))&^l.Certain()) }
		a, b := drawLane(t, 8), drawLane(t, 8)
		for i, op := range ops {
			if got, settled := op(a, b, 8), op(settle(a), settle(b), 8); (got.Bits^settled.Bits)&got.Certain() != 0 {
				t.Fatalf("operation %d gives %+v, but can give %+v", i, got, settled)
			}
		}
	})
}

func TestRefine(t *testing.T) {
	lanes := []Lane{Of(1), Of(2), {Kind: Frozen}, {Kind: Undefined}, Uncovered("OP"), {Kind: Poison}}
	// A row is the lane before and a column the lane after: = refines, x differs, ? undecided.
	for row, want := range []string{"=xxx?x", "x=xx?x", "===x?x", "=====x", "??????", "======"} {
		var got []byte
		for _, after := range lanes {
			got = append(got, "=?x"[Refine(lanes[row], after, 8)])
		}
		if string(got) != want {
			t.Errorf("from %s: got %s, want %s", lanes[row].Kind, got, want)
		}
	}
	lowHalf := DerivePartial(5, 0x0f, 8, Lane{Kind: Undefined})
	if Refine(lowHalf, Of(0xf5), 8) != Refines || Refine(lowHalf, Of(6), 8) != Differs || Refine(lowHalf, Lane{Kind: Undefined}, 8) != Differs {
		t.Error("the certain bits of an undefined lane must stay, and only those")
	}
}

func TestUnknownLanesNameTheirCause(t *testing.T) {
	sum := Apply(integer.Add, Lane{Kind: Undefined}, Uncovered("OP"), 8)
	if got := Scalar(8, sum).As(4).Lane(1).Cause(); got != "OP" {
		t.Errorf("the cause is %q", got)
	}
}

func TestClonesAreIndependent(t *testing.T) {
	first := NewMemory(7)
	first.Store(30, Values(32, 0x04030201))
	second := first.Clone()
	first.Store(34, Values(8, 5))
	second.Store(31, Values(8, 9))
	if a, b := first.Peek(30, 8, 4).String(), second.Peek(30, 8, 4).String(); a != "i8: 1 2 3 4" || b != "i8: 1 9 3 4" {
		t.Errorf("they hold %s and %s", a, b)
	}
	if got := slices.Collect(second.Written()); !slices.Equal(got, []uint64{30, 31, 32, 33}) || second.Log[0].Size != 4 {
		t.Errorf("the clone wrote %v, with the log %v", got, second.Log)
	}
	if first.Global("@a") != second.Global("@a") || first.Global("@a") == second.Global("@b") {
		t.Error("clones must agree on addresses, and objects must not share one")
	}
}

func TestCompare(t *testing.T) {
	nothing := func(*State) {}
	store := func(s *State) { s.Memory.Store(64, Scalar(8, Not(s.Memory.Peek(64, 8, 1).Lane(0), 8))) }
	call := func(s *State) { s.Call("@f", s.Regs["r"]) }
	spill := func(s *State) { s.Memory.Store(s.Memory.Slot("x", 8), Values(64, 0)) }
	for _, c := range []struct {
		name          string
		before, after func(*State)
		ownStack      bool
		verdict       Verdict
		place         Place
	}{
		{"another view of the same bits", nothing, func(s *State) { s.Regs["r"] = s.Regs["r"].As(4) }, false, Refines, 0},
		{"a register", nothing, func(s *State) { s.Regs["r"] = Values(8, 1, 3) }, false, Differs, InRegister},
		{"a store that is lost", store, nothing, false, Differs, InMemory},
		{"a store that is added", nothing, store, false, Differs, InMemory},
		{"the frame at a return", spill, nothing, false, Refines, 0},
		{"the frame in mid-function", spill, nothing, true, Differs, InMemory},
		{"a flag", func(s *State) { s.Raise("flags", Of(4)) }, nothing, false, Differs, InFlags},
		{"the same stores and calls", func(s *State) { store(s); call(s); store(s); call(s) }, func(s *State) { store(s); call(s); store(s); call(s) }, false, Refines, 0},
		{"a call that is lost", call, nothing, false, Differs, InCall},
		{"a store that passes a call", func(s *State) { store(s); call(s) }, func(s *State) { call(s); store(s) }, false, Differs, InMemory},
	} {
		before := NewState(1)
		before.Regs["r"] = Values(8, 1, 2)
		after := before.Clone()
		c.before(before)
		c.after(after)
		if d := Compare(before, after, Visible{[]string{"r"}, c.ownStack}); d.Verdict != c.verdict || d.Place != c.place {
			t.Errorf("%s: got %+v", c.name, d)
		}
	}
}
