package combine

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// maxNamed is how many things a sentence lists before it sums up the rest.
const maxNamed = 3

// list joins things for a sentence: "t3, t5 and t8".
func list[T any](things []T) string {
	var names []string
	for _, thing := range things[:min(len(things), maxNamed)] {
		names = append(names, fmt.Sprint(thing))
	}
	if len(things) > maxNamed {
		names = append(names, "others")
	}
	return words.List(names)
}

// plural picks the form that goes with so many things.
func plural(count int, one, several string) string {
	if count == 1 {
		return one
	}
	return several
}

// described names a node with what it does: "the store t7".
type described struct{ *dag.Node }

func (d described) String() string {
	what := string(d.Op)
	switch {
	case d.Op == dag.Missing:
		return "the part of the graph that is not shown"
	case d.Inline():
		return d.Node.String()
	case d.Op == "callseq_start":
		return "the call that starts at " + d.Name
	case d.Op == "callseq_end":
		return "the call" + calleeOf(d.Node) + " that ends at " + d.Name
	case d.Op == dag.CopyFromReg, d.Op == dag.CopyToReg:
		what = "register copy"
	case d.Memory != nil && d.Memory.Volatile:
		what = "volatile " + what
	}
	return "the " + what + " " + d.Node.String()
}

// calleeOf is " of @name" for the end of a direct call, and else empty.
func calleeOf(end *dag.Node) string {
	if call, chained := end.InChain(); chained && len(call.Node.Operands) > 1 {
		if _, name, direct := strings.Cut(call.Operand(1).Node.Details, "@"); direct {
			name, _, _ = strings.Cut(name, ">")
			return " of @" + name
		}
	}
	return ""
}

func describe(nodes []*dag.Node) string {
	all := make([]described, len(nodes))
	for i, n := range nodes {
		all[i] = described{n}
	}
	return list(all)
}

// linesOf gives the lines of the nodes that a sentence names.
func linesOf(nodes []*dag.Node) (keys []trace.Key) {
	for _, n := range nodes[:min(len(nodes), maxNamed)] {
		keys = append(keys, n.At())
	}
	return keys
}

// usersBesides lists each user once, oldest first. Of a great many it lists the newest.
func usersBesides(uses iter.Seq[dag.Use], except *dag.Node) []*dag.Node {
	const maxListed = 32
	var users []*dag.Node
	seen := map[*dag.Node]bool{except: true}
	for use := range uses {
		if !seen[use.User] {
			seen[use.User] = true
			users = append(users, use.User)
		}
		if len(users) == maxListed {
			break
		}
	}
	slices.Reverse(users)
	return users
}
