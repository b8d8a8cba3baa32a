// Package dag reads SelectionDAG debug text: one pasted dump, a few of its
// lines, or a whole -debug-only=isel log.
package dag

import (
	"context"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	"foldstep/loader/problem"
)

// openedText is a document with its dumps indexed by function.
type openedText struct {
	document  *source.Document
	target    string
	functions []source.Function
	dumps     map[string][]*dump
}

// Open indexes a document. Its graphs are read when a function is asked for.
func Open(document *source.Document) (source.Source, error) {
	dumps, err := findDumps(document.Name, document.Text)
	if err != nil {
		return nil, err
	}
	s := &openedText{document: document, target: describeTarget(document), dumps: map[string][]*dump{}}
	for _, d := range dumps {
		if s.dumps[d.function] == nil {
			s.functions = append(s.functions, source.Function{Name: d.function, Demangled: source.Demangle(d.function),
				FirstLine: d.lines[0].number})
		}
		s.dumps[d.function] = append(s.dumps[d.function], d)
	}
	for i := range s.functions {
		own := s.dumps[s.functions[i].Name]
		last := own[len(own)-1].lines
		s.functions[i].LastLine = last[len(last)-1].number
	}
	return s, nil
}

// Parse reads the text of one graph. Its nodes may come in any order, the root last.
func Parse(file, text string) (*dag.Graph, error) {
	dumps, err := findDumps(file, text)
	if err != nil {
		return nil, err
	}
	if len(dumps) > 1 {
		return nil, problem.At(file, text, dumps[1].lines[0].offset, "a second graph starts here, where one was expected")
	}
	return readGraph(file, text, dumps[0], nil)
}

func (s *openedText) Functions() []source.Function { return s.functions }

func (s *openedText) Stages(_ context.Context, function string, _ source.Variant) ([]source.Stage, error) {
	if s.dumps[function] == nil {
		return nil, problem.New("%s holds no graph of %s", s.document.Name, function)
	}
	parse := func() (rule.Program, error) { return s.read(function) }
	return []source.Stage{{Pass: passes.Combiner().Name, Target: s.target, Document: s.document, Parse: parse}}, nil
}

func (s *openedText) read(function string) (rule.Program, error) {
	var subtarget *target.Subtarget
	if s.document.Settings.Triple != "" {
		subtarget = s.document.Settings.Subtarget(nil)
	}
	f, lastKey := &dag.Function{Name: function}, new(trace.Key)
	for _, d := range s.dumps[function] {
		g, err := readGraph(s.document.Name, s.document.Text, d, lastKey)
		if err != nil {
			return nil, err
		}
		g.Target = subtarget
		f.Graphs = append(f.Graphs, g)
	}
	return f, nil
}

// describeTarget falls back on the target's own nodes, since a dump has no triple.
func describeTarget(document *source.Document) string {
	if document.Settings.Triple != "" {
		return document.Settings.Subtarget(nil).String()
	}
	before, _, found := strings.Cut(document.Text, "ISD::")
	if !found {
		return ""
	}
	return strings.ToLower(before[strings.LastIndexFunc(before, func(r rune) bool { return r > 'z' || !isWordByte(byte(r)) })+1:])
}
