// Package cgp models LLVM's RISC-V CodeGenPrepare.
package cgp

import "foldstep/engine/rule"

// Name is the pass's name.
const Name = "riscv-codegenprepare"

// Pass is the modelled pass.
var Pass = &rule.Pass{Name: Name, Run: func(p rule.Program, rec *rule.Recorder) { rec.Show(p) }}
