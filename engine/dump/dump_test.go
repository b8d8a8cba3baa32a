package dump_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foldstep/engine/dump"
	"foldstep/engine/seeded"
	"foldstep/engine/trace"
)

// code reads "%a = add", "b:" and the like.
func code(form trace.Form, texts ...string) *trace.Listing {
	listing := &trace.Listing{Form: form}
	for _, text := range texts {
		line := &trace.Line{Text: text}
		if words := strings.Fields(text); len(words) > 2 {
			line.Text, line.Opcode, line.Defines = "  "+text, words[2], words[:1]
		}
		listing.Lines = append(listing.Lines, line)
	}
	return listing
}

func texts(listing trace.Listing) (found []string) {
	for _, line := range listing.Lines {
		found = append(found, line.Text)
	}
	return found
}

// anyText has few different lines, so that many are alike.
var anyText = rapid.SliceOfN(rapid.StringMatching(`[bc]:|%[12a] = (add|mul) %[1a]`), 0, 30)

func TestTheEditsLeadFromDumpToDump(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		dumps := rapid.SliceOfN(anyText, 2, 5).Draw(t, "dumps")
		draft := dump.NewDraft(code(trace.IR, dumps[0]...))
		steps := []trace.Step{{End: 1, Detail: &trace.Detail{Listing: draft.Listing()}}}
		for _, next := range dumps[1:] {
			steps = append(steps, trace.Step{End: len(steps) + 1, Detail: &trace.Detail{Edits: draft.Revise(code(trace.IR, next...)).Edits}})
		}
		timeline := trace.NewTimeline(&trace.Trace{Steps: steps})
		for i, want := range dumps {
			if got := texts(timeline.After(i)); !slices.Equal(got, texts(*code(trace.IR, want...))) {
				t.Fatalf("dump %d is replayed as %q", i, got)
			}
		}
	})
}

func TestAlignAccountsForEveryLineOnce(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		a, b := anyText.Draw(t, "a"), anyText.Draw(t, "b")
		left, right, last := len(a), len(b), [2]int{-1, -1}
		for _, hunk := range dump.Align(a, b, func(i, j int) {
			if a[i] != b[j] || i <= last[0] || j <= last[1] {
				t.Fatalf("pairs %d with %d after %v", i, j, last)
			}
			left, right, last = left-1, right-1, [2]int{i, j}
		}) {
			left, right = left-(hunk.End-hunk.Start), right-(hunk.ReplEnd-hunk.ReplStart)
		}
		if left != 0 || right != 0 {
			t.Fatalf("%d and %d lines are left over", left, right)
		}
	})
}

func TestARevisionIsWorded(t *testing.T) {
	const before = "%a = ADD killed %x;%b = MUL %a;%c = SUB %b;%d = OR %c"
	for after, want := range map[string]string{
		before: "changes nothing",
		"%a = ADD %x;%b = MUL %a;%c = SUB %b;%d = OR %c":             "changes only liveness flags or numbering",
		"%a = ADD killed %x;%b = MUL %y;%d = OR %c":                  "removes 1 instruction and changes 1",
		"%b = MUL %a;%c = SUB %b;%d = OR %c;%a = ADD killed %x;end:": "moves 1 instruction",
	} {
		revision := dump.NewDraft(code(trace.MIR, strings.Split(before, ";")...)).Revise(code(trace.MIR, strings.Split(after, ";")...))
		if got := revision.String(); got != want {
			t.Errorf("%s: got %q, want %q", after, got, want)
		}
	}
}

func TestOnlyNumberingIsSlight(t *testing.T) {
	for after, want := range map[string]bool{
		"%5 = LI 1;%6 = LI 2;%7 = BEQ %5 %bb.1;bb.1.x:": true,
		"%1 = LI 1;%2 = LI 2;%3 = BEQ %2 %bb.4;bb.4.x:": false,
		"%1 = LI 1;%2 = LI 2;%3 = BEQ %1 %bb.5;bb.4.x:": false,
	} {
		draft := dump.NewDraft(code(trace.MIR, "%1 = LI 1", "%2 = LI 2", "%3 = BEQ %1 %bb.4", "bb.4.x:"))
		if got := draft.Revise(code(trace.MIR, strings.Split(after, ";")...)).Slight; got != want {
			t.Errorf("%s: got %v", after, got)
		}
	}
}

func TestDifferencesIgnoreNumberingButNotWiring(t *testing.T) {
	ours := code(trace.IR, "%1 = add %x", "%2 = add %y", "%3 = sub %1").Lines
	for theirs, want := range map[string]string{
		"%7 = add %x;%5 = add %y;%9 = sub %7": "[]",
		"%7 = add %x;%5 = add %y;%9 = sub %5": "[model: %3 = sub %1 LLVM:  %9 = sub %5]",
	} {
		if got := fmt.Sprint(dump.Differences(ours, code(trace.IR, strings.Split(theirs, ";")...).Lines)); got != want {
			t.Errorf("%s: got %s", theirs, got)
		}
	}
}
