package mir

import (
	"strconv"
	"strings"

	"foldstep/engine/mir"
)

// numbered lists the operands that are a prefix and a number.
var numbered = []struct {
	prefix string
	kind   mir.Kind
}{
	{"%bb.", mir.Label}, {"%stack.", mir.StackSlot}, {"%fixed-stack.", mir.FixedSlot}, {"%const.", mir.ConstantIndex},
	{"%jump-table.", mir.JumpTable}, {"%subreg.", mir.SubRegIndex}, {"%ir-block.", mir.Opaque}, {"%ir.", mir.Opaque},
}

func (p *parser) readOperand(text string) (mir.Operand, error) {
	if flags, rest := readFlags(text); isRegister(rest) {
		return p.readRegister(rest, flags)
	} else if flags != 0 || text == "" {
		return mir.Operand{}, p.problemAt(text, "expected a register here").
			Suggest("%s", p.withTruncatedHint("Registers are spelt %name or $name."))
	}
	op := mir.Operand{Text: text}
	number, _, _ := strings.Cut(text, " ")
	if value, ok := parseImmediate(number); ok {
		return mir.Operand{Kind: mir.Immediate, Imm: value, Text: text[len(number):]}, nil
	}
	_, name, _ := op.Address()
	for _, n := range numbered {
		if id, ok := strings.CutPrefix(name, n.prefix); ok {
			return p.readNumbered(op, n.kind, name, id)
		}
	}
	switch {
	case strings.HasPrefix(name, "@"), strings.HasPrefix(name, "&"):
		op.Kind = mir.Symbol
	case strings.HasPrefix(text, "csr_"), strings.HasPrefix(text, "CustomRegMask("), strings.HasPrefix(text, "<regmask"):
		op.Kind = mir.RegisterMask
	}
	return op, nil
}

func parseImmediate(text string) (int64, bool) {
	if digits(strings.TrimPrefix(text, "-")) == 0 {
		return 0, false
	}
	if value, err := strconv.ParseInt(text, 10, 64); err == nil {
		return value, true
	}
	value, err := strconv.ParseUint(text, 10, 64)
	return int64(value), err == nil
}

func (p *parser) readNumbered(op mir.Operand, kind mir.Kind, name, id string) (_ mir.Operand, err error) {
	op.Kind = kind
	switch kind {
	case mir.Label:
		op.Block, err = p.blockNamed(name)
	case mir.SubRegIndex:
		op.SubReg = id
	default:
		op.Imm = int64(leadingNumber(id))
	}
	return op, err
}

func readFlags(text string) (flags mir.Flag, rest string) {
	for text != "" && text[0] >= 'a' && text[0] <= 'z' {
		word, after, _ := strings.Cut(text, " ")
		before := flags
		for _, f := range mir.FlagWords {
			if f.Word == word {
				flags |= f.Flag
			}
		}
		if flags == before {
			break
		}
		text = strings.TrimSpace(after)
	}
	return flags, text
}

func isRegister(text string) bool {
	if !strings.HasPrefix(text, "%") {
		return strings.HasPrefix(text, "$") && !isDumpedDescriptor(text) || text == "_"
	}
	for _, n := range numbered {
		if strings.HasPrefix(text, n.prefix) {
			return false
		}
	}
	return true
}

// readRegister reads name.part:class and keeps what follows.
func (p *parser) readRegister(text string, flags mir.Flag) (mir.Operand, error) {
	if text == "_" {
		return mir.Use(nil, flags), nil
	}
	word := func() string {
		taken := text[:1+nameLength(text[1:])]
		text = text[len(taken):]
		return taken
	}
	r, err := p.register(word())
	op := mir.Use(r, flags)
	if strings.HasPrefix(text, ".") {
		op.SubReg = word()[1:]
	}
	if strings.HasPrefix(text, ":") && r.Virtual() {
		r.Class = word()[1:]
		op.Flags = flags | mir.PrintsClass
	}
	op.Text = text
	if err == nil && text != "" && !strings.ContainsAny(strings.TrimSpace(text)[:1], "(/") {
		err = p.problemAt(text, "expected a comma after %s", op).Suggest("Operands are separated by commas.")
	}
	return op, err
}

func (p *parser) register(name string) (*mir.Register, error) {
	if len(name) < 2 || name[0] != '$' && name[0] != '%' {
		return nil, p.problemAt(name, "expected a register here").Suggest("%s", p.withTruncatedHint("Registers are spelt %name or $name."))
	}
	r := p.fn.Register(name)
	if r != nil && !r.Virtual() && r.Physical == 0 && p.fn.Target != nil {
		return nil, p.problemAt(name, "%s is not a register of %s", name, p.fn.Subtarget.Triple).
			Suggest("MIR names registers as LLVM does, such as $x10, $r0 or $rax. -mtriple= sets another target.")
	}
	return r, nil
}

func nameLength(text string) (n int) {
	for ; n < len(text); n++ {
		if c := text[n]; (c|0x20 < 'a' || c|0x20 > 'z') && (c < '0' || c > '9') && c != '_' && c != '-' {
			break
		}
	}
	return n
}
