package lanes_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foldstep/engine/harness"
	"foldstep/engine/harness/harnesstest"
	"foldstep/engine/lanes"
	"foldstep/engine/machine"
	"foldstep/engine/seeded"
)

func show(s *harness.Case, request string, sets ...string) (string, error) {
	result, err := lanes.Run(s, lanes.Options{Sets: sets})
	if err != nil {
		return "", err
	}
	line, _, err := lanes.Show(s, result, request)
	return line, err
}

func whole(t *testing.T, text string) *harness.Case { return harnesstest.Cases(t, "f.mir", text).At(0) }

func TestWhatIsSetIsShown(t *testing.T) {
	s := whole(t, harnesstest.RISCV("$v9 = COPY $v8\nPseudoRET implicit $v9"))
	seeded.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"i8", "i64", "u16", "u64", "x32", "f16", "bf16", "f32", "f64"}).Draw(t, "type")
		as, _ := lanes.ParseType(name)
		var texts []string
		for range 128 / as.Width {
			lane := machine.Values(as.Width, rapid.Uint64().Draw(t, "bits")).Lanes[0]
			lane.Kind = rapid.SampledFrom([]machine.Kind{machine.Value, machine.Value, machine.Value, machine.Undefined, machine.Poison}).Draw(t, "kind")
			texts = append(texts, as.Text(lane))
		}
		for from, to := range map[string]string{"$v8": "$v9", "$v20": "$v20", "[0x10004]": "[0x10004]", "[$x2-16]": "[$x2-16]"} {
			got, err := show(s, to+":"+name, from+"="+name+":"+strings.Join(texts, ","))
			if want := fmt.Sprintf("%s %s: %s", to, name, strings.Join(texts, " ")); got != want {
				t.Fatalf("got %q, %v, want %q", got, err, want)
			}
		}
	})
}

func TestSetAndShow(t *testing.T) {
	riscv := whole(t, harnesstest.RISCV("$v8m2 = PseudoVADD_VX_M2 $noreg, $v8m2, $x10, $x11, 6, 3\n$x12 = LD $x2, 8\nPseudoRET"))
	arm := whole(t, harnesstest.Function("-mtriple=thumbv8.1m.main -mattr=+mve", "%p:vccr = MVE_VCTP32 $r1, 0, $noreg, $noreg\n$r0 = COPY %p"))
	for _, c := range []struct {
		code                *harness.Case
		sets, request, want string
	}{
		{riscv, "$v8m2=i64:1,2,3,4 $x10=-2 $x11=3", "$v8m2:i64", "$v8m2 i64: -1 0 1 ?"},
		{riscv, "v9=7 x10=0x10 x11=4", "v9:x", "v9 x64: 0x17 0x17"},
		{riscv, "v8=i8:1 x10=0 x11=4", "v8:u16x2", "v8 u16: 1 0"},
		{riscv, "[$x2+8]=i64:42", "$x12", "$x12 i64: 42"},
		{riscv, "", "$v30:i64", "$v30 i64: ? ?"},
		{riscv, "", "$fflags:i8x1", "$fflags i8: 0"},
		{arm, "r0=-1 r1=3", "r0:x32", "r0 x32: 0xfff"},
		{arm, "q0=i64:1,2 q1=i64:3,4", "d1_d2_d3:i64", "d1_d2_d3 i64: 2 3 4"},
		{riscv, "x10", "x10", "sets nothing"},
		{riscv, "nobody=1", "x10", "nobody is no input here: the inputs are"},
		{riscv, "x10=i8:256", "x10", "256 does not fit in 8 bits"},
		{riscv, "x10=i32:1,2,3", "x10", "3 lanes of 32 bits do not fit in x10"},
		{riscv, "x10=f32:one", "x10", `"one" is no number`},
		{riscv, "[x10]=i1:1", "x10", "memory takes whole bytes"},
		{riscv, "", "x10:f8", "f8 is no type"},
		{riscv, "", "[x10]:i8x70000", "a number of lanes from 1 to 65536"},
		{riscv, "", "%nobody", "is no register"},
	} {
		got, err := show(c.code, c.request, strings.Fields(c.sets)...)
		if err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s, %s: got %q, %v, want %q", c.sets, c.request, got, err, c.want)
		}
	}
}

// flat writes a view with a line for each fact and row, and a sign after each marked cell.
func flat(v lanes.View) string {
	lines, signs := []string{v.Title}, []string{"", "^", "X"}
	for _, f := range v.Scalars {
		lines = append(lines, f.Name+" = "+f.Text+signs[f.Mark])
	}
	for _, table := range v.Tables {
		lines = append(lines, table.Title)
		for _, r := range table.Rows {
			line := strings.TrimSpace(r.Name+" "+r.Note) + ":"
			for _, c := range r.Cells {
				line += " " + c.Text + signs[c.Mark]
			}
			lines = append(lines, line)
		}
	}
	return strings.Join(append(lines, v.Notes...), "\n") + "\n"
}

