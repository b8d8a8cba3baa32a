package vlopt

import (
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
)

// A claim is what one use wants of a vector.
type claim struct {
	use
	// length is how many lanes LLVM asks for, unless an obstacle makes it ask for all.
	length   mir.Operand
	obstacle *rule.Guard
	// read is how many the use really reads: every lane, where the model cannot tell.
	read mir.Operand
}

func (c claim) asked() mir.Operand {
	if c.obstacle != nil {
		return everyLane
	}
	return c.length
}

// certain reports whether read is exact, and no mere upper bound.
func (c claim) certain() bool {
	return c.obstacle == nil || c.obstacle != sameLayout && !c.read.IsImm(mir.VLMax)
}

// claim goes by the reader alone.
func (a *analysis) claim(u use) claim {
	own, hasVL := a.vl[u.in]
	demand := a.demand(u.in)
	switch {
	case passesOn(u.in):
		return claim{u, demand, nil, demand}
	case !hasVL:
		read := a.readWithoutVL(u)
		return claim{u, read, readerHasVL, read}
	}
	if count, ok := extractsLast(u, own); ok {
		return claim{u, count, nil, count}
	}
	v, length := u.in.Desc.Vector, own
	if vector.AtMost(demand, own) {
		length = demand
	}
	switch {
	case v.ReadsPastVL:
		return claim{u, length, readsWithinVL, reach(u, length)}
	case u.operand == v.Passthru && !vector.AtMost(demand, own):
		return claim{u, own, tailUnused, demand}
	case reduces(u.in) && u.operand == 3:
		length = mir.Imm(1)
	}
	return claim{u, length, nil, length}
}

// extractsLast finds %n in a slide that fetches the one lane %n - 1.
func extractsLast(u use, vl mir.Operand) (mir.Operand, bool) {
	if base(u.in) != "VSLIDEDOWN_VX" || u.operand != 2 || !vl.IsImm(1) || u.in.Desc.Vector.Mask >= 0 {
		return mir.Operand{}, false
	}
	def := u.in.Operands[3].Reg.Def()
	if def == nil || def.Opcode != "ADDI" || def.OperandMismatch() != "" || !def.Operands[2].IsImm(-1) || !def.Operands[1].Reg.Virtual() {
		return mir.Operand{}, false
	}
	return mir.Use(def.Operands[1].Reg, 0), true
}

// reach is how many lanes of an operand a slide or gather reads, when that many of its own count.
func reach(u use, length mir.Operand) mir.Operand {
	n, constant := vector.Constant(length)
	switch {
	case !is(u.in, "VSLIDEDOWN", "VRGATHER") || u.operand == u.in.Desc.Vector.Passthru:
	case u.operand != 2: // the indices, or the mask
		return length
	case is(u.in, "VRGATHER_VI"):
		return mir.Imm(u.in.Operands[3].Imm + 1)
	case is(u.in, "VSLIDEDOWN_VI") && constant && n != mir.VLMax:
		return mir.Imm(u.in.Operands[3].Imm + n)
	}
	return everyLane
}

// readWithoutVL is how many lanes are read by an instruction that has no VL.
func (a *analysis) readWithoutVL(u use) mir.Operand {
	source := u.in.Operands[u.operand]
	switch {
	case u.in.IsDebug():
		return noLane
	case is(u.in, "VMV_X_S", "VFMV_F_S"):
		return mir.Imm(1)
	case u.in.Opcode != "COPY" || !u.in.Operands[0].Reg.Virtual() || !isTuple(source.Reg) && !strings.HasSuffix(source.SubReg, "_0"):
		return everyLane
	}
	// A field of a tuple, or the low part of a group: lanes keep their numbers.
	read := noLane
	for _, next := range a.readersOf(u.in) {
		if p := source.Reg.Def(); p == nil || vector.Desc(next.in) == nil || !sameWidth(p, next) {
			return everyLane
		}
		read = longer(read, a.claim(next).read)
	}
	return read
}

func sameWidth(p *mir.Instr, u use) bool {
	written, ok := layoutOf(p, 0)
	if v := vector.Desc(p); !ok && v != nil && isTuple(p.Operands[0].Reg) {
		written.width, ok = int(p.Operands[v.SEW].Imm), true
	}
	read, readerKnown := layoutOf(u.in, u.operand)
	return ok && readerKnown && written.width == read.width
}

// misreads is the guard that keeps the pass from taking the reader's lanes for the producer's, if one does.
func misreads(p *mir.Instr, u use) *rule.Guard {
	if vector.Desc(u.in) == nil {
		return readerHasVL
	}
	read, ok := layoutOf(u.in, u.operand)
	if !ok {
		return readerListed
	}
	if written, ok := layoutOf(p, 0); ok && !written.fits(read) {
		return sameLayout
	}
	return nil
}

// claimsOn lists what each reader wants of a producer's result.
func (a *analysis) claimsOn(p *mir.Instr) (claims []claim) {
	for _, u := range a.readersOf(p) {
		c := a.claim(u)
		if guard := misreads(p, u); guard != nil {
			c.obstacle = guard
		}
		if passesOn(u.in) { // to a physical register, or into a tuple that is not just stored
			c.length, c.read = everyLane, everyLane
		}
		if c.obstacle == sameLayout {
			c.read = rescaled(c, p)
		}
		claims = append(claims, c)
	}
	return claims
}

// rescaled counts what a claim reads in the producer's lanes.
func rescaled(c claim, p *mir.Instr) mir.Operand {
	written, _ := layoutOf(p, 0)
	read, _ := layoutOf(c.in, c.operand)
	if n, constant := vector.Constant(c.read); constant && n != mir.VLMax && !misjudged(c.use) {
		return mir.Imm((n<<read.width + 1<<written.width - 1) >> written.width)
	}
	return c.read
}

// misjudged holds for an operand whose layout the pass has wrong.
func misjudged(u use) bool {
	return u.operand == u.in.Desc.Vector.Passthru && is(u.in, "VLOX", "VLUX", "VZEXT", "VSEXT") || is(u.in, "VFRED") && u.operand == 3
}
