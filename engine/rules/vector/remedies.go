package vector

import "foldstep/engine/trace"

// IgnoreExceptions is the remedy for a rewrite that would change the floating-point exception flags.
var IgnoreExceptions = []trace.Remedy{{
	Flags:   []string{"-ffp-exception-behavior=ignore"},
	GivesUp: "The floating-point exception flags can no longer be relied on.",
}}
