package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite generated pages and expected output, for review")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"foldstep": main})
}

func hasLLVM() bool {
	_, err := exec.LookPath("clang-22")
	return err == nil
}

func TestScripts(t *testing.T) {
	examples, _ := filepath.Abs("../../examples/inputs")
	cache, _ := os.UserCacheDir() // so that the probe is built once
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/scripts",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			env.Setenv("XDG_CACHE_HOME", cache)
			return nil
		},
		Condition: func(condition string) (bool, error) { return condition == "llvm" && hasLLVM(), nil },
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits runs a command that has to end with a given status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}
