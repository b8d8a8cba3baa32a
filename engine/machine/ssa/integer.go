package ssa

import (
	"math/big"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/known"
	"foldstep/engine/machine"
)

// Integers are worked on exactly and cut to size afterwards, so one definition serves every width.

// exact is an operation of math/big, such as (*big.Int).Add.
type exact func(result, a, b *big.Int) *big.Int

// A reading takes bits as an unsigned or as a signed number.
type reading bool

const (
	unsigned reading = false
	signed   reading = true
)

func (r reading) of(v Value) *big.Int {
	if r == signed {
		return v.Signed()
	}
	return v.Unsigned()
}

func (r reading) apply(op exact, l *lane) *big.Int {
	return op(new(big.Int), r.of(l.Operands[0]), r.of(l.Operands[1]))
}

func (r reading) clamp(x *big.Int, bits int) *big.Int {
	least, most := new(big.Int), known.Ones(bits)
	if r == signed {
		most = known.Ones(bits - 1)
		least.Not(most)
	}
	return greater(nil, least, lesser(nil, x, most))
}

func (r reading) fits(x *big.Int, bits int) bool { return r.clamp(x, bits).Cmp(x) == 0 }

func lesser(_, a, b *big.Int) *big.Int {
	if a.Cmp(b) < 0 {
		return a
	}
	return b
}

func greater(_, a, b *big.Int) *big.Int {
	if a.Cmp(b) > 0 {
		return a
	}
	return b
}

func integerOperations() map[string]laneOperation {
	all := map[string]laneOperation{"icmp": {2, compareIntegers}, "abs": {2, magnitude}}
	for name, op := range map[string]exact{"add": (*big.Int).Add, "sub": (*big.Int).Sub, "mul": (*big.Int).Mul} {
		all[name] = laneOperation{2, func(l *lane) Value { return wrapping(op, l) }}
		for letter, r := range map[string]reading{"u": unsigned, "s": signed} {
			all[letter+name+".sat"] = laneOperation{2, func(l *lane) Value { return l.give(r.clamp(r.apply(op, l), l.bits())) }}
			all[letter+name+".overflow"] = laneOperation{2, func(l *lane) Value { return l.giveBool(!r.fits(r.apply(op, l), l.bits())) }}
		}
	}
	for letter, r := range map[string]reading{"u": unsigned, "s": signed} {
		for name, op := range map[string]exact{"min": lesser, "max": greater, "cmp": order, "abd": distance, "avgfloor": average(0), "avgceil": average(1)} {
			all[letter+name] = laneOperation{2, func(l *lane) Value { return l.give(r.apply(op, l)) }}
		}
		all[letter+"mulh"] = laneOperation{2, func(l *lane) Value {
			return l.give(new(big.Int).Rsh(r.apply((*big.Int).Mul, l), uint(l.bits())))
		}}
		all[letter+"div"] = laneOperation{2, func(l *lane) Value { quotient, _ := divide(r, l); return l.give(quotient) }}
		all[letter+"rem"] = laneOperation{2, func(l *lane) Value { _, remainder := divide(r, l); return l.give(remainder) }}
		all[letter+"shl.sat"] = laneOperation{2, func(l *lane) Value {
			return l.give(r.clamp(new(big.Int).Lsh(r.of(l.Operands[0]), uint(l.shiftAmount())), l.bits()))
		}}
	}
	return all
}

func order(result, a, b *big.Int) *big.Int    { return result.SetInt64(int64(a.Cmp(b))) }
func distance(result, a, b *big.Int) *big.Int { return result.Abs(result.Sub(a, b)) }

func average(bias int64) exact {
	return func(result, a, b *big.Int) *big.Int {
		return result.Add(a, b).Add(result, big.NewInt(bias)).Rsh(result, 1)
	}
}

func wrapping(op exact, l *lane) Value {
	result := unsigned.apply(op, l)
	if l.Flags.Has(ir.NUW | ir.NSW) {
		l.promise(ir.NUW, unsigned.fits(result, l.bits()))
		l.promise(ir.NSW, signed.fits(signed.apply(op, l), l.bits()))
	}
	return l.give(result)
}

func divide(r reading, l *lane) (quotient, remainder *big.Int) {
	a, b := r.of(l.Operands[0]), r.of(l.Operands[1])
	quotient, remainder = new(big.Int), new(big.Int)
	if divisor := l.Operands[1].Lane(); (divisor.Kind != machine.Frozen || l.core.Mode == Defining) && divisor.Bits&divisor.CertainBits == 0 && !l.core.Need(divisor, "the divisor") {
		return quotient, remainder
	}
	if b.Sign() == 0 {
		l.core.Stop(machine.Haltf(machine.UndefinedBehaviour, "the divisor is zero"))
		return quotient, remainder
	}
	quotient.QuoRem(a, b, remainder)
	kind := l.worst().Kind
	if kind != machine.Unknown && !r.fits(quotient, l.bits()) || kind == machine.Poison && b.Cmp(big.NewInt(-1)) == 0 {
		l.core.Stop(machine.Haltf(machine.UndefinedBehaviour, "the signed division overflows"))
	}
	l.promise(ir.Exact, remainder.Sign() == 0)
	return quotient, remainder
}

// magnitude is llvm.abs, whose second operand makes the least value poison.
func magnitude(l *lane) Value {
	result := new(big.Int).Abs(l.signed(0))
	l.poisonIf(l.unsigned(1).Sign() != 0 && !signed.fits(result, l.bits()))
	return l.give(result)
}

func compareIntegers(l *lane) Value {
	relation := strings.TrimLeft(l.Predicate, "us")
	outcome := reading(strings.HasPrefix(l.Predicate, "s")).apply(order, l).Sign()
	l.promise(ir.SameSign, l.signed(0).Sign() < 0 == (l.signed(1).Sign() < 0))
	switch relation {
	case "eq", "ne":
		return l.giveBool(outcome == 0 == (relation == "eq"))
	case "lt", "ge":
		return l.giveBool(outcome < 0 == (relation == "lt"))
	case "gt", "le":
		return l.giveBool(outcome > 0 == (relation == "gt"))
	}
	return l.decline()
}
