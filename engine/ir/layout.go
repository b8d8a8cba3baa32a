package ir

import (
	"math/bits"
	"strconv"
	"strings"

	"foldstep/engine/target"
)

// Layout is a data layout: the sizes and alignments of types, in bytes. Those
// of a scalable vector are for a vscale of 1.
type Layout struct {
	BigEndian   bool
	PointerBits int
	StackAlign  int // 0 if not stated
	// abi holds the stated alignments by their letter and width: i64, f80, v128, p0.
	abi, preferred map[string]int
}

// NewLayout reads a datalayout string. An empty one stands for the triple's own.
func NewLayout(spec string, settings target.Settings) *Layout {
	if spec == "" {
		spec = settings.DataLayout()
	}
	l := &Layout{PointerBits: 64, abi: map[string]int{}, preferred: map[string]int{}}
	for part := range strings.SplitSeq("i1:8-i8:8-i16:16-i32:32-i64:32:64-p:64:64-a:8:64-"+spec, "-") {
		l.read(part)
	}
	return l
}

func (l *Layout) read(part string) {
	fields := strings.Split(part, ":")
	number := func(i int) int {
		n, _ := strconv.ParseUint(fields[min(i, len(fields)-1)], 10, 16)
		return int(n)
	}
	switch name := fields[0]; {
	case name == "E":
		l.BigEndian = true
	case strings.HasPrefix(name, "S"):
		fields[0] = name[1:]
		l.StackAlign = number(0) / 8
	case (name == "p" || name == "p0") && number(1) > 0:
		l.PointerBits = number(1)
		l.abi["p"] = max(1, number(2)/8)
		l.preferred["p"] = max(1, number(3)/8)
	case len(fields) > 1:
		l.abi[name] = max(1, number(1)/8)
		l.preferred[name] = max(1, number(2)/8)
	}
}

// Bits is the size of a scalar or vector, without padding.
func (l *Layout) Bits(t *Type) int {
	switch t.Kind {
	case PointerKind:
		return l.PointerBits
	case VectorKind:
		return t.Len * l.Bits(t.Elem)
	case ArrayKind, StructKind:
		return 8 * l.Size(t)
	}
	return t.Bits
}

// StoreSize is the number of bytes that a store of the type may write.
func (l *Layout) StoreSize(t *Type) int { return (l.Bits(t) + 7) / 8 }

// Size is the distance between neighbours in an array of the type.
func (l *Layout) Size(t *Type) int {
	switch t.Kind {
	case ArrayKind:
		return t.Len * l.Size(t.Elem)
	case StructKind:
		return roundUp(l.Offset(t, len(t.Fields)), l.Align(t))
	}
	return roundUp(l.StoreSize(t), l.Align(t))
}

// Offset is where a struct's field starts; for one past the last, where that ends.
func (l *Layout) Offset(t *Type, field int) int {
	offset := 0
	for i, member := range t.Fields {
		if !t.Packed {
			offset = roundUp(offset, l.Align(member))
		}
		if i == field {
			break
		}
		offset += l.Size(member)
	}
	return offset
}

// Align is the alignment that the ABI demands of a type.
func (l *Layout) Align(t *Type) int { return l.align(t, l.abi) }

// PreferredAlign is the alignment that an alloca gets if it states none.
func (l *Layout) PreferredAlign(t *Type) int { return l.align(t, l.preferred) }

func (l *Layout) align(t *Type, stated map[string]int) int {
	letter := "f"
	switch t.Kind {
	case PointerKind:
		return stated["p"]
	case IntKind:
		return intAlign(t.Bits, stated)
	case ArrayKind:
		return l.align(t.Elem, stated)
	case StructKind:
		if t.Packed {
			return 1
		}
		align := stated["a"]
		for _, field := range t.Fields {
			align = max(align, l.Align(field))
		}
		return align
	case VectorKind:
		letter = "v"
	}
	if align, ok := stated[letter+strconv.Itoa(l.Bits(t))]; ok {
		return align
	}
	return 1 << bits.Len(uint(max(1, l.StoreSize(t))-1))
}

// intAlign is that of the narrowest stated integer that is as wide, or else of the widest.
func intAlign(width int, stated map[string]int) int {
	align := 1
	for _, size := range [...]int{1, 8, 16, 32, 64, 128, 256} {
		if known, ok := stated["i"+strconv.Itoa(size)]; ok {
			align = known
			if size >= width {
				break
			}
		}
	}
	return align
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }
