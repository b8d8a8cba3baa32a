package loops

import "foldstep/engine/trace"

// The remedies for a loop that is not vectorised. Each says what it gives up.
var (
	ForceVectors = trace.Remedy{Pragma: "vectorize(enable)",
		GivesUp: "It lets LLVM reorder the loop's floating-point sums, which changes their rounding."}
	AssumeIndependence = trace.Remedy{Pragma: "vectorize(assume_safety)",
		GivesUp: "It promises that no iteration touches memory that another writes; if one does, the result is wrong."}
	Reassociate = trace.Remedy{Flags: []string{"-fassociative-math", "-fno-signed-zeros", "-fno-trapping-math"},
		GivesUp: "Sums in the whole file may be reordered, which changes their rounding."}
	FastMath = trace.Remedy{Flags: []string{"-ffast-math"},
		GivesUp: "In the whole file rounding changes, denormals may be flushed, and NaNs and infinities give undefined results."}
	FiniteMath = trace.Remedy{Flags: []string{"-ffinite-math-only", "-fno-signed-zeros"},
		GivesUp: "In the whole file NaNs and infinities give undefined results, and a zero may come out with either sign."}
	NoErrno = trace.Remedy{Flags: []string{"-fno-math-errno"},
		GivesUp: "Math functions no longer set errno."}
)
