package rvv

import (
	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
)

// vlAtMost is the finding that one instruction's VL does not exceed another's.
func vlAtMost(short, long instr) rule.Finding {
	a, b := vector.LengthName(short.vl()), vector.LengthName(long.vl())
	var f rule.Finding
	switch {
	case vector.AtMost(short.vl(), long.vl()):
		f = rule.Holds("The VL of %s (%s) is at most that of %s (%s).", short, a, long, b)
	case vector.AtMost(long.vl(), short.vl()):
		f = rule.Fails("The VL of %s (%s) is larger than that of %s (%s).", short, a, long, b)
		if long.vl().Kind == mir.Reg || short.vl().Kind == mir.Reg {
			f = rule.Fails("The VL of %s (%s) can be larger than that of %s (%s).", short, a, long, b)
		}
	default:
		f = rule.Fails("LLVM cannot tell that the VL of %s (%s) is at most that of %s (%s).", short, a, long, b)
	}
	return f.At(short.Key, long.Key)
}
