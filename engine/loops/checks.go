package loops

import (
	"slices"
	"strings"

	"foldstep/engine/ir"
)

// Check is a test at run time that sends the work to the scalar copy of a vectorised loop if it fails.
type Check struct {
	Kind CheckKind `json:"kind"`
	// Count is the pairs of arrays for Overlap, and for Trips the fewest iterations, or 0 if that depends on the hardware.
	Count    int    `json:"count,omitzero"`
	Variable string `json:"variable,omitzero"` // for Stride; empty if the value has no name in the source
}

// CheckKind is what a Check asks.
type CheckKind string

// The kinds of check.
const (
	Stride  CheckKind = "stride"  // a variable by which an address moves is 1
	Overlap CheckKind = "overlap" // two arrays are far enough apart
	Wrap    CheckKind = "wrap"    // an index does not wrap around
	Trips   CheckKind = "trips"   // there are enough iterations
)

// checksBefore reads the branches that lead straight down to a vector loop. The vectoriser's names for its tests survive the passes after it.
func checksBefore(l *ir.Cycle) (checks []Check) {
	var fewestTrips []int // by each test
	overlaps, wraps := 0, false
	for _, b := range straightAbove(l) {
		branch := b.Terminator()
		if branch.Op != ir.Br || len(branch.Operands) == 0 {
			continue
		}
		tests := testsIn(branch.Operand(0), map[*ir.Instr]bool{})
		for _, test := range tests {
			switch name := test.BareName(); {
			case strings.HasPrefix(name, "ident.check"):
				checks = append(checks, Check{Kind: Stride, Variable: sourceName(test.Operand(0))})
			case strings.HasPrefix(name, "diff.check"), strings.HasPrefix(name, "bound0"):
				overlaps++
			case strings.HasPrefix(name, "min.iters.check"):
				fewestTrips = append(fewestTrips, fewestFor(test))
			case strings.HasPrefix(b.BareName(), "vector.scevcheck"):
				wraps = true
			}
		}
	}
	if overlaps > 0 {
		checks = append(checks, Check{Kind: Overlap, Count: overlaps})
	}
	if wraps {
		checks = append(checks, Check{Kind: Wrap})
	}
	if slices.Contains(fewestTrips, 0) {
		checks = append(checks, Check{Kind: Trips})
	} else if fewestTrips != nil {
		checks = append(checks, Check{Kind: Trips, Count: slices.Max(fewestTrips)})
	}
	return checks
}

// straightAbove lists the blocks above a loop, as far up as each is the only way in.
func straightAbove(l *ir.Cycle) []*ir.Block {
	onlyPredecessor := func(b *ir.Block) []*ir.Block {
		if above := b.Predecessors(); len(above) == 1 {
			return above
		}
		return nil
	}
	return ir.Reachable([]*ir.Block{l.Entry()}, onlyPredecessor, func(*ir.Block) bool { return true })
}

// testsIn lists the compares that a condition is put together from.
func testsIn(condition ir.Value, seen map[*ir.Instr]bool) (tests []*ir.Instr) {
	in, computed := condition.(*ir.Instr)
	if !computed || seen[in] {
		return nil
	}
	seen[in] = true
	if in.Op == ir.ICmp {
		return []*ir.Instr{in}
	}
	if slices.Contains([]ir.Op{ir.And, ir.Or, ir.Xor, ir.Select, ir.Freeze}, in.Op) {
		for _, use := range in.Operands {
			tests = append(tests, testsIn(use.Value, seen)...)
		}
	}
	return tests
}

// fewestFor reads the bound of a test of the trip count. It is 0 unless that is a constant, and the count itself is compared with it.
func fewestFor(test *ir.Instr) int {
	bound := ir.IntValue(test.Operand(1))
	switch {
	case bound == nil || !bound.IsInt64():
		return 0
	case test.Predicate == "ult":
		return int(bound.Int64())
	case test.Predicate == "ugt":
		return int(bound.Int64()) + 1
	}
	return 0
}

// sourceName is the name of the parameter that a value is, but for its width; otherwise empty.
func sourceName(v ir.Value) string {
	switch v := v.(type) {
	case *ir.Arg:
		return v.BareName()
	case *ir.Instr:
		if v.Op.IsCast() || v.Op == ir.Freeze {
			return sourceName(v.Operand(0))
		}
	}
	return ""
}
