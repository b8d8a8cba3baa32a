package intrinsic

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"foldstep/engine/lazy"
	"foldstep/engine/machine"
)

// An armForm says which instruction an intrinsic is, with or without .predicated.
type armForm struct {
	// opcode is a name in which some parts depend on the call:
	//
	//	{w0}      the width of the elements of operand 0
	//	{r}       the width of the elements of the result
	//	{i0}      i or f, by the elements of operand 0
	//	{s2}      s if operand 2 is 0 and else u; f if operand 0 holds floats
	//	{2?a:b}   a if operand 2 is not 0, and else b
	//	{m2}      B, H, W or D, for the number of bits in operand 2
	opcode          string
	sources         []int // the operands of the call, in the order of the instruction's
	reversedResults bool
}

var placeholder = lazy.Regexp(`\{([wism]?)(\d)(?:\?(\w*):(\w*))?\}`)

// operandCount is how many operands a call must have.
func (f armForm) operandCount() int {
	highest := slices.Max(f.sources)
	for _, parts := range placeholder().FindAllStringSubmatch(f.opcode, -1) {
		highest = max(highest, int(parts[2][0]-'0'))
	}
	return highest + 1
}

func (c Call) opcodeName(template string) string {
	if len(c.Results) > 0 {
		template = strings.Replace(template, "{r}", strconv.Itoa(c.Results[0].Bits), 1)
	}
	name := placeholder().ReplaceAllStringFunc(template, func(text string) string {
		parts := placeholder().FindStringSubmatch(text)
		kind, operand := parts[1], int(parts[2][0]-'0')
		switch {
		case kind == "w":
			return strconv.Itoa(c.Operands[operand].Type.Bits)
		case kind == "m":
			return map[int]string{8: "B", 16: "H", 32: "W", 64: "D"}[c.integer(operand)]
		case kind == "i" && c.Operands[operand].Type.Use == machine.Float, kind == "s" && c.Operands[0].Type.Use == machine.Float:
			return "f"
		case kind == "i":
			return "i"
		case kind == "s" && c.integer(operand) == 0:
			return "s"
		case kind == "s":
			return "u"
		case c.integer(operand) != 0:
			return parts[3]
		}
		return parts[4]
	})
	for _, irregular := range irregularNames() {
		name = irregular.pattern.ReplaceAllString(name, irregular.name)
	}
	return name
}

// irregularNames mends the names that LLVM does not form as it does the others of their kind.
type irregularName struct {
	pattern *regexp.Regexp
	name    string
}

// irregularNames mends, in order, the names that LLVM does not form as it does the others of their kind.
var irregularNames = sync.OnceValue(func() []irregularName {
	return []irregularName{
		{regexp.MustCompile(`(VMIN|VMAX)f`), "${1}NMf"},
		{regexp.MustCompile(`(VABS|VNEG)i`), "${1}s"},
		{regexp.MustCompile(`UN(.*u\d)`), "N$1"},                         // U is for a signed input and an unsigned result
		{regexp.MustCompile(`_(VR?SHRN)([bt]h)[su](\d+)`), "_${1}i$3$2"}, // without saturation there is no sign
		{regexp.MustCompile(`(SHRUN)([bt]h)(s\d+)`), "$1$3$2"},
		{regexp.MustCompile(`VLDRBS8`), "VLDRBU8"}, // a load that does not extend counts as unsigned
		{regexp.MustCompile(`VLDRHS16`), "VLDRHU16"},
		{regexp.MustCompile(`VLDR([WD])S`), "VLDR${1}U"},
		{regexp.MustCompile(`(RB\w+_rq)_u`), "$1"}, // an offset in bytes is never scaled
	}
})

