package whole

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/abi"
	"foldstep/engine/machine/ireval"
	"foldstep/engine/machine/run"
	"foldstep/engine/machine/ssa"
	"foldstep/engine/machine/targets"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// A processor runs a function's machine code, and stands on the other side of its calling convention.
type processor struct {
	*world
	*run.Machine
	convention abi.Convention
	evaluator  *ireval.Machine // for the routines of the C library
	generation uint64          // counts the calls, each of which leaves other garbage in the registers
	block      *mir.Block
}

// startAtZero has the registers that a program finds cleared. With the thread pointer at zero,
// the offset of a thread-local variable is its address.
var startAtZero = strings.Fields("$x4 $frm $fflags $vxrm $vxsat $fpscr")

func (w *world) runMachineCode(watcher Watcher) {
	f := w.code.MIR
	p := &processor{world: w, convention: abi.Convention{Subtarget: w.code.IR.Subtarget, Data: w.code.IR.Layout, VLEN: w.VLEN}}
	t := targets.For(f.Subtarget, w.VLEN, w.LeastVL)
	arguments, matched := w.ownArguments()
	if !matched {
		return
	}
	if t == nil {
		w.noteObstacle("foldstep has no machine for " + f.Subtarget.Triple)
		w.giveUp("there is no machine")
		return
	}
	state := machine.NewState(w.Seed)
	state.Memory = w.memory
	p.Machine = run.New(t, f, state, p.unsetRegister)
	p.Concrete, p.Limit, p.OnCall = true, w.limit, p.onCall
	p.Hook = func(s *run.Step) {
		p.afterStep(s)
		if watcher.MIR != nil {
			watcher.MIR(s)
		}
	}
	p.evaluator = w.newEvaluator(w.code.IR)
	p.callFunction(arguments)
	w.outcome.Steps += p.Steps
	w.noteUncovered(slices.Concat(p.Uncovered, p.evaluator.Uncovered))
}

func (p *processor) unsetRegister(name string, shape machine.Shape) machine.Vector {
	if shape.Use == machine.Control && name != "$vtype" || slices.Contains(startAtZero, name) {
		return machine.Splat(shape.Width, shape.Lanes, machine.Of(0))
	}
	return p.garbage(machine.Hash(name)+p.generation, shape)
}

func (p *processor) callFunction(arguments []ssa.Value) {
	signature := p.signatureOf(p.code.IR)
	layout, err := p.convention.Place(signature)
	if err != nil {
		p.giveUp("%v", err)
		return
	}
	if !p.agreesOnParameters(layout) {
		p.giveUp("the arguments of %s are not where foldstep expects them", p.code.IR.Name)
		return
	}
	for i, v := range arguments {
		if size := signature.Params[i].ByValue; size > 0 {
			v.Vector = p.memory.Peek(v.Lane().Bits, 8, size)
		}
		p.put(layout.Params[i], v.Vector, machine.StackPointer)
	}
	kept := map[string]machine.Vector{}
	names := append(slices.Clip(layout.Preserved), p.Target.StackPointer)
	for _, name := range names {
		kept[name] = p.Register(name)
	}
	p.stop(p.RunFunction())
	if p.halt != nil {
		return
	}
	if !p.returnsIn(layout.Result) {
		p.giveUp("the result of %s is not where foldstep expects it", p.code.IR.Name)
		return
	}
	var want ssa.Value
	if p.code.IR.Content.Equal(p.reference.IR.Content) {
		want = p.expected.outcome.Result
	}
	p.outcome.Result = p.get(layout.Result, p.evaluator.TypeOf(p.code.IR.Content), 0)
	p.checkExtension(layout.Result, want, 0, "the result")
	for _, name := range names {
		if p.Function.Frame.CalleeSavedKnown && bitsDiffer(kept[name], p.Register(name)) {
			p.noteDifference(&Difference{Place: InConvention, Reason: "it returns with another value in " + name + ", which it must keep"})
		}
	}
}

func bitsDiffer(want, got machine.Vector) bool {
	return !slices.EqualFunc(want.As(8).Lanes, got.As(8).Lanes, func(want, got machine.Lane) bool { return !differs(want, got) })
}

// The next three functions hold the registers that the code names against the layout. If they are
// others, it is more likely that foldstep has the convention wrong than that LLVM has.

func (p *processor) agreesOnParameters(layout *abi.Layout) bool {
	placed := p.cellsOf(slices.Concat(layout.Params...))
	if p.code.IR.Variadic || len(p.Function.Blocks) == 0 {
		return true
	}
	return !slices.ContainsFunc(p.Function.Blocks[0].LiveIns, func(live mir.LiveIn) bool {
		at, known := p.Locate(live.Reg.Name)
		return known && p.carriesValues(at.Cells[0], layout) && !slices.Contains(placed, at.Cells[0])
	})
}

