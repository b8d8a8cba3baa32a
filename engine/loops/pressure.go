package loops

import (
	"cmp"
	"maps"
	"slices"

	"foldstep/engine/ir"
)

// Pressure says why a loop spills. It counts the values of the optimised IR, which the back end may add to or reorder.
type Pressure struct {
	Class Class `json:"class"`
	// Values is the most that are live at once, and Needed the registers that they take.
	Values    int `json:"values"`
	Needed    int `json:"needed"`
	Registers int `json:"registers"` // that there are; across a call, that it preserves
	// Callee is set if the values are those that live across a call, because too few registers survive it.
	Callee string `json:"callee,omitzero"`
	// Invariant is how many of the values are computed before the loop. Hoisted is set if the optimiser moved some there.
	Invariant int  `json:"invariant,omitzero"`
	Hoisted   bool `json:"hoisted,omitzero"`
	// Passing is how many of the values only code after the loop needs. They are counted only if the loop's own would fit.
	Passing int `json:"passing,omitzero"`
	// FittingLMUL is the largest LMUL at which the values would fit, on RISC-V.
	FittingLMUL string `json:"fittingLMUL,omitzero"`
}

// Class is a kind of register.
type Class string

// The classes.
const (
	IntegerClass Class = "integer"
	FloatClass   Class = "floating-point"
	VectorClass  Class = "vector"
)

// MostlyHoisted reports whether hoisting is what made so many values live at once.
func (p *Pressure) MostlyHoisted() bool {
	return p.Hoisted && p.Passing == 0 && 2*p.Invariant >= p.Values
}

// Explains reports whether the values of the IR are enough to account for the spills.
func (p *Pressure) Explains() bool { return p.Needed > p.Registers }

// pressure finds the point in a loop at which the live values are furthest beyond the registers. It is nil for a target whose registers are not known.
func (f *function) pressure(l *ir.Cycle, loop *Loop) *Pressure {
	file := f.set.registers(f.Subtarget)
	if file.integer.count == 0 {
		return nil
	}
	worst := f.worstPoint(l, loop, file, newLiveness(l.Blocks, l.Contains))
	if !worst.Explains() {
		if f.liveness == nil {
			f.liveness = newLiveness(f.IR.Blocks, func(*ir.Block) bool { return true })
		}
		worst = f.worstPoint(l, loop, file, f.liveness)
	}
	if worst.Class == VectorClass && !l.HasVectors() {
		worst.Class = FloatClass // in vector registers
	}
	if worst.Class == VectorClass && worst.Callee == "" && worst.Explains() {
		worst.FittingLMUL = fittingLMUL(loop.Width.LMUL, worst)
	}
	return worst
}

func (f *function) worstPoint(l *ir.Cycle, loop *Loop, file registerFile, within *liveness) *Pressure {
	classes := f.spilledClasses(loop, file)
	var worst *Pressure
	var worstLive valueSet
	for _, b := range l.Blocks {
		within.walkUp(b, func(in *ir.Instr, live valueSet) {
			for _, class := range classes {
				p := file.measure(class, l, live, in, f.calleeAt(in, loop))
				if worst == nil || p.Needed-p.Registers > worst.Needed-worst.Registers {
					worst, worstLive = &p, maps.Clone(live)
				}
			}
		})
	}
	used := valueSet{}
	for in := range ir.InstrsOf(l.Blocks) {
		used[in] = true
		for _, use := range in.Operands {
			used.add(use.Value)
		}
	}
	for v := range worstLive {
		if class, _ := file.classOf(v.Type()); class == worst.Class && !used[v] {
			worst.Passing++
			worst.Invariant--
			delete(worstLive, v)
		}
	}
	worst.Hoisted = f.Optimised && f.holdsHoisted(l, worstLive, file, worst.Class)
	return worst
}