var armForms = sync.OnceValue(func() map[string]armForm {
	forms := map[string]armForm{}
	add := func(names, opcode string, sources ...int) {
		for name := range strings.FieldsSeq(names) {
			forms["mve."+name] = armForm{opcode: "MVE_" + opcode, sources: sources}
		}
	}

	// Lane by lane.
	add("add vadd", "VADD{i0}{w0}", 0, 1)
	add("sub vsub", "VSUB{i0}{w0}", 0, 1)
	add("mul vmul", "VMUL{i0}{w0}", 0, 1)
	add("fma", "VFMAf{w0}", 2, 0, 1)
	add("and", "VAND", 0, 1)
	add("bic", "VBIC", 0, 1)
	add("eor", "VEOR", 0, 1)
	add("orn", "VORN", 0, 1)
	add("orr", "VORR", 0, 1)
	add("mvn", "VMVN", 0)
	add("min", "VMIN{s2}{w0}", 0, 1)
	add("max", "VMAX{s2}{w0}", 0, 1)
	add("vminnm", "VMINNMf{w0}", 0, 1)
	add("vmaxnm", "VMAXNMf{w0}", 0, 1)
	add("abd vabd", "VABD{s2}{w0}", 0, 1)
	add("qadd", "VQADD{s2}{w0}", 0, 1)
	add("qsub", "VQSUB{s2}{w0}", 0, 1)
	add("hadd vhadd", "VHADD{s2}{w0}", 0, 1)
	add("rhadd vrhadd", "VRHADD{s2}{w0}", 0, 1)
	add("hsub vhsub", "VHSUB{s2}{w0}", 0, 1)
	add("mulh vmulh", "VMULH{s2}{w0}", 0, 1)
	add("rmulh vrmulh", "VRMULH{s2}{w0}", 0, 1)
	add("qdmulh vqdmulh", "VQDMULHi{w0}", 0, 1)
	add("qrdmulh vqrdmulh", "VQRDMULHi{w0}", 0, 1)
	add("abs", "VABS{i0}{w0}", 0)
	add("neg", "VNEG{i0}{w0}", 0)
	add("qabs", "VQABSs{w0}", 0)
	add("qneg", "VQNEGs{w0}", 0)
	add("cls vcls", "VCLSs{w0}", 0)
	add("clz", "VCLZs{w0}", 0)
	add("vmla.n", "VMLA_qr_i{w0}", 0, 1, 2)
	add("vmlas.n", "VMLAS_qr_i{w0}", 0, 1, 2)
	add("vqdmlah", "VQDMLAH_qrs{w0}", 0, 1, 2)
	add("vqrdmlah", "VQRDMLAH_qrs{w0}", 0, 1, 2)
	add("vqdmlash", "VQDMLASH_qrs{w0}", 0, 1, 2)
	add("vqrdmlash", "VQRDMLASH_qrs{w0}", 0, 1, 2)
	add("vbrsr", "VBRSR{w0}", 0, 1)

	// Shifts.
	add("shl.imm", "VSHL_immi{w0}", 0, 1)
	add("shr.imm", "VSHR_imm{s2}{w0}", 0, 1)
	add("vrshr.imm", "VRSHR_imm{s2}{w0}", 0, 1)
	add("vqshl.imm", "VQSHLimm{s2}{w0}", 0, 1)
	add("vshl.vector", "V{2?Q:}{3?R:}SHL_by_vec{s4}{w0}", 0, 1)
	add("vshl.scalar", "V{2?Q:}{3?R:}SHL_qr{s4}{w0}", 0, 1)
	add("vsli", "VSLIimm{w0}", 0, 1, 2)
	add("vsri", "VSRIimm{w0}", 0, 1, 2)

	// Changes of width.
	add("vmull mull.int", "VMULL{3?T:B}{s2}{w0}", 0, 1)
	add("vqmovn", "VQMOV{2?U:}N{s3}{w1}{4?t:b}h", 0, 1)
	add("vmovn", "VMOVNi{w1}{2?t:b}h", 0, 1)
	add("vshrn", "V{3?Q:}{4?R:}SHR{5?U:}N{7?t:b}h{s6}{w1}", 0, 1, 2)

	// Sequences.
	add("vidup", "VIDUPu{r}", 0, 1)
	add("vddup", "VDDUPu{r}", 0, 1)

	// Reductions.
	add("addv", "VADDV{s1}{w0}no_acc", 0)
	add("addlv", "VADDLV{s1}32no_acc", 0)
	add("minv", "VMINV{s2}{w1}", 0, 1)
	add("maxv", "VMAXV{s2}{w1}", 0, 1)
	add("minnmv", "VMINNMVf{w1}", 0, 1)
	add("maxnmv", "VMAXNMVf{w1}", 0, 1)
	add("vabav", "VABAV{s0}{w2}", 1, 2, 3)
	add("vmldava", "VML{1?S:A}DAVa{2?x:}{s0}{w4}", 3, 4, 5)
	add("vmlldava", "VML{1?S:A}LDAVa{2?x:}{s0}{w5}", 3, 4, 5, 6)
	add("vrmlldavha", "VRML{1?S:A}LDAVHa{2?x:}{s0}32", 3, 4, 5, 6)

	// Gathers and scatters.
	add("vldr.gather.offset", "VLDR{m2}{4?U:S}{w1}_rq{3?:_u}", 0, 1)
	add("vstr.scatter.offset", "VSTR{m3}{w1}_rq{4?:_u}", 2, 0, 1)
	add("vldr.gather.base", "VLDRWU{w0}_qi", 0, 1)
	add("vstr.scatter.base", "VSTRW{w0}_qi", 2, 0, 1)
	add("vstr.scatter.base.wb", "VSTRW{w0}_qi_pre", 2, 0, 1)
	forms["mve.vldr.gather.base.wb"] = armForm{opcode: "MVE_VLDRWU{w0}_qi_pre", sources: []int{0, 1}, reversedResults: true}

	// The scalar DSP instructions.
	for _, name := range []string{"qadd", "qsub", "smuad", "smuadx", "smusd", "smusdx"} {
		forms[name] = armForm{opcode: "t2" + strings.ToUpper(name), sources: []int{0, 1}}
	}
	for _, name := range []string{"smlad", "smladx", "smlsd", "smlsdx", "smlabb", "smlabt", "smlatb", "smlatt"} {
		forms[name] = armForm{opcode: "t2" + strings.ToUpper(name), sources: []int{0, 1, 2}}
	}
	return forms
})
