package lanes

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/harness"
	"foldstep/engine/lazy"
	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/trace"
	"foldstep/engine/whole"
	"foldstep/engine/words"
)

func (e *Excerpt) draw(o Options, variation uint64) (View, []inputLanes, error) {
	c, err := e.example(o)
	if err != nil {
		return View{}, nil, err
	}
	var inputs []inputLanes
	if variation > 0 {
		var input whole.Input
		input, inputs = vary(c, variation)
		c = whole.NewReference(e.reference, e.build).Draw(input)
	}
	view := View{Inputs: settings(c), Notes: slices.Clone(e.notes)}
	if c.Discarded != nil {
		view.Notes = append(view.Notes, "The function cannot be run on these inputs: "+c.Discarded.Reason+".")
		view.Incomplete = true
		return view, inputs, nil
	}
	for _, s := range e.stages {
		subject := e.subject()
		if s.code.MIR == nil {
			subject.Form = trace.IR
		}
		b := &excerptBuilder{builder: &builder{Options: o, code: subject, view: view}, stage: s, input: c, buffers: buffersOf(c), run: s.watch(c)}
		b.addStage()
		view = b.view
	}
	return view, inputs, nil
}

// example draws the case that the options ask for. The search for it is made once for all variations.
func (e *Excerpt) example(o Options) (*whole.Case, error) {
	key := fmt.Sprint(o.VLEN, o.Sets, o.Iteration)
	if e.lastCase != nil && e.lastOptions == key {
		return e.lastCase, nil
	}
	reference := whole.NewReference(e.reference, e.build)
	given, err := e.given(reference, o)
	if err != nil {
		return nil, err
	}
	e.lastOptions = key
	e.lastCase = reference.Draw(e.chooseInput(reference, given, o.Iteration))
	return e.lastCase, nil
}

// An excerptBuilder adds the table of one stage to a view.
type excerptBuilder struct {
	*builder
	stage   stage
	input   *whole.Case
	buffers buffers
	run     *watched
}

func (b *excerptBuilder) addStage() {
	const maxRows = 200
	b.floats = floatsIn(b.plainEvents())
	b.retypeMoves()
	b.addArguments()
	events, iterations := mainLoop(b.run.shown(b.stage))
	iteration := iterations
	if b.Iteration > 0 {
		iteration = min(b.Iteration, iterations)
	}
	if b.Iteration > iterations && iterations > 0 {
		b.addNote("There is no iteration %d on these inputs.", b.Iteration)
	}
	events = slices.DeleteFunc(events, func(e event) bool { return e.Iteration != iteration })
	var rows []rowData
	for _, e := range events[:min(len(events), maxRows)] {
		rows = b.appendRows(rows, e)
	}
	if len(events) > maxRows {
		b.addNote("%d more instructions are left out.", len(events)-maxRows)
	}
	layout := shortestLayout(events)
	b.view.Iteration, b.view.Iterations = iteration, iterations
	b.view.Title = b.stageTitle(layout)
	if slices.ContainsFunc(rows, func(r rowData) bool { return len(r.Lanes) > 0 }) {
		b.addTable(b.table(b.stage.title, rows, layout))
	}
	b.addProblems(len(events) > 0)
}

func (b *excerptBuilder) plainEvents() (events []harness.Event) {
	for _, e := range b.run.events {
		events = append(events, e.Event)
	}
	return events
}

func (b *excerptBuilder) addArguments() {
	for _, cell := range b.input.Cells {
		if isArgument(cell) && !isPointer(cell) && len(cell.Vector.Lanes) == 1 {
			b.addScalar(rowData{name: plainName(cell.Name), use: cell.Type.Use, Vector: cell.Vector})
		}
	}
}

// shortestLayout is the layout of the first instruction that has a tail, or else that of the first one.
func shortestLayout(events []event) run.Layout {
	if i := slices.IndexFunc(events, func(e event) bool { return e.Layout.VL < e.Layout.Lanes }); i >= 0 {
		return events[i].Layout
	}
	if len(events) == 0 {
		return run.Layout{}
	}
	return events[0].Layout
}

