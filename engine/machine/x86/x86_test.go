package x86

import (
	"fmt"
	"slices"
	"testing"

	"foldstep/engine/machine"
	"foldstep/engine/machine/machinetest"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
)

func function(t testing.TB, body string) *mir.Function {
	return machinetest.Function(t, settings, "", body)
}

// prepared returns a machine whose registers hold values that are easy to follow.
func prepared(f *mir.Function) *run.Machine {
	m := run.New(hooks, f, machine.NewState(1), nil)
	m.SetRegister("$rax", machine.Values(64, 1<<32|0x0102))
	m.SetRegister("$k1", machine.Values(64, 0b0101))
	m.SetRegister("$ymm0", machine.Values(32, 1, 2, 3, 4, 5, 6, 7, 8))
	m.SetRegister("$xmm1", machine.Values(32, 10, 20, 30, 40))
	return m
}

func TestResults(t *testing.T) {
	for _, c := range []struct{ name, body, register, want string }{
		{"merging", "%r:vr128x = VPADDDZ128rrk $xmm1, $k1, $xmm0, $xmm0", "%r", "i32: 2 20 6 40"},
		{"zeroing", "%r:vr128x = VPADDDZ128rrkz $k1, $xmm0, $xmm0", "%r", "i32: 2 0 6 0"},
		{"VEX clears the upper half", "$xmm0 = VPADDDrr $xmm0, $xmm1", "$ymm0", "i32: 11 22 33 44 0 0 0 0"},
		{"so does vzeroupper", "VZEROUPPER implicit-def $ymm0", "$ymm0", "i32: 1 2 3 4 0 0 0 0"},
		{"a 32-bit write clears the upper half", "$eax = INC32r $eax", "$rax", "i32: 259 0"},
		{"also of a virtual register", "undef %r.sub_32bit:gr64 = MOV32ri 7", "%r", "i32: 7 0"},
		{"an 8-bit write keeps the rest", "$ah = MOV8ri 0", "$rax", "i32: 2 1"},
		{"an undefined register cancels itself", "$xmm2 = VPCMPEQDrr undef $xmm2, undef $xmm2", "$xmm2", "i32: -1 -1 -1 -1"},
		{"the low bits of a sum are certain", "$cl = MOV8ri 3\n$edx = LEA64_32r $rcx, 4, $rcx, 0, $noreg\n%r:gr32 = MOVZX32rr8 $dl", "%r", "i32: 15"},
		{"a flag that the manual leaves open", "$ecx = IMUL32rri $eax, 3\n$cl = SETCCr 4\n%r:gr32 = MOVZX32rr8 $cl", "%r", "i32: ?"},
		{"an undef register with a live part", "$edx = MOV32rr undef $eax, implicit $al\n%r:gr32 = MOVZX32rr8 $dl", "%r", "i32: 2"},
		{"push and pop", "PUSH64r $rax\nPUSH64i32 5\n$rcx = POP64r\n$rdx = POP64r", "$rdx", "i32: 258 1"},
		{"MXCSR is loaded", "PUSH64i32 24448\nVLDMXCSR $rsp, 1, $noreg, 0, $noreg\n%f:fr32 = COPY $xmm1\n%r:gr32 = VCVTSS2SIrr %f", "%r", "i32: 1"},
		{"through the GOT", "%a:gr64 = MOV64rm $rip, 1, $noreg, target-flags(x86-gotpcrel) @g, $noreg\n" +
			"%b:gr64 = LEA64r $rip, 1, $noreg, @g + 4, $noreg\n%r:gr64 = SUB64rr %b, %a", "%r", "i32: 4 0"},
		{"a thread's variable, found in two ways", "MOV32mi $noreg, 1, $noreg, target-flags(x86-tpoff) @t, $fs, 9\n%p:gr64 = MOV64rm $noreg, 1, $noreg, 0, $fs\n" +
			"%r:gr32 = MOV32rm %p, 1, $noreg, target-flags(x86-tpoff) @t, $noreg", "%r", "i32: 9"},
		{"not covered", "%a:vr128 = VAESENCrr $xmm0, $xmm1\n%r:vr128 = VPBLENDDrri $xmm0, %a, 3", "%r", "i32: # # 3 4"},
	} {
		m := prepared(function(t, c.body))
		if halt, got := m.RunFunction(), m.Register(c.register).As(32).String(); halt != nil || got != c.want {
			t.Errorf("%s: got %s and halt %v, want %s", c.name, got, halt, c.want)
		}
	}
}

func TestCallsAndReturns(t *testing.T) {
	m := prepared(function(t, "CALL64m $rip, 1, $noreg, target-flags(x86-gotpcrel) @g, $noreg, csr_64, implicit $rsp, implicit $xmm1\nRET 0, $eax"))
	halt := m.RunFunction()
	if got, want := fmt.Sprint(halt, m.State.Calls[0].Callee, m.State.Calls[0].Arguments, m.Returned), "<nil>@g[i32: 10 20 30 40] [$rax]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSurvey(t *testing.T) {
	f := function(t, "%a:vr512 = VADDPSZrmkz $k1, $zmm0, $rdi, 4, $rsi, 0, $noreg")
	got := fmt.Sprint(run.Survey(hooks, f, slices.Collect(f.Instrs())))
	if want := "[{$zmm0 {float 32 16}} {$rsi {index 64 1}} {$rdi {pointer 64 1}} {$k1 {mask 1 64}}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNonsenseEndsCleanly(t *testing.T) {
	machinetest.Nonsense(t, function(t, ""), Covers, []*run.Target{New(32), New(64)},
		"$rax", "$ah", "$xmm1", "$zmm2", "$k1", "$noreg", "$noreg", "%classless", "$fp0")
}
