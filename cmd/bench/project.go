//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// project sets the rows of foldstep loops beside CMake's build of the same files.
func (b bench) project(sources, flags []string) {
	const row = "`loops -p`, CPU time"
	if !isPicked(row) {
		return
	}
	lists := "cmake_minimum_required(VERSION 3.20)\nproject(bench C)\n"
	for i, source := range sources {
		path, err := filepath.Abs(source)
		must(err)
		lists += fmt.Sprintf("add_library(part%d OBJECT %q)\n", i, path)
	}
	must(os.WriteFile(filepath.Join(b.scratch, "CMakeLists.txt"), []byte(lists), 0o600))
	build := filepath.Join(b.scratch, "build")
	toEnd("cmake", "-S", b.scratch, "-B", build, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_SYSTEM_NAME=Generic",
		"-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY", "-DCMAKE_C_COMPILER=clang-22", "-DCMAKE_C_FLAGS="+strings.Join(flags, " "))()
	compare(row, cpuToEnd(b.foldstep, "loops", "-p", build), cpuToEnd("cmake", "--build", build, "--clean-first"))
}

// check runs foldstep check on one core, so that the time between two results is that of one function.
func (b bench) check(sources, flags []string) {
	if !isPicked("`check`") {
		return
	}
	var times []float64
	results := map[string]int{}
	for _, source := range sources {
		cmd := exec.Command(b.foldstep, slices.Concat([]string{"check", "--json", source, "--"}, flags)...)
		cmd.Env = append(os.Environ(), "GOMAXPROCS=1")
		output, err := cmd.StdoutPipe()
		must(err)
		must(cmd.Start())
		last := time.Now()
		for decoder := json.NewDecoder(bufio.NewReader(output)); decoder.More(); {
			var object struct{ Kind, Result string }
			must(decoder.Decode(&object))
			if object.Kind == "coverage" {
				times, last = append(times, since(last)), time.Now()
				results[object.Result]++
			}
		}
		_ = cmd.Wait() // its status only repeats the results
	}
	fmt.Printf("\n`check` of %d functions: median %.0f ms, longest %.0f ms; %v\n", len(times), median(times), slices.Max(times), results)
}
