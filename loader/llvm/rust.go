package llvm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"foldstep/engine/lazy"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/loader/problem"
)

// openRust has rustc optimise a file, and watches the installed LLVM's back end on that IR. The user's flags are rustc's.
func (t *Toolchain) openRust(ctx context.Context, r Request) (source.Source, error) {
	rustc, flags := "rustc", r.UserFlags
	if len(flags) > 0 && strings.TrimSuffix(filepath.Base(flags[0]), ".exe") == "rustc" {
		rustc, flags = flags[0], flags[1:]
	}
	rustc, err := exec.LookPath(rustc)
	if err != nil {
		return nil, problem.New("%s needs rustc, and foldstep did not find it", r.Path).
			Suggest("Put it on PATH, or give its path after --. Or open the IR that rustc --emit=llvm-ir writes.")
	}
	flags = slices.Concat(withoutRustOutputs(flags, r.Path), rustFlags(r.Settings))
	ir, err := rustIR(ctx, rustc, flags, r)
	if err != nil {
		return nil, err
	}
	level := rustOptLevel(flags)
	if level == "0" {
		r.Note("without -O rustc does not optimise; give your build's flags after --")
	}
	r.Note("the steps start from the IR that rustc's optimiser leaves, and are those of the installed LLVM's back end")
	r.Rust, r.UserFlags = false, nil
	r.madeFrom, r.Text = r.Text, ir
	r.Settings = target.Settings{Pass: r.Settings.Pass, OptLevel: level, Flags: []string{"-trap-unreachable"}}
	if bytes.Contains(ir, []byte(`!"PIC Level"`)) {
		r.Settings.Flags = append(r.Settings.Flags, "-relocation-model=pic")
	}
	return t.Open(ctx, r)
}

var rustMain = lazy.Regexp(`(?m)^\s*(pub\s+)?fn\s+main\s*\(|#!\[crate_type`)

func rustIR(ctx context.Context, rustc string, flags []string, r Request) ([]byte, error) {
	r.Progress("Compiling " + r.Path + " with rustc…")
	defer r.Progress("")
	folder, err := os.MkdirTemp("", "foldstep-")
	if err != nil {
		return nil, asFailure(err)
	}
	defer os.RemoveAll(folder)
	has := func(prefix string) bool {
		return slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, prefix) })
	}
	if !has("--crate-type") && !has("--test") && !rustMain().Match(r.Text) {
		flags = append(flags, "--crate-type=lib")
	}
	if !has("--crate-name") {
		flags = append(flags, "--crate-name="+crateName(r.Path))
	}
	output := filepath.Join(folder, "output.ll")
	flags = append(flags, "-Cdebuginfo=line-tables-only", "-Ccodegen-units=1", "--cap-lints=allow", "--error-format=short", "--color=never",
		"--emit=llvm-ir="+output, "--out-dir", folder, "--", r.Path)
	var messages bytes.Buffer
	err = execute(ctx, r.TimeLimit, &messages, Invocation{Path: rustc, Args: flags})
	if failure, ok := errors.AsType[*toolFailure](err); ok && !failure.crashed && !failure.timedOut {
		const mostLines = 8
		lines := strings.Split(strings.TrimSpace(messages.String()), "\n")
		p := problem.New("rustc cannot compile %s", r.Path).Suggest("Give it the flags of your own build after --, as cargo build -v prints them.")
		p.More = lines[:min(mostLines, len(lines))]
		return nil, p
	}
	if err != nil {
		return nil, asFailure(err)
	}
	ir, err := os.ReadFile(output)
	return ir, asFailure(err)
}

// crateName is the file's name, less what rustc would refuse in it.
func crateName(path string) string {
	return notInCrateName().ReplaceAllString(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "_")
}

var notInCrateName = lazy.Regexp(`\W`)

// withoutRustOutputs is a command line of rustc less its outputs and its input file. Each -C is joined to its value.
func withoutRustOutputs(words []string, input string) (kept []string) {
	outputOptions := []string{"-o", "--out-dir", "--emit", "--error-format", "--json", "--color", "--cap-lints", "--diagnostic-width"}
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		name, _, joined := strings.Cut(word, "=")
		isOutput := slices.Contains(outputOptions, name)
		if len(words) > 0 && (word == "-C" || isOutput && !joined) {
			word += words[0]
			words = words[1:]
		}
		if !isOutput && !sameFile(word, input) && word != "-g" && !hasAnyPrefix(word, "-Cincremental", "-Csave-temps", "-Cdebuginfo", "-Cstrip") {
			kept = append(kept, word)
		}
	}
	return kept
}

// rustFlags spells settings for rustc.
func rustFlags(s target.Settings) []string {
	flags := prefixed(nil, "--target=", s.Triple)
	flags = prefixed(flags, "-Ctarget-cpu=", s.CPU)
	flags = prefixed(flags, "-Ctarget-feature=", strings.Join(s.Features, ","))
	return prefixed(flags, "-Copt-level=", s.OptLevel)
}

func rustOptLevel(flags []string) (level string) {
	for _, flag := range flags {
		if flag == "-O" {
			level = "3"
		} else if value, found := strings.CutPrefix(flag, "-Copt-level="); found {
			level = value
		}
	}
	return cmp.Or(level, "0")
}
