// Gen rewrites the target tables from the installed libLLVM 22. Run it with "go generate ./engine/target".
package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed cpp/tables.cpp
var source string

const llvmConfig = "llvm-config-22"

// tables names each file and the machine that it describes.
var tables = []struct{ file, triple, features string }{
	{"riscv.tsv", "riscv64", "+v"},
	{"arm.tsv", "thumbv8.1m.main-none-eabi", "+mve.fp"},
	{"x86.tsv", "x86_64-linux-gnu", "+avx512vl,+avx512bw"},
}

func main() {
	if err := generate("tables"); err != nil {
		log.Fatal(err)
	}
}

func generate(folder string) error {
	scratch, err := os.MkdirTemp("", "foldstep-tables")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	program, err := build(scratch)
	if err != nil {
		return err
	}
	for _, table := range tables {
		text, err := output(exec.Command(program, "facts", table.triple, table.features))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, table.file), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// build compiles tables.cpp into the folder and returns the program's path.
func build(folder string) (string, error) {
	flags, err := output(exec.Command(llvmConfig, "--cxxflags", "--ldflags", "--libs"))
	if err != nil {
		return "", err
	}
	program := filepath.Join(folder, "tables")
	compile := exec.Command("c++", slices.Concat([]string{"-x", "c++", "-", "-o", program}, strings.Fields(flags))...)
	compile.Stdin = strings.NewReader(source)
	_, err = output(compile)
	return program, err
}

func output(command *exec.Cmd) (string, error) {
	var complaints bytes.Buffer
	command.Stderr = &complaints
	text, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command.Path, err, &complaints)
	}
	return string(text), nil
}
