package fold

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// String is the fold on one line. It shows types, flags and addresses only where the sides would read the same without them.
func (f Fold) String() string {
	if len(f.Unchained) > 0 {
		return spell(f.Before, plain) + " need not wait for " + spell(f.Unchained, plain)
	}
	if f.Rechained {
		return spell(f.Before, plain) + " gets another chain"
	}
	before, after := f.Sides()
	return before + " → " + after
}

// Sides spells Before and After.
func (f Fold) Sides() (before, after string) {
	for _, shown := range []detail{plain, withFlags, withTypes, withAddresses} {
		before, after = spell(f.Before, shown), spell(f.After, shown)
		if before != after {
			return before, cmp.Or(after, "nothing")
		}
	}
	return spell(f.Before, plain), spell(f.After, plain)
}

// String is the expression on one line.
func (e *Expr) String() string { return spell([]*Expr{e}, plain) }

// A detail says what is shown beyond operations and operands.
type detail int

const (
	plain detail = iota
	withFlags
	withTypes
	withAddresses
)

// Limits on what one side shows. The operations nearest to the result are kept.
const (
	mostShown    = 10
	mostOperands = 8
)

type printer struct {
	detail
	shown   map[*Expr]bool
	readers map[*Expr]int
	shared  []*Expr // named in the expression, and spelt out after it
}

func spell(roots []*Expr, d detail) string {
	p := printer{detail: d, shown: map[*Expr]bool{}, readers: map[*Expr]int{}}
	p.choose(roots)
	text := p.list(roots, p.operation)
	var definitions []string
	for i := 0; i < len(p.shared); i++ {
		definitions = append(definitions, p.shared[i].name()+" = "+p.operation(p.shared[i]))
	}
	return words.Join(" where ", text, strings.Join(definitions, ", "))
}

// choose picks the operations to spell out, level by level, and counts their readers.
func (p *printer) choose(roots []*Expr) {
	count := 0
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		e := queue[0]
		p.readers[e]++
		if e.Instruction == nil || p.readers[e] > 1 || count >= mostShown && !isLiteral(e) && !p.hides(e) {
			continue
		}
		p.shown[e] = true
		if !isLiteral(e) && !p.hides(e) {
			count++
		}
		queue = append(queue, p.operandsOf(e)...)
	}
}

// operandsOf leaves out what says nothing: the address of an access whose place is known, and operands that are not used.
func (p *printer) operandsOf(e *Expr) []*Expr {
	operands := slices.DeleteFunc(slices.Clone(e.Operands), func(operand *Expr) bool { return isUnused(e, operand) })
	if isSplat(e) {
		return operands[:1]
	}
	if (e.Op == "load" || e.Op == "store") && p.showsPlace(e) {
		return operands[:max(0, len(operands)-1)]
	}
	return operands
}

// isUnused holds for an operand that only fills a place: the offset of a plain load, the second vector of a
// shuffle of one, or on RISC-V a mask of all ones, the greatest length and the value of lanes that are masked off.
func isUnused(e, operand *Expr) bool {
	isUndefined := operand.Name == "undef" || operand.Name == "poison"
	if strings.HasPrefix(e.Op, "RISCVISD::") && strings.HasSuffix(e.Op, "_VL") {
		return isUndefined || operand.Name == "$x0" || operand.Line != nil && operand.Line.Opcode == "RISCVISD::VMSET_VL"
	}
	isLast := operand == e.Operands[len(e.Operands)-1] || e.op() == "shuffle" && operand != e.Operands[0]
	return operand.Name == "$noreg" || operand.Name == "RegisterMask" ||
		isUndefined && isLast && len(e.Operands) > 1 && (e.op() == "shuffle" || len(e.Accesses) > 0 && isNodeID(e.id))
}

func (p *printer) showsPlace(e *Expr) bool {
	return strings.HasPrefix(e.place(), "%") && isNodeID(e.id) && e.Detail == "" && p.detail != withAddresses
}

func (p *printer) list(exprs []*Expr, spell func(*Expr) string) string {
	var parts []string
	for _, e := range exprs[:min(len(exprs), mostOperands)] {
		parts = append(parts, spell(e))
	}
	if len(exprs) > mostOperands {
		parts = append(parts, "…")
	}
	return strings.Join(parts, ", ")
}

func (e *Expr) name() string {
	if e.Result > 0 {
		return e.Name + ":" + strconv.Itoa(e.Result)
	}
	return e.Name
}

func (p *printer) operand(e *Expr) string {
	if !p.shown[e] || p.readers[e] == 1 || isLiteral(e) || p.hides(e) && !p.shown[e.Operands[0]] {
		return p.operation(e)
	}
	if !slices.Contains(p.shared, e) {
		p.shared = append(p.shared, e)
	}
	return e.name()
}

var shortOps = map[string]string{
	"zero_extend": "zext", "sign_extend": "sext", "any_extend": "anyext", "truncate": "trunc", "sign_extend_inreg": "sext_inreg",
	"getelementptr": "gep", "shufflevector": "shuffle", "vector_shuffle": "shuffle", "BUILD_VECTOR": "build_vector",
	"extract_vector_elt": "extractelement", "insert_vector_elt": "insertelement", "splat_vector": "splat",
}

