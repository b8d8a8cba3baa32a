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
	ID    string
	Kind  GuardKind
	Needs string // the condition, as a sentence
	Why   string // what would happen without it
	// Otherwise words a routine refusal, with {} for the subject.
	Otherwise string
	// Remedies may get the guard to hold. Only an experiment shows whether one does.
	Remedies []Remedy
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
	Status Status
	Text   string
	Hint   string // what to write instead: "compute the mask before the load."
	Lines  []Key  // the lines it speaks of, the one most at fault first
	Path   []Node // how an analysis that recurses got there
}

// Node is one entry in a tree of reasons.
type Node struct {
	Text     string
	At       Key
	Children []Node
}

// Check is one guard's part in a decision.
type Check struct {
	Guard *Guard
	Finding
	Essential bool // the rewrite means nothing without it, so it cannot be waived
	// WaiverRefused is set on an essential check that a what-if asked to waive.
	WaiverRefused bool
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
