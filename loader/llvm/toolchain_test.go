package llvm_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"foldstep/engine"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader"
	"foldstep/loader/llvm"
)

const frozen = "testdata/frozen.ll"

func saying(version string) string { return "#!/bin/sh\necho 'LLVM version " + version + "'\n" }

func TestFindingTheTools(t *testing.T) {
	old := write(t, "llc", saying("14.0.6"), "clang", saying("14.0.6"))
	installed := write(t, "bin/llc", saying("22.1.0"), "bin/clang", saying("22.1.0"))
	links := t.TempDir()
	must(t, os.Symlink(filepath.Join(installed, "bin/llc"), filepath.Join(links, "llc-22")))
	for _, c := range []struct {
		name, flag, variable string
		path                 []string
		want                 string
	}{
		{name: "any release will do", path: []string{old}, want: "14.0.6"},
		{name: "22 comes first, and brings its own clang", path: []string{old, links}, want: "22.1.0"},
		{name: "the variable beats PATH", variable: old, path: []string{links}, want: "14.0.6"},
		{name: "the flag beats the variable", flag: installed, variable: old, want: "22.1.0"},
	} {
		onPath(t, c.path...)
		t.Setenv(llvm.DirVariable, c.variable)
		found, err := llvm.Find(c.flag)
		must(t, err)
		if found.LLC.Version() != c.want || found.Clang.Version() != c.want || found.Opt != nil {
			t.Errorf("%s: got %s and %s", c.name, found.LLC.Path, found.Clang.Path)
		}
	}
	_, err := llvm.Find(t.TempDir())
	wantError(t, err, "holds neither llc nor clang")
}

func TestWithoutLLVMTheModelStillReadsIR(t *testing.T) {
	onPath(t)
	if _, err := llvm.Find(""); !errors.Is(err, llvm.ErrNotInstalled) {
		t.Errorf("got %v", err)
	}
	input, err := loader.Open(t.Context(), frozen, loader.Options{})
	must(t, err)
	wantFreezeDecided(t, traceOf(t, input, "bump", source.Variant{}), trace.Model)

	_, err = loader.Open(t.Context(), "testdata/kernels.c", loader.Options{LLVMDir: write(t, "llc", saying("22.1.0"))})
	wantError(t, err, "needs clang", "clang-22")
	abilities, err := (&llvm.Toolchain{}).Abilities(t.Context(), func(string) {})
	must(t, err)
	for _, a := range abilities {
		if a.Found != "" || !strings.Contains(a.Lack, "on Debian: ") {
			t.Errorf("the doctor says %+v", a)
		}
	}
}

func wantFreezeDecided(t *testing.T, traced *trace.Trace, by trace.Provenance) {
	t.Helper()
	if !slices.ContainsFunc(traced.Steps, func(s trace.Step) bool {
		return s.Rule == "dag.freeze-push" && s.Verdict == trace.Rejected && s.Provenance == by
	}) {
		t.Errorf("no step of source %s refuses the freeze:\n%s", by, said(traced))
	}
}

func TestTheProbePutsTheRulesOnLLVMsGraph(t *testing.T) {
	wantFreezeDecided(t, traceOf(t, open(t, frozen, flags("")), "bump", source.Variant{}), trace.Confirmed)
	toolchain, err := llvm.Find("")
	must(t, err)
	abilities, err := toolchain.Abilities(t.Context(), func(string) {})
	must(t, err)
	if i := slices.IndexFunc(abilities, func(a llvm.Ability) bool { return a.Lack != "" }); i >= 0 {
		t.Errorf("the doctor says %+v", abilities[i])
	}
}

// wantNoProbe checks that the trace says why there is no probe, and that the freeze is decided all
// the same: on LLVM's graph if that could be followed from outside, and else on the built-in one.
func wantNoProbe(t *testing.T, options loader.Options, why ...string) *loader.Input {
	t.Helper()
	input := open(t, frozen, options)
	traced := traceOf(t, input, "bump", source.Variant{})
	wantText(t, said(traced), why...)
	wantInOrder(t, passesOf(traced), source.InputStage, "x86-isel", "virtregrewriter", source.AssemblyStage)
	if strings.Contains(said(traced), "LLVM's own combines cannot be shown") {
		wantFreezeDecided(t, traced, trace.Model)
	} else {
		wantFreezeDecided(t, traced, trace.Confirmed)
	}
	return input
}

