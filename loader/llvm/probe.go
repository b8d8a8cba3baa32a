package llvm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

//go:embed probe
var probeSource embed.FS

// An unavailable says why there is no probe, as the end of a sentence.
type unavailable string

func (u unavailable) Error() string { return string(u) }

func noProbe(format string, args ...any) error { return unavailable(fmt.Sprintf(format, args...)) }

// probeFor gives the plugin for a tool. The first call ever builds it, into the user's cache folder.
func (t *Toolchain) probeFor(ctx context.Context, tool *Tool, progress func(string)) (string, error) {
	switch {
	case tool.Major() != Release:
		return "", noProbe("it is written for LLVM %d, and this is %s", Release, tool.Version())
	case t.Config == nil || t.Config.Version() != tool.Version():
		return "", noProbe("it needs the llvm-config and the headers of LLVM %s (on Debian: %s-dev)", tool.Version(), versioned("llvm"))
	}
	flags, err := ask(ctx, t.Config.Path, "--cxxflags")
	if err != nil {
		return "", unlessCancelled(ctx, noProbe("%s failed: %v", t.Config.Path, err))
	}
	folder, err := cacheFolder()
	if err != nil {
		return "", noProbe("there is no private cache folder to keep it in: %v", err)
	}
	plugin := filepath.Join(folder, fmt.Sprintf("probe-%s-%x.so", tool.Version(), fingerprint(flags)))
	if isPrivate(plugin) {
		return plugin, nil
	}
	compiler, err := t.compiler()
	if err != nil {
		return "", err
	}
	failureFile := fmt.Sprintf("%s.%x.failed", plugin, buildConditions(compiler, flags))
	if why, err := os.ReadFile(failureFile); err == nil {
		return "", noProbe("%s; foldstep doctor tries to build it again", why)
	}
	progress("Building the probe for LLVM " + tool.Version() + ", once…")
	defer progress("")
	defer lock(ctx, folder)()
	if isPrivate(plugin) { // another run was building it
		return plugin, nil
	}
	err = unlessCancelled(ctx, buildProbe(ctx, compiler, strings.Fields(flags), plugin))
	if failure, ok := errors.AsType[buildError](err); ok {
		_ = os.WriteFile(failureFile, []byte(failure.Error()), 0o600) // without it, the next run only tries again
	}
	return plugin, err
}

// forgetFailedBuilds lets the next run try to build the probe again.
func forgetFailedBuilds() {
	folder, err := cacheFolder()
	if err != nil {
		return
	}
	names, _ := fs.Glob(os.DirFS(folder), "probe-*.failed")
	for _, name := range names {
		os.Remove(filepath.Join(folder, name))
	}
}

// A buildError is a probe that the compiler refused, and would refuse again.
type buildError struct{ error }

func (e buildError) Unwrap() error { return e.error }

// buildConditions sums up what a failed build is worth repeating after: another compiler, or headers that have since been installed.
func buildConditions(compiler []string, flags string) []byte {
	sum := sha256.New()
	fmt.Fprintln(sum, compiler)
	program, _ := exec.LookPath(compiler[0])
	paths := []string{program}
	for flag := range strings.FieldsSeq(flags) {
		if folder, found := strings.CutPrefix(flag, "-I"); found {
			paths = append(paths, filepath.Join(folder, "llvm"))
		}
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(sum, path, info.ModTime().Unix())
		}
	}
	return sum.Sum(nil)[:4]
}

// cacheFolder is for the user alone, since what is in it runs inside the compiler.
func cacheFolder() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, "foldstep")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	if !isPrivate(folder) {
		return "", fmt.Errorf("others can write to %s", folder)
	}
	return folder, nil
}

// unlessCancelled puts a cancellation before the failure that it caused.
func unlessCancelled(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func fingerprint(flags string) []byte {
	sum := sha256.New()
	sum.Write([]byte(flags))
	names, _ := fs.Glob(probeSource, "probe/*")
	for _, name := range names {
		text, _ := probeSource.ReadFile(name)
		sum.Write(text)
	}
	return sum.Sum(nil)[:8]
}

func buildProbe(ctx context.Context, compiler, flags []string, plugin string) error {
	const timeLimit = 10 * time.Minute
	// It is built beside its place and then renamed, so that no other run loads half of it.
	dir, err := os.MkdirTemp(filepath.Dir(plugin), "build-")
	if err == nil {
		defer os.RemoveAll(dir)
		err = os.CopyFS(dir, probeSource)
	}
	if err != nil {
		return noProbe("the cache folder cannot be written: %v", err)
	}
	built := filepath.Join(dir, "probe.so")
	args := slices.Concat(compiler[1:], flags, []string{"-O1", "-DNDEBUG", "-w", "-pipe", "-fPIC", "-shared", filepath.Join(dir, "probe", "plugin.cpp"), "-o", built})
	if runtime.GOOS == "darwin" {
		args = append(args, "-undefined", "dynamic_lookup") // LLVM's symbols come from the tool that loads it
	}
	var messages bytes.Buffer
	if err := execute(ctx, timeLimit, &messages, Invocation{Path: compiler[0], Args: args}); err != nil {
		return buildError{buildFailure(err, messages.String())}
	}
	if err := cmp.Or(os.Chmod(built, 0o700), os.Rename(built, plugin)); err != nil {
		return noProbe("the cache folder cannot be written: %v", err)
	}
	return nil
}

// compiler is the command that compiles C++: $CXX, the toolchain's own clang, or the system's.
func (t *Toolchain) compiler() ([]string, error) {
	if words := strings.Fields(os.Getenv("CXX")); len(words) > 0 {
		return words, nil
	}
	if t.Clang != nil {
		return []string{t.Clang.Path, "--driver-mode=g++"}, nil
	}
	if path, err := exec.LookPath("c++"); err == nil {
		return []string{path}, nil
	}
	return nil, noProbe("it needs a C++ compiler")
}

func buildFailure(err error, messages string) error {
	for line := range strings.Lines(messages) {
		_, message, found := strings.Cut(strings.TrimSpace(line), "error: ")
		switch {
		case found && strings.Contains(message, "llvm/") && (strings.Contains(message, "not found") || strings.Contains(message, "No such file")):
			return noProbe("it needs LLVM's headers (on Debian: %s-dev)", versioned("llvm"))
		case found:
			return noProbe("it does not compile: %s", message)
		}
	}
	return noProbe("it does not compile: %v", err)
}
