package objects

import (
	"encoding/binary"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"foldstep/engine/inside"
	"foldstep/engine/trace"
	"foldstep/loader/inside/ptrace"
	"foldstep/loader/inside/x86"
)

// The offsets in an SDNode. Those after its operands are counted from there.
const (
	nodeLinks    = 8 // to the previous and the next in the graph's list
	nodeOpcode   = 24
	nodeTypes    = 8
	nodeCounts   = 24 // of operands, and of results
	nodeLocation = 32
	useSize      = 40 // of an SDUse
	typeSize     = 16 // of an EVT
)

// A graphReader knows where a SelectionDAG keeps things, which differs from release to release.
type graphReader struct {
	dag          uint64
	allNodes     uint64 // the head of its list of nodes
	nodeNumber   uint64 // the offset of PersistentId
	nodeOperands uint64

	operations map[int32]string
	types      map[[2]uint64]string
	details    map[detailsKey]string
}

type detailsKey struct{ node, opcodeAndFlags, number uint64 }

// BeginGraph takes a SelectionDAG that is still empty, and has its nodes numbered from now on as a debug build
// numbers them. It reports whether the layout could be made out; if not, no node can be read.
func (r *Reader) BeginGraph(dag uint64) bool {
	clear(r.details)
	if dag == r.dag {
		return true
	}
	r.dag = 0
	// InsertNode appends to the list of nodes and then tells the listeners, so its code shows where both are.
	insert, _ := r.library.FunctionAt(r.library.functions[insertNode])
	fields, virtualCalls := x86.FieldsRead(r.library.Code(insert))
	if len(fields) < 2 || len(virtualCalls) != 1 {
		return false
	}
	r.allNodes = dag + fields[0]
	entry := r.process.Word(r.allNodes+8) - nodeLinks
	numbered, found := r.findNodeFields(entry)
	if !found || !numbered && !r.numberNodes(dag+fields[len(fields)-1], virtualCalls[0], entry) {
		return false
	}
	r.dag = dag
	return true
}

// findNodeFields learns the layout of nodes from the entry token, which has no
// operands, a NodeId of -1 before them, and in a release build the number 0xffff.
func (r *Reader) findNodeFields(entry uint64) (numbered, found bool) {
	const unnumbered, usualNumber = 0xffff, 34
	for operands := uint64(40); operands <= 48; operands += 8 {
		if r.process.Word(entry+operands) != 0 || r.process.Word(entry+operands+nodeTypes) == 0 {
			continue
		}
		r.nodeOperands = operands
		for offset := uint64(nodeOpcode + 4); offset <= usualNumber; offset += 2 {
			if uint16(r.uint32At(entry+offset)) == unnumbered {
				r.nodeNumber = offset
				return false, true
			}
		}
		r.nodeNumber = usualNumber
		return true, true
	}
	return false, false
}

// numberNodes gives the graph a listener, a few instructions long, that numbers each new node.
func (r *Reader) numberNodes(listeners, nodeInserted, entry uint64) bool {
	const methods, counter = 16, 24 // the counter is a field of the listener
	code, err := r.process.Allocate(0, 4096, ptrace.Code)
	if err != nil || nodeInserted >= 8*methods {
		return false
	}
	a := x86.Assembler{Start: code}
	a.EmitWith(r.uint32At(entry+nodeOpcode), 0x81, 0x7e, nodeOpcode) // cmp dword [rsi+opcode], EntryToken
	a.SkipIf(x86.NotEqual, func() {
		a.EmitWith(0, 0xc7, 0x47, counter) // mov dword [rdi+counter], 0: the graph was emptied
	})
	a.Emit(0x8b, 0x47, counter)                  // mov eax, [rdi+counter]
	a.Emit(0x66, 0x89, 0x46, byte(r.nodeNumber)) // mov [rsi+number], ax
	a.Emit(0xff, 0x47, counter)                  // inc dword [rdi+counter]
	doNothing := a.Here()
	a.Emit(0xc3) // ret
	r.process.Write(code, a.Code)

	listener := r.scratch + scratchListener
	vtable := listener + 64
	for method := range uint64(methods) {
		r.process.WriteWords(vtable+8*method, doNothing)
	}
	r.process.WriteWords(vtable+nodeInserted, code)
	r.process.WriteWords(listener, vtable, r.process.Word(listeners), 0, 1)
	r.process.WriteWords(listeners, listener)
	r.process.Write(entry+r.nodeNumber, []byte{0, 0})
	return true
}