// spilledClasses lists the classes that the loop's spills may be of. Only a vector's can be told by its instruction on every target.
func (f *function) spilledClasses(loop *Loop, file registerFile) []Class {
	var vectors, scalars bool
	for _, in := range loop.Code {
		if in.Spill || in.Reload {
			vectors = vectors || f.set.vector.matches(in)
			scalars = scalars || !f.set.vector.matches(in)
		}
	}
	switch {
	case !scalars:
		return []Class{VectorClass}
	case vectors || file.sharedFloats:
		return []Class{IntegerClass, FloatClass, VectorClass}
	}
	return []Class{IntegerClass, FloatClass}
}

// calleeAt names the function that the assembly calls for an instruction, which may be a library routine for a division. It is empty if there is none.
func (f *function) calleeAt(in *ir.Instr, loop *Loop) string {
	switch {
	case loop.Cost.Calls == nil:
		return ""
	case in.Callee != nil && in.Intrinsic() == "" && !IsInlineAssembly(in):
		return cmp.Or(in.CalleeName(), indirectCallee)
	}
	place := f.placeOf(in)
	for _, machine := range loop.Code {
		if place.Line > 0 && machine.Place.same(place) && f.set.call.matches(machine) {
			return calleeOf(machine)
		}
	}
	return ""
}

// measure counts the values of one class that are live after an instruction.
func (file registerFile) measure(class Class, l *ir.Cycle, live valueSet, after *ir.Instr, callee string) Pressure {
	registers := map[Class]registerClass{IntegerClass: file.integer, FloatClass: file.float, VectorClass: file.vector}[class]
	p := Pressure{Class: class, Registers: registers.count, Callee: callee}
	if callee != "" {
		p.Registers = registers.preserved
	}
	if registers.count == 0 {
		p.Registers = 1 << 10 // the target has no such class, so it is never the worst
	}
	for v := range live {
		of, size := file.classOf(v.Type())
		if of != class || callee != "" && v == ir.Value(after) {
			continue
		}
		p.Values++
		p.Needed += size
		if in, computed := v.(*ir.Instr); !computed || !l.Contains(in.Block) {
			p.Invariant++
		}
	}
	return p
}

// classOf gives the class of the registers that a value takes, and how many. Conditions and masks are not counted.
func (file registerFile) classOf(t *ir.Type) (class Class, size int) {
	switch {
	case t.Scalar().Bits == 1:
	case t.IsVector():
		const pointerBits = 64
		registerBits := file.fixedBits
		if t.Scalable {
			registerBits = file.vectorBits
		}
		return VectorClass, max(1, t.Len*cmp.Or(t.Elem.Bits, pointerBits)/max(1, registerBits))
	case t.Kind == ir.FloatKind && file.sharedFloats:
		return VectorClass, 1
	case t.Kind == ir.FloatKind:
		return FloatClass, 1
	case t.Kind == ir.IntKind, t.Kind == ir.PointerKind:
		return IntegerClass, 1
	}
	return "", 0
}

// holdsHoisted reports whether a live value of the class stands above the loop without a location, as a pass leaves what it hoists.
func (f *function) holdsHoisted(l *ir.Cycle, live valueSet, file registerFile, class Class) bool {
	for v := range live {
		of, _ := file.classOf(v.Type())
		if in, computed := v.(*ir.Instr); computed && of == class && in.Op != ir.Phi && !l.Contains(in.Block) && f.placeOf(in).Line == 0 {
			return true
		}
	}
	return false
}

// fittingLMUL halves the register groups until the values fit beside a mask in v0. It is empty if they do not at m1.
func fittingLMUL(lmul string, p *Pressure) string {
	needed := p.Needed
	for i := slices.Index(groupSizes, lmul) - 1; i >= slices.Index(groupSizes, "m1"); i-- {
		needed = max(p.Values, (needed+1)/2)
		if needed < p.Registers {
			return groupSizes[i]
		}
	}
	return ""
}
