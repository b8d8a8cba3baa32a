package loader

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"foldstep/loader/problem"
)

// MaxFileSize is the size of the largest file that is opened, in bytes.
const MaxFileSize = 256 << 20

// Stdin is the path that stands for standard input.
const Stdin = "-"

// read gives up when ctx ends, since a terminal or a pipe may stay silent for ever.
func read(ctx context.Context, path string, stdin io.Reader) ([]byte, error) {
	type result struct {
		data []byte
		err  error
	}
	done := make(chan result, 1)
	go func() {
		data, err := readWhole(path, stdin)
		done <- result{data, err}
	}()
	select {
	case r := <-done:
		return r.data, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func readWhole(path string, stdin io.Reader) ([]byte, error) {
	if path != Stdin {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return nil, unreadable(path, err)
		case info.IsDir():
			return nil, problem.New("%s is a folder", path).Suggest("Name a file in it. explain --summary takes whole folders.")
		case info.Size() > MaxFileSize:
			return nil, tooLarge(path)
		case info.Mode().IsRegular():
			data, err := os.ReadFile(path)
			return data, unreadable(path, err)
		}
		stream, err := os.Open(path)
		if err != nil {
			return nil, unreadable(path, err)
		}
		defer stream.Close()
		stdin = stream
	}
	data, err := io.ReadAll(io.LimitReader(stdin, MaxFileSize+1))
	if len(data) > MaxFileSize {
		return nil, tooLarge(path)
	}
	return data, unreadable(path, err)
}

func unreadable(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return problem.New("cannot read %s: %v", path, failure.Err).Suggest("Check the path. foldstep demo opens a built-in example.")
	}
	return err
}

func tooLarge(path string) error {
	return problem.New("%s is larger than %d MiB, which is foldstep's limit", path, MaxFileSize>>20).
		Suggest("llvm-extract --func=NAME cuts one function out of a module.")
}

// decode turns a file into text, without what editors, terminals and web pages add to it. Line numbers hold.
func decode(data []byte) (string, error) {
	var utf8 strings.Builder
	utf8.Grow(len(data)) // a large file is then copied only once
	_, err := io.Copy(&utf8, transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	text := utf8.String()
	for _, swap := range [][2]string{{"\r\n", "\n"}, {"\r", "\n"}, {"\u00a0", " "}} {
		text = strings.ReplaceAll(text, swap[0], swap[1])
	}
	if strings.Contains(text, "\x1b") {
		text = regexp.MustCompile(`\x1b\[[0-9;]*[mK]`).ReplaceAllString(text, "")
	}
	return dedent(unfence(text)), err
}

// decodeSource is decode for C, where tidying could change the strings, and so the code.
func decodeSource(data []byte) (text string, err error) {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	text = string(data)
	if bare := strings.TrimPrefix(text, "\uFEFF"); strings.HasPrefix(strings.TrimSpace(bare), fence) {
		text = unfence(dedent(bare))
	}
	return text, err
}

const fence = "```"

// unfence blanks all but the code, if the text has Markdown fences.
func unfence(text string) string {
	if !strings.HasPrefix(text, fence) && !strings.Contains(text, "\n"+fence) {
		return text
	}
	var code strings.Builder
	inside := false
	for line := range strings.Lines(text) {
		isFence := strings.HasPrefix(line, fence)
		inside = inside != isFence
		if !inside || isFence {
			line = "\n"
		}
		code.WriteString(line)
	}
	return code.String()
}

// dedent removes the indentation that all lines share.
func dedent(text string) string {
	shared, first := "", true
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if first {
			shared, first = line[:len(line)-len(strings.TrimLeft(line, " \t"))], false
		}
		for !strings.HasPrefix(line, shared) {
			shared = shared[:len(shared)-1]
		}
		if shared == "" {
			return text
		}
	}
	return strings.ReplaceAll(strings.TrimPrefix(text, shared), "\n"+shared, "\n")
}
