// Package rvv models LLVM's RISC-V vector peephole.
package rvv

import "foldstep/engine/rule"

// Name is the pass's name.
const Name = "riscv-vector-peephole"

// Pass is the modelled pass.
var Pass = &rule.Pass{Name: Name, Run: func(p rule.Program, rec *rule.Recorder) { rec.Show(p) }}
