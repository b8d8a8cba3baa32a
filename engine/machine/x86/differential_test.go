package x86

import (
	"encoding/binary"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
	"foldstep/engine/machine/machinetest"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

var (
	every    = flag.Bool("every", false, "compare every covered opcode with the host, and not two for each mnemonic")
	seed     = flag.Uint64("seed", 1, "of the generated programs and their inputs")
	rounds   = flag.Int("rounds", 3, "inputs for each program")
	noAVX512 = flag.Bool("no-avx512", false, "test as on a host without AVX-512")
)

var (
	// notGenerated matches what needs more than one instruction, or is not for 64-bit mode. The kernels and the unit tests have most of them.
	notGenerated = regexp.MustCompile(`^(AVX1_|MOVBE..rr|J|CALL|TAIL|TCRET|PUSH|POP\d|TRAP|V?LDMXCSR|LEA(16|32|64_8|64_16)|BSWAP16|(INC|DEC)..r_alt|MOV[SZ]X(16r.(16|32)|32r.32))`)
	evex         = regexp.MustCompile(`^K|^AVX512|Z(128|256)?[rmk]`)
	// newer are the instructions that AVX-512 gained after its first processors.
	newer = regexp.MustCompile(`^V(PERM(T2|I2)?B|POPCNT)`)
)

func (h host) opcodes(r *rand.Rand) (chosen []*target.Opcode) {
	table, byMnemonic := target.For(target.X86), map[string][]*target.Opcode{}
	for _, name := range table.OpcodeNames() {
		switch op := table.Opcode(name); {
		case !Covers(op), notGenerated.MatchString(name), evex.MatchString(name) && !h.hasAVX512():
		case newer.MatchString(name) && !h.has("avx512vbmi", "avx512_bitalg", "avx512_vpopcntdq"):
		default:
			mnemonic := opcodeName().ReplaceAllString(name, "$1")
			byMnemonic[mnemonic] = append(byMnemonic[mnemonic], op)
		}
	}
	for _, mnemonic := range slices.Sorted(maps.Keys(byMnemonic)) {
		ops := byMnemonic[mnemonic]
		r.Shuffle(len(ops), func(i, j int) { ops[i], ops[j] = ops[j], ops[i] })
		if !*every {
			ops = ops[:min(len(ops), 2)]
		}
		chosen = append(chosen, ops...)
	}
	return chosen
}

// instruction spells an opcode with a different register in each operand that is not tied.
func instruction(r *rand.Rand, op *target.Opcode) string {
	table, f := target.For(target.X86), formOf(op)
	free := map[byte][]string{'v': {"1", "2", "3", "4"}, 'k': {"1", "2", "3"}, 'g': {"rbx", "rsi", "rcx", "rax"}}
	var operands []string
	for i, slot := range op.Operands {
		switch part := i - f.memory; {
		case slot.TiedTo >= 0:
			operands = append(operands, operands[slot.TiedTo])
		case f.memory >= 0 && part >= 0 && part < memoryOperands && (part != 2 || slot.Class.Bits < blockBits):
			operands = append(operands, []string{"$rdi", machinetest.Pick(r, "1", "2", "4", "8"), "$noreg", strconv.Itoa(dataAt), "$noreg"}[part])
		case slot.Class == nil:
			operands = append(operands, strconv.Itoa(immediate(r, op.Name)))
		default:
			operands = append(operands, takeRegister(free, slot.Class))
		}
	}
	if strings.HasPrefix(op.Name, "LEA") {
		operands[f.memory+2] = "$rsi"
	}
	for _, reg := range op.ImplicitUses {
		operands = append(operands, "implicit $"+table.RegName(reg))
	}
	for _, reg := range op.ImplicitDefs {
		operands = append(operands, "implicit-def $"+table.RegName(reg))
	}
	line := op.Name + " " + strings.Join(operands[op.Results:], ", ")
	if op.Results > 0 {
		line = strings.Join(operands[:op.Results], ", ") + " = " + line
	}
	return line
}

func takeRegister(free map[byte][]string, class *target.Class) string {
	kind := byte('v')
	if isMask(class) {
		kind = 'k'
	} else if class.Name[0] == 'g' {
		kind = 'g'
	}
	table := target.For(target.X86)
	for {
		name := free[kind][0]
		free[kind] = free[kind][1:]
		whole, _ := table.Reg(map[byte]string{'v': "zmm", 'k': "k"}[kind] + name)
		if i := slices.IndexFunc(class.Members, func(reg target.Reg) bool { return table.Overlap(reg, whole) }); i >= 0 {
			return "$" + table.RegName(class.Members[i])
		}
	}
}

func immediate(r *rand.Rand, opcode string) int {
	is := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(opcode, word) })
	}
	switch {
	case is("CMOV", "SETCC", "ROUND", "RNDSCALE"):
		return r.IntN(16)
	case is("CMPP", "CMPS", "VPCMP"):
		return r.IntN(32)
	case opcode[0] == 'V' || opcode[0] == 'P' || is("PS", "PD"):
		return machinetest.Pick(r, r.IntN(256), r.IntN(256), r.IntN(20))
	case is("KSHIFT", "SHL", "SHR", "SAR", "ROL", "ROR", "BT"):
		return machinetest.Pick(r, 0, 1, r.IntN(16), r.IntN(128))
	}
	return r.IntN(256) - 128
}

