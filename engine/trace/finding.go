package trace

import (
	"fmt"
	"slices"
	"strings"
)

// GuardKind says what would be lost without a guard.
type GuardKind string

// The kinds of guard.
const (
	Correctness   GuardKind = "correctness"   // the result would be wrong
	Profitability GuardKind = "profitability" // right, but no gain
	Limitation    GuardKind = "limitation"    // could work; LLVM does not look for it
)

// Guard is a condition that a rule needs. Steps share it, and never change it.
type Guard struct {
	ID    string    `json:"id,omitzero"`
	Kind  GuardKind `json:"kind,omitzero"`
	Needs string    `json:"needs,omitzero"` // the condition, as a sentence
	Why   string    `json:"why,omitzero"`   // what would happen without it
	// Otherwise words a routine refusal, with {} for the subject.
	Otherwise string `json:"otherwise,omitzero"`
	// Remedies may get the guard to hold. Only an experiment shows whether one does.
	Remedies []Remedy `json:"-"`
}

// Refusal is the guard's routine refusal of subject.
func (g *Guard) Refusal(subject string) Finding {
	return Finding{Status: Fails, Text: strings.ReplaceAll(g.Otherwise, "{}", subject)}
}

// Status is how one guard came out.
type Status string

// The statuses of a guard.
const (
	Holds      Status = "holds"
	Fails      Status = "fails"
	Waived     Status = "waived"
	CannotTell Status = "unknown"
	NotReached Status = "not-reached"
)

// Finding is what a guard saw, in terms of the user's program.
type Finding struct {
	Status Status `json:"status,omitzero"`
	Text   string `json:"text,omitzero"`
	Hint   string `json:"hint,omitzero"`  // what to write instead: "compute the mask before the load."
	Lines  []Key  `json:"lines,omitzero"` // the lines it speaks of, the one most at fault first
	Path   []Node `json:"path,omitzero"`  // how an analysis that recurses got there
}

// Node is one entry in a tree of reasons.
type Node struct {
	Text     string `json:"text,omitzero"`
	At       Key    `json:"at,omitzero"`
	Children []Node `json:"children,omitzero"`
}

// Check is one guard's part in a decision.
type Check struct {
	Guard *Guard `json:"-"`
	Finding
	Essential bool `json:"essential,omitzero"` // the rewrite means nothing without it, so it cannot be waived
}

// OK reports whether the condition holds.
func (f Finding) OK() bool { return f.Status == Holds }

// At adds the lines that the finding speaks of.
func (f Finding) At(lines ...Key) Finding {
	f.Lines = slices.Clip(f.Lines)
	for _, line := range lines {
		if line != NoKey && !slices.Contains(f.Lines, line) {
			f.Lines = append(f.Lines, line)
		}
	}
	return f
}

// Try adds a hint, which is shown after "Try:".
func (f Finding) Try(format string, args ...any) Finding {
	f.Hint = fmt.Sprintf(format, args...)
	return f
}

// Because adds the path that led to the finding.
func (f Finding) Because(path ...Node) Finding {
	f.Path = path
	return f
}
