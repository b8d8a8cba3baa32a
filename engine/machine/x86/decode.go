package x86

import (
	"maps"
	"regexp"
	"strings"
	"sync"

	"foldstep/engine/machine/run"
	"foldstep/engine/target"
)

// table holds instructions by their mnemonic as LLVM spells it, without the V of the VEX and EVEX encodings.
type table map[string]func(*instr)

func mergeTables(parts ...table) table {
	all := table{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	return all
}

var (
	generalOps = sync.OnceValue(func() table { return mergeTables(moves(), arithmetic(), shifts(), bitOps(), control(), maskOps()) })
	vectorOps  = sync.OnceValue(func() table {
		return mergeTables(vectorMoves(), packedIntegers(), resizeOps(), shuffles(), permutations(), floatOps(), conversions(), horizontalOps(), compressOps())
	})
	// An opcode's name is a mnemonic, a vector length, a letter for each operand, and a variant.
	opcodeName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(.+?)(Y|Z128|Z256|Z)?([rmk][rmkibz]*)(\d*|CL)(?:_Int|_alt|_NOREX|_DB)?$`)
	})
)

// memoryOperands is how many operands an address takes: base, scale, index, displacement and segment.
const memoryOperands = 5

// form is what an opcode's name and descriptor say about it. An operand index is -1 if there is no such operand.
type form struct {
	execute            func(*instr)
	vex                bool // it clears what lies above its result
	length             int  // of its vectors, in bits
	zeroing, broadcast bool
	suffix             string // of the name: the width of a source, or where a shift count is
	sources            []int
	memory, mask       int
	merge              int // the operand whose elements stand where the mask is clear
	imm                int // of a vector instruction; a general one has it among its sources
}

var forms sync.Map // *target.Opcode to *form

// Covers reports whether the package gives an opcode a meaning. Direct calls, returns and generic opcodes are the runner's.
func Covers(op *target.Opcode) bool { return formOf(op).execute != nil }

func execute(s *run.Step) bool {
	f := formOf(s.Instr.Desc)
	if f.execute != nil {
		f.execute(&instr{Step: s, form: f})
	}
	return f.execute != nil
}

func formOf(op *target.Opcode) *form {
	if f, decoded := forms.Load(op); decoded {
		return f.(*form)
	}
	f := &form{length: 128, memory: -1, mask: -1, merge: -1, imm: -1}
	f.placeOperands(op, f.readName(op.Name))
	if f.broadcast && f.memory < 0 { // there the b is a rounding mode of the instruction's own
		f.execute = nil
	}
	forms.Store(op, f)
	return f
}

// readName finds the instruction's meaning, and reports whether it is a vector one.
func (f *form) readName(name string) (isVector bool) {
	if op, listed := generalOps()[name]; listed { // nil leaves out one form of a mnemonic
		f.execute = op
		return false
	}
	f.execute = vectorOps()[name]
	if f.execute != nil {
		return true
	}
	parts := opcodeName().FindStringSubmatch(name)
	if parts == nil {
		return false
	}
	mnemonic, letters := parts[1], parts[3]
	f.length = map[string]int{"": 128, "Z128": 128, "Y": 256, "Z256": 256, "Z": 512}[parts[2]]
	f.zeroing = strings.Contains(letters, "z")
	f.broadcast = strings.Contains(letters, "b")
	f.suffix = parts[4]
	f.execute = generalOps()[mnemonic]
	if f.execute != nil {
		return false
	}
	mnemonic, f.vex = strings.CutPrefix(mnemonic, "V")
	f.execute = vectorOps()[mnemonic]
	return true
}

func (f *form) placeOperands(op *target.Opcode, isVector bool) {
	className := func(i int) string {
		if i >= len(op.Operands) || op.Operands[i].Class == nil {
			return ""
		}
		return op.Operands[i].Class.Name
	}
	for i := op.Results; i < len(op.Operands); i++ {
		if op.Operands[i].TiedTo == 0 {
			f.merge = i
		}
		switch {
		case className(i+memoryOperands-1) == "segment_reg":
			f.memory = i
			f.sources = append(f.sources, i)
			i += memoryOperands - 1
		case strings.HasSuffix(className(i), "wm"):
			f.mask = i
		case isVector && className(i) == "":
			f.imm = i
		default:
			f.sources = append(f.sources, i)
		}
	}
}
