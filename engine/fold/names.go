package fold

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/trace"
)

// A namer finds the IR values that the nodes of newly built graphs stand for. LLVM does not
// keep that, so it looks for each instruction's node by opcode, source line and operands,
// and leaves a node unnamed where there is doubt.
type namer struct {
	reader     dump.Reader
	blocks     []irBlock
	hasOrigins bool              // LLVM gives the IR none unless the probe prints it
	registers  map[string]string // the IR value that each virtual register carries from block to block
}

type irBlock struct {
	name  string
	lines []*trace.Line
}

func newNamer(reader dump.Reader, ir trace.Listing) *namer {
	m := &namer{reader: reader, registers: map[string]string{}}
	for _, line := range ir.Lines {
		isLabel := strings.HasSuffix(line.Text, ":") && dump.IsLabel(line)
		if isLabel || line.Opcode != "" && m.blocks == nil {
			m.blocks = append(m.blocks, irBlock{name: strings.Trim(line.Text, `":`)})
		}
		if line.Opcode != "" {
			last := &m.blocks[len(m.blocks)-1]
			last.lines = append(last.lines, line)
			m.hasOrigins = m.hasOrigins || line.Origin.Line > 0
		}
	}
	return m
}

// block finds the instructions behind a graph that LLVM calls "%bb.3 for.body", or "%bb.3".
func (m *namer) block(title string) []*trace.Line {
	number, name, _ := strings.Cut(strings.TrimPrefix(title, "%bb."), " ")
	if i, err := strconv.Atoi(number); err == nil && i >= 0 && i < len(m.blocks) && (name == "" || name == m.blocks[i].name) {
		return m.blocks[i].lines
	}
	return nil
}

// nodeOps gives the node that an instruction becomes, where the two have different names.
var nodeOps = map[string]string{
	"lshr": "srl", "ashr": "sra", "zext": "zero_extend", "sext": "sign_extend", "trunc": "truncate", "icmp": "setcc", "fcmp": "setcc",
	"fpext": "fp_extend", "fptrunc": "fp_round", "sitofp": "sint_to_fp", "uitofp": "uint_to_fp", "fptosi": "fp_to_sint", "fptoui": "fp_to_uint",
	"extractelement": "extract_vector_elt", "insertelement": "insert_vector_elt", "shufflevector": "vector_shuffle", "getelementptr": "add",
	"vselect": "select", "rotl": "fshl", "rotr": "fshr", "fmuladd": "fma", "BUILD_VECTOR": "build_vector",
}

// commonOp is equal for an instruction and its node.
func commonOp(op string) string {
	if intrinsic, found := strings.CutPrefix(op, "llvm."); found {
		op, _, _ = strings.Cut(intrinsic, ".")
	}
	return cmp.Or(nodeOps[op], op)
}

// A kinship is what an instruction and its node have in common.
type kinship struct {
	op     string
	origin trace.Origin
}

// blockNames is the work of a namer on one graph.
type blockNames struct {
	*namer
	*graph
	local  map[string]bool   // the values that the block computes
	nodeOf map[string]string // by value
}

// name names the nodes of a graph as it was built.
func (m *namer) name(g *graph, title string, code *trace.Listing) {
	b := blockNames{m, g, map[string]bool{}, map[string]string{}}
	candidates := map[kinship][]*node{}
	for _, line := range code.Lines {
		if len(line.Defines) == 0 {
			continue
		}
		n := g.nodeOf(line)
		k := kinship{op: commonOp(n.Op)}
		if m.hasOrigins {
			k.origin = line.Origin
		}
		candidates[k] = append(candidates[k], n)
		if name := m.registers[registerOf(n)]; name != "" && n.Op == "CopyFromReg" {
			g.names[n.id] = name
		}
	}
	for _, nodes := range candidates {
		slices.SortFunc(nodes, func(a, b *node) int { return compareIDs(a.id, b.id) }) // as they were made
	}
	lines := m.block(title)
	for _, line := range lines {
		if len(line.Defines) > 0 && line.Opcode != "phi" {
			b.local[line.Defines[0]] = true
		}
	}
	for _, line := range lines {
		in := m.reader.Read(trace.IR, line)
		k := kinship{commonOp(in.Op), line.Origin}
		nodes := candidates[k]
		const mostTried = 16 // an unrolled loop has hundreds of one kind, and they come in order
		if i := slices.IndexFunc(nodes[:min(len(nodes), mostTried)], func(n *node) bool { return b.fits(in, n) }); i >= 0 {
			b.adopt(line, in, nodes[i])
			candidates[k] = slices.Delete(nodes, i, i+1)
		}
	}
	b.noteRegisters(code)
}

