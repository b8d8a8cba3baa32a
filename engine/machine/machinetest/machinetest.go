// Package machinetest holds what the tests of the machines share.
package machinetest

import (
	"bytes"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
	"foldstep/engine/source"
	"foldstep/engine/target"
	mirloader "foldstep/loader/mir"
)

// Pick returns one of the choices.
func Pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// Functions parses all of a MIR file.
func Functions(t testing.TB, settings target.Settings, text string) map[string]*mir.Function {
	t.Helper()
	module, err := mirloader.Open(&source.Document{Name: "test.mir", Text: text, Settings: settings})
	if err != nil {
		t.Fatal(err)
	}
	functions := map[string]*mir.Function{}
	for _, entry := range module.Functions() {
		functions[entry.Name], err = module.Parse(entry.Name)
		if err != nil {
			t.Fatal(err)
		}
	}
	return functions
}

// Function parses a function from its header's lines and its instructions.
func Function(t testing.TB, settings target.Settings, header, body string) *mir.Function {
	t.Helper()
	text := "---\nname: f\n" + header + "body: |\n  bb.0:\n  " + strings.ReplaceAll(body, "\n", "\n  ") + "\n...\n"
	return Functions(t, settings, text)["f"]
}

// StateWith returns a state whose memory holds the data at an address, and zeros elsewhere.
func StateWith(address uint64, data []byte) *machine.State {
	state := machine.NewState(1)
	state.Memory.Contents = func(at uint64) byte {
		if i := at - address; i < uint64(len(data)) {
			return data[i]
		}
		return 0
	}
	return state
}

// Finish fails the test if a run has halted.
func Finish(t testing.TB, halt *machine.Halt) {
	t.Helper()
	if halt != nil {
		t.Fatal(halt)
	}
}

// Bench runs tools in a folder of its own.
type Bench struct {
	*testing.T
	Dir string
}

// NewBench skips the test unless all the tools are installed.
func NewBench(t *testing.T, tools ...string) Bench {
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("%s is not installed", tool)
		}
	}
	return Bench{t, t.TempDir()}
}

// Command returns the output of a tool, which has to succeed.
func (b Bench) Command(input []byte, name string, args ...string) []byte {
	b.Helper()
	var complaints bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Dir = b.Dir
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	if err != nil {
		b.Fatalf("%s: %v\n%.9000s", name, err, &complaints)
	}
	return output
}

// Nonsense runs each covered opcode with odd immediates and registers of any class. None may panic.
func Nonsense(t *testing.T, f *mir.Function, covers func(*target.Opcode) bool, targets []*run.Target, registers ...string) {
	r := rand.New(rand.NewPCG(1, 1))
	ones := func(_ string, shape machine.Shape) machine.Vector {
		return machine.Splat(shape.Width, shape.Lanes, machine.Of(1))
	}
	var in *mir.Instr
	defer func() {
		if fault := recover(); fault != nil {
			t.Errorf("%s: %v", in, fault)
		}
	}()
	for _, name := range f.Target.OpcodeNames() {
		in = (&mir.Instr{Opcode: name, Desc: f.Target.Opcode(name)})
		if !covers(in.Desc) {
			continue
		}
		for i, slot := range in.Desc.Operands {
			operand := mir.Imm(Pick[int64](r, -1, 0, 1, 3, 3, 4, 5, 6, 6, 7, 64, 255, 1<<40))
			if slot.Class != nil {
				operand = mir.Use(f.Register(Pick(r, registers...)), 0)
			}
			if i < in.Desc.Results {
				operand.Flags = mir.Def
			}
			in.Operands = append(in.Operands, operand)
		}
		run.New(Pick(r, targets...), f, machine.NewState(1), ones).Execute(in)
	}
}
