package arm

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
)

//go:embed testdata/harness.s
var harness string

// The harness's addresses and sizes.
const (
	window        = 0x20010000
	windowSize    = 2048
	stackTop      = window + windowSize - 128
	returnAddress = 0x60000001
	recordSize    = 208
	llcTarget     = "-mtriple=thumbv8.1m.main-none-eabihf -mcpu=cortex-m55"
)

// places lists the registers with their offsets in a record, in bits.
var places = func() map[string]int {
	at := map[string]int{"$cpsr": 15*32 + 28, "$fpscr": 16 * 32, "$vpr": 17 * 32}
	for i, name := range expand("$r{0,1,2,3,4,5,6,7,8,9,10,11,12} $sp $lr") {
		at[name] = i * 32
	}
	for i, name := range expand("$q{0,1,2,3,4,5,6,7}") {
		at[name] = 20*32 + i*vectorBits
	}
	return at
}()

// imageByte is memory before a run: noise, and small numbers as the arguments on the stack.
func imageByte(address uint64) byte {
	noise := byte(machine.Mix(1, address))
	switch {
	case address < stackTop:
		return noise
	case address%4 == 0:
		return 1 + noise%20
	}
	return 0
}

var image = bytesOf(machine.Build(8, windowSize, func(i int) machine.Lane { return machine.Of(uint64(imageByte(window + uint64(i)))) }))

// trial is a run of a function on our machine, to be repeated on QEMU's.
type trial struct {
	function            *mir.Function
	before, after       *machine.State
	halt                *machine.Halt
	uncovered, returned []string
	// unlike says why QEMU cannot be expected to do the same.
	unlike string
}

func newTrial(f *mir.Function, registers map[string]machine.Vector) trial {
	before := machine.NewState(0)
	before.Regs = registers
	before.Memory.Contents = imageByte
	m := run.New(New(), f, before.Clone(), nil)
	m.Limit = 5000
	t := trial{function: f, before: before, after: m.State}
	m.Hook = func(s *run.Step) {
		if s.Instr.Opcode == "SPACE" {
			t.unlike = "it runs through padding"
		}
		for _, a := range s.Accesses {
			if a.Address%uint64(alignment(s, a)) != 0 {
				t.unlike = "it is not aligned"
			}
			name, _, _ := m.State.Memory.ObjectAt(a.Address)
			if inside := window <= a.Address && a.Address+uint64(a.Size) <= window+windowSize; !inside && (a.Write || !strings.HasPrefix(name, "%const")) {
				t.unlike = "it leaves the window"
			}
		}
	}
	t.halt = m.RunFunction()
	if pc, popped := m.State.Regs["$pc"]; popped && pc.Field(0, wordBits) != machine.Of(returnAddress) {
		t.unlike = "it overwrites its return address"
	}
	t.uncovered = m.Uncovered
	t.returned = m.Returned
	return t
}

// alignment is what the core asks of an access, which our machine does not.
func alignment(s *run.Step, a machine.Access) int {
	name := s.Instr.Opcode
	switch {
	case byteAligned.MatchString(name):
		return 1
	case strings.Contains(name, "RH"):
		return 2
	}
	return min(a.Size, 4)
}

var byteAligned = re(`^MVE_V(LDR|STR)B|^t2?(LDR|STR)[^D]`)

func needTools(t *testing.T) {
	t.Helper()
	for _, tool := range []string{"llc-22", "opt-22", "llvm-mc-22", "ld.lld-22", "qemu-system-arm"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("%s is not installed", tool)
		}
	}
}

func command(t *testing.T, dir, input, line string) []byte {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	words := strings.Fields(line)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	var messages bytes.Buffer
	cmd.Dir = dir
	cmd.Stdin = strings.NewReader(input)
	cmd.Stderr = &messages
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%.2000s", line, err, &messages)
	}
	return out
}

func bytesOf(v machine.Vector) (all []byte) {
	for _, lane := range v.As(8).Lanes {
		all = append(all, byte(lane.Bits))
	}
	return all
}

func (c trial) record(function int) []byte {
	record := make([]byte, recordSize)
	for name, at := range places {
		copy(record[at/8:], bytesOf(c.before.Regs[name]))
	}
	record[places["$cpsr"]/8] <<= 4
	record[places["$fpscr"]/8+fpscrLTPSIZE/8] |= noTail
	binary.LittleEndian.PutUint32(record[18*4:], uint32(function))
	return record
}

