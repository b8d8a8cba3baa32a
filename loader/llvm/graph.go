package llvm

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// A graph is a block's SelectionDAG, rebuilt from the changes that the probe reports.
type graph struct {
	nodes map[int]*node
	root  operand

	// What has been reported since the last call of takeEdits.
	touched, gone []*node
	changed       bool // a node that was there before, or the root
	leafChanged   bool // a leaf, whose text is part of the line of each of its users
}

type node struct {
	number            int
	sum               uint32 // of the probe's description
	types, op, detail string
	operands          []operand
	origin            trace.Origin
	line              *trace.Line // as last listed; nil for a leaf
	rank              int         // its place in the listing, roughly
}

type operand struct{ node, result int }

func readOperand(text string) operand {
	number, result, _ := strings.Cut(text, ":")
	return operand{atoi(number), atoi(result)}
}

func atoi(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func (n *node) leaf() bool { return len(n.operands) == 0 && n.op != "EntryToken" }

func (n *node) name() string { return "t" + strconv.Itoa(n.number) }

// put takes in a node that is new or changed, and reports whether its record is whole.
func (g *graph) put(record string, p places) bool {
	fields := strings.SplitN(record, "\t", 6)
	if len(fields) < 6 {
		return false
	}
	next := node{
		number: atoi(fields[0]), types: fields[1], op: fields[2], detail: withoutAttachments(fields[3]), origin: p.origin(fields[5]),
		sum: crc32.ChecksumIEEE([]byte(record[:len(record)-len(fields[5])-1])),
	}
	for text := range strings.FieldsSeq(fields[4]) {
		next.operands = append(next.operands, readOperand(text))
	}
	g.update(next)
	return true
}

// update takes in a node that is new or changed.
func (g *graph) update(next node) {
	n := g.nodes[next.number]
	if n == nil {
		n = &node{}
		g.nodes[next.number] = n
	} else {
		g.changed = g.changed || n.sum != next.sum
		g.leafChanged = g.leafChanged || n.leaf() || next.leaf()
	}
	next.line, next.rank = n.line, n.rank
	*n = next
	g.touched = append(g.touched, n)
}

func (g *graph) remove(number int) {
	if n := g.nodes[number]; n != nil {
		g.gone = append(g.gone, n)
		delete(g.nodes, number)
	}
}

func (g *graph) checksum() (sum uint32) {
	for _, n := range g.nodes {
		sum += n.sum
	}
	return sum
}

// at stands in for a node that is named and was never reported, which the checksum then shows.
func (g *graph) at(number int) *node {
	if n := g.nodes[number]; n != nil {
		return n
	}
	return &node{number: number, op: "?"}
}

// spelling is a node as an operand: t5, or a whole leaf.
func (n *node) spelling() string {
	if n.leaf() {
		return n.op + ":" + n.types + n.detail
	}
	return n.name()
}

// render is a node's line in LLVM's debug text.
func (g *graph) render(n *node) *trace.Line {
	line := &trace.Line{Key: source.NodeKey(n.number), Opcode: n.op, Defines: []string{n.name()}, Origin: n.origin}
	text := []byte(line.Defines[0] + ": " + n.types + " = " + n.op + n.detail)
	for i, o := range n.operands {
		if i > 0 {
			text = append(text, ',')
		}
		used := g.at(o.node)
		text = append(append(text, ' '), used.spelling()...)
		if used.leaf() {
			continue
		}
		if o.result > 0 {
			text = strconv.AppendInt(append(text, ':'), int64(o.result), 10)
		}
		types := strings.Split(used.types, ",")
		t := types[min(o.result, len(types)-1)]
		line.Reads = append(line.Reads, trace.Read{Key: source.NodeKey(o.node), Chain: t == "ch" || t == "glue"})
	}
	line.Text = string(text)
	return line
}

func (g *graph) byNumber() []*node {
	return slices.SortedFunc(maps.Values(g.nodes), func(a, b *node) int { return a.number - b.number })
}

// operandsFirst visits those of the nodes, and of their operands, that are wanted.
func (g *graph) operandsFirst(nodes []*node, wanted func(*node) bool, visit func(*node)) {
	seen := map[*node]bool{}
	var walk func(n *node)
	walk = func(n *node) {
		if seen[n] || !wanted(n) {
			return
		}
		seen[n] = true
		for _, o := range n.operands {
			walk(g.at(o.node))
		}
		visit(n)
	}
	for _, n := range nodes {
		walk(n)
	}
}

// ordered lists the graph as of the last edits, operands first.
func (g *graph) ordered() (nodes []*node) {
	g.operandsFirst(g.byNumber(), func(n *node) bool { return n.line != nil }, func(n *node) { nodes = append(nodes, n) })
	return nodes
}

// relist starts a new listing, which puts right the order that edits have left.
func (g *graph) relist() *trace.Listing {
	listing := &trace.Listing{Form: trace.DAG}
	for rank, n := range g.ordered() {
		n.rank = rank
		listing.Lines = append(listing.Lines, n.line)
	}
	return listing
}

// takeEdits turns what was reported into edits. New nodes go below their operands, and below near if that is listed.
func (g *graph) takeEdits(near *node) (edits []trace.Edit, changed bool) {
	if g.leafChanged {
		g.touched = g.byNumber()
	}
	fresh := g.insertions(near)
	for _, n := range g.touched {
		if n.line == nil {
			continue
		}
		if n.leaf() {
			g.gone = append(g.gone, n)
		} else if line := g.render(n); line.Text != n.line.Text {
			n.line = line
			edits = append(edits, trace.Edit{Op: trace.Replace, Key: line.Key, Line: line})
		}
	}
	for _, n := range g.gone {
		if n.line != nil {
			edits = append(edits, trace.Edit{Op: trace.Delete, Key: n.line.Key, Line: n.line})
			n.line = nil
		}
	}
	changed = g.changed
	g.touched, g.gone = g.touched[:0], g.gone[:0]
	g.changed, g.leafChanged = false, false
	return append(fresh, edits...), changed
}

func (g *graph) insertions(near *node) (edits []trace.Edit) {
	if len(g.touched) == 0 {
		return nil
	}
	anchors := map[*node]*node{}    // the old line that each new one hangs below
	lowest := map[*node]trace.Key{} // the last line put below each of those
	g.operandsFirst(g.touched, func(n *node) bool { return n.line == nil && !n.leaf() }, func(n *node) {
		var anchor *node
		consider := func(other *node) {
			if hangsBelow, isNew := anchors[other]; isNew {
				other = hangsBelow
			}
			if other != nil && other.line != nil && (anchor == nil || other.rank > anchor.rank || other.rank == anchor.rank && other.number > anchor.number) {
				anchor = other
			}
		}
		consider(near)
		for _, o := range n.operands {
			consider(g.at(o.node))
		}
		after, used := lowest[anchor]
		if anchor != nil {
			n.rank = anchor.rank
			if !used {
				after = anchor.line.Key
			}
		}
		n.line = g.render(n)
		anchors[n] = anchor
		lowest[anchor] = n.line.Key
		edits = append(edits, trace.Edit{Op: trace.Insert, Key: n.line.Key, After: after, Line: n.line})
	})
	return edits
}

// dump is the graph as a debug build prints it under a heading, the root last.
func (g *graph) dump(heading string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\nSelectionDAG has %d nodes:\n", heading, len(g.nodes))
	root := g.at(g.root.node)
	for _, n := range append(slices.DeleteFunc(g.ordered(), func(n *node) bool { return n == root }), root) {
		text.WriteString("  " + g.render(n).Text + "\n")
	}
	return text.String()
}
