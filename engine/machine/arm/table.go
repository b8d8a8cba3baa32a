package arm

import (
	"strconv"
	"strings"
	"sync"

	"foldstep/engine/lazy"
)

// semantics is what an instruction does, once its condition has passed.
type semantics func(*step)

// rows gives semantics to names. A key is a list of names, with braces as in a shell.
type rows map[string]semantics

// opcode is an instruction's semantics and what its name says.
type opcode struct {
	run   semantics
	kind  string // of its elements: i, s, u, f, or empty
	width int    // of its elements
	form  string // the rest of an MVE name: MVE_VMLADAVaxs16 has the form ax
}

func (o opcode) signed() bool { return o.kind == "s" }

func (o opcode) has(form string) bool { return strings.Contains(o.form, form) }

// The tables are made when first needed: building them all takes longer than checking a small loop.
var (
	integerTable = sync.OnceValue(func() rows {
		return byName(dataRows(), multiplyRows(), longShiftRows(), memoryRows(), branchRows(), loopRows(), systemRows())
	})
	floatTable = sync.OnceValue(func() map[string]opcode {
		all := map[string]opcode{}
		for name, run := range byName(scalarFloatRows()) {
			for letter, width := range map[string]int{"H": 16, "S": 32, "D": 64} {
				all[strings.Replace(name, "#", letter, 1)] = opcode{run: run, kind: "f", width: width}
			}
		}
		for name, run := range byName(floatMoveRows()) {
			all[name] = opcode{run: run, kind: "f", width: wordBits}
		}
		return all
	})
	mnemonicTable = sync.OnceValue(func() rows {
		return byName(integerRows(), shiftRows(), vectorFloatRows(), reductionRows(), permuteRows(), predicateRows(), vectorMemoryRows())
	})
	vectorName = lazy.Regexp(`^MVE_(V[A-Z]+(?:[24]\d)?)(?:v\d+)?(?:(\D*?)([isufp]?)(8|16|32|64))?(.*)$`)
	decoded    sync.Map // opcodes, by name
)

// lookUp gives an opcode without semantics if the name is not covered.
func lookUp(name string) opcode {
	o, met := decoded.Load(name)
	if !met {
		o, _ = decoded.LoadOrStore(name, decode(name))
	}
	return o.(opcode)
}

func decode(name string) opcode {
	if o := decodeVector(name); o.run != nil {
		return o
	}
	if run := integerTable()[name]; run != nil {
		return opcode{run: run, width: wordBits}
	}
	return floatTable()[name]
}

// decodeVector looks an MVE opcode up by its mnemonic, with .f after it if its elements are floats.
func decodeVector(name string) opcode {
	if !strings.HasPrefix(name, "MVE_V") {
		return opcode{}
	}
	part := vectorName().FindStringSubmatch(name)
	if part == nil {
		return opcode{}
	}
	mnemonic := part[1]
	o := opcode{kind: part[3], width: wordBits, form: part[2] + part[5]}
	if part[4] != "" {
		o.width, _ = strconv.Atoi(part[4])
	}
	if o.kind == "f" || o.kind == "p" {
		mnemonic += "." + o.kind
	}
	o.run = mnemonicTable()[mnemonic]
	return o
}

func byName(tables ...rows) rows {
	all := rows{}
	for _, table := range tables {
		for names, run := range table {
			for _, name := range expand(names) {
				all[name] = run
			}
		}
	}
	return all
}

// expand turns "a{b,c} d" into ab, ac and d.
func expand(list string) (names []string) {
	for word := range strings.FieldsSeq(list) {
		before, rest, braced := strings.Cut(word, "{")
		if !braced {
			names = append(names, word)
			continue
		}
		choices, after, _ := strings.Cut(rest, "}")
		for choice := range strings.SplitSeq(choices, ",") {
			names = append(names, expand(before+choice+after)...)
		}
	}
	return names
}
