// Package lol models how LLVM finalises ARM low-overhead loops.
package lol

import "foldstep/engine/rule"

// Name is the pass's name.
const Name = "arm-low-overhead-loops"

// Pass is the modelled pass.
var Pass = &rule.Pass{Name: Name, Run: func(p rule.Program, rec *rule.Recorder) { rec.Show(p) }}
