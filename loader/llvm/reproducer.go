package llvm

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"foldstep/engine/lazy"
	"foldstep/engine/source"
)

// An installation is a toolchain that compiles reproducers.
type installation struct {
	*Toolchain
	timeLimit time.Duration
	// original is the user's request. A reproducer that has its text is compiled in its place, where its headers are found.
	original Request
}

func (t installation) Version() string { return cmp.Or(t.LLC, t.Clang).Version() }

func (t installation) request(r source.Reproducer) Request {
	request := Request{
		Path: r.Name, Text: []byte(r.Text), UserFlags: r.Flags, TimeLimit: t.timeLimit,
		Source: r.Tool == "clang", MIR: filepath.Ext(r.Name) == ".mir",
	}
	if r.Tool == "opt" {
		request.Settings.Tool = r.Tool
	}
	if r.Text == string(t.original.Text) {
		request.Path, request.Dir = t.original.Path, t.original.Dir
	}
	return request
}

func (t installation) Open(ctx context.Context, r source.Reproducer) (source.Source, error) {
	return t.Toolchain.Open(ctx, t.request(r))
}

func (t installation) Compile(ctx context.Context, r source.Reproducer) (string, *source.Crash, error) {
	c, err := t.Command(ctx, t.request(r))
	if err != nil {
		return "", nil, err
	}
	var job Job
	switch {
	case r.Tool == "opt":
		job.firstFlags = []string{"-S"}
	case slices.Contains(r.Flags, "-emit-llvm"):
		job.Emit = OptimisedIR
	}
	result, err := c.run(ctx, job)
	switch {
	case err != nil:
		return "", nil, err
	case result.failure == nil:
		return result.Text, nil, nil
	case !result.brokeDown() || result.failure.timedOut || slices.ContainsFunc(result.complaints, isAboutFiles):
		return "", nil, c.explainFailure(result)
	}
	return "", readCrash(result), nil
}

func isAboutFiles(complaint string) bool {
	return strings.Contains(complaint, "No space left") || strings.Contains(complaint, "IO failure")
}

var (
	// runningPass matches both pass managers: Running pass 'X86 DAG->DAG' on function '@f', and Running pass "licm" on loop "l" in function "f".
	runningPass = lazy.Regexp(`\tRunning pass ['"](.*?)['"] on (?:.*function ['"]@?(.*)['"])?`)
	errorPrefix = lazy.Regexp(`^.*?(LLVM ERROR|error in backend|error): `)
)

func readCrash(o *outcome) *source.Crash {
	crash := &source.Crash{}
	for _, line := range o.complaints {
		place := runningPass().FindStringSubmatch(line)
		switch {
		case place != nil: // the innermost comes last
			crash.Pass, crash.Function = place[1], cmp.Or(symbolOf(unquoted(place[2])), crash.Function)
		case strings.Contains(line, "frontend command failed"):
		default:
			crash.Log = append(crash.Log, line)
		}
	}
	crash.Message = o.failure.ending
	if len(crash.Log) > 0 {
		crash.Message = errorPrefix().ReplaceAllString(errorPrefix().ReplaceAllString(crash.Log[0], ""), "")
	}
	return crash
}

// ReportOptions say how a bug report is made.
type ReportOptions struct {
	// Tester is the command that tests a claim. It is given a file for ReadClaim, and a file of IR.
	Tester     []string
	ReduceTime time.Duration
	// Folders hold installations to try, beside those on PATH.
	Folders []string
}

type reporter struct {
	installation
	file    *compiledFile
	options ReportOptions
	named   []*Toolchain
}

// NewReporter is nil if LLVM does not compile the source.
func NewReporter(src source.Source, options ReportOptions) (source.Reporter, error) {
	file, ok := src.(*compiledFile)
	if !ok {
		return nil, nil
	}
	r := &reporter{installation: installation{file.command.toolchain, file.request.TimeLimit, file.request}, file: file, options: options}
	for _, folder := range options.Folders {
		toolchain, err := Find(folder)
		if err != nil {
			return nil, err
		}
		r.named = append(r.named, toolchain)
	}
	return r, nil
}

