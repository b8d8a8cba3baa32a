package arm

import (
	"fmt"
	"slices"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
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
	inLoop    bool           // that is tail-predicated
	tailBytes int
}

// enabled is whether a byte is worked on.
func (p *predicate) enabled(byteIndex int) machine.Lane {
	switch {
	case byteIndex >= vectorBytes-p.tailBytes:
		return zero
	case p.masked():
		return p.mask.Lane(byteIndex).WithRole(machine.Active)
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
	switch inBlock, coded := x.hidden(blockCell) != 0, !x.Operand(code).IsImm(0) && x.Operand(code+1).Reg != nil; {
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
		x.inLoop = true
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
	isVector := func(op run.Operand) bool { return op.Shape.Size() >= vectorBits || op.Shape.Use == machine.Mask }
	if x.Instr.Desc.MVE == nil || !slices.ContainsFunc(x.Operands, isVector) {
		return
	}
	width := x.width
	for _, op := range x.Operands {
		if op.Shape.Size() == vectorBits && op.Shape.Use != machine.Raw {
			width = max(width, op.Shape.Width)
		}
	}
	l := &x.Layout
	l.Width = width
	l.Lanes = vectorBits / width
	l.VL = (vectorBits - 8*x.tailBytes + width - 1) / width
	l.Title = fmt.Sprintf("%d × %d bits", l.Lanes, width)
	if x.masked() {
		l.Mask = machine.Build(1, l.Lanes, func(i int) machine.Lane { return x.mask.Lane(i * width / 8) })
	}
	if x.inLoop {
		l.Title += ", tail-predicated"
	}
}
