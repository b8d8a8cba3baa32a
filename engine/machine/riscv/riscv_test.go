package riscv

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/machine"
	"foldstep/engine/machine/machinetest"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

var small = Hart{XLEN: 64, VLEN: 128}

func function(t testing.TB, body string) *mir.Function {
	return machinetest.Function(t, target.Settings{Triple: "riscv64"}, "", body)
}

// prepared returns a machine whose registers hold values that are easy to follow.
func prepared(f *mir.Function) *run.Machine {
	m := run.New(small.Target(), f, machine.NewState(1), nil)
	m.SetRegister("$x10", machine.Values(64, 3))
	m.SetRegister("$v0", machine.Values(64, 0b0101, 0))
	m.SetRegister("$v8", machine.Values(32, 1, 2, 3, 4))
	m.SetRegister("$v9", machine.Values(32, 10, 20, 30, 40))
	m.SetRegister("$v10", machine.Values(32, 0x7fffffff, 0, 0, 0))
	return m
}

func TestResults(t *testing.T) {
	const inserted = ", implicit $vl, implicit $vtype"
	for _, c := range []struct{ name, body, want string }{
		{"undisturbed", "%r:vr = PseudoVADD_VV_M1_MASK $v9, $v8, $v8, $v0, $x10, 5, 0", "i32: 2 20 6 40"},
		{"tail agnostic", "%r:vr = PseudoVADD_VV_M1_MASK $v9, $v8, $v8, $v0, $x10, 5, 1", "i32: 2 20 6 ?"},
		{"mask agnostic", "%r:vr = PseudoVADD_VV_M1_MASK $v9, $v8, $v8, $v0, $x10, 5, 2", "i32: 2 ? 6 40"},
		{"no passthru", "%r:vr = PseudoVADD_VI_M1 $noreg, $v8, -1, 2, 5, 0", "i32: 0 1 ? ?"},
		{"a fractional group's tail is the whole register", "%r:vr = PseudoVID_V_MF2 $v9, -1, 5, 0", "i32: 0 1 30 40"},
		{"a group", "%r:vrm2 = PseudoVADD_VX_M2 $noreg, $v8m2, $x10, 6, 5, 3", "i32: 4 5 6 7 13 23 ? ?"},
		{"an empty reduction keeps its passthru", "%r:vr = PseudoVREDSUM_VS_M1_E32 $v9, $v8, $v8, 0, 5, 1", "i32: 10 ? ? ?"},
		{"an undefined mask bit", "%m:vmv0 = PseudoVMSET_M_B32 2, 0\n%r:vr = PseudoVMERGE_VVM_M1 $noreg, $v8, $v9, %m, 4, 5", "i32: 10 20 ? ?"},
		{"the certain bits of a mask", "%m:vr = PseudoVMSGT_VI_M1 $v8, 2, 4, 5\n%x:gpr = PseudoVMV_X_S %m, 3\n%r:gpr = ANDI %x, 15", "i64: 12"},
		{"vtype overrules the pseudo", "$x0 = PseudoVSETIVLI 2, 16\n%r:vr = PseudoVMV_V_I_M1 $v9, 7, 3, 5, 1" + inserted, "i32: 7 7 30 40"},
		{"a vl of 0", "$x0 = PseudoVSETIVLI 0, 208\n%r:vr = PseudoVMV_V_I_M1 $v9, 7, $noreg, 5, 1" + inserted, "i32: 10 20 30 40"},
		{"vl is kept at the same ratio", "$x0 = PseudoVSETIVLI 3, 16\n$x0 = PseudoVSETVLIX0X0 $x0, 15\n%r:gpr = PseudoReadVL", "i64: 3"},
		{"vl is lost at another", "$x0 = PseudoVSETIVLI 3, 16\n$x0 = PseudoVSETVLIX0X0 $x0, 8\n%r:gpr = PseudoReadVL", "i64: ?"},
		{"a tuple is spilled", "PseudoVSPILL2_M1 $v8_v9, $x2\n%t:vrn2m1 = PseudoVRELOAD2_M1 $x2\n%u:vr = COPY %t.sub_vrm1_1\n%r:gpr = PseudoVMV_X_S %u, 5", "i64: 10"},
		{"an address in two parts", "%h:gpr = LUI target-flags(riscv-hi) @g + 2100\n%a:gpr = ADDI %h, target-flags(riscv-lo) @g + 2100\n%b:gpr = PseudoLLA @g\n%r:gpr = SUB %a, %b", "i64: 2100"},
		{"not covered", "%a:vr = PseudoVCLMUL_VV_M1 $noreg, $v8, $v8, 4, 6, 0\n%r:vr = PseudoVMERGE_VVM_M1 $noreg, $v8, %a, $v0, 4, 5", "i32: # 2 # 4"},
	} {
		m := prepared(function(t, c.body))
		if halt := m.RunFunction(); halt != nil || m.Register("%r").String() != c.want {
			t.Errorf("%s: got %s and halt %v, want %s", c.name, m.Register("%r"), halt, c.want)
		}
	}
}