func (p *processor) agreesOnArguments(call *mir.Instr, layout *abi.Layout) bool {
	placed := append(p.cellsOf(slices.Concat(layout.Params...)), "$rax") // which counts the vectors of a variadic call
	return !slices.ContainsFunc(call.Operands, func(op mir.Operand) bool {
		if op.Reg == nil || op.Flags&(mir.Implicit|mir.Def|mir.Undef) != mir.Implicit {
			return false
		}
		at, known := p.Locate(op.Reg.Name)
		return known && p.carriesValues(at.Cells[0], layout) && !slices.Contains(placed, at.Cells[0])
	})
}

func (p *processor) returnsIn(result []abi.Piece) bool {
	isTailCall := p.Returned == nil
	return isTailCall || !slices.ContainsFunc(p.cellsOf(result), func(cell string) bool { return !slices.Contains(p.Returned, cell) })
}

// carriesValues holds for a register that some convention may pass an argument in.
func (p *processor) carriesValues(cell string, layout *abi.Layout) bool {
	return slices.Contains(layout.Clobbered, cell) && !slices.Contains(strings.Fields("$x1 $lr $cpsr $vpr $eflags $vl $vtype $vxrm"), cell)
}

func (p *processor) cellsOf(pieces []abi.Piece) (cells []string) {
	for _, piece := range pieces {
		if at, known := p.Locate(piece.Register); known && piece.Register != "" {
			cells = append(cells, at.Cells...)
		}
	}
	return cells
}

// put places a value. The bits of a register that it does not fill keep their garbage.
func (p *processor) put(pieces []abi.Piece, v machine.Vector, stack uint64) {
	for _, piece := range pieces {
		bits := v.Slice(piece.Low, piece.Size)
		switch {
		case piece.Extended > 0:
			bits = machine.Scalar(piece.Extended, extend(bits.Field(0, piece.Size), piece))
		case piece.Size%8 != 0: // so that the garbage above it shows
			bits = p.garbage(p.generation, machine.Shape{Width: 8, Lanes: (piece.Size + 7) / 8}).Insert(0, bits)
		}
		if piece.Register == "" {
			p.memory.Preset(stack+uint64(piece.Offset), bits)
		} else {
			p.SetRegister(piece.Register, p.Register(piece.Register).Insert(8*piece.Offset, bits))
		}
	}
}

func extend(lane machine.Lane, piece abi.Piece) machine.Lane {
	if piece.Signed {
		return lane.SignExtend(piece.Size, piece.Extended)
	}
	return lane.ZeroExtend(piece.Size, piece.Extended)
}

// read gives so many bits from where a piece starts.
func (p *processor) read(piece abi.Piece, size int, stack uint64) machine.Vector {
	if piece.Register == "" {
		return p.memory.Peek(stack+uint64(piece.Offset), 8, (size+7)/8).Slice(0, size)
	}
	return p.Register(piece.Register).Slice(8*piece.Offset, size)
}

func (p *processor) get(pieces []abi.Piece, t ssa.Type, stack uint64) ssa.Value {
	parts := make([]machine.Vector, len(pieces))
	for i, piece := range pieces {
		parts[i] = p.read(piece, piece.Size, stack)
	}
	return t.Hold(machine.Concat(parts...))
}

// checkExtension holds a value to signext or zeroext, if the reference defines it.
func (p *processor) checkExtension(pieces []abi.Piece, want ssa.Value, stack uint64, what string) {
	if len(pieces) != 1 || pieces[0].Extended == 0 || len(want.Vector.Lanes) != 1 || !want.Lane().Known() {
		return
	}
	piece := pieces[0]
	if got := p.read(piece, piece.Extended, stack).Field(0, piece.Extended); got.Field(0, piece.Size).Bits == want.Lane().Bits && differs(extend(want.Lane(), piece), got) {
		kind := map[bool]string{true: "sign", false: "zero"}[piece.Signed]
		p.noteDifference(&Difference{Place: InConvention, Reason: fmt.Sprintf("%s must be %s-extended to %d bits, and is %#x", what, kind, piece.Extended, got.Bits)})
	}
}

func (w *world) param(t *ir.Type, attributes ir.Attributes) abi.Param {
	return abi.Param{Type: t, Attributes: attributes, ByValue: w.byValueSize(attributes)}
}

func (w *world) signatureOf(f *ir.Function) abi.Signature {
	s := abi.Signature{Result: w.param(f.Content, f.Result), Attributes: f.Attributes, Variadic: f.Variadic, Fixed: len(f.Args)}
	for _, arg := range f.Args {
		s.Params = append(s.Params, w.param(arg.Ty, arg.Attributes))
	}
	return s
}

func (w *world) signatureAt(site *ir.Instr) abi.Signature {
	s := abi.Signature{Result: w.param(site.Ty, site.Result), Attributes: site.Attributes}
	if before, _, variadic := strings.Cut(site.Text, "...) "); variadic { // only a variadic call spells its function's type
		s.Variadic, s.Fixed = true, strings.Count(before[strings.LastIndex(before, " (")+1:], ",")
	}
	for _, operand := range site.Operands {
		s.Params = append(s.Params, w.param(operand.Value.Type(), operand.Attributes))
	}
	return s
}

