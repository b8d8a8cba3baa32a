//go:build unix

package tui_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"golang.org/x/term"

	"foldstep/tui/internal/console"
)

var (
	folder string
	binary = sync.OnceValues(func() (string, error) { return console.Build(folder) })
)

func TestMain(m *testing.M) {
	var err error
	if folder, err = os.MkdirTemp("", "foldstep"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	m.Run()
}

func foldstep(t *testing.T, args ...string) *exec.Cmd {
	path, err := binary()
	if err != nil {
		t.Fatal(err)
	}
	return exec.Command(path, args...)
}

// A user sits at a terminal on which the real program runs.
type user struct {
	*console.Console
	t *testing.T
}

func startSession(t *testing.T, cmd *exec.Cmd) user {
	c, err := console.Start(cmd, 80, 24)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return user{c, t}
}

// types presses keys, and waits for what they should bring to the screen.
func (u user) types(keys string, expected ...string) {
	u.t.Helper()
	if _, err := u.Keyboard.WriteString(keys); err != nil {
		u.t.Fatal(err)
	}
	u.sees(expected...)
}

func (u user) sees(expected ...string) {
	u.t.Helper()
	if err := u.Await(expected...); err != nil {
		u.t.Fatal(err)
	}
}

func (u user) output() (written string) {
	u.Look(func(_ *vt.Emulator, output string) { written = output })
	return written
}

// merge writes the first demo's file into a new folder.
func merge(t *testing.T) (path, text string) {
	out, err := foldstep(t, "demo", "rvv-merge", "--source").Output()
	path = filepath.Join(t.TempDir(), "merge.mir")
	if err != nil || os.WriteFile(path, out, 0o600) != nil {
		t.Fatal(err)
	}
	return path, string(out)
}

func TestFindARefusalAndWaiveItsGuard(t *testing.T) {
	u := startSession(t, foldstep(t, "demo", "rvv-merge"))
	u.sees("Why: applied")
	u.types("r", "✗ mask-available", "Try: compute the mask")
	u.types("x", "what if", "waiving rvv.vmerge-to-mask/mask-available", "_MASK")
	u.types("X", "Why: not applied")
	if err := u.Resize(160, 50); err != nil {
		t.Fatal(err)
	}
	u.sees("foldstep  rvv-merge.mir", "PseudoRET")
}

func TestTheTourNeedsNoLLVM(t *testing.T) {
	cmd := foldstep(t, "demo", "tour")
	cmd.Env = []string{"PATH="}
	u := startSession(t, cmd)
	u.sees("playing", "A tour of the keys")
	u.types("++++++", "ended", "Your turn", "sink › x86-isel")
	u.types("]", "yours")
}

func TestBreakOnARule(t *testing.T) {
	u := startSession(t, foldstep(t, "demo", "rvv-merge"))
	u.sees("Why: applied")
	u.types("bvmerge-to-mask\r", "Breakpoint 1: rule vmerge-to-mask")
	u.types("c", "▸✗ vmerge-to-mask %filled")
	u.types("C", "▸✓ vmerge-to-mask %lifted")
}

func TestTheTerminalIsRestored(t *testing.T) {
	for name, status := range map[string]int{"q": 0, ":\x03": 0, "SIGTERM": 130} {
		u := startSession(t, foldstep(t, "demo", "rvv-merge"))
		u.sees("Why: applied")
		during, _ := term.GetState(int(u.Keyboard.Fd()))
		if name != "SIGTERM" {
			u.types(name)
		} else if err := u.Process.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		if got := u.Wait(); got != status {
			t.Errorf("%q: status %d, want %d", name, got, status)
		}
		if after, err := term.GetState(int(u.Keyboard.Fd())); err == nil && *after == *during {
			t.Errorf("%q leaves the terminal raw", name)
		}
		u.Look(func(screen *vt.Emulator, output string) {
			mouseIsOn := strings.LastIndex(output, ansi.SetModeMouseButtonEvent) > strings.LastIndex(output, ansi.ResetModeMouseButtonEvent)
			if screen.IsAltScreen() || screen.CursorHidden() || mouseIsOn {
				t.Errorf("%q: the output ends %q", name, output[len(output)-100:])
			}
		})
	}
}

func TestNoCommandAsksTheTerminalAnything(t *testing.T) {
	query := regexp.MustCompile(`\x1b\]1[01];\?|\x1b\[6n`)
	for _, args := range [][]string{{"--version"}, {"rules"}, {"demo", "rvv-merge"}} {
		u := startSession(t, foldstep(t, args...))
		if args[0] == "demo" {
			u.sees("Why: applied")
			u.types("q")
		}
		if status := u.Wait(); status != 0 || query.MatchString(u.output()) {
			t.Errorf("%v: status %d, output %q", args, status, u.output())
		}
	}
}

func TestColours(t *testing.T) {
	colour := regexp.MustCompile(`\x1b\[(\d+;)*([349][0-8]|10[0-7])[;m]`)
	for env, coloured := range map[string]bool{"CI=true": true, "NO_COLOR=1": false, "FOLDSTEP_THEME=mono": false} {
		cmd := foldstep(t, "demo", "rvv-merge")
		cmd.Env = []string{env}
		u := startSession(t, cmd)
		if u.sees("Why: applied"); colour.MatchString(u.output()) != coloured {
			t.Errorf("with %s: %q", env, u.output())
		}
	}
}

func TestTheFileMayComeOnStandardInput(t *testing.T) {
	path, _ := merge(t)
	u := startSession(t, exec.Command("sh", "-c", `"$0" - <"$1"`, foldstep(t).Path, path))
	u.sees("<stdin>", "Why: applied")
	u.types("n", "✗ mask-available")
}

func TestWatchKeepsThePlace(t *testing.T) {
	path, text := merge(t)
	save := func(text string) {
		if os.WriteFile(path+".new", []byte(text), 0o600) != nil || os.Rename(path+".new", path) != nil {
			t.Fatal("cannot save", path)
		}
	}
	u := startSession(t, foldstep(t, "--watch", path))
	u.sees("Why: applied")
	u.types("n", "▸✗ vmerge-to-mask %filled")
	save(strings.Replace(text, "%lifted, %spare", "%lifted, %nowhere", 1))
	u.sees("Not reloaded", "%nowhere")
	save(regexp.MustCompile(`(?m)^ *SH .*\n`).ReplaceAllString(text, ""))
	u.sees("▸✓ vmerge-to-mask %filled")
}

func TestABadFunctionIsReportedInTheShell(t *testing.T) {
	path, text := merge(t)
	if err := os.WriteFile(path, []byte(strings.Replace(text, "%lifted, %spare", "%lifted, %nowhere", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	if u := startSession(t, foldstep(t, path)); u.Wait() != 2 || !strings.Contains(u.output(), "merge.mir:20:") {
		t.Errorf("output %q", u.output())
	}
}

func TestRecordAndReplay(t *testing.T) {
	path, _ := merge(t)
	recording := filepath.Join(t.TempDir(), "session.fstep")
	u := startSession(t, foldstep(t, path, "--record", recording))
	u.sees("● rec", "Why: applied")
	u.types("n", "Why: not applied")
	u.types("mthe store is in the way\r", "★ the store is in the way")
	u.types("x", "waiving")
	if u.types("q"); u.Wait() != 0 || os.Remove(path) != nil {
		t.Fatalf("output %q", u.output())
	}

	transcript, err := foldstep(t, "replay", recording).Output()
	for _, want := range []string{"] mark the store is in the way", "] waive", "! mask-available  (waived)"} {
		if err != nil || !strings.Contains(string(transcript), want) {
			t.Errorf("no %q in the transcript (%v):\n%s", want, err, transcript)
		}
	}

	u = startSession(t, foldstep(t, "replay", "--speed", "8", recording))
	u.sees("ended", "4/4", "what if  waiving")
	u.types("<", "paused", "3/4", "★ the store is in the way")
	u.types(":without\r", "yours", "made with today's rules: without rvv.vmerge-to-mask")
	u.types(" ", "ended", "what if  waiving")
}

func TestARecordingSurvivesAKill(t *testing.T) {
	recording := filepath.Join(t.TempDir(), "killed.fstep")
	u := startSession(t, foldstep(t, "demo", "rvv-merge", "--record", recording))
	u.sees("Why: applied")
	u.types("n", "Why: not applied")
	replays := func() bool {
		out, _ := foldstep(t, "replay", recording).CombinedOutput() // its status says that it was cut short
		return strings.Contains(string(out), "] next")
	}
	for tries := 0; tries < 100 && !replays(); tries++ { // it is written in the background
	}
	if u.Close(); !replays() {
		t.Error("the moves are lost")
	}
}
