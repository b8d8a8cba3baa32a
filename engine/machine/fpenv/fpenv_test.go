package fpenv

import (
	"slices"
	"testing"

	"foldstep/engine/machine"
	"foldstep/engine/target"
)

func TestDecode(t *testing.T) {
	holed := Reset(target.X86).Insert(mxcsrOffset, machine.Scalar(32, machine.Lane{Kind: machine.Poison}))
	for _, c := range []struct {
		format Format
		value  machine.Vector
		want   []Field
	}{
		{Image(target.X86), Reset(target.X86), []Field{{"x87 precision", "64 bits"}, {"x87 traps on", "none"}, {"SSE rounding", "to nearest"}, {"SSE traps on", "none"}}},
		{Image(target.X86), machine.Values(32, 0x0b7b, 0x21), []Field{{"x87 rounding", "up"}, {"x87 traps on", "divide by zero"}, {"x87 raised", "invalid, inexact"}}},
		{Image(target.X86), holed, []Field{{"x87 rounding", "to nearest"}, {"SSE rounding", "poison"}}},
		{Register("$mxcsr"), machine.Values(32, 0xbfc8), []Field{{"rounding", "down"}, {"raised", "overflow"}, {"flush to zero", "on"}, {"denormals are zero", "on"}}},
		{Image(target.RISCV), machine.Values(64, 0x31), []Field{{"rounding", "toward zero"}, {"raised", "inexact, invalid"}}},
		{Register("$frm"), machine.Values(64, 5), []Field{{"rounding", "reserved (5)"}}},
		{Image(target.ARM), machine.Values(32, 0x6b400082), []Field{
			{"rounding", "up"}, {"raised", "divide by zero, denormal"}, {"flush to zero", "on"}, {"default NaN", "on"}, {"saturated", "yes"}, {"conditions", "C, Z"},
		}},
	} {
		got := c.format.Decode(c.value)
		for _, field := range c.want {
			if !slices.Contains(got, field) {
				t.Errorf("%v lacks %v: %v", c.value, field, got)
			}
		}
	}
}
