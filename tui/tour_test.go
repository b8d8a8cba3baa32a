package tui

import (
	"bytes"
	"compress/gzip"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/debugger"
	"foldstep/examples"
	"foldstep/loader"
)

// The tour is made once, so this is what notices when the debugger has moved on from it.
func TestEachCaptionOfTheTourIsTrue(t *testing.T) {
	checkCaptions(t, examples.Tour(), map[string][]string{
		"A tour":      {"brighten_dark", "nearest", "sink"},
		"enter opens": {"Why: applied", "_MASK"},
		"n steps":     {"✗ mask-available"},
		"s goes":      {"Guards of"},
		"x asks":      {"what if", "Unsound"},
		"X ends":      {"vl 3 of 8"},
		"r finds":     {"✗ live-out-lanes", "Try:"},
		"On C":        {"Source heap.c", "Assembly"},
		":want asks":  {"There is no 'cmov*' because"},
		"s steps":     {"inlined tests are not seen"},
		"/ finds":     {"▸✓ x86-cmov-conversion", "conditional move into a branch"},
		"w on":        {"The history of heap.c:7"},
		"S has":       {"skipping x86-cmov-conversion", "Line 7: Replaces jl with cmov"},
		"] goes":      {"Code DAG +", "Combine "},
		"b sets":      {"▸✓ x86-isel"},
	})
}

func TestEachCaptionOfWhyNotIsTrue(t *testing.T) {
	checkCaptions(t, examples.WhyNot(), map[string][]string{
		"Line 6":     {"shrl"},
		":want":      {"There is no movzbl because"},
		"enter puts": {"Side by side", "+movzbl"},
		"s on":       {"isLegalNarrowLdSt"},
		"x gives":    {"forced", "movzbl"},
	})
}

// checkCaptions plays a demo, and looks for some texts on the screen of each caption that starts with a key.
func checkCaptions(t *testing.T, demo examples.Example, shown map[string][]string) {
	in, err := loader.OpenBytes(t.Context(), demo.File, demo.Data, loader.Options{NoLLVM: true})
	if err != nil {
		t.Fatal(err)
	}
	d := drive(t, in.Source, debugger.Options{Replay: in.Recording.Moves})
	for _, move := range in.Recording.Moves[1:] {
		d.keys(">")
		if d.debugger.Message().Failed || strings.Contains(d.plain(), "today's rules") {
			t.Errorf("after %q:\n%s", move.Command, d.plain())
		}
		for start, texts := range shown {
			if strings.HasPrefix(move.Command, "say "+start) {
				d.see(texts...)
				delete(shown, start)
			}
		}
	}
	if len(shown) > 0 {
		t.Errorf("the tour has no captions for %v", shown)
	}
}

func TestTheDemosHoldNoPath(t *testing.T) {
	unpacker, err := gzip.NewReader(bytes.NewReader(slices.Concat(examples.Tour().Data, examples.WhyNot().Data)))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(unpacker)
	if path := regexp.MustCompile(`["\s=](~|/\w+)/[\w/.-]+`).Find(text); err != nil || path != nil {
		t.Errorf("found %q (%v)", path, err)
	}
}
