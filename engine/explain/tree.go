package explain

import "foldstep/engine/trace"

// Branch is a node of a tree, with the lines that are drawn before it.
type Branch struct {
	trace.Node
	Lead string
}

// Flatten lists a tree from top to bottom.
func Flatten(nodes []trace.Node) []Branch {
	const most, deepest = 2000, 40 // a tree over shared nodes can be far larger than its graph
	var branches []Branch
	var walk func(nodes []trace.Node, lead string, depth int)
	walk = func(nodes []trace.Node, lead string, depth int) {
		for i, node := range head(nodes, max(0, most-len(branches))) {
			here, below := "├ ", "│ "
			if i == len(nodes)-1 {
				here, below = "└ ", "  "
			}
			if depth >= deepest {
				below = ""
			}
			branches = append(branches, Branch{node, lead + here})
			walk(node.Children, lead+below, depth+1)
		}
	}
	walk(nodes, "", 0)
	return branches
}

// Panels gives each tree under its root as a heading.
func Panels(trees []trace.Node) []Entry {
	var entries []Entry
	for _, tree := range trees {
		part := []Entry{{Kind: Heading, Text: tree.Text}}
		for _, b := range Flatten(tree.Children) {
			part = append(part, Entry{Lead: b.Lead, Text: b.Text})
		}
		entries = AppendSection(entries, part)
	}
	return entries
}
