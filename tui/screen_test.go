package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"foldstep/engine/debugger"
	"foldstep/engine/debugger/debuggertest"
	"foldstep/engine/seeded"
	"foldstep/engine/source"
	"foldstep/examples"
)

func (d driver) checkSize() {
	d.t.Helper()
	rows := strings.Split(d.plain(), "\n")
	for _, row := range rows {
		if len(rows) != d.height || ansi.StringWidth(row) != d.width {
			d.t.Fatalf("the screen is not %d by %d:\n%s", d.width, d.height, d.plain())
		}
	}
	for i, b := range d.screen.boxes {
		if _, height := b.inner(); len(d.screen.contents[i].rows) > max(1, height) {
			d.t.Fatalf("%s has %d rows for a height of %d", b.pane, len(d.screen.contents[i].rows), height)
		}
		for _, l := range b.draw(d.screen.contents[i], true) {
			if l.width() != b.width {
				d.t.Fatalf("%s draws %q in a width of %d", b.pane, l, b.width)
			}
		}
	}
}

func TestEverySizeIsFilledExactly(t *testing.T) {
	for _, keys := range []string{"", "tab", "enter", "enter n s s", "enter tab j", "enter tab tab", "enter w", "j enter tab tab", "enter b r", ":say space 名前 enter ?"} {
		d := drive(t, debuggertest.Module(), debugger.Options{})
		d.keys(keys)
		for width := 1; width <= 200; width += 1 + width/4 {
			for height := 1; height <= 50; height += 1 + height/3 {
				d.resize(width, height)
				d.checkSize()
			}
		}
	}
}

func sources(t *testing.T) []source.Source {
	all := []source.Source{debuggertest.Source{debuggertest.Loops()}, debuggertest.Source{debuggertest.Long("long", 300, 7)}}
	for _, e := range examples.All() {
		all = append(all, openExample(t, e))
	}
	return all
}

// TestAStepLooksTheSameHoweverItIsReached walks forwards and back, in and out.
func TestAStepLooksTheSameHoweverItIsReached(t *testing.T) {
	all := sources(t)
	seeded.Check(t, func(r *rapid.T) {
		d := drive(t, all[rapid.IntRange(0, len(all)-1).Draw(r, "source")], debugger.Options{})
		d.resize(rapid.IntRange(60, 170).Draw(r, "width"), rapid.IntRange(16, 50).Draw(r, "height"))
		seen := map[string]string{}
		for _, key := range rapid.SliceOfN(rapid.SampledFrom(strings.Fields("n n p p s o ] [ j k g G r R")), 10, 20).Draw(r, "keys") {
			d.keys(key)
			here, open := d.debugger.Here()
			if !open || d.debugger.Message().Text != "" {
				continue
			}
			if why, _ := d.debugger.Text(debugger.Why); strings.HasPrefix(why.Title, "Guards") {
				continue
			}
			place := fmt.Sprint(here.Function, here.Index)
			view := d.View()
			if before, ok := seen[place]; ok && before != view {
				r.Fatalf("first:\n%s\nthen:\n%s", ansi.Strip(before), d.plain())
			}
			seen[place] = view
		}
	})
}

func TestBackUndoesForwards(t *testing.T) {
	for _, src := range sources(t) {
		d := drive(t, src, debugger.Options{})
		for _, keys := range []string{":function enter", "s"} {
			d.keys(keys)
			d.debugger.Inform("")
			d.resize(80, 24)
			var screens []string
			for ; d.debugger.Message().Text == "" && len(screens) < 40; d.keys("n") {
				screens = append(screens, d.View())
			}
			if d.debugger.Message().Text != "" {
				screens = screens[:len(screens)-1]
			}
			for i := len(screens) - 1; i >= 0; i-- {
				if d.keys("p"); d.View() != screens[i] {
					t.Fatalf("forwards:\n%s\nbackwards:\n%s", ansi.Strip(screens[i]), d.plain())
				}
			}
		}
	}
}

