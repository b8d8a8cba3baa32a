package lanes

import (
	"strings"

	"foldstep/engine/harness"
	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
)

// partsInUse gives each of x86's vector and mask registers as the run last wrote it or, failing that, first read it:
// $xmm0 of floats, say, where the machine has 512 bits of $zmm0.
func (b *builder) partsInUse(r *harness.Run) map[string]rowData {
	parts := map[string]rowData{}
	for _, e := range r.Events {
		for _, op := range e.Operands {
			cell := strings.NewReplacer("$xmm", "$zmm", "$ymm", "$zmm").Replace(op.Name)
			if _, met := parts[cell]; op.Shape.Use != machine.Raw && (op.Written || !met) && isX86Vector(cell, op) {
				parts[cell] = b.operand(op, e.Layout)
			} else if op.Written {
				delete(parts, cell)
			}
		}
	}
	return parts
}

func isX86Vector(cell string, op run.Operand) bool {
	return strings.HasPrefix(cell, "$zmm") || strings.HasPrefix(cell, "$k") && op.Shape.Use == machine.Mask
}
