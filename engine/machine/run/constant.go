package run

import (
	"math"
	"strconv"
	"strings"

	"foldstep/engine/lazy"
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
	"foldstep/engine/mir"
)

var floatTypes = map[string]float.Format{"half": float.Half, "bfloat": float.BFloat, "float": float.Single, "double": float.Double}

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
	format, isFloat := floatTypes[kind]
	width, err := strconv.Atoi(strings.TrimPrefix(kind, "i"))
	if isFloat {
		width = format.Bits()
	} else if err != nil || width < 8 || width > 64 {
		return machine.Vector{}, false
	}
	var bits uint64
	switch {
	case text == "undef" || text == "poison":
		return machine.Scalar(width, undefined), true
	case text == "zeroinitializer":
		err = nil
	case !isFloat:
		var n int64
		n, err = strconv.ParseInt(text, 10, 64)
		bits = uint64(n)
	default:
		bits, err = parseFloat(format, text)
	}
	return machine.Values(width, bits), err == nil
}

// parseFloat reads IR's spellings: 0xH and 0xR give the bits themselves, a plain 0x those of a double.
func parseFloat(format float.Format, text string) (uint64, error) {
	digits, isHex := strings.CutPrefix(text, "0x")
	if !isHex {
		x, err := strconv.ParseFloat(text, 64)
		return format.FromFloat64(x), err
	}
	bits, err := strconv.ParseUint(strings.TrimLeft(digits, "HR"), 16, 64)
	if format == float.Single {
		bits = format.FromFloat64(math.Float64frombits(bits))
	}
	return bits, err
}
