// Package inside describes what LLVM's own functions did in a pass: the calls
// that each decision made, with their arguments and answers. It also knows where
// passes decide, which calls are noise, and what the commonest ones ask.
package inside

import (
	"iter"
	"slices"
	"strings"

	"foldstep/engine/trace"
)

// Kind says what a Value is.
type Kind string

// The kinds of value. A Value with no kind could not be read.
const (
	Truth       Kind = "truth"       // Number is 0 or 1
	Number      Kind = "number"      // an integer
	Cost        Kind = "cost"        // Number, in the target's units
	InvalidCost Kind = "invalid"     // the cost of what the target cannot do
	Width       Kind = "width"       // Number lanes, times vscale if Scalable
	Nothing     Kind = "nothing"     // a null pointer or an empty SDValue: how a fold refuses
	Something   Kind = "something"   // an answer that is not null, and of no kind below
	Node        Kind = "node"        // of a SelectionDAG
	Instruction Kind = "instruction" // a machine instruction, or any value of IR
	Block       Kind = "block"
	Loop        Kind = "loop"
	Register    Kind = "register"
	Type        Kind = "type"
	Opcode      Kind = "opcode"
	Bits        Kind = "bits" // a mask, or the known bits of a value
	List        Kind = "list" // of values or of numbers, such as a shuffle's mask
)

// Value is an argument or an answer, in terms of the user's program.
type Value struct {
	Kind Kind
	// Text is the short form: "t7", "%sum", "v4f32", "true".
	Text string
	// Definition says what a node or an instruction computes: "fadd t2, t8".
	Definition string
	Number     int64 // as the kind says; for the node tN, N
	Scalable   bool
	Origin     trace.Origin
	Parts      []Value // the members of a list, or the blocks of a loop
}

// Brief is Text, cut to a length that suits an argument.
func (v Value) Brief() string { return shorten(v.Text, 32) }

// Name is shorter still: for an instruction that defines nothing, its opcode and the first value that it uses.
func (v Value) Name() string {
	words := strings.Fields(strings.ReplaceAll(v.Text, ",", " "))
	if first := slices.IndexFunc(words, func(word string) bool { return word[0] == '%' }); v.Kind == Instruction && first > 0 {
		return words[0] + " " + words[first]
	}
	return v.Brief()
}

// Place is the line that the value comes from, or its first part does.
func (v Value) Place() trace.Origin {
	if len(v.Parts) > 0 {
		return v.Parts[0].Origin
	}
	return v.Origin
}

// Full is the value with its definition: "t9 = fadd t2, t8".
func (v Value) Full() string {
	if v.Definition == "" {
		return v.Text
	}
	return v.Text + " = " + v.Definition
}

func shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// SubjectOf picks, from a call's arguments, the part of the program that the call is about.
func SubjectOf(arguments []Value) Value {
	for _, kinds := range [][]Kind{{Node, Instruction, List}, {Register}, {Block, Loop}} {
		for _, value := range arguments {
			if slices.Contains(kinds, value.Kind) && (value.Kind != List || len(value.Parts) > 0) {
				return value
			}
		}
	}
	return Value{}
}

// IsNo reports whether the value is one of LLVM's ways to refuse.
func (v Value) IsNo() bool {
	return v.Kind == Nothing || v.Kind == InvalidCost || v.Kind == Truth && v.Number == 0
}

// IsYes reports whether the value is an answer that is no refusal: true, or something that was found or made.
func (v Value) IsYes() bool {
	return v.Kind == Truth && v.Number == 1 || slices.Contains([]Kind{Something, Node, Instruction, Block, Register}, v.Kind)
}

// Switch is one of LLVM's command-line options, as it stood when it was read.
type Switch struct {
	Name  string // without the dash
	Value Value  // a Truth or a Number, if it is of so plain a type
	Help  string // LLVM's own description
}

// Call is one call of a function of LLVM, or the reading of a switch.
type Call struct {
	// Number counts the calls of a decision in the order made, from 0 for the decision itself.
	Number int
	// Function is the name without llvm:: and parameters: "DAGCombiner::visitFADD".
	Function  string
	Source    trace.Origin // where in LLVM's source the call is made, if the build has line tables
	Arguments []Value      // those that could be read
	Answer    Value
	Forced    bool    // Answer is the opposite of what the function returned
	Switch    *Switch // set in place of all the above but Number
	Calls     []*Call
	// Cut is set if the call went on past the limit, so that its last calls are missing.
	Cut bool
}

// Name is the function without its class: "visitFADD".
func (c *Call) Name() string { return Unqualified(c.Function) }

// Unqualified takes the class or namespace off a function's name.
func Unqualified(function string) string {
	return function[strings.LastIndexByte(function, ':')+1:]
}

// All yields the call and those nested in it, in the order made.
func (c *Call) All() iter.Seq[*Call] {
	return func(yield func(*Call) bool) { c.walk(yield) }
}

func (c *Call) walk(yield func(*Call) bool) bool {
	if !yield(c) {
		return false
	}
	for _, nested := range c.Calls {
		if !nested.walk(yield) {
			return false
		}
	}
	return true
}

// Switches lists the switches that were read during the call, each once.
func (c *Call) Switches() []Switch {
	var switches []Switch
	seen := map[string]bool{}
	for call := range c.All() {
		if call.Switch != nil && !seen[call.Switch.Name] {
			seen[call.Switch.Name] = true
			switches = append(switches, *call.Switch)
		}
	}
	return switches
}
