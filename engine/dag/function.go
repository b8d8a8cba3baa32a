package dag

import (
	"fmt"
	"strings"

	"foldstep/engine/trace"
)

// Function is all the graphs that a log shows for one function, in the log's order.
type Function struct {
	Name   string
	Graphs []*Graph
}

// Listing gives the graphs one after the other, each under its heading.
func (f *Function) Listing() *trace.Listing {
	listing := &trace.Listing{Form: trace.DAG}
	for _, g := range f.Graphs {
		*g.lastKey++
		listing.Lines = append(listing.Lines, &trace.Line{Key: *g.lastKey, Text: f.heading(g)})
		listing.Lines = append(listing.Lines, g.Listing().Lines...)
	}
	return listing
}

// Edits is always empty: changes are made to one graph, and shown in it.
func (f *Function) Edits() []trace.Edit { return nil }

// String is the graphs as LLVM would dump them.
func (f *Function) String() string {
	var text strings.Builder
	for _, g := range f.Graphs {
		fmt.Fprintf(&text, "%s\n%s\n", f.heading(g), g)
	}
	return text.String()
}

func (f *Function) heading(g *Graph) string {
	number, name, _ := strings.Cut(g.Block, " ")
	return fmt.Sprintf("%s selection DAG: %s '%s:%s'", g.Phase, number, f.Name, name)
}
