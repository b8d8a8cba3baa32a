package debugger_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/debugger"
	"foldstep/engine/debugger/debuggertest"
	"foldstep/engine/source"
	"foldstep/examples"
	"foldstep/loader"
	"foldstep/loader/problem"
)

func start(t *testing.T, src source.Source, options debugger.Options) *debugger.Debugger {
	options.Closest = problem.Closest
	d := debugger.New(t.Context(), src, options)
	d.Settle()
	return d
}

// example opens a real input, for what needs rules to run.
func example(t *testing.T, name string) source.Source {
	all := examples.All()
	e := all[slices.IndexFunc(all, func(e examples.Example) bool { return e.Name == name })]
	in, err := loader.OpenBytes(t.Context(), e.File, e.Data, loader.Options{NoLLVM: true})
	if err != nil {
		t.Fatal(err)
	}
	return in.Source
}

// do runs commands that are separated by semicolons.
func do(d *debugger.Debugger, script string) {
	for line := range strings.SplitSeq(script, ";") {
		d.Do(line)
		d.Settle()
	}
}

// state words the cursor's place, the message, and what the panes of text show.
func state(d *debugger.Debugger) string {
	var text strings.Builder
	if here, open := d.Here(); open {
		fmt.Fprintf(&text, "at %s %d.\n%s\n", here.Function, here.Index, here.Fork)
		if l := d.Listing(); l.Cursor >= 0 {
			fmt.Fprintf(&text, "on %s\n", l.Rows[l.Cursor].Text)
		}
	} else {
		functions, selected := d.Functions()
		fmt.Fprintf(&text, "listing %s\n", functions[selected].Name)
	}
	text.WriteString(d.Message().Text + "\n")
	panes := d.Panes()
	if focus, _ := d.Focus(); focus == debugger.Overlay {
		panes = []debugger.Pane{focus}
	}
	for _, pane := range panes {
		if pane == debugger.Lanes {
			view, _ := d.Lanes()
			fmt.Fprintln(&text, view.Title, view.Inputs, d.LaneSettings())
		}
		page, _ := d.Text(pane)
		text.WriteString(page.Title + "\n")
		for _, e := range page.Entries {
			if e.Selected {
				text.WriteString("> " + e.Text + "\n")
			}
			text.WriteString(e.Plain() + "\n")
		}
	}
	return text.String()
}

type script struct{ commands, want string }

func check(t *testing.T, src source.Source, before string, scripts []script) {
	t.Helper()
	for _, s := range scripts {
		d := start(t, src, debugger.Options{})
		do(d, before+";"+s.commands)
		for want := range strings.SplitSeq(s.want, " & ") {
			if unwanted, negated := strings.CutPrefix(want, "not "); strings.Contains(state(d), unwanted) == negated {
				t.Errorf("after %q, want %q:\n%s", s.commands, want, state(d))
			}
		}
	}
}

func TestTheList(t *testing.T) {
	check(t, debuggertest.Module(), "", []script{
		{"", "listing loops & ✗ bb.1: hardware loop & %best is read on line 17. & Try: merge into %best. & (2) 17 STORE & ✓ bb.2: tail-predicated"},
		{"up", "listing plain & in 6 routine steps"},
		{"bottom", "listing broken & cannot be traced & the input is not at hand"},
		{"bottom; open", "listing broken & The input is not at hand."},
		{"refusal", "listing graph"},
		{"refusal; refusal", "listing loops"},
		{"find pla", "listing plain"},
		{"open", "at loops 4."},
		{"focus; down; open", "at loops 5."},
		{"function lops", "Did you mean loops?"},
		{"open; neighbour", "at graph 1."},
		{"open; out; out; out", "listing loops"},
		{"why", "Open a function first"},
	})
}

func TestStepping(t *testing.T) {
	check(t, debuggertest.Module(), "goto 2 loops", []script{
		{"next", "at loops 4. & ✓ 1 guard holds & ✗ live-out & · 1 not reached"},
		{"next 3", "at loops 6."},
		{"next 2; rev next", "at loops 4."},
		{"out; next", "at loops 5."},
		{"out; next; next", "at loops 5. & s goes into it"},
		{"out; into", "at loops 2."},
		{"routine; next", "at loops 3. & %other needs nothing."},
		{"3; next", "at loops 4."},
		{"3; rev next", "at loops 2."},
		{"goto 7", "The steps go from 0 to 6."},
		{"bottom", "at loops 5."},
		{"next; into", "> live-out & Why: It would differ."},
		{"next; into; rev next", "> one-exit & It leaves at line 15."},
		{"next; into; into; next", "> LOAD zeroes the tail & on %loaded = LOAD"},
		{"next; into; into; next; next", "last reason"},
		{"next; into; into; out; out", "at loops 4. & not > "},
		{"guard one-exit", "> one-exit"},
		{"change", "at loops 6."},
		{"change; change", "at loops 2. & wrapped round"},
		{"function graph; refusal", "at loops 4. & Now in loops."},
		{"find nowhere", "There is no step with nowhere."},
		{"refusal; refusal", "at graph 1. & Now in graph."},
		{"refusal; refusal; rev refusal", "at loops 4."},
		{"next x", "It is written: next [COUNT]."},
		{"rev zoom", "no way to run zoom backwards"},
		{"nxt", "Did you mean next?"},
	})
}

