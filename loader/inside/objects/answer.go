package objects

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"foldstep/engine/inside"
	"foldstep/loader/inside/x86"
)

// Returned is a function's result, and what is known of how to read it.
type Returned struct {
	First, Second uint64 // the two registers that results come in
	Use           x86.Use
	KnownBits     uint64 // as in Passed
}

// Answer reads a function's result. It has no kind if there is none, or its type cannot be told.
func (r *Reader) Answer(function string, result Returned) inside.Value {
	expected := inside.AnswerKind(function)
	low := uint8(result.First)
	switch {
	case inside.Matches(function, "MachineLICM*::Hoist"):
		return hoistResult(low)
	case expected == inside.Bits && result.KnownBits != 0:
		return r.knownBits(result.KnownBits)
	case expected == inside.Bits:
		return r.knownBits(result.First)
	case expected == inside.Cost:
		return cost(result)
	case expected == inside.Register && (result.Use == x86.Int || result.Use == x86.Word):
		return r.chosenRegister(uint32(result.First))
	case expected == inside.Number && result.Use == x86.Int:
		return number(int64(int32(result.First)))
	case expected == inside.Number:
		return inside.Value{}
	case result.Use == x86.Byte && low <= 1 && expected != inside.Something,
		result.Use == x86.Int && low <= 1 && expected == inside.Truth:
		return truth(low == 1)
	case result.Use == x86.Word && result.First == 0:
		return inside.Value{Kind: inside.Nothing, Text: "none"}
	case result.Use == x86.Word:
		return r.Object(result.First)
	}
	return inside.Value{}
}

// Object reads a node, an instruction or a block, whichever is at the address.
func (r *Reader) Object(address uint64) inside.Value {
	const depth = 2 // a new node's operands are new too, and so in no listing
	switch {
	case r.isNode(address):
		return r.node(address, depth)
	case r.isValue(address):
		return r.value(address)
	case r.isMachineInstr(address):
		return r.machineInstr(address)
	}
	return r.machineBlock(address)
}

// hoistResult reads the flags that machine LICM answers with, which the caller tests as it would a bool.
func hoistResult(flags uint8) inside.Value {
	const hoisted = 2
	if flags&hoisted == 0 {
		return inside.Value{Kind: inside.Nothing, Text: "not hoisted"}
	}
	return inside.Value{Kind: inside.Something, Text: "hoisted"}
}

// cost reads an InstructionCost: a number, and whether it is valid.
func cost(result Returned) inside.Value {
	const valid, invalid, highest = 0, 1, 1 << 40
	amount := int64(result.First)
	switch state := uint32(result.Second); {
	case state == invalid:
		return inside.Value{Kind: inside.InvalidCost, Text: "cost invalid"}
	case state == valid && -highest < amount && amount < highest:
		return inside.Value{Kind: inside.Cost, Number: amount, Text: "cost " + strconv.FormatInt(amount, 10)}
	}
	return inside.Value{}
}

func (r *Reader) chosenRegister(number uint32) inside.Value {
	if number == 0 {
		return inside.Value{Kind: inside.Nothing, Text: "none"}
	}
	return r.register(number)
}

// knownBits writes the bits from the highest, with ? for one that is not known, and a long run as 0{24}.
func (r *Reader) knownBits(address uint64) inside.Value {
	const integerSize, shortestRun = 16, 5
	zeros, bits := r.integer(address)
	ones, sameBits := r.integer(address + integerSize)
	if zeros == nil || bits != sameBits || new(big.Int).And(zeros, ones).Sign() != 0 {
		return inside.Value{}
	}
	if zeros.Sign() == 0 && ones.Sign() == 0 {
		return inside.Value{Kind: inside.Bits, Text: "no bit known"}
	}
	digit := func(bit int) string { return [...]string{"?", "0", "1"}[zeros.Bit(bit)+2*ones.Bit(bit)] }
	var text strings.Builder
	for bit := bits - 1; bit >= 0; {
		run := 1
		for run <= bit && digit(bit-run) == digit(bit) {
			run++
		}
		if run >= shortestRun {
			fmt.Fprintf(&text, "%s{%d}", digit(bit), run)
		} else {
			text.WriteString(strings.Repeat(digit(bit), run))
		}
		bit -= run
	}
	return inside.Value{Kind: inside.Bits, Text: "bits " + text.String()}
}
