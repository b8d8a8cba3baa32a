package vector

import (
	"fmt"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// FindAllocated finds the first sign that the vector registers are allocated, which is after
// the pass of that name has run, and says how to get its input.
func FindAllocated(fn *mir.Function, pass string) (*mir.Instr, string) {
	for in := range fn.Instrs() {
		if Desc(in) == nil {
			continue
		}
		for i, op := range in.Explicit() {
			if i == Desc(in).Mask || op.Reg == nil || !strings.HasPrefix(op.Reg.Name, "$v") {
				continue
			}
			const text = "This code is from a later stage than the pass: %s. Make the input with llc -stop-before=%s."
			if in.Reads(fn.Register("$vtype")) {
				return in, fmt.Sprintf(text+" --pass riscv-vsetvlis explains the code as it is.", "its vsetvlis are in place", pass)
			}
			if op.Is(mir.Renamable) {
				return in, fmt.Sprintf(text, "its vector registers are allocated", pass)
			}
		}
	}
	return nil, ""
}

// SkipsFunction records why a pass cannot run on a function, and reports whether that is so.
func SkipsFunction(fn *mir.Function, pass string, rec *rule.Recorder) bool {
	if reason := WhySkipped(fn); reason != "" {
		rec.Event(rule.Subject{Name: fn.Name}, trace.Rejected, reason)
		return true
	}
	in, reason := FindAllocated(fn, pass)
	if in != nil {
		rec.Event(rule.Subject{Name: fn.Name, At: in.Key}, trace.Unknown, reason)
	}
	return in != nil
}
