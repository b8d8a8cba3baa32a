package riscv

import (
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
)

func floatOps() vectorTable {
	t := vectorTable{
		"VFRSUB": floatwise(reversed((*float.Env).Sub), 1), "VFRDIV": floatwise(reversed((*float.Env).Div), 1),
		"VFWADD": floatwise((*float.Env).Add, 2), "VFWSUB": floatwise((*float.Env).Sub, 2), "VFWMUL": floatwise((*float.Env).Mul, 2),
		"VFCVT": conversion(1, 1), "VFWCVT": conversion(2, 1), "VFNCVT": conversion(1, 2),
		"VFSQRT":  eachFloat(machine.Float, (*fpu).sqrt),
		"VFCLASS": eachFloat(machine.Integer, func(_ *fpu, f float.Format, a machine.Lane) machine.Lane { return classify(f, a) }),
		"VFROUND": roundQuietly,
	}
	for name, op := range sharedFloatOps() {
		t["V"+name] = floatwise(op, 1)
	}
	for name, op := range signInjections() {
		t["V"+name] = func(v *vector) {
			a, b := v.source(0, machine.Float, v.sew), v.source(1, machine.Float, v.sew)
			v.fill(machine.Float, v.sew, func(i int) machine.Lane { return op(a.Lanes[i], b.Lanes[i], v.sew) })
		}
	}
	for name, how := range fusions() {
		accumulating := strings.NewReplacer("FM", "M", "FN", "N", "ADD", "ACC", "SUB", "SAC").Replace(name)
		t["V"+name] = fused(how, multiplies, 1)
		t["VF"+accumulating] = fused(how, accumulates, 1)
		t["VFW"+accumulating] = fused(how, accumulates, 2)
	}
	for name, holds := range map[string]float.Order{
		"VMFEQ": float.Equal, "VMFLT": float.Less, "VMFLE": float.Less | float.Equal,
		"VMFNE": float.Less | float.Greater | float.Unordered, "VMFGT": float.Greater, "VMFGE": float.Greater | float.Equal,
	} {
		t[name] = floatComparison(ordered(holds))
	}
	return t
}

func reversed(op floatOp) floatOp {
	return func(e *float.Env, f float.Format, a, b uint64) uint64 { return op(e, f, b, a) }
}

// format returns the format of a width, having stopped the run if there is none.
func (v *vector) format(width int) float.Format {
	f, exists := float.OfWidth(width)
	if !exists {
		v.Stop(machine.Haltf(machine.UndefinedBehaviour, "there is no floating-point type of %d bits", width))
	}
	return f
}

// floats is source for floating-point elements.
func (v *vector) floats(n, width int) machine.Vector {
	v.format(width)
	return v.source(n, machine.Float, width)
}

// widened returns element i of a source, converted if it is narrower than the width.
func (v *vector) widened(source machine.Vector, i, width int) machine.Lane {
	if source.Width == width {
		return source.Lanes[i]
	}
	return v.fpu.convert(number{width: width, isFloat: true}, number{width: source.Width, isFloat: true}, source.Lanes[i])
}

// floatwise works at a multiple of SEW.
func floatwise(op floatOp, factor int) func(*vector) {
	return func(v *vector) {
		width := factor * v.sew
		a := v.floats(0, v.firstWidth())
		b := v.floats(1, v.sew)
		f := v.format(width)
		v.fill(machine.Float, width, func(i int) machine.Lane { return v.fpu.binary(op, f, v.widened(a, i, width), v.widened(b, i, width)) })
	}
}

func eachFloat(use machine.Use, op func(*fpu, float.Format, machine.Lane) machine.Lane) func(*vector) {
	return func(v *vector) {
		a, f := v.floats(0, v.sew), v.format(v.sew)
		v.fill(use, v.sew, func(i int) machine.Lane { return op(&v.fpu, f, a.Lanes[i]) })
	}
}

func floatComparison(op floatOp) func(*vector) {
	return func(v *vector) {
		a := v.floats(0, v.sew)
		b := v.floats(1, v.sew)
		f := v.format(v.sew)
		v.fill(machine.Mask, 1, func(i int) machine.Lane { return v.fpu.binary(op, f, a.Lanes[i], b.Lanes[i]) })
	}
}

func fused(how fusion, role destinationRole, factor int) func(*vector) {
	return func(v *vector) {
		width := factor * v.sew
		a, b, addend := v.terms(role, machine.Float, width)
		v.format(v.sew)
		f := v.format(width)
		v.fill(machine.Float, width, func(i int) machine.Lane {
			return v.fpu.fuse(how, f, v.widened(a, i, width), v.widened(b, i, width), addend.Lanes[i])
		})
	}
}

// conversion takes the widths as multiples of SEW, and the rest from a form such as RTZ_XU_F_W.
func conversion(toFactor, fromFactor int) func(*vector) {
	return func(v *vector) {
		words := strings.Split(v.form, "_")
		if mode, fixed := map[string]float.Mode{"RTZ": float.TowardZero, "ROD": float.ToOdd}[words[0]]; fixed {
			v.fpu.mode = machine.Of(uint64(mode))
			words = words[1:]
		}
		to, from := v.number(words[0], toFactor), v.number(words[1], fromFactor)
		a := v.source(0, from.use(), from.width)
		v.fill(to.use(), to.width, func(i int) machine.Lane { return v.fpu.convert(to, from, a.Lanes[i]) })
	}
}

func (v *vector) number(letters string, factor int) number {
	n := number{width: factor * v.sew, isFloat: letters == "F", signed: letters == "X"}
	if n.isFloat {
		v.format(n.width)
	}
	return n
}

// roundQuietly is LLVM's pseudo for a conversion to an integer and back, with the flags put back afterwards.
func roundQuietly(v *vector) {
	var u fpu
	u.roundBy(v.instr, dynamicRounding)
	whole, fraction := v.number("X", 1), v.number("F", 1)
	a := v.floats(0, v.sew)
	v.fill(machine.Float, v.sew, func(i int) machine.Lane { return u.convert(fraction, whole, u.convert(whole, fraction, a.Lanes[i])) })
}
