package llvm

import (
	"strings"
	"testing"
)

func TestTheHeadOfAPastedCommandIsDropped(t *testing.T) {
	for head, want := range map[string]program{
		"":                                      {},
		"distcc":                                {},
		"ccache /usr/bin/clang-22":              {name: "clang-22"},
		"env CC=/bin/gcc sccache c++":           {name: "c++", cxx: true, gcc: true},
		"llc-22":                                {name: "llc-22"},
		"musl-gcc":                              {name: "musl-gcc", gcc: true},
		"/opt/arm/arm-none-eabi-gcc.exe":        {name: "arm-none-eabi-gcc", triple: "arm-none-eabi", gcc: true},
		"riscv64-linux-gnu-g++-14":              {name: "riscv64-linux-gnu-g++-14", triple: "riscv64-linux-gnu", cxx: true, gcc: true},
		"riscv-none-elf-gcc":                    {name: "riscv-none-elf-gcc", triple: "riscv32-none-elf", gcc: true},
		"aarch64-linux-android21-clang++-trunk": {name: "aarch64-linux-android21-clang++-trunk", triple: "aarch64-linux-android21", cxx: true},
	} {
		const rest = "gcc-test.c -I gcc"
		got, flags := cutProgram(strings.Fields(head + " " + rest))
		got.path = ""
		if got != want || strings.Join(flags, " ") != rest {
			t.Errorf("%s: got %+v and %q", head, got, flags)
		}
	}
}
