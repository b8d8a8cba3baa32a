// Package vsetvli says what each vsetvli in the final code is there for.
package vsetvli

import (
	"cmp"
	"fmt"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Name is the pass's name. LLVM has no such pass: this looks at what riscv-insert-vsetvli and the passes after it leave.
const Name = "riscv-vsetvlis"

// Pass is the review.
var Pass = &rule.Pass{
	Name:            Name,
	Rules:           []*rule.Rule{demandedFields},
	Run:             run,
	WhyNotCandidate: overlooked,

	Form:      trace.MIR,
	Arch:      target.RISCV,
	Triggers:  []string{"VSETVLI", "VSETIVLI"},
	InputMark: "implicit $vtype", // riscv-insert-vsetvli makes each vector instruction read it
	// Until pseudos are expanded, each vector instruction says what state it wants. Later passes leave the vsetvlis alone.
	Explains: &rule.Explains{CodeBefore: "riscv-expand-pseudo"},
}

func run(program rule.Program, rec *rule.Recorder) {
	fn := program.(*mir.Function)
	if reason := beyondModel(fn); reason != "" {
		rec.Show(fn)
		rec.Event(rule.Subject{Name: fn.Name}, trace.Unknown, reason)
		return
	}
	var accounts []*account
	loops := mir.FindLoops(fn)
	for in := range fn.Instrs() {
		if s, ok := asSetting(in); ok {
			accounts = append(accounts, accountFor(s, loops))
		}
	}
	for _, a := range accounts {
		a.adoptOrigin()
	}
	rec.Show(fn)
	for _, a := range accounts {
		rec.Try(demandedFields, rule.Subject{Name: a.String(), At: a.Key}, a.judge)
	}
}

// adoptOrigin gives a setting without a source line that of the first instruction under it which has one.
func (a *account) adoptOrigin() {
	for _, d := range a.demands {
		a.Origin = cmp.Or(a.Origin, d.in.Origin)
	}
}

// beyondModel says that the code is not what riscv-insert-vsetvli of LLVM 22 leaves, if that is so.
func beyondModel(fn *mir.Function) string {
	for in := range fn.Instrs() {
		if mismatch := vector.OperandMismatch(in); mismatch != "" && (vector.Desc(in) != nil || strings.HasPrefix(in.Opcode, "PseudoV")) {
			return mismatch
		}
		if vector.Desc(in) != nil && !in.Reads(fn.Register("$vtype")) {
			return fmt.Sprintf("%s does not read $vtype, so the vsetvlis are not in place yet. llc -stop-after=riscv-insert-vsetvli writes code that has them.",
				vector.Capitalize(vector.Phrase(in)))
		}
	}
	return ""
}

// overlooked says which setting serves an instruction that has none of its own.
func overlooked(program rule.Program, line trace.Key) []rule.Miss {
	in := program.(*mir.Function).Find(line)
	if in == nil {
		return nil
	}
	_, sets := asSetting(in)
	if _, demands := demandOf(in); !demands || sets {
		return nil
	}
	var settings []string
	walkBack(above(in), struct{}{}, func(earlier *mir.Instr, _ *struct{}) bool {
		s, ok := asSetting(earlier)
		if ok {
			settings = append(settings, fmt.Sprintf("%q %s", s, s.Place()))
		}
		return !ok
	})
	if len(settings) == 0 {
		return nil
	}
	return []rule.Miss{{Rule: demandedFields, Reason: "It runs under " + few(settings) + "."}}
}
