package riscv

import (
	"encoding/binary"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
	"foldstep/engine/machine/integer"
	"foldstep/engine/machine/machinetest"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

var (
	every  = flag.Bool("every", false, "compare every covered pseudo with QEMU, and not one for each base opcode")
	seed   = flag.Uint64("seed", 1, "of the generated programs and their inputs")
	rounds = flag.Int("rounds", 2, "inputs for each program and VLEN")
)

// lateStage is where registers are physical and vsetvli instructions have been inserted.
const lateStage = "riscv-expand-pseudo"

// notGenerated matches the opcodes that need more than one instruction to make sense.
// The kernels, the late form of the programs and the unit tests have them.
const notGenerated = `^(PseudoVSETVLIX0X0|VMV.R_V|UNIMP|FENCE|AUIPC|Pseudo(BR|BRIND.*|Jump|ReadVL|MovAddr|LLA|LGA|AddTPRel))$|SPILL|RELOAD`

// newerOpcodes matches those of newerFeatures.
const newerOpcodes = `^CZERO|^PseudoV(ANDN|BREV|REV8|CLZ|CTZ|CPOP_V|ROL|ROR|WSLL)`

// opcodes lists the covered opcodes that the bench can run, in groups that differ only in LMUL, SEW and masking.
func (b bench) opcodes() map[string][]*target.Opcode {
	table, found := target.For(target.RISCV), map[string][]*target.Opcode{}
	for _, name := range table.OpcodeNames() {
		is := func(pattern string) bool { return matches(pattern, name) != nil }
		switch op := table.Opcode(name); {
		case !Covers(op), is(notGenerated), oddIndices(name):
		case is(newerOpcodes):
		case b.xlen == 64 && is(`RV32`):
		case b.xlen == 32 && op.Vector == nil && is(`^[^F].*[A-Z_]{2}W$|^(LD|SD|LWU)$|RV64|_LU?(_|$)|FMV.*_D`) && !is(`^CSR`):
		case b.xlen == 32 && is(`EI64`):
		case b.xlen == 32 && is(`SLIDE1`): // QEMU 7.2 cuts a 64-bit scalar short
		case op.Vector == nil:
			found[name] = append(found[name], op)
		default:
			key := op.Vector.Base + fmt.Sprint(is(`_TIED`), is(`VMSET|VMCLR`))
			found[key] = append(found[key], op)
		}
	}
	return found
}

func (b bench) programs(r *rand.Rand) (programs []program) {
	g := generator{Rand: r, xlen: b.xlen}
	opcodes := b.opcodes()
	for _, key := range slices.Sorted(maps.Keys(opcodes)) {
		ops := opcodes[key]
		if !*every {
			if b.xlen == 32 && r.IntN(4) > 0 {
				continue
			}
			ops = []*target.Opcode{machinetest.Pick(r, ops...)}
		}
		for _, op := range ops {
			programs = append(programs, g.program(fmt.Sprintf("p%d", len(programs)), op))
		}
	}
	return programs
}

func TestOpcodesAgainstQEMU(t *testing.T) {
	for _, xlen := range []int{64, 32} {
		t.Run(fmt.Sprint("rv", xlen), func(t *testing.T) {
			b, r := newBench(t, xlen), rand.New(rand.NewPCG(*seed, uint64(xlen)))
			programs := b.programs(r)
			t.Logf("%d programs", len(programs))
			for batch := range slices.Chunk(programs, 1500) {
				b.compare(batch, r)
			}
		})
	}
}

func (b bench) compare(programs []program, r *rand.Rand) {
	var names []string
	var text strings.Builder
	for _, p := range programs {
		names = append(names, p.name)
		text.WriteString(p.text)
	}
	lowered := b.llc([]byte(text.String()), "-x=mir", "-start-before=finalize-isel", "-stop-before="+lateStage)
	b.link(b.llc(lowered, "-x=mir", "-start-before="+lateStage), names)
	early, late := b.parse(text.String()), b.parse(string(lowered))
	for _, vlen := range slices.Repeat([]int{128, 256}, *rounds) {
		hooks := Hart{XLEN: b.xlen, VLEN: vlen}.Target()
		blocks := make([]byte, len(programs)*blockSize)
		for n, p := range programs {
			fillBlock(r, blocks[n*blockSize:][:blockSize], p.op, shapes(hooks, early[p.name], p))
		}
		kept, filled := b.emulate(blocks, vlen, false), b.emulate(blocks, vlen, true)
		for n, p := range programs {
			for form, f := range map[string]*mir.Function{"virtual": early[p.name], "physical": late[p.name]} {
				if fault := disagreement(start(hooks, f, blocks, n), n, blocks, kept, filled, !p.undefined); fault != "" {
					b.Errorf("%s: on %s registers at VLEN %d, %s", p.line, form, vlen, fault)
				}
			}
		}
	}
}

// shapes returns the operands of the instruction under test, as the machine reports them.
func shapes(hooks *run.Target, f *mir.Function, p program) (operands []run.Operand) {
	m := start(hooks, f, nil, 0)
	m.Hook = func(s *run.Step) {
		if s.Instr.String() == p.line {
			operands = s.Operands
		}
	}
	_ = m.RunFunction() // what is reported does not depend on how it ends
	return operands
}

func fillBlock(r *rand.Rand, block []byte, op *target.Opcode, operands []run.Operand) {
	for i := 0; i < len(block); i += 8 {
		binary.LittleEndian.PutUint64(block[i:], r.Uint64())
	}
	block[statusAt] = byte(r.IntN(5))
	var previous []byte
	for _, operand := range operands {
		if operand.Written || operand.Index < 0 {
			continue
		}
		slot := block[operand.Index*slotSize:][:slotSize]
		size := max(operand.Shape.Width/8, 1)
		for i := 0; i < slotSize; i += size {
			copy(slot[i:i+size], binary.LittleEndian.AppendUint64(nil, element(r, op, operand.Shape)))
			if previous != nil && operand.Shape.Use != machine.Index && r.IntN(8) == 0 {
				copy(slot[i:i+size], previous[i:])
			}
		}
		if use := operand.Shape.Use; use == machine.Integer || use == machine.Float {
			previous = slot
		}
	}
}

// element returns a value that is likely to be an edge case, and keeps an access inside the block.
func element(r *rand.Rand, op *target.Opcode, shape machine.Shape) uint64 {
	width, small := shape.Width, uint64(r.IntN(20))
	switch {
	case shape.Use == machine.Index && op.Is(target.MayLoad|target.MayStore) && shape.Lanes == 1 && !strings.Contains(op.Name, "XSEG") && !strings.Contains(op.Name, "XEI"):
		return uint64(r.IntN(7) - 3)
	case shape.Use == machine.Index && op.Is(target.MayLoad|target.MayStore):
		return uint64(r.IntN(900))
	case op.Name == "CTZW": // QEMU 7.2 counts on past a word of zeros
		return 1 << r.IntN(32)
	case shape.Use == machine.Length:
		return machinetest.Pick(r, small, small/4+1, small/4+1, small*5, 1000, ^uint64(0))
	case shape.Use == machine.Mask:
		return machinetest.Pick(r, r.Uint64(), r.Uint64(), r.Uint64()&r.Uint64()&r.Uint64())
	case shape.Use == machine.Index && r.IntN(4) > 0:
		return small / uint64(1+r.IntN(4))
	case shape.Use == machine.Float:
		f, _ := float.OfWidth(width)
		return f.SignBit()*r.Uint64N(2) ^ machinetest.Pick(r, r.Uint64(), f.FromFloat64(r.Float64()*300), f.FromFloat64(r.Float64()), f.FromFloat64(float64(small)/2),
			machinetest.Pick(r, 0, small, f.Infinity(), f.Infinity()-1, f.Infinity()+1, f.NaN(), 1<<f.FractionBits()))
	}
	return machinetest.Pick(r, r.Uint64(), r.Uint64(), r.Uint64()>>r.IntN(64), small, -small, integer.MinSigned(width), integer.MaxSigned(width))
}

// TestKernelsAgainstQEMU runs compiled loops, with their PHIs, branches, constants and spills, at several stages.
func TestKernelsAgainstQEMU(t *testing.T) {
	source, err := os.ReadFile("testdata/kernels.ll")
	if err != nil {
		t.Fatal(err)
	}
	b, r := newBench(t, 64), rand.New(rand.NewPCG(*seed, 0))
	stages := map[string]map[string]*mir.Function{}
	for _, stage := range []string{"riscv-vector-peephole", "riscv-insert-vsetvli", "prologepilog", lateStage} {
		stages[stage] = b.parse(string(b.llc(source, "-mattr="+newerFeatures, "-stop-before="+stage)))
	}
	names := slices.Sorted(maps.Keys(stages[lateStage]))
	b.link(b.llc(source), names)
	for _, vlen := range []int{128, 256, 1024} {
		blocks := make([]byte, len(names)*blockSize)
		for n := range names {
			fillBlock(r, blocks[n*blockSize:][:blockSize], nil, nil)
		}
		kept, filled := b.emulate(blocks, vlen, false), b.emulate(blocks, vlen, true)
		for stage, functions := range stages {
			for n, name := range names {
				m := start(Hart{XLEN: 64, VLEN: vlen}.Target(), functions[name], blocks, n)
				if fault := disagreement(m, n, blocks, kept, filled, true); fault != "" {
					t.Errorf("%s before %s at VLEN %d: %s", name, stage, vlen, fault)
				}
			}
		}
	}
}
