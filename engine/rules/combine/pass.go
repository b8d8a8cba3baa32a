// Package combine models the freeze and fpenv combines of LLVM's DAG combiner.
package combine

import "foldstep/engine/rule"

// Name is the pass's name.
const Name = "dag-combine"

// Pass is the modelled pass.
var Pass = &rule.Pass{Name: Name, Run: func(p rule.Program, rec *rule.Recorder) { rec.Show(p) }}
