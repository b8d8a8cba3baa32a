package run

import (
	"strconv"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/lazy"
	"foldstep/engine/machine"
	"foldstep/engine/mir"
)

var floatTypes = map[string]*ir.Type{"half": ir.Half, "bfloat": ir.BFloat, "float": ir.Float, "double": ir.Double}

// placeConstant puts an entry of the constant pool into memory, and returns its address.
func (s *Step) placeConstant(id int) uint64 {
	name, memory := "%const."+strconv.Itoa(id), s.Machine.State.Memory
	address := memory.Global(name)
	if memory.Holds(address) {
		return address
	}
	text := strings.Trim(s.Machine.Function.Constants[poolIndex(s.Machine.Function, id)].Value, `'"`)
	v, understood := parseConstant(text)
	if symbol, offset, isAddress := parseAddress(text); isAddress {
		v, understood = machine.Values(s.Machine.Target.PointerBits, memory.Global(symbol)+offset), true
	}
	if !understood {
		const longest = 64 // words that a load from it may cover
		v = machine.Splat(64, longest, machine.Uncovered("the constant "+text))
	}
	memory.Preset(address, v)
	return address
}

// poolIndex follows ARM's constant islands, where %const.N names the CONSTPOOL_ENTRY with the label N.
func poolIndex(f *mir.Function, id int) int {
	for in := range f.Instrs() {
		if in.Opcode == "CONSTPOOL_ENTRY" && len(in.Operands) > 1 && in.Operands[0].IsImm(int64(id)) {
			return int(in.Operands[1].Imm)
		}
	}
	return id
}

// The spellings of an address in the pool: a global, an offset from one, and ARM's offset of a thread-local variable.
var poolAddress = lazy.Regexp(`^(?:ptr (@\S+)|ptr getelementptr [a-z ]*\(i8, ptr (@\S+), i\d+ (-?\d+)\)|(\S+)\(tpoff\))$`)

// parseAddress takes the thread pointer to be zero.
func parseAddress(text string) (symbol string, offset uint64, isAddress bool) {
	parts := poolAddress().FindStringSubmatch(strings.Replace(text, "(TPOFF)", "(tpoff)", 1))
	switch {
	case parts == nil:
		return "", 0, false
	case parts[4] != "":
		return "@" + parts[4], 0, true
	}
	n, _ := strconv.ParseInt(parts[3], 10, 64)
	return parts[1] + parts[2], uint64(n), true
}

// parseConstant reads an entry of the constant pool: a number, or a vector or array of numbers, type first.
func parseConstant(text string) (machine.Vector, bool) {
	const mostLanes = 1 << 16
	end, _ := mir.Scan(text, " ")
	kind, value := text[:end], strings.TrimSpace(text[end:])
	count, element, isList := strings.Cut(strings.Trim(kind, "<>[]"), " x ")
	if !isList {
		return parseNumber(kind, value)
	}
	n, err := strconv.Atoi(count)
	if err != nil || n < 1 || n > mostLanes || len(value) < 2 {
		return machine.Vector{}, false
	}
	var parts []machine.Vector
	if value[0] != '<' && value[0] != '[' {
		v, understood := parseNumber(element, strings.TrimSuffix(strings.TrimPrefix(value, "splat ("+element+" "), ")"))
		return machine.Splat(v.Width, n, v.Lane(0)), understood
	}
	for item := range mir.Split(value[1 : len(value)-1]) {
		v, understood := parseNumber(element, strings.TrimPrefix(item, element+" "))
		if !understood {
			return v, false
		}
		parts = append(parts, v)
	}
	return machine.Concat(parts...), len(parts) == n
}

func parseNumber(kind, text string) (machine.Vector, bool) {
	width, _ := strconv.Atoi(strings.TrimPrefix(kind, "i"))
	floatType := floatTypes[kind]
	if floatType != nil {
		width = floatType.Bits
	}
	switch {
	case width < 1 || width > 64:
		return machine.Vector{}, false
	case text == "undef" || text == "poison":
		return machine.Scalar(width, undefined), true
	case text == "zeroinitializer", text == "false":
		return machine.Values(width, 0), true
	case text == "true":
		return machine.Values(width, 1), true
	case floatType == nil:
		n, err := strconv.ParseInt(text, 10, 64)
		return machine.Values(width, uint64(n)), err == nil
	}
	bits := ir.ParseFloat(text, floatType)
	if bits == nil {
		return machine.Vector{}, false
	}
	return machine.Values(width, bits.Uint64()), true
}
