package whole

import (
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/ireval"
	"foldstep/engine/machine/ssa"
)

// The routines of libm, and those that stand for instructions that a processor lacks.

func (l library) addMath() {
	renamed := map[string]string{"trunc": "ftrunc", "fmod": "frem", "fmin": "minnum", "fmax": "maxnum", "scalbn": "ldexp"}
	for suffix, t := range map[string]string{"": "d", "f": "f"} {
		add := func(names, signature string, run func(routineCall) ssa.Value) {
			for name := range strings.FieldsSeq(names) {
				routine := run
				if run == nil && renamed[name] != "" {
					routine = operation(renamed[name])
				} else if run == nil {
					routine = operation(name)
				}
				l.add(name+suffix, strings.ReplaceAll(signature, "x", t), routine)
			}
		}
		add(`sqrt fabs floor ceil trunc round roundeven rint nearbyint sin cos tan asin acos atan sinh cosh tanh cbrt
			exp exp2 exp10 log log2 log10`, "x:x", nil)
		add("pow atan2 hypot fmod fmin fmax copysign", "xx:x", nil)
		add("fma", "xxx:x", nil)
		add("ldexp scalbn", "xi:x", nil)
		add("lround lrint", "x:z", nil)
		add("llround llrint", "x:l", nil)
		add("sincos", "xpp:v", sineAndCosine)
		add("frexp", "xp:x", splitExponent)
	}
	magnitude := func(c routineCall) ssa.Value {
		return c.apply(ssa.Operation{Name: "abs", Result: c.result, Operands: []ssa.Value{c.x[0], ssa.Int(1).Small(1)}})
	}
	l.add("abs", "i:i", magnitude)
	l.add("labs", "z:z", magnitude)
	l.add("llabs", "l:l", magnitude)
}

func sineAndCosine(c routineCall) ssa.Value {
	for i, name := range []string{"sin", "cos"} {
		c.m.Store(c.apply(ssa.Operation{Name: name, Result: c.x[0].Type, Operands: c.x[:1]}), c.x[1+i].Lane())
	}
	return ssa.Value{}
}

func splitExponent(c routineCall) ssa.Value {
	fraction, exponent, _ := ireval.Frexp(c.x[0], ssa.Int(32))
	c.m.Store(exponent, c.x[1].Lane())
	return fraction
}

func (l library) addIntegerRuntime() {
	for mode, t := range map[string]string{"si": "i", "di": "l", "ti": "q"} {
		for name, op := range map[string]string{"div": "sdiv", "udiv": "udiv", "mod": "srem", "umod": "urem", "mul": "mul"} {
			l.add("__"+name+mode+"3", t+t+":"+t, operation(op))
		}
		for name, op := range map[string]string{"ashl": "shl", "lshr": "lshr", "ashr": "ashr"} {
			l.add("__"+name+mode+"3", t+"i:"+t, operation(op))
		}
	}
	l.add("__aeabi_idiv", "ii:i", operation("sdiv"))
	l.add("__aeabi_uidiv", "ii:i", operation("udiv"))
	l.add("__aeabi_lmul", "ll:l", operation("mul"))
	l.add("__aeabi_llsl", "li:l", operation("shl"))
	l.add("__aeabi_llsr", "li:l", operation("lshr"))
	l.add("__aeabi_lasr", "li:l", operation("ashr"))
	l.add("__aeabi_idivmod", "ii:I", quotientAndRemainder("s"))
	l.add("__aeabi_uidivmod", "ii:I", quotientAndRemainder("u"))
	l.add("__aeabi_ldivmod", "ll:L", quotientAndRemainder("s"))
	l.add("__aeabi_uldivmod", "ll:L", quotientAndRemainder("u"))
}

func quotientAndRemainder(sign string) func(routineCall) ssa.Value {
	return func(c routineCall) ssa.Value {
		quotient := c.apply(ssa.Operation{Name: sign + "div", Result: c.x[0].Type, Operands: c.x})
		remainder := c.apply(ssa.Operation{Name: sign + "rem", Result: c.x[0].Type, Operands: c.x})
		return c.result.Hold(machine.Concat(quotient.Vector, remainder.Vector))
	}
}

// addFloatRuntime has libgcc's names and those of ARM's EABI.
func (l library) addFloatRuntime() {
	for mode, t := range map[string]string{"sf": "f", "df": "d"} {
		for _, name := range []string{"add", "sub", "mul", "div"} {
			l.add("__"+name+mode+"3 __aeabi_"+t+name, t+t+":"+t, operation("f"+name))
		}
		l.add("__powi"+mode+"2", t+"i:"+t, operation("powi"))
		for name, predicate := range map[string]string{"eq": "oeq", "lt": "olt", "le": "ole", "ge": "oge", "gt": "ogt", "un": "uno"} {
			l.add("__aeabi_"+t+"cmp"+name, t+t+":i", func(c routineCall) ssa.Value { return c.result.Small(c.holds(predicate)) })
		}
		l.add("__unord"+mode+"2", t+t+":i", func(c routineCall) ssa.Value { return c.result.Small(c.holds("uno")) })
		for _, name := range []string{"eq", "ne", "lt", "le"} { // a NaN counts as greater
			l.add("__"+name+mode+"2", t+t+":i", func(c routineCall) ssa.Value { return c.result.Small(c.holds("ugt") - c.holds("olt")) })
		}
		l.add("__ge"+mode+"2 __gt"+mode+"2", t+t+":i", func(c routineCall) ssa.Value { return c.result.Small(c.holds("ogt") - c.holds("ult")) })
		for size, n := range map[string]string{"si": "i", "di": "l", "ti": "q"} {
			l.add("__fix"+mode+size+" __aeabi_"+t+"2"+n+"z", t+":"+n, operation("fptosi"))
			l.add("__fixuns"+mode+size+" __aeabi_"+t+"2u"+n+"z", t+":"+n, operation("fptoui"))
			l.add("__float"+size+mode+" __aeabi_"+n+"2"+t, n+":"+t, operation("sitofp"))
			l.add("__floatun"+size+mode+" __aeabi_u"+n+"2"+t, n+":"+t, operation("uitofp"))
		}
		l.add("__trunc"+mode+"hf2", t+":h", operation("fptrunc"))
	}
	l.add("__extendsfdf2 __aeabi_f2d", "f:d", operation("fpext"))
	l.add("__truncdfsf2 __aeabi_d2f", "d:f", operation("fptrunc"))
	l.add("__extendhfsf2", "h:f", operation("fpext"))
}

// holds is 1 if the two arguments compare so, and otherwise 0.
func (c routineCall) holds(predicate string) int {
	return int(c.apply(ssa.Operation{Name: "fcmp", Predicate: predicate, Result: ssa.Int(1), Operands: c.x}).Lane().Bits)
}
