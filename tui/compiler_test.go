//go:build unix

package tui_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func save(t *testing.T, path, text string) string {
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func needTool(t *testing.T, name string) {
	if _, err := exec.LookPath(name); err != nil {
		t.Skip(name, "is not installed")
	}
}

// eventually waits for what happens in another process.
func eventually(holds func() bool) bool {
	for tries := 0; tries < 3000 && !holds(); tries++ {
		time.Sleep(10 * time.Millisecond)
	}
	return holds()
}

func TestACompilerAtWorkIsEnded(t *testing.T) {
	needTool(t, "llc-22")
	for _, way := range []string{"\x1b", "q", "\x03", "SIGTERM"} {
		dir := t.TempDir()
		save(t, filepath.Join(dir, "llc"), `#!/bin/sh
[ -e "$(dirname "$0")/stall" ] || exec llc-22 "$@"
sleep 600 &
echo $! >"$(dirname "$0")/pid"
wait
`)
		input := save(t, filepath.Join(dir, "f.ll"), "target triple = \"x86_64\"\ndefine void @f() {\n  ret void\n}\n")
		u := startSession(t, foldstep(t, "--llvm", dir, input))
		u.sees("retq")
		save(t, filepath.Join(dir, "stall"), "")
		u.types(":try -O1\r", "esc cancel")
		var child int
		if !eventually(func() bool {
			text, _ := os.ReadFile(filepath.Join(dir, "pid"))
			child, _ = strconv.Atoi(strings.TrimSpace(string(text)))
			return child > 0
		}) {
			t.Fatal("llc was not run")
		}
		if way != "SIGTERM" {
			u.types(way)
		} else if err := u.Process.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		if !eventually(func() bool { return hasEnded(child) }) {
			t.Errorf("%q leaves the compiler running", way)
			_ = syscall.Kill(child, syscall.SIGKILL)
		}
	}
}

// hasEnded counts an orphan that nobody has reaped, as in a container.
func hasEnded(pid int) bool {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return syscall.Kill(pid, 0) != nil || strings.Contains(string(status), ") Z ")
}

// compiledOnce saves a C file and explains it, which builds the probe however long that takes. It also names a file to record to.
func compiledOnce(t *testing.T, name, text string) (input, recording string) {
	t.Helper()
	needTool(t, "clang-22")
	input = save(t, filepath.Join(t.TempDir(), name+".c"), text)
	if out, err := foldstep(t, "explain", input).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return input, filepath.Join(t.TempDir(), name+".fstep")
}

const clamp = `// RUN: clang --target=arm-none-eabi -mcpu=cortex-m55 -mfloat-abi=hard -O2 -S %s -o -
void cap(int *restrict out, const int *in, int top, int n) {
  for (int i = 0; i < n; i++)
    out[i] = in[i] > top ? top : in[i];
}
`

func TestFromACFileToARemedyAndItsReplay(t *testing.T) {
	input, recording := compiledOnce(t, "cap", clamp)
	u := startSession(t, foldstep(t, input, "--record", recording))
	u.sees("▸✗ Loop at line 3", "Source cap.c", "Assembly")
	u.types("\r", "▸  ✗ tail-folded", "✗ one-compare", "T remedies")
	u.types("T", "✓ put #pragma clang loop vectorize_predicate(enable) above line 3")
	u.types("jk\r", "what if  with #pragma", "dlstp.32")
	u.types("X", "✗ one-compare")
	u.types(":try 3\r", "It is written: try")
	u.types(":try -fno-vectorize; 3 #pragma nounroll\r", "with -fno-vectorize, with #pragma nounroll above line 3")
	if u.types("q"); u.Wait() != 0 {
		t.Fatalf("output %q", u.output())
	}

	replay := foldstep(t, "replay", recording)
	replay.Env = []string{"PATH="}
	transcript, err := replay.Output()
	for _, want := range []string{"] suggest", "] try 3 #pragma clang loop", "+ dlstp.32", "] try -fno-vectorize"} {
		if err != nil || !strings.Contains(string(transcript), want) {
			t.Errorf("no %q in the transcript (%v):\n%s", want, err, transcript)
		}
	}
}

const scale = `// RUN: clang --target=x86_64 -march=x86-64-v3 -ffp-contract=off -O2 -S %s -o -
typedef float v4 __attribute__((vector_size(16)));
v4 scale(v4 x, v4 gain, v4 bias) { return x * gain + bias; }
`

func TestFromAQuestionToItsCauseAndItsReplay(t *testing.T) {
	input, recording := compiledOnce(t, "scale", scale)
	u := startSession(t, foldstep(t, input, "--record", recording))
	u.sees("vmulps")
	u.types(":want vfmadd*\r", "There is no 'vfmadd*' because")
	u.types("\r", "Side by side", "As it is", "-vmulps", "+vfmadd")
	u.types("X", "vmulps")
	if u.types("q"); u.Wait() != 0 {
		t.Fatalf("output %q", u.output())
	}

	for want, args := range map[string][]string{"As it is": {"replay", recording}, "There is no 'vfmadd*'": {"explain", recording, "--want", "vfmadd*"}} {
		replay := foldstep(t, args...)
		replay.Env = []string{"PATH="}
		if output, err := replay.CombinedOutput(); err != nil || !strings.Contains(string(output), want) {
			t.Errorf("%v gives no %q (%v):\n%s", args, want, err, output)
		}
	}

	u = startSession(t, foldstep(t, input))
	u.sees("vmulps")
	u.types("l", "Lanes", "gain", "vaddps")
}