func registerOf(n *node) string {
	if symbols := n.Texts(dump.Symbol); len(symbols) > 0 && strings.HasPrefix(symbols[0], "%") {
		return symbols[0]
	}
	return ""
}

// pairs lines up the operands of an instruction with those of its node.
func pairs(in *dump.Instruction, n *node) (values []dump.Operand, refs []ref) {
	refs = slices.DeleteFunc(slices.Clone(n.operands), func(r ref) bool { return r.Kind == dump.Chain })
	values = in.Operands
	switch {
	case in.Op == "getelementptr", n.Op == "rotl", n.Op == "rotr":
		values = values[:min(1, len(values))]
	case in.Op == "shufflevector":
		values = values[:min(2, len(values))]
	}
	count := min(len(values), len(refs))
	return values[:count], refs[:count]
}

func (b *blockNames) fits(in *dump.Instruction, n *node) bool {
	if bits := dump.Bits(in.Type); bits > 0 && dump.Bits(n.Type) != bits && commonOp(in.Op) != "setcc" && in.Op != "store" {
		return false
	}
	if place := n.Access().Place; place != "" && place != in.Access().Place {
		return false
	}
	values, refs := pairs(in, n)
	for i, value := range values {
		if !b.mayBe(value, refs[i]) {
			return false
		}
	}
	return len(values) > 0
}

// mayBe reports whether an operand of a node can stand for an operand of an instruction.
func (b *blockNames) mayBe(value dump.Operand, r ref) bool {
	n := b.node(r.id)
	switch {
	case value.Kind != dump.Value && n == nil:
		_, err := strconv.Atoi(value.Text)
		return err != nil || value.Text == r.Text
	case value.Kind != dump.Value:
		return b.input(n) == nil && b.names[n.id] == ""
	case n == nil:
		return r.Kind == dump.Symbol // a stack slot
	case b.local[value.Text]:
		known := b.nodeOf[value.Text]
		return known == "" || b.converts(n, known)
	}
	input := b.input(n)
	return input != nil && cmp.Or(b.names[input.id], value.Text) == value.Text
}

// conversions are what the builder puts between a register, or the amount of a shift, and its reader.
var conversions = []string{"AssertZext", "AssertSext", "truncate", "zero_extend", "bitcast", "extract_subvector"}

func (b *blockNames) converts(n *node, id string) bool {
	return n.id == id || b.names[n.id] == "" && slices.Contains(conversions, n.Op) && n.operands[0].id == id
}

// input is the node that brings a value into the block, if n is that or a conversion of it.
func (b *blockNames) input(n *node) *node {
	switch {
	case n == nil || b.local[b.names[n.id]]:
		return nil
	case n.Op == "CopyFromReg" && registerOf(n) != "", n.Op == "build_pair", strings.HasPrefix(n.Access().Place, "%fixed-stack."):
		return n
	case slices.Contains(conversions, n.Op) && len(n.operands) > 0:
		return b.input(b.node(n.operands[0].id))
	}
	return nil
}

// adopt names a node after its instruction, and the inputs of the block that it reads.
func (b *blockNames) adopt(line *trace.Line, in *dump.Instruction, n *node) {
	b.built[line.Key] = n.line.Key
	if len(line.Defines) > 0 && in.Op != "getelementptr" { // which may be several additions
		b.names[n.id], b.nodeOf[line.Defines[0]] = line.Defines[0], n.id
	}
	values, refs := pairs(in, n)
	for i, value := range values {
		operand := b.node(refs[i].id)
		switch {
		case value.Kind != dump.Value || operand == nil:
		case !b.local[value.Text]:
			for input := b.input(operand); operand != input; operand = b.node(operand.operands[0].id) {
				b.names[operand.id] = value.Text
			}
			b.names[operand.id] = value.Text
		case b.names[operand.id] == "" && b.nodeOf[value.Text] == "" && len(n.Accesses) > 0:
			b.names[operand.id], b.nodeOf[value.Text] = value.Text, operand.id
		}
	}
}

// noteRegisters remembers the names of the registers that the block reads, for the blocks to come.
func (b *blockNames) noteRegisters(code *trace.Listing) {
	for _, line := range code.Lines {
		if line.Opcode != "CopyFromReg" {
			continue
		}
		if n := b.graph.nodeOf(line); b.names[n.id] != "" && registerOf(n) != "" {
			b.registers[registerOf(n)] = b.names[n.id]
		}
	}
}