func TestOpcodesAgainstTheHost(t *testing.T) {
	h, r := newHost(t), rand.New(rand.NewPCG(*seed, 0))
	var names []string
	var text strings.Builder
	for n, op := range h.opcodes(r) {
		names = append(names, fmt.Sprint("p", n))
		fmt.Fprintf(&text, "---\nname: p%d\nbody: |\n  bb.0:\n    %s\n    RET64\n...\n", n, instruction(r, op))
	}
	t.Logf("%d programs", len(names))
	cpu := map[bool]string{true: "-mcpu=x86-64-v4", false: "-mcpu=x86-64-v3"}[h.hasAVX512()]
	expanded := h.llc([]byte(text.String()), "-x=mir", cpu, "-run-pass=postrapseudos", "-simplify-mir")
	h.link(h.llc(expanded, "-x=mir", cpu, "-start-after=livedebugvalues"), names)
	functions := machinetest.Functions(t, settings, text.String())
	for range *rounds {
		blocks := make([]byte, len(names)*blockSize)
		machines := make([]*run.Machine, len(names))
		for n, name := range names {
			machines[n] = runOnFreshInput(r, functions[name], blocks, n)
		}
		after := h.execute(blocks)
		for n, m := range machines {
			if fault := h.disagreement(m, after, n); fault != "" {
				t.Errorf("%s: %s\nfrom %x", m.Function.Blocks[0].First, fault, blocks[n*blockSize:][:400])
			}
		}
	}
}

// runOnFreshInput fills the nth block by the shapes that the machine reports, until the instruction does not trap.
func runOnFreshInput(r *rand.Rand, f *mir.Function, blocks []byte, n int) *run.Machine {
	block := blocks[n*blockSize:][:blockSize]
	probe := start(f, nil, 0)
	step := probe.Execute(f.Blocks[0].First)
	for {
		randomize(r, block)
		data := machine.Shape{Use: machine.Integer, Width: machinetest.Pick(r, 8, 16, 32, 64)}
		var written []byte
		for _, operand := range step.Operands {
			if operand.Shape.Use == machine.Float || operand.Shape.Lanes > 1 && operand.Shape.Width > 1 && r.IntN(2) == 0 {
				data = operand.Shape
			}
			at, _ := probe.Locate(operand.Name)
			i := slices.IndexFunc(cells(), func(c cell) bool { return c.name == at.Cells[0] })
			if i >= 0 && !operand.Written && operand.Shape.Width > 1 && operand.Shape.Use != machine.Control {
				slot := block[cells()[i].at:][:cells()[i].bits/8]
				fillWith(r, slot, operand.Shape, written)
				if operand.Shape.Use != machine.Index {
					written = slot
				}
			}
		}
		fillWith(r, block[dataAt:][:64], data, written)
		if m := start(f, blocks, n); m.RunFunction() == nil && inBlock(m, n) || !step.Covered {
			return m
		}
	}
}

func inBlock(m *run.Machine, n int) bool {
	return !slices.ContainsFunc(m.State.Memory.Log, func(a machine.Access) bool {
		offset := a.Address - uint64(blocksAt+n*blockSize)
		return offset < 512 || offset > blockSize-uint64(a.Size)
	})
}

// randomize fills a block, with flags and an MXCSR that can be loaded.
func randomize(r *rand.Rand, block []byte) {
	for i := 0; i < len(block); i += 8 {
		binary.LittleEndian.PutUint64(block[i:], r.Uint64())
	}
	for _, c := range cells() {
		switch c.name {
		case eflags:
			binary.LittleEndian.PutUint64(block[c.at:], r.Uint64()&arithmeticFlags)
		case mxcsr:
			binary.LittleEndian.PutUint64(block[c.at:], defaultMXCSR|r.Uint64()&machinetest.Pick[uint64](r, 0x6000, 0x6000, 0xe040))
		}
	}
}

