package harness

import (
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/fpenv"
	"foldstep/engine/machine/run"
	"foldstep/engine/machine/ssa"
)

// The evaluators of IR and of graphs keep no record of what they do. These methods write one.

// addValue adds an operand or a result. Its use is that of its type, unless the reader knows better.
func (e *Event) addValue(name string, shape machine.Shape, use machine.Use, written bool, v machine.Vector) {
	if use != machine.Raw && shape.Use == machine.Integer {
		shape.Use = use
	}
	e.Operands = append(e.Operands, run.Operand{Name: name, Written: written, Shape: shape, Value: v})
}

func (e *Event) layOut(title string, shape machine.Shape, l ssa.Layout) {
	e.Layout = run.Layout{Width: shape.Width, Lanes: shape.Lanes, VL: shape.Lanes, Title: title}
	if l.Lanes == shape.Lanes {
		e.Layout.VL, e.Layout.Mask = l.VL, l.Mask
	}
}

func (e *Event) addEnvironment(state *machine.State) {
	if image, used := state.Regs[fpenv.Cell]; used && strings.Contains(e.Opcode, "fpenv") {
		e.addValue(fpenv.Cell, machine.Shape{Use: machine.Control}, machine.Raw, setsEnvironment(e.Opcode), image)
	}
}
