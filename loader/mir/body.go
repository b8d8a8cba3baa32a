package mir

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// A parser reads one function.
type parser struct {
	*Module
	entry *entry
	fn    *mir.Function

	blocks           map[int]*mir.Block  // by number
	hasSuccessorList map[*mir.Block]bool // its successors are written out
	block            *mir.Block          // the one being read
	line             line
	unread           int // the offset up to which the text has been handed to a line
	inBundle         bool
	operands         []mir.Operand // scratch
}

func (p *parser) parse() error {
	h, err := p.readHeader()
	if err != nil {
		return err
	}
	if err := p.declareBlocks(); err != nil {
		return err
	}
	p.linkJumpTables(h)
	p.unread = p.entry.body.start
	for p.line = range p.entry.body.lines(p.doc.Text) {
		if err := p.readLine(); err != nil {
			return err
		}
	}
	p.fn.Below = p.doc.Text[min(p.unread, p.entry.body.end):p.entry.body.end]
	p.linkBlocks()
	return p.validate()
}

// declareBlocks reads the labels first, since a branch may name a block below it.
func (p *parser) declareBlocks() error {
	p.blocks = map[int]*mir.Block{}
	p.hasSuccessorList = map[*mir.Block]bool{}
	for l := range p.entry.body.lines(p.doc.Text) {
		if label := withoutSlotIndex(l.trimmed()); isLabel(label) {
			block := &mir.Block{Number: leadingNumber(label[len("bb."):])}
			if p.blocks[block.Number] != nil {
				return p.problem(l.offset+l.indent(), "bb.%d is defined twice", block.Number).Suggest("Give each block its own number.")
			}
			p.blocks[block.Number] = block
		}
	}
	return nil
}

func (p *parser) readLine() error {
	text := withoutSlotIndex(p.line.trimmed())
	if text == "" || text[0] == ';' || text[0] == '#' {
		return nil
	}
	start := p.line.offset + len(strings.TrimRight(p.line.text, " \t")) - len(text)
	end, closed := mir.Scan(text, ";{}")
	if !closed {
		return p.problem(start+len(text), "the line ends inside a bracket, quote or comment").
			Suggest("%s", p.withTruncatedHint("Close it."))
	}
	rest := text[end:]
	text = strings.TrimRight(text[:end], " \t")
	source := mir.SourceLine{Number: p.line.number, Above: p.doc.Text[p.unread:start], Text: text}
	if comment := strings.IndexByte(rest, ';'); comment >= 0 {
		source.Comment = strings.TrimRight(p.doc.Text[start+len(text):start+end], "{}") + rest[comment:]
	}
	p.unread = p.line.next().start
	if text != "" {
		if err := p.readStatement(source, start); err != nil {
			return err
		}
	}
	if rest != "" && rest[0] != ';' {
		p.inBundle = rest[0] == '{'
	}
	return nil
}

func (p *parser) readStatement(source mir.SourceLine, start int) error {
	if isLabel(source.Text) {
		p.readLabel(source)
		return nil
	}
	if p.block == nil { // a body pasted without its label
		p.block = &mir.Block{Head: []mir.SourceLine{{Number: p.entry.lastLine + 1, Text: "bb.0:"}}}
		p.fn.AddBlock(p.block)
	}
	if list, ok := strings.CutPrefix(source.Text, "successors:"); ok {
		p.block.Head = append(p.block.Head, source)
		p.hasSuccessorList[p.block] = true
		return p.readSuccessors(list)
	}
	if list, ok := strings.CutPrefix(source.Text, "liveins:"); ok {
		p.block.LiveInLines = append(p.block.LiveInLines, source)
		return p.readLiveIns(list)
	}
	return p.readInstruction(source, start)
}

func (p *parser) readLabel(source mir.SourceLine) {
	p.block = p.blocks[leadingNumber(source.Text[len("bb."):])]
	p.inBundle = false
	p.block.Head = []mir.SourceLine{source}
	if open, _ := mir.Scan(source.Text, "("); open < len(source.Text) {
		attributes := source.Text[open:]
		p.block.AddressTaken = strings.Contains(attributes, "address-taken")
		if _, alignment, ok := strings.Cut(attributes, "align "); ok {
			p.block.Alignment = max(0, leadingNumber(alignment))
		}
	}
	p.fn.AddBlock(p.block)
}

func (p *parser) readSuccessors(list string) error {
	for name := range mir.Split(list) {
		block, err := p.blockNamed(name)
		if err != nil {
			return err
		}
		p.block.Succs = append(p.block.Succs, block)
	}
	return nil
}

func (p *parser) readLiveIns(list string) error {
	for item := range mir.Split(list) {
		name, _, _ := strings.Cut(item, ":")
		r, err := p.register(name)
		if err != nil {
			return err
		}
		if r != nil {
			p.block.LiveIns = append(p.block.LiveIns, mir.LiveIn{Reg: r, Lanes: item[len(name):]})
		}
	}
	return nil
}

func (p *parser) blockNamed(name string) (*mir.Block, error) {
	if block := p.blocks[leadingNumber(strings.TrimPrefix(name, "%bb."))]; block != nil {
		return block, nil
	}
	return nil, p.problemAt(name, "%s is not a block of %s", name, p.fn.Name).
		Suggest("%s", p.withTruncatedHint("Add the block, or mend the number."))
}

// linkBlocks works out the successors that are not written, and all predecessors.
func (p *parser) linkBlocks() {
	for i, block := range p.fn.Blocks {
		if !p.hasSuccessorList[block] {
			block.Succs = impliedSuccessors(block, p.fn.Blocks[i+1:])
		}
		for _, successor := range block.Succs {
			successor.Preds = append(successor.Preds, block)
		}
	}
}

func impliedSuccessors(block *mir.Block, below []*mir.Block) (successors []*mir.Block) {
	add := func(b *mir.Block) {
		if !slices.Contains(successors, b) {
			successors = append(successors, b)
		}
	}
	fallsThrough := true
	for in := range block.Instrs() {
		for _, op := range in.Operands {
			if op.Kind == mir.Label && in.Opcode != "PHI" {
				add(op.Block)
			}
		}
		if !in.IsDebug() {
			fallsThrough = !in.Is(target.Barrier)
		}
	}
	if fallsThrough && len(below) > 0 {
		add(below[0])
	}
	return successors
}

func isLabel(text string) bool {
	return strings.HasPrefix(text, "bb.") && leadingNumber(text[len("bb."):]) >= 0
}

// withoutSlotIndex drops the "64B" that dumps put before a line once it has a slot index.
func withoutSlotIndex(text string) string {
	if n := digits(text); n > 0 && strings.HasPrefix(text[n:], "B") {
		return strings.TrimSpace(text[n+1:])
	}
	return text
}

func digits(text string) (n int) {
	for n < len(text) && text[n] >= '0' && text[n] <= '9' {
		n++
	}
	return n
}

// leadingNumber is -1 if the text starts with none.
func leadingNumber(text string) int {
	if n, err := strconv.Atoi(text[:digits(text)]); err == nil {
		return n
	}
	return -1
}
