package loops

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"foldstep/engine/ir"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Unit is what one compilation of a file left.
type Unit struct {
	File      string
	Functions []Function
	Debug     ir.DebugInfo
	// Remarks are those of RemarkPasses, by function. One that is inlined everywhere has remarks and no code.
	Remarks map[string][]trace.Remark
	// Optimised is set if the optimiser ran in this compilation, as it does in clang and does not in llc.
	Optimised bool
}

// Function is a function that has code.
type Function struct {
	IR        *ir.Function // as the back end gets it
	Assembly  []*Block
	Subtarget *target.Subtarget
}

// function is a Function with its loops found.
type function struct {
	*Unit
	Function
	set     *isa
	nest    *ir.Cycles
	codeOf  map[*ir.Cycle]machineCode
	remarks []trace.Remark
	reports []Report

	liveness *liveness // of the whole function; nil until a loop needs it
}

// Read lists the loops of a compilation in the order of the source.
func Read(u *Unit) []Loop {
	var all []Loop
	for _, compiled := range u.Functions {
		f := &function{Unit: u, Function: compiled, set: isaOf(compiled.Subtarget), nest: compiled.IR.Cycles(), remarks: u.Remarks[compiled.IR.Name]}
		f.reports = Reports(f.remarks)
		all = append(all, f.loops()...)
	}
	all = append(all, u.removedLoops(all)...)
	for i := range all {
		all[i].Unit = u.File
	}
	slices.SortStableFunc(all, InSourceOrder)
	return all
}

// InSourceOrder compares loops by their statements, and copies by the functions and calls that they are in.
func InSourceOrder(a, b Loop) int {
	return cmp.Or(comparePlaces(a.Place, b.Place), cmp.Compare(a.Function, b.Function), comparePlaces(a.InlinedAt, b.InlinedAt), cmp.Compare(a.Target, b.Target))
}

func comparePlaces(a, b Place) int {
	return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
}

func (f *function) loops() (found []Loop) {
	var generated []machineCode
	f.codeOf, generated = assignBlocks(f.IR, f.nest, f.Assembly)
	for _, family := range f.families() {
		found = append(found, f.describe(family))
	}
	for _, code := range generated {
		found = append(found, f.describeGenerated(code))
	}
	return found
}

func (f *function) describe(family *family) Loop {
	l := family.main
	code := f.codeOf[l]
	loop := Loop{Function: f.IR.Name, Target: targetName(f.Subtarget), Depth: l.Depth(), Headers: code.headers(), Code: code.instructions()}
	loop.locate(family.statement)
	for _, b := range l.Own() {
		loop.Blocks = append(loop.Blocks, b.BareName())
	}
	loop.Hardware = hardwareEnd(loop.Code) != ""
	loop.Verdict = f.verdict(l, loop.Place)

	shape := f.shapeOf(l, loop.Verdict, loop.Place)
	loop.Width, loop.Interleave, loop.Unroll = shape.width, ifSeveral(shape.interleave), ifSeveral(shape.unroll)
	loop.Cost = f.set.cost(code, shape.elements(), shape.width.Lanes)
	if loop.IsVector() {
		loop.Width.LMUL = largestLMUL(loop.Code)
		loop.Tail = f.tailOf(family, &loop)
	} else {
		loop.Packed = l.HasVectors()
	}
	switch loop.Verdict {
	case Vectorised:
		loop.Checks = checksBefore(l)
	case Scalar:
		loop.Obstacles = f.obstacles(l, loop.Place)
	}
	if loop.Cost.Spills+loop.Cost.Reloads > 0 {
		loop.Pressure = f.pressure(l, &loop)
	}
	for _, companion := range family.companions {
		loop.Companions = append(loop.Companions, f.describeCompanion(companion, &loop))
	}
	return loop
}

func ifSeveral(n int) int {
	if n > 1 {
		return n
	}
	return 0
}

// locate fills in where the loop's statement stands.
func (l *Loop) locate(statement ir.Location) {
	l.Within = Demangled(l.Function)
	if len(statement) == 0 {
		return
	}
	l.Place, l.Within = framePlace(statement[0]), cmp.Or(statement[0].Function, l.Within)
	if len(statement) > 1 {
		l.InlinedAt = framePlace(statement[len(statement)-1])
	}
}

