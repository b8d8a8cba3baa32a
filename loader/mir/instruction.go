package mir

import (
	"slices"
	"strings"

	"foldstep/engine/mir"
	"foldstep/loader/problem"
)

// trailerWords start the items that follow an instruction's operands.
var trailerWords = []string{
	"debug-location", "debug-instr-number", "pre-instr-symbol", "post-instr-symbol",
	"heap-alloc-marker", "pcsections", "mmra", "cfi-type", "deactivation-symbol",
}

// flagWords may stand before an opcode.
var flagWords = []string{
	"frame-setup", "frame-destroy", "nofpexcept", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc",
	"nuw", "nusw", "nsw", "exact", "nneg", "disjoint", "samesign", "inbounds", "nomerge", "unpredictable", "noconvergent",
}

func (p *parser) readInstruction(source mir.SourceLine, start int) error {
	in := &mir.Instr{Source: source, Bundled: p.inBundle}
	p.operands = p.operands[:0]
	text, err := p.readResults(source.Text)
	if err != nil {
		return err
	}
	text = readOpcode(in, text)
	if in.Opcode == "" {
		return p.problem(start+len(source.Text)-len(text), "expected an opcode here").
			Suggest("%s", p.withTruncatedHint("An instruction reads: results = OPCODE operands."))
	}
	if err := p.readOperands(in, text); err != nil {
		return err
	}
	in.Operands = slices.Clone(p.operands)
	describe(in, p.fn.Target)
	if strings.HasPrefix(in.Opcode, "INLINEASM") {
		in.Assembly = readAssembly(in.Operands, p.fn.Target)
	}
	if _, location, ok := strings.Cut(in.Trailer, "debug-location "); ok {
		in.Origin = p.ir.Origin(location)
	}
	p.block.Append(in)
	return nil
}

// readResults reads up to the equals sign, if the instruction starts with a register.
func (p *parser) readResults(text string) (rest string, err error) {
	if _, register := readFlags(text); !isRegister(register) {
		return text, nil
	}
	equals, _ := mir.Scan(text, "=")
	if equals == len(text) {
		return "", p.problem(p.line.offset+len(p.line.text), "expected = and an opcode after the results").
			Suggest("%s", p.withTruncatedHint("An instruction reads: results = OPCODE operands."))
	}
	for item := range mir.Split(text[:equals]) {
		op, err := p.readOperand(item)
		if err != nil {
			return "", err
		}
		if op.Kind != mir.Reg {
			return "", p.problemAt(item, "a result has to be a register").Suggest("Registers are spelt %%name or $name.")
		}
		op.Flags |= mir.Def
		p.operands = append(p.operands, op)
	}
	return strings.TrimSpace(text[equals+1:]), nil
}

func readOpcode(in *mir.Instr, text string) (rest string) {
	for {
		word := text[:nameLength(text)]
		if word == "" || digits(word) > 0 || len(word) < len(text) && text[len(word)] != ' ' && text[len(word)] != '\t' {
			return text
		}
		text = strings.TrimSpace(text[len(word):])
		if !slices.Contains(flagWords, word) {
			in.Opcode = word
			return text
		}
		in.Flags = append(in.Flags, word)
	}
}

func (p *parser) readOperands(in *mir.Instr, text string) error {
	text, in.Memory = cutMemory(text)
	if in.Opcode == "CFI_INSTRUCTION" { // it has a grammar of its own, and no rule looks inside
		p.operands = append(p.operands, mir.Operand{Text: text})
		return nil
	}
	if strings.HasSuffix(text, ",") {
		return p.problem(p.line.offset+len(p.line.text), "expected an operand after the comma").
			Suggest("%s", p.withTruncatedHint("Remove the comma."))
	}
	var trailer []string
	for item := range mir.Split(text) {
		if word, _, _ := strings.Cut(item, " "); slices.Contains(trailerWords, word) {
			trailer = append(trailer, item)
			continue
		}
		op, err := p.readOperand(item)
		if err != nil {
			return err
		}
		p.operands = append(p.operands, op)
	}
	in.Trailer = strings.Join(trailer, ", ")
	return nil
}

func cutMemory(text string) (operands, memory string) {
	if !strings.Contains(text, "::") {
		return text, ""
	}
	for at := 0; at < len(text); at++ {
		colon, _ := mir.Scan(text[at:], ":")
		at += colon
		if strings.HasPrefix(text[at:], "::") {
			return strings.TrimSpace(text[:at]), strings.TrimSpace(text[at+2:])
		}
	}
	return text, ""
}

func looksLikeInstruction(text string) bool {
	_, register := readFlags(text)
	return isRegister(register) && strings.Contains(text, " = ") || strings.HasPrefix(text, "liveins: $")
}

// problemAt is a problem at a part of the line being read.
func (p *parser) problemAt(part, format string, args ...any) *problem.Problem {
	return p.problem(p.line.offset+max(0, strings.Index(p.line.text, part)), format, args...)
}

// withTruncatedHint blames a cut instead, if nothing marks the function's end.
func (p *parser) withTruncatedHint(usual string) string {
	if p.entry.closed {
		return usual
	}
	return usual + " " + truncatedHint
}
