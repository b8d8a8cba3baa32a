package llvm

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Output is what a run gave.
type Output struct {
	Text    string
	Remarks map[string][]trace.Remark // by function, in LLVM's order
}

// Compile runs the command once. If LLVM refuses the input or a flag, the error
// is a *problem.Problem. If it crashes, gives up or runs out of time or disk, it is a *source.Failure.
func (c *Command) Compile(ctx context.Context, job Job) (*Output, error) {
	result, err := c.run(ctx, job)
	if err != nil {
		return nil, err
	}
	if result.failure != nil {
		return nil, c.explainFailure(result)
	}
	return &result.Output, nil
}

// An outcome is what one run of the command left.
type outcome struct {
	Output
	failure    *toolFailure // nil if the tool succeeded
	complaints []string     // of a tool that failed
}

// run is Compile, but a tool that fails is no error.
func (c *Command) run(ctx context.Context, job Job) (*outcome, error) {
	run, err := c.start(ctx, job)
	if err != nil {
		return nil, err
	}
	defer run.remove()
	if job.Remarks != "" {
		run.Remarks, err = run.readRemarks(newPlaces(c.path), nil)
		if err != nil {
			return nil, err
		}
	}
	return &run.outcome, run.readLog(ctx, job.Log)
}

// A finishedRun still has its files.
type finishedRun struct {
	outcome
	Invocation
	folder, path string // of the files; of the user's input
	log          *os.File
}

// start runs the tool to its end. The caller reads what it wants of the files, and then removes them.
func (c *Command) start(ctx context.Context, job Job) (*finishedRun, error) {
	folder, err := os.MkdirTemp("", "foldstep-")
	if err != nil {
		return nil, asFailure(err)
	}
	run := &finishedRun{folder: folder, path: c.path}
	if err := c.executeIn(ctx, run, job); err != nil {
		run.remove()
		return nil, asFailure(err)
	}
	return run, nil
}

func (c *Command) executeIn(ctx context.Context, run *finishedRun, job Job) (err error) {
	run.Invocation, err = c.Prepare(run.folder, job)
	if err != nil {
		return err
	}
	// A file, since LLVM writes a few bytes at a time and a pipe would wake its reader for each.
	run.log, err = os.Create(filepath.Join(run.folder, "log"))
	if err != nil {
		return err
	}
	err = execute(ctx, c.request.TimeLimit, run.log, run.Invocation)
	if err != nil && !errors.As(err, &run.failure) {
		return err
	}
	// LLVM goes on in silence when it cannot write its log. If the log cannot grow by a block now, it may be cut short.
	if _, err := run.log.Write(bytes.Repeat([]byte{'\n'}, 4096)); err != nil {
		return err
	}
	if run.failure != nil {
		return nil
	}
	text, err := os.ReadFile(run.OutputFile)
	run.Text = string(text)
	if job.Emit != Assembly && !c.clang {
		run.Text = embeddedIR(run.Text)
	}
	if errors.Is(err, os.ErrNotExist) {
		return &source.Failure{Cause: filepath.Base(run.Path) + " ended without an error, but wrote no output"}
	}
	return err
}

// embeddedIR is the module at the head of a MIR file.
func embeddedIR(mir string) string {
	module, _, _ := strings.Cut(strings.TrimPrefix(mir, "--- |"), "\n...\n")
	return strings.TrimPrefix(strings.ReplaceAll(module, "\n  ", "\n"), "\n") + "\n"
}

func (r *finishedRun) remove() {
	if r.log != nil {
		r.log.Close()
	}
	os.RemoveAll(r.folder)
}

// readLog gathers the complaints of a tool that failed, and hands each line to listen, which may be nil.
func (r *finishedRun) readLog(ctx context.Context, listen func([]byte)) error {
	if listen == nil && r.failure == nil {
		return nil
	}
	if _, err := r.log.Seek(0, io.SeekStart); err != nil {
		return asFailure(err)
	}
	return eachLine(ctx, r.log, func(line []byte) {
		if r.failure != nil && isComplaint(line) {
			r.complaints = append(r.complaints, strings.ReplaceAll(string(line), r.InputFile, r.path))
		}
		if listen != nil {
			listen(line)
		}
	})
}

// eachLine gives the lines of a log, each without its last byte if that is a newline.
func eachLine(ctx context.Context, log io.Reader, read func([]byte)) error {
	const longestLine, linesBetweenChecks = 1 << 30, 1 << 10
	lines := bufio.NewScanner(log)
	lines.Buffer(make([]byte, 1<<16), longestLine)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) { // bufio.ScanLines would drop a \r, and so lose count of the bytes
		if end := bytes.IndexByte(data, '\n'); end >= 0 {
			return end + 1, data[:end], nil
		}
		return bufio.ScanLines(data, atEOF)
	})
	for count := 1; lines.Scan(); count++ {
		if count%linesBetweenChecks == 0 && ctx.Err() != nil {
			break
		}
		read(lines.Bytes())
	}
	return asFailure(cmp.Or(ctx.Err(), lines.Err()))
}

// Functions reads the assembly that Compile gave: each function's instructions, by its symbol.
// They have source lines if the job asked for LineTables.
func (c *Command) Functions(assembly string) map[string]*trace.Listing {
	code := map[string]*trace.Listing{}
	for _, f := range readAssembly(assembly, newPlaces(c.path)) {
		code[f.Name] = f.code
	}
	return code
}