func TestWithNeitherProbeNorSteppingTheBuiltInGraphServes(t *testing.T) {
	neverExecs := write(t, "llc", "#!/bin/sh\n"+realTool(t, "llc")+` "$@"; exit`)
	wantNoProbe(t, loader.Options{LLVMDir: neverExecs}, "LLVM's own combines cannot be shown", "cannot be stepped into here")
}

func TestAnotherReleaseGivesPassesAndNamesTheGap(t *testing.T) {
	older := standIn(t, `[ "$1" = --version ] && exec echo 'LLVM version 19.1.7'
[ "$1" = --help-list-hidden ] && exec echo '  --print-changed - Print changed IRs'`)
	input := wantNoProbe(t, older, "The model follows LLVM 22, and this is LLVM 19.1.7.")
	_, err := engine.Trace(t.Context(), input.Source, "bump", source.Variant{SkipPasses: []string{"peephole-opt"}})
	wantError(t, err, "LLVM 19.1.7 has no switch")
}

func TestTheModelReadsIRThatAnOldReleaseCannot(t *testing.T) {
	old := write(t, "llc", "#!/bin/sh\n"+`[ "$1" = --version ] && echo 14.0.6 && exit; echo "llc: error: a.ll:2:19: error: expected type"; exit 1`)
	input, err := loader.Open(t.Context(), frozen, loader.Options{LLVMDir: old})
	must(t, err)
	wantText(t, strings.Join(input.Notes, "\n"), "LLVM 14.0.6 cannot read line 2 (expected type)")
	wantFreezeDecided(t, traceOf(t, input, "bump", source.Variant{}), trace.Model)
}

func TestAProbeThatCannotBeHad(t *testing.T) {
	const writesRubbish = `while [ "$1" != -o ]; do shift; done; echo rubbish >"$2"`
	for compiler, why := range map[string]string{
		`echo "a.h:1:10: fatal error: 'llvm/Pass.h' file not found"; exit 1`: "needs LLVM's headers (on Debian: llvm-22-dev)",
		`echo "a.h:1:1: error: no member named x"; exit 1`:                   "does not compile: no member named x",
		writesRubbish: "to have it built again",
	} {
		ownCache(t)
		t.Setenv("CXX", filepath.Join(write(t, "c++", "#!/bin/sh\n"+compiler), "c++"))
		wantNoProbe(t, flags(""), why)
	}
	t.Run("also under a what-if", func(t *testing.T) {
		ownCache(t)
		t.Setenv("CXX", filepath.Join(write(t, "c++", "#!/bin/sh\n"+writesRubbish), "c++"))
		skipping := traceOf(t, open(t, frozen, flags("")), "bump", source.Variant{SkipPasses: []string{"peephole-opt"}})
		wantText(t, said(skipping), "to have it built again", "The what-if ")
	})
	t.Run("without llvm-config", func(t *testing.T) {
		wantNoProbe(t, loader.Options{LLVMDir: write(t, "llc", wrapped(t, "llc", ""))}, "llvm-22-dev")
	})
}

// ownCache gives the test an empty cache folder, and returns foldstep's part of it.
func ownCache(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", home)
	cache, err := os.UserCacheDir()
	must(t, err)
	return filepath.Join(cache, "foldstep")
}

func TestTheCacheFolderIsPrivate(t *testing.T) {
	folder, built := ownCache(t), filepath.Join(t.TempDir(), "built")
	t.Setenv("CXX", filepath.Join(write(t, "c++", "#!/bin/sh\necho once >>"+built+`; while [ "$1" != -o ]; do shift; done; : >"$2"`), "c++"))
	wantNoProbe(t, flags(""))
	wantNoProbe(t, flags(""))
	info, err := os.Stat(folder)
	must(t, err)
	entries, _ := filepath.Glob(filepath.Join(folder, "[^n]*")) // all but the names of LLVM's functions
	if builds, _ := os.ReadFile(built); info.Mode().Perm() != 0o700 || len(entries) != 1 || string(builds) != "once\n" {
		t.Errorf("the folder has mode %v and holds %v, after these builds: %q", info.Mode(), entries, builds)
	}
	must(t, os.Chmod(folder, 0o777))
	wantNoProbe(t, flags(""), "others can write to "+folder)
}

func TestAProbeThatFailsItsCheck(t *testing.T) {
	losesANode := realTool(t, "llc") + ` "$@" 2>&1 | awk '/^@gone/ && !lost++ {next} 1'; exit`
	wantNoProbe(t, standIn(t, losesANode), "failed its own check", "do not add up")
	altersTheCode := `case "$*" in *-load=*) set -- -disable-peephole "$@";; esac`
	wantNoProbe(t, standIn(t, altersTheCode), "the assembly of bump is not the same with it")
}
