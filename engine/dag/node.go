package dag

import (
	"iter"
	"strconv"

	"foldstep/engine/trace"
)

// Op is an opcode as LLVM prints it: "add", "BUILD_VECTOR", "X86ISD::CMOV". A
// condition code is a leaf whose opcode is the code: "setult".
type Op string

// The opcodes that give a graph its structure. Arithmetic goes by its printed name.
const (
	EntryToken    Op = "EntryToken"
	TokenFactor   Op = "TokenFactor"
	CopyFromReg   Op = "CopyFromReg" // chain, register
	CopyToReg     Op = "CopyToReg"   // chain, register, value
	Register      Op = "Register"
	Constant      Op = "Constant"
	ConstantFP    Op = "ConstantFP"
	FrameIndex    Op = "FrameIndex"
	GlobalAddress Op = "GlobalAddress"
	ValueType     Op = "ValueType"
	Undef         Op = "undef"
	Poison        Op = "poison"
	Freeze        Op = "freeze"
	BuildVector   Op = "BUILD_VECTOR"
	Shuffle       Op = "vector_shuffle"
	Load          Op = "load"          // chain, address, offset
	Store         Op = "store"         // chain, value, address, offset
	GetFPEnv      Op = "get_fpenv_mem" // chain, address
	SetFPEnv      Op = "set_fpenv_mem" // chain, address
	// Missing stands for a node that a pasted excerpt names and does not show,
	// and, as the root, for whatever uses the excerpt's results.
	Missing Op = "<not shown>"
)

// Shape is all that makes two nodes equal, and their flags.
type Shape struct {
	Op       Op
	Types    []Type // one for each result
	Operands []Value
	Flags    Flags
	// Details is what LLVM prints after the flags: "<15>", " %0", "<1,u,4,2>".
	Details string
	Memory  *Memory // nil unless the node has a memory operand
}

// Node is an operation. Its Shape is changed only through its Graph.
type Node struct {
	Shape
	Name     string // t5, or an address; empty for a leaf that was only seen inline
	Key      trace.Key
	Location Location
	// UnknownReason says why LLVM's graph may hold something else here. It is empty in a real graph.
	UnknownReason string

	index        int       // its place in the graph's list
	listingIndex int       // its place in the listing
	useLinks     []useLink // one for each operand
	firstUse     *useLink
	useCounts    []int // one for each result
	cseKeyInUse  string
	deleted      bool
}

// Location is where a node came from.
type Location struct {
	Line   int    // in the text that was read
	Value  string // the IR value that it computes: %sum
	Origin trace.Origin
}

// Value is one result of a node.
type Value struct {
	Node   *Node
	Result int
}

// Use is one operand of one node.
type Use struct {
	User  *Node
	Index int
}

// A useLink is a use, linked to the other uses of the same node.
type useLink struct {
	Use
	previous, next *useLink
}

// Value is the operand that fills the slot.
func (u Use) Value() Value { return u.User.Operands[u.Index] }

// Value is the node's first result.
func (n *Node) Value() Value { return Value{Node: n} }

// Type is that of the first result.
func (n *Node) Type() Type { return n.Types[0] }

// Deleted reports whether the node has left its graph.
func (n *Node) Deleted() bool { return n.deleted }

// Uses yields the uses of all results, the newest first. The graph must not change meanwhile.
func (n *Node) Uses() iter.Seq[Use] {
	return func(yield func(Use) bool) {
		for link := n.firstUse; link != nil; link = link.next {
			if !yield(link.Use) {
				return
			}
		}
	}
}

// UseCount counts the uses of all results.
func (n *Node) UseCount() int {
	total := 0
	for _, count := range n.useCounts {
		total += count
	}
	return total
}

// InChain is the chain that the node waits for, if its first operand is one.
func (n *Node) InChain() (Value, bool) {
	if len(n.Operands) == 0 || n.Operands[0].Type() != Chain {
		return Value{}, false
	}
	return n.Operands[0], true
}

// OutChain is the chain that the node yields. It must have one.
func (n *Node) OutChain() Value {
	for i, t := range n.Types {
		if t == Chain {
			return Value{n, i}
		}
	}
	panic(string(n.Op) + " yields no chain")
}

// Address is where a load, a store or an fpenv node goes.
func (n *Node) Address() Value {
	if n.Op == Store {
		return n.Operands[2]
	}
	return n.Operands[1]
}

// Op is the opcode of the value's node.
func (v Value) Op() Op { return v.Node.Op }

// Type is the value's type.
func (v Value) Type() Type { return v.Node.Types[v.Result] }

// Operand is an operand of the value's node.
func (v Value) Operand(i int) Value { return v.Node.Operands[i] }

// IsUndef holds for the undef and poison nodes.
func (v Value) IsUndef() bool { return v.Op() == Undef || v.Op() == Poison }

// UseCount counts operand slots, so add x, x uses x twice.
func (v Value) UseCount() int { return v.Node.useCounts[v.Result] }

// Uses yields the uses of this result, the newest first.
func (v Value) Uses() iter.Seq[Use] {
	return func(yield func(Use) bool) {
		for use := range v.Node.Uses() {
			if use.Value() == v && !yield(use) {
				return
			}
		}
	}
}

// Spelling is the value as an operand: t5, t5:1, or a whole leaf such as Constant:i32<1>.
func (v Value) Spelling() string {
	switch n := v.Node; {
	case n.Inline():
		return string(n.Op) + ":" + n.typeList() + n.Details
	case v.Result > 0:
		return n.Name + ":" + strconv.Itoa(v.Result)
	}
	return v.Node.Name
}

// String names the value in a sentence: "t9", or "t9 (%sum)" if it came from IR.
func (v Value) String() string {
	if name := v.Node.Location.Value; name != "" && v.Result == 0 && !v.Node.Inline() {
		return v.Spelling() + " (" + name + ")"
	}
	return v.Spelling()
}

func (n *Node) String() string { return n.Value().String() }

// At is the node's line, or NoKey for a leaf that has none.
func (n *Node) At() trace.Key {
	if n.Inline() || n.Op == Missing {
		return trace.NoKey
	}
	return n.Key
}

func (n *Node) link(index int) {
	v, s := n.Operands[index], &n.useLinks[index]
	*s = useLink{Use: Use{n, index}, next: v.Node.firstUse}
	if s.next != nil {
		s.next.previous = s
	}
	v.Node.firstUse = s
	v.Node.useCounts[v.Result]++
}

func (n *Node) unlink(index int) {
	v, s := n.Operands[index], &n.useLinks[index]
	if s.previous != nil {
		s.previous.next = s.next
	} else {
		v.Node.firstUse = s.next
	}
	if s.next != nil {
		s.next.previous = s.previous
	}
	v.Node.useCounts[v.Result]--
}