// op is the name that an operation is shown by.
func (e *Expr) op() string {
	if conversion := e.Access().Conversion; conversion != "" && (e.Op == "load" || e.Op == "store") {
		return strings.TrimPrefix(conversion, "any") + e.Op
	}
	if e.Callee != "" {
		return "call @" + e.Callee
	}
	if isSplat(e) {
		return "splat"
	}
	return cmp.Or(shortOps[e.Op], dump.WithoutTypes(e.Op))
}

var casts = []string{
	"zext", "sext", "anyext", "trunc", "bitcast", "fpext", "fptrunc", "sitofp", "uitofp", "fptosi", "fptoui", "ptrtoint", "inttoptr",
	"fp_extend", "sint_to_fp", "uint_to_fp", "fp_to_sint", "fp_to_uint",
}

func (p *printer) operation(e *Expr) string {
	switch {
	case !p.shown[e]:
		return shorten(e.name())
	case p.hides(e):
		return p.operand(e.Operands[0])
	case isLiteral(e) && !isSplat(e):
		return shorten(literal(e))
	}
	operands := p.list(p.operandsOf(e), p.operand)
	isAccess := e.Op == "load" || e.Op == "store"
	if isAccess && p.showsPlace(e) {
		operands = words.Join(", ", operands, e.place())
	}
	if isAccess && e.place() == "got" {
		operands = "got " + operands
	}
	var typ, flags, suffix string
	switch {
	case slices.Contains(casts, e.op()):
		suffix = "to " + e.Type
	case isAccess:
		typ = e.Access().Type
		if e.Op == "store" && e.Access().Conversion == "" && len(e.Operands) > 0 {
			typ = cmp.Or(e.Operands[0].typ, typ) // a memory operand has only a size
		}
		if e.Access().Loads && e.Access().Conversion != "" && p.detail == withTypes {
			suffix = "to " + e.Type
		}
	case p.detail == withTypes && e.Type != "ch":
		typ = e.Type
	}
	if p.detail == withFlags {
		flags = strings.Join(e.Flags, " ")
		if align := e.Access().Align; align > 0 {
			operands += ", align " + strconv.Itoa(align)
		}
	}
	text := "(" + words.Join(" ", e.op(), flags, e.Predicate, typ, shorten(e.Detail), operands, suffix) + ")"
	if e.Result > 0 && p.readers[e] == 1 {
		text += ":" + strconv.Itoa(e.Result)
	}
	return text
}

// hides holds for a node that is shown as its operand: a wrapper, a cast between vectors in a
// graph, or the truncation of a register to the value that it holds.
func (p *printer) hides(e *Expr) bool {
	if p.detail != plain || len(e.Operands) == 0 || !isNodeID(e.id) {
		return false
	}
	operand := e.Operands[0]
	return isWrapper(e) || isRegisterCast(e) && dump.IsVector(e.Type) && dump.IsVector(operand.typ) || e.Op == "truncate" && e.Name == operand.Name
}

func isRegisterCast(e *Expr) bool {
	return e.Op == "bitcast" || strings.HasSuffix(e.Op, "REG_CAST") || strings.HasSuffix(e.Op, "NVCAST")
}

// isWrapper holds for a node that only tells LLVM something about its operand.
func isWrapper(e *Expr) bool {
	return strings.HasPrefix(e.Op, "Assert") || strings.Contains(e.Op, "ISD::Wrapper")
}

func isBuildVector(e *Expr) bool { return strings.EqualFold(e.Op, "build_vector") }

func isSplat(e *Expr) bool {
	return isBuildVector(e) && len(e.Operands) > 0 && !slices.ContainsFunc(e.Operands, func(o *Expr) bool { return o.name() != e.Operands[0].name() })
}

// isLiteral holds for a vector of constants.
func isLiteral(e *Expr) bool {
	return e.Instruction != nil && (isBuildVector(e) || e.Op == "splat_vector") && !slices.ContainsFunc(e.Operands, func(o *Expr) bool { return !o.Constant })
}

func literal(e *Expr) string {
	if e.Op == "splat_vector" && len(e.Operands) == 1 {
		return "(splat " + e.Operands[0].Name + ")"
	}
	var elements []string
	for _, operand := range e.Operands {
		elements = append(elements, strings.NewReplacer("undef", "u", "poison", "u").Replace(operand.Name))
	}
	return "<" + strings.Join(elements, ",") + ">"
}

// shorten cuts a long vector of constants after an element.
func shorten(text string) string {
	const longest = 48
	if len(text) <= longest || !strings.HasSuffix(text, ">") {
		return text
	}
	return text[:strings.LastIndexByte(text[:longest], ',')+1] + "…>"
}

// ShortName is a function of LLVM without its class: reduceLoadWidth.
func ShortName(by trace.Code) string {
	name, _, _ := strings.Cut(by.Function, "<")
	return name[strings.LastIndexByte(name, ':')+1:]
}
