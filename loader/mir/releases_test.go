package mir

import (
	"slices"
	"testing"

	"foldstep/engine/mir"
	"foldstep/engine/source"
	"foldstep/engine/target"
)

func instrsOf(t *testing.T, triple, text string) []*mir.Instr {
	t.Helper()
	m, err := Open(&source.Document{Name: "f.mir", Text: text, Settings: target.Settings{Triple: triple}})
	if err != nil {
		t.Fatal(err)
	}
	fn, err := m.Parse(m.Functions()[0].Name)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(fn.Instrs())
}

func TestInlineAssemblyInEverySpelling(t *testing.T) {
	for _, operands := range []string{
		`&"vid.v $0; nop", 17 /* sideeffect maystore attdialect */, 10 /* regdef:VRNoV0 */, def %1:vr, 12 /* clobber */, implicit-def $x5`,
		`&"vid.v $0; nop", sideeffect maystore attdialect, regdef:VRNoV0, def %1:vr, clobber, implicit-def $x5`,
		`&"vid.v $0; nop" [sideeffect] [maystore] [attdialect], $0:[regdef:VRNoV0], def %1:vr, $1:[clobber], implicit-def $x5`,
	} {
		in := instrsOf(t, "riscv64", "bb.0:\n  INLINEASM "+operands+"\n")[0]
		result := slices.IndexFunc(in.Operands, func(op mir.Operand) bool { return op.Reg.Virtual() })
		class := in.Assembly.Classes[result]
		if in.Assembly.Text != "vid.v $0; nop" || !in.Is(target.MayStore) || in.Is(target.MayLoad) ||
			len(in.Assembly.Classes) != 1 || class == nil || class.Name != "vrnov0" {
			t.Errorf("%s is read as %+v", operands, in.Assembly)
		}
	}
}

func TestOpcodesOfOtherReleasesFitTheirDescriptors(t *testing.T) {
	for _, in := range instrsOf(t, "x86_64", `bb.0:
  $xmm0 = VPINSRDrr $xmm0, $eax, 1
  $xmm1 = VEXTRACTF32x4Zrrkz $k1, $zmm0, 1
  %0:gr64 = SUBREG_TO_REG $eax, %subreg.sub_32bit
`) {
		if mismatch := in.OperandMismatch(); mismatch != "" {
			t.Errorf("%s %s", in, mismatch)
		}
	}
}

func TestCallSitesAsLLVMWritesThem(t *testing.T) {
	in := instrsOf(t, "", `---
name: f
callSites:
  - { bb: 0, offset: 0, fwdArgRegs: 
      - { arg: 0, reg: '$x10' } }
tracksRegLiveness: true
body: |
  bb.0:
    PseudoRET
...
`)[0]
	if fn := in.Block.Function; !fn.TracksLiveness || fn.Subtarget.Arch() != target.RISCV {
		t.Errorf("got liveness %v on %q", fn.TracksLiveness, fn.Subtarget.Triple)
	}
}