func (b *excerptBuilder) stageTitle(l run.Layout) string {
	var iteration, vl string
	if b.view.Iterations > 0 {
		iteration = fmt.Sprintf("iteration %d of %d", b.view.Iteration, b.view.Iterations)
	}
	if l.VL < l.Lanes || l.Lanes > 0 && b.code.Scalable() {
		vl = fmt.Sprintf("vl %d of %d", l.VL, l.Lanes)
	}
	if !b.code.Scalable() && b.code.Form == trace.MIR {
		l.Title = "" // each instruction has a shape of its own
	}
	return words.Join(", ", iteration, l.Title, vl)
}

func (b *excerptBuilder) addProblems(reached bool) {
	outcome := b.run.outcome
	switch {
	case outcome.Obstacle != "":
		b.addNote("The run is incomplete: %s.", outcome.Obstacle)
		b.view.Incomplete = true
	case outcome.Difference != nil && b.input.Check(b.stage.code).Difference != nil:
		b.addNote("On these inputs this code does not do what the IR says. foldstep check looks for the step at fault.")
	}
	if !reached {
		b.addNote("None of the inputs that foldstep tried reaches this code. Set arguments that do.")
		b.view.Incomplete = true
	}
}

// appendRows adds the vectors that an instruction reads, unless they are there already, and then what it writes or stores.
func (b *excerptBuilder) appendRows(rows []rowData, e event) []rowData {
	margin := b.margin(e)
	stores := len(e.Accesses) > 0 && e.Accesses[0].Write
	for _, op := range e.Operands {
		row := b.rowOf(op, e)
		isVector := len(row.Lanes) > 1
		isData := op.Shape.Use <= machine.Float
		switch {
		case op.Shape.Use == machine.Control, len(row.Lanes) == 0:
			continue
		case op.Written && !isVector && e.isVector() && len(e.Accesses) > 0: // an address that is stepped
			continue
		case op.Written:
			if onlyLoads(e) {
				b.nameAfterMemory(&row, e)
			}
			row.margin = margin
		case stores && isData && isVector == e.isVector() && !row.isMask():
			b.nameAfterMemory(&row, e)
			row.margin = margin
			row.stored = isVector
			row.Vector = withRoles(row.Vector, e.Layout)
		case !isVector || isUndefined(row.Vector) || slices.ContainsFunc(rows, func(r rowData) bool { return r.register == op.Name }):
			continue
		case e.unwritten[op.Name]:
			b.nameAfterArgument(&row)
		}
		if row.margin != "" {
			margin = ""
		}
		rows = append(rows, row)
	}
	return rows
}

func (b *excerptBuilder) rowOf(op run.Operand, e event) rowData {
	row := b.operand(op, e.Layout)
	row.register = op.Name
	row.name = b.registerName(op.Name)
	return row
}

// withRoles marks the lanes of a vector that an instruction leaves out.
func withRoles(v machine.Vector, l run.Layout) machine.Vector {
	if l.Lanes == 0 {
		return v
	}
	return machine.Build(v.Width, len(v.Lanes), func(i int) machine.Lane { return v.Lanes[i].WithRole(roleOf(l, i*l.Lanes/len(v.Lanes))) })
}

var groupSuffix = lazy.Regexp(`^(\$v\d+)m\d.*`)

// registerName spells a register as the stage's own text does: in assembly, $x10 is a0 and $v8m2 is v8.
func (b *excerptBuilder) registerName(name string) string {
	if !b.stage.isAssembly {
		return name
	}
	for alias, inMIR := range b.code.Arch().Facts().AssemblyNames {
		if inMIR == name {
			return alias
		}
	}
	return strings.TrimPrefix(groupSuffix().ReplaceAllString(name, "$1"), "$")
}

