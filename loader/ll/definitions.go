package ll

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"foldstep/engine/ir"
	"foldstep/engine/lazy"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Definitions is a module whose parts are read once, when they are first asked for. It is a source.Definitions.
type Definitions struct {
	module    *Module
	settings  target.Settings
	functions sync.Map // by name, func() (*ir.Function, error)
	globals   sync.Map // by name, func() *ir.Global
}

// Definitions gives the module as compiled with the settings.
func (m *Module) Definitions(settings target.Settings) *Definitions {
	if settings.Triple == "" {
		settings.Triple = m.triple
	}
	if _, rest, stated := strings.Cut(m.text, `!"target-abi", !"`); stated {
		abi, _, _ := strings.Cut(rest, `"`)
		settings.Flags = append(slices.Clip(settings.Flags), "-target-abi="+abi)
	}
	return &Definitions{module: m, settings: settings}
}

// Function is nil if the module has no body for it.
func (d *Definitions) Function(name string) (*ir.Function, error) {
	definition := d.module.byName[name]
	if definition == nil {
		definition = d.module.byName["\x01"+name] // as IR spells a name that is given with asm("name")
	}
	if definition == nil {
		return nil, nil
	}
	parse, _ := d.functions.LoadOrStore(name, sync.OnceValues(func() (*ir.Function, error) { return d.parse(d.module, definition, nil) }))
	return parse.(func() (*ir.Function, error))()
}

// parse gives the function the attributes that its header lacks.
func (d *Definitions) parse(m *Module, definition *definition, attributes ir.Attributes) (*ir.Function, error) {
	f, err := m.parseFunction(definition)
	if err != nil {
		return nil, err
	}
	f.Attributes = joinAttributes(attributes, f.Attributes)
	f.Subtarget = d.settings.Subtarget(f.Attributes)
	f.Layout = ir.NewLayout(m.layout, d.settings)
	f.Generated = true
	return f, nil
}

// Global is nil for a name that the module does not have, or whose declaration cannot be read.
func (d *Definitions) Global(name string) *ir.Global {
	read, _ := d.globals.LoadOrStore(name, sync.OnceValue(func() *ir.Global {
		g, _ := d.module.readGlobal(name)
		return g
	}))
	return read.(func() *ir.Global)()
}

func (m *Module) readGlobal(name string) (_ *ir.Global, err error) {
	defer catch(&err)
	body, declared := m.globals[name]
	if !declared {
		return nil, nil
	}
	g := &ir.Global{Name: name, Spelling: "@" + name, Pointer: ir.Ptr}
	m.reader(body).declaration(g)
	if !g.Defined || g.IsFunction || g.Init != nil {
		return g, nil
	}
	p := m.reader(body)
	p.attributes(p.atType)
	p.typ()
	switch {
	case !p.take(","):
		g.Init = p.constant(g.Content)
	case p.atExpression(): // an alias, which gives no type for an expression
		g.Init = p.constant(ir.Ptr)
	default:
		g.Init = p.typedConstant()
	}
	return g, nil
}

// Type is nil if the spelling cannot be read.
func (d *Definitions) Type(spelling string) *ir.Type {
	defer catch(new(error))
	p := d.module.reader(span{})
	p.lexer = lexAt(spelling, 0)
	return p.typ()
}

// Metadata lists the operands of a plain node, as they are written.
func (d *Definitions) Metadata(node string) []string {
	body, defined := d.module.entities[node]
	if !defined {
		return nil
	}
	operands, isPlain := strings.CutPrefix(strings.TrimPrefix(d.module.text[body.start:body.end], "distinct "), "!{")
	if !isPlain {
		return nil
	}
	return metadataOperand().FindAllString(strings.TrimSuffix(operands, "}"), -1)
}

var (
	metadataOperand = lazy.Regexp(`!"[^"]*"|[^, ][^,]*`)
	// A listing has attachments without their numbers.
	bareAttachment = lazy.Regexp(`(?m)(, ![a-z_.]+)+$`)
)

// ReadIR reads the listing of a function, as if it stood in the module.
func (d *Definitions) ReadIR(function string, code *trace.Listing) (_ *ir.Function, err error) {
	defer catch(&err)
	var text strings.Builder
	for _, line := range code.Lines {
		text.WriteString(line.Text + "\n")
	}
	listed := strings.ReplaceAll(bareAttachment().ReplaceAllString(text.String(), ""), "metadata !)", "metadata !{})")
	extended := *d.module
	extended.text += "\n" + listed
	extended.functions, extended.byName, extended.globals = nil, map[string]*definition{}, maps.Clone(d.module.globals)
	start := len(d.module.text) + 1
	extended.indexFunction(extended.parserAt(start), &lineCounter{text: extended.text, offset: start, line: 1})
	attributes, err := d.module.Attributes(function)
	if err != nil {
		return nil, err
	}
	return d.parse(&extended, extended.functions[0], attributes)
}
