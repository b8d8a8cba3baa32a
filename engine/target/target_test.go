package target

import (
	"slices"
	"testing"
)

func TestEveryOpcodeDecodes(t *testing.T) {
	for _, table := range tables {
		for _, name := range table.OpcodeNames() {
			o := table.Opcode(name)
			if o == nil || o.Name != name || o.Results > len(o.Operands) {
				t.Fatalf("%s decodes to %+v", name, o)
			}
			if v := o.Vector; v != nil {
				if v.SEW < 0 || max(v.SEW, v.Policy) >= len(o.Operands) {
					t.Errorf("%s has operands out of range: %+v", name, v)
				}
				if v.Masked != "" && table.Opcode(v.Masked).Vector.Unmasked != name {
					t.Errorf("%s is not the partner of its partner", name)
				}
			}
		}
	}
}

func TestUnknownNames(t *testing.T) {
	for _, table := range []*Table{For(ARM), For(Other)} {
		for _, name := range []string{"", "MVE_VADD", "zzz", "tB\t1", "\n"} {
			_, isReg := table.Reg(name)
			_, isMask := table.Preserved(name)
			if table.Opcode(name) != nil || table.Class(name) != nil || isReg || isMask {
				t.Errorf("%q was found", name)
			}
		}
	}
}

func TestVectorFacts(t *testing.T) {
	for name, want := range map[string]Vector{
		"PseudoVADD_VV_MF2":                {Base: "VADD_VV", LMUL: -1, Passthru: 1, Mask: -1, Rounding: -1, VL: 4, SEW: 5, Policy: 6, Masked: "PseudoVADD_VV_MF2_MASK"},
		"PseudoVFWADD_WV_M2_E32_MASK_TIED": {Base: "VFWADD_WV", LMUL: 1, Passthru: 1, Mask: 3, Rounding: 4, VL: 5, SEW: 6, Policy: 7, Widening: 1, UsesMaskPolicy: true, Unmasked: "PseudoVFWADD_WV_M2_E32_TIED"},
		"PseudoVMSBF_M_B8":                 {Base: "VMSBF_M", Passthru: -1, Mask: -1, Rounding: -1, VL: 2, SEW: 3, Policy: -1, DependsOnMask: true, WritesMask: true},
	} {
		if got := *For(RISCV).Opcode(name).Vector; got != want {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, want)
		}
	}
}

func TestMVEFacts(t *testing.T) {
	for name, want := range map[string]MVE{
		"MVE_VADDi32":     {Predicate: 3, Merging: true, TailPredicable: true, LaneBits: 32},
		"MVE_VADDVu16acc": {Predicate: 3, TailPredicable: true, Reduces: true, LaneBits: 16},
		"MVE_VMOVLs16bh":  {Predicate: 2, Merging: true, DoubleWidth: true, LaneBits: 32},
	} {
		if got := *For(ARM).Opcode(name).MVE; got != want {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, want)
		}
	}
}

func TestRegisters(t *testing.T) {
	arm := For(ARM)
	reg := func(name string) Reg { r, _ := arm.Reg(name); return r }
	if !arm.Overlap(reg("q1"), reg("s5")) || arm.Overlap(reg("q1"), reg("d1")) || arm.Overlap(0, 0) {
		t.Error("q1 should overlap s5 and not d1, and $noreg nothing")
	}
	if arm.OverlapLanes(reg("q0"), 0xc, reg("d1")) || !arm.OverlapLanes(reg("q0"), 0xc, reg("d0")) {
		t.Error("lanes 0xc of q0 should be d0")
	}
	if got := arm.RegName(arm.SubRegister(reg("q3"), "dsub_1")); got != "d7" {
		t.Errorf("the upper half of q3 is %s", got)
	}
	if kept, _ := arm.Preserved("csr_aapcs"); !slices.Contains(kept, reg("r4")) || slices.Contains(kept, reg("r0")) {
		t.Error("a call should keep r4 and not r0")
	}
}

func TestClasses(t *testing.T) {
	riscv := For(RISCV)
	class := riscv.Class
	for want, got := range map[string]*Class{
		"vrnov0":   riscv.CommonClass(class("vr"), class("vrnov0")),
		"vr":       riscv.WidestLegal(class("vmv0")),
		"vrm2nov0": riscv.WithSubRegister(class("vrm2"), "sub_vrm1_0", class("vrnov0")),
		"vrm2":     riscv.WithSubRegister(class("vrm2"), "sub_vrm1_1", class("vrnov0")),
		"none":     riscv.CommonClass(class("vmv0"), class("vrnov0")),
	} {
		if got != class(want) {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}

func TestSubtarget(t *testing.T) {
	for _, test := range []struct {
		settings   Settings
		attributes Attributes
		header     string
		vlen       [2]int
	}{
		{Settings{Triple: "riscv64", Features: []string{"+v"}}, nil, "rv64 +v", [2]int{128, 65536}},
		{Settings{Triple: "riscv32", Features: []string{"+zve32x"}}, nil, "rv32 +zve32x", [2]int{32, 65536}},
		{Settings{Triple: "riscv64"}, Attributes{"target-features": "+v", "vscale_range": "4,4"}, "rv64 +v", [2]int{256, 256}},
		{Settings{Triple: "riscv64", Features: []string{"-zve32x"}}, Attributes{"target-features": "+v"}, "rv64", [2]int{}},
		{Settings{Triple: "riscv64", CPU: "sifive-x280", Flags: []string{"-riscv-v-vector-bits-max=512"}}, Attributes{"vscale_range": "8,16"}, "rv64 +v", [2]int{512, 512}},
		{Settings{Triple: "thumbv8.1m.main-none-eabi", CPU: "cortex-m4"}, Attributes{"target-cpu": "cortex-m55"}, "thumbv8.1m.main +mve.fp", [2]int{}},
		{Settings{Triple: "aarch64-linux"}, nil, "aarch64", [2]int{}},
	} {
		sub := test.settings.Subtarget(test.attributes)
		if vlen := [2]int{sub.MinVLEN, sub.MaxVLEN}; sub.String() != test.header || vlen != test.vlen {
			t.Errorf("%+v with %v is %s, VLEN %v; want %s, VLEN %v", test.settings, test.attributes, sub, vlen, test.header, test.vlen)
		}
	}
}

func BenchmarkColdLookup(b *testing.B) {
	for b.Loop() {
		table := newTable(RISCV, riscvRecords)
		table.Opcode("PseudoVADD_VV_M1")
		table.Reg("x10")
		table.resolveFeatures("generic-rv64", "generic-rv64", []string{"+v"})
	}
}
