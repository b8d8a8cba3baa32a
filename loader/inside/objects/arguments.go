package objects

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/inside"
	"foldstep/loader/inside/symbols"
)

// A parameterType says how an argument is passed, and how to read it.
type parameterType struct {
	words int // of eight bytes; 0 if that is not known
	read  func(r *Reader, first, second uint64) inside.Value
	// checked is set if read can tell such an argument from anything else that a register may hold.
	checked bool
}

func pointer(read func(*Reader, uint64) inside.Value) parameterType {
	return parameterType{words: 1, checked: true, read: func(r *Reader, address, _ uint64) inside.Value { return read(r, address) }}
}

func scalar(read func(*Reader, uint64) inside.Value) parameterType {
	return parameterType{words: 1, read: func(r *Reader, word, _ uint64) inside.Value { return read(r, word) }}
}

func readNode(r *Reader, address uint64) inside.Value { return r.node(address, 0) }

// pointedTo gives the reader of what a pointer or a reference leads to, or nil.
func pointedTo(class string) func(*Reader, uint64) inside.Value {
	switch class {
	case "MachineInstr":
		return (*Reader).machineInstr
	case "MachineBasicBlock":
		return (*Reader).machineBlock
	case "BasicBlock":
		return (*Reader).block
	case "BoUpSLP::TreeEntry": // which starts with the vector of its scalars
		return func(r *Reader, entry uint64) inside.Value {
			return list(8, (*Reader).value).read(r, r.process.Word(entry), uint64(r.uint32At(entry+8)))
		}
	case "LiveInterval":
		return (*Reader).liveInterval
	case "Loop":
		return func(r *Reader, address uint64) inside.Value { return r.loop(address, r.block) }
	case "MachineLoop":
		return func(r *Reader, address uint64) inside.Value { return r.loop(address, r.machineBlock) }
	case "Type", "VectorType", "FixedVectorType", "IntegerType":
		return (*Reader).irType
	case "Value", "Instruction", "BinaryOperator", "UnaryOperator", "Operator", "Constant", "ConstantInt", "CallBase", "PHINode":
		return (*Reader).value
	}
	switch {
	case strings.ContainsAny(class, "<*:"):
		return nil
	case strings.HasSuffix(class, "SDNode"):
		return readNode
	case strings.HasSuffix(class, "Inst") && class != "MCInst":
		return (*Reader).value
	}
	return nil
}

func typeOf(p symbols.Parameter) parameterType {
	if p.Indirect {
		return indirectType(p)
	}
	switch p.Type {
	case "SDValue":
		t := pointer(readNode)
		t.words = 2
		return t
	case "EVT":
		return parameterType{words: 2, checked: true, read: (*Reader).typeValue}
	case "MVT":
		return scalar(func(r *Reader, simple uint64) inside.Value { return r.typeValue(simple, 0) })
	case "Register", "MCRegister":
		return scalar(func(r *Reader, word uint64) inside.Value { return r.register(uint32(word)) })
	case "ElementCount":
		return scalar(func(_ *Reader, word uint64) inside.Value { return width(word) })
	case "MachineInstrBundleIterator<MachineInstr, false>":
		return pointer((*Reader).machineInstr)
	case "ArrayRef<int>":
		return parameterType{words: 2, read: (*Reader).mask}
	case "ArrayRef<Value*>":
		return list(8, (*Reader).value)
	case "ArrayRef<SDValue>":
		return list(16, readNode)
	case "ArrayRef<MachineBasicBlock*>":
		return list(8, (*Reader).machineBlock)
	}
	return parameterType{words: wordsOf(p.Type)}
}

func indirectType(p symbols.Parameter) parameterType {
	switch read := pointedTo(p.Type); {
	case read != nil:
		return pointer(read)
	case p.Type == "SDValue" && p.Const:
		return pointer(func(r *Reader, address uint64) inside.Value { return readNode(r, r.process.Word(address)) })
	case strings.HasPrefix(p.Type, "WithCache<Value"): // a pointer with a flag in it comes first
		return pointer(func(r *Reader, address uint64) inside.Value { return r.value(r.process.Word(address) &^ 7) })
	case p.Type == "APInt" && p.Const:
		return scalar((*Reader).bitMask)
	}
	return parameterType{words: 1}
}

