// Package vlopt models riscv-vl-optimizer, which shortens vector instructions to the lanes that are needed.
package vlopt

import (
	"fmt"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Name is the pass's name.
const Name = "riscv-vl-optimizer"

// Pass is the modelled pass.
var Pass = &rule.Pass{
	Name:            Name,
	Rules:           []*rule.Rule{shortenRule},
	Run:             run,
	WhyNotCandidate: whyNotCandidate,

	Form:     trace.MIR,
	Arch:     target.RISCV,
	Triggers: []string{"PseudoV"},
}

// run goes from readers to producers, so that each step leaves a correct program. LLVM's own order has no effect on the result.
func run(program rule.Program, rec *rule.Recorder) {
	fn := program.(*mir.Function)
	rec.Show(fn)
	if vector.SkipsFunction(fn, Name, rec) {
		return
	}
	if in, reason := findUnmodelled(fn); in != nil {
		rec.Try(shortenRule, rule.Subject{Name: in.Name(), At: in.Key}, func(try *rule.Attempt) { try.GiveUp(reason) })
		return
	}
	a := analyse(fn)
	for _, in := range a.backward() {
		if laneWise(in) && in.Operands[0].Reg.Virtual() {
			rec.Try(shortenRule, rule.Subject{Name: in.Name(), At: in.Key}, func(try *rule.Attempt) { a.shorten(try, in) })
		}
	}
}

// findUnmodelled finds an instruction that spoils the analysis. Demands travel far, so it does that for the whole function.
func findUnmodelled(fn *mir.Function) (*mir.Instr, string) {
	for in := range fn.Instrs() {
		if !strings.HasPrefix(in.Opcode, "PseudoV") && vector.Desc(in) == nil {
			continue
		}
		if mismatch := vector.OperandMismatch(in); mismatch != "" {
			return in, mismatch
		}
		for i, op := range in.Explicit() {
			switch v := vector.Desc(in); {
			case op.Reg.Virtual() && op.Reg.Defs() > 1:
				return in, fmt.Sprintf("%s is set in several places, and this pass expects SSA form.", op.Reg)
			case v != nil && i == v.VL && op.Kind != mir.Immediate && !op.Reg.Virtual():
				return in, fmt.Sprintf("The VL of %s is %s, where this pass expects a virtual register or an immediate.",
					vector.Phrase(in), op)
			}
		}
	}
	return nil, ""
}

func whyNotCandidate(program rule.Program, line trace.Key) []rule.Miss {
	fn := program.(*mir.Function)
	switch in := fn.Find(line); {
	case vector.WhySkipped(fn) != "":
		return []rule.Miss{{Reason: vector.WhySkipped(fn)}}
	case in == nil || laneWise(in):
		return nil
	case vector.Desc(in) == nil:
		return []rule.Miss{{Reason: fmt.Sprintf("%s has no VL to shorten.", in.Opcode)}}
	default:
		return []rule.Miss{{Rule: shortenRule,
			Reason: fmt.Sprintf("A %s does not compute a vector lane by lane, so its VL has to stay.", vector.Mnemonic(in))}}
	}
}