func TestNoKeysBreakTheScreen(t *testing.T) {
	all := append(sources(t), debuggertest.Module(), debuggertest.Source{})
	keys := strings.Fields("enter esc tab up down right pgdown space backspace :")
	for _, group := range debugger.Table() {
		for _, c := range group.Commands {
			keys = append(keys, ":"+c.Name+" enter")
			keys = append(keys, strings.Fields(strings.Join(c.Keys, " ")+" "+strings.Join(c.BackKeys, " "))...)
		}
	}
	seeded.Check(t, func(r *rapid.T) {
		d := drive(t, all[rapid.IntRange(0, len(all)-1).Draw(r, "source")], debugger.Options{})
		d.resize(rapid.IntRange(1, 170).Draw(r, "width"), rapid.IntRange(1, 50).Draw(r, "height"))
		for _, key := range rapid.SliceOfN(rapid.SampledFrom(keys), 10, 25).Draw(r, "keys") {
			d.keys(key)
			d.send(tea.MouseMsg{X: rapid.IntRange(0, d.width).Draw(r, "x"), Y: rapid.IntRange(0, d.height).Draw(r, "y"), Button: tea.MouseButton(rapid.IntRange(0, 8).Draw(r, "button"))})
			d.checkSize()
		}
	})
}

func TestTheCodeShowsMarksLoopsAndBlocks(t *testing.T) {
	d := drive(t, debuggertest.Source{debuggertest.Loops()}, debugger.Options{})
	d.keys("p")
	d.see("10  -    %count = START %n", "▸+    %count = DLS %n", "Code MIR +1 -1")
	d.keys("n")
	d.see("11 ▸ ╭┌  VPST 4", "12   ││t %loaded = LOAD %p", "then │", "13   │└e %other", "14 1 │   %best", "15   ╰   END", "17 2     STORE")
	if strings.Contains(d.View(), "\x1b[31m") {
		t.Error("an escape in the user's text reached the terminal")
	}
}

func TestFarLinesAreFoldedIntoView(t *testing.T) {
	d := drive(t, debuggertest.Source{debuggertest.Long("long", 1000, 500)}, debugger.Options{})
	d.keys("r r")
	d.see(" 1  %0:vr", "110 2  %100:vr", "▸  %50:vr", "⋯ 4")
	d.keys("tab pgdown")
	d.see("58/101")
}

func TestTheMouse(t *testing.T) {
	d := drive(t, debuggertest.Module(), debugger.Options{})
	d.pointAt("bb.1: hardware", tea.MouseButtonLeft)
	d.see("4/6")
	d.pointAt("live-out", tea.MouseButtonLeft)
	d.see("Guards of predicate", "▸✗ live-out")
	d.pointAt("%other", tea.MouseButtonLeft)
	d.see("▸ Code", "13  ›")
	d.pointAt("keep %count", tea.MouseButtonLeft)
	d.pointAt("keep %count", tea.MouseButtonWheelDown)
	d.see("▸ Steps", "4/6")
}

func TestTheCommandLine(t *testing.T) {
	d := drive(t, debuggertest.Module(), debugger.Options{})
	d.keys(":func tab")
	d.see(":function ", "tab  plain  loops  graph")
	d.keys("tab tab enter")
	d.see("loops › loops")
	d.keys("b rej tab enter c")
	d.see("Breakpoint 1: verdict rejected.")
	d.keys(": up up")
	d.see(":function loops")
	d.keys("esc")
	d.see("q quit")
}

func TestLongTextScrolls(t *testing.T) {
	d := drive(t, debuggertest.Module(), debugger.Options{})
	d.keys("? G")
	d.see("break vmerge-to-mask rejected", "↑ more")
	bottom := d.plain()
	if d.keys("j j j k"); d.plain() == bottom {
		t.Error("scrolling went past the end")
	}
}

