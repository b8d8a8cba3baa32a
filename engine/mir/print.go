package mir

import (
	"strings"
)

// indentation is that of an instruction as llc prints it.
const indentation = "    "

// Body is the text of the function's body, with what no edit touched as it was read.
func (f *Function) Body() string {
	var text strings.Builder
	write := func(above, line, comment string) {
		text.WriteString(above)
		text.WriteString(line)
		text.WriteString(comment)
		text.WriteByte('\n')
	}
	for _, block := range f.Blocks {
		for _, line := range block.Head {
			write(line.Above, line.Text, line.Comment)
		}
		for _, line := range block.LiveInLines {
			switch {
			case line.Text != "":
				write(line.Above, line.Text, line.Comment)
			case len(block.LiveIns) > 0:
				write(block.leadingText(line), block.liveInText(), "")
			}
		}
		for in := range block.Instrs() {
			line := in.String() + in.bundleOpener()
			if in.Source.Text == "" && in.Source.Comment != "" && strings.HasSuffix(line, "*/") {
				line += "\n" + block.leadingText(SourceLine{}) // llc cannot read one kind of comment right after the other
			}
			write(in.leadingText(), line, in.Source.Comment)
			if in.closesBundle() {
				write(block.leadingText(SourceLine{}), "}", "")
			}
		}
	}
	return text.String() + f.Below
}

// leadingText gives a line that a rewrite made the indentation of its block.
func (b *Block) leadingText(line SourceLine) string {
	if line.Number > 0 || line.Above != "" {
		return line.Above
	}
	label := b.Head[0].Above
	return label[strings.LastIndexByte(label, '\n')+1:] + indentation[:2]
}

func (in *Instr) leadingText() string { return in.Block.leadingText(in.Source) }

func (in *Instr) bundleOpener() string {
	if !in.Bundled && in.Next != nil && in.Next.Bundled {
		return " {"
	}
	return ""
}

func (in *Instr) closesBundle() bool { return in.Bundled && (in.Next == nil || !in.Next.Bundled) }

func (b *Block) liveInText() string {
	names := make([]string, len(b.LiveIns))
	for i, liveIn := range b.LiveIns {
		names[i] = liveIn.Reg.String() + liveIn.Lanes
	}
	return strings.TrimSpace("liveins: " + strings.Join(names, ", "))
}

// String is the instruction in MIR's syntax.
func (in *Instr) String() string {
	if in.Source.Text != "" {
		return in.Source.Text
	}
	var results, rest []string
	for i, op := range in.Operands {
		if i < len(in.Results()) {
			results = append(results, op.print(true))
		} else {
			rest = append(rest, op.print(false))
		}
	}
	if in.Trailer != "" {
		rest = append(rest, in.Trailer)
	}
	var words []string
	if len(results) > 0 {
		words = append(words, strings.Join(results, ", "), "=")
	}
	words = append(append(words, in.Flags...), in.Opcode)
	if len(rest) > 0 {
		words = append(words, strings.Join(rest, ", "))
	}
	if in.Memory != "" {
		words = append(words, "::", in.Memory)
	}
	return strings.Join(words, " ")
}

func (op Operand) print(isResult bool) string {
	switch op.Kind {
	case Immediate:
		return op.String() + op.Text
	case Reg:
		return op.flagWords(isResult) + op.String() + op.class(isResult) + op.Text
	}
	return op.Text
}

func (op Operand) flagWords(isResult bool) (words string) {
	left := op.Flags
	if isResult {
		left &^= Def
	}
	for _, f := range FlagWords {
		if left&f.Flag == f.Flag {
			words, left = words+f.Word+" ", left&^f.Flag
		}
	}
	return words
}

func (op Operand) class(isResult bool) string {
	if r := op.Reg; r.Virtual() && r.Class != "" && (isResult || op.Is(PrintsClass) || r.defs == 0) {
		return ":" + r.Class
	}
	return ""
}
