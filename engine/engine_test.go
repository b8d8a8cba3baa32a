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

	"foldstep/engine/rule"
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

func TestRulesAreWellFormed(t *testing.T) {
	id, sentence := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`), regexp.MustCompile(`^\S.*\.$`)
	seen := map[string]bool{}
	once := func(name string) {
		if seen[name] {
			t.Errorf("%s is declared twice", name)
		}
		seen[name] = true
	}
	for _, r := range Rules() {
		once(r.ID)
		if _, name, _ := strings.Cut(r.ID, "."); !id.MatchString(name) || !sentence.MatchString(r.Summary) || !sentence.MatchString(r.Effect) || r.Candidate == "" {
			t.Errorf("%s is malformed: %+v", r.ID, r)
		}
		for _, g := range r.Guards {
			once(r.ID + "/" + g.ID)
			if !id.MatchString(g.ID) || g.Kind == "" || !sentence.MatchString(g.Needs) || !sentence.MatchString(g.Why) {
				t.Errorf("%s/%s is malformed: %+v", r.ID, g.ID, g)
			}
		}
	}
}

type faultySource struct{}

func (faultySource) Functions() []Function { return []Function{{Name: "bad"}, {Name: "good"}} }

func (faultySource) Stages(_ context.Context, function string, _ Variant) ([]Stage, error) {
	if function == "good" {
		return nil, nil
	}
	return []Stage{{Pass: VectorPeephole, Parse: func() (rule.Program, error) { panic("a fault") }}}, nil
}

func TestAFaultInOneFunctionLeavesTheOthers(t *testing.T) {
	var failures []error
	for _, err := range InParallel(t.Context(), faultySource{}.Functions(), func(ctx context.Context, f Function) (any, error) {
		return Trace(ctx, faultySource{}, f.Name, Variant{})
	}) {
		failures = append(failures, err)
	}
	fault, ok := errors.AsType[*InternalError](failures[0])
	if !ok || fault.Pass != VectorPeephole || !strings.HasPrefix(fault.Place, "engine_test.go:") || failures[1] != nil {
		t.Errorf("got %v", failures)
	}
}

func TestPlacesAreReadAsUsersSpellThem(t *testing.T) {
	for text, want := range map[string]string{"%sum": "value", "t5": "value", "%12": "value", "12": "line", `C:\src\a.c:12`: "origin"} {
		place := ParsePlace(text)
		if got := map[string]bool{"value": place.Value == text, "line": place.Line == 12, "origin": place.Origin.Line == 12}; !got[want] {
			t.Errorf("%s is read as %+v", text, place)
		}
	}
}