func TestThemesAndASCII(t *testing.T) {
	d := drive(t, debuggertest.Module(), debugger.Options{})
	dark := d.View()
	if d.keys("t"); d.View()[:40] == dark[:40] {
		t.Error("the colours are the same")
	}
	d.see("Theme: light.")
	d.keys(":theme space mnoo enter")
	d.see("Did you mean mono?")
	for _, keys := range []string{":ascii enter", "enter n", "s s", "m enter", "}", "?"} {
		if d.keys(keys); strings.ContainsFunc(d.plain(), func(r rune) bool { return r > unicode.MaxASCII }) {
			t.Errorf("not ASCII:\n%s", d.plain())
		}
	}
}

func TestCopy(t *testing.T) {
	d := drive(t, debuggertest.Source{debuggertest.Graph()}, debugger.Options{})
	var terminal strings.Builder
	d.config.terminal = &terminal
	d.keys("y")
	want := "✗ test.push t2  (graph, combine, step 1, model)\n✗ in-range  (correctness)\n  t2 is a load.\n\n  12 t2: i32,ch = load t0, t1\n"
	if terminal.String() != ansi.SetSystemClipboard(want) {
		t.Errorf("the terminal was sent %q", &terminal)
	}
}

func TestTheTimeline(t *testing.T) {
	moves := []debugger.Move{{Command: "goto 2 loops"}, {At: time.Second, Command: "say Watch this."}, {At: time.Minute, Command: "next"}}
	d := drive(t, debuggertest.Module(), debugger.Options{Replay: moves})
	d.see("playing 1×", "1/3  0:00/1:00")
	d.keys("space +")
	d.see("paused  2×")
	d.pointAt("─ 1/3", tea.MouseButtonLeft)
	d.see("Watch this.", "4/6", " n  next", "ended")
	d.keys("p")
	d.see("yours", "2/6")
}

func TestLanesAndTheirKeys(t *testing.T) {
	d := driveExample(t, "rvv-merge")
	d.keys("n")
	d.see("Try: compute the mask", "Lanes e16 m1 ta, vl 6 of 8")
	d.keys("x")
	d.see(" Unsound ", "%filled !!")
	d.keys("p")
	d.see("step 2 changes what the program does")
	d.keys("X l e %n=3 enter")
	d.see("vl 3 of 8", "1 input set")
	d.keys(":as space x enter :vlen space 256 enter")
	d.see("vl 3 of 16", "as x", "0x")
	d.keys("E L")
	d.see("registers and memory", "[%fallback]")
	d.keys("esc esc")
	d.see("▸ Steps")
}

func TestLanesComeForwardWhereTheReasonNeedsTheRoom(t *testing.T) {
	d := driveExample(t, "arm-live-out")
	d.see("Why: not applied · lanes", "Try: mask it")
	d.keys("tab tab tab")
	d.see("▸ Lanes iteration")
}

func TestAnInternalErrorLeavesTheOtherFunctionsUsable(t *testing.T) {
	spoilt := debuggertest.Graph()
	d := drive(t, debuggertest.Source{debuggertest.Loops(), spoilt}, debugger.Options{})
	d.debugger.Do("function graph")
	d.debugger.Settle()
	spoilt.Steps[1].Detail.Checks[0].Guard = nil
	d.Update(tick{})
	d.see("▸ graph", "error", "internal error in graph (steps.go:")
	d.keys("k enter")
	d.see("loops › loops", "✗ live-out")
}

func TestControlCharactersNeverReachTheTerminal(t *testing.T) {
	const hostile = "\x1b]0;x\a\u009b2J\u202e"
	named := debuggertest.Loops()
	named.Function, named.Target = hostile, hostile
	for i := range named.Steps {
		step := &named.Steps[i]
		if step.Subject, step.Pass = hostile, hostile; step.Detail != nil {
			step.Detail.Notes = []string{hostile}
		}
	}
	d := drive(t, debuggertest.Source{named, debuggertest.Graph()}, debugger.Options{})
	d.config.Name = hostile
	for _, keys := range []string{"", "enter", "s", "o w", "esc m enter '", "esc b enter", ":function space tab", "esc :break space pass space tab", "enter B"} {
		if d.keys(keys); strings.ContainsAny(d.View(), "\a\u009b\u202e") || strings.Contains(d.View(), "\x1b]") {
			t.Errorf("after %q: %q", keys, d.View())
		}
	}
}
