// Package gates follows each loop through the gates on its way to tail predication.
package gates

import "foldstep/engine/rule"

// Name is the pass's name.
const Name = "mve-loop-gates"

// Pass lists the rules.
var Pass = &rule.Pass{Name: Name, Review: true, Run: func(p rule.Program, r *rule.Recorder) { r.Show(p) }}
