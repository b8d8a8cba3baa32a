package debugger

import (
	"slices"
	"strings"

	"foldstep/engine/explain"
	"foldstep/engine/trace"
)

// graph shows the node under the cursor with its operands and users, as they
// are before the step. Chains only order things, so they stand apart from values.
func (c *cursor) graph() explain.Page {
	page := explain.Page{Title: "Graph"}
	if node := c.cursorLine(); node != nil && len(node.Defines) > 0 {
		if before := c.view.Timeline.Line(c.step, node.Key); before != nil {
			node = before
		}
		page.Entries = []explain.Entry{{Kind: explain.Excerpt, Form: trace.DAG, Text: strings.TrimSpace(node.Text)}}
		page.Entries = slices.Concat(page.Entries,
			titled("operands", c.operandTree(node, false)), titled("users", c.users(node, false)),
			titled("chain: comes after", c.operandTree(node, true)), titled("chain: comes before", c.users(node, true)))
	}
	page.Entries = explain.AppendSection(page.Entries, explain.Panels(c.current().Explain().Panels))
	if page.Entries == nil {
		page.Entries = explain.Paragraphs(explain.Quiet, 0, "Put the cursor of the code on a node.")
	}
	return page
}

func titled(title string, nodes []trace.Node) (entries []explain.Entry) {
	for i, b := range explain.Flatten(nodes) {
		if i == 0 {
			entries = append(entries, explain.Entry{Kind: explain.Quiet, Text: title})
		}
		name, _, _ := strings.Cut(b.Text, ":")
		entries = append(entries, explain.Entry{Kind: explain.Excerpt, Form: trace.DAG, Lead: b.Lead, Text: b.Text, Command: "line " + name})
	}
	return entries
}

func (c *cursor) operandTree(node *trace.Line, chains bool) []trace.Node {
	const deepest, widest = 3, 16
	unfolded := map[trace.Key]bool{}
	var below func(node *trace.Line, depth int) []trace.Node
	below = func(node *trace.Line, depth int) (nodes []trace.Node) {
		if depth == deepest || unfolded[node.Key] {
			return nil
		}
		unfolded[node.Key] = true
		for _, read := range node.Reads {
			if operand := c.view.Timeline.Line(c.step, read.Key); operand != nil && read.Chain == chains && len(nodes) < widest {
				nodes = append(nodes, trace.Node{Text: strings.TrimSpace(operand.Text), Children: below(operand, depth+1)})
			}
		}
		return nodes
	}
	return below(node, 0)
}

func (c *cursor) users(node *trace.Line, chains bool) (users []trace.Node) {
	for _, row := range c.diff().rows {
		if row.Change != trace.Added && slices.Contains(row.Reads, trace.Read{Key: node.Key, Chain: chains}) {
			users = append(users, trace.Node{Text: strings.TrimSpace(row.Text)})
		}
	}
	return users
}
