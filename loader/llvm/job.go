package llvm

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Job says what one run of a command is to give. Its zero value asks for just the assembly that the user gets.
type Job struct {
	Emit   Product
	Places Places
	// Remarks is a regular expression for the passes whose remarks are wanted. They have places, whatever Places is.
	Remarks string
	// Switches are LLVM's own, as llc takes them. Under -stop-before or -stop-after, the output is MIR.
	Switches []string
	// Log is given each line that the tool prints, which it must copy to keep. It may be nil.
	Log func(line []byte)

	firstFlags []string // as the tool itself spells them; they go before the command's own
}

// A Product is what a run writes.
type Product int

// The products.
const (
	Assembly    Product = iota
	InputIR             // as the first pass gets it
	OptimisedIR         // as the back end gets it; for a file of IR, that is the same
	preprocessed
)

// Places says how much a run keeps track of source lines. Anything but NoPlaces also keeps the names of values.
type Places int

// The ways to keep track of source lines.
const (
	NoPlaces Places = iota
	// TrackPlaces gives a place to each instruction of IR and of machine code, but to none of the assembly. The code stays the user's.
	TrackPlaces
	// LineTables also puts .loc directives in the assembly. Where the command has no unwind tables, it adds call frame
	// information, which the schedulers of some cores will not move an instruction across: see LineTablesAreNeutral.
	LineTables
)

// LineTablesAreNeutral reports whether it is known beforehand that LineTables leaves the instructions as they are.
func (c *Command) LineTablesAreNeutral() bool {
	return c.hasDebugInfo() || slices.ContainsFunc(c.flags, func(flag string) bool { return strings.HasPrefix(flag, "-funwind-tables") })
}

// neutralPlaces keeps track of source lines as far as that leaves the code the user's.
func (c *Command) neutralPlaces() Places {
	if c.LineTablesAreNeutral() {
		return LineTables
	}
	return TrackPlaces
}

// hasDebugInfo reports whether there are no line tables to add: the user's own command makes them, or the input can take none.
func (c *Command) hasDebugInfo() bool {
	if c.language == languageIR || c.language == languageMIR {
		return !c.ownLines || hasDebugInfo(c.text)
	}
	return slices.ContainsFunc(c.flags, func(flag string) bool { return strings.HasPrefix(flag, "-debug-info-kind=") })
}

// Prepare gives the command line of a job, for a caller that starts the tool in
// its own way. All files are in the folder, which must be empty.
func (c *Command) Prepare(folder string, job Job) (Invocation, error) {
	run := Invocation{Path: c.tool.Path, Dir: c.request.Dir, OutputFile: filepath.Join(folder, "output")}
	if job.Remarks != "" {
		job.Places = max(job.Places, TrackPlaces)
		run.remarkFile = filepath.Join(folder, "remarks")
	}
	var inputFlags []string
	var err error
	run.InputFile, inputFlags, err = c.writeInput(folder, job.Places)
	run.Args = append(c.arguments(job, inputFlags, run.remarkFile), "-o", run.OutputFile, run.InputFile)
	return run, err
}

// arguments is a job's command line, up to the names of its output and its input.
func (c *Command) arguments(job Job, inputFlags []string, remarkFile string) (args []string) {
	switch {
	case c.clang:
		args = slices.Concat([]string{"-cc1"}, inputFlags, job.firstFlags, c.flags, c.clangJobFlags(job, remarkFile))
	case job.Emit == Assembly:
		args = slices.Concat(job.firstFlags, c.flags, c.llcJobFlags(job, remarkFile))
	default:
		args = slices.Concat(job.firstFlags, withoutOptions(c.flags, "start-before", "start-after"), c.llcJobFlags(job, remarkFile))
	}
	if c.stop != "" && len(valuedFlags(job.Switches, "stop-before", "stop-after")) == 0 {
		args = append(args, c.llvm(c.stop)...)
	}
	return append(args, c.llvm(job.Switches...)...)
}

func (c *Command) clangJobFlags(job Job, remarkFile string) []string {
	flags := []string{"-S"}
	switch job.Emit {
	case InputIR:
		flags = []string{"-emit-llvm", "-disable-llvm-passes"}
	case OptimisedIR:
		flags = []string{"-emit-llvm"}
	case preprocessed:
		flags = []string{"-E"}
	case Assembly:
	}
	switch {
	case job.Places == NoPlaces && job.Emit == Assembly && c.request.Source:
		flags = append(flags, "-discard-value-names") // as the driver of a release build does
	case job.Places == TrackPlaces && job.Remarks == "":
		flags = append(flags, "-Rpass=^$") // clang keeps places if any remark is asked for
	case job.Places == LineTables && !c.hasDebugInfo():
		flags = append(flags, "-debug-info-kind=line-tables-only")
	}
	if job.Remarks != "" {
		flags = append(flags, "-opt-record-file", remarkFile, "-opt-record-passes", job.Remarks)
	}
	return append(flags, "-fno-caret-diagnostics", "-x", c.language)
}

func (c *Command) llcJobFlags(job Job, remarkFile string) []string {
	var flags []string
	if c.language == languageMIR {
		flags = append(flags, "-x=mir")
	}
	if job.Emit != Assembly {
		flags = append(flags, "-stop-before="+firstIRPass)
	}
	if job.Remarks != "" {
		flags = append(flags, "-pass-remarks-output="+remarkFile, "-pass-remarks-filter="+job.Remarks)
	}
	return flags
}

// writeInput gives the file to compile: the user's if it holds the text, and
// otherwise a copy in the folder, with the flags that make it pass for the user's.
func (c *Command) writeInput(folder string, places Places) (path string, flags []string, err error) {
	text, path := c.text, c.path
	if c.ownLines && places != NoPlaces {
		text = withLineTable(c.path, text, places)
	}
	if c.request.Dir != "" {
		path, err = filepath.Abs(path)
		if err != nil {
			return "", nil, err
		}
	}
	if !strings.ContainsAny(path[:1], "-@") && holds(path, text) {
		return path, nil, nil
	}
	if c.request.Source && c.language != languageIR {
		flags = []string{"-iquote", filepath.Dir(path)}
		text = fmt.Appendf(nil, "#line 1 %s\n%s", strconv.Quote(path), bytes.TrimPrefix(text, []byte("\uFEFF")))
	}
	path = filepath.Join(folder, "input", filepath.Base(path))
	return path, flags, cmp.Or(os.Mkdir(filepath.Dir(path), 0o700), os.WriteFile(path, text, 0o600))
}

// holds reports whether a path names a regular file with just that text.
func holds(path string, text []byte) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(text)) {
		return false
	}
	now, _ := os.ReadFile(path)
	return bytes.Equal(now, text)
}
