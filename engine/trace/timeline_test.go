package trace

import (
	"fmt"
	"slices"
	"testing"

	"foldstep/engine/seeded"

	"pgregory.net/rapid"
)

// history draws a pass whose steps edit a listing, and the listing before each step and after the last.
func history(t *rapid.T) (*Trace, [][]*Line) {
	var lastKey Key
	newLine := func(key Key) *Line {
		return &Line{Key: key, Text: fmt.Sprint(key, rapid.IntRange(0, 1e9).Draw(t, "text"))}
	}
	var lines []*Line
	for range rapid.IntRange(0, 6).Draw(t, "lines") {
		lastKey++
		lines = append(lines, newLine(lastKey))
	}
	steps := []Step{{Kind: Pass, Parent: NoStep, Detail: &Detail{Listing: &Listing{Form: MIR, Lines: lines}}}}
	listings := [][]*Line{lines, lines}
	for range rapid.IntRange(1, 8).Draw(t, "steps") {
		detail := &Detail{}
		lines = slices.Clone(lines)
		insert := func(line *Line) {
			edit, at := Edit{Op: Insert, Key: line.Key, Line: line}, rapid.IntRange(0, len(lines)).Draw(t, "place")
			if at > 0 {
				edit.After = lines[at-1].Key
			}
			lines, detail.Edits = slices.Insert(lines, at, line), append(detail.Edits, edit)
		}
		for _, op := range rapid.SliceOfN(rapid.SampledFrom([]string{"insert", "replace", "delete", "move"}), 0, 4).Draw(t, "edits") {
			if op == "insert" || len(lines) == 0 {
				lastKey++
				insert(newLine(lastKey))
				continue
			}
			at := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
			old := lines[at]
			if op == "replace" {
				lines[at] = newLine(old.Key)
				detail.Edits = append(detail.Edits, Edit{Op: Replace, Key: old.Key, Line: lines[at]})
				continue
			}
			lines, detail.Edits = slices.Delete(lines, at, at+1), append(detail.Edits, Edit{Op: Delete, Key: old.Key})
			if op == "move" {
				insert(old)
			}
		}
		steps, listings = append(steps, Step{Kind: Decision, End: len(steps) + 1, Detail: detail}), append(listings, lines)
	}
	steps[0].End = len(steps)
	return &Trace{Steps: steps}, listings
}

func sameLines(t *rapid.T, what string, got, want []*Line) {
	if !slices.EqualFunc(got, want, func(a, b *Line) bool { return a.Text == b.Text }) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func TestTheCodeAtAStepDoesNotDependOnTheWayThere(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		tr, listings := history(t)
		timeline := NewTimeline(tr)
		for _, step := range rapid.SliceOf(rapid.IntRange(0, len(tr.Steps)-1)).Draw(t, "walk") {
			sameLines(t, "before", timeline.Before(step).Lines, listings[step])
			sameLines(t, "after", timeline.After(step).Lines, listings[tr.Steps[step].End])
		}
	})
}

func TestADiffHoldsBothSides(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		tr, listings := history(t)
		timeline, step := NewTimeline(tr), rapid.IntRange(0, len(tr.Steps)-1).Draw(t, "step")
		without := func(rows []Row, change Change) (lines []*Line) {
			for _, row := range rows {
				if row.Change != change {
					lines = append(lines, row.Line)
				}
			}
			return lines
		}
		sameLines(t, "old side", without(timeline.Diff(step), Added), listings[step])
		sameLines(t, "new side", without(timeline.Diff(step), Removed), listings[tr.Steps[step].End])
		sameLines(t, "excerpt", without(timeline.Excerpt(step), Kept), without(timeline.Diff(step), Kept))
	})
}

func TestPrintableLeavesNothingThatSteersATerminal(t *testing.T) {
	if got, want := Printable("a\x1b[2J\tb\u009b\u202e→é"), "a\ufffd[2J b\ufffd\ufffd→é"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
