package engine

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layers says what each part of the tree may not import. Paths are without the module's name.
var layers = []struct {
	why               string
	packages, imports string
	except            string // packages
}{
	{
		why:      "the engine touches no file, process or terminal",
		packages: `engine(/.*)?`, imports: `(os|net|syscall|io/ioutil|cmd|loader|themes|tui|github.com/charmbracelet)(/.*)?`,
	},
	{why: "the trace is plain data", packages: `engine/trace`, imports: `engine(/.*)?`},
	{why: "a source knows no pass", packages: `engine/(source|snapshot|rule)`, imports: `engine|engine/(passes|rules/.*)`},
	{why: "only the table imports the rules", packages: `.*`, imports: `engine/rules/.*`, except: `engine/(passes|rules/.*)`},
	{why: "a rule knows nothing of how it is run or shown", packages: `engine/rules/.*`, imports: `engine|engine/(passes|source|query|explain|debugger)`},
	{why: "the loader runs no model", packages: `loader(/.*)?`, imports: `engine`, except: `loader/recording`},
	{why: "the loader shows nothing", packages: `loader(/.*)?`, imports: `(tui|themes|cmd)(/.*)?`},
	{why: "the reports do not depend on the debugger", packages: `engine/explain|tui/report`, imports: `engine/debugger`},
	{why: "the screen gets all through the engine", packages: `tui(/.*)?`, imports: `loader(/.*)?`},
}

func TestImportsKeepToTheLayers(t *testing.T) {
	matches := func(pattern, path string) bool { return regexp.MustCompile(`^(` + pattern + `)$`).MatchString(path) }
	err := filepath.WalkDir("..", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if entry.Name() == ".git" || entry.Name() == "testdata" {
			return filepath.SkipDir
		}
		pkg, err := build.ImportDir(dir, 0)
		name := strings.TrimPrefix(filepath.ToSlash(dir), "../")
		if err != nil || pkg.IsCommand() && !strings.HasPrefix(name, "cmd/") || slices.Contains(pkg.Imports, "testing") {
			return nil // no Go here, a generator, or a helper of tests
		}
		for _, layer := range layers {
			if !matches(layer.packages, name) || matches(layer.except, name) {
				continue
			}
			for _, path := range pkg.Imports {
				if matches(layer.imports, strings.TrimPrefix(path, "foldstep/")) {
					t.Errorf("%s imports %s, but %s", name, path, layer.why)
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
