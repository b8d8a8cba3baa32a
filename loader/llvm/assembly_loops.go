package llvm

import (
	"strings"

	"foldstep/engine/trace"
)

// loopMarker numbers the loops of one function's assembly. It goes by the comments that
// LLVM puts on each block of a loop: "=>This Inner Loop Header: Depth=2", "in Loop: Header=BB0_3 Depth=2".
type loopMarker struct {
	numbers map[string]int // by the header's label, without its prefix: "0_3"
	label   *trace.Line    // of the block being read
	block   string
}

// see takes the comment on a line of the assembly, and the listing's last line after it was read.
func (m *loopMarker) see(comment string, last *trace.Line) {
	if last != m.label && last.Opcode == "" && strings.HasSuffix(last.Text, ":") {
		m.label = last
		_, m.block, _ = strings.Cut(strings.TrimSuffix(last.Text, ":"), "BB")
	}
	if m.label == nil {
		return
	}
	if _, header, inLoop := strings.Cut(comment, "in Loop: Header=BB"); inLoop {
		header, _, _ = strings.Cut(header, " ")
		m.label.Loop = m.number(header)
	} else if strings.Contains(comment, "Loop Header: Depth=") {
		m.label.Loop = m.number(m.block)
	}
	last.Loop = m.label.Loop
}

func (m *loopMarker) number(header string) int {
	if m.numbers == nil {
		m.numbers = map[string]int{}
	}
	if m.numbers[header] == 0 {
		m.numbers[header] = len(m.numbers) + 1
	}
	return m.numbers[header]
}
