package cause

import (
	"fmt"
	"math/big"
	"slices"

	"foldstep/engine/ir"
)

// otherWidths does each connected piece of integer arithmetic in a wider type, and in a narrower one.
func (b *body) otherWidths() []set {
	const most = 12
	var changes []*change
	seen := map[*ir.Instr]bool{}
	for in := range b.Instrs() {
		if seen[in] || !isIntegerArithmetic(in) {
			continue
		}
		web := webOf(in)
		for _, member := range web {
			seen[member] = true
		}
		bits := in.Ty.Scalar().Bits
		for _, other := range slices.Compact([]int{bits / 2, bits * 2, max(32, bits*2)}) {
			if 8 <= other && other <= 64 && bits >= 8 && constantsFit(web, other) {
				changes = append(changes, b.inWidth(web, other))
			}
		}
	}
	return nearest(singly(changes), most)
}

// constantsFit reports whether the arithmetic keeps its constants in a width. A shift by all of the
// width is poison, and a mask that loses bits may become none, so that LLVM would delete the work.
func constantsFit(web []*ir.Instr, bits int) bool {
	for _, in := range web {
		for i := range in.Operands {
			lane := uniformLane(in.Operand(i))
			switch {
			case lane == nil:
			case i == 1 && isShift(in) && lane.Signed().Cmp(big.NewInt(int64(bits))) >= 0:
				return false
			case lane.Signed().BitLen() > bits:
				return false
			}
		}
	}
	return true
}

func isShift(in *ir.Instr) bool { return in.Op == ir.Shl || in.Op == ir.LShr || in.Op == ir.AShr }

// alreadyWide makes each extension a parameter of the wide type. That shows where selection folds an
// extension into the instruction that reads it, which then has a form that the wanted fold does not take.
func (b *body) alreadyWide() []set {
	const most = 8
	var changes []*change
	for in := range b.Instrs() {
		users := usersOf(&in.Local)
		if in.Op != ir.SExt && in.Op != ir.ZExt || len(users) != 1 || !users[0].Op.IsBinary() || b.Variadic {
			continue
		}
		c := b.editOf(in, Type)
		c.detail, c.rank = "wide", otherProgram
		c.Because = fmt.Sprintf("%s reads a value that is extended from %s", b.name(users[0]), in.Operand(0).Type())
		c.If = fmt.Sprintf("that value is %s from the start", in.Ty)
		c.caution = "In the experiment the value is a parameter."
		c.edit = func(at instructions) {
			wide := at[in.Key].Block.Function.AddParameter(in.Ty, "wide")
			for _, use := range slices.Collect(at[in.Key].Uses()) {
				use.Set(wide)
			}
		}
		changes = append(changes, c)
	}
	return nearest(singly(changes), most)
}

func isIntegerArithmetic(in *ir.Instr) bool {
	return in.Op.IsBinary() && in.Ty.Scalar().Kind == ir.IntKind
}

// webOf lists the arithmetic that feeds an instruction or is fed by it, in the order of the text.
func webOf(start *ir.Instr) []*ir.Instr {
	web := []*ir.Instr{start}
	for i := 0; i < len(web); i++ {
		for _, next := range slices.Concat(operandsOf(web[i]), usersOf(&web[i].Local)) {
			if isIntegerArithmetic(next) && !slices.Contains(web, next) {
				web = append(web, next)
			}
		}
	}
	slices.SortFunc(web, func(a, b *ir.Instr) int { return int(a.Key - b.Key) })
	return web
}

func (b *body) inWidth(web []*ir.Instr, bits int) *change {
	first := slices.MinFunc(web, func(x, y *ir.Instr) int { return b.distance(x) - b.distance(y) })
	old := first.Ty
	next := old.WithScalar(ir.IntType(bits))
	c := b.editOf(first, Type)
	c.detail, c.rank = next.String(), otherProgram
	c.Because = fmt.Sprintf("%s is done in %d bits", b.name(first), old.Scalar().Bits)
	c.If = fmt.Sprintf("it is done in %d bits", bits)
	if len(web) > 1 {
		c.If = fmt.Sprintf("it and the arithmetic around it are done in %d bits", bits)
	}
	switch {
	case bits < old.Scalar().Bits:
		c.caution = fmt.Sprintf("That is another program, unless all the values fit in %d bits.", bits)
	case len(web) > 1:
		c.caution = fmt.Sprintf("The results in between then no longer wrap at %d bits.", old.Scalar().Bits)
	}
	c.edit = func(at instructions) {
		members := make([]*ir.Instr, len(web))
		for i, in := range web {
			members[i] = at[in.Key]
		}
		retype(members, old, next)
	}
	return c
}

// retype converts the values that enter a web, and converts back those that leave it.
func retype(web []*ir.Instr, old, next *ir.Type) {
	inWeb := func(v ir.Value) bool {
		in, ok := v.(*ir.Instr)
		return ok && slices.Contains(web, in)
	}
	for _, in := range web {
		signed := slices.Contains([]ir.Op{ir.AShr, ir.SDiv, ir.SRem}, in.Op) || in.Flags.Has(ir.NSW)
		for _, use := range in.Operands {
			if !inWeb(use.Value) {
				use.Set(converted(ir.InsertBefore(in), use.Value, next, signed))
			}
		}
		in.Respell(old.String(), next.String())
		in.Ty = next
		leaving := slices.DeleteFunc(slices.Collect(in.Uses()), func(use *ir.Use) bool { return inWeb(use.User) })
		if len(leaving) > 0 {
			back := converted(ir.InsertBefore(in.Next()), in, old, signed)
			for _, use := range leaving {
				use.Set(back)
			}
		}
	}
}

func converted(above ir.Builder, v ir.Value, to *ir.Type, signed bool) ir.Value {
	if signed && to.Scalar().Bits > v.Type().Scalar().Bits {
		return above.Cast(ir.SExt, v, to)
	}
	return above.Resize(v, to)
}
