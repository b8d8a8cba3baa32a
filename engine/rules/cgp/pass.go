// Package cgp models LLVM's RISC-V CodeGenPrepare, which reshapes IR so that
// instruction selection, seeing one block at a time, finds better instructions.
package cgp

import (
	"foldstep/engine/ir"
	"foldstep/engine/ir/facts"
	"foldstep/engine/rule"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Name is the pass's name.
const Name = "riscv-codegenprepare"

// An irRule is a rule with the code that decides it.
type irRule struct {
	*rule.Rule
	looksAt func(*ir.Instr) bool
	decide  func(*rule.Attempt, *candidate)
}

// irRules lists the rules. No instruction is a candidate of two.
var irRules = []irRule{
	andMask, zeroStrideLoad, widenMerge, widenFrozenMerge, reductionPhi, mulZextSplat, mulReduceScalable, mulReduceFixed,
}

// Pass is the modelled pass.
var Pass = &rule.Pass{
	Name:            Name,
	Rules:           rules(),
	Run:             run,
	WhyNotCandidate: whyNotCandidate,

	Form:     trace.IR,
	Arch:     target.RISCV,
	Triggers: []string{"vscale x", " x i1>", "@llvm.vector.reduce", "@llvm.experimental.vp", " and i64 "},
}

func rules() (all []*rule.Rule) {
	for _, p := range irRules {
		all = append(all, p.Rule)
	}
	return all
}

// A candidate is an instruction that a rule is being tried on.
type candidate struct {
	*ir.Instr
	function *ir.Function
	prover   *facts.Prover
	// revisit is a new instruction that the rewrite wants looked at. The sweep itself never sees one.
	revisit *ir.Instr
}

const optnone = "The function is optnone, so the pass leaves it alone."

// run makes one sweep over the function, in the order of its text.
func run(program rule.Program, rec *rule.Recorder) {
	function := program.(*ir.Function)
	rec.Show(function)
	if ir.Has(function.Attributes, "optnone") {
		rec.Event(rule.Subject{Name: function.String(), At: function.Key}, trace.Rejected, optnone)
		return
	}
	prover := facts.NewProver(function)
	for in := range function.Instrs() {
		for in != nil {
			in = visit(rec, &candidate{Instr: in, function: function, prover: prover})
		}
	}
}

func visit(rec *rule.Recorder, c *candidate) (revisit *ir.Instr) {
	if p := ruleFor(c.Instr); p != nil {
		rec.Try(p.Rule, rule.Subject{Name: c.Title(), At: c.Key}, func(try *rule.Attempt) { p.decide(try, c) })
	}
	return c.revisit
}

func ruleFor(in *ir.Instr) *irRule {
	for i := range irRules {
		if irRules[i].looksAt(in) {
			return &irRules[i]
		}
	}
	return nil
}

func callsOf(intrinsic string) func(*ir.Instr) bool {
	return func(in *ir.Instr) bool { return ir.AsIntrinsic(in, intrinsic) != nil }
}
