package llvm

import (
	"os"
	"path/filepath"
	"slices"

	"foldstep/engine/lazy"
	"foldstep/engine/source"
)

// Others lists the installations that the user named, and then those on PATH, one of each version.
func (r *reporter) Others() (others []source.Installation) {
	versions := []string{r.Version(), ""}
	for _, toolchain := range slices.Concat(r.named, installedOnPath()) {
		other := installation{toolchain, r.timeLimit, r.original}
		if !slices.Contains(versions, other.Version()) {
			versions = append(versions, other.Version())
			others = append(others, other)
		}
	}
	return others
}

var compilerName = lazy.Regexp(`^(llc|clang)(-\d+)?(\.exe)?$`)

// installedOnPath follows each llc and clang on PATH, with or without a number, to the folder of its installation.
func installedOnPath() (found []*Toolchain) {
	var folders []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue // a file from a bug report may lie beside programs
		}
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !compilerName().MatchString(entry.Name()) {
				continue
			}
			path, err := filepath.EvalSymlinks(filepath.Join(dir, entry.Name()))
			if err != nil || slices.Contains(folders, filepath.Dir(path)) {
				continue
			}
			folders = append(folders, filepath.Dir(path))
			if toolchain := toolsIn(filepath.Dir(path)); toolchain.usable() {
				found = append(found, toolchain)
			}
		}
	}
	return found
}
