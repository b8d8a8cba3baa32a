package dump_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foldstep/engine/dump"
	"foldstep/engine/dump/dumptest"
	"foldstep/engine/seeded"
	"foldstep/engine/trace"
)

func summary(in dump.Instruction) string {
	var operands []string
	for _, operand := range in.Operands {
		if !operand.Implicit {
			operands = append(operands, operand.Text)
		}
	}
	parts := []string{in.Op, in.Type, strings.Join(in.Flags, " "), in.Predicate, in.Callee, strings.Join(operands, ", ")}
	if a := in.Access(); a.Loads || a.Stores {
		parts = append(parts, fmt.Sprint(a.Conversion, " ", a.Type, " at ", a.Place, " align ", a.Align))
	}
	return strings.Join(parts, "|")
}

const graphInputs = "t0: ch = EntryToken\nt1: i64,ch = CopyFromReg t0, Register:i64 %0\n"

var samples = map[trace.Form]map[string]string{
	trace.IR: {
		"%a = add nuw nsw i32 %x, -1":                                                    "add|i32|nuw nsw|||%x, -1",
		"%c = icmp samesign ult <4 x i8> %x, splat (i8 7)":                               "icmp|<4 x i8>|samesign|ult||%x, splat 7",
		"%w = zext nneg i8 %0 to i64":                                                    "zext|i64|nneg|||%0",
		"%v = load atomic volatile i16, ptr %p acquire, align 2, !range":                 "load|i16|atomic volatile|||%p| i16 at %p align 2",
		"store float 0x3FD7AE1480000000, ptr @g, align 4":                                "store|float||||0.37, @g| float at @g align 4",
		"%r = call noundef range(i32 0, 9) i32 @f(ptr align 4 %p, i32 signext 3)":        "call|i32|||f|%p, 3",
		"%m = call fast float @llvm.fmuladd.f32(float %a, float %b, float 5.000000e-01)": "llvm.fmuladd.f32|float|fast|||%a, %b, 0.5",
		"%g = getelementptr inbounds %struct.s, ptr %p, i64 %i, i32 1":                   "getelementptr|ptr|inbounds|||%p, %i, 1",
		"%i = phi i64 [ 0, %entry ], [ %next, %loop ]":                                   "phi|i64||||0, %next",
		`%r = select i1 %c, i8 %"x, y", i8 0`:                                            `select|i8||||%c, %"x, y", 0`,
	},
	trace.DAG: {
		"t2: i64 = shl nuw nsw t1, Constant:i8<2>":                                                   "shl|i64|nuw nsw|||t1, 2",
		"t2: i1 = setcc t1, Constant:i64<9>, setgt:ch":                                               "setcc|i1||gt||t1, 9",
		"t2: i32,ch = load<(load (s8) from %ir.p + 3, basealign 8), zext from i8> t0, t1, undef:i64": "load|i32||||t0, t1, undef|zext i8 at %p+3 align 1",
		"t2: i64 = add t1, GlobalAddress:i64<ptr @table> + 8":                                        "add|i64||||t1, @table+8",
		"t2: i64 = X86ISD::CMOV t1, Constant:i64<5>, TargetConstant:i8<12>, t1":                      "X86ISD::CMOV|i64||l||t1, 5, t1",
	},
	trace.MIR: {
		"%5:gr32 = nsw ADD32rm %1:gr32(tied-def 0), killed $rdi, 1, $noreg, 4, $noreg, implicit-def dead $eflags :: (load (s32) from %ir.p, align 2)": "ADD32rm||nsw|||%1, $rdi, 1, 4| s32 at %p align 2",
		"$r0 = t2ADDri killed $r0, 1, 12 /* CC::gt */, $cpsr, $noreg":                                                                                 "t2ADDri|||gt||$r0, 1, $cpsr",
		"$r0 = t2MOVi 7, 1, killed $cpsr, $noreg":                                                                                                     "t2MOVi|||ne||7, $cpsr",
		"JCC_1 %bb.2, 5, implicit $eflags":                                                                                                            "JCC_1|||ne||%bb.2",
		"PseudoCALL target-flags(riscv-call) @g, <regmask $x1 $x8>, implicit-def $x10":                                                                "PseudoCALL||calls||g|@g",
	},
}

