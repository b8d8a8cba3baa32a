// Package ir is a function of LLVM IR: its data, its text, the edits that rules
// make to it, and the analyses that they ask.
package ir

import (
	"fmt"
	"strconv"
	"strings"
)

// Kind is the family of a type.
type Kind uint8

// The kinds of type.
const (
	OpaqueKind Kind = iota // label, metadata, token, target(...), a struct whose body is not known
	VoidKind
	IntKind
	FloatKind
	PointerKind
	VectorKind
	ArrayKind
	StructKind
)

// Type is an IR type. It is never changed once made. Compare types with Equal.
type Type struct {
	Kind      Kind
	Bits      int     // of an integer or floating-point type
	Len       int     // an array's elements, or a vector's (minimum) lanes
	Scalable  bool    // the vector has vscale times Len lanes
	Elem      *Type   // of a vector or array
	Fields    []*Type // of a struct
	Packed    bool
	AddrSpace int
	text      string
}

// The types that most code needs.
var (
	Void   = &Type{Kind: VoidKind, text: "void"}
	I1     = &Type{Kind: IntKind, Bits: 1, text: "i1"}
	I8     = &Type{Kind: IntKind, Bits: 8, text: "i8"}
	I16    = &Type{Kind: IntKind, Bits: 16, text: "i16"}
	I32    = &Type{Kind: IntKind, Bits: 32, text: "i32"}
	I64    = &Type{Kind: IntKind, Bits: 64, text: "i64"}
	Half   = &Type{Kind: FloatKind, Bits: 16, text: "half"}
	BFloat = &Type{Kind: FloatKind, Bits: 16, text: "bfloat"}
	Float  = &Type{Kind: FloatKind, Bits: 32, text: "float"}
	Double = &Type{Kind: FloatKind, Bits: 64, text: "double"}
	FP80   = &Type{Kind: FloatKind, Bits: 80, text: "x86_fp80"}
	FP128  = &Type{Kind: FloatKind, Bits: 128, text: "fp128"}
	PPC128 = &Type{Kind: FloatKind, Bits: 128, text: "ppc_fp128"}
	Ptr    = &Type{Kind: PointerKind, text: "ptr"}
	Label  = &Type{text: "label"}
)

// IntType is the integer type of that width.
func IntType(bits int) *Type {
	for _, t := range [...]*Type{I32, I64, I8, I1, I16} {
		if t.Bits == bits {
			return t
		}
	}
	return &Type{Kind: IntKind, Bits: bits, text: "i" + strconv.Itoa(bits)}
}

// PointerType is a pointer into an address space.
func PointerType(space int) *Type {
	if space == 0 {
		return Ptr
	}
	return &Type{Kind: PointerKind, AddrSpace: space, text: fmt.Sprintf("ptr addrspace(%d)", space)}
}

// VectorType is a fixed or scalable vector.
func VectorType(lanes int, elem *Type, scalable bool) *Type {
	open := "<"
	if scalable {
		open = "<vscale x "
	}
	text := open + strconv.Itoa(lanes) + " x " + elem.text + ">"
	return &Type{Kind: VectorKind, Len: lanes, Elem: elem, Scalable: scalable, text: text}
}

// ArrayType is an array.
func ArrayType(length int, elem *Type) *Type {
	return &Type{Kind: ArrayKind, Len: length, Elem: elem, text: fmt.Sprintf("[%d x %s]", length, elem)}
}

// StructType is a struct with no name.
func StructType(fields []*Type, packed bool) *Type {
	text := "{}"
	if len(fields) > 0 {
		text = "{ " + joinWith(fields, (*Type).String) + " }"
	}
	if packed {
		text = "<" + text + ">"
	}
	return &Type{Kind: StructKind, Fields: fields, Packed: packed, text: text}
}

// OpaqueType is a type of which only the spelling is known.
func OpaqueType(text string) *Type { return &Type{text: text} }

// Named is the same type under a name such as %struct.point.
func (t *Type) Named(name string) *Type {
	named := *t
	named.text = name
	return &named
}

// String spells the type as LLVM does.
func (t *Type) String() string { return t.text }

// Equal reports whether two types of one module are the same.
func (t *Type) Equal(other *Type) bool { return t.text == other.text }

// IsInt reports whether t is the scalar integer type of that width.
func (t *Type) IsInt(bits int) bool { return t.Kind == IntKind && t.Bits == bits }

// IsVector reports whether t is a fixed or scalable vector.
func (t *Type) IsVector() bool { return t.Kind == VectorKind }

// Scalar is a vector's element type, and any other type itself.
func (t *Type) Scalar() *Type {
	if t.IsVector() {
		return t.Elem
	}
	return t
}

// WithScalar is a type of t's shape, made of another scalar.
func (t *Type) WithScalar(scalar *Type) *Type {
	if t.IsVector() {
		return VectorType(t.Len, scalar, t.Scalable)
	}
	return scalar
}

// Member is the type of an aggregate's part i, or nil if there is none.
func (t *Type) Member(i int) *Type {
	switch {
	case t.Kind == StructKind && i >= 0 && i < len(t.Fields):
		return t.Fields[i]
	case t.Kind == StructKind:
		return nil
	}
	return t.Elem
}

// Suffix spells a scalar or vector type within an intrinsic's name: nxv4f32.
func (t *Type) Suffix() string {
	switch {
	case t.IsVector() && t.Scalable:
		return fmt.Sprintf("nxv%d%s", t.Len, t.Elem.Suffix())
	case t.IsVector():
		return fmt.Sprintf("v%d%s", t.Len, t.Elem.Suffix())
	case t.Kind == PointerKind:
		return "p" + strconv.Itoa(t.AddrSpace)
	case t.Equal(BFloat):
		return "bf16"
	case t.Equal(PPC128):
		return "ppcf128"
	case t.Kind == FloatKind:
		return "f" + strconv.Itoa(t.Bits)
	}
	return t.text
}

func joinWith[T any](items []T, spell func(T) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = spell(item)
	}
	return strings.Join(words, ", ")
}

// IsAggregate reports whether the type is an array or a struct.
func (t *Type) IsAggregate() bool { return t.Kind == ArrayKind || t.Kind == StructKind }

// VectorTuple takes RISC-V's target("riscv.vector.tuple", <vscale x 16 x i8>, 2) apart. The type of a field is always of bytes.
func (t *Type) VectorTuple() (field *Type, fields int, ok bool) {
	if t.Kind != OpaqueKind || !strings.HasPrefix(t.text, `target("riscv.vector.tuple"`) {
		return nil, 0, false
	}
	var bytes int
	_, err := fmt.Sscanf(t.text, `target("riscv.vector.tuple", <vscale x %d x i8>, %d)`, &bytes, &fields)
	const maxRegisters, bytesInRegister = 8, 8
	if err != nil || bytes < 1 || bytes > maxRegisters*bytesInRegister || fields < 1 || fields > maxRegisters {
		return nil, 0, false
	}
	return VectorType(bytes, I8, true), fields, true
}
