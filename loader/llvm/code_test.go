package llvm

import (
	"testing"

	"foldstep/engine/trace"
)

func TestALineIsPartedFromItsPlace(t *testing.T) {
	reader := newLineReader(newPlaces("src/a.c"))
	for _, c := range []struct {
		form      trace.Form
		raw, text string
		line      int
	}{
		{trace.IR, "  %v = load i32, ptr %p, !dbg !7, !tbaa !8, !range !9 ; src/a.c:3:1", "  %v = load i32, ptr %p, !range", 3},
		{trace.IR, "  call void @g() #4, !dbg !7 ; h.h:9:2 @[ src/a.c:5:1 @[ src/a.c:20:1 ] ]", "  call void @g()", 5},
		{trace.MIR, "  %1:gpr = LW %0, 0, debug-location !12 :: (load (s32)); src/a.c:4:2", "  %1:gpr = LW %0, 0 :: (load (s32))", 4},
		{trace.MIR, "  $x11 = COPY $x10, debug-location !DILocation(line: 6, scope: !7, atomGroup: 1); src/a.c:6", "  $x11 = COPY $x10", 6},
	} {
		if got := reader.read(c.form, []byte(c.raw)); got.Text != c.text || got.Origin != (trace.Origin{File: "src/a.c", Line: c.line}) {
			t.Errorf("%s is read as %q from %v", c.raw, got.Text, got.Origin)
		}
	}
}

func TestSuccessorsAreKeptWithAndWithoutProbabilities(t *testing.T) {
	for raw, want := range map[string]string{
		"  successors: %bb.1(0x80000000); %bb.1(100.00%)": "  successors: %bb.1(100.00%)",
		"  successors: %bb.1, %bb.2":                      "  successors: %bb.1, %bb.2",
	} {
		if got, _ := tidyMIR(raw); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnExcerptHasNoLocations(t *testing.T) {
	const text = "define void @f() !dbg !3 {\n  ret void, !dbg !4, !dbg !5\n  RET debug-location !DILocation(line: 1, scope: !3)\n  LW %0, debug-location !6 :: (load)\n"
	if got := withoutLocations(text); got != "define void @f() {\n  ret void\n  RET\n  LW %0 :: (load)\n" {
		t.Errorf("got %q", got)
	}
}
