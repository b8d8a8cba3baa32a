package vlopt

import (
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
)

// A request is what one use wants of a vector.
type request struct {
	use
	// length is how many lanes LLVM asks for, unless an obstacle makes it ask for all.
	length   mir.Operand
	obstacle *rule.Guard
	// read is how many the use really reads: every lane, where the model cannot tell.
	read mir.Operand
}

func (c request) assumed() mir.Operand {
	if c.obstacle != nil {
		return everyLane
	}
	return c.length
}

// isExact reports whether read is exact, and no mere upper bound.
func (c request) isExact() bool {
	return c.obstacle == nil || c.obstacle != sameLayout && !c.read.IsImm(mir.VLMax)
}

// requestOf works out a request from the reader alone.
func (a *analysis) requestOf(u use) request {
	own, hasVL := a.vl[u.in]
	demand := a.demand(u.in)
	switch {
	case isCopyLike(u.in):
		return request{use: u, length: demand, read: demand}
	case !hasVL:
		read := a.readWithoutVL(u)
		return request{use: u, length: read, obstacle: readerHasVL, read: read}
	}
	if count, ok := extractsLast(u, own); ok {
		return request{use: u, length: count, read: count}
	}
	v, length := u.in.Desc.Vector, own
	if vector.AtMost(demand, own) {
		length = demand
	}
	switch {
	case v.ReadsPastVL:
		return request{use: u, length: length, obstacle: readsWithinVL, read: lanesRead(u, length)}
	case u.operand == v.Passthru && !vector.AtMost(demand, own):
		return request{use: u, length: own, obstacle: tailUnused, read: demand}
	case reduces(u.in) && u.operand == 3:
		length = mir.Imm(1)
	}
	return request{use: u, length: length, read: length}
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

// lanesRead is how many lanes of an operand a slide or gather reads, when that many of its own count.
func lanesRead(u use, length mir.Operand) mir.Operand {
	n, constant := vector.Constant(length)
	switch {
	case !hasBasePrefix(u.in, "VSLIDEDOWN", "VRGATHER") || u.operand == u.in.Desc.Vector.Passthru:
	case u.operand != 2: // the indices, or the mask
		return length
	case hasBasePrefix(u.in, "VRGATHER_VI"):
		return mir.Imm(u.in.Operands[3].Imm + 1)
	case hasBasePrefix(u.in, "VSLIDEDOWN_VI") && constant && n != mir.VLMax:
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
	case hasBasePrefix(u.in, "VMV_X_S", "VFMV_F_S"):
		return mir.Imm(1)
	case u.in.Opcode != "COPY" || !u.in.Operands[0].Reg.Virtual() || !isTuple(source.Reg) && !strings.HasSuffix(source.SubReg, "_0"):
		return everyLane
	}
	// A field of a tuple, or the low part of a group: lanes keep their numbers.
	read := noLane
	for _, next := range a.readersOf(u.in) {
		if producer := source.Reg.Def(); producer == nil || vector.Desc(next.in) == nil || !sameWidth(producer, next) {
			return everyLane
		}
		read = longer(read, a.requestOf(next).read)
	}
	return read
}

func sameWidth(producer *mir.Instr, u use) bool {
	written, ok := layoutOf(producer, 0)
	if v := vector.Desc(producer); !ok && v != nil && isTuple(producer.Operands[0].Reg) {
		written.width = int(producer.Operands[v.SEW].Imm)
		ok = true
	}
	read, readerKnown := layoutOf(u.in, u.operand)
	return ok && readerKnown && written.width == read.width
}

// layoutObstacle is the guard that keeps the pass from taking the reader's lanes for the producer's, if one does.
func layoutObstacle(producer *mir.Instr, u use) *rule.Guard {
	if vector.Desc(u.in) == nil {
		return readerHasVL
	}
	read, ok := layoutOf(u.in, u.operand)
	if !ok {
		return readerListed
	}
	if written, ok := layoutOf(producer, 0); ok && !written.fits(read) {
		return sameLayout
	}
	return nil
}

// requestsOn lists what each reader wants of a producer's result.
func (a *analysis) requestsOn(producer *mir.Instr) (requests []request) {
	for _, u := range a.readersOf(producer) {
		c := a.requestOf(u)
		if guard := layoutObstacle(producer, u); guard != nil {
			c.obstacle = guard
		}
		if isCopyLike(u.in) { // to a physical register, or into a tuple that is not just stored
			c.length = everyLane
			c.read = everyLane
		}
		if c.obstacle == sameLayout {
			c.read = rescaled(c, producer)
		}
		requests = append(requests, c)
	}
	return requests
}

// rescaled counts what a request reads in the producer's lanes.
func rescaled(c request, producer *mir.Instr) mir.Operand {
	written, _ := layoutOf(producer, 0)
	read, _ := layoutOf(c.in, c.operand)
	if n, constant := vector.Constant(c.read); constant && n != mir.VLMax && !hasWrongLayoutInLLVM(c.use) {
		return mir.Imm((n<<read.width + 1<<written.width - 1) >> written.width)
	}
	return c.read
}

// hasWrongLayoutInLLVM holds for an operand whose layout the pass has wrong.
func hasWrongLayoutInLLVM(u use) bool {
	return u.operand == u.in.Desc.Vector.Passthru && hasBasePrefix(u.in, "VLOX", "VLUX", "VZEXT", "VSEXT") ||
		hasBasePrefix(u.in, "VFRED") && u.operand == 3
}