func (b *excerptBuilder) margin(e event) string {
	text := b.stage.shown[e.Key]
	if e.instr == nil || !e.isVector() {
		return text
	}
	return words.Join("  # ", text, decodeShuffle(b.run.machine, e.instr, b.registerName))
}

// nameAfterMemory names a row that is loaded or stored as C would, and moves its register to the note.
func (b *excerptBuilder) nameAfterMemory(row *rowData, e event) {
	if place := b.buffers.place(e.Accesses[0].Address, row.Width); place != "" {
		if len(row.Lanes) == 1 {
			place = strings.Replace(place, "…", "", 1)
		}
		row.name, row.note = place, row.name
	}
}

// onlyLoads reports whether an event's result is what it reads from memory, and not computed from that.
func onlyLoads(e event) bool {
	if len(e.Accesses) == 0 || e.Accesses[0].Write {
		return false
	}
	const x86Address = 5 // operands
	hasOtherSource := e.instr != nil && e.instr.Desc.Vector == nil && e.instr.Desc.MVE == nil && len(e.instr.Desc.Operands) > 1+x86Address
	return !hasOtherSource
}

func (b *excerptBuilder) nameAfterArgument(row *rowData) {
	for _, cell := range b.input.Cells {
		if isArgument(cell) && cell.Type.Lanes > 1 && sameLanes(cell.Vector, row.Vector) && plainName(cell.Name) != plainName(row.name) {
			row.name, row.note = plainName(cell.Name), row.name
			row.use = cell.Type.Use
			row.Vector = row.As(cell.Vector.Width)
			return
		}
	}
}

// untypedMove matches the opcodes by which x86 and ARM move a whole vector, whatever its elements are.
var untypedMove = lazy.Regexp(`^(COPY$|V?MOV(DQ[AU]|[AU]P[SD]|NT)|MVE_V(LDR|STR)(BU8|HU16|WU32)(_p|$))`)

// retypeMoves gives what an untyped move loads, stores or copies the elements that the code around it works on.
func (b *excerptBuilder) retypeMoves() {
	const lookAround = 64
	events := b.run.events
	isUntyped := func(e event) bool {
		return e.isVector() && untypedMove().MatchString(e.Opcode) && e.Layout.Mask.Width == 0 && e.Layout.VL == e.Layout.Lanes
	}
	for i, e := range events {
		if _, isShown := b.stage.shown[e.Key]; !isShown || !isUntyped(e) {
			continue
		}
		var shape machine.Shape
		for _, op := range e.Operands {
			if len(op.Value.Lanes) < 2 || shape.Width != 0 {
				continue
			}
			neighbours := slices.Clone(events[max(0, i-lookAround):i])
			slices.Reverse(neighbours)
			if op.Written {
				neighbours = slices.Clone(events[i+1 : min(len(events), i+lookAround)])
			}
			shape = shapeIn(slices.DeleteFunc(neighbours, isUntyped), op.Name, !op.Written)
		}
		if len(e.Accesses) > 0 && b.buffers.find(e.Accesses[0].Address).isRead {
			shape = b.buffers.find(e.Accesses[0].Address).element.Shape()
		}
		if shape.Width >= 8 {
			retype(&events[i], shape)
		}
	}
}

// shapeIn is how the first event that writes a register, or the first that reads it, takes it.
func shapeIn(events []event, register string, written bool) machine.Shape {
	for _, e := range events {
		for _, op := range e.Operands {
			if op.Name == register && op.Written == written {
				return op.Shape
			}
		}
	}
	return machine.Shape{}
}

func retype(e *event, element machine.Shape) {
	for i, op := range e.Operands {
		if len(op.Value.Lanes) > 1 && op.Shape.Use <= machine.Float {
			v := op.Value.As(element.Width)
			e.Operands[i].Value = v
			e.Operands[i].Shape = machine.Shape{Use: min(element.Use, machine.Float), Width: v.Width, Lanes: len(v.Lanes)}
			e.Layout = run.Layout{Width: v.Width, Lanes: len(v.Lanes), VL: len(v.Lanes)}
		}
	}
}
