package compare

import (
	"slices"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/trace"
)

// A count of operations does not show where they stand. These partings are about that.

// Moved lists the instructions that a pass takes to another block, each as it was and as it is.
// It is empty if the pass changes the blocks themselves.
func Moved(before, after []*trace.Line) (rows []trace.Row) {
	labelsOf := func(lines []*trace.Line) []*trace.Line {
		return slices.DeleteFunc(slices.Clone(lines), func(line *trace.Line) bool { return !dump.IsLabel(line) })
	}
	if !slices.EqualFunc(labelsOf(before), labelsOf(after), func(a, b *trace.Line) bool { return a.Key == b.Key }) {
		return nil
	}
	type position struct {
		line  *trace.Line
		block int
	}
	was := map[trace.Key]position{}
	eachInBlock(before, func(line *trace.Line, block int) { was[line.Key] = position{line, block} })
	eachInBlock(after, func(line *trace.Line, block int) {
		if old := was[line.Key]; old.line != nil && old.block != block && old.line.Opcode == line.Opcode && line.Opcode != "COPY" {
			rows = append(rows, trace.Row{Line: old.line, Change: trace.Removed}, trace.Row{Line: line, Change: trace.Added})
		}
	})
	return rows
}

// eachInBlock visits each machine instruction, with the number of its block in the order of the text, from 0.
func eachInBlock(lines []*trace.Line, visit func(line *trace.Line, block int)) {
	block := -1
	for _, line := range lines {
		switch {
		case strings.HasPrefix(strings.TrimSpace(line.Text), "bb."):
			block++
		case describe(trace.MIR, line, operations) != "":
			visit(line, block)
		}
	}
}

// A transition is the code before and after a pass. Both are nil on a side where the pass changes nothing.
type transition struct{ before, after []*trace.Line }

// motion gives the moves that a pass makes on only one side, of instructions whose place differs in the end.
func (s *search) motion(p Parting, sides [2]transition) (Parting, bool) {
	moved := [2][]trace.Row{Moved(sides[A].before, sides[A].after), Moved(sides[B].before, sides[B].after)}
	p.Kind, p.Rows = Moves, [2][]trace.Row{}
	for _, side := range []Side{A, B} {
		for _, row := range moved[side] {
			alsoOnTheOther := slices.ContainsFunc(moved[side.Other()], func(other trace.Row) bool { return other.Opcode == row.Opcode })
			if !alsoOnTheOther && s.differing[row.Origin] {
				p.Rows[side] = append(p.Rows[side], row)
			}
		}
	}
	return p, p.Rows[A] != nil || p.Rows[B] != nil
}

// shrinkWrapping gives the prologue that one side alone has outside its first block. LLVM prints
// nothing of shrink-wrap's choice, which shows only when a later pass writes the prologue there.
func shrinkWrapping(p Parting, sides [2]transition) (Parting, bool) {
	var late [2][]trace.Row
	for side, code := range sides {
		if code.after == nil || slices.ContainsFunc(code.before, isPrologue) {
			return p, false
		}
		eachInBlock(code.after, func(line *trace.Line, block int) {
			if block > 0 && isPrologue(line) {
				late[side] = append(late[side], trace.Row{Line: line, Change: trace.Added})
			}
		})
	}
	p.Pass, p.Kind, p.Rows, p.Steps = "shrink-wrap", DelaysPrologue, late, [2]int{trace.NoStep, trace.NoStep}
	return p, (late[A] == nil) != (late[B] == nil)
}

func isPrologue(line *trace.Line) bool { return strings.Contains(line.Text, "frame-setup ") }
