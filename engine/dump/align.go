package dump

import (
	"slices"
	"sort"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Align reports the equal lines of two texts in order, and returns the stretches
// between them. It first pairs the lines that are unique on both sides: the diff
// alone gives up on a pass that makes hundreds of changes.
func Align(a, b []string, equal func(i, j int)) (hunks []lcs.Diff) {
	i, j := 0, 0
	sameUpTo := func(end int) {
		for ; i < end; i, j = i+1, j+1 {
			equal(i, j)
		}
	}
	for _, anchor := range append(anchors(a, b), [2]int{len(a), len(b)}) {
		fromA, fromB := i, j
		if !slices.Equal(a[i:anchor[0]], b[j:anchor[1]]) {
			for _, d := range lcs.DiffLines(a[i:anchor[0]], b[j:anchor[1]]) {
				sameUpTo(fromA + d.Start)
				hunks = append(hunks, lcs.Diff{Start: i, End: fromA + d.End, ReplStart: j, ReplEnd: fromB + d.ReplEnd})
				i, j = fromA+d.End, fromB+d.ReplEnd
			}
		}
		sameUpTo(min(anchor[0]+1, len(a)))
	}
	return hunks
}

// anchors is the longest run of lines that occur once in each text, in the same order.
func anchors(a, b []string) [][2]int {
	type tally struct{ inA, inB, atB int }
	seen := make(map[string]tally, len(a))
	for _, text := range a {
		seen[text] = tally{inA: seen[text].inA + 1}
	}
	for j, text := range b {
		if t, ok := seen[text]; ok {
			seen[text] = tally{t.inA, t.inB + 1, j}
		}
	}
	type link struct {
		anchor   [2]int
		previous *link
	}
	var tails []*link // the best last link for each length of run
	for i, text := range a {
		t := seen[text]
		if t.inA != 1 || t.inB != 1 {
			continue
		}
		n := sort.Search(len(tails), func(k int) bool { return tails[k].anchor[1] > t.atB })
		next := &link{anchor: [2]int{i, t.atB}}
		if n > 0 {
			next.previous = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, nil)
		}
		tails[n] = next
	}
	run := make([][2]int, len(tails))
	if len(tails) > 0 {
		for k, l := len(run)-1, tails[len(tails)-1]; l != nil; k, l = k-1, l.previous {
			run[k] = l.anchor
		}
	}
	return run
}
