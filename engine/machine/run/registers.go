package run

import (
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/mir"
)

var undefined = machine.Lane{Kind: machine.Undefined}

// Locate finds a register by its name, sigil included.
func (m *Machine) Locate(name string) (Location, bool) {
	if !strings.HasPrefix(name, "%") {
		return m.Target.Physical(name)
	}
	size := m.Target.ClassBits(m.Function.Register(name).Class)
	if size == 0 {
		size = m.State.Regs[name].Size()
	}
	return Whole(size, name), size > 0
}

// locateOperand is Locate, narrowed to the operand's subregister.
func (m *Machine) locateOperand(op mir.Operand) (Location, bool) {
	if op.Reg == nil {
		return Location{}, false
	}
	at, known := m.Locate(op.Reg.Name)
	if !known || op.SubReg == "" {
		return at, known
	}
	low, size, known := m.Target.SubRegister(op.SubReg)
	if !known || low+size > at.Size {
		return at, false
	}
	return at.Part(low, size), true
}

// Register returns all of a register, taking it from the inputs if need be. It is empty if the name is not known.
func (m *Machine) Register(name string) machine.Vector {
	at, known := m.Locate(name)
	if !known {
		return machine.Vector{}
	}
	return m.fetch(at, rawShape(at.Size))
}

// SetRegister writes a register from its lowest bit on, and reports whether the name is known.
func (m *Machine) SetRegister(name string, v machine.Vector) bool {
	at, known := m.Locate(name)
	if known {
		m.store(at, v)
	}
	return known
}

// Cells returns the keys of State.Regs that hold the registers, having given each a value: what machine.Compare needs.
func (m *Machine) Cells(names ...string) (cells []string) {
	for _, name := range names {
		if at, known := m.Locate(name); known {
			m.Register(name)
			cells = append(cells, at.Cells...)
		}
	}
	return cells
}

func rawShape(size int) machine.Shape {
	width := min(size&-size, 64)
	return machine.Shape{Use: machine.Raw, Width: width, Lanes: size / max(width, 1)}
}

// fetch returns the bits at a location, in the lanes that they were written in.
func (m *Machine) fetch(at Location, shape machine.Shape) machine.Vector {
	var v machine.Vector
	if len(at.Cells) == 1 {
		v = m.cell(at.Cells[0], at.CellBits, shape)
	} else {
		parts := make([]machine.Vector, len(at.Cells))
		for i, name := range at.Cells {
			parts[i] = m.cell(name, at.CellBits, shape)
		}
		v = machine.Concat(parts...)
	}
	return v.Slice(at.Low, at.Size)
}

func (m *Machine) cell(name string, size int, shape machine.Shape) machine.Vector {
	if v, wired := m.Target.Wired[name]; wired {
		return v
	}
	v, written := m.State.Regs[name]
	switch {
	case written:
	case m.Target.Initial[name].Width != 0:
		v = m.Target.Initial[name]
	case name == m.Target.StackPointer:
		v = machine.Values(size, machine.StackPointer)
	default:
		v = m.input(name, fit(shape, size))
	}
	v = v.Slice(0, size)
	if !written {
		m.State.Regs[name] = v
	}
	return v
}

func (m *Machine) input(name string, shape machine.Shape) machine.Vector {
	switch {
	case m.Inputs != nil:
		return m.Inputs(name, shape)
	case shape.Use == machine.Control:
		return machine.Splat(shape.Width, shape.Lanes, machine.Of(0))
	}
	return machine.Splat(shape.Width, shape.Lanes, undefined)
}

// fit stretches or cuts a reader's shape to the size of a cell.
func fit(shape machine.Shape, size int) machine.Shape {
	if shape.Width > size || shape.Lanes == 1 && size <= 64 && shape.Use != machine.Float {
		shape.Width = size
	}
	shape.Lanes = size / shape.Width
	return shape
}

// store writes as much of the location as v reaches.
func (m *Machine) store(at Location, v machine.Vector) {
	end := at.Low + min(v.Size(), at.Size)
	for i, name := range at.Cells {
		base := i * at.CellBits
		low, high := max(base, at.Low), min(base+at.CellBits, end)
		if _, wired := m.Target.Wired[name]; wired || low >= high {
			continue
		}
		part := v.Slice(low-at.Low, high-low)
		if at.Alone {
			part = part.Slice(0, at.CellBits)
		} else if part.Size() < at.CellBits {
			part = m.cell(name, at.CellBits, rawShape(at.CellBits)).Insert(low-base, part)
		}
		m.State.Regs[name] = part
	}
}

func filled(size int, lane machine.Lane) machine.Vector {
	shape := rawShape(size)
	return machine.Splat(shape.Width, shape.Lanes, lane)
}
