// Package sample has the values at which arithmetic most often goes wrong.
package sample

import (
	"foldstep/engine/machine/float"
	"foldstep/engine/machine/integer"
)

// IntegerEdge picks by a random number among the ends of a width's ranges, and the shift amounts around the width.
func IntegerEdge(width int, chance uint64) uint64 {
	least, w := integer.MinSigned(width), uint64(width)
	edges := [...]uint64{0, 1, 2, ^uint64(0), ^uint64(1), least, least + 1, least - 1, w - 1, w, 1 << (width / 2), 1<<(width/2) - 1}
	return edges[chance%uint64(len(edges))]
}

// FloatEdge picks by a random number among zeros, the least and greatest numbers, infinities and NaNs, of either sign.
func FloatEdge(format float.Format, chance uint64) uint64 {
	leastNormal := uint64(1) << format.FractionBits()
	edges := [...]uint64{
		0, 0, 1, leastNormal, format.FromFloat64(1), format.FromFloat64(3),
		format.Infinity() - 1, format.Infinity(), format.Infinity() + 1, format.NaN(),
	}
	return edges[chance/2%uint64(len(edges))] | chance%2*format.SignBit()
}
