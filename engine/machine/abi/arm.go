package abi

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/ir"
)

// arm is the AAPCS, with or without floats and vectors in their own registers.
type arm struct {
	Convention
	stack
	hard        bool
	next        int    // the next of r0 to r3
	usedSingles uint16 // a bit for each of s0 to s15
}

const armArgumentRegisters = 4

var (
	armClobbered = slices.Concat(named("$r%d", 0, 3, 12, 12), named("$q%d", 0, 3), strings.Fields("$lr $cpsr $vpr"))
	armPreserved = slices.Concat(named("$r%d", 4, 11), named("$d%d", 8, 15))
)

func newARM(c Convention, s Signature, layout *Layout) (params, result placer) {
	layout.Clobbered, layout.Preserved = armClobbered, armPreserved
	floatABI, stated := c.Subtarget.Flag("float-abi")
	hard := floatABI == "hard" || !stated && strings.HasSuffix(c.Subtarget.Triple, "hf")
	switch {
	case s.Variadic, ir.Has(s.Attributes, "arm_aapcscc"):
		hard = false
	case ir.Has(s.Attributes, "arm_aapcs_vfpcc"):
		hard = true
	case ir.Has(s.Attributes, "fastcc"):
		hard = c.Subtarget.Has("vfp2sp") || hard
	}
	hard = hard && c.Subtarget.Has("fpregs") && c.Subtarget.Attributes["use-soft-float"] != "true"
	return &arm{Convention: c, hard: hard}, &arm{Convention: c, hard: hard}
}

func (a *arm) place(p Param, _ bool) (pieces []Piece, err error) {
	if p.ByValue > 0 {
		alignment, _ := strconv.Atoi(p.Attributes["align"])
		return a.placeWords(member{size: 8 * p.ByValue}, alignment >= 8), nil
	}
	members := a.members(p.Type)
	if a.hard && len(members) > 1 && isHomogeneous(members) {
		return a.placeFloats(members, members[0].size), nil
	}
	for _, m := range members {
		switch {
		case m.IsVector():
			more, err := a.placeVector(m)
			if err != nil {
				return nil, err
			}
			pieces = append(pieces, more...)
		case m.size == 0 || m.size > 64:
			return nil, m.unsupported()
		case m.Kind == ir.FloatKind && a.hard:
			pieces = append(pieces, a.placeFloats([]member{m}, max(m.size, 32))...)
		case m.size <= 32:
			pieces = append(pieces, extended(a.placeWords(m, false)[0], p, 32))
		default:
			pieces = append(pieces, a.placeWords(m, true)...)
		}
	}
	return pieces, nil
}

// isHomogeneous holds for up to four floats, doubles or full vectors of one size, which stay together.
func isHomogeneous(members []member) bool {
	return len(members) <= 4 && !slices.ContainsFunc(members, func(m member) bool {
		isFloat := m.Kind == ir.FloatKind && m.size >= 32 && m.size <= 64
		return m.size != members[0].size || !isFloat && (!m.IsVector() || m.size != 128)
	})
}

// placeWords fills the core registers, and goes on in memory.
func (a *arm) placeWords(m member, aligned bool) (pieces []Piece) {
	if a.size > 0 && a.next+(m.size+31)/32 > armArgumentRegisters { // once there is an argument in memory, none is split
		a.next = armArgumentRegisters
	}
	if aligned {
		a.next = roundUp(a.next, 2)
	}
	if aligned && a.next == armArgumentRegisters {
		a.size = roundUp(a.size, 8)
	}
	for n := 0; 32*n < m.size; n++ {
		piece := m.part(n, 32)
		if a.next < armArgumentRegisters {
			piece.Register = fmt.Sprint("$r", a.next)
			a.next++
		} else {
			piece = a.push(piece, 4, 4)
		}
		pieces = append(pieces, piece)
	}
	return pieces
}

// placeFloats gives the members the first free run of registers of a size. If there is none, no later one gets a register.
func (a *arm) placeFloats(members []member, registerBits int) (pieces []Piece) {
	each := registerBits / 32
	first, run := 0, 1<<(each*len(members))-1
	for run<<first < 1<<16 && int(a.usedSingles)&(run<<first) != 0 {
		first += each
	}
	fits := run<<first < 1<<16
	a.usedSingles |= uint16(run << first)
	for i, m := range members {
		piece := m.part(0, m.size)
		if fits {
			piece.Register = fmt.Sprint(map[int]string{32: "$s", 64: "$d", 128: "$q"}[registerBits], first/each+i)
		} else {
			a.usedSingles = 1<<16 - 1
			piece = a.push(piece, registerBits/8, min(registerBits/8, 8))
		}
		pieces = append(pieces, piece)
	}
	return pieces
}

// placeVector follows MVE, whose one size is 128 bits: narrow integers are widened, and a long vector is split.
func (a *arm) placeVector(m member) (pieces []Piece, err error) {
	const size = 128
	isPromoted := m.size < size && m.Elem.Kind != ir.FloatKind
	switch {
	case !a.Subtarget.Has("mve"), !m.hasPlainElements(), !isPowerOfTwo(m.Len), m.size < size && !a.hard:
		return nil, m.unsupported()
	case isPromoted:
		return within(a.placeFloats([]member{m}, size)[0], m.widened(size/m.Len)), nil
	}
	for low := 0; low < m.size; low += size {
		part := member{m.Type, m.low + low, min(size, m.size)}
		if a.hard {
			pieces = append(pieces, a.placeFloats([]member{part}, size)...)
		} else {
			pieces = append(pieces, a.placeWords(part, true)...)
		}
	}
	return pieces, nil
}