func TestBreakpoints(t *testing.T) {
	check(t, debuggertest.Module(), "goto 2 loops", []script{
		{"continue", "no breakpoints"},
		{"break; continue", "at loops 6. & Breakpoint 1: rule test.keep."},
		{"break; continue; rev continue", "at loops 2."},
		{"break rule push; continue", "at graph 1."},
		{"break guard live-out; continue", "at loops 4."},
		{"break guard predicate/live-*; continue", "at loops 4."},
		{"break guard one-exit; continue", "at loops 2. & no breakpoint after"},
		{"break guard relevant; continue", "at loops 3."},
		{"break rejected; continue", "at loops 4."},
		{"break rejected pass combine; continue", "at graph 1."},
		{"break pass combine; continue", "at graph 0."},
		{"break function plain; rev continue", "at plain 0."},
		{"break VPST; continue", "at loops 4."},
		{"break %other; continue", "at loops 3."},
		{"watch %again", "Watching %again & %again = START"},
		{"watch %again; continue", "at loops 6. & + %again = DLSTP"},
		{"break rejected; break applied; breakpoints; open; breakpoints", "1  verdict applied & not rejected"},
		{"break; clear 2", "no breakpoint 2"},
		{"break; clear; continue", "no breakpoints"},
		{"break rule", "A name must follow rule."},
		{"select loops; break applied; continue", "at loops 2."},
	})
	check(t, example(t, "rvv-merge"), "", []script{
		{"break vmerge-to-msk", "Did you mean vmerge-to-mask?"},
		{"break guard mask-availabel", "Did you mean mask-available?"},
		{"break vmerge-to-mask rejected; continue", "✗ mask-available"},
	})
}

func TestFindingAndFiltering(t *testing.T) {
	check(t, debuggertest.Module(), "goto 2 loops", []script{
		{"find vpst", "at loops 4."},
		{"find kept; rev again", "at loops 2."},
		{"again", "nothing to find again"},
		{"focus code; find LOAD; again", "at loops 2. & on %other"},
		{"line 14", "on %best"},
		{"line %again; up", "on END %count"},
		{"line 99", "no line 99"},
		{"filter rejected", "at loops 4."},
		{"filter applied; next 2", "at loops 6."},
		{"filter applied; filter; next", "at loops 4."},
		{"filter unknown", "No step of this function has verdict unknown."},
		{"why 17", "Why here & in its way · step 4"},
		{"why %other; open", "at loops 3."},
		{"why %count", "its subject · step 2"},
	})
}

func TestBookmarks(t *testing.T) {
	check(t, debuggertest.Module(), "goto 2 loops", []script{
		{"mark look here", "★ look here"},
		{"mark look here; function graph; marks", "loops, step 2 & look here"},
		{"mark; function graph; marks; open", "at loops 2."},
		{"mark; unmark; marks", "no bookmarks"},
	})
}

func TestTheGraph(t *testing.T) {
	check(t, debuggertest.Module(), "function graph", []script{
		{"", "operands\n└ t1: & users\n└ t3: & chain: comes after\n└ t0: & chain: comes before\n└ t4: & Worklist\n└ t4 store"},
		{"focus graph; down; open", "on t3: & └ t2: i32,ch = load t0, t1\n  └ t1:"},
		{"waive", "in-range cannot be waived"},
	})
}

func TestForks(t *testing.T) {
	check(t, example(t, "rvv-merge"), "refusal", []script{
		{"waive", "waiving rvv.vmerge-to-mask/mask-available at step 2 & Why: applied & (waived)"},
		{"waive; waive", "waived already"},
		{"waive; rev next; real", "at brighten_dark 2.\n\n & Why: not applied"},
		{"waive; mark; real; marks 1", "waiving"},
		{"waive; mark; real; marks 1; undo", "not waiving"},
		{"rev next; waive", "No guard stands in the way"},
		{"waive same-eew", "does not fail here"},
		{"real", "This is the real trace."},
		{"rev next; without", "without rvv.vmerge-to-mask & switched off"},
		{"rev next; without; with vmerge-to-mask", "at brighten_dark 1.\n\n & Why: applied"},
		{"with look-through-copies", "already with look-through-copies"},
		{"without look-thru-copies", "Did you mean look-through-copies?"},
		{"skip", "That takes the real LLVM"},
		{"instructions", "by instruction & on   %filled"},
		{"instructions; next; instructions", "at brighten_dark 2.\n\n"},
		{"why 18", "no candidate & in its way"},
		{"rule", "rvv.vmerge-to-mask & true-single-use"},
	})
}