func TestViews(t *testing.T) {
	step := func(file, subject string, waivers ...string) *harness.Case {
		return harnesstest.Of(t, harnesstest.Example(t, file, waivers...), subject)
	}
	miscompile := step("rvv-miscompile.mir", "rvv.vmerge-same-mask")
	loop := step("arm-tail.mir", "lol.tail-predicate")
	floats := harnesstest.Cases(t, "f.mir", harnesstest.RISCV(`
%q:vrnov0 = nofpexcept PseudoVFMUL_VV_M1_E32 $noreg, %a:vrnov0, %a, 0, 3, 5, 3
%r:vrnov0 = PseudoVMERGE_VVM_M1 $noreg, %old:vrnov0, %q, %m:vmv0, 3, 5
$v8 = COPY %r`))
	uncovered := harnesstest.Walk(t, "f.mir", harnesstest.RISCV("%r:gpr = CLMUL $x10, $x11"))
	x86 := harnesstest.Walk(t, "f.mir", harnesstest.Function("-mtriple=x86_64 -mcpu=x86-64-v4", `
$xmm0 = VMOVDQU64Z128rm $rdi, 1, $noreg, 0, $noreg
$xmm1 = VPADDDZ128rrkz $k1, $xmm0, $xmm0
CMP32ri $esi, 3, implicit-def $eflags`))
	for name, c := range map[string]struct {
		code *harness.Case
		lanes.Options
		want []string
	}{
		"wrong lanes":   {miscompile, lanes.Options{}, []string{"e16 m1 ta, vl 6 of 8", "%tamed before: 5 11 6 6 14 15 ? ?", "%tamed after: 5 ?X 6 6 ?X ?X ? ?"}},
		"another width": {miscompile, lanes.Options{As: lanes.Type{Format: lanes.Hex, Width: 32}}, []string{"%samples: 0xb000a 0xd000c 0xf000e 0x110010"}},
		"another VLEN":  {miscompile, lanes.Options{VLEN: 256}, []string{"e16 m1 ta, vl 12 of 16"}},
		"by a copy":     {miscompile, lanes.Options{Sets: []string{"$x10=2"}}, []string{"%n = 2"}},
		"moved floats":  {harnesstest.Of(t, floats, "%r"), lanes.Options{Sets: []string{"a=1.5", "old=0.25"}}, []string{"%r after: 2.25 0.25 2.25 ?"}},
		"last iteration": {loop, lanes.Options{Sets: []string{"r2=2"}}, []string{
			"iteration 3 of 3", "$vpr VCTP32: ■ ■ ■ □", "With tail predication\n$vpr VCTP32:", "store $q0 VSTRWU32_post: 36 38 40 ·",
		}},
		"first iteration":   {loop, lanes.Options{Iteration: 1}, []string{"iteration 1 of 3", "$q0 VLDRWU32_post: 10 11 12 13"}},
		"no such iteration": {loop, lanes.Options{Iteration: 7}, []string{"There is no iteration 7 on these inputs."}},
		"too many":          {loop, lanes.Options{Sets: []string{"r3=1000"}}, []string{"The run before the rewrite stops early: it is still running after 100 iterations."}},
		"register file":     {loop, lanes.Options{AllRegisters: true}, []string{"$r0 = 0x20000 → 0x20030^", "$cpsr = C", "[$r1]: 10 11 12 13 14 15 16 17 18 19 20"}},
		"wrong table first": {
			step("arm-live-out.mir", "lol.tail-predicate", "lol.tail-predicate/live-out-lanes"), lanes.Options{},
			[]string{"$r0 = 0x10000\nAfter the loop", "$q0 after: 10 11 12 13 14 15 16X 17X"},
		},
		"environment":   {step("x86-fpenv.ll", "dag.get-fpenv"), lanes.Options{}, []string{"x87 precision = 64 bits", "SSE rounding = to nearest"}},
		"not covered":   {harnesstest.Of(t, uncovered, "%r"), lanes.Options{}, []string{"%r result: #", "foldstep does not cover CLMUL, so what comes of it is unknown."}},
		"x86 zeroing":   {harnesstest.Of(t, x86, "$xmm1"), lanes.Options{}, []string{"4 × 32 bits, zeroing", "$xmm0: 10 11 12 13", "$xmm1: 20 0 24 26"}},
		"x86 flags":     {harnesstest.Of(t, x86, "CMP32ri"), lanes.Options{Sets: []string{"esi=3"}}, []string{"$eflags = ZF PF"}},
		"x86 registers": {harnesstest.Of(t, x86, "CMP32ri"), lanes.Options{AllRegisters: true}, []string{"$k1: ■ □ ■ ■", "$xmm1: 20 0 24 26", "[$rdi]: 10 11 12 13"}},
	} {
		view, err := lanes.Of(c.code, c.Options)
		for _, want := range c.want {
			if got := flat(view); err != nil || !strings.Contains(got, want+"\n") {
				t.Errorf("%s: want %q, got %v\n%s", name, want, err, got)
			}
		}
		if stops := name == "too many" || name == "not covered"; view.Incomplete != stops {
			t.Errorf("%s: Incomplete is %v", name, view.Incomplete)
		}
	}
}

func TestEveryDemoIsDrawnWholeAndAgainFromItsInputs(t *testing.T) {
	for _, cases := range harnesstest.All(t, "examples/inputs/*") {
		for i := range cases.Trace.Steps {
			s := cases.At(i)
			if s == nil {
				continue
			}
			hex := lanes.Type{Format: lanes.Hex}
			view, err := lanes.Of(s, lanes.Options{As: hex})
			again, _ := lanes.Of(s, lanes.Options{As: hex, Sets: view.Inputs})
			if err != nil || view.Incomplete || !reflect.DeepEqual(view.Tables, again.Tables) {
				t.Errorf("%s, step %d: %v\n%s\nand with %q\n%s", cases.Trace.Function, i, err, flat(view), view.Inputs, flat(again))
			}
		}
	}
}
