package llvm

import (
	"os"
	"path/filepath"
)

// Shortest names a file from the current folder if it is inside that, and otherwise by its absolute path.
func Shortest(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, absolute); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return absolute
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