// isNode holds for a node that is in the graph's list.
func (r *Reader) isNode(address uint64) bool {
	links := address + nodeLinks
	previous := r.process.Word(links) &^ 7
	return r.dag != 0 && previous != 0 && r.process.Word(previous+8) == links && links != r.allNodes &&
		r.uint32At(address+nodeOpcode) != 0 && r.resultType(address, 0) != ""
}

// NodeNumber is N for the node tN.
func (r *Reader) NodeNumber(node uint64) int { return int(uint16(r.uint32At(node + r.nodeNumber))) }

// Operand is one result of a node.
type Operand struct {
	Node   uint64
	Result int
}

// Operands appends a node's operands.
func (r *Reader) Operands(node uint64, operands []Operand) []Operand {
	uses := r.process.Word(node + r.nodeOperands)
	for i := range uint64(uint16(r.uint32At(node + r.nodeOperands + nodeCounts))) {
		operands = append(operands, Operand{r.process.Word(uses + i*useSize), int(r.uint32At(uses + i*useSize + 8))})
	}
	return operands
}

// Nodes appends the graph's nodes, but no more than most.
func (r *Reader) Nodes(nodes []uint64, most int) []uint64 {
	for links := r.process.Word(r.allNodes + 8); r.dag != 0 && links != r.allNodes && links != 0 && len(nodes) < most; links = r.process.Word(links + 8) {
		nodes = append(nodes, links-nodeLinks)
	}
	return nodes
}

// Root is the graph's root, which lies right before its list of nodes.
func (r *Reader) Root() Operand {
	return Operand{r.process.Word(r.allNodes - 16), int(r.uint32At(r.allNodes - 8))}
}

// NodeState changes if the node's opcode, flags or types do.
func (r *Reader) NodeState(node uint64) [2]uint64 {
	return [2]uint64{r.process.Word(node + nodeOpcode), r.process.Word(node + r.nodeOperands + nodeTypes)}
}

// NodeOrigin is the line that a node comes from.
func (r *Reader) NodeOrigin(node uint64) trace.Origin {
	return r.originOf(r.process.Word(node + r.nodeOperands + nodeLocation))
}

// NodeTypes lists the types of a node's results.
func (r *Reader) NodeTypes(node uint64) (types []string) {
	for result := range int(r.uint32At(node+r.nodeOperands+nodeCounts) >> 16) {
		types = append(types, r.resultType(node, result))
	}
	return types
}

func (r *Reader) resultType(node uint64, result int) string {
	at := r.process.Word(node+r.nodeOperands+nodeTypes) + uint64(result)*typeSize
	return r.valueType(r.process.Word(at), r.process.Word(at+8))
}

// valueType names an EVT, which is either a simple type's number or an llvm::Type. It is empty for anything else.
func (r *Reader) valueType(simple, extended uint64) string {
	const firstWide, mostSimple = 20, 260
	simple &= 0xffff
	if r.release < firstWide {
		simple &= 0xff
	}
	isSimple := 0 < simple && simple <= mostSimple && extended == 0
	if !isSimple && (simple != 0 || r.context == 0 || r.process.Word(extended) != r.context) {
		return ""
	}
	name, known := r.types[[2]uint64{simple, extended}]
	if !known {
		r.process.WriteWords(r.scratch+scratchArgument, simple, extended)
		name = oneLine(r.returnedString(valueTypeName, r.scratch+scratchArgument))
		r.types[[2]uint64{simple, extended}] = name
	}
	return name
}

