package harness

import (
	"maps"
	"math"
	"slices"
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
)

// The bounds of a loop's run.
const (
	mostIterations = 100
	longestLoopRun = 20_000
	longestLeadIn  = 400 // instructions between the function's entry and the loop
)

// A loop is an ARM loop with the way into it. Both sides have the same blocks, so a block is known by its index.
type loop struct {
	sides  [2]*mir.Function
	header int
	inside map[int]bool
	leadIn []int      // the blocks that a run may pass before the header; it starts in the first
	start  *mir.Instr // the pseudo-instruction that sets the count; nil if there is none
	vctp   *mir.Instr // the last one in the loop, or nil
	pins   *pins      // nil if the run starts at the function's entry, or has no count
}

// loopCase runs a loop from the function's entry if that is near, and otherwise from its start.
func loopCase(sides [2]*mir.Function, natural *mir.Loop, loops *mir.Loops) *Case {
	l := loop{sides: sides, header: natural.Header.Index, inside: map[int]bool{}}
	for _, block := range natural.Blocks() {
		l.inside[block.Index] = true
		for in := range block.Instrs() {
			if strings.HasPrefix(in.Opcode, "MVE_VCTP") && in.OperandMismatch() == "" {
				l.vctp = in
			}
		}
	}
	l.findStart(mir.Preheader(natural))
	var cuts []cut
	if leadIn := leadInFromEntry(natural, loops); leadIn != nil {
		whole := l
		whole.leadIn = leadIn
		cuts = append(cuts, &whole)
	}
	if l.start != nil {
		l.pins = newPins(&l)
	}
	s := mirCase(Loop, sides[Before], append(cuts, &l)...)
	s.Predicated = l.start != nil && l.predicatedStart() != nil
	return s
}

// findStart looks in the preheader, and then up a line of blocks that have one way in.
func (l *loop) findStart(block *mir.Block) {
	const farthest = 32
	var line []int
	for ; block != nil && len(line) < farthest && !l.inside[block.Index]; block = block.Preds[0] {
		line = slices.Insert(line, 0, block.Index)
		for in := range block.Instrs() {
			if (strings.HasPrefix(in.Opcode, "t2DoLoopStart") || strings.HasPrefix(in.Opcode, "t2WhileLoopStart")) && in.Desc != nil && in.Desc.Results == 1 && in.OperandMismatch() == "" {
				l.start, l.leadIn = in, line
				return
			}
		}
		if len(block.Preds) != 1 {
			return
		}
	}
}

// predicatedStart is the DLSTP or WLSTP that the start has become, or nil.
func (l *loop) predicatedStart() *mir.Instr {
	for in := range l.sides[After].Blocks[l.start.Block.Index].Instrs() {
		if strings.HasPrefix(in.Opcode, "MVE_DLSTP") || strings.HasPrefix(in.Opcode, "MVE_WLSTP") {
			return in
		}
	}
	return nil
}

// leadInFromEntry lists the blocks that lead to a loop, or nil if they are many or hold a loop themselves.
func leadInFromEntry(natural *mir.Loop, loops *mir.Loops) (leadIn []int) {
	size := 0
	for pending := natural.Entries(); len(pending) > 0; pending = pending[1:] {
		block := pending[0]
		if slices.Contains(leadIn, block.Index) {
			continue
		}
		size++
		for range block.Instrs() {
			size++
			if size > longestLeadIn {
				return nil
			}
		}
		if loops.LoopOf(block) != nil || size > longestLeadIn {
			return nil
		}
		leadIn, pending = append(leadIn, block.Index), append(pending, block.Preds...)
	}
	slices.Sort(leadIn)
	return leadIn
}

// lanes is how many elements one iteration takes.
func (l *loop) lanes() int {
	if l.vctp == nil {
		return 0
	}
	return mir.VectorBits / l.vctp.Desc.MVE.LaneBits
}

