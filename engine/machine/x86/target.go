// Package x86 gives x86 instructions, from the general ones to AVX-512, the meaning that the manual gives them.
package x86

import (
	"strconv"
	"strings"
	"sync"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/target"
)

// The cells are $rax to $r15, $zmm0 to $zmm31, $k0 to $k7, and these.
const (
	eflags       = "$eflags"
	mxcsr        = "$mxcsr"
	stackPointer = "$rsp"
)

// defaultMXCSR masks all exceptions and rounds to nearest.
const defaultMXCSR = 0x1f80

// New returns the hooks for a runner, for pointers of 32 or 64 bits. Many runs may share them, also at once.
func New(pointerBits int) *run.Target {
	return &run.Target{
		PointerBits:  pointerBits,
		StackPointer: stackPointer,
		Sticky:       []string{mxcsr},
		Execute:      execute,
		Physical: func(name string) (run.Location, bool) {
			at, known := locations()[name]
			return at, known
		},
		ClassBits:   classBits,
		SubRegister: subRegister,
		Initial: map[string]machine.Vector{
			mxcsr:        machine.Values(32, defaultMXCSR),
			stackPointer: machine.Values(64, machine.StackPointer-uint64(pointerBits/8)), // below the return address
		},
		// An operand relative to $rip names the symbol that it means.
		Wired: map[string]machine.Vector{"$rip": machine.Values(64, 0)},
	}
}

var locations = sync.OnceValue(func() map[string]run.Location {
	table := target.For(target.X86)
	at := map[string]run.Location{eflags: run.Whole(32, eflags), mxcsr: run.Whole(32, mxcsr), "$rip": run.Whole(64, "$rip")}
	add := func(name string, size int) {
		whole := run.Whole(size, "$"+name)
		at["$"+name] = whole
		reg, _ := table.Reg(name)
		for _, part := range table.Parts(reg) {
			if low, size, known := subRegister(part.Index); known {
				narrow := whole.Part(low, size)
				narrow.Alone = size >= 32
				at["$"+table.RegName(part.Reg)] = narrow
			}
		}
	}
	for _, reg := range table.Class("gr64").Members {
		if name := table.RegName(reg); name != "rip" {
			add(name, 64)
		}
	}
	for n := range 32 {
		add("zmm"+strconv.Itoa(n), 512)
	}
	for n := range 8 {
		add("k"+strconv.Itoa(n), 64)
	}
	return at
})

func classBits(name string) int {
	class := target.For(target.X86).Class(name)
	switch {
	case class == nil:
		return 0
	case isMask(class): // whatever the class, the instructions use all of a k register
		return 64
	}
	return class.Bits
}

func isMask(class *target.Class) bool { return class != nil && strings.HasPrefix(class.Name, "vk") }

func subRegister(index string) (low, size int, known bool) {
	switch index {
	case "sub_8bit":
		return 0, 8, true
	case "sub_8bit_hi":
		return 8, 8, true
	case "sub_16bit":
		return 0, 16, true
	case "sub_32bit":
		return 0, 32, true
	case "sub_xmm":
		return 0, 128, true
	case "sub_ymm":
		return 0, 256, true
	}
	return 0, 0, false
}
