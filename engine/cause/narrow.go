package cause

import (
	"context"
	"math"
	"math/bits"
	"slices"
)

// smallest takes changes out of a set that works, until each one that is left is needed.
func (l *lab) smallest(ctx context.Context, t *trial) *trial {
	enough := func(changes set) bool {
		other := l.try(ctx, changes)
		return l.works(other) && other.progress >= t.progress
	}
	needed := minimal(t.changes, enough)
	if smaller := l.try(ctx, needed); l.works(smaller) {
		return smaller
	}
	return t // more changes do not always help more, so halving can go astray
}

// minimal finds a part of a set that is enough, and no longer is without any one member.
// Where several parts would do, it prefers earlier members. It halves the set, as QuickXplain does.
func minimal[S ~[]E, E any](all S, enough func(S) bool) S {
	var within func(given, candidates S, givenGrew bool) S
	within = func(given, candidates S, givenGrew bool) S {
		if givenGrew && enough(given) {
			return nil
		}
		if len(candidates) == 1 {
			return candidates
		}
		first, second := candidates[:len(candidates)/2], candidates[len(candidates)/2:]
		ofSecond := within(slices.Concat(given, first), second, true)
		ofFirst := within(slices.Concat(given, ofSecond), first, len(ofSecond) > 0)
		return slices.Concat(ofFirst, ofSecond)
	}
	return within(nil, all, false)
}

// tip moves each number in a set that works as near to its real value as still works.
// If whole is set, it also finds how far the other way the numbers work.
func (l *lab) tip(ctx context.Context, t *trial, whole bool) *trial {
	for _, c := range t.changes {
		if c.scale == nil {
			continue
		}
		others, s := t.changes.without(c), c.scale
		works := func(value int64) bool {
			moved := s.with(value)
			if moved == nil {
				return false
			}
			other := l.try(ctx, others.with(moved))
			return l.works(other) && other.progress >= t.progress
		}
		near := edge(s.tried, s.real, works)
		low, high := near, near
		if s.bothEnds && whole {
			low, high = s.extent(near, works)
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
func (s *scale) extent(near int64, works func(int64) bool) (low, high int64) {
	limit, step := s.most, int64(1)
	if near < s.real {
		limit, step = s.least, -1
	}
	if near == limit || !works(near+step) {
		return near, near
	}
	far := limit
	if !works(limit) {
		far = edge(near+step, limit, works)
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
func edge(works, fails int64, test func(int64) bool) int64 {
	const mostSteps = 40
	for range mostSteps {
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
