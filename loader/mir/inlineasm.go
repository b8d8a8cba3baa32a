package mir

import (
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// The operands of inline assembly are its text, its properties, and then groups that
// each start with a descriptor. LLVM has three spellings for them:
//
//	&"nop $0", 1 /* sideeffect attdialect */, 720905 /* reguse:GPR */, %1   MIR up to release 22
//	&"nop $0", sideeffect attdialect, reguse:GPR, %1                        MIR from release 23
//	&"nop $0" [sideeffect] [attdialect], $0:[reguse:GPR], %1                a dump

var assemblyProperties = []struct {
	word     string
	bit      int64
	property target.Property
}{
	{"sideeffect", 1, target.SideEffects},
	{"mayload", 8, target.MayLoad},
	{"maystore", 16, target.MayStore},
}

// readAssembly decodes the operands of an INLINEASM instruction.
func readAssembly(operands []mir.Operand, table *target.Table) *mir.InlineAssembly {
	assembly := &mir.InlineAssembly{Classes: map[int]*target.Class{}}
	if len(operands) == 0 {
		return assembly
	}
	end, _ := mir.Scan(operands[0].Text, " ")
	assembly.Text = strings.Trim(strings.TrimPrefix(operands[0].Text[:end], "&"), `"`)

	properties := mir.Operand{Text: operands[0].Text[end:]}
	firstGroup := 1
	if properties.Text == "" && len(operands) > 1 {
		properties = operands[1]
		firstGroup = 2
	}
	for _, p := range assemblyProperties {
		if properties.Imm&p.bit != 0 || strings.Contains(properties.Text, p.word) {
			assembly.Properties |= p.property
		}
	}

	var class *target.Class
	for i := firstGroup; i < len(operands); i++ {
		if operands[i].Kind != mir.Reg {
			class = groupClass(operands[i], table)
		} else if class != nil && !operands[i].Is(mir.Implicit) {
			assembly.Classes[i] = class
		}
	}
	return assembly
}

// groupClass is the class that a descriptor asks of its registers, or nil.
// The name is preferred, since the number of a class differs between releases.
func groupClass(descriptor mir.Operand, table *target.Table) *target.Class {
	if descriptor.Text != "" {
		name := descriptor.Text[strings.LastIndexByte(descriptor.Text, ':')+1:]
		return table.Class(strings.ToLower(name[:nameLength(name)]))
	}
	const kindMask, lastRegisterKind = 7, 3
	classes := table.Classes()
	number := descriptor.Imm>>16 - 1 // a tied group has bit 31 set, which takes it out of range
	if descriptor.Imm&kindMask > lastRegisterKind || number < 0 || number >= int64(len(classes)) {
		return nil
	}
	return classes[number]
}

// isDumpedDescriptor reports whether an operand is a descriptor as a dump spells it, which starts like a register.
func isDumpedDescriptor(text string) bool {
	number, ok := strings.CutPrefix(text, "$")
	return ok && digits(number) > 0 && strings.HasPrefix(number[digits(number):], ":[")
}
