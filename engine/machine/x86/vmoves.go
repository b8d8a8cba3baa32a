package x86

import (
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

func vectorMoves() table {
	t := mergeTables(byType{
		"MOVA": move, "MOVU": move, "MOVNT": move,
		"PBROADCAST": broadcast, "PINSR": insertElement, "PEXTR": extractElement,
		"MOVL": moveHalf(0), "MOVH": moveHalf(1),
		"MASKMOV": moveMasked, "PMASKMOV": moveMasked,
		"GATHERD": gather(32), "GATHERQ": gather(64), "PGATHERD": gather(32), "PGATHERQ": gather(64),
		"SCATTERD": scatter(32), "SCATTERQ": scatter(64), "PSCATTERD": scatter(32), "PSCATTERQ": scatter(64),
	}.table(), table{
		"BROADCASTSS": singles.run(broadcast), "BROADCASTSD": doubles.run(broadcast), "EXTRACTPS": singles.run(extractElement),
		"MOVSS": singles.run(moveScalar), "MOVSD": doubles.run(moveScalar), "INSERTPS": insertSingle,
		"VZEROUPPER": zeroUpper,
	}, subvectorMoves(), constants())
	for letter, width := range widths() {
		t["PBROADCAST"+letter+"r"] = ints(width).run(broadcast)
	}
	for name, width := range map[string]int{
		"MOVDQA": 32, "MOVDQU": 32, "MOVNTDQ": 32, "MOVNTDQA": 32, "LDDQU": 32,
		"MOVDQA32": 32, "MOVDQA64": 64, "MOVDQU8": 8, "MOVDQU16": 16, "MOVDQU32": 32, "MOVDQU64": 64,
	} {
		t[name] = ints(width).run(move)
	}
	for width, names := range map[int]string{
		32: "DI2PDI PDI2DI DI2SS SS2DI",
		64: "64toPQI PQIto64 QI2PQI PQI2QI ZPQILo2PQI 64toSD SDto64",
	} {
		for name := range strings.FieldsSeq(names) {
			t["MOV"+name] = ints(width).run(moveLowest)
		}
	}
	return t
}

// constants are LLVM's pseudos for a register of all zeros or all ones.
func constants() table {
	t := table{}
	for bits, names := range map[uint64]string{
		0: "V_SET0 AVX_SET0 AVX512_128_SET0 AVX512_256_SET0 AVX512_512_SET0 FsFLD0SS FsFLD0SD AVX512_FsFLD0SS AVX512_FsFLD0SD",
		integer.Ones(32): "V_SETALLONES AVX1_SETALLONES AVX2_SETALLONES " +
			"AVX512_128_SETALLONES AVX512_256_SETALLONES AVX512_512_SETALLONES",
	} {
		for name := range strings.FieldsSeq(names) {
			t[name] = func(in *instr) {
				in.write(machine.Integer, 32, in.resultClass().Bits/32, func(int) machine.Lane { return machine.Of(bits) })
				if strings.HasPrefix(name, "AVX") || in.Machine.Function.Subtarget.Has("avx") {
					in.ClearAbove(0)
				}
			}
		}
	}
	return t
}

func zeroUpper(in *instr) {
	for i, op := range in.Instr.Operands {
		if op.Reg != nil && strings.HasPrefix(op.Reg.Name, "$ymm") {
			cell := strings.Replace(op.Reg.Name, "y", "z", 1)
			if old, written := in.Machine.State.Regs[cell]; written {
				in.Write(i, machine.Raw, machine.Concat(old.Slice(0, blockBits), machine.Splat(64, 2, zeroLane)))
				in.ClearAbove(i)
			}
		}
	}
}

func move(in *instr, e elementType) {
	in.fill(e.use, e.width, in.vectorSource(last, e.use, e.width).Lane)
}

func moveLowest(in *instr, e elementType) {
	in.write(e.use, e.width, 1, in.source(last, e.use, e.width, 1).Lane)
}

// moveScalar clears the rest of the register if it loads, and otherwise takes it from the first source.
func moveScalar(in *instr, e elementType) {
	if in.memory >= 0 {
		moveLowest(in, e)
		return
	}
	in.writeLowest(e.use, e.width, secondLast, func() machine.Lane { return in.scalar(last, e.use, e.width) })
}

func broadcast(in *instr, e elementType) {
	element := in.scalar(last, e.use, e.width)
	in.fill(e.use, e.width, func(int) machine.Lane { return element })
}

// insert writes the first source, with part put over its nth piece of that size.
func (in *instr) insert(e elementType, size int, part machine.Vector, n int) {
	whole := in.source(secondLast, e.use, e.width, size/e.width).Insert(n*part.Size()%size, part)
	in.write(e.use, e.width, len(whole.Lanes), whole.Lane)
}

// extract writes the nth piece of the source.
func (in *instr) extract(e elementType, size, pieceSize, n int) {
	piece := in.source(last, e.use, e.width, size/e.width).View(n*pieceSize%size, e.width, pieceSize/e.width)
	in.write(e.use, e.width, len(piece.Lanes), piece.Lane)
}

func insertElement(in *instr, e elementType) {
	in.insert(e, blockBits, in.source(last, e.use, e.width, 1), in.immediate())
}

func extractElement(in *instr, e elementType) { in.extract(e, blockBits, e.width, in.immediate()) }

func moveHalf(n int) func(*instr, elementType) {
	return func(in *instr, e elementType) {
		if in.Instr.Desc.Results == 0 {
			in.extract(e, blockBits, 64, n)
		} else {
			in.insert(e, blockBits, in.source(last, e.use, e.width, 64/e.width), n)
		}
	}
}

func insertSingle(in *instr) {
	from := in.immediate() >> 6
	if in.memory >= 0 {
		from = 0
	}
	old := in.source(secondLast, machine.Float, 32, 4)
	element := in.source(last, machine.Float, 32, from+1).Lanes[from]
	in.write(machine.Float, 32, 4, func(i int) machine.Lane {
		switch {
		case in.immediate()>>i&1 != 0:
			return zeroLane
		case in.immediate()>>4&3 == i:
			return element
		}
		return old.Lanes[i]
	})
}

func subvectorMoves() table {
	t := table{}
	for letter, use := range map[string]machine.Use{"I": machine.Integer, "F": machine.Float} {
		for shape, piece := range map[string]struct{ width, lanes int }{
			"128": {32, 4}, "32X2": {32, 2}, "32X4": {32, 4}, "32X8": {32, 8}, "64X2": {64, 2}, "64X4": {64, 4},
		} {
			e := elementType{use, piece.width}
			size := func(in *instr) int { return max(in.length, 256) } // the names of the VEX forms give no length
			t["INSERT"+letter+shape] = func(in *instr) { in.insert(e, size(in), in.source(last, use, e.width, piece.lanes), in.immediate()) }
			t["EXTRACT"+letter+shape] = func(in *instr) { in.extract(e, size(in), piece.width*piece.lanes, in.immediate()) }
			t["BROADCAST"+letter+shape] = func(in *instr) {
				part := in.source(last, use, e.width, piece.lanes)
				in.write(use, e.width, in.resultClass().Bits/e.width, func(i int) machine.Lane { return part.Lanes[i%piece.lanes] })
			}
		}
	}
	return t
}

// moveMasked loads or stores the elements whose sign is set in another vector.
func moveMasked(in *instr, e elementType) {
	signs := in.vectorSource(secondLast, machine.Integer, e.width)
	data := in.vectorSource(last, e.use, e.width)
	if in.Instr.Desc.Results > 0 {
		in.fill(e.use, e.width, func(i int) machine.Lane {
			return machine.Select(topBit(signs.Lanes[i], e.width), data.Lanes[i], zeroLane, e.width)
		})
		return
	}
	in.setLayout(e.width, len(data.Lanes))
	for i, lane := range data.Lanes {
		in.StoreIf(topBit(signs.Lanes[i], e.width), in.advance(in.address(), i*e.width/8), lane, e.width)
	}
}

// addresses returns where the elements of a gather or scatter are.
func (in *instr) addresses(indexWidth, width int) []machine.Lane {
	lanes := in.lanes(max(indexWidth, width))
	use := machine.Index
	if in.Operand(in.memory).Reg == nil && in.Imm(in.memory+1) == 1 {
		use = machine.Pointer
	}
	indices := in.Read(in.memory+2, machine.Shape{Use: use, Width: indexWidth, Lanes: lanes})
	return machine.Build(64, lanes, func(i int) machine.Lane { return in.addressWith(indices.Lanes[i].SignExtend(indexWidth, 64)) }).Lanes
}

func gather(indexWidth int) func(*instr, elementType) {
	return func(in *instr, e elementType) {
		addresses := in.addresses(indexWidth, e.width)
		element := func(i int) machine.Lane { return in.Load(addresses[i], e.width, 1).Lanes[0] }
		if in.mask >= 0 {
			in.write(e.use, e.width, len(addresses), element)
		} else {
			old := in.source(thirdLast, e.use, e.width, len(addresses))
			signs := in.source(last, machine.Integer, e.width, len(addresses))
			in.write(e.use, e.width, len(addresses), func(i int) machine.Lane {
				if enabled := topBit(signs.Lanes[i], e.width); enabled != zeroLane {
					return machine.Select(enabled, element(i), old.Lanes[i], e.width)
				}
				return old.Lanes[i]
			})
		}
		in.clearMask(1)
	}
}

func scatter(indexWidth int) func(*instr, elementType) {
	return func(in *instr, e elementType) {
		addresses := in.addresses(indexWidth, e.width)
		data := in.source(last, e.use, e.width, len(addresses))
		in.setLayout(e.width, len(addresses))
		for i, address := range addresses {
			in.StoreIf(in.active(i), address, data.Lanes[i], e.width)
		}
		in.clearMask(0)
	}
}

// clearMask is how a gather or scatter shows that it has finished.
func (in *instr) clearMask(result int) {
	in.Write(result, machine.Mask, machine.Splat(1, in.Size(result), zeroLane))
	in.ClearAbove(result)
}
