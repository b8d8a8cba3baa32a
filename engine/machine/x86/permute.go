package x86

import (
	"math/bits"

	"foldstep/engine/machine"
)

// permutations are the shuffles that a vector or a mask steers.
func permutations() table {
	return mergeTables(byType{
		"PERM": permute, "PERMIL": permuteInBlocks,
		"PERMT2": permuteTwo(secondLast, thirdLast), "PERMI2": permuteTwo(thirdLast, secondLast),
		"BLENDV": blendBySigns, "PBLENDV": blendBySigns, "BLENDM": blendByMask, "PBLENDM": blendByMask,
	}.table(), table{"PSHUFB": shuffleBytes})
}

// choose picks from a table whose length is a power of two, by as many bits of the index as that takes.
func choose(table machine.Vector, index machine.Lane) machine.Lane {
	return table.Pick(index.Field(0, bits.TrailingZeros(uint(len(table.Lanes)))))
}

// blockOf is the block that holds element i.
func blockOf(v machine.Vector, i int) machine.Vector {
	return v.View(i*v.Width/blockBits*blockBits, v.Width, blockBits/v.Width)
}

func permute(in *instr, e elementType) {
	if in.imm >= 0 {
		shuffle(1, func(p shuffleElement) int { return p.i&^3 + p.field(p.i, 2) })(in, e)
		return
	}
	indices := in.vectorSource(secondLast, machine.Index, e.width)
	a := in.vectorSource(last, e.use, e.width)
	in.fill(e.use, e.width, func(i int) machine.Lane { return choose(a, indices.Lanes[i]) })
}

func permuteInBlocks(in *instr, e elementType) {
	if in.imm >= 0 {
		shuffle(1, inOwnBlock)(in, e)
		return
	}
	a := in.vectorSource(secondLast, e.use, e.width)
	indices := in.vectorSource(last, machine.Index, e.width)
	ignored := e.width / 64 // a double is picked by bit 1
	in.fill(e.use, e.width, func(i int) machine.Lane { return choose(blockOf(a, i), indices.Lanes[i].Field(ignored, 2)) })
}

func permuteTwo(index, lower int) func(*instr, elementType) {
	return func(in *instr, e elementType) {
		indices := in.vectorSource(index, machine.Index, e.width)
		both := machine.Concat(in.vectorSource(lower, e.use, e.width), in.vectorSource(last, e.use, e.width))
		in.fill(e.use, e.width, func(i int) machine.Lane { return choose(both, indices.Lanes[i]) })
	}
}

func shuffleBytes(in *instr) {
	a := in.vectorSource(secondLast, machine.Integer, 8)
	indices := in.vectorSource(last, machine.Index, 8)
	in.fill(machine.Integer, 8, func(i int) machine.Lane {
		return machine.Select(topBit(indices.Lanes[i], 8), zeroLane, choose(blockOf(a, i), indices.Lanes[i]), 8)
	})
}

// blendBySigns is steered by its last source, or without VEX by $xmm0.
func blendBySigns(in *instr, e elementType) {
	var a, b, signs machine.Vector
	if in.vex {
		a = in.vectorSource(thirdLast, e.use, e.width)
		b = in.vectorSource(secondLast, e.use, e.width)
		signs = in.vectorSource(last, machine.Integer, e.width)
	} else {
		a, b = in.pair(e.use, e.width, in.lanes(e.width), false)
		signs = in.Get("$xmm0", machine.Shape{Use: machine.Integer, Width: e.width, Lanes: len(a.Lanes)})
	}
	in.fill(e.use, e.width, func(i int) machine.Lane {
		return machine.Select(topBit(signs.Lanes[i], e.width), b.Lanes[i], a.Lanes[i], e.width)
	})
}

// blendByMask is a masked move that merges with its first source.
func blendByMask(in *instr, e elementType) {
	merging := *in.form
	merging.merge = in.sourceOperand(secondLast)
	in.form = &merging
	move(in, e)
}
