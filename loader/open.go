// Package loader opens whatever the user names as a source.Source. It knows
// formats and tools, and no rule.
package loader

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	"foldstep/loader/compdb"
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
	Run       string   // the RUN line to follow: its number, or a prefix of its checks
	Functions []string // the names of those that will be asked for, if that is known
	NoLLVM    bool
	LLVMDir   string
	TimeLimit time.Duration
	Stdin     io.Reader
	// ForExperiments is set if functions will be cut out of the file, and not watched in it.
	ForExperiments bool
	// WithoutLoops is set if its loops will not be asked for.
	WithoutLoops bool
	// Progress is told what is being waited for, and "" when the wait is over. It may be nil.
	Progress func(string)
	// Build has the flags of each file, if the user has named one.
	Build *compdb.Database

	// useToolchain takes the place of opening the file in LLVM, if it is set.
	useToolchain func(*llvm.Toolchain, context.Context, llvm.Request) (source.Source, error)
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
	data, err := read(ctx, path, options.Stdin)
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
		Progress: options.Progress, TimeLimit: options.TimeLimit, Wanted: options.Functions,
		ForExperiments: options.ForExperiments, WithoutLoops: options.WithoutLoops,
		Note: func(note string) { input.Notes = append(input.Notes, note) },
	}
	switch {
	case recording.Looks(data) || extension(name) == recording.Extension:
		err = input.openRecording(data, options)
	case llvm.IsBitcode(data), extension(name) == ".rs":
		request.Rust = !llvm.IsBitcode(data)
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
	input.Recording, err = recording.Open(input.Name, data)
	if err != nil {
		return err
	}
	input.Source = input.Recording.Source()
	if input.Recording.Cut != "" {
		input.Notes = append(input.Notes, input.Recording.Cut)
	}
	if s := options.Settings; s.Pass+s.Triple+s.CPU+s.OptLevel+options.Run != "" || len(s.Features)+len(options.ToolFlags) > 0 {
		input.Notes = append(input.Notes, "a recording keeps the target and flags that it was made with")
	}
	return nil
}

func (input *Input) openText(ctx context.Context, request llvm.Request, options Options) error {
	form, text, err := input.readText(request.Text)
	if err != nil {
		return err
	}
	run, err := input.followRunLine(text, &request, options)
	if err != nil {
		return err
	}
	text, err = run.edited(input.Name, text)
	if err != nil {
		return err
	}
	request.Settings = overlay(run.Settings, options.Settings)
	request.ClangFlags = run.clang
	if form == sourceCode {
		if err := input.addBuildFlags(ctx, &request, run.Tool != "", options); err != nil {
			return err
		}
	}
	doc := &source.Document{Name: input.Name, Form: form, Text: text, Settings: request.Settings}
	if input.needsLLVM(form, run, options) {
		input.Source, err = input.compileText(ctx, doc, run, request, options)
		if form == sourceCode || !errors.Is(err, llvm.ErrNotInstalled) {
			return err
		}
	}
	if request.Label != "" {
		request.Note("this follows " + request.Label)
	}
	return input.openForModel(doc, options.ToolFlags)
}

// followRunLine picks the RUN line that the file is compiled by. It is empty if the user's flags take its place.
func (input *Input) followRunLine(text string, request *llvm.Request, options Options) (runLine, error) {
	runs := findRunLines(text)
	run, err := pickRunLine(input.Name, runs, options.Run)
	switch {
	case err != nil || len(runs) == 0:
		return run, err
	case options.Run == "" && llvm.NamesTarget(options.ToolFlags):
		// What is left says what the file is, and not how it is compiled.
		return runLine{flags: flags{Settings: target.Settings{Tool: run.Tool, Pass: run.Pass}, pipeline: run.pipeline}, edits: run.edits}, nil
	case len(runs) > 1:
		request.Label = run.label() + "; --run picks another"
	}
	if len(run.dropped) > 0 {
		request.Note("left out of the RUN line, as not on the allowlist: " + strings.Join(run.dropped, " "))
	}
	return run, nil
}

// needsLLVM reports whether a text is watched in LLVM, if that is installed.
func (input *Input) needsLLVM(form trace.Form, run runLine, options Options) bool {
	switch {
	case form == sourceCode:
		return true
	case options.NoLLVM || input.Excerpt:
		return false
	case form == trace.MIR:
		return options.Settings.Pass == "" && runsRealPasses(pipelineOf(run, options.ToolFlags))
	}
	return form == trace.IR
}

// pipelineOf gives the flags that say which of llc's passes run: the typed ones, or else the RUN line's.
func pipelineOf(run runLine, toolFlags []string) []string {
	var typed flags
	typed.add(toolFlags, func(string, string) bool { return true })
	if typed.pipeline != nil {
		return typed.pipeline
	}
	return run.pipeline
}

// runsRealPasses reports whether a test of MIR asks for more than the model can do alone, which is to run one of its passes.
func runsRealPasses(pipeline []string) bool {
	return slices.ContainsFunc(pipeline, func(flag string) bool {
		pass, runs := strings.CutPrefix(flag, "-run-pass=")
		return strings.HasPrefix(flag, "-start-") || runs && pass != passes.None && passes.Find(pass) == nil
	})
}

func (input *Input) compileText(ctx context.Context, doc *source.Document, run runLine, request llvm.Request, options Options) (source.Source, error) {
	if doc.Form == trace.IR {
		if err := ll.CheckSizes(input.Name, doc.Text); err != nil {
			return nil, err
		}
	}
	request.Text = []byte(doc.Text)
	request.Source = doc.Form == sourceCode
	request.MIR = doc.Form == trace.MIR
	if !request.Source && slices.Equal(pipelineOf(run, options.ToolFlags), run.pipeline) {
		request.Settings.Flags = slices.Concat(request.Settings.Flags, run.pipeline)
	}
	if request.MIR {
		request.Settings.Pass = "" // every pass that the test runs is shown
	}
	return compile(ctx, request, options)
}

func (input *Input) readText(data []byte) (form trace.Form, text string, err error) {
	if slices.Contains(sourceExtensions, extension(input.Name)) {
		text, err = decodeSource(data)
		return sourceCode, text, err
	}
	text, err = decode(data)
	if err != nil {
		return "", "", err
	}
	form, err = formOf(input.Name, text)
	switch {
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
	typed.Pass = ""
	typed.add(toolFlags, func(string, string) bool { return true })
	typed.Pass = cmp.Or(typed.Pass, doc.Settings.Pass)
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
			Suggest("With --no-llvm, and for foldstep run without --assembly, the input has to be MIR or textual IR.")
	}
	toolchain, err := llvm.Find(options.LLVMDir)
	if errors.Is(err, llvm.ErrNotInstalled) {
		return nil, notInstalled{problem.New("%s has to be compiled, and foldstep %v", request.Path, err).
			Suggest("Install LLVM %[1]d (on Debian: clang-%[1]d llvm-%[1]d-dev), or name its folder with --llvm.", llvm.Release)}
	}
	if err != nil {
		return nil, err
	}
	if options.useToolchain != nil {
		return options.useToolchain(toolchain, ctx, request)
	}
	return toolchain.Open(ctx, request)
}

type notInstalled struct{ *problem.Problem }

func (notInstalled) Unwrap() error { return llvm.ErrNotInstalled }
