package riscv

import (
	"maps"
	"strings"
	"sync"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// vector is a vector pseudo that is being executed.
type vector struct {
	instr
	facts          *target.Vector
	form           string // what follows the name's first part: VV, WX, VIM
	config         config
	sew, vlmax, vl int
	mask           machine.Vector // empty if the instruction takes none
	sources        []int          // the operands between the passthru and the mask
	enabled        machine.Lane   // the mask bit of the current element
	fpu            fpu
	saturated      machine.Lane
}

// vectorTable holds instructions by their base name (VMV_X_S), or by its first part (VADD) for all forms.
type vectorTable map[string]func(*vector)

var vectorOps = sync.OnceValue(func() vectorTable {
	all := vectorTable{}
	for _, part := range []vectorTable{integerOps(), fixedPointOps(), floatOps(), reductions(), maskOps(), permutations(), vectorMemory()} {
		maps.Copy(all, part)
	}
	return all
})

// vectorOp returns the meaning of a vector pseudo, or nil.
func vectorOp(op *target.Opcode) func(*vector) {
	// The ALT forms work on bfloat16, and the Q forms on 8-bit floats.
	if op.Vector == nil || strings.Contains(op.Name, "_ALT") || strings.HasSuffix(op.Vector.Base, "_Q") {
		return nil
	}
	if meaning, covered := vectorOps()[op.Vector.Base]; covered {
		return meaning
	}
	stem, _, _ := strings.Cut(strings.TrimPrefix(op.Name, "Pseudo"), "_")
	return vectorOps()[stem]
}

func (in instr) executeVector(op func(*vector)) {
	v := &vector{instr: in, facts: in.Instr.Desc.Vector}
	_, v.form, _ = strings.Cut(v.facts.Base, "_")
	if !v.configure() {
		return
	}
	v.findSources()
	if v.facts.Mask >= 0 {
		v.mask = v.Read(v.facts.Mask, machine.Shape{Use: machine.Mask, Width: 1, Lanes: v.vlmax})
	}
	v.Layout = run.Layout{Width: v.sew, Lanes: v.vlmax, VL: v.vl, Mask: v.mask, Title: v.config.title(v.masked())}
	v.fpu.enabled = &v.enabled
	v.enabled = machine.Of(1)
	if v.facts.Rounding >= 0 && !v.facts.FixedPoint {
		v.fpu.round(in, v.facts.Rounding)
	}
	op(v)
	v.raise(fflags, v.fpu.flags, v.Instr.MayRaise())
	v.raise(vxsat, v.saturated, v.mentions(vxsat, mir.Def))
}

func (v *vector) findSources() {
	first, end := max(v.Instr.Desc.Results, v.facts.Passthru+1), v.facts.SEW
	if strings.HasSuffix(v.Instr.Opcode, "_TIED") {
		first = v.facts.Passthru
	}
	for _, i := range []int{v.facts.Mask, v.facts.Rounding, v.facts.VL} {
		if i >= 0 {
			end = min(end, i)
		}
	}
	for i := first; i < end; i++ {
		v.sources = append(v.sources, i)
	}
}

// masked reports whether the mask switches elements off. For a merge or a carry it is only data.
func (v *vector) masked() bool { return strings.Contains(v.Instr.Opcode, "_MASK") }

// active is 1 if element i of the body takes part.
func (v *vector) active(i int) machine.Lane {
	if !v.masked() {
		return machine.Of(1)
	}
	return v.mask.Lanes[i].WithRole(machine.Active)
}

// source returns the nth source as VLMAX elements. A scalar or an immediate stands in every element.
func (v *vector) source(n int, use machine.Use, width int) machine.Vector {
	i := v.sources[n]
	switch class := v.Instr.Desc.Operands[i].Class; {
	case isVector(class):
		return v.Read(i, machine.Shape{Use: use, Width: v.legal(width), Lanes: v.vlmax})
	case isFloat(class):
		return machine.Splat(width, v.vlmax, v.Scalar(i, use, v.legal(width)))
	}
	return machine.Splat(width, v.vlmax, signed(v.x(i, use), v.XLEN, width))
}

// legal returns the width of an element, having stopped the run if there is no such width.
func (v *vector) legal(width int) int {
	if width > 64 || width < 8 && width != 1 {
		v.Stop(machine.Haltf(machine.UndefinedBehaviour, "there are no elements of %d bits", width))
		return 64
	}
	return width
}

// result is what an instruction puts into its destination.
type result struct {
	use        machine.Use
	width      int
	start, end int                             // the elements that it computes; those before start stay as they are
	unmasked   bool                            // the mask chose the inputs, and has no say in the result
	fields     int                             // of a segment; 0 is 1
	element    func(field, i int) machine.Lane // called in order, and not for an element that is switched off
}

// fill writes the usual result: one element for each active one of the body.
func (v *vector) fill(use machine.Use, width int, element func(i int) machine.Lane) {
	v.write(v.body(use, width, element))
}

func (v *vector) body(use machine.Use, width int, element func(i int) machine.Lane) result {
	return result{use: use, width: width, end: v.vl, element: func(_, i int) machine.Lane { return element(i) }}
}

// write sets the whole destination, with the passthru and the policies deciding what is not computed.
func (v *vector) write(r result) {
	r.width = v.legal(r.width)
	r.fields = max(r.fields, 1)
	perField := v.Size(0) / r.width / r.fields
	if r.end > perField {
		v.Stop(machine.Haltf(machine.UndefinedBehaviour, "%d elements of %d bits do not fit in %s", r.end, r.width, v.Operand(0)))
	}
	if v.Halt != nil || perField == 0 {
		return
	}
	old := v.passthru(r.use, r.width, perField*r.fields)
	v.Write(0, r.use, machine.Build(r.width, perField*r.fields, func(n int) machine.Lane {
		return v.element(&r, n/perField, n%perField, old.Lane(n))
	}))
}

// passthru reads the destination's old contents.
func (v *vector) passthru(use machine.Use, width, lanes int) machine.Vector {
	if v.facts.Passthru < 0 {
		return machine.Vector{}
	}
	return v.Read(v.facts.Passthru, machine.Shape{Use: use, Width: width, Lanes: lanes})
}

func (v *vector) element(r *result, field, i int, old machine.Lane) machine.Lane {
	switch {
	case v.vl == 0 && (i < r.end || v.follows(vtype)):
		// A vl of 0 touches nothing. But until it has inserted vsetvli, LLVM feels free to change an agnostic tail even then.
		return old.WithRole(machine.Tail)
	case i >= r.end: // the tail of a mask is agnostic whatever the policy
		return leave(old, r.width, r.width == 1 || v.config.policy&mir.TailAgnostic != 0).WithRole(machine.Tail)
	case i < r.start:
		return old.WithRole(machine.MaskedOff)
	case r.unmasked:
		return r.element(field, i).WithRole(machine.Active)
	}
	v.enabled = v.active(i)
	off := leave(old, r.width, v.config.policy&mir.MaskAgnostic != 0)
	if v.enabled == machine.Of(0) {
		return off.WithRole(machine.MaskedOff)
	}
	return machine.Select(v.enabled, r.element(field, i), off, r.width).WithRole(machine.Active)
}

// leave returns an element that is not computed. The manual lets an agnostic one keep its value or
// become all ones, and LLVM takes it for undefined.
func leave(old machine.Lane, width int, agnostic bool) machine.Lane {
	if agnostic {
		return machine.DerivePartial(^uint64(0), 0, width, machine.Lane{Kind: machine.Undefined})
	}
	return old
}
