package dump

import (
	"strings"

	"foldstep/engine/lazy"
	"foldstep/engine/trace"
)

// Operation is a line's opcode, or for a call of an intrinsic its name.
func Operation(line *trace.Line) string {
	if _, callee, found := strings.Cut(line.Text, " @llvm."); found && line.Opcode == "call" {
		name, _, _ := strings.Cut(callee, "(")
		return "llvm." + name
	}
	return line.Opcode
}

// IsLabel holds for a line that starts a block.
func IsLabel(line *trace.Line) bool { return !strings.HasPrefix(line.Text, " ") }

// Size is the number of instructions.
func Size(code *trace.Listing) (instructions int) {
	for _, line := range code.Lines {
		if line.Opcode != "" {
			instructions++
		}
	}
	return instructions
}

// WithoutTypes drops the prefix and the overloaded types from the name of an intrinsic: llvm.smin.v4i32 becomes smin.
func WithoutTypes(operation string) string {
	name, isIntrinsic := strings.CutPrefix(operation, "llvm.")
	for isIntrinsic {
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 || !overloadedType().MatchString(name[dot+1:]) {
			break
		}
		name = name[:dot]
	}
	return name
}

var overloadedType = lazy.Regexp(`^((nx)?v\d+)?(i|f|bf|p)\d+$`)
