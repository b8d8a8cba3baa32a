package recording

import (
	"slices"

	"foldstep/engine/trace"
)

// The structs in this file are the form on disk of code: lines, listings and edits.

type diskOrigin struct {
	File string `json:"file,omitzero"`
	Line int    `json:"line,omitzero"`
}

type diskRead struct {
	Key   trace.Key `json:"key,omitzero"`
	Chain bool      `json:"chain,omitzero"`
}

type diskLine struct {
	Key     trace.Key  `json:"key,omitzero"`
	Number  int        `json:"number,omitzero"`
	Text    string     `json:"text,omitzero"`
	Opcode  string     `json:"opcode,omitzero"`
	Defines []string   `json:"defines,omitzero"`
	Reads   []diskRead `json:"reads,omitzero"`
	Margin  string     `json:"margin,omitzero"`
	Loop    int        `json:"loop,omitzero"`
	Slot    trace.Slot `json:"slot,omitzero"`
	Origin  diskOrigin `json:"origin,omitzero"`
}

func packLine(l *trace.Line) *diskLine {
	if l == nil {
		return nil
	}
	return &diskLine{
		Key: l.Key, Number: l.Number, Text: l.Text, Opcode: l.Opcode, Defines: l.Defines,
		Reads:  each(l.Reads, func(r trace.Read) diskRead { return diskRead(r) }),
		Margin: l.Margin, Loop: l.Loop, Slot: l.Slot, Origin: diskOrigin(l.Origin),
	}
}

func (l *diskLine) unpack() *trace.Line {
	if l == nil {
		return nil
	}
	return &trace.Line{
		Key: l.Key, Number: l.Number, Text: l.Text, Opcode: l.Opcode, Defines: l.Defines,
		Reads:  each(l.Reads, func(r diskRead) trace.Read { return trace.Read(r) }),
		Margin: l.Margin, Loop: l.Loop, Slot: l.Slot, Origin: trace.Origin(l.Origin),
	}
}

func (l *diskLine) malformed() bool { return l == nil || l.Slot > trace.ElseSlot }

type diskListing struct {
	Form  trace.Form  `json:"form,omitzero"`
	Lines []*diskLine `json:"lines,omitzero"`
}

func packListing(l *trace.Listing) *diskListing {
	if l == nil {
		return nil
	}
	return &diskListing{Form: l.Form, Lines: each(l.Lines, packLine)}
}

func (l *diskListing) unpack() *trace.Listing {
	if l == nil {
		return nil
	}
	return &trace.Listing{Form: l.Form, Lines: each(l.Lines, (*diskLine).unpack)}
}

func (l *diskListing) malformed() bool {
	return l != nil && slices.ContainsFunc(l.Lines, (*diskLine).malformed)
}

type diskEdit struct {
	Op    trace.EditOp `json:"op,omitzero"`
	Key   trace.Key    `json:"key,omitzero"`
	After trace.Key    `json:"after,omitzero"`
	Line  *diskLine    `json:"line,omitzero"`
}

func packEdit(e trace.Edit) diskEdit {
	return diskEdit{Op: e.Op, Key: e.Key, After: e.After, Line: packLine(e.Line)}
}

func (e diskEdit) unpack() trace.Edit {
	return trace.Edit{Op: e.Op, Key: e.Key, After: e.After, Line: e.Line.unpack()}
}

func (e diskEdit) malformed() bool {
	if e.Op == trace.Delete {
		return false
	}
	return e.Op > trace.Delete || e.Line.malformed() || e.Line.Key != e.Key
}
