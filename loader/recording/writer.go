package recording

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"

	"foldstep/engine"
	"foldstep/engine/cause"
	"foldstep/engine/debugger"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader/problem"
)

// Writer records traces and moves as they come. It is a debugger.SessionRecorder.
type Writer struct {
	ctx    context.Context
	source source.Source
	out    io.WriteCloser
	scrub  func([]byte) []byte
	only   []string // the functions that it may hold; nil for all

	mu        sync.Mutex
	packer    *gzip.Writer
	written   map[head]bool
	documents table[source.Document]
	unpacked  int64
	err       error // the first; nothing is written after it
}

// Create starts a recording in a new file.
func Create(ctx context.Context, path string, src source.Source, header Header) (*Writer, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil, problem.New("%s exists, and a recording never overwrites a file", path).Suggest("Pick another name, or remove it first.")
	}
	if err != nil {
		return nil, err
	}
	return NewWriter(ctx, file, src, header), nil
}

// NewWriter starts a recording of the functions that the header lists, or of all
// if it lists none. A failure shows in the next call.
func NewWriter(ctx context.Context, out io.WriteCloser, src source.Source, header Header) *Writer {
	home, _ := os.UserHomeDir()
	w := &Writer{ctx: ctx, source: src, out: out, scrub: scrubber(home), packer: gzip.NewWriter(nil), written: map[head]bool{}}
	all := src.Functions()
	if header.Functions == nil {
		header.Functions = all
	} else {
		w.only = namesOf(header.Functions)
	}
	if compiled, ok := src.(source.Compiled); ok {
		name, lines := compiled.SourceFile()
		if w.only != nil {
			lines = onlyLinesOf(header.Functions, all, lines)
		}
		header.Compiler = &Compiler{Tools: compiled.Tools(), SourceName: name, Source: lines}
	}
	w.write(head{Record: headerRecord, Version: Version}, packHeader(header))
	return w
}

// Opened records a trace, after the inputs that it came from.
func (w *Writer) Opened(v source.Variant, t *trace.Trace) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if h := stagesHead(t.Function, v); !w.written[h] {
		stages, err := engine.Stages(w.ctx, w.source, t.Function, v)
		if err != nil {
			return err
		}
		known := len(w.documents.items)
		packed := packStages(stages, &w.documents)
		for _, doc := range w.documents.items[known:] {
			stored, err := w.storable(doc)
			if err != nil {
				w.err = cmp.Or(w.err, err) // the documents' numbers would be wrong from here on
				return err
			}
			w.write(head{Record: documentRecord}, packDocument(stored))
		}
		w.write(h, packed)
	}
	if h := traceHead(t.Function, v); !w.written[h] {
		w.write(h, packTrace(t))
	}
	return w.err
}

// Answered records the causes that were found for a question.
func (w *Writer) Answered(v source.Variant, a *cause.Answer) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if h := causesHead(a.Function, v, a.Goal); !w.written[h] {
		w.write(h, packAnswer(a))
	}
	return w.err
}

// Moved records a move.
func (w *Writer) Moved(m debugger.Move) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.write(head{Record: moveRecord}, move{m.At.Milliseconds(), m.Command})
	return w.err
}

// Close marks the recording as whole.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.write(head{Record: endRecord}, struct{}{})
	return cmp.Or(w.err, w.out.Close())
}

// Abandon closes the recording without that mark, so that it opens as cut short.
func (w *Writer) Abandon() { _ = w.out.Close() }

// write hands the file one whole record, so that a kill loses at most the last.
func (w *Writer) write(h head, body any) {
	if w.err != nil {
		return
	}
	var text, packed bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	w.err = errors.Join(encoder.Encode(h), encoder.Encode(body))
	if w.err != nil {
		return
	}
	w.unpacked += int64(text.Len())
	if text.Len() > MaxRecord || w.unpacked > MaxUnpacked {
		w.err = tooLarge("the recording").Suggest("Record fewer functions, with --function.")
		return
	}
	w.packer.Reset(&packed)
	_, _ = w.packer.Write(w.scrub(text.Bytes())) // a buffer takes everything
	_ = w.packer.Close()
	_, w.err = w.out.Write(packed.Bytes())
	w.written[h] = true
}

func tooLarge(name string) *problem.Problem {
	return problem.New("%s unpacks to more than foldstep's limit of %d MiB a record and %d MiB in all", name, MaxRecord>>20, MaxUnpacked>>20)
}
