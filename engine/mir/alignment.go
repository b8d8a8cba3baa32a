package mir

import (
	"strconv"
	"strings"

	"foldstep/engine/lazy"
)

var (
	accessSize      = lazy.Regexp(`(?:load|store) \((?:<(\d+) x )?[sif](\d+)>?\)`)
	accessAlignment = lazy.Regexp(`, align (\d+)`)
)

// StatedAlignment reads the size and the alignment, in bytes, of a single memory operand as LLVM
// prints it for an instruction or a node. Both are 0 if there are several, or the size is not fixed.
func StatedAlignment(operand string) (size, alignment int) {
	found := accessSize().FindStringSubmatch(operand)
	if found == nil || strings.Contains(operand, "), (") {
		return 0, 0
	}
	lanes, _ := strconv.Atoi(found[1])
	bits, _ := strconv.Atoi(found[2])
	size = max(lanes, 1) * bits / 8
	alignment = size // which is not printed if it is the size
	if stated := accessAlignment().FindStringSubmatch(operand); stated != nil {
		alignment, _ = strconv.Atoi(stated[1])
	}
	return size, alignment
}