func TestLanesRememberTheirRole(t *testing.T) {
	m := prepared(function(t, "%r:vr = PseudoVADD_VV_M1_MASK $v9, $v8, $v8, $v0, $x10, 5, 1"))
	m.Enter(m.Function.Blocks[0], nil)
	layout := m.Step().Layout
	var roles []machine.Role
	for _, lane := range m.Register("%r").Lanes {
		roles = append(roles, lane.Role)
	}
	if want := []machine.Role{machine.Active, machine.MaskedOff, machine.Active, machine.Tail}; !slices.Equal(roles, want) {
		t.Errorf("roles are %v, want %v", roles, want)
	}
	if got, want := fmt.Sprint(layout), "{32 4 3 i1: 1 0 1 0 e32 m1 ta mu}"; got != want {
		t.Errorf("layout is %s, want %s", got, want)
	}
}

func TestOnlyObservedFlagsAreSticky(t *testing.T) {
	for body, want := range map[string]string{
		"%r:vr = PseudoVSADD_VV_M1 $noreg, $v10, $v8, 4, 5, 3, implicit-def $vxsat":      "$vxsat 1 1",
		"%r:vr = PseudoVSADD_VV_M1 $noreg, $v10, $v8, 4, 5, 3, implicit-def dead $vxsat": "$vxsat 1 0",
		"%r:vr = PseudoVFDIV_VV_M1_E32 $noreg, $v8, $v10, 0, 2, 5, 3":                    "$fflags 8 8",
		"%r:vr = nofpexcept PseudoVFDIV_VV_M1_E32 $noreg, $v8, $v10, 0, 2, 5, 3":         "$fflags 8 0",
		"%r:vr = PseudoVFDIV_VV_M1_E32_MASK $noreg, $v8, $v10, $v0, 0, 2, 5, 3":          "$fflags 0 0",
	} {
		m := prepared(function(t, body))
		machinetest.Finish(t, m.RunFunction())
		name := strings.Fields(want)[0]
		if got := fmt.Sprint(name, " ", m.Register(name).Lane(0).Bits, m.State.Sticky[name].Bits); got != want {
			t.Errorf("%s: the register and the sticky flags are %q, want %q", body, got, want)
		}
	}
}

func TestAnyVLEN(t *testing.T) {
	f := function(t, "%i:vrm2 = PseudoVID_V_M2 $noreg, -1, 5, 3\n%s:vr = PseudoVREDMAXU_VS_M2_E32 $noreg, %i, %i.sub_vrm1_0, -1, 5, 1\n%r:gpr = PseudoVMV_X_S %s, 5")
	for vlen := 32; vlen <= 65536; vlen *= 2 {
		m := run.New(Hart{XLEN: 64, VLEN: vlen}.Target(), f, machine.NewState(1), nil)
		if halt := m.RunFunction(); halt != nil || m.Register("%r").Lane(0) != machine.Of(uint64(vlen/16-1)) {
			t.Errorf("at VLEN %d the last index is %s, with halt %v", vlen, m.Register("%r"), halt)
		}
	}
}

func TestNonsenseEndsCleanly(t *testing.T) {
	machinetest.Nonsense(t, function(t, "%wide:vrm8 = IMPLICIT_DEF"), Covers, []*run.Target{small.Target(), Hart{XLEN: 32, VLEN: 32}.Target(), Hart{XLEN: 32, VLEN: 64}.Target()},
		"$x10", "$v8", "$v8", "$v8m4", "$v8_v9_v10", "$f10_h", "$noreg", "%wide", "%classless", "$ssp")
}
