package mir

import (
	"strconv"
	"strings"
)

// Access is one memory operand.
type Access struct {
	Load, Store                bool
	Volatile                   bool
	Ordered                    bool // volatile, or atomic beyond unordered
	Dereferenceable, Invariant bool
	Bits                       int    // 0 unless it is a plain scalar size
	Place                      string // %ir.p, %stack.2, constant-pool; empty if not given
}

// Accesses decodes the instruction's memory operands.
func (in *Instr) Accesses() []Access {
	var accesses []Access
	for text := range Split(in.Memory) {
		var a Access
		words := strings.Fields(strings.TrimSuffix(strings.TrimPrefix(text, "("), ")"))
		for i, word := range words {
			if word == "from" || word == "into" || word == "on" {
				a.Place = strings.TrimSuffix(words[min(i+1, len(words)-1)], ",")
				break
			}
			a.readWord(strings.TrimSuffix(word, ","))
		}
		accesses = append(accesses, a)
	}
	return accesses
}

func (a *Access) readWord(word string) {
	switch word {
	case "load":
		a.Load = true
	case "store":
		a.Store = true
	case "volatile":
		a.Volatile = true
		a.Ordered = true
	case "monotonic", "acquire", "release", "acq_rel", "seq_cst":
		a.Ordered = true
	case "dereferenceable":
		a.Dereferenceable = true
	case "invariant":
		a.Invariant = true
	default:
		if size, ok := strings.CutPrefix(word, "(s"); ok {
			a.Bits, _ = strconv.Atoi(strings.TrimSuffix(size, ")"))
		}
	}
}
