package dump

import (
	"strings"

	"foldstep/engine/cfg"
	"foldstep/engine/trace"
)

// Flow is the blocks of a dump of IR or machine code, and the branches between them.
type Flow struct {
	Blocks []*Block // the entry first
	places map[trace.Key]place

	dominators *cfg.Dominators[*Block]
	loops      *cfg.Loops[*Block]
}

// Block is a basic block.
type Block struct {
	Name                     string    // for.body, bb.3.for.body; empty for an entry without a label
	Label                    trace.Key // of the line that starts it
	Instructions             []*trace.Line
	Successors, Predecessors []*Block
	index                    int
	liveIns                  []string // the registers that hold a value at its start
}

type place struct {
	block    *Block
	position int // among its instructions
}

// NewFlow reads a listing whose lines have keys.
func NewFlow(code trace.Listing) *Flow {
	f := &Flow{places: make(map[trace.Key]place, len(code.Lines))}
	named, targets := map[string]*Block{}, map[*Block][]string{}
	var open *Block
	for _, line := range code.Lines {
		name, starts := blockName(code.Form, line)
		if starts || open == nil && line.Opcode != "" {
			open = &Block{Name: name, Label: line.Key, index: len(f.Blocks)}
			f.Blocks = append(f.Blocks, open)
			named[branchName(code.Form, name)] = open
		}
		if open == nil {
			continue
		}
		f.places[line.Key] = place{open, len(open.Instructions)}
		if line.Opcode != "" {
			open.Instructions = append(open.Instructions, line)
		}
		if registers, found := strings.CutPrefix(line.Text, "  liveins: "); found {
			open.liveIns = strings.Split(registers, ", ")
		}
		if names := branchTargets(code.Form, line); names != nil {
			targets[open] = append(targets[open], names...)
		}
	}
	for _, b := range f.Blocks {
		for _, name := range targets[b] {
			if next := named[name]; next != nil {
				b.Successors = append(b.Successors, next)
				next.Predecessors = append(next.Predecessors, b)
			}
		}
	}
	return f
}

func blockName(form trace.Form, line *trace.Line) (name string, isLabel bool) {
	text, isLabel := strings.CutSuffix(line.Text, ":")
	switch {
	case !isLabel || !IsLabel(line), form == trace.MIR && !strings.HasPrefix(text, "bb."):
		return "", false
	case form == trace.MIR:
		text, _, _ = strings.Cut(text, " ")
	}
	return text, true
}

// branchName is a block's name as branches spell it: machine code says bb.3 for bb.3.for.body.
func branchName(form trace.Form, name string) string {
	if parts := strings.SplitN(name, ".", 3); form == trace.MIR && len(parts) == 3 {
		return parts[0] + "." + parts[1]
	}
	return name
}

func branchTargets(form trace.Form, line *trace.Line) (names []string) {
	sigil := "label %"
	if form == trace.MIR {
		sigil = "%"
	}
	if form == trace.MIR && !strings.HasPrefix(line.Text, "  successors:") || !strings.Contains(line.Text, sigil) {
		return nil
	}
	for _, rest := range strings.Split(line.Text, sigil)[1:] {
		names = append(names, rest[:strings.IndexAny(rest+" ", " ,(]")])
	}
	return names
}

// BlockOf is the block that holds a line or starts with it, or nil.
func (f *Flow) BlockOf(key trace.Key) *Block { return f.places[key].block }

// Position is an instruction's index in its block.
func (f *Flow) Position(key trace.Key) int { return f.places[key].position }

func (f *Flow) graph() cfg.Graph[*Block] {
	return cfg.Graph[*Block]{
		Blocks:       f.Blocks,
		Index:        func(b *Block) int { return b.index },
		Successors:   func(b *Block) []*Block { return b.Successors },
		Predecessors: func(b *Block) []*Block { return b.Predecessors },
	}
}

// Dominates reports whether every path to b passes through a.
func (f *Flow) Dominates(a, b *Block) bool {
	if f.dominators == nil {
		f.dominators = f.graph().Dominators()
	}
	return f.dominators.Dominates(a, b)
}

// LoopOf is the innermost loop around a block, or nil.
func (f *Flow) LoopOf(b *Block) *cfg.Loop[*Block] {
	if b == nil {
		return nil
	}
	if f.loops == nil {
		f.loops = f.graph().Loops()
	}
	return f.loops.LoopOf(b)
}
