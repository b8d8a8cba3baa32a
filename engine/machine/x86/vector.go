package x86

import (
	"fmt"
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/target"
)

// blockBits is the size of the parts of a vector that most shuffles stay within.
const blockBits = 128

// lanes is the number of elements in the instruction's vector length.
func (in *instr) lanes(width int) int { return in.length / width }

// vectorSource reads a source of the instruction's vector length.
func (in *instr) vectorSource(n int, use machine.Use, width int) machine.Vector {
	return in.source(n, use, width, in.lanes(width))
}

// immediate is the immediate byte.
func (in *instr) immediate() int { return int(in.Imm(in.imm) & 0xff) }

func (in *instr) resultClass() *target.Class { return in.Instr.Desc.Operands[0].Class }

// active is bit i of the mask, or 1 if there is no mask.
func (in *instr) active(i int) machine.Lane {
	if in.mask < 0 {
		return machine.Of(1)
	}
	return in.enabled.Lane(i).WithRole(machine.Active)
}

// setLayout reads the mask, and tells the runner how the instruction divides its lanes.
func (in *instr) setLayout(width, lanes int) {
	title := fmt.Sprintf("%d × %d bits", lanes, width)
	if in.mask >= 0 {
		in.enabled = in.Read(in.mask, machine.Shape{Use: machine.Mask, Width: 1, Lanes: lanes})
		if in.zeroing {
			title += ", zeroing"
		} else if in.merge >= 0 && in.merge != in.mask {
			title += ", merging"
		}
	}
	in.Layout = run.Layout{Width: width, Lanes: lanes, VL: lanes, Mask: in.enabled, Title: title}
}

// fill writes a result of the instruction's vector length.
func (in *instr) fill(use machine.Use, width int, element func(i int) machine.Lane) {
	in.write(use, width, in.lanes(width), element)
}

// write computes the elements that the mask enables, and delivers them.
func (in *instr) write(use machine.Use, width, lanes int, element func(i int) machine.Lane) {
	in.setLayout(width, lanes)
	in.writeResult(use, in.masked(use, width, lanes, element))
}

// masked returns the elements that the mask enables. The others are merged in, or zero.
func (in *instr) masked(use machine.Use, width, lanes int, element func(i int) machine.Lane) machine.Vector {
	others := machine.Splat(width, lanes, zeroLane)
	if in.mask >= 0 && in.merge >= 0 && !in.zeroing {
		others = in.Read(in.merge, machine.Shape{Use: use, Width: width, Lanes: lanes})
	}
	return machine.Build(width, lanes, func(i int) machine.Lane {
		if in.active(i) == zeroLane {
			return others.Lanes[i].WithRole(machine.MaskedOff)
		}
		return machine.Select(in.active(i), element(i), others.Lanes[i], width).WithRole(machine.Active)
	})
}

// writeResult stores the enabled elements, or writes them to the first result, with zeros in the rest of it.
func (in *instr) writeResult(use machine.Use, v machine.Vector) {
	if in.Instr.Desc.Results == 0 {
		base := in.address()
		for i, lane := range v.Lanes {
			in.StoreIf(in.active(i), in.advance(base, i*v.Width/8), lane, v.Width)
		}
		return
	}
	class := in.resultClass()
	padding := max(classBits(class.Name)-v.Size(), 0) / v.Width
	in.Write(0, use, machine.Concat(v, machine.Splat(v.Width, padding, zeroLane.WithRole(machine.Tail))))
	if in.vex || strings.HasPrefix(class.Name, "gr") {
		in.ClearAbove(0)
	}
}

func (in *instr) advance(address machine.Lane, bytes int) machine.Lane {
	return machine.Add(address, machine.Of(uint64(bytes)), in.Machine.Target.PointerBits)
}

// writeLowest computes element 0. If the result is a vector and no scalar, its other elements come from a source.
func (in *instr) writeLowest(use machine.Use, width, rest int, element func() machine.Lane) {
	in.setLayout(width, 1)
	v := in.masked(use, width, 1, func(int) machine.Lane { return element() })
	if strings.HasPrefix(in.resultClass().Name, "vr") {
		upper := in.source(rest, use, width, blockBits/width)
		v = machine.Build(width, len(upper.Lanes), func(i int) machine.Lane { return upper.Lanes[i].WithRole(machine.Tail) }).Insert(0, v)
	}
	in.writeResult(use, v)
}

// writeTests delivers the outcome of a comparison: as the bits of a mask, or as elements of all ones or zeros.
func (in *instr) writeTests(width, lanes int, holds func(i int) machine.Lane) {
	in.setLayout(width, lanes)
	if isMask(in.resultClass()) {
		in.writeResult(machine.Mask, in.masked(machine.Mask, 1, lanes, holds))
	} else {
		in.writeResult(machine.Integer, machine.Build(width, lanes, func(i int) machine.Lane { return holds(i).SignExtend(1, width) }))
	}
}

// elementType is an element type.
type elementType struct {
	use   machine.Use
	width int
}

func ints(width int) elementType { return elementType{machine.Integer, width} }

var (
	singles = elementType{machine.Float, 32}
	doubles = elementType{machine.Float, 64}
)

// elementTypes are the letters that end the mnemonic of a packed instruction.
func elementTypes() map[string]elementType {
	return map[string]elementType{"B": ints(8), "W": ints(16), "D": ints(32), "Q": ints(64), "PS": singles, "PD": doubles}
}

// byType holds instructions by their mnemonic without its element type. Not every combination is an opcode.
type byType map[string]func(*instr, elementType)

func (ops byType) table() table {
	t := table{}
	for name, op := range ops {
		for letters, e := range elementTypes() {
			t[name+letters] = e.run(op)
		}
	}
	return t
}

// run fixes the element type of an instruction.
func (e elementType) run(op func(*instr, elementType)) func(*instr) {
	return func(in *instr) { op(in, e) }
}
