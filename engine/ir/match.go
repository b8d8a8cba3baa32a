package ir

import "slices"

// Definition is the instruction or constant expression that computes v, or nil.
func Definition(v Value) *Instr {
	switch v := v.(type) {
	case *Instr:
		return v
	case *Const:
		return v.Expr
	}
	return nil
}

// SplatOf returns the scalar that a shuffle spreads over all lanes, or nil. The
// mask picks lane 0 or is poison, and lane 0 has just been inserted.
func SplatOf(shuffle *Instr) Value {
	if shuffle == nil || shuffle.Op != ShuffleVector {
		return nil
	}
	insert := Definition(shuffle.Operand(0))
	if insert == nil || insert.Op != InsertElement || !IsZero(insert.Operand(2)) {
		return nil
	}
	if slices.ContainsFunc(Lanes(shuffle.Operand(2)), func(lane Value) bool {
		return !IsZero(lane) && !IsConst(lane, PoisonConst) && !IsConst(lane, UndefConst)
	}) {
		return nil
	}
	return insert.Operand(1)
}

// IsZero reports whether v is a constant with no bit set.
func IsZero(v Value) bool {
	c, ok := v.(*Const)
	return ok && c.IsZero()
}

// EveryLane reports whether v is a constant whose lanes pass a test. Some of
// them, but not all, may be poison instead: LLVM's patterns allow as much.
func EveryLane(v Value, passes func(Value) bool) bool {
	some := false
	for _, lane := range Lanes(v) {
		if passes(lane) {
			some = true
		} else if !IsConst(lane, PoisonConst) {
			return false
		}
	}
	return some
}
