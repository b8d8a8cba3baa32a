package lanes

import (
	"cmp"
	"slices"
	"strings"

	"foldstep/engine/harness"
	"foldstep/engine/machine"
	"foldstep/engine/machine/fpenv"
)

// fields decodes the floating-point environment, or a register that holds a part of it. It is empty for anything else.
func fields(s *harness.Case, name string, v machine.Vector) []fpenv.Field {
	if name == fpenv.Cell {
		return fpenv.Image(s.Arch()).Decode(v)
	}
	if names, isFlags := conditionFlags[name]; isFlags && v.Size() > 0 {
		return []fpenv.Field{{Text: setFlags(names, v)}}
	}
	return fpenv.Register(name).Decode(v)
}

// conditionFlags names the bits of the registers that comparisons set.
var conditionFlags = map[string][]string{
	"$cpsr":   {"V", "C", "Z", "N"},
	"$eflags": {0: "CF", 2: "PF", 4: "AF", 6: "ZF", 7: "SF", 11: "OF"},
}

// setFlags lists the flags that are not clear: "ZF AF?".
func setFlags(names []string, v machine.Vector) string {
	var set []string
	for bit, name := range slices.Backward(names) {
		if flag := v.Field(bit, 1); name != "" && (!flag.Known() || flag.Bits != 0) {
			set = append(set, name+flag.Symbol())
		}
	}
	return cmp.Or(strings.Join(set, " "), "all clear")
}

// Change words the first field in which two values of a status register differ: `rounding`, `up`, `down`.
func Change(s *harness.Case, name string, before, after machine.Vector) (field, was, is string, found bool) {
	later := fields(s, name, after)
	for i, f := range fields(s, name, before) {
		if i < len(later) && later[i] != f {
			return f.Name, f.Text, later[i].Text, true
		}
	}
	return "", "", "", false
}

func (b *builder) isStatus(s rowData) bool { return len(fields(b.code, s.name, s.Vector)) > 0 }

// addScalar adds a scalar, or the fields of a status register.
func (b *builder) addScalar(s rowData) {
	if !b.isStatus(s) {
		f := Scalar{Name: s.name, Text: b.text(s.use, s.Width, s.Lane(0))}
		if s.previous.Size() > 0 && s.mark(0) != Same {
			f.Mark = s.mark(0)
			f.Text = b.text(s.use, s.Width, s.previous.Field(0, s.Width)) + " → " + f.Text
		}
		b.setScalar(f)
		return
	}
	earlier := fields(b.code, s.name, s.previous)
	for i, field := range fields(b.code, s.name, s.Vector) {
		f := Scalar{Name: strings.TrimSpace(strings.TrimPrefix(s.name+" "+field.Name, fpenv.Cell+" ")), Text: field.Text}
		if i < len(earlier) && earlier[i] != field {
			f.Mark = Changed
			f.Text = earlier[i].Text + " → " + f.Text
			if s.observable && machine.CompareVectors("", s.previous, s.Vector).Verdict == machine.Differs {
				f.Mark = Wrong
			}
		}
		// Among the operands of an instruction, a field that is off is only noise.
		if i == 0 || b.AllRegisters || s.name == fpenv.Cell || !slices.Contains([]string{"off", "no", "none", "0"}, f.Text) {
			b.setScalar(f)
		}
	}
}

// setScalar adds a scalar, or replaces one of the same name that has less to say.
func (b *builder) setScalar(f Scalar) {
	if i := slices.IndexFunc(b.view.Scalars, func(other Scalar) bool { return other.Name == f.Name }); i < 0 {
		b.view.Scalars = append(b.view.Scalars, f)
	} else if f.Mark > b.view.Scalars[i].Mark {
		b.view.Scalars[i] = f
	}
}
