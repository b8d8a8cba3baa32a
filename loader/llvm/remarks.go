package llvm

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"foldstep/engine/lazy"
	"foldstep/engine/trace"
)

// A rawRemark is a remark as LLVM's YAML stream has it. The probe writes the same fields as JSON.
type rawRemark struct {
	Kind     string    `yaml:"-"` // in YAML, the document's tag
	Pass     string    `yaml:"Pass"`
	Name     string    `yaml:"Name"`
	Function string    `yaml:"Function"`
	Place    rawPlace  `yaml:"DebugLoc"`
	Args     []*rawArg `yaml:"Args"`
}

type rawPlace struct {
	File   string `yaml:"File"`
	Line   int    `yaml:"Line"`
	Column int    `yaml:"Column"`
}

type rawArg struct {
	Key, Value string
	Place      rawPlace
}

// UnmarshalYAML reads "Key: value", which a DebugLoc may follow.
func (a *rawArg) UnmarshalYAML(node *yaml.Node) error {
	if len(node.Content) < 2 {
		return errors.New("an argument has no value")
	}
	a.Key, a.Value = node.Content[0].Value, node.Content[1].Value
	if len(node.Content) == 4 {
		return node.Content[3].Decode(&a.Place)
	}
	return nil
}

func (raw *rawRemark) remark(p places) trace.Remark {
	r := trace.Remark{Kind: trace.RemarkAnalysis, Pass: raw.Pass, Name: raw.Name, Origin: p.at(raw.Place), Column: raw.Place.Column}
	switch raw.Kind {
	case "Passed":
		r.Kind = trace.RemarkPassed
	case "Missed":
		r.Kind = trace.RemarkMissed
	case "Failure":
		r.Kind = trace.RemarkFailure
	}
	var text strings.Builder
	for _, arg := range raw.Args {
		text.WriteString(arg.Value)
		if arg.Key != "String" { // the words between the arguments
			r.Args = append(r.Args, trace.RemarkArg{Key: arg.Key, Value: arg.Value, Origin: p.at(arg.Place)})
		}
	}
	r.Text = strings.Join(strings.Fields(text.String()), " ")
	return r
}

// at gives the user's file the name that the user has for it.
func (p places) at(place rawPlace) trace.Origin {
	switch {
	case place.Line == 0:
		return trace.Origin{}
	case p.own(place.File):
		return trace.Origin{File: p.file, Line: place.Line}
	}
	return trace.Origin{File: place.File, Line: place.Line}
}

var remarkFunction = lazy.Regexp(`\nFunction: +([\w.$]+)\n`)

// readRemarks reads the run's remark stream. Those of functions that are not
// wanted are not decoded; if wanted is nil, all are.
func (r *finishedRun) readRemarks(p places, wanted func(function string) bool) (map[string][]trace.Remark, error) {
	stream, err := os.ReadFile(r.remarkFile)
	if err != nil && r.failure == nil { // a tool that fails deletes the file
		return nil, asFailure(err)
	}
	remarks := map[string][]trace.Remark{}
	for document := range bytes.SplitSeq(stream, []byte("\n...\n")) {
		name := remarkFunction().FindSubmatch(document)
		if len(document) == 0 || wanted != nil && name != nil && !wanted(string(name[1])) {
			continue
		}
		tag, fields, _ := bytes.Cut(document, []byte("\n"))
		raw := rawRemark{Kind: strings.TrimPrefix(string(tag), "--- !")}
		err := yaml.Unmarshal(bytes.ToValidUTF8(fields, []byte("\uFFFD")), &raw)
		if err != nil && r.failure == nil { // a crash may cut the last one short
			return nil, asFailure(fmt.Errorf("its remarks cannot be read: %w", err))
		}
		if err == nil && (wanted == nil || wanted(raw.Function)) {
			remarks[raw.Function] = append(remarks[raw.Function], raw.remark(p))
		}
	}
	return remarks, nil
}

// A remarkQueue hands each remark to the run of the pass that made it.
//
// The probe reports a remark in the log, just above the banner of its pass. A
// stock LLVM writes the stream to a file of its own, which does not say which
// run of a pass a remark is from. But it also prints each one's text in the
// log, and that marks its place.
type remarkQueue struct {
	reported  map[string][]trace.Remark // by the probe since the last banner, by function
	unclaimed map[string][]trace.Remark // from the stream, by function
	printed   []string                  // the texts since the last banner
}

// isPrintedRemark holds for clang's "place: remark: text [-Rpass=name]", llc's "remark: place: text", and the warning for a pragma that was not heeded.
func isPrintedRemark(line []byte) bool {
	return bytes.Contains(line, []byte("remark: ")) || bytes.Contains(line, []byte("warning: ")) && bytes.Contains(line, []byte(": loop not "))
}

// report takes in one of the probe's records.
func (q *remarkQueue) report(record []byte, p places) {
	var raw rawRemark
	if json.Unmarshal(record, &raw) == nil { // a crash may cut it short
		q.reported[raw.Function] = append(q.reported[raw.Function], raw.remark(p))
	}
}

// take gives a banner's remarks, by function. If it names no function, they may be about any.
func (q *remarkQueue) take(functions []string) (taken map[string][]trace.Remark) {
	add := func(function string, remarks ...trace.Remark) {
		if taken == nil {
			taken = map[string][]trace.Remark{}
		}
		taken[function] = append(taken[function], remarks...)
	}
	for _, name := range functions {
		if remarks := q.reported[symbolOf(name)]; remarks != nil {
			add(symbolOf(name), remarks...)
			delete(q.reported, symbolOf(name))
		}
	}
	for _, line := range q.printed {
		for function, waiting := range q.candidates(functions) {
			text := printedText(line)
			if i := slices.IndexFunc(waiting, func(r trace.Remark) bool { return isPrintOf(text, r) }); i >= 0 {
				add(function, waiting[i])
				copy(waiting[1:], waiting[:i]) // those that it overtook stay, in their order
				q.unclaimed[function] = waiting[1:]
				break
			}
		}
	}
	q.printed = q.printed[:0]
	return taken
}

// symbolOf undoes how IR spells a name that is given with asm("name").
func symbolOf(name string) string { return strings.TrimPrefix(name, "\x01") }

func (q *remarkQueue) candidates(functions []string) map[string][]trace.Remark {
	if functions == nil {
		return q.unclaimed
	}
	some := map[string][]trace.Remark{}
	for _, name := range functions {
		if waiting := q.unclaimed[symbolOf(name)]; len(waiting) > 0 {
			some[symbolOf(name)] = waiting
		}
	}
	return some
}

var printedRemark = lazy.Regexp(`^(?:(?:remark|warning): .*?:\d+:\d+: |.*?(?:remark|warning): )(.*?)(?: \[-[RW]pass.*\])?$`)

// printedText is a printed remark without its place and its flag.
func printedText(line string) string {
	return strings.Join(strings.Fields(printedRemark().ReplaceAllString(line, "$1")), " ")
}

// isPrintOf allows for what differs: the print lacks later lines and some arguments, and clang adds advice to it.
func isPrintOf(text string, r trace.Remark) bool {
	return strings.HasPrefix(r.Text, text) || strings.HasPrefix(text, r.Text+"; ")
}
