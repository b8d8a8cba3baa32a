// Package vsetvli says what each vsetvli in the final code is there for.
package vsetvli

import "foldstep/engine/rule"

// Name is the pass's name.
const Name = "riscv-vsetvlis"

// Pass lists the rules.
var Pass = &rule.Pass{Name: Name, Review: true, Run: func(p rule.Program, r *rule.Recorder) { r.Show(p) }}