const arithmeticFlags = 0x8d5

// fillWith writes values that are likely to be edge cases, and now and then the same as in another operand.
func fillWith(r *rand.Rand, slot []byte, shape machine.Shape, other []byte) {
	width := shape.Width
	for i := 0; i < len(slot); i += width / 8 {
		small := uint64(r.IntN(40))
		value := machinetest.Pick(r, r.Uint64(), r.Uint64(), r.Uint64()>>r.IntN(64), 0, small, -small, integer.MinSigned(width), integer.MaxSigned(width))
		switch f := (elementType{shape.Use, width}).format(); {
		case shape.Use == machine.Index:
			value = small - 8
		case i < len(other) && r.IntN(6) == 0:
			copy(slot[i:][:width/8], other[i:])
			continue
		case shape.Use == machine.Float:
			value = f.SignBit()*r.Uint64N(2) ^ machinetest.Pick(r, value, f.FromFloat64(r.Float64()*300), f.FromFloat64(r.Float64()), f.FromFloat64(float64(small)/2),
				machinetest.Pick(r, f.Infinity(), f.Infinity()-1, f.Infinity()+1, f.NaN()+small, 1<<f.FractionBits()))
		}
		copy(slot[i:][:width/8], binary.LittleEndian.AppendUint64(nil, value))
	}
}

// certainBits is how much of its first result an instruction has to be certain about.
func certainBits(in *mir.Instr) int {
	switch class := in.Desc.Operands[0].Class; {
	case strings.HasPrefix(in.Opcode, "SHLD16"), strings.HasPrefix(in.Opcode, "SHRD16"):
		return 0
	case class.Name[0] == 'f', strings.HasPrefix(in.Opcode, "BS"), class.Bits == blockBits && !formOf(in.Desc).vex:
		return class.Bits
	}
	return 512
}

func (h host) disagreement(m *run.Machine, after []byte, n int) string {
	in := m.Function.Blocks[0].First
	if len(m.Uncovered) > 0 {
		return "not covered"
	}
	for _, c := range cells() {
		got := m.Register(c.name).Slice(0, h.holds(c))
		want := after[n*blockSize+c.at:]
		certain := c.bits
		if c.name == eflags {
			want = binary.LittleEndian.AppendUint32(nil, binary.LittleEndian.Uint32(want)&arithmeticFlags)
			certain = 0
		} else if results := in.Results(); len(results) > 0 && slices.Contains(m.Cells(results[0].Reg.Name), c.name) {
			certain = certainBits(in)
		}
		if fault := mismatch(got, want, certain); fault != "" {
			return "in " + c.name + ", " + fault
		}
	}
	if strings.Contains(in.Opcode, "D16m") { // a double shift by more than its width
		return ""
	}
	return memoryMismatch(m, after, n)
}

// TestKernelsAgainstTheHost runs code for AVX-512 on the machine, and the same IR as compiled for the host on that.
func TestKernelsAgainstTheHost(t *testing.T) {
	source, err := os.ReadFile("testdata/kernels.ll")
	if err != nil {
		t.Fatal(err)
	}
	h, r := newHost(t), rand.New(rand.NewPCG(*seed, 1))
	stages := map[string]map[string]*mir.Function{}
	for _, cpu := range []string{"x86-64", "x86-64-v3", "x86-64-v4"} {
		for _, stage := range []string{"finalize-isel", "greedy", "livedebugvalues"} {
			stages[cpu+" after "+stage] = machinetest.Functions(t, settings, string(h.llc(source, "-mcpu="+cpu, "-stop-after="+stage)))
		}
	}
	names := slices.Sorted(maps.Keys(stages["x86-64 after greedy"]))
	h.link(h.llc(source, "-mcpu=x86-64-v3"), names)
	for range *rounds {
		blocks := make([]byte, len(names)*blockSize)
		for block := range slices.Chunk(blocks, blockSize) {
			randomize(r, block)
			binary.LittleEndian.PutUint32(block[cells()[len(cells())-1].at:], defaultMXCSR)
		}
		after := h.execute(blocks)
		for stage, functions := range stages {
			for n, name := range names {
				m := start(functions[name], blocks, n)
				if halt, fault := m.RunFunction(), memoryMismatch(m, after, n); halt != nil || fault != "" {
					t.Errorf("%s for %s: halt %v, not covered %v; %s", name, stage, halt, m.Uncovered, fault)
				}
			}
		}
	}
}
