package llvm

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"foldstep/engine/lazy"
	"foldstep/loader/problem"
)

// askDriver has clang's driver say what it would run, and takes the outputs
// off that. So it is clang that reads response files, configuration files and
// every spelling of a flag, and what is left to sift has one spelling.
func (c *Command) askDriver(ctx context.Context) error {
	for {
		answer, err := c.dryRun(ctx)
		if err != nil {
			return err
		}
		foreign := slices.DeleteFunc(answer.unknown, func(flag string) bool { return slices.Contains(c.dropped, flag) })
		if c.forGCC && len(foreign) > 0 {
			c.dropped = slices.Concat(c.dropped, foreign)
			continue
		}
		if len(answer.errors) > 0 {
			p := problem.New("%s cannot be compiled: %s", c.path, answer.errors[0])
			p.More = answer.errors[1:]
			return p.Suggest("That is clang's message about the flags.")
		}
		return c.adopt(answer.job)
	}
}

// A driverAnswer is what clang -### prints.
type driverAnswer struct {
	job     []string // the arguments after -cc1
	errors  []string
	unknown []string // the flags that the errors say clang does not have
}

// driverEdits are for CCC_OVERRIDE_OPTIONS, which the driver applies once it has read the response files. They take out what
// would give another job than one compilation to assembly, and the one file that the driver writes even under -###.
// x deletes a word, X also the word after it, and s rewrites one.
var driverEdits = strings.Fields(`x-E x-M x-MM x-MG x-fsyntax-only x-emit-llvm x-emit-ast x--analyze x--precompile x-fembed-bitcode
	s/^--?save-temps.*// s/^-fmodule-output.*// X-o X--serialize-diagnostics X-serialize-diagnostics`)

var unknownFlag = lazy.Regexp(`^(?:unknown argument:?|unsupported option|the clang compiler does not support|optimization flag) '(-[^' ]+)'(?:$|;| is not supported)`)

func (c *Command) dryRun(ctx context.Context) (*driverAnswer, error) {
	edits := slices.Concat([]string{"#", os.Getenv("CCC_OVERRIDE_OPTIONS")}, driverEdits) // # keeps it quiet
	for _, flag := range c.dropped {
		edits = append(edits, "x"+flag)
	}
	// The file that is asked about is empty, since the user's may be standard input.
	var printed bytes.Buffer
	err := execute(ctx, questionTimeLimit, &printed, Invocation{
		Path: c.tool.Path,
		Args: slices.Concat([]string{"-###", "-S", "-Qunused-arguments", "-x", c.language}, c.words, []string{os.DevNull}),
		Dir:  c.request.Dir,
		Env:  []string{"CCC_OVERRIDE_OPTIONS=" + strings.Join(edits, " ")},
	})
	answer := &driverAnswer{}
	for line := range strings.Lines(printed.String()) {
		c.readDriverLine(answer, strings.TrimSpace(colourCode().ReplaceAllString(line, "")))
	}
	if answer.job != nil || answer.errors != nil {
		return answer, ctx.Err()
	}
	if err != nil {
		return nil, asFailure(err)
	}
	return nil, problem.New("with these flags %s would not compile %s", c.tool.Path, c.path).Suggest("Add -### to your own command to see what it runs.")
}

var colourCode = lazy.Regexp("\x1b\\[[0-9;]*m")

func (c *Command) readDriverLine(answer *driverAnswer, line string) {
	if _, arguments, isJob := strings.Cut(line, `" "-cc1" `); isJob {
		answer.job, _ = shellquote.Split(arguments) // the last job is for the last file, which is ours
		return
	}
	_, message, isError := strings.Cut(line, ": error: ")
	if !isError {
		_, message, _ = strings.Cut(line, ": warning: ")
	}
	if flag := unknownFlag().FindStringSubmatch(message); flag != nil {
		answer.unknown = append(answer.unknown, flag[1])
	}
	if isError && !c.harmless(message) {
		answer.errors = append(answer.errors, message)
	}
}

// harmless holds for the driver's errors that come from a pasted command's own input and output, or from its -Werror.
func (c *Command) harmless(message string) bool {
	if name, found := strings.CutPrefix(message, "no such file or directory: '"); found {
		name, _, _ = strings.Cut(name, "'")
		return filepath.Base(name) == filepath.Base(c.path)
	}
	return strings.HasPrefix(message, "cannot specify -o when") || strings.Contains(message, "[-Werror,")
}

// The flags of clang -cc1 that say what is written, where, and how messages look. None changes the code.
var (
	cc1Switches = strings.Fields(`-S -v -H -w -MP -MV -sys-header-deps -module-file-deps -pedantic-errors -fcolor-diagnostics
		-discard-value-names -fno-verbose-asm -gno-column-info -fno-show-column -fno-diagnostics-show-option -fdiagnostics-absolute-paths
		-fdiagnostics-show-hotness -print-stats`)
	cc1Prefixes = strings.Fields(`-R -Werror -ftime-report -ftime-trace -stats-file -fdebug-prefix-map= -fmessage-length=
		-fdiagnostics-hotness-threshold= -coverage-notes-file=`)
	// The value of these is the next word.
	cc1Options = strings.Fields(`-o -main-file-name -MT -dependency-file -dependency-dot -header-include-file -diagnostic-log-file
		-serialize-diagnostic-file -fdiagnostics-format -opt-record-file -opt-record-format -opt-record-passes -stack-usage-file
		-split-dwarf-file -split-dwarf-output -dumpdir -dwarf-debug-flags -record-command-line`)
)

// adopt makes the driver's job the command's flags.
func (c *Command) adopt(job []string) error {
	var kept, switches []string
	for len(job) > 0 {
		flag, value := job[0], ""
		if len(job) > 1 {
			value = job[1]
		}
		width := 1
		switch {
		case flag == "-flto" || strings.HasPrefix(flag, "-flto="):
			return problem.New("with -flto the back end runs in the linker, where foldstep cannot watch it").
				Suggest("Add -fno-lto, or open the bitcode that the linker keeps under --save-temps.")
		case flag == "-x":
			c.language, width = value, 2
		case flag == "-mllvm":
			switches, width = append(switches, value), 2
		case slices.Contains(cc1Options, flag):
			width = 2
		case flag == os.DevNull && len(job) == 1, slices.Contains(cc1Switches, flag), hasAnyPrefix(flag, cc1Prefixes...):
		default:
			kept = append(kept, flag)
		}
		job = job[min(width, len(job)):]
	}
	c.flags = slices.Concat(kept, throughClang(withoutLLCOutputs(switches, "")), []string{"-main-file-name", filepath.Base(c.path)})
	return nil
}
