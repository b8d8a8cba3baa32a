package abi

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/ir"
)

// riscv is the standard convention with its vector extension, and LLVM's fastcc, which has more registers.
type riscv struct {
	Convention
	stack
	xlen, flen       int
	general, floats  registers
	usedVectors      uint32 // a bit for each of v0 to v31
	fast, oddGeneral bool
}

var (
	riscvClobbered = slices.Concat(named("$x%d", 1, 1, 5, 7, 10, 17, 28, 31), named("$f%d_d", 0, 7, 10, 17, 28, 31),
		named("$v%d", 0, 0, 8, 23), strings.Fields("$vl $vtype $vxrm"))
	riscvPreserved       = named("$x%d", 8, 9, 18, 27)
	riscvPreservedVector = named("$v%d", 1, 7, 24, 31)
)

func newRISCV(c Convention, s Signature, layout *Layout) (params, result placer) {
	p := &riscv{Convention: c, xlen: c.Data.PointerBits, flen: floatArgumentBits(c), general: named("$x%d", 10, 17), floats: named("$f%d_d", 10, 17)}
	r := *p
	r.general, r.floats = r.general[:2], r.floats[:2]
	if ir.Has(s.Attributes, "fastcc") {
		p.fast = true
		p.general = named("$x%d", 10, 17, 28, 31)
		p.floats = named("$f%d_d", 10, 17, 0, 7, 28, 31)
		p.flen = floatRegisterBits(c)
	}
	layout.Clobbered, layout.Preserved = riscvClobbered, riscvPreserved
	if r.flen > 0 {
		layout.Preserved = slices.Concat(layout.Preserved, named("$f%d_"+map[int]string{32: "f", 64: "d"}[r.flen], 8, 9, 18, 27))
	}
	if ir.Has(s.Attributes, "riscv_vector_cc") {
		layout.Preserved = slices.Concat(layout.Preserved, riscvPreservedVector)
	} else if !hasVector(s) { // with one, whether they are kept depends on the release
		layout.Clobbered = slices.Concat(layout.Clobbered, riscvPreservedVector)
	}
	return p, &r
}

func hasVector(s Signature) bool {
	return s.Result.Type.IsVector() || slices.ContainsFunc(s.Params, func(p Param) bool { return p.Type.IsVector() })
}

func floatRegisterBits(c Convention) int {
	switch {
	case c.Subtarget.Has("d"):
		return 64
	case c.Subtarget.Has("f"):
		return 32
	}
	return 0
}

// floatArgumentBits is the size of the widest float that goes in a floating-point register.
func floatArgumentBits(c Convention) int {
	abi, stated := c.Subtarget.Flag("target-abi")
	switch {
	case strings.HasSuffix(abi, "d"), !stated && c.Subtarget.Has("d"):
		return 64
	case strings.HasSuffix(abi, "f"), !stated && c.Subtarget.Has("f"):
		return 32
	}
	return 0
}

func (r *riscv) place(p Param, variadic bool) (pieces []Piece, err error) {
	if p.ByValue > 0 {
		return nil, &Unsupported{"byval"}
	}
	for _, m := range r.members(p.Type) {
		piece := m.part(0, m.size)
		switch {
		case m.IsVector():
			more, err := r.placeVector(m)
			if err != nil {
				return nil, err
			}
			pieces = append(pieces, more...)
		case m.size == 0 || m.size > 2*r.xlen:
			return nil, m.unsupported()
		case m.Kind == ir.FloatKind && m.size <= r.flen && !variadic && r.floats.take(&piece):
			pieces = append(pieces, piece)
		case m.size <= r.xlen:
			pieces = append(pieces, r.placeWord(extended(piece, p, r.xlen), m))
		default:
			pieces = append(pieces, r.placePair(m, variadic)...)
		}
	}
	return pieces, nil
}

func (r *riscv) placeWord(piece Piece, m member) Piece {
	slot := r.xlen / 8
	if r.general.take(&piece) {
		r.oddGeneral = !r.oddGeneral
		return piece
	}
	if r.fast && m.Kind == ir.FloatKind {
		slot = piece.Size / 8
	}
	return r.push(piece, slot, slot)
}

// placePair starts a variadic value in an even register, and aligns one that is wholly on the stack.
func (r *riscv) placePair(m member, variadic bool) []Piece {
	if variadic && r.oddGeneral && len(r.general) > 0 {
		r.placeWord(Piece{}, m)
	}
	if len(r.general) == 0 && !r.fast {
		r.size = roundUp(r.size, 2*r.xlen/8)
	}
	return []Piece{r.placeWord(m.part(0, r.xlen), m), r.placeWord(m.part(1, r.xlen), m)}
}

// placeVector gives the first mask v0, and all else the first free group from v8 to v23. A fixed
// vector is at the start of the least group that holds it at the least VLEN.
func (r *riscv) placeVector(m member) (pieces []Piece, err error) {
	const largestGroup = 8
	isMask, least := m.Elem.IsInt(1), r.Subtarget.MinVLEN
	registerBits := least
	if m.Scalable {
		registerBits = r.VLEN
	}
	group := nextPowerOfTwo((m.size + registerBits - 1) / max(registerBits, 1))
	switch {
	case least == 0, !r.hasVectorsOf(m.Elem), isMask && m.size > registerBits, group > largestGroup && !isPowerOfTwo(m.Len):
		return nil, m.unsupported()
	case isMask && r.usedVectors&1 == 0:
		r.usedVectors |= 1
		return []Piece{{Register: "$v0", Low: m.low, Size: m.size}}, nil
	}
	group = min(group, largestGroup)
	for n := 0; n*group*registerBits < m.size; n++ {
		piece := m.part(n, group*registerBits)
		piece.Register = r.takeGroup(group)
		if piece.Register == "" {
			return nil, &Unsupported{"a vector that is passed in memory"}
		}
		pieces = append(pieces, piece)
	}
	return pieces, nil
}

func (r *riscv) hasVectorsOf(element *ir.Type) bool {
	feature := map[string]string{
		"i1": "zve32x", "i8": "zve32x", "i16": "zve32x", "i32": "zve32x", "i64": "zve64x", "ptr": "zve" + strconv.Itoa(r.xlen) + "x",
		"half": "zvfhmin", "bfloat": "zvfbfmin", "float": "zve32f", "double": "zve64d",
	}[element.String()]
	return r.Subtarget.Has(feature)
}

func (r *riscv) takeGroup(size int) string {
	for first := 8; first < 24; first += size {
		group := uint32(1<<size-1) << first
		if r.usedVectors&group != 0 {
			continue
		}
		r.usedVectors |= group
		if size == 1 {
			return fmt.Sprint("$v", first)
		}
		return fmt.Sprintf("$v%dm%d", first, size)
	}
	return ""
}
