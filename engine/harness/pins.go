package harness

import (
	"slices"
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
	"foldstep/engine/trace"
)

// The inputs of a loop that is run from its start.
const (
	iterationsInput = "iterations"
	elementsInput   = "elements"
)

// pins stand in for what the code above a loop has made sure of: that the counts of iterations and of
// elements agree, and that some vectors are constants. Without them a sound rewrite would seem wrong.
type pins struct {
	*loop
	steps     [2]int        // how many instructions of the start's block stand above it
	elements  *mir.Register // that holds their number at the start; nil without a VCTP
	constants []*mir.Instr
}

func newPins(l *loop) *pins {
	p := &pins{loop: l, constants: constantLiveIns(l.start.Block)}
	above := map[trace.Key]bool{}
	for in := l.start.Prev; in != nil; in = in.Prev {
		if !in.IsDebug() {
			above[in.Key] = true
		}
	}
	p.steps[Before] = len(above)
	for i, in := range slices.DeleteFunc(instrsOf(l.sides[After].Blocks[l.start.Block.Index]), (*mir.Instr).IsDebug) {
		if above[in.Key] {
			p.steps[After] = i + 1
		}
	}
	switch predicated := l.predicatedStart(); {
	case l.vctp == nil:
	case predicated != nil:
		p.elements = predicated.Operands[1].Reg
	case strings.HasSuffix(l.start.Opcode, "TP"):
		p.elements = l.start.Operands[2].Reg
	default:
		p.elements = l.vctp.Operands[1].Reg
	}
	return p
}

// constantLiveIns finds the immediate moves that set a block's vector live-ins on every way to it.
func constantLiveIns(block *mir.Block) (moves []*mir.Instr) {
	for _, liveIn := range block.LiveIns {
		if !strings.HasPrefix(liveIn.Reg.Name, "$q") {
			continue
		}
		defs := reachingDefs(block, liveIn.Reg)
		if len(defs) > 0 && defs[0].Opcode == "MVE_VMOVimmi32" && defs[0].VPTCode() == 0 &&
			!slices.ContainsFunc(defs, func(def *mir.Instr) bool { return !sameMeaning(def, defs[0]) }) {
			moves = append(moves, defs[0])
		}
	}
	return moves
}

// reachingDefs is empty if the search goes too far.
func reachingDefs(block *mir.Block, r *mir.Register) (defs []*mir.Instr) {
	const farthest = 5000
	seen, distance := map[*mir.Block]bool{}, 0
	for pending := slices.Clone(block.Preds); len(pending) > 0; pending = pending[1:] {
		if seen[pending[0]] {
			continue
		}
		seen[pending[0]] = true
		in := pending[0].Last
		for ; in != nil && !in.WritesPart(r); in = in.Prev {
			distance++
			if distance > farthest {
				return nil
			}
		}
		if in != nil {
			defs = append(defs, in)
		} else {
			pending = append(pending, pending[0].Preds...)
		}
	}
	return defs
}

// begin sets the constants. It returns what is to be called ahead of each instruction.
func (p *pins) begin(side Side, m *run.Machine, r *Run) func() {
	if p == nil {
		return func() {}
	}
	iterations, elements := p.counts(r)
	set := func(register *mir.Register, n uint64) {
		if register != nil {
			m.SetRegister(register.Name, machine.Values(32, n))
		}
	}
	_ = m.RunSlice(p.constants) // a move of an immediate cannot halt
	m.Steps = 0
	entered := false
	return func() {
		if m.Steps == p.steps[side] {
			set(p.start.Operands[1].Reg, iterations)
			set(p.elements, elements)
		}
		if !entered && r.Iterations == 1 && p.vctp != nil && p.vctp.Operands[1].Reg != p.elements {
			set(p.vctp.Operands[1].Reg, elements)
		}
		entered = r.Iterations > 0
	}
}

func (p *pins) counts(r *Run) (iterations, elements uint64) {
	name, least := iterationsInput, uint64(1)
	if p.vctp != nil {
		name = elementsInput
	}
	if strings.HasPrefix(p.start.Opcode, "t2While") {
		least = 0
	}
	n := max(r.inputs(name, machine.Shape{Use: machine.Length, Width: 32, Lanes: 1}).Lane(0).Bits, least)
	lanes := uint64(max(p.lanes(), 1))
	return (n + lanes - 1) / lanes, n
}
