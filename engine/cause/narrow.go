package cause

import (
	"context"
	"iter"
	"math"
	"math/bits"
	"slices"
)

// smallest takes changes out of a set that works, until each one that is left is needed. It gives up once too many are.
func (l *lab) smallest(ctx context.Context, t *trial) *trial {
	firstEnough := func(sets []set) int {
		l.tryAll(ctx, sets)
		return slices.IndexFunc(sets, func(changes set) bool {
			other := l.try(ctx, changes)
			return l.works(other) && other.progress >= t.progress
		})
	}
	var needed set
	for c := range neededOf(t.changes, firstEnough) {
		needed = slices.Insert(needed, 0, c)
		if len(needed.merged()) > MostChanges {
			return t
		}
	}
	if smaller := l.try(ctx, needed); l.works(smaller) {
		return smaller
	}
	return t // more changes do not always help more, so the search can go astray
}

// neededOf yields a part of a set that is enough, and no longer is without any one member, from the last member to the first.
// Where several parts would do, it prefers earlier members. firstEnough is the index of the first of some sets that is enough,
// or -1. It is given several at a time, since they cost little more than one.
func neededOf[S ~[]E, E any](all S, firstEnough func([]S) int) iter.Seq[E] {
	const atOnce = 8
	return func(yield func(E) bool) {
		var needed S
		for rest := all; ; {
			// The shortest start of the rest that is enough ends in a member that is needed. Its length is from least to most.
			least, most := 0, len(rest)
			for least < most {
				var lengths []int
				var sets []S
				for length := least; length < most; length += (most - least + atOnce - 1) / atOnce {
					lengths = append(lengths, length)
					sets = append(sets, slices.Concat(rest[:length], needed))
				}
				first := firstEnough(sets)
				if first >= 0 {
					most, lengths = lengths[first], lengths[:first]
				}
				if len(lengths) > 0 {
					least = lengths[len(lengths)-1] + 1
				}
			}
			if most == 0 || !yield(rest[most-1]) {
				return
			}
			rest, needed = rest[:most-1], slices.Concat(rest[most-1:most], needed)
		}
	}
}

// tip moves each number in a set that works as near to its real value as still works.
// If whole is set, it also finds how far the other way the numbers work.
func (l *lab) tip(ctx context.Context, t *trial, whole bool) *trial {
	for _, c := range t.changes {
		if c.scale == nil {
			continue
		}
		others, s := t.changes.without(c), c.scale
		ahead := func(values []int64) {
			if c.edit == nil || !l.compilesTogether(t.variant) { // each would take a run of its own
				return
			}
			var sets []set
			for _, value := range values {
				if moved := s.with(value); moved != nil {
					sets = append(sets, others.with(moved))
				}
			}
			l.tryAll(ctx, sets)
		}
		works := func(value int64) bool {
			moved := s.with(value)
			if moved == nil {
				return false
			}
			other := l.try(ctx, others.with(moved))
			return l.works(other) && other.progress >= t.progress
		}
		near := edge(s.tried, s.real, works, ahead)
		low, high := near, near
		if s.bothEnds && whole {
			low, high = s.extent(near, works, ahead)
		}
		tipped := s.with(near)
		if s.describe != nil {
			tipped.If = tipped.scale.describe(low, high)
		}
		next := *l.try(ctx, others.with(tipped))
		next.changes = others.with(tipped)
		if l.works(&next) {
			t = &next
		}
	}
	return t
}

// extent is the run of numbers that work, from the one nearest to the real value.
// It is only that one if the numbers that work are scattered, as powers of two are.
func (s *scale) extent(near int64, works func(int64) bool, ahead func([]int64)) (low, high int64) {
	limit, step := s.most, int64(1)
	if near < s.real {
		limit, step = s.least, -1
	}
	if near == limit || !works(near+step) {
		return near, near
	}
	far := limit
	if !works(limit) {
		far = edge(near+step, limit, works, ahead)
	}
	low, high = min(near, far), max(near, far)
	for _, fraction := range []float64{0.21, 0.47, 0.83} {
		if sample := low + int64(fraction*(float64(high)-float64(low))); !works(sample) {
			return near, near
		}
	}
	return low, high
}

// edge is the last number that works on the way from one that does to one that does not.
// Every few steps it tells ahead which numbers it may test next, since those cost less together.
func edge(works, fails int64, test func(int64) bool, ahead func([]int64)) int64 {
	const mostSteps, stepsAhead = 40, 3
	for step := range mostSteps {
		if step%stepsAhead == 0 {
			ahead(middles(min(works, fails), max(works, fails), stepsAhead))
		}
		middle := between(min(works, fails), max(works, fails))
		switch {
		case middle == works || middle == fails:
			return works
		case test(middle):
			works = middle
		default:
			fails = middle
		}
	}
	return works
}

// middles lists the numbers that some steps of a search between two numbers can come to.
func middles(low, high int64, steps int) []int64 {
	middle := between(low, high)
	if steps == 0 || middle == low || middle == high {
		return nil
	}
	return slices.Concat([]int64{middle}, middles(low, middle, steps-1), middles(middle, high, steps-1))
}

// between picks the next number to try. Across many orders of magnitude it halves the exponent.
// It then avoids powers of two, which often have code of their own.
func between(low, high int64) int64 {
	switch {
	case low < 0 && high > 0:
		return 0
	case low < 0:
		return -between(-high, -max(low, -math.MaxInt64))
	}
	lowBits, highBits := bits.Len64(uint64(low)), bits.Len64(uint64(high))
	if exponent := (lowBits + highBits) / 2; highBits-lowBits > 3 {
		return 1<<exponent + 1<<exponent/3
	}
	return low + (high-low)/2
}
