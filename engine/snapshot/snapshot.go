// Package snapshot holds what a watched compilation showed of one function at
// several points of the pipeline. It is the input of a pass that explains what LLVM did.
package snapshot

import (
	"maps"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/lazy"
	"foldstep/engine/loops"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Point is one side of a pass of LLVM's. If the pass ran several times, it is of the last run.
type Point struct {
	Pass  string
	After bool
}

// Before is the point at which a pass starts.
func Before(pass string) Point { return Point{Pass: pass} }

// After is the point at which a pass ends.
func After(pass string) Point { return Point{Pass: pass, After: true} }

// Two points that go by no pass's name.
var (
	// FrontEnd is the IR as clang made it. IR input has no such point.
	FrontEnd = After("front-end")
	// Selection is the last IR, whatever the target calls its selector.
	Selection = Before("selection")
)

func (p Point) String() string {
	if p.After {
		return "after " + p.Pass
	}
	return "before " + p.Pass
}

// Needs says what a pass wants in its Set.
type Needs struct {
	Code      []Point
	LoopFacts []string // the passes for whose input LLVM's loop analyses are asked
	Remarks   []string // the passes whose remarks are wanted
	Loops     bool     // the verdicts and costs of the loops, which take one more compilation of the file
}

// Plus is what either needs.
func (n Needs) Plus(more Needs) Needs {
	return Needs{
		Code: slices.Concat(n.Code, more.Code), LoopFacts: slices.Concat(n.LoopFacts, more.LoopFacts),
		Remarks: slices.Concat(n.Remarks, more.Remarks), Loops: n.Loops || more.Loops,
	}
}

// Set is the snapshots of one function. It is a rule.Program that nothing rewrites.
type Set struct {
	Function   string
	Settings   target.Settings
	Attributes target.Attributes
	ForSize    bool

	// Code lacks both sides of a pass that neither changed the function nor remarked on it.
	Code      map[Point]*trace.Listing
	LoopFacts map[string][]LoopFacts    // by pass; empty without the probe
	Remarks   map[string][]trace.Remark // by pass, in order and with repeats
	Loops     []loops.Loop              // of the final code

	// IR is the parsed form of each listing of IR, once Parse has run.
	// Its block or instruction with Number n is line n-1 of the listing.
	IR map[Point]*ir.Function
}

// Listing is empty: the pass chooses what code to show.
func (s *Set) Listing() *trace.Listing { return &trace.Listing{Form: trace.IR} }

// Edits is empty, since nothing is rewritten.
func (s *Set) Edits() []trace.Edit { return nil }

// Lines gives the code at a point, or nil.
func (s *Set) Lines(at Point) []*trace.Line {
	if code := s.Code[at]; code != nil {
		return code.Lines
	}
	return nil
}

// Points lists the points that the set has code for, in a fixed order.
func (s *Set) Points() []Point {
	return slices.SortedFunc(maps.Keys(s.Code), func(a, b Point) int { return strings.Compare(a.String(), b.String()) })
}

// Parse returns a copy of the set with IR filled in, by a reader of IR text.
func (s *Set) Parse(read func(text string) (*ir.Function, error)) (*Set, error) {
	parsed := *s
	parsed.IR = map[Point]*ir.Function{}
	for _, at := range s.Points() {
		code := s.Code[at]
		if code.Form != trace.IR {
			continue
		}
		f, err := read(readableText(code))
		if err != nil {
			return nil, err
		}
		f.Generated = true
		f.Subtarget = s.Settings.Subtarget(s.Attributes)
		for in := range f.Instrs() {
			if in.Number <= len(code.Lines) {
				in.Origin = code.Lines[in.Number-1].Origin
			}
		}
		parsed.IR[at] = f
	}
	return &parsed, nil
}

// unnumberedMetadata matches what is left of metadata in a listing, which has dropped its numbers.
var unnumberedMetadata = lazy.Regexp(`(, ![\w.]+)+$|\bmetadata !\B`)

func readableText(code *trace.Listing) string {
	var text strings.Builder
	for _, line := range code.Lines {
		if strings.Contains(line.Text, " !") {
			text.WriteString(unnumberedMetadata().ReplaceAllString(line.Text, ""))
		} else {
			text.WriteString(line.Text)
		}
		text.WriteByte('\n')
	}
	return text.String()
}
