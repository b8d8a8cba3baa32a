package harness

import (
	"fmt"
	"slices"

	"foldstep/engine/lazy"
	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
)

// x86 loads and stores a whole vector with any opcode, whatever its elements are. They are told from what is done with them.

var wholeMove = lazy.Regexp(`^V?MOV(DQ[AU]|[AU]P[SD]|NT)`)

func movesWhole(e Event) bool {
	return len(e.Accesses) > 0 && e.Layout.Mask.Width == 0 && wholeMove().MatchString(e.Opcode)
}

func isVectorData(op run.Operand) bool {
	return (op.Shape.Use == machine.Integer || op.Shape.Use == machine.Float) && len(op.Value.Lanes) > 1
}

// learnFromUses gives a buffer the width in which what comes from it is first read, or what goes to it was made.
func (p *profile) learnFromUses(events []Event) {
	loadedFrom, madeIn := map[string]uint64{}, map[string]int{}
	settle := func(buffer uint64, width int) {
		if p.buffers[buffer].Width == 0 && width != 0 {
			p.buffers[buffer] = machine.Shape{Use: machine.Integer, Width: width, Lanes: 1}
		}
	}
	for _, e := range events {
		for _, op := range e.Operands {
			switch buffer, loaded := loadedFrom[op.Name]; {
			case !isVectorData(op):
			case movesWhole(e) && op.Written:
				loadedFrom[op.Name], madeIn[op.Name] = e.Accesses[0].Address/BufferSize, 0
			case movesWhole(e):
				settle(e.Accesses[0].Address/BufferSize, madeIn[op.Name])
			case op.Written:
				madeIn[op.Name] = op.Shape.Width
				delete(loadedFrom, op.Name)
			case loaded:
				settle(buffer, op.Shape.Width)
			}
		}
	}
}

// retype shows such a move in the elements of its buffer.
func (p *profile) retype(e *Event) {
	element := p.elementAt(e.Accesses[0].Address)
	e.Operands = slices.Clone(e.Operands)
	for i, op := range e.Operands {
		if isVectorData(op) {
			op.Value = op.Value.As(element.Width)
			op.Shape = machine.Shape{Use: element.Use, Width: element.Width, Lanes: len(op.Value.Lanes)}
			e.Operands[i] = op
		}
	}
	lanes := e.Layout.Lanes * e.Layout.Width / element.Width
	e.Layout = run.Layout{Width: element.Width, Lanes: lanes, VL: lanes, Title: fmt.Sprintf("%d × %d bits", lanes, element.Width)}
}