func TestLanes(t *testing.T) {
	check(t, example(t, "rvv-merge"), "", []script{
		{"", "vl 6 of 8 & Nothing broke"},
		{"set %n=2; next", "vl 2 of 8 & 1 input set"},
		{"set %n=2; set n=3", "vl 3 of 8 & 1 input set"},
		{"set %n=2; unset n", "vl 6 of 8"},
		{"unset n", "You have not set n."},
		{"set %nothing=2", "is no input here & not input set"},
		{"set %n=many", "no integer"},
		{"as; width", "as i8"},
		{"as q9", "is no type"},
		{"vlen 512", "of 32"},
		{"vlen 100", "power of two"},
		{"iteration", "are not a loop's"},
		{"next; waive", "Unsound"},
		{"next; waive; check", "> Unsound: vmerge-to-mask %filled & ✓ vmerge-to-mask %lifted"},
		{"out; lanes", "lanes are drawn for a decision"},
	})
	check(t, example(t, "arm-tail"), "", []script{
		{"", "iteration 3 of 3"},
		{"rev iteration; rev iteration", "iteration 1 of 3"},
		{"iteration", "The loop has 3 iterations"},
	})
	check(t, example(t, "rvv-miscompile"), "", []script{
		{"", "Why: applied & Unsound"},
		{"select", "Unsound: vmerge-same-mask %tamed"},
	})
}

func TestMovesWaitForSlowWork(t *testing.T) {
	d := start(t, debuggertest.Module(), debugger.Options{})
	d.Do("function graph")
	d.Do("out")
	if _, open := d.Here(); open || d.Busy() != "Tracing" {
		t.Fatalf("open %v, busy with %q", open, d.Busy())
	}
	if d.Settle(); !strings.Contains(state(d), "at graph 0.") {
		t.Error(state(d))
	}
}

func TestCancelledWorkIsDropped(t *testing.T) {
	d := start(t, debuggertest.Module(), debugger.Options{})
	d.Do("function graph")
	d.Do("out")
	line, _ := d.Bound("esc")
	d.Do(line)
	if d.Settle(); !strings.HasPrefix(state(d), "listing loops\nCancelled.") || d.Working() {
		t.Error(state(d))
	}
}

func TestReloadKeepsThePlace(t *testing.T) {
	d := start(t, debuggertest.Module(), debugger.Options{})
	do(d, "goto 6 loops")
	changed := debuggertest.Loops()
	changed.Steps[2].Subject, changed.Steps[6].Subject = "%again", "%renamed"
	d.Reload(debuggertest.Source{debuggertest.Graph(), changed}, nil)
	if d.Settle(); !strings.Contains(state(d), "at loops 2.") {
		t.Error(state(d))
	}
	d.Reload(debuggertest.Source{debuggertest.Graph()}, nil)
	if d.Settle(); !strings.Contains(state(d), "listing graph") {
		t.Error(state(d))
	}
}

func TestChangedOperands(t *testing.T) {
	d := start(t, debuggertest.Source{debuggertest.Loops()}, debugger.Options{})
	do(d, "rev next")
	l := d.Listing()
	var got []string
	for _, row := range l.Changed {
		for _, r := range l.ChangedWords(row) {
			got = append(got, l.Rows[row].Text[r.Start:r.End])
		}
	}
	if want := []string{"START", "DLS"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCompletionAndHistory(t *testing.T) {
	d := start(t, debuggertest.Module(), debugger.Options{Themes: []string{"dark", "light"}})
	do(d, "goto 2 loops")
	for typed, want := range map[string]string{
		"brea": "break breakpoints", "rev c": "change continue", "function oo": "loops", "theme ": "dark light",
		"break verdict re": "rejected", "filter opcode L": "LOAD", "watch %a": "%again", "guard ": "one-exit", "zoom ": "",
	} {
		if _, got := d.Complete(typed); strings.Join(got, " ") != want {
			t.Errorf("%q completes to %q, want %q", typed, got, want)
		}
	}
	for _, line := range []string{"next", "mark a", "next", "mark b"} {
		d.Enter(line)
	}
	if got, want := d.History.Starting(""), []string{"mark b", "next", "mark a"}; !slices.Equal(got, want) {
		t.Errorf("history %q, want %q", got, want)
	}
}

func TestReloadSaysThatAPassIsGone(t *testing.T) {
	d := start(t, debuggertest.Source{debuggertest.Loops()}, debugger.Options{})
	d.Reload(debuggertest.Source{debuggertest.Long("loops", 3, 0)}, nil)
	if d.Settle(); d.Message().Text != "Reloaded; loops no longer changes this function." {
		t.Error(state(d))
	}
}
