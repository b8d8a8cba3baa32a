package abi

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/ir"
)

// x86 is the System V convention for x86-64, which fastcc follows too.
type x86 struct {
	Convention
	stack
	general  registers
	vectors  int // how many vector registers have been used
	most     int // how many there are
	isResult bool
}

var (
	x86Clobbered = slices.Concat(strings.Fields("$rax $rcx $rdx $rsi $rdi $eflags"), named("$r%d", 8, 11), named("$zmm%d", 0, 31), named("$k%d", 0, 7))
	x86Preserved = strings.Fields("$rbx $rbp $r12 $r13 $r14 $r15")
)

func newX86(c Convention, layout *Layout) (params, result placer) {
	layout.Clobbered, layout.Preserved = x86Clobbered, x86Preserved
	return &x86{Convention: c, general: strings.Fields("$rdi $rsi $rdx $rcx $r8 $r9"), most: 8},
		&x86{Convention: c, general: strings.Fields("$rax $rdx $rcx"), most: 4, isResult: true}
}

func (x *x86) place(p Param, variadic bool) (pieces []Piece, err error) {
	if p.ByValue > 0 {
		alignment, _ := strconv.Atoi(p.Attributes["align"])
		return []Piece{x.push(Piece{Size: 8 * p.ByValue}, p.ByValue, max(alignment, 8))}, nil
	}
	for _, m := range x.members(p.Type) {
		if m.IsVector() && m.Len == 1 && !m.Elem.IsInt(1) {
			m.Type = m.Elem
		}
		switch {
		case m.IsVector():
			more, err := x.placeVector(m, variadic)
			if err != nil {
				return nil, err
			}
			pieces = append(pieces, more...)
		case m.Kind == ir.FloatKind && m.size <= 64 && (!x.isResult || x.vectors < 2): // a third result is on the x87 stack
			pieces = append(pieces, x.inVectorRegister(m.part(0, m.size), 64))
		case m.Kind != ir.FloatKind && m.size > 0 && m.size <= 128:
			pieces = append(pieces, x.placeInteger(m, p)...)
		default:
			return nil, m.unsupported()
		}
	}
	return pieces, nil
}

func (x *x86) placeInteger(m member, p Param) (pieces []Piece) {
	width := 32
	if x.isResult {
		width = 8
	}
	words := (m.size + 63) / 64
	fits := words <= len(x.general)
	for n := range words {
		piece := m.part(n, 64)
		switch {
		case words == 1:
			piece = extended(piece, p, width)
		case n == 0 && !fits:
			x.size = roundUp(x.size, 16)
		}
		if !fits || !x.general.take(&piece) {
			piece = x.push(piece, 8, 8)
		}
		pieces = append(pieces, piece)
	}
	return pieces
}

func (x *x86) inVectorRegister(piece Piece, slotBits int) Piece {
	if x.vectors == x.most {
		return x.push(piece, slotBits/8, slotBits/8)
	}
	piece.Register = fmt.Sprint("$zmm", x.vectors)
	x.vectors++
	return piece
}

func (x *x86) placeVector(m member, variadic bool) (pieces []Piece, err error) {
	widest := x.widestVector()
	switch {
	case m.Elem.IsInt(1) && isPowerOfTwo(m.Len) && m.Len > 1 && 8*m.Len <= widest:
		elementBits := max(8, 128/m.Len)
		return within(x.inVectorRegister(Piece{}, m.Len*elementBits), m.widened(elementBits)), nil
	case !m.hasPlainElements(), m.size > widest && !isPowerOfTwo(m.Len), variadic && m.size > 128, !x.Subtarget.Has("sse2"):
		return nil, m.unsupported()
	}
	size := min(max(nextPowerOfTwo(m.size), 128), widest)
	for n := 0; n*size < m.size; n++ {
		pieces = append(pieces, x.inVectorRegister(m.part(n, size), size))
	}
	return pieces, nil
}

// widestVector is the size of the widest register that an argument may be in. With AVX-512, a function that prefers
// 256 bits keeps to them unless it says that it needs more.
func (x *x86) widestVector() int {
	sub := x.Subtarget
	preferred, prefers := sub.Attributes["prefer-vector-width"]
	prefersNarrow := prefers && preferred != "512" || !prefers && (sub.Has("prefer-256-bit") || sub.Has("prefer-128-bit"))
	needed, err := strconv.Atoi(sub.Attributes["min-legal-vector-width"])
	switch {
	case sub.Has("avx512f") && (!prefersNarrow || !sub.Has("avx512vl") || err != nil || needed > 256):
		return 512
	case sub.Has("avx"):
		return 256
	}
	return 128
}
