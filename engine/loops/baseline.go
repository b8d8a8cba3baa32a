package loops

import (
	"cmp"
	"math"
	"path"
	"slices"
)

// Comparison is how the loops of a build stand to those of an earlier one.
type Comparison struct {
	Worse             []Regression // in the order of the source
	Better, Same, New int
}

// Regression is a loop that got worse.
type Regression struct {
	Before, After Loop
	Ways          []string // as clauses
}

// Compared is how many loops were found in both builds.
func (c *Comparison) Compared() int { return len(c.Worse) + c.Better + c.Same }

// Compare pairs each loop with its earlier self. It goes by files and functions, and within a function by
// likeness and order, so lines may move and variables be renamed. The baseline may hold other files and targets too.
func Compare(baseline, now []Loop) Comparison {
	var c Comparison
	earlier := pair(baseline, now)
	for i := range now {
		before, after := earlier[i], &now[i]
		switch {
		case before == nil:
			c.New++
		case Regressions(before, after) != nil:
			c.Worse = append(c.Worse, Regression{*before, *after, Regressions(before, after)})
		case before.Verdict == Scalar && after.IsVector(), !before.IsVector() == !after.IsVector() && Regressions(after, before) != nil:
			c.Better++
		default:
			c.Same++
		}
	}
	return c
}

// An identity is what two loops must share to be paired.
type identity struct{ target, file, within, function, unit string }

// identities are tried in turn, so a loop is found again if its file moves or its function is inlined elsewhere.
var identities = []func(l *Loop) identity{
	func(l *Loop) identity {
		return identity{file: l.File, within: l.Within, function: l.Function, unit: l.Unit}
	},
	func(l *Loop) identity {
		return identity{file: path.Base(l.File), within: l.Within, function: l.Function}
	},
	func(l *Loop) identity { return identity{file: path.Base(l.File), within: l.Within} },
}

// pair gives the earlier self of each loop, or nil.
func pair(baseline, now []Loop) []*Loop {
	baseline = slices.SortedStableFunc(slices.Values(baseline), InSourceOrder)
	// Where the builds share no target, the target itself has changed, and that is what the user wants compared.
	sharesTarget := slices.ContainsFunc(now, func(l Loop) bool {
		return slices.ContainsFunc(baseline, func(b Loop) bool { return b.Target == l.Target })
	})
	earlier, taken := make([]*Loop, len(now)), map[*Loop]bool{}
	for _, identify := range identities {
		key := func(l *Loop) identity {
			id := identify(l)
			if sharesTarget {
				id.target = l.Target
			}
			return id
		}
		old, current := map[identity][]*Loop{}, map[identity][]int{}
		for i := range baseline {
			if l := &baseline[i]; !taken[l] {
				old[key(l)] = append(old[key(l)], l)
			}
		}
		for i := range now {
			if earlier[i] == nil {
				current[key(&now[i])] = append(current[key(&now[i])], i)
			}
		}
		for id, indexes := range current {
			group := make([]*Loop, len(indexes))
			for j, i := range indexes {
				group[j] = &now[i]
			}
			for j, before := range pairWithin(old[id], group) {
				earlier[indexes[j]], taken[before] = before, true
			}
		}
	}
	return earlier
}

// pairWithin pairs the loops of one function. Those that are unchanged pair up wherever they stand, and the others in their order.
func pairWithin(old, now []*Loop) []*Loop {
	earlier := make([]*Loop, len(now))
	old = slices.Clone(old)
	var changed []*Loop
	var changedAt []int
	for j, l := range now {
		i := slices.IndexFunc(old, func(before *Loop) bool { return difference(before, l) == 0 })
		if i < 0 {
			changed, changedAt = append(changed, l), append(changedAt, j)
			continue
		}
		earlier[j] = old[i]
		old = slices.Delete(old, i, i+1)
	}
	for k, before := range align(old, changed) {
		earlier[changedAt[k]] = before
	}
	return earlier
}

// align pairs as many loops as it can without crossing, so that they differ least.
func align(old, now []*Loop) []*Loop {
	const unpaired = 1000 // beyond any difference
	// least[i][j] is the cost of the best way to pair old[i:] with now[j:].
	least := make([][]float64, len(old)+1)
	for i := len(old); i >= 0; i-- {
		least[i] = make([]float64, len(now)+1)
		for j := len(now); j >= 0; j-- {
			if i == len(old) || j == len(now) {
				least[i][j] = unpaired * float64(len(old)-i+len(now)-j)
				continue
			}
			least[i][j] = min(difference(old[i], now[j])+least[i+1][j+1], unpaired+least[i+1][j], unpaired+least[i][j+1])
		}
	}
	earlier := make([]*Loop, len(now))
	for i, j := 0, 0; i < len(old) && j < len(now); {
		switch least[i][j] {
		case difference(old[i], now[j]) + least[i+1][j+1]:
			earlier[j] = old[i]
			i, j = i+1, j+1
		case unpaired + least[i+1][j]:
			i++
		default:
			j++
		}
	}
	return earlier
}

// difference is 0 for loops that look the same, and grows as they look less alike.
func difference(a, b *Loop) float64 {
	d := math.Abs(math.Log2(float64(cmp.Or(a.Cost.Instructions, 1)) / float64(cmp.Or(b.Cost.Instructions, 1))))
	for _, differs := range []bool{
		a.Verdict != b.Verdict, (a.Verdict == Outer) != (b.Verdict == Outer), a.Depth != b.Depth, a.Width != b.Width, a.Tail != b.Tail,
		a.Cost.Elements != b.Cost.Elements, a.Cost.Cycles != b.Cost.Cycles, a.Cost.Spills+a.Cost.Reloads != b.Cost.Spills+b.Cost.Reloads,
		a.needsUnitStride() != b.needsUnitStride(),
	} {
		if differs {
			d++
		}
	}
	return d
}
