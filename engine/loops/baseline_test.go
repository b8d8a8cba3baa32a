package loops_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"foldstep/engine/loops"
	"foldstep/engine/seeded"
)

// someBuild has loops in source order, of which several may share a function and look alike.
func someBuild(t *rapid.T) []loops.Loop {
	build := make([]loops.Loop, rapid.IntRange(1, 8).Draw(t, "loops"))
	for i := range build {
		function := rapid.SampledFrom([]string{"fir", "mix"}).Draw(t, "function")
		lanes := rapid.SampledFrom([]int{4, 8}).Draw(t, "lanes")
		build[i] = loops.Loop{
			Place: loops.Place{File: "dsp.c", Line: 10 * (i + 1)}, Function: function, Within: function, Unit: "dsp.c", Target: "x86_64", Depth: 1,
			Verdict: loops.Vectorised, Width: loops.Width{Lanes: lanes},
			Cost: loops.Cost{Elements: lanes, Instructions: rapid.IntRange(4, 40).Draw(t, "instructions")},
		}
	}
	return build
}

func TestMovedLinesAndFilesAreNoRegression(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		baseline := someBuild(t)
		now := slices.Clone(baseline)
		shift, folder := rapid.IntRange(0, 500).Draw(t, "shift"), rapid.SampledFrom([]string{"", "src/"}).Draw(t, "folder")
		for i := range now {
			now[i].Line += shift
			now[i].File = folder + now[i].File
		}
		if c := loops.Compare(rapid.Permutation(baseline).Draw(t, "order"), now); c.Same != len(now) {
			t.Errorf("got %+v", c)
		}
	})
}

func TestOnlyTheLoopThatBecameScalarIsWorse(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		baseline := someBuild(t)
		now := slices.Clone(baseline)
		lost := &now[rapid.IntRange(0, len(now)-1).Draw(t, "lost")]
		lost.Verdict, lost.Width, lost.Cost.Elements = loops.Scalar, loops.Width{}, 1
		lost.Obstacles = []loops.Obstacle{{}}
		if c := loops.Compare(baseline, now); len(c.Worse) != 1 || c.Worse[0].After.Line != lost.Line {
			t.Errorf("got %+v", c)
		}
		if c := loops.Compare(now, baseline); len(c.Worse) != 0 || c.Better != 1 {
			t.Errorf("the other way round, got %+v", c)
		}
	})
}
