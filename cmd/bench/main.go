//go:build unix

// Bench times foldstep beside LLVM, and prints a Markdown table. Run it from
// the top of the repository, on a machine that is otherwise idle:
//
//	go run ./cmd/bench [-function NAME] [LARGE.mir…] [FILE.c… -- CLANG FLAGS]
//
// A .mir file needs a RUN line. docs/measurements.md says what each row measures.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	runs     = flag.Int("runs", 9, "how often to run each side; the median counts")
	only     = flag.String("only", "", "run only the rows whose names hold this `text`")
	function = flag.String("function", "", "the function to open in a C file")
	pass     = flag.String("inside", "", "the `pass` to step into, in that function")
	seed     = flag.Uint64("seed", 1, "picks the instructions that are asked about")
)

// A bench holds the binary under test.
type bench struct{ foldstep, scratch string }

func main() {
	flag.Parse()
	log.SetFlags(0)
	scratch, err := os.MkdirTemp("", "foldstep-bench")
	must(err)
	defer os.RemoveAll(scratch)
	b := bench{filepath.Join(scratch, "foldstep"), scratch}
	must(os.Setenv("CGO_ENABLED", "0")) // as in a release
	must(goTool("build", "-o", b.foldstep, "./cmd/foldstep"))

	files, clangFlags := flag.Args(), []string(nil)
	if dash := slices.Index(files, "--"); dash >= 0 {
		files, clangFlags = files[:dash], files[dash+1:]
	}
	heading("foldstep", "LLVM")
	small, _ := filepath.Glob("examples/inputs/*.mir")
	for _, file := range small {
		compare("`explain --no-llvm`, "+filepath.Base(file), toEnd(b.foldstep, "explain", "--no-llvm", file), llcOn(file))
	}
	var sources []string
	for _, file := range files {
		name := filepath.Join(filepath.Base(filepath.Dir(file)), filepath.Base(file))
		if strings.HasSuffix(file, ".mir") {
			compare("`run`, "+name, toEnd(b.foldstep, "run", file), llcOn(file))
			compare("first screen, "+name, toFirstScreen(b.foldstep, file), llcOn(file))
			continue
		}
		sources = append(sources, file)
	}
	if sources != nil {
		b.sourceFile(sources[0], clangFlags)
		b.smallFunctions(sources[0], clangFlags)
		b.project(sources, clangFlags)
		b.check(sources, clangFlags)
	}
	b.questions()
	heading("ten times the input", "the input")
	b.growth()
	b.manyLoops()
	fmt.Println()
	if isPicked("key") {
		must(goTool("test", "-run=^$", "-bench=Key", "./tui"))
	}
}

// llcOn runs llc with the flags of a file's RUN line.
func llcOn(file string) side {
	text, err := os.ReadFile(file)
	must(err)
	found := regexp.MustCompile(`RUN: llc (.*) %s`).FindSubmatch(text)
	if found == nil {
		log.Fatalf("%s has no RUN line of the form: llc FLAGS %%s", file)
	}
	return toEnd(slices.Concat([]string{"llc-22", file, "-o", "-"}, strings.Fields(string(found[1])))...)
}

func goTool(args ...string) error {
	cmd := exec.Command("go", args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
