package known

import (
	"math/big"
	"testing"
)

const width = 4

// patterns lists every state of knowledge about a small integer, with the values that fit it.
func patterns() (all []Bits, fitting [][]int64) {
	for zero := range int64(1 << width) {
		for one := range int64(1 << width) {
			if zero&one != 0 {
				continue
			}
			var values []int64
			for x := range int64(1 << width) {
				if x&zero == 0 && x&one == one {
					values = append(values, x)
				}
			}
			all = append(all, Bits{width, big.NewInt(zero), big.NewInt(one)})
			fitting = append(fitting, values)
		}
	}
	return all, fitting
}

func sign(x int64) int64 { return x << (64 - width) >> (64 - width) }

// keeps reports whether exact results, read as unsigned and as signed, keep the promises.
func keeps(flags Flags, unsigned, signed int64) bool {
	return (!flags.NUW || unsigned>>width == 0) && (!flags.NSW || sign(signed) == signed)
}

type operation struct {
	bits  func(a, b Bits, flags Flags) Bits
	value func(x, y int64, flags Flags) (result int64, defined bool)
}

func plain(bits func(a, b Bits) Bits, value func(x, y int64) int64) operation {
	return operation{
		func(a, b Bits, _ Flags) Bits { return bits(a, b) },
		func(x, y int64, _ Flags) (int64, bool) { return value(x, y), true },
	}
}

func shift(d Direction) func(a, b Bits, flags Flags) Bits {
	return func(a, b Bits, flags Flags) Bits { return a.Shift(d, b, 0, flags) }
}

var operations = map[string]operation{
	"add": {Bits.Add, func(x, y int64, flags Flags) (int64, bool) { return x + y, keeps(flags, x+y, sign(x)+sign(y)) }},
	"sub": {Bits.Sub, func(x, y int64, flags Flags) (int64, bool) { return x - y, keeps(flags, x-y, sign(x)-sign(y)) }},
	"mul": {Bits.Mul, func(x, y int64, flags Flags) (int64, bool) { return x * y, keeps(flags, x*y, sign(x)*sign(y)) }},
	"udiv": {Bits.UDiv, func(x, y int64, flags Flags) (int64, bool) {
		return x / max(1, y), y != 0 && (!flags.Exact || x%y == 0)
	}},
	"urem": {
		func(a, b Bits, _ Flags) Bits { return a.URem(b) },
		func(x, y int64, _ Flags) (int64, bool) { return x % max(1, y), y != 0 },
	},
	"shl": {shift(Left), func(x, y int64, flags Flags) (int64, bool) {
		return x << y, y < width && keeps(flags, x<<y, sign(x)<<y)
	}},
	"lshr": {shift(Right), func(x, y int64, flags Flags) (int64, bool) {
		return x >> y, y < width && (!flags.Exact || x>>y<<y == x)
	}},
	"ashr": {shift(RightSigned), func(x, y int64, flags Flags) (int64, bool) {
		return sign(x) >> y, y < width && (!flags.Exact || x>>y<<y == x)
	}},
	"and":  plain(Bits.And, func(x, y int64) int64 { return x & y }),
	"or":   plain(Bits.Or, func(x, y int64) int64 { return x | y }),
	"xor":  plain(Bits.Xor, func(x, y int64) int64 { return x ^ y }),
	"umin": plain(Bits.UMin, func(x, y int64) int64 { return min(x, y) }),
	"umax": plain(Bits.UMax, func(x, y int64) int64 { return max(x, y) }),
	"smin": plain(Bits.SMin, func(x, y int64) int64 { return min(sign(x), sign(y)) }),
	"smax": plain(Bits.SMax, func(x, y int64) int64 { return max(sign(x), sign(y)) }),
}

func TestEveryResultFitsAndConstantsStayKnown(t *testing.T) {
	all, fitting := patterns()
	for name, op := range operations {
		for _, flags := range []Flags{{}, {NUW: true, Exact: true}, {NSW: true}, {NUW: true, NSW: true}} {
			for pair := range len(all) * len(all) {
				i, j := pair/len(all), pair%len(all)
				got := op.bits(all[i], all[j], flags)
				zero, one := got.Zero.Int64(), got.One.Int64()
				for _, x := range fitting[i] {
					for _, y := range fitting[j] {
						if result, defined := op.value(x, y, flags); defined && (result&zero != 0 || result&one != one) {
							t.Fatalf("%s %+v of %v and %v is %v, but %d and %d give %d", name, flags, all[i], all[j], got, x, y, result)
						}
					}
				}
				if len(fitting[i])+len(fitting[j]) == 2 && name != "udiv" && name != "urem" && !got.IsConstant() {
					t.Fatalf("%s of the constants %v and %v is %v", name, all[i], all[j], got)
				}
			}
		}
	}
}
