// Package dumptest makes listings and traces from text, for tests that need no LLVM.
package dumptest

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"foldstep/engine/dump"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// File is the source file that the lines come from.
const File = "test.c"

var (
	result      = regexp.MustCompile(`[%$][\w.]+`)
	nodeOperand = regexp.MustCompile(` t(\d+)(?::(\d+))?\b`)
)

// Code reads IR or machine code as LLVM prints it. An instruction may end in "; 12", which is its source line.
func Code(t testing.TB, form trace.Form, text string) *trace.Listing {
	t.Helper()
	code := &trace.Listing{Form: form}
	for _, line := range lines(text) {
		left, right, defines := strings.Cut(line.Text, " = ")
		switch {
		case strings.HasSuffix(line.Text, ":"):
		case strings.HasPrefix(line.Text, "successors:"), strings.HasPrefix(line.Text, "liveins:"):
			line.Text = "  " + line.Text
		case defines:
			line.Text, line.Opcode, line.Defines = "  "+line.Text, opcode(form, right), result.FindAllString(left, -1)
		default:
			line.Text, line.Opcode = "  "+line.Text, opcode(form, left)
		}
		code.Lines = append(code.Lines, line)
	}
	return code
}

func opcode(form trace.Form, text string) string {
	words := strings.Fields(text)
	return words[slices.IndexFunc(words, func(word string) bool { return form != trace.MIR || word != strings.ToLower(word) })]
}

func lines(text string) (found []*trace.Line) {
	for text := range strings.Lines(strings.TrimSpace(text)) {
		text, comment, _ := strings.Cut(strings.TrimSpace(text), " ; ")
		line := &trace.Line{Text: text}
		if number, err := strconv.Atoi(comment); err == nil {
			line.Origin = trace.Origin{File: File, Line: number}
		}
		found = append(found, line)
	}
	return found
}

// Graph reads a SelectionDAG, with source lines as in Code.
func Graph(text string) *trace.Listing {
	code := &trace.Listing{Form: trace.DAG, Lines: lines(text)}
	types := map[string][]string{}
	for _, line := range code.Lines {
		name, rest, _ := strings.Cut(line.Text, ": ")
		own, rest, _ := strings.Cut(rest, " = ")
		number, _ := strconv.Atoi(name[1:])
		types[name[1:]] = strings.Split(own, ",")
		line.Key, line.Defines, line.Opcode = source.NodeKey(number), []string{name}, rest[:strings.IndexAny(rest+" ", " <")]
		for _, operand := range nodeOperand.FindAllStringSubmatch(rest, -1) {
			number, _ := strconv.Atoi(operand[1])
			result, _ := strconv.Atoi(operand[2])
			line.Reads = append(line.Reads, trace.Read{Key: source.NodeKey(number), Chain: types[operand[1]][result] == "ch"})
		}
	}
	return code
}

// Builder makes a trace of LLVM's, a step at a time.
type Builder struct {
	trace.Trace
	draft *dump.Draft
}

func (b *Builder) add(step trace.Step) int {
	index := len(b.Steps)
	step.Provenance, step.Verdict = trace.LLVM, trace.Applied
	b.Steps = append(b.Steps, step)
	for i := index; i != trace.NoStep; i = b.Steps[i].Parent {
		b.Steps[i].End = index + 1
	}
	return index
}

// Pass adds a pass that leaves the given code, and returns its step.
func (b *Builder) Pass(name string, code *trace.Listing) int {
	detail := &trace.Detail{}
	if b.draft == nil || b.draft.Listing().Form != code.Form {
		b.draft = dump.NewDraft(b.draft.LendOrigins(code))
		detail.Listing = b.draft.Listing()
	} else {
		detail.Edits = b.draft.Revise(code).Edits
	}
	return b.add(trace.Step{Kind: trace.Pass, Pass: name, Parent: trace.NoStep, Detail: detail})
}

// Visit is a step in a graph: a combine on a node such as "t5", or else a phase such as "legalize".
type Visit struct{ Subject, Graph string }

// Select adds instruction selection of the first block, and returns the step of each visit.
func (b *Builder) Select(built string, visits ...Visit) (steps []int) {
	const name = "test-isel"
	pass := b.add(trace.Step{Kind: trace.Pass, Pass: name, Parent: trace.NoStep, Detail: &trace.Detail{}})
	block := b.add(trace.Step{Kind: trace.Group, Pass: name, Subject: "%bb.0", Parent: pass, Detail: &trace.Detail{}})
	graph := Graph(built)
	b.add(trace.Step{Kind: trace.Event, Pass: name, Subject: "build", Parent: block, Detail: &trace.Detail{Listing: graph}})
	for i, visit := range visits {
		next := Graph(visit.Graph)
		step := trace.Step{Kind: trace.Event, Pass: name, Subject: visit.Subject, Parent: block, Detail: &trace.Detail{Edits: graphEdits(graph, next)}}
		if number, err := strconv.Atoi(visit.Subject[1:]); err == nil {
			step.At, step.Detail.Combine = source.NodeKey(number), &i
		}
		steps = append(steps, b.add(step))
		graph = next
	}
	return steps
}

func graphEdits(old, next *trace.Listing) (edits []trace.Edit) {
	find := func(code *trace.Listing, key trace.Key) int {
		return slices.IndexFunc(code.Lines, func(line *trace.Line) bool { return line.Key == key })
	}
	for _, line := range next.Lines {
		switch i := find(old, line.Key); {
		case i < 0:
			edits = append(edits, trace.Edit{Op: trace.Insert, Key: line.Key, Line: line})
		case old.Lines[i].Text != line.Text:
			edits = append(edits, trace.Edit{Op: trace.Replace, Key: line.Key, Line: line})
		}
	}
	for _, line := range old.Lines {
		if find(next, line.Key) < 0 {
			edits = append(edits, trace.Edit{Op: trace.Delete, Key: line.Key, Line: line})
		}
	}
	return edits
}
