package mir

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"foldstep/engine/mir"
)

// A header is the keys of a function's document that foldstep has a use for.
type header struct {
	Alignment      int
	TracksLiveness bool `yaml:"tracksRegLiveness"`
	Registers      yamlRegisters
	CalleeSaved    *[]string `yaml:"calleeSavedRegisters"`
	Stack          []stackObject
	FixedStack     []stackObject `yaml:"fixedStack"`
	FrameInfo      struct {
		Size             int64 `yaml:"stackSize"`
		LocalSize        int64 `yaml:"localFrameSize"`
		MaxAlignment     int   `yaml:"maxAlignment"`
		MaxCallSize      int64 `yaml:"maxCallFrameSize"`
		HasCalls         bool  `yaml:"hasCalls"`
		AddressTaken     bool  `yaml:"isFrameAddressTaken"`
		CalleeSavedKnown bool  `yaml:"isCalleeSavedInfoValid"`
	} `yaml:"frameInfo"`
	Constants []struct {
		ID, Alignment int
		Value         string
	}
	JumpTable struct {
		Entries []struct {
			ID     int
			Blocks []string
		}
	} `yaml:"jumpTable"`
}

type stackObject struct {
	ID, Alignment int
	Offset, Size  int64
	Type          string
	StackID       string `yaml:"stack-id"`
	Immutable     bool   `yaml:"isImmutable"`
	Saves         string `yaml:"callee-saved-register"`
	Restored      *bool  `yaml:"callee-saved-restored"`
}

// headerText is the document with its body blanked, so that line numbers hold.
func (m *Module) headerText(e *entry) string {
	text := m.doc.Text
	if e.body.end == e.whole.end {
		return text[e.whole.start:e.body.start]
	}
	blanks := strings.Repeat("\n", strings.Count(text[e.body.start:e.body.end], "\n"))
	return text[e.whole.start:e.body.start] + blanks + text[e.body.end:e.whole.end]
}

func (p *parser) readHeader() (h header, err error) {
	if !p.entry.yaml {
		return h, nil
	}
	listed, rest := cutPrintedClasses(p.headerText(p.entry))
	if err := unmarshalHeader(rest, &h); err != nil {
		return h, p.yamlProblem(err)
	}
	fn := p.fn
	fn.Alignment = h.Alignment
	fn.TracksLiveness = h.TracksLiveness
	for _, r := range append(listed, h.Registers.classes()...) {
		fn.Register(r.register).Class = r.class
	}
	fn.Frame = mir.Frame{
		Size: h.FrameInfo.Size, CalleeSavedKnown: h.FrameInfo.CalleeSavedKnown,
		LocalSize: h.FrameInfo.LocalSize, MaxAlignment: h.FrameInfo.MaxAlignment, MaxCallSize: h.FrameInfo.MaxCallSize,
		HasCalls: h.FrameInfo.HasCalls, AddressTaken: h.FrameInfo.AddressTaken,
		Objects: p.stackObjects(h.Stack), Fixed: p.stackObjects(h.FixedStack),
	}
	// A saved register shows that there is a prologue, whatever frameInfo says.
	if slices.ContainsFunc(slices.Concat(h.Stack, h.FixedStack), func(o stackObject) bool { return o.Saves != "" }) {
		fn.Frame.CalleeSavedKnown = true
	}
	if h.CalleeSaved != nil {
		fn.Frame.CalleeSaved = []*mir.Register{}
		for _, name := range *h.CalleeSaved {
			if r := p.namedRegister(name); r != nil {
				fn.Frame.CalleeSaved = append(fn.Frame.CalleeSaved, r)
			}
		}
	}
	fn.Constants = map[int]mir.Constant{}
	for _, c := range h.Constants {
		fn.Constants[c.ID] = mir.Constant{Value: c.Value, Alignment: c.Alignment}
	}
	return h, nil
}

func (p *parser) stackObjects(listed []stackObject) map[int]mir.StackObject {
	objects := make(map[int]mir.StackObject, len(listed))
	for _, o := range listed {
		objects[o.ID] = mir.StackObject{
			Offset: o.Offset, Size: o.Size, Alignment: o.Alignment, Type: o.Type, Scalable: o.StackID == "scalable-vector",
			Immutable: o.Immutable, Saves: p.namedRegister(o.Saves), Restored: o.Restored == nil || *o.Restored,
		}
	}
	return objects
}

func (p *parser) namedRegister(name string) *mir.Register {
	if !strings.HasPrefix(name, "$") {
		return nil
	}
	return p.fn.Register(name)
}

// linkJumpTables runs once the blocks are known.
func (p *parser) linkJumpTables(h header) {
	p.fn.JumpTables = map[int][]*mir.Block{}
	for _, table := range h.JumpTable.Entries {
		for _, name := range table.Blocks {
			if block := p.blocks[leadingNumber(strings.TrimPrefix(name, "%bb."))]; block != nil {
				p.fn.JumpTables[table.ID] = append(p.fn.JumpTables[table.ID], block)
			}
		}
	}
}

func (p *parser) yamlProblem(err error) error {
	cause, at := strings.TrimPrefix(err.Error(), "yaml: "), p.entry.whole.start
	if found := regexp.MustCompile(`line (\d+): (.*)`).FindStringSubmatch(cause); found != nil {
		within, _ := strconv.Atoi(found[1])
		cause = found[2]
		for l := range p.entry.whole.lines(p.doc.Text) {
			if l.number < p.entry.whole.line+within {
				at = l.offset + l.indent()
			}
		}
	}
	return p.problem(at, "the header of %s is not valid YAML: %s", p.entry.name, cause).
		Suggest("Check the indentation, brackets and quotes around this line.")
}

// unmarshalHeader parses all of a header but its callSites. LLVM writes a block
// sequence inside a flow mapping there, which is not YAML, and no rule reads it.
func unmarshalHeader(text string, into any) error {
	var kept strings.Builder
	inCallSites := false
	for line := range strings.Lines(text) {
		if nameLength(line) > 0 && line[0] != '-' {
			inCallSites = strings.HasPrefix(line, "callSites:")
		}
		if inCallSites {
			line = "\n" // so that line numbers hold
		}
		kept.WriteString(line)
	}
	return yaml.Unmarshal([]byte(kept.String()), into)
}