func (r *reporter) Original() source.Reproducer {
	request := r.file.request
	original := source.Reproducer{Tool: "llc", Flags: r.file.command.Flags(), Name: filepath.Base(request.Path), Text: string(request.Text)}
	if request.Source {
		original.Tool = "clang"
	}
	return original
}

func (r *reporter) Reproducers(ctx context.Context, function string) ([]source.Reproducer, error) {
	c := r.file.command
	if c.request.MIR {
		return nil, nil
	}
	var found []source.Reproducer
	add := func(tool string, flags []string, product Product) error {
		module, err := r.module(ctx, product)
		if module == "" {
			return err
		}
		whole := source.Reproducer{Tool: tool, Flags: flags, Name: "reduced.ll", Text: anonymous(module), Reducible: true}
		if part := whole; function != "" {
			part.Text = cutForBackEnd(whole.Text, function)
			if product == InputIR && c.request.Source {
				part.Text = cutForOptimiser(whole.Text, "", function, nil)
			}
			found = append(found, part)
		}
		found = append(found, whole)
		return nil
	}
	if !c.request.Source {
		flags := c.Flags()
		if c.Settings().Triple == "" {
			flags = append([]string{"-mtriple=" + r.file.settings.Triple}, flags...)
		}
		err := add("llc", flags, InputIR)
		return found, err
	}
	if err := add("llc", r.flagsForLLC(), OptimisedIR); err != nil {
		return nil, err
	}
	err := add("clang", r.flagsForIR(), InputIR)
	return found, err
}

// module is the file's IR, or "" if LLVM fails before it has made that.
func (r *reporter) module(ctx context.Context, product Product) (string, error) {
	c := r.file.command
	if r.file.isIRText() {
		return string(c.text), nil
	}
	result, err := c.run(ctx, Job{Emit: product})
	if err != nil || result.failure != nil {
		return "", err
	}
	return result.Text, nil
}

var identifying = lazy.Regexp(`(?m)^(;.*|source_filename = .*|!llvm\.(ident|commandline) = .*|!\d+ = !\{!".*clang.*"\})\n`)

// anonymous takes the comments off a module, and the names of its file and its compiler.
func anonymous(module string) string { return identifying().ReplaceAllString(module, "") }

// flagsForLLC spells for llc what clang tells its back end. The processor and its features are in the IR.
func (r *reporter) flagsForLLC() []string {
	settings := r.file.settings
	settings.CPU, settings.Features = "", nil
	settings.OptLevel = cmp.Or(settings.OptLevel, "0")
	flags := llcFlags(settings)
	cc1 := r.file.command.flags
	for _, name := range []string{"relocation-model", "target-abi", "float-abi", "code-model"} {
		spelling := cc1Spellings[name]
		for i, flag := range cc1 {
			if flag == spelling && i+1 < len(cc1) {
				flags = append(flags, "-"+name+"="+cc1[i+1])
			} else if value, found := strings.CutPrefix(flag, spelling); found && strings.HasSuffix(spelling, "=") {
				flags = append(flags, "-"+name+"="+value)
			}
		}
	}
	return flags
}

// flagsForIR keeps those of the driver's flags that bear on more than the front end.
func (r *reporter) flagsForIR() []string {
	flags := []string{"--target=" + r.file.settings.Triple}
	words := r.file.command.Flags()
	for i, word := range words {
		isPassedOn := word == "-mllvm" || i > 0 && words[i-1] == "-mllvm"
		if isPassedOn || hasAnyPrefix(word, "-O", "-m", "-f") && !strings.Contains(word, "/") && (i == 0 || words[i-1] != "-Xclang") {
			flags = append(flags, word)
		}
	}
	return append(flags, "-x", "ir")
}
