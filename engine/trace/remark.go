package trace

// RemarkKind is LLVM's own class of a remark.
type RemarkKind string

// The kinds of remark.
const (
	RemarkPassed   RemarkKind = "passed"   // the pass did it
	RemarkMissed   RemarkKind = "missed"   // the pass did not
	RemarkAnalysis RemarkKind = "analysis" // a finding, often the reason for a missed one
	RemarkFailure  RemarkKind = "failure"  // a pragma asked for it, and the pass could not
)

// Remark is one of LLVM's optimisation remarks. Code goes by its kind, pass,
// name and arguments; Text is for people.
type Remark struct {
	Kind   RemarkKind
	Pass   string // as the remark has it, which may differ from the pass's name in the pipeline
	Name   string // LLVM's id for it: "Vectorized"
	Origin Origin
	Column int
	Text   string
	Args   []RemarkArg
}

// RemarkArg is a named part of a remark's text.
type RemarkArg struct {
	Key, Value string
	Origin     Origin // of the value that it names, if LLVM gives one
}

// Arg returns the value of the first argument with that key, or "".
func (r *Remark) Arg(key string) string {
	for _, arg := range r.Args {
		if arg.Key == key {
			return arg.Value
		}
	}
	return ""
}

// Verdict is Applied if the remark says that something was done.
func (r *Remark) Verdict() Verdict {
	if r.Kind == RemarkPassed {
		return Applied
	}
	return Rejected
}
