package llvm

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/inside"
	stepping "foldstep/loader/inside"
)

var tracedLibraries = flag.String("traced", "dxt", "the stb libraries to compile under ptrace, such as image,image_resize,dxt,vorbis")

func TestSteppingChangesNoInstruction(t *testing.T) {
	const riscvHeaders, armHeaders = "/usr/riscv64-linux-gnu/include", "/usr/include/newlib"
	if _, err := exec.LookPath("clang-22"); err != nil {
		t.Skip("clang-22 is not installed")
	}
	for _, folder := range []string{"/usr/include/stb", riscvHeaders, armHeaders} {
		if _, err := os.Stat(folder); err != nil {
			t.Skip(err)
		}
	}
	toolchain, err := Find("")
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.SplitSeq(*tracedLibraries, ",") {
		text := fmt.Appendf(nil, "#include <stdlib.h>\n#include <string.h>\n#define STB_%s_IMPLEMENTATION\n#include \"/usr/include/stb/stb_%s.h\"\n", strings.ToUpper(name), name)
		for target, flags := range map[string]string{
			"x86":   "--target=x86_64-linux-gnu -march=x86-64-v3",
			"riscv": "--target=riscv64-linux-gnu -march=rv64gcv -nostdlibinc -isystem " + riscvHeaders,
			"arm":   "--target=thumbv8.1m.main-none-eabihf -mcpu=cortex-m55 -nostdlibinc -isystem " + armHeaders,
		} {
			t.Run(name+" "+target, func(t *testing.T) {
				t.Parallel()
				request := Request{Path: name + ".c", Text: text, Source: true, UserFlags: strings.Fields("-O2 -w " + flags)}
				c, err := toolchain.Command(t.Context(), request.withDefaults())
				if err != nil {
					t.Fatal(err)
				}
				compareTracedWithPlain(t, c)
			})
		}
	}
}

func compareTracedWithPlain(t *testing.T, c *Command) {
	plain, err := c.Compile(t.Context(), Job{})
	if err != nil {
		t.Fatal(err)
	}
	want := c.Functions(plain.Text)
	// One name is of no function, so that the run is not ended after the last one that is wanted.
	names := append(slices.Collect(maps.Keys(want)), "")
	traced, err := c.traced(t.Context(), func(ctx context.Context, compilation stepping.Compilation) error {
		_, err := stepping.NameChanges(ctx, compilation, stepping.Functions{Names: names}, nil)
		return err
	})
	if why, unavailable := errors.AsType[inside.Unavailable](err); unavailable {
		t.Skip(why)
	}
	if err != nil || len(want) == 0 {
		t.Fatalf("%d functions, %v", len(want), err)
	}
	got := c.Functions(traced.Text)
	for name, code := range want {
		if got[name] == nil || !sameInstructions(code, got[name]) {
			t.Errorf("%s is compiled otherwise under ptrace", name)
		}
	}
	t.Logf("%d functions compared", len(want))
}