func lineOf(t testing.TB, form trace.Form, text string) *trace.Line {
	if form == trace.DAG {
		return dumptest.Graph(graphInputs + text).Lines[2]
	}
	return dumptest.Code(t, form, text).Lines[0]
}

func TestInstructionsAreTakenApart(t *testing.T) {
	for form, cases := range samples {
		for text, want := range cases {
			if got := summary(dump.Read(form, lineOf(t, form, text))); got != want {
				t.Errorf("%s\n got %s\nwant %s", text, got, want)
			}
		}
	}
}

// Other releases and targets print what we have never seen.
func TestADamagedLineIsStillRead(t *testing.T) {
	var lines []*trace.Line
	for form, cases := range samples {
		for text := range cases {
			lines = append(lines, lineOf(t, form, text))
		}
	}
	slices.SortFunc(lines, func(a, b *trace.Line) int { return strings.Compare(a.Text, b.Text) })
	seeded.Check(t, func(t *rapid.T) {
		for _, whole := range lines {
			line := *whole
			from := rapid.IntRange(0, len(line.Text)).Draw(t, "from")
			to := rapid.IntRange(from, len(line.Text)).Draw(t, "to")
			line.Text = line.Text[:from] + rapid.StringMatching(`[ ,<>()\[\]":%@]{0,3}`).Draw(t, "noise") + line.Text[to:]
			for form := range samples {
				if in := dump.Read(form, &line); in.Op == "" {
					t.Fatalf("%q has lost its opcode", line.Text)
				}
			}
		}
	})
}

func TestAReaderFindsItsWritersThroughOverlappingRegisters(t *testing.T) {
	for name, c := range map[string]struct{ code, want string }{
		"x86":     {"$eax = FIRST 1\n$ecx = OTHER 2\n$edx = READ $al", "FIRST"},
		"AArch64": {"$x8 = FIRST 1\n$d1 = SECOND 1\n$s2 = OTHER 1\n$w0 = READ $w8, $s1", "FIRST SECOND"},
		"ARM":     {"$q0 = FIRST 14, $noreg\n$d3 = OTHER 1\n$r0 = READ $s3", "FIRST"},
		"RISC-V":  {"$v8m2 = FIRST 1\n$f9_f = SECOND 1\n$f8_f = OTHER 1\n$x10 = READ $v9, $f9_d", "FIRST SECOND"},
		"copies":  {"%1 = FIRST 1\n%2 = COPY %1\n%3 = READ %2.sub_8bit", "FIRST"},
		"a join":  {"successors: %bb.1, %bb.2\n$eax = FIRST 1\nbb.1:\nsuccessors: %bb.2\n$eax = SECOND 1\nbb.2:\n$ecx = READ $eax", "FIRST SECOND"},
	} {
		code := dump.NewDraft(dumptest.Code(t, trace.MIR, "bb.0:\n"+c.code)).Listing()
		var got []string
		for _, line := range dump.NewDataflow(dump.NewFlow(*code), dump.Reader{}).Producers(code.Lines[len(code.Lines)-1]) {
			got = append(got, line.Opcode)
		}
		slices.Sort(got)
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAConstantInTheAssemblyBelongsToItsReader(t *testing.T) {
	machine := dumptest.Code(t, trace.MIR, "bb.0:\n$x11 = MUL $x10, $x10 ; 3\n$x12 = LUI 24\n$x10 = ADD $x11, $x12 ; 4\nPseudoTwo ; 5")
	printed := dumptest.Code(t, trace.Assembly, "# %bb.0:\nmul a1, a0, a0 ; 3\nlui a2, 24 ; 3\nadd a0, a1, a2 ; 4\none ; 5\ntwo ; 5")
	var got []int
	for _, line := range dump.NewDraft(machine).LendOrigins(printed).Lines[1:] {
		got = append(got, line.Origin.Line)
	}
	if want := []int{3, 4, 4, 5, 5}; !slices.Equal(got, want) {
		t.Errorf("got the lines %v, want %v", got, want)
	}
}