// Operation is a node's opcode as LLVM prints it.
func (r *Reader) Operation(node uint64) string {
	opcode := int32(r.uint32At(node + nodeOpcode))
	name, known := r.operations[opcode]
	if !known {
		name = oneLine(r.returnedString(operationName, node, r.dag))
		if name != "" && !strings.HasPrefix(name, "llvm.") { // an intrinsic is named by its operand
			r.operations[opcode] = name
		}
	}
	return name
}

// opcode names an ISD opcode, by asking for the operation of a node that has nothing else.
func (r *Reader) opcode(number uint32) inside.Value {
	var node [128]byte
	binary.LittleEndian.PutUint32(node[nodeOpcode:], number)
	r.process.Write(r.scratch+scratchArgument, node[:])
	name := r.Operation(r.scratch + scratchArgument)
	if name == "" || strings.Contains(name, "Unknown") {
		return inside.Value{}
	}
	return inside.Value{Kind: inside.Opcode, Text: name}
}

var printedAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` ?0x[0-9a-f]{6,}>`) })

// Details is what LLVM prints between a node's operation and its operands: flags, a constant, a mask, the memory accessed.
func (r *Reader) Details(node uint64) string {
	key := detailsKey{node, r.process.Word(node + nodeOpcode), uint64(r.NodeNumber(node))}
	details, known := r.details[key]
	if !known {
		details = trace.Printable(printedAddress().ReplaceAllString(r.printed(printDetails, node, r.dag), ">"))
		r.details[key] = details
	}
	return details
}

// NextGraph drops what was read of the last block's nodes.
func (r *Reader) NextGraph() { clear(r.details) }

// node reads an SDNode. Operands are spelt out to a depth, and named below it.
func (r *Reader) node(address uint64, depth int) inside.Value {
	if !r.isNode(address) {
		return inside.Value{}
	}
	value := inside.Value{Kind: inside.Node, Text: r.nodeName(address), Number: int64(r.NodeNumber(address)), Origin: r.NodeOrigin(address)}
	if !r.isLeaf(address) {
		value.Definition = r.expression(address, depth)
	}
	return value
}

func (r *Reader) isLeaf(node uint64) bool {
	return uint16(r.uint32At(node+r.nodeOperands+nodeCounts)) == 0
}

// nodeName is t7, or for a leaf what it stands for: 24, %3, setlt.
func (r *Reader) nodeName(node uint64) string {
	if !r.isLeaf(node) {
		return "t" + strconv.Itoa(r.NodeNumber(node))
	}
	operation, details := r.Operation(node), strings.Trim(r.Details(node), " <>:")
	if number, err := strconv.ParseFloat(details, 64); err == nil && strings.HasSuffix(operation, "ConstantFP") {
		details = strconv.FormatFloat(number, 'g', -1, 64)
		if !strings.ContainsAny(details, ".eIN") {
			details += ".0"
		}
	}
	switch strings.TrimPrefix(operation, "Target") {
	case "Constant", "ConstantFP", "Register", "ValueType":
		return details
	}
	return operation
}

// expression leaves out chains, and what a node with a chain says of memory, which LLVM is slow to print.
func (r *Reader) expression(node uint64, depth int) string {
	const mostOperands = 8
	var parts []string
	hasChain := false
	for _, operand := range r.Operands(node, nil) {
		switch kind := r.resultType(operand.Node, operand.Result); {
		case kind == "ch" || kind == "glue":
			hasChain = true
		case len(parts) > mostOperands:
		case len(parts) == mostOperands:
			parts = append(parts, "…")
		case depth > 0 && !r.isLeaf(operand.Node):
			parts = append(parts, r.operandExpression(operand.Node, depth-1))
		default:
			parts = append(parts, r.nodeName(operand.Node))
		}
	}
	text := r.Operation(node)
	if !hasChain {
		text += r.Details(node)
	}
	return strings.TrimSpace(text + " " + strings.Join(parts, ", "))
}

func (r *Reader) operandExpression(node uint64, depth int) string {
	text := r.expression(node, depth)
	if register, isCopy := strings.CutPrefix(text, "CopyFromReg "); isCopy {
		return register
	}
	return "(" + text + ")"
}
