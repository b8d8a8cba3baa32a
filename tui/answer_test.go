package tui

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/debugger"
	"foldstep/engine/debugger/debuggertest"
	"foldstep/engine/source"
)

func compiled(functions ...string) source.Source {
	var src debuggertest.Compiled
	for _, name := range functions {
		src.Source = append(src.Source, debuggertest.Compilation(name))
	}
	return src
}

// linked expects the source's cursor on a line, and the bar on exactly the given instructions.
func (d driver) linked(line string, mnemonics ...string) {
	d.t.Helper()
	var barred []string
	for _, match := range regexp.MustCompile(`┃[ ›] +(\w+)`).FindAllStringSubmatch(d.plain(), -1) {
		barred = append(barred, match[1])
	}
	if !slices.Equal(barred, mnemonics) || !strings.Contains(d.plain(), line+"▸") {
		d.t.Errorf("want line %s linked to %q:\n%s", line, mnemonics, d.plain())
	}
}

func TestTheAnswerTheSourceAndTheAssemblyAreLinked(t *testing.T) {
	d := drive(t, compiled("scale"), debugger.Options{})
	d.see("▸✓ Loop at line 2: hardware loop", "Line 3: test.shift does not apply", "Source scale.c", "Assembly")
	d.linked("2", "branch")
	d.keys("j")
	d.linked("3", "load", "times", "store")
	d.keys("tab j")
	d.linked("4", "addm")
	d.keys("tab k k")
	d.linked("3", "load", "times", "store")
	if row := d.debugger.Listing(); row.Rows[row.Cursor].Opcode != "store" {
		t.Errorf("the cursor is on %q", row.Rows[row.Cursor].Text)
	}
}

func TestFromTheAnswerToItsStepAndBack(t *testing.T) {
	d := drive(t, compiled("scale", "other"), debugger.Options{})
	d.see("Functions", "Loop at line 2", "times r2, 3")
	d.keys("enter j enter")
	d.see("Steps", "Why: not applied", "The multiply has two readers.")
	d.keys("esc")
	d.see("▸✗ Line 3: test.shift")
	d.keys("}")
	d.see("› other", "▸✓ Loop at line 2")
	d.keys("esc")
	d.resize(140, 30)
	d.see("Functions", "Source scale.c", "Assembly")
}

func TestSearchWrapsInEveryPane(t *testing.T) {
	d := drive(t, compiled("scale"), debugger.Options{})
	d.keys("/ addm enter")
	d.linked("4", "addm")
	d.keys("/ load enter")
	d.linked("3", "load", "times", "store")
	d.keys(":focus space source enter / for enter")
	d.linked("2", "branch")
	d.keys("n G / two enter")
	d.see("The search has wrapped round.", "Why: not applied")
	d.keys("? / waive enter")
	d.see("▸x ")
}

// Each key in the status bar, in each of many places, must do something and must not fail.
func TestNoKeyIsOfferedThatDoesNothing(t *testing.T) {
	places := []string{"", "j", "tab", "enter", "enter tab", "enter tab tab", "enter tab tab G", "enter w", "enter n", "enter n s", "enter n G", "enter n w", "enter n z", "?"}
	for name, src := range map[string]source.Source{"compiled": compiled("scale", "other"), "one": compiled("scale"), "passes": debuggertest.Source{debuggertest.Loops(), debuggertest.Graph()}} {
		for _, place := range places {
			arrive := func() driver {
				d := drive(t, src, debugger.Options{})
				d.keys(place)
				return d
			}
			if arrive().debugger.Message().Failed {
				continue // the message stands in place of the keys
			}
			for _, tip := range arrive().debugger.Tips() {
				if tip.Keys == "x" {
					continue // these traces have no rules to run again
				}
				// Of a pair such as n/p one will do, since the cursor may be at an end.
				keys := []string{tip.Keys}
				if len(tip.Keys) > 1 {
					keys = strings.Split(tip.Keys, "/")
				}
				works := slices.ContainsFunc(keys, func(key string) bool {
					d := arrive()
					before := d.View()
					d.keys(key)
					return !d.debugger.Message().Failed && d.View() != before
				})
				if !works {
					t.Errorf("%s, after %q: %s %s does nothing", name, place, tip.Keys, tip.Does)
				}
			}
		}
	}
}

func TestALongListKeepsOutcomesAndNames(t *testing.T) {
	names := []string{"_ZN5media6codecs4opus9resampler7processIfEEvPT_m"}
	for _, letter := range "abcdefghijklmnopqrstuvwxyz" {
		names = append(names, "function_"+string(letter))
	}
	src := compiled(names...)
	functions := src.Functions()
	functions[0].Demangled = source.Demangle(names[0])
	d := drive(t, src, debugger.Options{Functions: functions})
	d.see("…::process<", "│   ✓ hardware loop")
}
