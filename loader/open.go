// Package loader opens whatever the user names as an source.Source. It knows
// formats and tools, and no rule.
package loader

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	"foldstep/loader/document"
	"foldstep/loader/ll"
	"foldstep/loader/llvm"
	"foldstep/loader/problem"
	"foldstep/loader/recording"
)

// Options are the user's flags, as far as they bear on loading.
type Options struct {
	Settings  target.Settings
	ToolFlags []string // typed after "--"
	NoLLVM    bool
	LLVMDir   string
	TimeLimit time.Duration
	Stdin     io.Reader
	// Progress is told what is being waited for, and "" when the wait is over. It may be nil.
	Progress func(string)
}

// Input is an opened file.
type Input struct {
	Name   string
	Source source.Source
	Notes  []string // what the user should know about how it was read
	// Excerpt is set for a dump or a bare body, which the model reads and LLVM does not.
	Excerpt bool
	// Recording is set if the file is one.
	Recording *recording.Recording
}

// Open reads a file, or with Stdin standard input.
func Open(ctx context.Context, path string, options Options) (*Input, error) {
	data, err := read(path, options.Stdin)
	if err != nil {
		return nil, err
	}
	if path == Stdin {
		path = "<stdin>"
	}
	return OpenBytes(ctx, path, data, options)
}

// OpenBytes is Open for a file that is at hand.
func OpenBytes(ctx context.Context, name string, data []byte, options Options) (_ *Input, err error) {
	if err := checkTriple(options.Settings); err != nil {
		return nil, err
	}
	input := &Input{Name: name}
	request := llvm.Request{
		Path: name, Text: data, Settings: options.Settings, UserFlags: options.ToolFlags,
		Progress: options.Progress, TimeLimit: options.TimeLimit,
		Note: func(note string) { input.Notes = append(input.Notes, note) },
	}
	switch {
	case recording.Looks(data) || extension(name) == recording.Extension:
		err = input.openRecording(data, options)
	case llvm.IsBitcode(data):
		input.Source, err = compile(ctx, request, options)
	default:
		err = input.openText(ctx, request, options)
	}
	if err != nil {
		return nil, err
	}
	return input, nil
}

func (input *Input) openRecording(data []byte, options Options) (err error) {
	if input.Recording, err = recording.Open(input.Name, data); err != nil {
		return err
	}
	input.Source = input.Recording.Source()
	if input.Recording.Cut != "" {
		input.Notes = append(input.Notes, input.Recording.Cut)
	}
	if s := options.Settings; s.Pass+s.Triple+s.CPU+s.OptLevel != "" || len(s.Features)+len(options.ToolFlags) > 0 {
		input.Notes = append(input.Notes, "a recording keeps the target and flags that it was made with")
	}
	return nil
}

func (input *Input) openText(ctx context.Context, request llvm.Request, options Options) error {
	form, text, err := input.readText(request.Text)
	if err != nil {
		return err
	}
	run := findRunLine(strings.TrimPrefix(text, "\uFEFF"))
	if len(run.dropped) > 0 {
		input.Notes = append(input.Notes, "left out of the RUN line, as not on the allowlist: "+strings.Join(run.dropped, " "))
	}
	if text, err = run.edited(input.Name, text); err != nil {
		return err
	}
	request.Settings, request.ClangFlags = overlay(run.Settings, options.Settings), run.clang
	watched := form == trace.IR && !options.NoLLVM && !input.Excerpt
	if watched {
		if err := ll.CheckSizes(input.Name, text); err != nil {
			return err
		}
	}
	if watched || form == sourceCode {
		request.Text, request.Source = []byte(text), form == sourceCode
		input.Source, err = compile(ctx, request, options)
		if form == sourceCode || !errors.Is(err, llvm.ErrNotInstalled) {
			return err
		}
	}
	return input.openForModel(&source.Document{Name: input.Name, Form: form, Text: text, Settings: request.Settings}, options.ToolFlags)
}

func (input *Input) readText(data []byte) (form trace.Form, text string, err error) {
	if slices.Contains(sourceExtensions, extension(input.Name)) {
		text, err = decodeSource(data)
		return sourceCode, text, err
	}
	if text, err = decode(data); err != nil {
		return "", "", err
	}
	switch form, err = formOf(input.Name, text); {
	case form == trace.MIR:
		input.Excerpt = !strings.Contains(text, "\nbody:")
	case form == trace.IR && strings.Contains(text, dumpBanner):
		text, err = input.readDump(text)
	}
	return form, text, err
}

// openForModel has the model stand in for the tool that the flags were typed for.
func (input *Input) openForModel(doc *source.Document, toolFlags []string) (err error) {
	typed := flags{Settings: doc.Settings}
	typed.add(toolFlags, func(string, string) bool { return true })
	if typed.Triple != doc.Settings.Triple {
		if err := checkTriple(typed.Settings); err != nil {
			return err
		}
	}
	if unused := unusedByModel(toolFlags, doc.Form); unused != nil {
		input.Notes = append(input.Notes, "the model makes no use of "+strings.Join(unused, " "))
	}
	doc.Settings = typed.Settings
	input.Source, err = document.Open(doc)
	return err
}

// compile has the installed LLVM open the file.
func compile(ctx context.Context, request llvm.Request, options Options) (source.Source, error) {
	if options.NoLLVM {
		return nil, problem.New("%s has to be compiled, and this runs without LLVM", request.Path).
			Suggest("With --no-llvm, and for foldstep run, the input has to be MIR or textual IR.")
	}
	toolchain, err := llvm.Find(options.LLVMDir)
	if errors.Is(err, llvm.ErrNotInstalled) {
		return nil, notInstalled{problem.New("%s has to be compiled, and foldstep %v", request.Path, err).
			Suggest("Install LLVM %[1]d (on Debian: clang-%[1]d llvm-%[1]d-dev), or name its folder with --llvm.", llvm.Release)}
	}
	if err != nil {
		return nil, err
	}
	return toolchain.Open(ctx, request)
}

type notInstalled struct{ *problem.Problem }

func (notInstalled) Unwrap() error { return llvm.ErrNotInstalled }