func (f *function) verdict(l *ir.Cycle, statement Place) Verdict {
	switch {
	case isVectorBody(l) && l.HasVectors():
		return Vectorised
	case len(l.Inner) > 0:
		return Outer
	case f.isWrittenWithVectors(l, statement):
		return ByHand
	}
	return Scalar
}

// isWrittenWithVectors tells the source's vectors from those that the SLP vectoriser makes after the loop vectoriser has run.
func (f *function) isWrittenWithVectors(l *ir.Cycle, statement Place) bool {
	if !l.HasVectors() && l.FindIntrinsic("riscv.v") == nil {
		return false
	}
	unoptimised := !f.Optimised || ir.Has(f.IR.Attributes, "optnone")
	return unoptimised || l.Find(IsTargetVectorIntrinsic) != nil || slices.ContainsFunc(f.reportsAt(statement), Report.MeetsVectors)
}

// IsTargetVectorIntrinsic reports whether an instruction is one that only a source with a target's intrinsics has before the back end.
func IsTargetVectorIntrinsic(in *ir.Instr) bool {
	family, name, _ := strings.Cut(in.Intrinsic(), ".")
	isTargets := slices.Contains([]string{"x86", "arm", "aarch64", "riscv", "ppc", "wasm", "loongarch", "s390"}, family)
	return isTargets && (in.UsesVectors() || family == "riscv" && strings.HasPrefix(name, "v"))
}

func (f *function) describeCompanion(l *ir.Cycle, main *Loop) Companion {
	c := Companion{Role: UnrollRemainder, Headers: f.codeOf[l].headers()}
	verdict := Scalar
	switch {
	case RemainderDepth(l) > 0 && !f.wasVectorised(l) && !isVectorBody(l):
	case isVectorBody(l):
		c.Role, verdict = VectorEpilogue, Vectorised
	case main.Tail == TailRemainder || main.Tail == TailEpilogue || main.Verdict != Vectorised:
		c.Role = ScalarRemainder
	default:
		c.Role = ScalarFallback
	}
	shape := f.shapeOf(l, verdict, main.Place)
	c.Cost = f.set.cost(f.codeOf[l], shape.elements(), shape.width.Lanes)
	return c
}

func (f *function) describeGenerated(code machineCode) Loop {
	loop := Loop{Function: f.IR.Name, Target: targetName(f.Subtarget), Depth: code[0].Depth, Verdict: Generated, Headers: code.headers(), Code: code.instructions()}
	loop.Within, loop.Place = Demangled(loop.Function), Place{File: f.File}
	if i := slices.IndexFunc(loop.Code, func(in Instruction) bool { return in.Place.Line > 0 }); i >= 0 {
		loop.Place = loop.Code[i].Place
	}
	loop.Hardware = hardwareEnd(loop.Code) != ""
	loop.Cost = f.set.cost(code, 1, 0)
	return loop
}

func (f *function) reportsAt(statement Place) []Report {
	return slices.DeleteFunc(slices.Clone(f.reports), func(r Report) bool { return !placeOf(r.Conclusion()).same(statement) })
}

func (f *function) locationOf(in *ir.Instr) ir.Location { return f.Debug.Location(in.Metadata["dbg"]) }

func (f *function) placeOf(in *ir.Instr) Place {
	if location := f.locationOf(in); len(location) > 0 {
		return framePlace(location[0])
	}
	return Place{}
}

func framePlace(frame ir.Frame) Place { return Place{frame.File, frame.Line, frame.Column} }

// targetName tells builds for different processors apart: "riscv64 sifive-x280".
func targetName(s *target.Subtarget) string {
	arch, _, _ := strings.Cut(s.Triple, "-")
	return strings.TrimSpace(arch + " " + cmp.Or(s.Attributes["target-cpu"], s.CPU))
}

// Demangled is a symbol's name in the source, without parameters.
func Demangled(symbol string) string {
	const log2LongestName = 10
	return demangle.Filter(symbol, demangle.LLVMStyle, demangle.MaxLength(log2LongestName), demangle.NoParams, demangle.NoTemplateParams)
}
