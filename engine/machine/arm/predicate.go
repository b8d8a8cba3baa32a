package arm

import (
	"fmt"

	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

// These keys of State.Regs hold what no operand names. They are never inputs: a run starts outside any loop or block.
const (
	tailCell  = "ltpsize" // the width of a tail-predicated element, in bits
	blockCell = "vpt"     // VPR.MASK: what is left of the present VPT block
)

var predicateShape = machine.Shape{Use: machine.Mask, Width: 1, Lanes: vectorBytes}

func (x *step) hidden(cell string) int {
	if v, set := x.Machine.State.Regs[cell]; set {
		return int(v.Lane(0).Bits)
	}
	return 0
}

func (x *step) setHidden(cell string, value int) {
	if value == 0 {
		delete(x.Machine.State.Regs, cell)
		return
	}
	x.Machine.State.Regs[cell] = machine.Values(8, uint64(value))
}

// tailWidth is 0 outside a tail-predicated loop.
func (x *step) tailWidth() int { return x.hidden(tailCell) }

func (x *step) setTailWidth(width int) { x.setHidden(tailCell, width) }

// predicate says which bytes of a vector an instruction works on. The zero predicate has them all.
type predicate struct {
	mask      machine.Vector // a bit for each byte; empty if it is not masked
	tailBytes int
}

// enabled is whether a byte is worked on.
func (p *predicate) enabled(byteIndex int) machine.Lane {
	switch {
	case byteIndex >= vectorBytes-p.tailBytes:
		return zero
	case p.masked():
		return p.mask.Lane(byteIndex).In(machine.Active)
	}
	return one
}

// active is whether an element counts, which its lowest byte decides.
func (p *predicate) active(i, width int) machine.Lane { return p.enabled(i * width / 8) }

func (p *predicate) masked() bool { return p.mask.Width != 0 }

func (p *predicate) role(i, width int) machine.Role {
	switch {
	case i*width/8 >= vectorBytes-p.tailBytes:
		return machine.Tail
	case p.active(i, width) == zero:
		return machine.MaskedOff
	}
	return machine.Active
}

// readPredicate takes the operand of the then/else code. In finished code only the VPT block
// decides what is masked. Before blocks are formed, an instruction with a code names its own mask.
func (x *step) readPredicate(code int) {
	tailWidth := x.tailWidth()
	switch inBlock, coded := x.hidden(blockCell) != 0, !x.Operand(code).IsImm(0); {
	case coded && (inBlock || tailWidth == 0):
		x.mask = x.Read(code+1, predicateShape)
	case inBlock:
		x.mask = x.Get("$vpr", predicateShape)
	}
	x.readTail()
}

func (x *step) readTail() {
	if width := x.tailWidth(); width != 0 {
		left := x.Get("$lr", machine.Shape{Use: machine.Length, Width: wordBits, Lanes: 1}).Lane(0)
		x.Need(left, "the number of elements left")
		x.tailBytes = vectorBytes - int(min(left.Bits*uint64(width/8), vectorBytes))
	}
}

// openBlock takes LLVM's mask, which has a bit for each else. The core's has one for each change between then and else.
func (x *step) openBlock() {
	mask := x.within(0, 1, 15)
	end := mask & -mask
	x.setHidden(blockCell, (mask^mask>>1)&-end|end)
}

func (x *step) advanceBlock() {
	const top = 8
	mask := x.hidden(blockCell)
	if mask > top {
		x.Set("$vpr", machine.Mask, inverse(x.Get("$vpr", predicateShape)))
	}
	x.setHidden(blockCell, mask&^top<<1)
}

func inverse(mask machine.Vector) machine.Vector {
	return machine.Build(1, vectorBytes, func(i int) machine.Lane { return machine.Not(mask.Lane(i), 1) })
}

// describeLanes fills in the layout, at the width of the widest elements.
func (x *step) describeLanes() {
	facts := x.Instr.Desc.MVE
	if facts == nil || x.kind == "" && x.form == "" && facts.Predicate < 0 {
		return
	}
	width := x.width
	for _, op := range x.Operands {
		if op.Shape.Size() == vectorBits && op.Shape.Use != machine.Raw {
			width = max(width, op.Shape.Width)
		}
	}
	l := &x.Layout
	l.Width, l.Lanes, l.VL = width, vectorBits/width, (vectorBits-8*x.tailBytes+width-1)/width
	l.Title = fmt.Sprintf("%d × %d bits", l.Lanes, width)
	if x.masked() {
		l.Mask = machine.Build(1, l.Lanes, func(i int) machine.Lane { return x.mask.Lane(i * width / 8) })
	}
	if x.tailWidth() != 0 {
		l.Title += ", tail-predicated"
	}
}

func predicateRows() rows {
	return rows{
		"VPST":      (*step).openBlock,
		"VCMP{,.f}": func(x *step) { x.Write(0, machine.Mask, x.compareLanes(0)) },
		"VPT{,.f}":  compareAndOpen,
		"VCTP":      countLanes,
		"VPNOT":     func(x *step) { x.Write(0, machine.Mask, x.confine(inverse(x.Read(x.source(0), predicateShape)))) },
		"VPSEL":     selectBytes,
	}
}

// confine spreads a bit for each element over its bytes, and clears those that the instruction does not work on.
func (x *step) confine(bits machine.Vector) machine.Vector {
	return machine.Build(1, vectorBytes, func(i int) machine.Lane {
		return machine.And(bits.Lane(i*len(bits.Lanes)/vectorBytes), x.enabled(i), 1).In(x.role(i, 8))
	})
}

// compareLanes takes two operands and a condition from the nth source on.
func (x *step) compareLanes(n int) machine.Vector {
	a, b, code := x.lanes(n, x.width), x.lanes(n+1, x.width), x.Imm(x.source(n+2))
	return x.confine(machine.Build(1, len(a.Lanes), func(i int) machine.Lane {
		if x.kind == "f" {
			return holds(code, x.compareFloats(x.active(i, x.width), a.Lane(i), b.Lane(i), true))
		}
		_, flags := addWithCarry(a.Lane(i), machine.Not(b.Lane(i), x.width), one, x.width)
		return holds(code, flags)
	}))
}

func compareAndOpen(x *step) {
	x.readTail()
	x.Set("$vpr", machine.Mask, x.compareLanes(1))
	x.openBlock()
}

func countLanes(x *step) {
	count := x.counter(0)
	x.Write(0, machine.Mask, x.confine(machine.Build(1, vectorBits/x.width, func(i int) machine.Lane {
		return machine.Apply(integer.LtU, machine.Of(uint64(i)), count, wordBits)
	})))
}

func selectBytes(x *step) {
	a, b, chooser := x.lanes(0, x.width), x.lanes(1, x.width), x.Read(x.source(3), predicateShape)
	x.merge(0, machine.Build(x.width, len(a.Lanes), func(i int) machine.Lane {
		return mixBytes(a.Lane(i), b.Lane(i), x.width, func(n int) machine.Lane { return chooser.Lane(i*x.width/8 + n) })
	}))
}
