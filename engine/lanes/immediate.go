package lanes

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// decodeShuffle spells what an instruction's immediate picks, as LLVM's comments do: "xmm0[0],xmm1[1,3],zero".
// It is empty if the instruction is not a shuffle of registers by an immediate.
//
// It asks the machine, which runs the instruction on lanes that are all different.
func decodeShuffle(t *run.Target, in *mir.Instr, nameOf func(register string) string) string {
	explicit := in.Explicit()
	if in.Desc == nil || in.Desc.Vector != nil || in.Desc.MVE != nil || in.Is(target.MayLoad|target.MayStore|target.Call|target.Branch) ||
		len(explicit) < 3 || explicit[len(explicit)-1].Kind != mir.Immediate {
		return ""
	}
	var data [variations][]inputLanes
	var results [variations]Row
	for n := range variations {
		inputs := func(name string, shape machine.Shape) machine.Vector {
			return randomLanes(name, uint64(n), shape.Width, shape.Lanes)
		}
		step := run.New(t, in.Block.Function, machine.NewState(0), inputs).Execute(in)
		for _, op := range step.Operands {
			switch {
			case op.Shape.Use == machine.Mask || op.Shape.Use == machine.Control:
				return ""
			case op.Written:
				results[n] = new(builder).row(rowData{Vector: op.Value}, 1)
			case op.Value.Width%8 == 0:
				data[n] = append(data[n], inputLanes{name: nameOf(op.Name), Vector: op.Value})
			}
		}
		if !step.Covered || len(results[n].Cells) < 2 || len(data[n]) != len(data[0]) {
			return ""
		}
	}
	return spellPicks(results, fingerprints(data))
}

func spellPicks(results [variations]Row, origins map[fingerprint]byteOrigin) string {
	var text strings.Builder
	size, open := results[0].Width/8, "" // open names the register whose list of lanes is not closed yet
	for i := range results[0].Cells {
		origin, isCopy := originOf(results, i, origins)
		if open != "" && origin.name != open {
			text.WriteString("]")
		}
		if i > 0 {
			text.WriteString(",")
		}
		switch {
		case isCopy && origin.offset%size == 0 && origin.name == open:
			fmt.Fprint(&text, origin.offset/size)
		case isCopy && origin.offset%size == 0:
			fmt.Fprintf(&text, "%s[%d", origin.name, origin.offset/size)
		case !slices.ContainsFunc(results[:], func(row Row) bool { return row.Cells[i].bits != 0 }):
			text.WriteString("zero")
		default:
			return ""
		}
		open = origin.name
	}
	if open != "" {
		text.WriteString("]")
	}
	return text.String()
}
