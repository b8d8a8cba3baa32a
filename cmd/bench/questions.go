//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/kballard/go-shellquote"
)

// questions times the search for a cause on each file of the folder of that name. An ASK line has its flags.
func (b bench) questions() {
	if !isPicked("questions") {
		return
	}
	files, _ := filepath.Glob("cmd/bench/questions/*")
	var medians []float64
	for _, file := range files {
		text, err := os.ReadFile(file)
		must(err)
		flags, err := shellquote.Split(string(regexp.MustCompile(`ASK: (.*)`).FindSubmatch(text)[1]))
		must(err)
		ask := toEnd(slices.Concat([]string{b.foldstep, "explain", file}, flags)...)
		times := make([]float64, *runs)
		for i := range times {
			times[i], _ = ask()
		}
		medians = append(medians, median(times))
	}
	fmt.Printf("\n%d questions: median %.0f ms, longest %.0f ms\n", len(files), median(medians), slices.Max(medians))
}