// signatureOfCall is false if the run has ended, because the call is not one that the reference could make.
func (p *processor) signatureOfCall(c callee) (abi.Signature, bool) {
	switch {
	case c.body != nil && !c.body.Variadic:
		return p.signatureOf(c.body), true
	case c.body != nil:
		p.giveUp("the variadic function %s is not covered", c.name)
		return abi.Signature{}, false
	case c.routine != nil:
		return c.routine.signature(c.name, p.code.IR), true
	}
	sameCallee := false
	if !c.pure {
		var expected bool
		expected, sameCallee = p.expects(c.name)
		if !expected {
			return abi.Signature{}, false
		}
	}
	if sameCallee {
		return p.signatureAt(p.replies[len(p.calls)].site), true
	}
	for in := range p.code.IR.Instrs() {
		if in.CalleeName() == c.name {
			return p.signatureAt(in), true
		}
	}
	if f, _ := p.code.Callees.Function(c.name); f != nil { // it is called through a pointer
		return p.signatureOf(f), true
	}
	p.giveUp("the signature of %s is not known", c.name)
	return abi.Signature{}, false
}

func (p *processor) onCall(s *run.Step, address uint64) {
	if p.findsThreadLocal(s, address) {
		return
	}
	c := p.resolve(address, -1)
	if signature, known := p.signatureOfCall(c); known {
		p.callWith(s, c, signature)
	}
	if s.Halt == nil {
		s.Halt = p.halt
	}
}

// findsThreadLocal does the calls that give the thread pointer or a variable's address, and keep most registers.
func (p *processor) findsThreadLocal(s *run.Step, address uint64) bool {
	switch {
	case s.Instr.Opcode == "TLS_addr64":
		p.SetRegister("$rax", p.pointer(address).Vector)
	case strings.HasPrefix(s.Instr.Opcode, "TLS"):
		s.Decline()
	case p.Function.Subtarget.Arch() == target.ARM && address == p.memory.Global("&__aeabi_read_tp"):
		p.SetRegister("$r0", p.pointer(0).Vector)
	default:
		return false
	}
	return true
}

func (p *processor) callWith(s *run.Step, c callee, signature abi.Signature) {
	layout, err := p.convention.Place(signature)
	if err != nil {
		p.giveUp("%v", err)
		return
	}
	if !p.agreesOnArguments(s.Instr, layout) {
		p.giveUp("the arguments of %s are not where foldstep expects them", c.name)
		return
	}
	stack := p.Register(p.Target.StackPointer).Field(0, p.pointerBits()).Bits
	if s.Instr.Is(target.Return) { // a tail call's arguments take the place of the function's own
		stack = machine.StackPointer
	}
	n, isEvent := len(p.calls), c.body == nil && c.routine == nil && !c.pure
	arguments := make([]ssa.Value, len(signature.Params))
	for i, param := range signature.Params {
		t := p.evaluator.TypeOf(param.Type)
		if param.ByValue > 0 {
			t = ssa.Int(8).Of(param.ByValue)
		}
		arguments[i] = p.get(layout.Params[i], t, stack)
		if isEvent && p.replies[n].callee == c.name {
			p.checkExtension(layout.Params[i], p.world.expected.calls[n].arguments[i], stack, fmt.Sprintf("argument %d of %s", i+1, c.name))
		}
	}
	p.evaluator.Limit, p.evaluator.Steps = p.limit, 0
	result := p.call(p.evaluator, c, nil, arguments, p.evaluator.TypeOf(signature.Result.Type))
	p.stop(p.evaluator.Halted())
	p.generation++
	for _, cell := range layout.Clobbered {
		delete(p.State.Regs, cell)
	}
	p.put(layout.Result, result.Vector, 0)
}

func (p *processor) afterStep(s *run.Step) {
	if s.Instr.Block != p.block {
		p.block = s.Instr.Block
		p.outcome.Blocks[p.block.Index] = true
	}
	if len(s.Accesses) == 1 && s.Instr.Memory != "" && p.outcome.FalseStatement == "" {
		p.checkAlignment(s.Instr, s.Accesses[0])
	}
}

// checkAlignment holds an access to its memory operand. The frame is left out, since its slots have no real addresses at first.
func (p *processor) checkAlignment(in *mir.Instr, access machine.Access) {
	const widest = 64
	if access.Address%widest == 0 || p.isLocal(access.Address) {
		return
	}
	bytes, alignment := mir.StatedAlignment(in.Memory)
	if bytes == access.Size && alignment > 0 && access.Address%uint64(alignment) != 0 {
		p.noteFalseStatement(fmt.Sprintf("the %s says that its address is a multiple of %d, and it is %s", in.Opcode, alignment, p.Place(access.Address)))
	}
}
