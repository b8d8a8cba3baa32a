// Package vlopt models riscv-vl-optimizer.
package vlopt

import "foldstep/engine/rule"

// Name is the pass's name.
const Name = "riscv-vl-optimizer"

// Pass lists the rules.
var Pass = &rule.Pass{Name: Name, Run: func(p rule.Program, r *rule.Recorder) { r.Show(p) }}
