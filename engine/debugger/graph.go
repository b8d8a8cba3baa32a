package debugger

import (
	"slices"
	"strings"

	"foldstep/engine/trace"
)

// graph shows the node under the cursor with its operands and users, as they
// are before the step. Chains only order things, so they stand apart from values.
func (d *Debugger) graph() Page {
	page := Page{Title: "Graph"}
	if node := d.cursorLine(); node != nil && len(node.Defines) > 0 {
		if before := d.view.timeline.Line(d.step, node.Key); before != nil {
			node = before
		}
		page.Entries = []Entry{{Kind: Excerpt, Form: trace.DAG, Text: strings.TrimSpace(node.Text)}}
		page.Entries = slices.Concat(page.Entries,
			titled("operands", d.operandTree(node, false)), titled("users", d.users(node, false)),
			titled("chain: comes after", d.operandTree(node, true)), titled("chain: comes before", d.users(node, true)))
	}
	page.Entries = section(page.Entries, panels(d.current().Explain().Panels))
	if page.Entries == nil {
		page.Entries = appendText(nil, Quiet, 0, "Put the cursor of the code on a node.")
	}
	return page
}

func titled(title string, nodes []trace.Node) (entries []Entry) {
	for i, b := range flatten(nodes) {
		if i == 0 {
			entries = append(entries, Entry{Kind: Quiet, Text: title})
		}
		name, _, _ := strings.Cut(b.Text, ":")
		entries = append(entries, Entry{Kind: Excerpt, Form: trace.DAG, Lead: b.lead, Text: b.Text, Command: "line " + name})
	}
	return entries
}

func (d *Debugger) operandTree(node *trace.Line, chains bool) []trace.Node {
	const deepest, widest = 3, 16
	unfolded := map[trace.Key]bool{}
	var below func(node *trace.Line, depth int) []trace.Node
	below = func(node *trace.Line, depth int) (nodes []trace.Node) {
		if depth == deepest || unfolded[node.Key] {
			return nil
		}
		unfolded[node.Key] = true
		for _, read := range node.Reads {
			if operand := d.view.timeline.Line(d.step, read.Key); operand != nil && read.Chain == chains && len(nodes) < widest {
				nodes = append(nodes, trace.Node{Text: strings.TrimSpace(operand.Text), Children: below(operand, depth+1)})
			}
		}
		return nodes
	}
	return below(node, 0)
}

func (d *Debugger) users(node *trace.Line, chains bool) (users []trace.Node) {
	for _, row := range d.diff().rows {
		if row.Change != trace.Added && slices.Contains(row.Reads, trace.Read{Key: node.Key, Chain: chains}) {
			users = append(users, trace.Node{Text: strings.TrimSpace(row.Text)})
		}
	}
	return users
}
