package llvm_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"foldstep/engine/compare"
	"foldstep/engine/source"
	"foldstep/loader"
	"foldstep/loader/llvm"
)

// entangled has functions whose code depends on the rest of the file.
const entangled = `
int next(int);
#define STEP(i) s += next(s * i) ^ p[i]; if (s & i) s -= p[s & 7];
#define STEPS STEP(1) STEP(2) STEP(3) STEP(4) STEP(5) STEP(6) STEP(7) STEP(8) STEP(9) STEP(10) STEP(11) STEP(12)

// With one caller left it would be inlined.
static int digest(const int *p) { int s = 0; STEPS return s; }
int first(const int *p) { return digest(p) + 1; }
int second(const int *p) { return digest(p + 4) * 3; }

// Its callers give it a small divisor, always the same scale, and an argument that it does not read.
__attribute__((noinline)) static int share(int total, int parts, int scale, int unread) { return (total & 255) / parts * scale; }
int halves(int total) { return share(total, 2, 9, total); }
int some(int total, int n) { return share(total, (n & 3) + 1, 9, n); }

// Alone, the one would never be written and the other never read.
static int level = 3;
void set_level(int n) { level = n; }
int get_level(void) { return level; }
`

func openEntangled(t *testing.T, options loader.Options) source.Experimenter {
	t.Helper()
	return open(t, filepath.Join(write(t, "a.c", entangled), "a.c"), options).Source.(source.Experimenter)
}

func wantCutsToKeepTheirCode(t *testing.T, file source.Experimenter) {
	t.Helper()
	if len(file.Functions()) != 8 {
		t.Fatalf("the file has the functions %v", file.Functions())
	}
	for _, f := range file.Functions() {
		real, err := file.Assemble(t.Context(), f.Name, source.Variant{}, false)
		must(t, err)
		cut, err := file.Cut(t.Context(), f.Name, source.Variant{}, source.Optimiser)
		must(t, err)
		alone, err := file.Assemble(t.Context(), f.Name, source.Variant{Module: &cut.Module}, false)
		must(t, err)
		if compare.Code(real, alone, f.Name, f.Name) != nil {
			t.Errorf("%s compiles to other code from\n%s", f.Name, cut.Text)
		}
	}
}

func TestACutFunctionKeepsItsCode(t *testing.T) {
	for _, target := range []string{"x86-64", "cortex-m55"} {
		t.Run(target, func(t *testing.T) { wantCutsToKeepTheirCode(t, openEntangled(t, flags(targets[target]))) })
	}
	onEachRelease(t, func(t *testing.T, folder string, with func(string) loader.Options) {
		if toolchain, _ := llvm.Find(folder); toolchain.Clang.Major() == 19 {
			t.Skip("its IR does not say what range a parameter has")
		}
		wantCutsToKeepTheirCode(t, openEntangled(t, with(x86)))
	})
}

func TestACutHasALargeCalleeOnlyIfAsked(t *testing.T) {
	file := openEntangled(t, flags(x86))
	for _, callees := range [][]string{nil, {"digest"}} {
		cut, err := file.Cut(t.Context(), "first", source.Variant{}, source.Optimiser, callees...)
		must(t, err)
		if hasBody := strings.Contains(cut.Text, "@next("); hasBody != (callees != nil) {
			t.Errorf("with the callees %v the cut is\n%s", callees, cut.Text)
		}
	}
}

func wantTheSameTogetherAsAlone(t *testing.T, file source.Experimenter) {
	t.Helper()
	cut, err := file.Cut(t.Context(), "share", source.Variant{}, source.BackEnd)
	must(t, err)
	edited := cut.Module
	edited.Text = strings.Replace(edited.Text, ", 9", ", 77", 1)
	variants := []source.Variant{{Module: &cut.Module}, {Module: &edited}, {Module: &cut.Module, Features: []string{"+slow-lea", "+ndd"}}}
	together, err := file.AssembleTogether(t.Context(), "share", variants, false)
	must(t, err)
	for i, v := range variants {
		alone, err := file.Assemble(t.Context(), "share", v, false)
		must(t, err)
		if compare.Code(alone, together[i], "", "") != nil {
			t.Errorf("%v gives other code among others", v)
		}
	}
	if compare.Code(together[0], together[1], "", "") == nil {
		t.Error("the edit changes nothing, so the test shows nothing")
	}
}

func TestModulesCompileTheSameTogetherAsAlone(t *testing.T) {
	wantTheSameTogetherAsAlone(t, openEntangled(t, flags(x86)))
	onEachRelease(t, func(t *testing.T, _ string, with func(string) loader.Options) {
		wantTheSameTogetherAsAlone(t, openEntangled(t, with(x86)))
	})
}

func TestModulesDoNotShareARunThatCounts(t *testing.T) {
	file := openEntangled(t, flags(x86+" -mllvm -opt-bisect-limit=100000"))
	cut, err := file.Cut(t.Context(), "share", source.Variant{}, source.BackEnd)
	must(t, err)
	v := source.Variant{Module: &cut.Module}
	if _, err := file.AssembleTogether(t.Context(), "share", []source.Variant{v, v}, false); !errors.Is(err, source.ErrNotTogether) {
		t.Errorf("got %v", err)
	}
}
