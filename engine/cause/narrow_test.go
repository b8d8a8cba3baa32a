package cause

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"foldstep/engine/seeded"
)

func TestTheNeededMembersAreEnoughAndNoneIsSpare(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		all := make([]int, rapid.IntRange(1, 200).Draw(t, "size"))
		for i := range all {
			all[i] = i
		}
		ways := rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom(all), 1, 4), 1, 3).Draw(t, "ways")
		enough := func(members []int) bool {
			return slices.ContainsFunc(ways, func(way []int) bool {
				return !slices.ContainsFunc(way, func(member int) bool { return !slices.Contains(members, member) })
			})
		}
		needed := slices.Collect(neededOf(all, func(sets [][]int) int { return slices.IndexFunc(sets, enough) }))
		if !enough(needed) {
			t.Fatalf("%v is not enough", needed)
		}
		for i := range needed {
			if enough(slices.Delete(slices.Clone(needed), i, i+1)) {
				t.Fatalf("%v does not need %d", needed, needed[i])
			}
		}
	})
}

func TestAnEdgeIsFoundFromNumbersThatWereAnnounced(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		const far = 1 << 20
		tipsAt := rapid.Int64Range(1-far, far).Draw(t, "tips at")
		var announced []int64
		found := edge(far, -far, func(value int64) bool {
			if !slices.Contains(announced, value) {
				t.Fatalf("%d was not announced", value)
			}
			return value >= tipsAt
		}, func(values []int64) { announced = values })
		if found != tipsAt {
			t.Fatalf("got %d", found)
		}
	})
}
