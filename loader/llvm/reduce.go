package llvm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"foldstep/engine/source"
)

// A claimFile tells the process that llvm-reduce starts what to test with. The claim follows it.
type claimFile struct {
	LLC, Opt, Clang string // the programs' paths
	TimeLimit       time.Duration
	Reproducer      source.Reproducer // without its text
}

func pathOf(tool *Tool) string {
	if tool == nil {
		return ""
	}
	return tool.Path
}

// ReadClaim reads the two files that a tester is given. It fills in the claim, and returns what to test it on.
func ReadClaim(claimPath, modulePath string, claim any) (source.Installation, source.Reproducer, error) {
	text, err := os.ReadFile(claimPath)
	if err != nil {
		return nil, source.Reproducer{}, err
	}
	var file claimFile
	decoder := gob.NewDecoder(bytes.NewReader(text))
	if err := cmp.Or(decoder.Decode(&file), decoder.Decode(claim)); err != nil {
		return nil, source.Reproducer{}, err
	}
	toolAt := func(path, name string) *Tool {
		if path == "" {
			return nil
		}
		return newTool(path, name)
	}
	toolchain := &Toolchain{LLC: toolAt(file.LLC, "llc"), Opt: toolAt(file.Opt, "opt"), Clang: toolAt(file.Clang, "clang"), named: true}
	module, err := os.ReadFile(modulePath)
	file.Reproducer.Text = string(module)
	return installation{Toolchain: toolchain, timeLimit: file.TimeLimit}, file.Reproducer, err
}

// helper finds a further program of the installation. Some builds keep those for tests in libexec.
func (r *reporter) helper(name string) (string, error) {
	tool := r.file.command.tool
	installed, err := filepath.EvalSymlinks(tool.Path)
	if err != nil {
		return "", err
	}
	folder := filepath.Dir(installed)
	for _, path := range []string{filepath.Join(folder, name), filepath.Join(folder, "..", "libexec", "llvm", name), name + "-" + strconv.Itoa(tool.Major())} {
		if found, err := exec.LookPath(path); err == nil {
			return found, nil
		}
	}
	return "", fmt.Errorf("%s of LLVM %d is not installed", name, tool.Major())
}

// Reduce runs llvm-reduce in a folder of its own, which also takes the temporary files of all that it starts.
func (r *reporter) Reduce(ctx context.Context, reproducer source.Reproducer, claim any) (text string, finished bool, err error) {
	program, err := r.helper("llvm-reduce")
	if err != nil {
		return "", false, err
	}
	folder, err := os.MkdirTemp("", "foldstep-")
	if err != nil {
		return "", false, asFailure(err)
	}
	defer os.RemoveAll(folder)

	const slowestTest = 20 * time.Second // a smaller input may send LLVM into a loop
	file := claimFile{pathOf(r.LLC), pathOf(r.Opt), pathOf(r.Clang), min(r.timeLimit, slowestTest), reproducer}
	file.Reproducer.Text = ""
	var encoded bytes.Buffer
	encoder := gob.NewEncoder(&encoded)
	if err := cmp.Or(encoder.Encode(file), encoder.Encode(claim)); err != nil {
		return "", false, err
	}
	input, output, claimPath := filepath.Join(folder, "input.ll"), filepath.Join(folder, "output.ll"), filepath.Join(folder, "claim")
	if err := cmp.Or(os.WriteFile(input, []byte(reproducer.Text), 0o600), os.WriteFile(claimPath, encoded.Bytes(), 0o600)); err != nil {
		return "", false, asFailure(err)
	}
	run := Invocation{Path: program, Env: []string{"TMPDIR=" + folder}, Args: []string{
		"--test=" + r.options.Tester[0], "-j", strconv.Itoa(runtime.GOMAXPROCS(0)), "--skip-verify-interesting-after-counting-chunks", "-o", output, input,
	}}
	for _, argument := range append(r.options.Tester[1:len(r.options.Tester):len(r.options.Tester)], claimPath) {
		run.Args = append(run.Args, "--test-arg="+argument)
	}
	var log bytes.Buffer
	err = execute(ctx, r.options.ReduceTime, &log, run)
	failure, failed := errors.AsType[*toolFailure](err)
	if err != nil && !failed {
		return "", false, asFailure(err)
	}
	// llvm-reduce writes its output anew after each success, so one that is stopped or crashes leaves the best so far.
	reduced, readErr := os.ReadFile(output)
	switch {
	case readErr == nil:
		return anonymous(string(reduced)), !failed, nil
	case failed && !failure.timedOut:
		return "", false, fmt.Errorf("%w: %s", err, lastLine(log.String()))
	}
	return reproducer.Text, !failed, nil
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

func (r *reporter) FileCheck(ctx context.Context, test, output string) error {
	program, err := r.helper("FileCheck")
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "foldstep-")
	if err != nil {
		return asFailure(err)
	}
	defer os.RemoveAll(folder)
	testPath, outputPath := filepath.Join(folder, "test"), filepath.Join(folder, "output")
	if err := cmp.Or(os.WriteFile(testPath, []byte(test), 0o600), os.WriteFile(outputPath, []byte(output), 0o600)); err != nil {
		return asFailure(err)
	}
	if complaint, err := ask(ctx, program, testPath, "--input-file", outputPath); err != nil {
		first, _, _ := strings.Cut(strings.ReplaceAll(complaint, testPath, "test"), "\n")
		return fmt.Errorf("%w: %s", err, first)
	}
	return nil
}
