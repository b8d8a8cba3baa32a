//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"
)

// A side runs something once, and gives its wall time in milliseconds and its peak memory in MiB.
type side func() (ms, mib float64)

func since(start time.Time) float64 { return float64(time.Since(start)) / float64(time.Millisecond) }

func peak(cmd *exec.Cmd) float64 {
	size := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts bytes
		return size / 1024
	}
	return size
}

func toEnd(args ...string) side {
	return func() (ms, mib float64) {
		cmd, start := exec.Command(args[0], args[1:]...), time.Now()
		if err := cmd.Run(); err != nil {
			must(fmt.Errorf("%v: %w", args, err))
		}
		return since(start), peak(cmd)
	}
}

// cpuToEnd is toEnd with the CPU time of the program and of those that it starts, in place of the wall time.
func cpuToEnd(args ...string) side {
	return func() (ms, mib float64) {
		cmd := exec.Command(args[0], args[1:]...)
		if err := cmd.Run(); err != nil {
			must(fmt.Errorf("%v: %w", args, err))
		}
		used := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		return float64(used) / float64(time.Millisecond), peak(cmd)
	}
}

// onScreen runs the debugger on a terminal that answers no query. use gives the time.
func onScreen(args []string, use func(terminal *os.File, start time.Time) float64) side {
	return func() (ms, mib float64) {
		cmd, start := exec.Command(args[0], args[1:]...), time.Now()
		cmd.Env = append(os.Environ(), "TERM=xterm-256color", "CI=")
		terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 160, Rows: 50})
		must(err)
		defer terminal.Close()
		ms = use(terminal, start)
		_ = cmd.Process.Signal(syscall.SIGTERM) // so that it ends its compilers
		go func() { _, _ = io.Copy(io.Discard, terminal) }()
		_ = cmd.Wait()
		return ms, peak(cmd)
	}
}

// readUntil waits for one of some texts to be drawn.
func readUntil(terminal *os.File, texts ...string) {
	var drawn []byte
	chunk := make([]byte, 1<<16)
	for !slices.ContainsFunc(texts, func(text string) bool { return bytes.Contains(drawn, []byte(text)) }) {
		n, err := terminal.Read(chunk)
		must(err)
		drawn = append(drawn, chunk[:n]...)
	}
}

// toFirstScreen waits until the key hints, the last line of the screen, are drawn.
func toFirstScreen(args ...string) side {
	return onScreen(args, func(terminal *os.File, start time.Time) float64 {
		readUntil(terminal, "quit", "cancel")
		return since(start)
	})
}

// intoPass times stepping into a pass, from when the function is open.
func intoPass(pass string, args ...string) side {
	return onScreen(args, func(terminal *os.File, _ time.Time) float64 {
		readUntil(terminal, "Assembly")
		start := time.Now()
		_, err := fmt.Fprintf(terminal, ":inside %s\r", pass)
		must(err)
		readUntil(terminal, "are not seen")
		return since(start)
	})
}

func heading(first, second string) {
	fmt.Printf("\n| Measure | %s | %s | Time | Memory |\n|---|--:|--:|--:|--:|\n", first, second)
}

func isPicked(row string) bool { return strings.Contains(row, *only) }

// compare takes turns between the sides, so that a busy spell slows both. It gives the ratio of their times, or 0 for a row that is not picked.
func compare(name string, sides ...side) (ratio float64) {
	if !isPicked(name) {
		return 0
	}
	var times, sizes [2][]float64
	for run := range *runs + 1 {
		for i, s := range sides {
			if ms, mib := s(); run > 0 { // the first run warms the caches
				times[i], sizes[i] = append(times[i], ms), append(sizes[i], mib)
			}
		}
	}
	t0, t1, m0, m1 := median(times[0]), median(times[1]), median(sizes[0]), median(sizes[1])
	fmt.Printf("| %s | %.1f ms, %.0f MiB | %.1f ms, %.0f MiB | %.2f× | %.2f× |\n", name, t0, m0, t1, m1, t0/t1, m0/m1)
	return t0 / t1
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
