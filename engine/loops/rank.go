package loops

import (
	"cmp"
	"slices"
)

// Grade is how much a loop calls for a look. Nothing is known of how often it runs.
type Grade int

// The grades, from the best.
const (
	Gone       Grade = iota // no loop is left
	Good                    // vector code without a complaint, or an outer loop that does not spill
	Burdened                // an outer loop that spills, or vector code with gathers or scatters
	Stuck                   // scalar, with no flag or pragma known that would change it
	Improvable              // scalar, and it spills or a flag or pragma may help
	Misleading              // vector code that spills, calls, works lane by lane or seldom runs
)

// Grade rates the loop.
func (l *Loop) Grade() Grade {
	spills := l.Cost.Spills+l.Cost.Reloads > 0
	switch {
	case l.Verdict == Removed:
		return Gone
	case l.IsVector() && (spills || l.Cost.Calls != nil || l.Cost.LaneByLane != nil || l.needsUnitStride()):
		return Misleading
	case l.Verdict == Scalar && (spills && l.Cost.Calls == nil || l.Obstacles[0].Remedies != nil):
		return Improvable
	case l.Verdict == Scalar:
		return Stuck
	case spills, l.Cost.Gathers+l.Cost.Scatters > 0:
		return Burdened
	}
	return Good
}

func (l *Loop) needsUnitStride() bool {
	return slices.ContainsFunc(l.Checks, func(c Check) bool { return c.Kind == Stride })
}

// Row is a source loop with the copies of it that share a verdict, so that one complaint is counted once.
type Row struct {
	Loop       // the worst of the copies
	Copies int // 1 if it is the only one
}

// Rows merges the copies of each loop, and puts the worst first: by grade, then the most deeply nested, then the longest.
func Rows(all []Loop) []Row {
	type complaint struct {
		Place
		target  string
		verdict Verdict
		reason  Reason
	}
	var rows []Row
	index := map[complaint]int{}
	for _, l := range slices.SortedStableFunc(slices.Values(all), worstFirst) {
		key := complaint{Place: l.Place, target: l.Target, verdict: l.Verdict}
		if l.Verdict == Scalar {
			key.reason = l.Obstacles[0].Reason
		}
		if i, seen := index[key]; seen {
			rows[i].Copies++
			continue
		}
		index[key] = len(rows)
		rows = append(rows, Row{l, 1})
	}
	return rows
}

func worstFirst(a, b Loop) int {
	return cmp.Or(
		cmp.Compare(b.Grade(), a.Grade()),
		cmp.Compare(b.Depth, a.Depth),
		cmp.Compare(b.Cost.InstructionsPerElement(), a.Cost.InstructionsPerElement()),
		InSourceOrder(a, b),
	)
}
