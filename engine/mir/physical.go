package mir

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/target"
)

// Overlaps reports whether two physical registers share any bits.
func (r *Register) Overlaps(other *Register) bool {
	return r != nil && other != nil && (r == other || r.fn.Target.Overlap(r.Physical, other.Physical))
}

// ReadsPart reports whether an operand reads any part of a physical register.
func (in *Instr) ReadsPart(r *Register) bool { return in.anyOverlap(r, Def, 0) }

// WritesPart reports whether an operand writes any part of a physical register. A call's mask does not count.
func (in *Instr) WritesPart(r *Register) bool { return in.anyOverlap(r, Def, Def) }

// anyOverlap looks at the operands whose flags, among those asked about, are as wanted.
func (in *Instr) anyOverlap(r *Register, asked, wanted Flag) bool {
	for i := range in.Operands {
		if op := &in.Operands[i]; op.Flags&asked == wanted && op.Reg.Overlaps(r) {
			return true
		}
	}
	return false
}

// Mask is the lanes of the register that are live.
func (l LiveIn) Mask() target.Lanes {
	if l.Lanes == "" {
		return target.AllLanes
	}
	mask, err := strconv.ParseUint(strings.Trim(l.Lanes, ": "), 0, 64)
	if err != nil {
		return target.AllLanes
	}
	return target.Lanes(mask)
}

// ListsLiveIn reports whether exactly r, with whatever lanes, is among the block's live-ins.
func (b *Block) ListsLiveIn(r *Register) bool {
	return slices.ContainsFunc(b.LiveIns, func(l LiveIn) bool { return l.Reg == r })
}

// savedRegisters maps each register that the prologue saves to whether the epilogue restores it.
func (f *Function) savedRegisters() map[*Register]bool {
	saved := map[*Register]bool{}
	for _, objects := range []map[int]StackObject{f.Frame.Fixed, f.Frame.Objects} {
		for _, object := range objects {
			if object.Saves != nil && f.Frame.CalleeSavedKnown {
				saved[object.Saves] = object.Restored
			}
		}
	}
	return saved
}

// calleeSaved lists the registers that the caller expects back; none before the prologue exists.
func (f *Function) calleeSaved() []*Register {
	switch {
	case !f.Frame.CalleeSavedKnown:
		return nil
	case f.Frame.CalleeSaved != nil:
		return f.Frame.CalleeSaved
	}
	var list []*Register
	for number, r := range f.Target.Registers() {
		if r.CalleeSaved {
			list = append(list, f.PhysicalRegister(target.Reg(number)))
		}
	}
	return list
}

// preservedBy lists the registers that a call's mask keeps: csr_aapcs, or CustomRegMask($r4,$r5).
func (f *Function) preservedBy(mask Operand) []target.Reg {
	names, custom := strings.CutPrefix(mask.Text, "CustomRegMask(")
	if !custom {
		preserved, _ := f.Target.Preserved(mask.Text)
		return preserved
	}
	var preserved []target.Reg
	for name := range strings.SplitSeq(names, ",") {
		if r, known := f.Target.Reg(strings.Trim(name, "$ )")); known {
			preserved = append(preserved, r)
		}
	}
	return preserved
}