func (l *loop) survey(vlen int) outline {
	f := l.sides[Before]
	body := slices.Sorted(maps.Keys(l.inside))
	at := slices.Index(body, l.header)
	var instrs []*mir.Instr
	for _, index := range slices.Concat(l.leadIn, body[at:], body[:at]) {
		instrs = append(instrs, instrsOf(f.Blocks[index])...)
	}
	o := surveyMIR(f, instrs, vlen)
	o.lanes, o.repeats = l.lanes(), true
	if l.pins != nil {
		o.lanes = max(o.lanes, 1)
	}
	return o
}

func (l *loop) run(side Side, r *Run) {
	f := l.sides[side]
	m, first := r.start(f), append(slices.Clip(l.leadIn), l.header)[0]
	m.Limit = longestLoopRun
	most := mostIterations
	if r.patient {
		m.Limit, most = 2*m.Limit, 2*most
	}
	if first != 0 {
		r.enterFrame(m)
	}
	hold := l.pins.begin(side, m, r)
	m.Enter(f.Blocks[first], nil)
	for r.Halt == nil && m.Next != nil && l.holds(m.Next.Block, r) {
		if m.Next == f.Blocks[l.header].First {
			r.Iterations++
		}
		if r.Iterations > most {
			r.Iterations, r.Halt = most, machine.Haltf(machine.OutOfSteps, "it is still running after %d iterations", most)
			return
		}
		hold()
		r.Halt = l.refuseHugeCount(m)
		if r.Halt == nil {
			r.Halt = m.Step().Halt
		}
	}
	if r.Halt == nil {
		l.leave(side, m, r)
	}
}

// refuseHugeCount discards a run that starts with more elements than memory can hold. There the sum that
// gives the number of iterations wraps round, and no rewrite keeps to it.
func (l *loop) refuseHugeCount(m *run.Machine) *machine.Halt {
	if m.Next != l.start || l.predicatedStart() == nil {
		return nil
	}
	if count := l.predicatedStart().Operands[1].Reg; count != nil && m.Register(count.Name).Field(0, 32).Bits > math.MaxInt32 {
		return machine.Haltf(machine.UndefinedBehaviour, "the number of elements is negative")
	}
	return nil
}

func (l *loop) holds(block *mir.Block, r *Run) bool {
	return l.inside[block.Index] || r.Iterations == 0 && slices.Contains(l.leadIn, block.Index)
}

// leave takes the outputs from the live-ins that the pass has worked out afresh.
func (l *loop) leave(side Side, m *run.Machine, r *Run) {
	if side == Before && r.Iterations == 0 && !l.skippedByStart(m) {
		r.Halt = machine.Haltf(machine.UndefinedBehaviour, "a branch goes past the loop")
		return
	}
	if m.Next == nil {
		r.Exit = "the caller"
		r.output(m.Returned...)
		return
	}
	exit := l.sides[After].Blocks[m.Next.Block.Index]
	r.Exit = exit.String()
	for _, liveIn := range exit.LiveIns {
		if liveIn.Lanes == "" && (liveIn.Reg.Name != "$lr" || readOnSomePath(exit, liveIn.Reg)) {
			r.output(liveIn.Reg.Name)
		}
	}
}

// readOnSomePath looks from the top of a block. LLVM has LR live into a return even if that pops the address into PC.
func readOnSomePath(from *mir.Block, r *mir.Register) bool {
	seen := map[*mir.Block]bool{from: true}
	for pending := []*mir.Block{from}; len(pending) > 0; pending = pending[1:] {
		in := pending[0].First
		for ; in != nil && (in.IsDebug() || !in.ReadsPart(r) && !in.WritesPart(r)); in = in.Next {
		}
		if in != nil && in.ReadsPart(r) {
			return true
		}
		for _, next := range pending[0].Succs {
			if in == nil && !seen[next] {
				seen[next], pending = true, append(pending, next)
			}
		}
	}
	return false
}

// skippedByStart reports whether control is where a while start goes for a count of zero.
func (l *loop) skippedByStart(m *run.Machine) bool {
	return l.start != nil && m.Next != nil && slices.ContainsFunc(l.start.Operands, func(op mir.Operand) bool { return op.Block == m.Next.Block })
}