// emulate compiles IR, or MIR from a point in llc's pipeline on, and returns what QEMU leaves after each trial.
func emulate(t *testing.T, module, start string, trials []trial) [][]byte {
	t.Helper()
	dir := t.TempDir()
	numbers := map[string]int{}
	table := "functions:\n"
	var records []byte
	for _, c := range trials {
		if _, listed := numbers[c.function.Name]; !listed {
			numbers[c.function.Name] = len(numbers)
			table += ".word " + c.function.Name + "\n"
		}
		records = append(records, c.record(numbers[c.function.Name])...)
	}
	const script = `PHDRS { low PT_LOAD; high PT_LOAD; }
SECTIONS { .vectors 0 : { *(.vectors) } :low .text 0x60000000 : { *(.text*) *(.cases) } :high /DISCARD/ : { *(.ARM.exidx*) } }`
	for name, data := range map[string][]byte{"cases": records, "image": image, "functions": []byte(table), "script": []byte(script)} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	command(t, dir, module, "llc-22 -filetype=obj -o code.o "+llcTarget+either(start == "", "", " -x mir "+start))
	command(t, dir, harness, fmt.Sprint("llvm-mc-22 -triple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp -filetype=obj -o harness.o -defsym=WINDOW_SIZE=", windowSize))
	command(t, dir, "", "ld.lld-22 -T script -e reset --unresolved-symbols=ignore-all harness.o code.o -o program")
	out := command(t, dir, "", "qemu-system-arm -M mps3-an547 -nodefaults -display none -semihosting -kernel program")
	var results [][]byte
	for _, c := range trials {
		if len(out) < recordSize+windowSize {
			t.Fatalf("QEMU faulted on %s", listing(c.function))
		}
		results = append(results, out[:recordSize+windowSize])
		out = out[recordSize+windowSize:]
	}
	return results
}

// differences lists where QEMU's result contradicts a bit that our machine is certain of.
func (c trial) differences(result []byte, registers []string) (found []string) {
	ltpsize := &result[places["$fpscr"]/8+fpscrLTPSIZE/8]
	if _, inTail := c.after.Regs[tailCell]; inTail != (*ltpsize&noTail == 0) {
		found = append(found, fmt.Sprint("LTPSIZE under QEMU is ", *ltpsize&7))
	}
	*ltpsize &^= 7
	record := machine.Build(8, recordSize, func(i int) machine.Lane { return machine.Of(uint64(result[i])) })
	for _, name := range registers {
		ours := c.after.Regs[name]
		theirs := record.View(places[name], ours.Width, len(ours.Lanes))
		if machine.CompareVectors(name, ours, theirs).Verdict != machine.Refines {
			found = append(found, fmt.Sprintf("%s is %x, under QEMU %x", name, bytesOf(ours), bytesOf(theirs)))
		}
	}
	ours, theirs := slices.Clone(image), result[recordSize:]
	for address := range c.after.Memory.Written() {
		lane := c.after.Memory.Peek(address, 8, 1).Lane(0)
		ours[address-window] = byte(lane.Bits&lane.Certain()) | theirs[address-window]&^byte(lane.Certain())
	}
	for i := range ours {
		if ours[i] != theirs[i] {
			return append(found, fmt.Sprintf("the byte at %#x is %#x, under QEMU %#x", window+i, ours[i], theirs[i]))
		}
	}
	return found
}

func listing(f *mir.Function) string {
	text := f.Name + ":"
	for in := range f.Instrs() {
		text += "\n  " + in.String()
	}
	return text
}

// report fails with the code and the registers that it names.
func (c trial) report(t *testing.T, problems []string) {
	t.Helper()
	text := listing(c.function)
	for _, r := range c.function.Registers() {
		if v := run.New(New(), c.function, c.before.Clone(), nil).Register(r.Name); v.Size() > 0 {
			text += fmt.Sprintf("\n%s was %x", r, bytesOf(v))
		}
	}
	text += fmt.Sprintf("\nFPSCR was %#x", c.before.Regs["$fpscr"].Lane(0).Bits)
	t.Errorf("%s\n%s", text, strings.Join(problems, "\n"))
}
