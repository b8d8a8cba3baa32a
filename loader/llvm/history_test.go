package llvm_test

import (
	"slices"
	"strings"
	"testing"

	"foldstep/engine/query"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader"
)

// historyOf tells a line's history in a function, and lists its turns.
func historyOf(t *testing.T, input *loader.Input, function string, line int) (story string, turns []string) {
	t.Helper()
	origin := trace.Origin{File: input.Name, Line: line}
	if found := input.Source.(source.Compiled).FunctionsAt(origin); !slices.Contains(found, function) {
		t.Errorf("line %d is sought in %q, and not in %s", line, found, function)
	}
	traced := traceOf(t, input, function, source.Variant{})
	for _, event := range query.History(input.Source, traced, origin) {
		pass := traced.Steps[event.Step].Pass
		if story += pass + ": " + event.Text + "\n"; event.KeyChange != "" {
			turns = append(turns, pass+" "+event.KeyChange)
		}
	}
	return story, turns
}

func TestALinesHistoryNamesThePassThatDecided(t *testing.T) {
	input := open(t, "testdata/lines.c", flags(x86))
	for _, c := range []struct {
		function string
		line     int
		turn     []string
	}{
		{"guarded", 6, []string{"machine-sink sinks DIVSSrr", "runs after the call to leave"}},
		{"descend", 14, []string{"x86-cmov-conversion turns the conditional move into a branch"}},
		{"scale", 19, []string{"licm hoists mul", "out of the loop"}},
		{"scale", 24, []string{"early-cse removes the last instruction"}},
		{"scale", 26, []string{"loop-vectorize makes vector code"}},
		{"larger", 31, []string{"simplifycfg turns the branch into a select"}},
	} {
		story, turns := historyOf(t, input, c.function, c.line)
		if len(turns) == 0 {
			t.Errorf("line %d has no turn in\n%s", c.line, story)
			continue
		}
		wantText(t, turns[0], c.turn...)
	}
	if _, turns := historyOf(t, input, "guarded", 5); turns != nil {
		t.Errorf("a plain call has the turns %q", turns)
	}
}

func TestALineIsFollowedThroughEveryForm(t *testing.T) {
	story, _ := historyOf(t, open(t, frozen, flags("")), "eightfold", 11)
	wantInOrder(t, strings.Split(story, "\n"),
		"input: In the IR it is mul.", "x86-isel: In the graph of %bb.0 it is mul.", "x86-isel: (mul %x, 8) → (shl %x, 3).", "assembly: In the assembly it is leal.")
}

func TestCodeFromAHeaderBelongsToTheLineThatCallsIt(t *testing.T) {
	story, _ := historyOf(t, open(t, "testdata/lines.c", flags(x86+" -fno-vectorize -fno-unroll-loops")), "scale", 26)
	wantText(t, story, "inline: Inlines the call to limit. Adds smin", "cmov")
}

func TestAValueLeadsToTheLineThatDefinesIt(t *testing.T) {
	for _, c := range []struct{ path, flags, function, value, first string }{
		{frozen, "", "bump", "%fixed", "In the IR it is freeze."},
		{"testdata/lines.c", x86, "guarded", "%div", "fdiv"},
	} {
		input := open(t, c.path, flags(c.flags))
		answer, err := query.Ask(t.Context(), input.Source, traceOf(t, input, c.function, source.Variant{}), source.Variant{}, query.ParsePlace(c.value))
		if must(t, err); len(answer.History) == 0 {
			t.Fatalf("%s has no history", c.value)
		}
		wantText(t, answer.History[0].Text, c.first)
	}
}

func TestAHeadersLineLeadsToTheLinesThatCallIt(t *testing.T) {
	input := open(t, "testdata/lines.c", flags(x86+" -fno-vectorize -fno-unroll-loops"))
	place := query.ParsePlace("limit.h:1")
	if found := input.Source.(source.Compiled).FunctionsAt(place.Origin); !slices.Equal(found, []string{"scale"}) {
		t.Errorf("it is sought in %q", found)
	}
	answer, err := query.Ask(t.Context(), input.Source, traceOf(t, input, "scale", source.Variant{}), source.Variant{}, place)
	if must(t, err); len(answer.History) == 0 {
		t.Fatal("it has no history")
	}
	wantText(t, answer.History[0].Text, "inlined at lines.c:26")
	wantText(t, answer.History[len(answer.History)-1].Text, "cmov")
}
