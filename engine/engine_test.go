package engine

import (
	"context"
	"errors"
	"go/build"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/source"
)

func TestTheEngineTouchesNoFileProcessOrTerminal(t *testing.T) {
	forbidden := regexp.MustCompile(`^(os|net|syscall|io/ioutil|foldstep/(cmd|loader|themes|tui)|github.com/charmbracelet)(/|$)`)
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		pkg, err := build.ImportDir(dir, 0)
		if err != nil || pkg.IsCommand() || slices.Contains(pkg.Imports, "testing") {
			return nil // no Go here, a generator, or a helper of tests
		}
		for _, path := range pkg.Imports {
			if forbidden.MatchString(path) || dir == "trace" && strings.HasPrefix(path, "foldstep/") {
				t.Errorf("engine/%s imports %s", dir, path)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

type faultySource struct{}

func (faultySource) Functions() []source.Function {
	return []source.Function{{Name: "bad"}, {Name: "good"}}
}

func (faultySource) Stages(_ context.Context, function string, _ source.Variant) ([]source.Stage, error) {
	if function == "good" {
		return nil, nil
	}
	return []source.Stage{{Pass: passes.VectorPeephole, Parse: func() (rule.Program, error) { panic("a fault") }}}, nil
}

func TestAFaultInOneFunctionLeavesTheOthers(t *testing.T) {
	var failures []error
	for _, err := range InParallel(t.Context(), faultySource{}.Functions(), func(ctx context.Context, f source.Function) (any, error) {
		return Trace(ctx, faultySource{}, f.Name, source.Variant{})
	}) {
		failures = append(failures, err)
	}
	fault, ok := errors.AsType[*InternalError](failures[0])
	if !ok || fault.Pass != passes.VectorPeephole || !strings.HasPrefix(fault.Place, "engine_test.go:") || failures[1] != nil {
		t.Errorf("got %v", failures)
	}
}
