package trace

// Call is what a step says of a call inside LLVM. The step's Subject is the call
// with its arguments, and its Reason says in plain words what was asked.
type Call struct {
	// Function is LLVM's name, with the class: "DAGCombiner::visitFADD". For the reading of a switch it is "-name".
	Function string `json:"function,omitzero"`
	Answer   string `json:"answer,omitzero"` // empty if there is none, or it could not be read
	Source   Origin `json:"source,omitzero"` // in LLVM's source, if the build has line tables
	// Decision and Number are how a variant names the call, to force its answer.
	Decision int  `json:"decision,omitzero"`
	Number   int  `json:"number,omitzero"`
	Forcible bool `json:"forcible,omitzero"` // the answer is yes or no
	Forced   bool `json:"forced,omitzero"`
	// Decisive marks the last question before a refusal, and the function that made a change.
	Decisive bool `json:"decisive,omitzero"`
}
