package cause

import (
	"cmp"
	"slices"

	"foldstep/engine/compare"
	"foldstep/engine/dump"
	"foldstep/engine/fold"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// makers follows the first of some instructions of the assembly back through the compilation.
// It lists the steps that gave it its operation or took it to another block, the latest first.
func makers(t *trace.Trace, instructions []*trace.Line) []Step {
	if len(instructions) == 0 {
		return nil
	}
	printed, known := dump.PrintedFrom(instructions[0])
	if !known {
		return nil
	}
	w := &walkBack{Trace: t, timeline: trace.NewTimeline(t)}
	w.folds = fold.NewFinder(t, w.timeline)
	for _, pass := range slices.Backward(topLevel(t)) {
		form := w.timeline.Form(pass)
		switch {
		case isSelection(t.Steps[pass].Pass) && w.line != nil:
			w.throughSelection(pass)
			w.form = trace.IR
		case w.form == "" && form == trace.MIR && t.Steps[pass].Provenance == trace.LLVM:
			w.form = trace.MIR
			code := w.timeline.After(pass).Lines
			if i := slices.IndexFunc(code, func(line *trace.Line) bool { return line.Key == printed }); i >= 0 {
				w.line = code[i]
			}
			w.throughPass(pass)
		case form == w.form && w.line != nil:
			w.throughPass(pass)
		}
	}
	return w.steps
}

// A walkBack has the instruction that is followed as it stands after the step at hand.
type walkBack struct {
	*trace.Trace
	timeline *trace.Timeline
	folds    *fold.Finder
	form     trace.Form
	line     *trace.Line // nil once the trail is lost
	block    int         // the group of the graph that the node is in
	steps    []Step
}

// throughPass steps back over a pass on IR or machine code.
func (w *walkBack) throughPass(pass int) {
	if w.line == nil {
		return
	}
	after := w.counterpart(w.timeline.After(pass).Lines)
	if after == nil {
		return
	}
	rows := w.timeline.Excerpt(pass)
	isIt := func(row trace.Row) bool { return row.Key == after.Key && row.Change == trace.Added }
	if !slices.ContainsFunc(rows, isIt) {
		w.line = after
		return
	}
	before := cmp.Or(w.predecessor(pass, after), replaced(w.form, rows, after))
	w.line = before
	switch {
	case w.Steps[pass].Pass == source.InputStage:
	case before == nil:
		w.record(pass, "", after, nil)
	case compare.Operation(w.form, before) != compare.Operation(w.form, after):
		w.record(pass, "", after, before)
	case w.form == trace.MIR && slices.ContainsFunc(compare.Moved(w.timeline.Before(pass).Lines, w.timeline.After(pass).Lines), isIt):
		w.record(pass, "", after, before)
		w.steps[len(w.steps)-1].Kind = compare.Moves
	}
}

// counterpart finds the line that is followed in a listing, which may be one that a model has keyed in its own way.
func (w *walkBack) counterpart(lines []*trace.Line) (found *trace.Line) {
	for _, line := range lines {
		switch {
		case line.Opcode != w.line.Opcode:
		case line.Key == w.line.Key, found == nil && line.Origin == w.line.Origin:
			found = line
		}
	}
	return found
}

// replaced picks, of the instructions of its source line that a pass removes, the one that a new one
// has most in common with. It is nil if none has the same operation, or any of the same values.
func replaced(form trace.Form, rows []trace.Row, made *trace.Line) (found *trace.Line) {
	most, values := 0, valuesOf(form, made)
	for _, row := range rows {
		stays := slices.ContainsFunc(rows, func(other trace.Row) bool { return other.Key == row.Key && other.Change == trace.Added })
		if row.Change != trace.Removed || row.Opcode == "" || row.Origin != made.Origin || stays {
			continue
		}
		common := len(slices.DeleteFunc(valuesOf(form, row.Line), func(value string) bool { return !slices.Contains(values, value) }))
		if row.Opcode == made.Opcode {
			common += len(values) + 1
		}
		if common > most {
			found, most = row.Line, common
		}
	}
	return found
}

// valuesOf lists what an instruction defines, and the values and registers that it reads in so many words.
func valuesOf(form trace.Form, line *trace.Line) []string {
	values := slices.Clone(line.Defines)
	for _, operand := range dump.Read(form, line).Operands {
		if operand.Kind == dump.Value && !operand.Implicit {
			values = append(values, operand.Text)
		}
	}
	return values
}

// throughSelection goes from a machine instruction to the node that it was selected for, and on to the IR.
func (w *walkBack) throughSelection(pass int) {
	made := w.line
	w.line = nil
	for i := w.Steps[pass].End - 1; i > pass; i-- {
		if step := &w.Steps[i]; step.Detail == nil || len(step.Detail.Edits) == 0 || w.timeline.Form(i) != trace.DAG {
			continue
		}
		if w.line != nil && !w.sameGraph(i) {
			break
		}
		rows := w.timeline.Excerpt(i)
		at := slices.IndexFunc(rows, func(row trace.Row) bool {
			if w.line == nil {
				return row.Change == trace.Added && row.Opcode == made.Opcode && (row.Origin == made.Origin || made.Origin.Line == 0)
			}
			return row.Change == trace.Added && row.Key == w.line.Key
		})
		if at >= 0 {
			w.throughGraphStep(i, rows[at].Line)
		}
	}
	if w.line == nil {
		w.form = trace.MIR
		w.record(pass, "select", made, nil)
		return
	}
	w.line = irInstruction(fold.LastIR(w.timeline, pass).Lines, w.line)
}

func (w *walkBack) throughGraphStep(step int, after *trace.Line) {
	w.form, w.block = trace.DAG, w.blockStep(step)
	before := w.predecessor(step, after)
	if before == nil || before.Opcode != after.Opcode {
		w.record(step, phaseOf(w.Trace, step), after, before)
	}
	w.line = cmp.Or(before, after)
}

// predecessor is what a line was before a step that writes it. For a new line it is the outermost operation of the
// fold whose result it is, or else the removed one that has most in common with it. It may be nil.
func (w *walkBack) predecessor(step int, line *trace.Line) (found *trace.Line) {
	if before := w.timeline.Line(step, line.Key); before != nil {
		return before
	}
	f := foldOf(w.Trace, w.folds, step, []trace.Row{{Line: line}})
	if f == nil {
		return nil
	}
	if isResult(f, line) && len(f.Before) > 0 {
		return f.Before[0].Line
	}
	most := 0
	for _, e := range f.Removed() {
		if e.Line == nil || e.Line.Origin != line.Origin {
			continue
		}
		common := 0
		if e.Line.Opcode == line.Opcode {
			common += 2
		}
		for _, read := range e.Line.Reads {
			if !read.Chain && slices.Contains(line.Reads, read) {
				common++
			}
		}
		if common > most {
			found, most = e.Line, common
		}
	}
	return found
}

func isResult(f *fold.Fold, line *trace.Line) bool {
	return slices.ContainsFunc(f.After, func(e *fold.Expr) bool { return e.Line != nil && e.Line.Key == line.Key })
}

func (w *walkBack) sameGraph(step int) bool { return w.blockStep(step) == w.block }

// blockStep is the group of a block's graph that a step is nested in.
func (w *walkBack) blockStep(step int) int {
	for w.Steps[w.Steps[step].Parent].Parent != trace.NoStep {
		step = w.Steps[step].Parent
	}
	return step
}

// phaseOf names the phase of instruction selection that a step is, or is nested in.
func phaseOf(t *trace.Trace, step int) string {
	var path []int
	for ; step != trace.NoStep; step = t.Steps[step].Parent {
		path = append(path, step)
	}
	const depth = 3 // the pass, the block, the phase
	if len(path) < depth {
		return ""
	}
	return t.Steps[path[len(path)-depth]].Subject
}

// builtFrom gives the instructions of IR whose nodes have another name.
var builtFrom = map[string]string{
	"zero_extend": "zext", "sign_extend": "sext", "truncate": "trunc", "srl": "lshr", "sra": "ashr",
	"setcc": "icmp", "vselect": "select", "vector_shuffle": "shufflevector", "brcond": "br",
}

// irInstruction is the instruction that a node was built from, or nil.
func irInstruction(code []*trace.Line, node *trace.Line) *trace.Line {
	for _, line := range code {
		if line.Origin == node.Origin && line.Opcode == cmp.Or(builtFrom[node.Opcode], node.Opcode) {
			return line
		}
	}
	return nil
}

// record notes that a step made a line of another, which may be nil.
func (w *walkBack) record(step int, phase string, made, from *trace.Line) {
	s := Step{Pass: w.Steps[step].Pass, Phase: phase, Form: w.form}
	if from != nil {
		s.Rows[0] = []trace.Row{{Line: from, Change: trace.Removed}}
	}
	s.Rows[0] = append(s.Rows[0], trace.Row{Line: made, Change: trace.Added})
	if f := foldOf(w.Trace, w.folds, step, []trace.Row{{Line: made}}); f != nil && w.form != trace.MIR {
		s.By = f.By.Function
		if phase != "select" { // whose expressions are whole trees of machine instructions
			s.Folds[0][0], s.Folds[0][1] = f.Sides()
		}
	}
	w.steps = append(w.steps, s)
}