// wordsOf gives the size of an argument that is passed by value and not shown, or 0 if that is not known.
func wordsOf(class string) int {
	hasSuffix := func(suffix string) bool { return strings.HasSuffix(class, suffix) }
	template, _, _ := strings.Cut(class, "<")
	switch template {
	case "bool", "char", "unsigned char", "short", "unsigned short", "int", "unsigned int", "long", "unsigned long", "Align", "MaybeAlign",
		"SDLoc", "DebugLoc", "APInt", "LLT", "SlotIndex", "BranchProbability", "LaneBitmask", "BlockFrequency":
		return 1
	case "ArrayRef", "MutableArrayRef", "StringRef", "function_ref", "TypeSize", "InstructionCost":
		return 2
	}
	if slices.ContainsFunc([]string{"Kind", "Code", "Level", "Mode", "Flags", "Ops", "ExtType", "NodeType", "Hint", "::Predicate"}, hasSuffix) {
		return 1
	}
	return 0
}

func list(elementSize uint64, read func(*Reader, uint64) inside.Value) parameterType {
	const longest, mostShown = 256, 4
	return parameterType{words: 2, checked: true, read: func(r *Reader, first, length uint64) inside.Value {
		if length > longest {
			return inside.Value{}
		}
		value := inside.Value{Kind: inside.List}
		var names []string
		for i := range length {
			part := read(r, r.process.Word(first+i*elementSize))
			if part.Kind == "" {
				return part
			}
			value.Parts, names = append(value.Parts, part), append(names, part.Name())
		}
		if len(names) > mostShown {
			names = append(names[:mostShown-1], fmt.Sprintf("%d more", len(names)-mostShown+1))
		}
		value.Text = "[" + strings.Join(names, ", ") + "]"
		return value
	}}
}

func (r *Reader) typeValue(simple, extended uint64) inside.Value {
	name := r.valueType(simple, extended)
	if name == "" {
		return inside.Value{}
	}
	return inside.Value{Kind: inside.Type, Text: name}
}

func width(word uint64) inside.Value {
	const mostLanes = 1 << 16
	lanes, scalable := int64(uint32(word)), uint8(word>>32)
	if lanes == 0 || lanes > mostLanes || scalable > 1 {
		return inside.Value{}
	}
	value := inside.Value{Kind: inside.Width, Number: lanes, Scalable: scalable == 1, Text: fmt.Sprintf("width %d", lanes)}
	if value.Scalable {
		value.Text = fmt.Sprintf("width vscale x %d", lanes)
	}
	return value
}

// mask reads the lanes that a shuffle picks, with u for one that is undefined.
func (r *Reader) mask(first, length uint64) inside.Value {
	const longest = 256
	if length == 0 || length > longest {
		return inside.Value{}
	}
	lanes := make([]string, length)
	for i := range lanes {
		lanes[i] = "u"
		if lane := int32(r.uint32At(first + 4*uint64(i))); lane != -1 {
			lanes[i] = strconv.Itoa(int(lane))
		}
	}
	return inside.Value{Kind: inside.List, Text: "<" + strings.Join(lanes, ",") + ">"}
}

// integer reads an APInt. It is nil for anything else.
func (r *Reader) integer(address uint64) (value *big.Int, bits int) {
	const widest = 1024
	bits = int(r.uint32At(address + 8))
	if bits == 0 || bits > widest {
		return nil, 0
	}
	if bits > 64 {
		address = r.process.Word(address)
	}
	digits := make([]byte, (bits+63)/64*8)
	r.process.Read(address, digits)
	slices.Reverse(digits)
	value = new(big.Int).SetBytes(digits)
	if value.BitLen() > bits {
		return nil, 0
	}
	return value, bits
}

func (r *Reader) bitMask(address uint64) inside.Value {
	value, _ := r.integer(address)
	if value == nil || value.Sign() == 0 {
		return inside.Value{}
	}
	return inside.Value{Kind: inside.Bits, Text: fmt.Sprintf("%#x", value)}
}

// Callee is what reading a function's arguments takes.
type Callee struct {
	Name string
	symbols.Signature
	Local bool

	types  []parameterType
	object func(*Reader, uint64) inside.Value // reads it, for a member of a class that can be read
}

// NewCallee prepares for calls of a function.
func NewCallee(s symbols.Symbol) *Callee {
	c := &Callee{Name: symbols.Name(s.Mangled), Signature: symbols.SignatureOf(s.Mangled), Local: s.Local}
	for _, p := range c.Parameters {
		c.types = append(c.types, typeOf(p))
	}
	// An integer means nothing without its parameter's name, so it is read only where that is known.
	isInteger := func(p symbols.Parameter) bool { return !p.Indirect && (p.Type == "unsigned int" || p.Type == "long") }
	if first := slices.IndexFunc(c.Parameters, isInteger); first >= 0 {
		c.types[first] = integerType(inside.IntegerOf(c.Name), c.Parameters[first].Type)
	}
	if class, _, isMember := strings.Cut(c.Name, "::"); isMember && class != "Loop" {
		c.object = pointedTo(class)
	}
	return c
}

