package llvm

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Dependencies lists the files besides the input that the compilation reads: its
// response files, and the headers that are not the system's. If the
// preprocessor fails, it lists those that it got to.
func (c *Command) Dependencies(ctx context.Context) ([]string, error) {
	var paths []string
	for _, word := range c.words {
		if path, isResponseFile := strings.CutPrefix(word, "@"); isResponseFile {
			paths = append(paths, path)
		}
	}
	if !c.request.Source {
		return paths, nil
	}
	list, err := os.CreateTemp("", "foldstep-headers-")
	if err != nil {
		return nil, asFailure(err)
	}
	defer os.Remove(list.Name())
	defer list.Close()
	if _, err := c.run(ctx, Job{Emit: preprocessed, firstFlags: []string{"-header-include-file", list.Name()}}); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(list.Name())
	for line := range strings.Lines(string(text)) {
		paths = append(paths, filepath.Clean(strings.NewReplacer(`\\`, `\`, `\"`, `"`, "\n", "", "\r", "").Replace(line)))
	}
	slices.Sort(paths)
	return slices.Compact(paths), asFailure(err)
}
