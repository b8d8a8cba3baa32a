package x86

import (
	"slices"

	"foldstep/engine/machine"
)

// compressOps are the instructions that pack the elements that a mask picks, and that spread them out again.
func compressOps() table {
	return byType{"COMPRESS": compress, "PCOMPRESS": compress, "EXPAND": expand, "PEXPAND": expand}.table()
}

// activeElements lists the elements that the mask enables. If the mask is uncertain, so is every place in the result.
func (in *instr) activeElements(lanes int) (active []int, uncertainty machine.Lane) {
	for i := range lanes {
		uncertainty = machine.Derive(0, uncertainty, in.active(i))
		if in.active(i).Bits != 0 {
			active = append(active, i)
		}
	}
	return active, uncertainty
}

func compress(in *instr, e elementType) {
	lanes := in.lanes(e.width)
	source := in.vectorSource(last, e.use, e.width)
	in.setLayout(e.width, lanes)
	active, uncertainty := in.activeElements(lanes)
	packed := machine.Build(e.width, len(active), func(i int) machine.Lane { return source.Lanes[active[i]] })
	if in.Instr.Desc.Results == 0 {
		if in.Need(uncertainty, "the mask") && len(active) > 0 {
			in.Store(in.address(), packed)
		}
		return
	}
	rest := machine.Splat(e.width, lanes, zeroLane)
	if in.merge >= 0 && !in.zeroing {
		rest = in.Read(in.merge, machine.Shape{Use: e.use, Width: e.width, Lanes: lanes})
	}
	in.writeResult(e.use, machine.Build(e.width, lanes, func(i int) machine.Lane {
		if i >= len(active) {
			return asUncertainAs(uncertainty, rest.Lanes[i]).WithRole(machine.MaskedOff)
		}
		return asUncertainAs(uncertainty, packed.Lanes[i]).WithRole(machine.Active)
	}))
}

func expand(in *instr, e elementType) {
	lanes := in.lanes(e.width)
	in.setLayout(e.width, lanes)
	active, uncertainty := in.activeElements(lanes)
	var source machine.Vector
	switch {
	case in.memory < 0:
		source = in.vectorSource(last, e.use, e.width)
	case len(active) > 0: // it reads no more than it needs
		source = in.Load(in.address(), e.width, len(active))
	}
	in.fill(e.use, e.width, func(i int) machine.Lane { return asUncertainAs(uncertainty, source.Lane(slices.Index(active, i))) })
}

func asUncertainAs(uncertainty, lane machine.Lane) machine.Lane {
	if uncertainty.Known() {
		return lane
	}
	return machine.Derive(lane.Bits, lane, uncertainty)
}
