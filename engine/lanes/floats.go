package lanes

import (
	"slices"
	"strings"

	"foldstep/engine/harness"
	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
)

// floatsIn gives the width of each vector that holds floats, though a merge, a load or a slide takes it for
// integers. A register that the run also computes integers in is left out.
func floatsIn(events []harness.Event) map[string]int {
	floats, integers := map[string]int{}, map[string]bool{}
	isData := func(op run.Operand) bool { return op.Shape.Use <= machine.Float && len(op.Value.Lanes) > 1 }
	var moves []harness.Event
	for _, e := range events {
		if onlyMoves(e) {
			moves = append(moves, e)
			continue
		}
		for _, op := range e.Operands {
			if op.Shape.Use == machine.Float && isData(op) {
				floats[op.Name] = op.Value.Width
			} else if op.Shape.Use != machine.Raw {
				integers[op.Name] = true
			}
		}
	}
	for name := range integers {
		delete(floats, name)
	}
	for range 2 { // down to what reads the floats, then up to what feeds them
		for _, e := range moves {
			i := slices.IndexFunc(e.Operands, func(op run.Operand) bool { return isData(op) && floats[op.Name] != 0 })
			for _, op := range e.Operands {
				if i >= 0 && isData(op) && !integers[op.Name] && floats[op.Name] == 0 {
					floats[op.Name] = floats[e.Operands[i].Name]
				}
			}
		}
		slices.Reverse(moves)
	}
	return floats
}

func onlyMoves(e harness.Event) bool {
	moving := []string{"COPY", "PHI", "PseudoVMERGE_", "PseudoVMV_V_V", "PseudoVSLIDE", "PseudoVL",
		"PseudoVSE", "MVE_VPSEL", "MVE_VLDR", "MVE_VSTR"}
	return slices.ContainsFunc(moving, func(prefix string) bool { return strings.HasPrefix(e.Opcode, prefix) })
}
