package trace

// Call is what a step says of a call inside LLVM. The step's Subject is the call with its arguments, and its
// Reason says in plain words what was asked. For the outermost call, a decision, they say what it was about and what came of it.
type Call struct {
	// Function is LLVM's name, with the class: "DAGCombiner::visitFADD". For the reading of a switch it is "-name".
	Function string
	Answer   string // empty if there is none, or it could not be read
	Refuses  bool   // the answer is false, or null
	Source   Origin // where in LLVM's source the call is made, if the build has line tables
	Place    Origin // of a decision: the user's line that it is about
	Weight   int    // of a decision: how much it tells, beside others
	// Decision and Number are how a variant names the call, to force its answer.
	Decision, Number int
	Forcible         bool // the answer is yes or no
	Forced           bool
	// Decisive marks the last question before a refusal, and the function that made a change.
	Decisive bool
}
