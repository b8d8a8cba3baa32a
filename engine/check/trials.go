package check

import (
	"fmt"
	"iter"

	"foldstep/engine/harness"
	"foldstep/engine/lanes"
	"foldstep/engine/machine"
	"foldstep/engine/target"
)

// A budget is what one rewrite gets. It counts work rather than time, so that results do not depend on the host.
type budget struct {
	code     *harness.Case
	vlens    []int
	count    int // of trials
	work     int
	leastVL  bool   // some trials take the least vl
	obstacle string // why there are no trials
}

func plan(s *harness.Case, o Options, suspect bool) budget {
	b := budget{code: s, vlens: vlensFor(s.Subtarget, o.VLEN), count: 240, work: 4 << 20, obstacle: s.UnknownReason}
	switch {
	case o.Effort == Thorough:
		b.leastVL = s.Scalable()
	case suspect:
		b.count, b.work = 120, 1<<20
	default:
		b.count, b.work, b.vlens = 8, 2<<10, b.vlens[:1]
	}
	if !s.Allows(b.vlens[0]) {
		b.obstacle = vlenRefusal(s.Subtarget, b.vlens[0])
	}
	return b
}

// vlensFor is the usual VLEN first, and then others that the code is compiled for.
func vlensFor(sub *target.Subtarget, only int) []int {
	usual := harness.ChooseVLEN(sub, only)
	all := []int{usual}
	if only != 0 || sub == nil || sub.MinVLEN == 0 {
		return all
	}
	for _, vlen := range []int{usual / 2, 2 * usual, 4 * usual} {
		if harness.AllowsVLEN(sub, vlen) {
			all = append(all, vlen)
		}
	}
	return all
}

func vlenRefusal(sub *target.Subtarget, vlen int) string {
	return fmt.Sprintf("the code is compiled for %s, and need not work at %d", lanes.VLENs(&harness.Case{Subtarget: sub}), vlen)
}

// trials starts with what the lanes pane shows, so that a finding is as easy to read as can be.
// Half of the rest are at the usual VLEN.
func (b budget) trials() iter.Seq[harness.Trial] {
	return func(yield func(harness.Trial) bool) {
		if b.obstacle != "" || !yield(b.code.ExampleInput(b.vlens[0])) {
			return
		}
		turns := map[int]int{}
		for n := 1; n < b.count; n++ {
			vlen := b.vlens[0]
			if others := b.vlens[1:]; n%2 == 0 && len(others) > 0 {
				vlen = others[n/2%len(others)]
			}
			chance := machine.Mix(0, uint64(n))
			t := harness.Trial{
				VLEN: vlen, Seed: uint64(n), Length: length(turns[vlen], b.code.Longest(vlen)),
				Style: [...]harness.Style{harness.Small, harness.Edges, harness.Edges, harness.Random, harness.Edges}[n%5],
				Alias: chance%3 == 0 || n == 1, Poison: chance/3%2 == 0 || n == 2,
				LeastVL: b.leastVL && chance/6%3 == 0,
			}
			turns[vlen]++
			if !yield(t) {
				return
			}
		}
	}
}

// length goes round all lengths from 0 to the longest: first those at either end, then the rest in leaps.
func length(turn, longest int) int {
	const leap = 7919 // a prime, so that it meets every length
	ends := []int{longest - 1, 1, longest, 0, longest - 2, 2}
	if turn %= len(ends) + longest + 1; turn < len(ends) {
		return ends[turn]
	}
	return turn * leap % (longest + 1)
}
