package recording

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"foldstep/engine/debugger"
	"foldstep/engine/source"
	"foldstep/loader/problem"
)

const recordAgain = "Record it again."

// Looks reports whether a file starts as a recording does.
func Looks(data []byte) bool { return bytes.HasPrefix(data, []byte{0x1f, 0x8b}) }

// A record stays packed until its body is wanted.
type record []byte

func (r record) decode(body any) error {
	unpacked, err := gzip.NewReader(bytes.NewReader(r))
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(unpacked)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&json.RawMessage{}); err != nil {
		return err
	}
	return decoder.Decode(body)
}

// A scanner takes a file apart into records.
type scanner struct {
	data     []byte
	unread   *bytes.Reader
	unpacker gzip.Reader
	lines    *bufio.Reader
	unpacked int64
}

var errTooLarge = errors.New("too large")

// next unpacks a record to check its sum and size, and keeps only its head.
func (s *scanner) next() (h head, r record, err error) {
	start := len(s.data) - s.unread.Len()
	if err := s.unpacker.Reset(s.unread); err != nil {
		return h, nil, err
	}
	s.unpacker.Multistream(false)
	limited := &io.LimitedReader{R: &s.unpacker, N: min(MaxRecord, MaxUnpacked-s.unpacked) + 1}
	allowed := limited.N
	s.lines.Reset(limited)
	line, err := s.lines.ReadSlice('\n')
	if err == nil {
		err = json.Unmarshal(line, &h)
	}
	if err == nil {
		_, err = io.Copy(io.Discard, s.lines)
	}
	s.unpacked += allowed - limited.N
	if limited.N == 0 {
		err = errTooLarge
	}
	return h, s.data[start : len(s.data)-s.unread.Len()], err
}

// Open reads a recording up to its last whole record.
func Open(name string, data []byte) (*Recording, error) {
	const longestHead = 1 << 20
	s := &scanner{data: data, unread: bytes.NewReader(data), lines: bufio.NewReaderSize(nil, longestHead)}
	r := &Recording{name: name, records: map[head]record{}}
	if err := r.readHeader(s); err != nil {
		return nil, err
	}
	for whole := 1; ; whole++ {
		h, packed, err := s.next()
		if err == nil {
			err = r.add(h, packed)
		}
		switch {
		case errors.Is(err, errTooLarge):
			return nil, tooLarge(name)
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			r.Cut = fmt.Sprintf("the recording was cut short after record %d; all before that is here", whole)
		case err != nil:
			r.Cut = fmt.Sprintf("the recording is damaged after record %d; all before that is here", whole)
		case h.Record != endRecord:
			continue
		}
		return r, r.listFunctions()
	}
}

func (r *Recording) readHeader(s *scanner) error {
	h, packed, err := s.next()
	switch {
	case errors.Is(err, errTooLarge):
		return tooLarge(r.name)
	case h.Record == headerRecord && h.Version > Version:
		return problem.New("%s is in format %d, and this foldstep reads up to format %d", r.name, h.Version, Version).
			Suggest("A newer foldstep opens it.")
	case errors.Is(err, io.EOF) && len(s.data) < 2, errors.Is(err, io.ErrUnexpectedEOF):
		return &source.Failure{Cause: r.name + " was cut short before its first whole record", More: []string{recordAgain}}
	case h.Record != headerRecord || h.Version < 1:
		return problem.New("%s is not a recording", r.name).Suggest("foldstep record makes one. If this is a compressed module, unpack it first.")
	case err != nil:
		return r.damaged(err)
	}
	var header diskHeader
	err = packed.decode(&header)
	r.Header, r.version = header.unpack(), h.Version
	return r.damaged(err)
}

func (r *Recording) add(h head, packed record) error {
	switch h.Record {
	case documentRecord:
		r.documents = append(r.documents, lazyDocument(packed))
	case moveRecord:
		var m move
		if err := packed.decode(&m); err != nil {
			return err
		}
		r.Moves = append(r.Moves, debugger.Move{At: time.Duration(m.Milliseconds) * time.Millisecond, Command: m.Command})
	default:
		r.records[h] = packed
	}
	return nil
}

// damaged is nil if err is.
func (r *Recording) damaged(err error) error {
	if err == nil {
		return nil
	}
	return problem.New("%s is damaged: %v", r.name, err).Suggest(recordAgain)
}
