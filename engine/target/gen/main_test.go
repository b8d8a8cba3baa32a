package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/target"
)

func TestAgainstLLVM(t *testing.T) {
	program := buildOrSkip(t)
	for _, table := range tables {
		t.Run(table.file, func(t *testing.T) {
			committed, err := os.ReadFile(filepath.Join("..", "tables", table.file))
			if err != nil {
				t.Fatal(err)
			}
			if ask(t, program, "facts", table.triple, table.features) != string(committed) {
				t.Error("the table is stale: run go generate ./engine/target")
			}
		})
	}
	for _, machine := range [][3]string{
		{"riscv64", "", "+v"},
		{"riscv32", "", "+zve64d,+zvl512b,-f"},
		{"riscv64", "sifive-x280", "-zfh"},
		{"thumbv8.1m.main-none-eabi", "", "+mve.fp,-lob"},
		{"armv8.1m.main", "", "+mve"},
		{"thumbv7em-none-eabi", "", ""},
		{"armv7-linux-gnueabihf", "", ""},
		{"thumbv8.1m.main", "cortex-m55", "-mve"},
		{"x86_64", "", ""},
		{"x86_64-linux-gnu", "x86-64", "+avx2"},
		{"i686", "skylake-avx512", "-avx2"},
	} {
		t.Run(strings.Join(machine[:], " "), func(t *testing.T) {
			want := strings.Fields(ask(t, program, "features", machine[0], machine[1], machine[2]))
			sub := target.Settings{Triple: machine[0], CPU: machine[1], Features: strings.Split(machine[2], ",")}.Subtarget(nil)
			for _, name := range target.For(sub.Arch()).FeatureNames() {
				if sub.Has(name) != slices.Contains(want, name) {
					t.Errorf("Has(%q) = %v, unlike LLVM", name, sub.Has(name))
				}
			}
		})
	}
}

func buildOrSkip(t *testing.T) string {
	headers, err := output(exec.Command(llvmConfig, "--includedir"))
	if err == nil {
		_, err = os.Stat(filepath.Join(strings.TrimSpace(headers), "llvm", "MC"))
	}
	if err == nil {
		_, err = exec.LookPath("c++")
	}
	if err != nil {
		t.Skipf("needs LLVM 22's headers and a C++ compiler: %v", err)
	}
	program, err := build(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func ask(t *testing.T, program string, args ...string) string {
	text, err := output(exec.Command(program, args...))
	if err != nil {
		t.Fatal(err)
	}
	return text
}
