package dag

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/dag"
)

// readMemory reads details such as <(volatile load (s16) from %ir.p), zext from i16, <post-inc>>.
// It is nil for a node whose details hold no memory operand.
func readMemory(n *dag.Node) *dag.Memory {
	if !strings.HasPrefix(n.Details, "<(") {
		return nil
	}
	text := strings.TrimSuffix(n.Details[1:], ">")
	end, _ := scanTo(text, ',')
	m := &dag.Memory{Operand: text[:end]}
	size := readAccess(m)
	switch {
	case n.Op == dag.Load:
		m.Type = n.Type()
	case n.Op == dag.Store && len(n.Operands) > 1:
		m.Type = n.Operands[1].Type()
	case size > 0:
		m.Type = dag.Integer(size)
	}
	for remark := range strings.SplitSeq(text[end:], ", ") {
		if extension, t, found := strings.Cut(remark, " from "); found {
			m.Extension = extension
			m.Type = dag.Type(t)
		}
		// "as" is not LLVM's: foldstep's probe adds it for an fpenv node.
		for _, prefix := range []string{"trunc to ", "as "} {
			if t, found := strings.CutPrefix(remark, prefix); found {
				m.Type = dag.Type(t)
			}
		}
		m.Indexed = m.Indexed || strings.HasPrefix(remark, "<pre-") || strings.HasPrefix(remark, "<post-")
	}
	return m
}

// readAccess reads the words in front of the address, and returns the size in bits if it is stated.
func readAccess(m *dag.Memory) (size int) {
	for word := range strings.FieldsSeq(m.Operand) {
		word = strings.Trim(word, "(),")
		switch {
		case word == "from", word == "into", word == "on":
			return size
		case word == "volatile":
			m.Volatile = true
		case word == "unordered":
			m.Atomic = true
		case slices.Contains([]string{"monotonic", "acquire", "release", "acq_rel", "seq_cst"}, word):
			m.Atomic = true
			m.Ordered = true
		case strings.HasPrefix(word, "s") && isNumber(word[1:]):
			size, _ = strconv.Atoi(word[1:])
		}
	}
	return size
}

// inferEnvironmentType gives an fpenv node the memory type that LLVM does not print.
// In a fresh graph it is that of the integer which passes through the node's slot.
func inferEnvironmentType(n *dag.Node) {
	for use := range n.Address().Uses() {
		if m := use.User.Memory; m != nil && m.Type.IsInteger() && !m.Type.IsVector() {
			n.Memory.Type = m.Type
			return
		}
	}
}