func integerType(meaning inside.Integer, class string) parameterType {
	switch meaning {
	case inside.NodeOpcode:
		return scalar(func(r *Reader, word uint64) inside.Value { return r.opcode(uint32(word)) })
	case inside.InstructionOpcode:
		return scalar(func(r *Reader, word uint64) inside.Value { return r.irOpcode(uint32(word)) })
	case inside.Immediate:
		return scalar(func(_ *Reader, word uint64) inside.Value {
			if class != "long" {
				word = uint64(uint32(word))
			}
			return number(int64(word))
		})
	}
	return parameterType{words: 1}
}

// hiddenArguments lists, likeliest first, how many registers may come before the declared
// parameters: one for the object of a member function, and one for a result that is returned in memory.
func (c *Callee) hiddenArguments() []int {
	scope := strings.TrimSuffix(c.Name, inside.Unqualified(c.Name))
	switch {
	case c.Const:
		return []int{1, 2}
	case scope == "" || scope == "ISD::":
		return []int{0, 1}
	}
	return []int{1, 2, 0}
}

// Frame is where a call's arguments are, at the function's first instruction.
type Frame struct {
	Registers [6]uint64
	Stack     uint64 // the address of the first that is in no register; 0 if those are gone
}

// Passed is what could be read of a call's arguments.
type Passed struct {
	Arguments []inside.Value
	KnownBits uint64 // the address of a KnownBits that the function fills in, or 0
}

// Arguments reads a call's arguments. A number is given only where all the objects around it
// are found where the calling convention puts them, since nothing else shows that it is in its place.
func (r *Reader) Arguments(c *Callee, frame Frame) Passed {
	for _, hidden := range c.hiddenArguments() {
		if passed, fits := r.argumentsAfter(hidden, c, frame); fits {
			if c.object != nil && hidden > 0 {
				if object := c.object(r, frame.Registers[hidden-1]); object.Kind != "" {
					passed.Arguments = slices.Insert(passed.Arguments, 0, object)
				}
			}
			return passed
		}
	}
	return Passed{Arguments: r.objectsAmong(c, frame)}
}

func (r *Reader) argumentsAfter(hidden int, c *Callee, frame Frame) (passed Passed, fits bool) {
	registers, stack := frame.Registers[hidden:], frame.Stack
	confirmed := 0 // the arguments up to the last object
	for i, t := range c.types {
		var words [2]uint64
		if t.words == 0 || t.words > len(registers) && stack == 0 {
			break
		}
		if t.words <= len(registers) {
			registers = registers[copy(words[:t.words], registers):]
		} else {
			words = [2]uint64{r.process.Word(stack), r.process.Word(stack + 8)}
			stack += 8 * uint64(t.words)
		}
		if c.Parameters[i] == (symbols.Parameter{Type: "KnownBits", Indirect: true}) {
			passed.KnownBits = words[0]
		}
		if t.read == nil || t.checked && words[0] == 0 && words[1] == 0 {
			continue
		}
		value := t.read(r, words[0], words[1])
		switch {
		case value.Kind == inside.List && value.Text == "[]":
		case value.Kind != "":
			passed.Arguments = append(passed.Arguments, value)
			if t.checked {
				confirmed = len(passed.Arguments)
			}
		case t.checked && (words[0] != 0 || confirmed == 0):
			return Passed{}, false
		}
	}
	if c.Local {
		passed.Arguments = slices.DeleteFunc(passed.Arguments, func(v inside.Value) bool { return confirmed == 0 || v.Kind == inside.Number })
	}
	return passed, true
}

// objectsAmong finds the objects in the registers of a function whose parameters the compiler has rearranged. They keep their order.
func (r *Reader) objectsAmong(c *Callee, frame Frame) (arguments []inside.Value) {
	const lastRegister = len(frame.Registers) - 1
	next, end := 0, 2
	for _, t := range c.types {
		end += t.words // beyond that, a register holds only what was left in it
		for at := next; t.checked && at < min(end, len(frame.Registers)); at++ {
			if value := t.read(r, frame.Registers[at], frame.Registers[min(at+1, lastRegister)]); value.Kind != "" && value.Text != "[]" {
				arguments, next = append(arguments, value), at+1
				break
			}
		}
	}
	return arguments
}

// Glance finds the node or instruction that a call is about, and gives no more of it than is quick to read.
func (r *Reader) Glance(c *Callee, frame Frame) inside.Value {
	for _, address := range frame.Registers[:3] {
		if len(c.Parameters) > 0 && strings.Contains(c.Parameters[0].Type, "SD") && r.isNode(address) {
			return inside.Value{Kind: inside.Node, Text: "t" + strconv.Itoa(r.NodeNumber(address)), Origin: r.NodeOrigin(address)}
		}
	}
	return inside.SubjectOf(r.Arguments(c, frame).Arguments)
}
