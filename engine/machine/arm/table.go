package arm

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"foldstep/engine/target"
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

var opcodes = sync.OnceValue(func() map[string]opcode {
	all := map[string]opcode{}
	for name, run := range byName(dataRows(), multiplyRows(), longShiftRows(), memoryRows(), branchRows(), loopRows(), systemRows()) {
		all[name] = opcode{run: run, width: wordBits}
	}
	for name, run := range byName(scalarFloatRows()) {
		for letter, width := range map[string]int{"H": 16, "S": 32, "D": 64} {
			all[strings.Replace(name, "#", letter, 1)] = opcode{run: run, kind: "f", width: width}
		}
	}
	for name, run := range byName(floatMoveRows()) {
		all[name] = opcode{run: run, kind: "f", width: wordBits}
	}
	addVectorOpcodes(all)
	return all
})

// addVectorOpcodes looks each MVE opcode up by its mnemonic, with .f after it if its elements are floats.
func addVectorOpcodes(all map[string]opcode) {
	mnemonics := byName(integerRows(), shiftRows(), vectorFloatRows(), reductionRows(), permuteRows(), predicateRows(), vectorMemoryRows())
	parts := regexp.MustCompile(`^MVE_(V[A-Z]+(?:[24]\d)?)(?:v\d+)?(?:(\D*?)([isufp]?)(8|16|32|64))?(.*)$`)
	for _, name := range target.For(target.ARM).OpcodeNames() {
		part := parts.FindStringSubmatch(name)
		if part == nil {
			continue
		}
		mnemonic, o := part[1], opcode{kind: part[3], width: wordBits, form: part[2] + part[5]}
		if part[4] != "" {
			o.width, _ = strconv.Atoi(part[4])
		}
		if o.kind == "f" || o.kind == "p" {
			mnemonic += "." + o.kind
		}
		if o.run = mnemonics[mnemonic]; o.run != nil {
			all[name] = o
		}
	}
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
