package loader

import (
	"context"
	"errors"

	"foldstep/engine/loops"
	"foldstep/engine/source"
	"foldstep/loader/llvm"
	"foldstep/loader/problem"
)

// Loops lists the loops of a file, and what the user should know about how it was read.
// The file is read as Open reads it, and then compiled once, plainly, in place of being watched.
func Loops(ctx context.Context, path string, v source.Variant, options Options) (found []loops.Loop, notes []string, err error) {
	listed := false
	options.useToolchain = func(t *llvm.Toolchain, ctx context.Context, request llvm.Request) (_ source.Source, err error) {
		if request.MIR {
			return nil, errNoStart
		}
		listed = true
		found, err = t.Loops(ctx, request, v)
		return nil, err
	}
	input, err := Open(ctx, path, options)
	if errors.Is(err, errNoStart) || err == nil && !listed {
		return nil, nil, problem.New("the loops of %s cannot be listed, since it is not compiled from the start", path).
			Suggest("foldstep loops takes C, C++, Rust, a module of IR or bitcode, and needs an installed LLVM.")
	}
	if err != nil {
		return nil, nil, err
	}
	return found, input.Notes, nil
}

var errNoStart = errors.New("the file starts within the back end")

// HasLoops reports whether a file in a folder or a build is one whose loops can be listed, by its name.
func HasLoops(path string) bool {
	switch extension(path) {
	case ".c", ".cpp", ".cc", ".cxx", ".c++", ".ll", ".bc":
		return true
	}
	return false
}
