// Package rvv models LLVM's RISC-V vector peephole.
package rvv

import (
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Name is the pass's name.
const Name = "riscv-vector-peephole"

// A peephole is a rule with the code that decides it.
type peephole struct {
	*rule.Rule
	// looksAt goes by the opcode alone, since the operands may not fit it.
	looksAt func(instr) bool
	// attempts tries the rule on an instruction whose operands fit.
	attempts func(instr, try)
}

// try makes one attempt, on a subject of that name.
type try func(subject string, body func(*rule.Attempt))

// once is the attempts of a rule that has one thing to try on an instruction.
func once(body func(*rule.Attempt, instr)) func(instr, try) {
	return func(in instr, try try) {
		try(in.subject(), func(attempt *rule.Attempt) { body(attempt, in) })
	}
}

// sweeps lists the rules in order. Each block gets both sweeps, top to bottom,
// before the next block starts; within a sweep an instruction meets every rule
// before the next instruction does.
var sweeps = [][]peephole{
	{vmergeToMask},
	{vlToVLMax, reduceVL, unmask, wholeRegister, vmergeAllOnes, vmergeSameMask, vmvUndefPassthru, vmvFold},
}

// Pass is the modelled pass.
var Pass = &rule.Pass{
	Name:            Name,
	Rules:           rules(),
	Run:             run,
	WhyNotCandidate: whyNotCandidate,

	Form:     trace.MIR,
	Arch:     target.RISCV,
	Triggers: []string{"PseudoV"},
}

func rules() (all []*rule.Rule) {
	for _, sweep := range sweeps {
		for _, p := range sweep {
			all = append(all, p.Rule)
		}
	}
	return all
}

func run(program rule.Program, rec *rule.Recorder) {
	fn := program.(*mir.Function)
	rec.Show(fn)
	if vector.SkipsFunction(fn, Name, rec) {
		return
	}
	d := driver{rec: rec, reportedUnknown: map[*mir.Instr]bool{}}
	for _, block := range fn.Blocks {
		for _, sweep := range sweeps {
			for in := range block.Instrs() {
				d.visit(instr{in}, sweep)
			}
		}
	}
}

type driver struct {
	rec             *rule.Recorder
	reportedUnknown map[*mir.Instr]bool // already reported as beyond the model
}

func (d driver) visit(in instr, sweep []peephole) {
	if in.Desc == nil && strings.HasPrefix(in.Opcode, "PseudoV") && in.Block != nil {
		d.reportUnknown(in, sweep[0].Rule)
	}
	for _, p := range sweep {
		switch {
		case in.Block == nil || in.vector() == nil:
			return
		case !p.looksAt(in):
		case in.whyUnmodelled() != "":
			d.reportUnknown(in, p.Rule)
		default:
			p.attempts(in, func(subject string, body func(*rule.Attempt)) {
				d.rec.Try(p.Rule, rule.Subject{Name: subject, At: in.Key}, body)
			})
		}
	}
}

// reportUnknown gives the verdict unknown. Repeats for the same instruction are routine.
func (d driver) reportUnknown(in instr, r *rule.Rule) {
	d.rec.Try(r, rule.Subject{Name: in.Name(), At: in.Key}, func(try *rule.Attempt) {
		try.GiveUp(in.whyUnmodelled())
		if d.reportedUnknown[in.Instr] {
			try.Routine()
		}
	})
	d.reportedUnknown[in.Instr] = true
}
