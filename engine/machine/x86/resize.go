package x86

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

// resizeOps are the instructions that change the width of integer elements.
func resizeOps() table {
	t := table{
		"PACKSSWB": pack(16, clampSigned), "PACKSSDW": pack(32, clampSigned),
		"PACKUSWB": pack(16, clampPositive), "PACKUSDW": pack(32, clampPositive),
		"PMOVMSKB": ints(8).run(collectSigns), "MOVMSKPS": singles.run(collectSigns), "MOVMSKPD": doubles.run(collectSigns),
	}
	for first, from := range widths() {
		t["PMOV"+first+"2M"] = ints(from).run(collectSigns)
		t["PMOVM2"+first] = func(in *instr) {
			bits := in.source(last, machine.Mask, 1, in.lanes(from))
			in.fill(machine.Integer, from, func(i int) machine.Lane { return bits.Lanes[i].SignExtend(1, from) })
		}
		for second, to := range widths() {
			for kind, by := range map[string]resizer{
				"ZX": machine.Lane.ZeroExtend, "SX": machine.Lane.SignExtend, "": truncate, "S": clampSigned, "US": clampUnsigned,
			} {
				t["PMOV"+kind+first+second] = resize(from, to, by)
			}
		}
	}
	return t
}

type resizer func(lane machine.Lane, from, to int) machine.Lane

func truncate(lane machine.Lane, _, to int) machine.Lane { return lane.Field(0, to) }

func clamping(fromSigned, toSigned bool) resizer {
	return func(lane machine.Lane, from, to int) machine.Lane {
		bits, _ := integer.Extend(lane.Bits, from, fromSigned).Clamp(to, toSigned)
		return machine.Derive(bits, lane)
	}
}

var clampSigned, clampUnsigned, clampPositive = clamping(true, true), clamping(false, false), clamping(true, false)

func resize(from, to int, by resizer) func(*instr) {
	return func(in *instr) {
		a := in.source(last, machine.Integer, from, in.lanes(max(from, to)))
		in.write(machine.Integer, to, len(a.Lanes), func(i int) machine.Lane { return by(a.Lanes[i], from, to) })
	}
}

// pack narrows a block of the first source and then one of the second, block by block.
func pack(from int, by resizer) func(*instr) {
	return func(in *instr) {
		a, b := in.pair(machine.Integer, from, in.lanes(from), false)
		n := blockBits / from
		in.fill(machine.Integer, from/2, func(i int) machine.Lane {
			source := [...]machine.Vector{a, b}[i/n%2]
			return by(source.Lanes[i/(2*n)*n+i%n], from, from/2)
		})
	}
}

// collectSigns gathers the sign bits in a mask or a general register.
func collectSigns(in *instr, e elementType) {
	a := in.vectorSource(last, e.use, e.width)
	signs := machine.Build(1, len(a.Lanes), func(i int) machine.Lane { return topBit(a.Lanes[i], e.width) })
	in.setLayout(e.width, len(a.Lanes))
	if isMask(in.resultClass()) {
		in.writeResult(machine.Mask, signs)
	} else {
		in.put(signs.Field(0, len(a.Lanes)).ZeroExtend(len(a.Lanes), 32), 32)
	}
}
