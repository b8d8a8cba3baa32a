// Package fpenv knows the layout of the floating-point environment on x86,
// RISC-V and ARM, and puts its fields into words.
package fpenv

import (
	"fmt"
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/target"
)

// Cell is the key of State.Regs under which IR and DAG code keep the environment.
const Cell = "fpenv"

// Field is one part of an environment, in words.
type Field struct{ Name, Text string }

// Format lists the parts of an image or a register. A nil Format has none.
type Format []part

type part struct {
	name       string
	low, width int
	words      func(value uint64) string
}

// Decode words the parts that v is long enough to hold. One that is no value says what it is instead.
func (f Format) Decode(v machine.Vector) []Field {
	var fields []Field
	for _, p := range f {
		if p.low+p.width > v.Size() {
			continue
		}
		lane := v.Field(p.low, p.width)
		text := lane.Kind.String()
		if lane.Known() {
			text = p.words(lane.Bits)
		}
		fields = append(fields, Field{p.name, text})
	}
	return fields
}

// Image is the format of what llvm.get.fpenv gives on a target.
func Image(arch target.Arch) Format {
	switch arch {
	case target.X86:
		return append(x87(), mxcsr("SSE ", mxcsrOffset)...)
	case target.RISCV:
		return Register("$fcsr")
	case target.ARM:
		return Register("$fpscr")
	}
	return nil
}

// Register is the format of a control or status register, by its name in MIR.
func Register(name string) Format {
	switch name {
	case "$mxcsr":
		return mxcsr("", 0)
	case "$fcsr":
		return Format{riscvRounding(5), riscvFlags()}
	case "$frm":
		return Format{riscvRounding(0)}
	case "$fflags":
		return Format{riscvFlags()}
	case "$fpscr":
		return fpscr()
	}
	return nil
}

const mxcsrOffset = 28 * 8

// Reset is the environment that a program starts with.
func Reset(arch target.Arch) machine.Vector {
	if arch == target.X86 {
		return machine.Values(32, 0x037f, 0, 0, 0, 0, 0, 0, 0x1f80)
	}
	return machine.Values(32, 0)
}

const (
	x86Exceptions = "invalid,denormal,divide by zero,overflow,underflow,inexact"
	x86Roundings  = "to nearest,down,up,toward zero"
	armExceptions = "invalid,divide by zero,overflow,underflow,inexact,,,denormal"
)

func x87() Format {
	return Format{
		{"x87 rounding", 10, 2, oneOf(x86Roundings)},
		{"x87 precision", 8, 2, oneOf("24 bits,reserved,53 bits,64 bits")},
		{"x87 raised", 32, 6, setOf(x86Exceptions)},
		{"x87 traps on", 0, 6, unmasked},
	}
}

func mxcsr(prefix string, at int) Format {
	return Format{
		{prefix + "rounding", at + 13, 2, oneOf(x86Roundings)},
		{prefix + "raised", at, 6, setOf(x86Exceptions)},
		{prefix + "traps on", at + 7, 6, unmasked},
		{prefix + "denormals are zero", at + 6, 1, onOrOff},
		{prefix + "flush to zero", at + 15, 1, onOrOff},
	}
}

func riscvRounding(at int) part {
	return part{"rounding", at, 3, oneOf("to nearest,toward zero,down,up,to nearest with ties away")}
}

func riscvFlags() part {
	return part{"raised", 0, 5, setOf("inexact,underflow,overflow,divide by zero,invalid")}
}

func fpscr() Format {
	return Format{
		{"rounding", 22, 2, oneOf("to nearest,up,down,toward zero")},
		{"raised", 0, 8, setOf(armExceptions)},
		{"traps on", 8, 8, setOf(armExceptions)},
		{"flush to zero", 24, 1, onOrOff},
		{"flush halves to zero", 19, 1, onOrOff},
		{"default NaN", 25, 1, onOrOff},
		{"alternative half", 26, 1, onOrOff},
		{"saturated", 27, 1, oneOf("no,yes")},
		{"conditions", 28, 4, setOf("V,C,Z,N")},
		{"Len or LTPSIZE", 16, 3, func(value uint64) string { return fmt.Sprint(value) }},
	}
}

func onOrOff(value uint64) string { return oneOf("off,on")(value) }

func unmasked(masks uint64) string { return setOf(x86Exceptions)(^masks) }

func oneOf(choices string) func(uint64) string {
	return func(value uint64) string {
		if words := strings.Split(choices, ","); value < uint64(len(words)) {
			return words[value]
		}
		return fmt.Sprintf("reserved (%d)", value)
	}
}

func setOf(members string) func(uint64) string {
	return func(value uint64) string {
		var set []string
		for bit, word := range strings.Split(members, ",") {
			if word != "" && value>>bit&1 != 0 {
				set = append(set, word)
			}
		}
		if set == nil {
			return "none"
		}
		return strings.Join(set, ", ")
	}
}
