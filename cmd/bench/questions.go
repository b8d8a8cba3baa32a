//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/kballard/go-shellquote"

	"foldstep/loader/asm"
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

// smallFunctions asks of each small function of a C file why one of its instructions is there, beside clang's compilation of the file.
func (b bench) smallFunctions(file string, flags []string) {
	const mostInstructions = 50
	clang := clangOn(file, flags)
	assembly, err := exec.Command(clang[0], clang[1:]...).Output()
	must(err)
	random := rand.New(rand.NewPCG(*seed, 0))
	var ratios []float64
	for _, f := range asm.Read(string(assembly), filepath.Base) {
		var opcodes []string
		for _, block := range f.Blocks {
			for _, in := range block.Instructions {
				opcodes = append(opcodes, in.Mnemonic)
			}
		}
		if len(opcodes) == 0 || len(opcodes) > mostInstructions {
			continue
		}
		slices.Sort(opcodes)
		opcodes = slices.Compact(opcodes)
		unwanted := opcodes[random.IntN(len(opcodes))]
		ask := slices.Concat([]string{b.foldstep, "explain", "-f", f.Name, "--unwanted", unwanted, file, "--"}, flags)
		if ratio := compare(fmt.Sprintf("`--unwanted %s`, %s", unwanted, f.Name), toEnd(ask...), toEnd(clang...)); ratio > 0 {
			ratios = append(ratios, ratio)
		}
	}
	if ratios != nil {
		fmt.Printf("| `--unwanted` on %d small functions | | | median %.2f×, at most %.2f× | |\n", len(ratios), median(ratios), slices.Max(ratios))
	}
}
