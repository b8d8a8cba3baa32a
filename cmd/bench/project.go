//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"foldstep/engine/check"
	"foldstep/engine/source"
	"foldstep/loader"
)

// project sets the rows of foldstep loops beside CMake's build of the same files.
func (b bench) project(sources, flags []string) {
	const row = "`loops -p`, CPU time"
	if !isPicked(row) {
		return
	}
	lists := "cmake_minimum_required(VERSION 3.20)\nproject(bench C)\n"
	for i, file := range sources {
		path, err := filepath.Abs(file)
		must(err)
		lists += fmt.Sprintf("add_library(part%d OBJECT %q)\n", i, path)
	}
	must(os.WriteFile(filepath.Join(b.scratch, "CMakeLists.txt"), []byte(lists), 0o600))
	build := filepath.Join(b.scratch, "build")
	toEnd("cmake", "-S", b.scratch, "-B", build, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_SYSTEM_NAME=Generic",
		"-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY", "-DCMAKE_C_COMPILER=clang-22", "-DCMAKE_C_FLAGS="+strings.Join(flags, " "))()
	compare(row, cpuToEnd(b.foldstep, "loops", "-p", build), cpuToEnd("cmake", "--build", build, "--clean-first"))
}

// check times each function by itself, as foldstep check runs it. The first of a file also pays for the file's compilations.
func (b bench) check(sources, flags []string) {
	if !isPicked("`check`") {
		return
	}
	ctx := context.Background()
	var times []float64
	whole, unsound := 0, 0
	for _, path := range sources {
		input, err := loader.Open(ctx, path, loader.Options{ToolFlags: flags})
		must(err)
		for _, f := range source.Expect(input.Source, input.Source.Functions()) {
			start := time.Now()
			report, err := check.Function(ctx, input.Source, f.Name, source.Variant{}, check.Options{})
			must(err)
			times = append(times, since(start))
			if report.Coverage != nil && len(report.Coverage.Obstacles) == 0 {
				whole++
			}
			if report.Verdict() == check.Unsound {
				unsound++
			}
		}
	}
	fmt.Printf("\n`check` of %d functions: %d from end to end, %d unsound; median %.0f ms, longest %.0f ms\n",
		len(times), whole, unsound, median(times), slices.Max(times))
}
