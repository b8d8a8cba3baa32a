package loops

import (
	"regexp"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/lazy"
	"foldstep/engine/target"
)

// An isa holds what it takes to read a loop of one instruction set. Each pattern is for an instruction with its operands.
type isa struct {
	vector          pattern // works on whole vectors
	call            pattern
	gather, scatter pattern
	laneMove        pattern // moves one lane to or from a scalar register
	routine         pattern // scalar work that any loop has: copies, counters, addresses, branches

	// vectorUnit names the target's vectors, and reports whether they are switched on.
	vectorUnit func(*target.Subtarget) (name string, on bool)
	// hasLanes reports whether those vectors have arithmetic on a scalar type.
	hasLanes  func(*target.Subtarget, *ir.Type) bool
	registers func(*target.Subtarget) registerFile
}

// A pattern is compiled when it is first used. The nil pattern matches nothing.
type pattern func() *regexp.Regexp

func (p pattern) matches(in Instruction) bool { return p != nil && p().MatchString(in.String()) }

// A registerFile has the registers that the allocator may use, by class.
type registerFile struct {
	integer, float, vector registerClass
	sharedFloats           bool // floats take vector registers, and float is not used
	vectorBits             int  // of one register; for a scalable one, at a vscale of 1
	fixedBits              int  // of one register, when it holds a vector of fixed length
}

type registerClass struct {
	count     int
	preserved int // across a call
}

func isaOf(s *target.Subtarget) *isa {
	switch {
	case s.Arch() == target.X86:
		return &x86
	case s.Arch() == target.RISCV:
		return &riscv
	case s.Arch() == target.ARM:
		return &arm
	case strings.HasPrefix(s.Triple, "aarch64"), strings.HasPrefix(s.Triple, "arm64"):
		return &aarch64
	}
	return &unknownISA
}

func anyLanes(*target.Subtarget, *ir.Type) bool { return true }

// unknownISA leaves a loop with what does not depend on mnemonics: its verdict, width, length and spills.
var unknownISA = isa{
	vectorUnit: func(*target.Subtarget) (string, bool) { return "vector unit", true },
	hasLanes:   anyLanes,
	registers:  func(*target.Subtarget) registerFile { return registerFile{} },
}

var x86 = isa{
	// All that names a vector register, but for the scalar forms, which end in ss, sd, sh or si.
	vector:   lazy.Regexp(`^(v?p\w+|v?broadcast\w+|\w*([^s\s].|s[^sdhi\s])) .*\b[xyz]mm\d`),
	call:     lazy.Regexp(`^call`),
	gather:   lazy.Regexp(`^vp?gather`),
	scatter:  lazy.Regexp(`^vp?scatter`),
	laneMove: lazy.Regexp(`^v?(pinsr|pextr|insertps|extractps|mov[dq] )`),
	routine:  lazy.Regexp(`^(mov|lea|add|sub|inc|dec|cmp|test|and|or|xor|sh[lr]|sar|j|set|kmov|kshift|kxnor|kor|j\w+|vzero|push|pop|cltd|cltq|cqto|cdq|cqo)(\w*[^sd\s]|d)?\b`),

	vectorUnit: func(s *target.Subtarget) (string, bool) { return "SSE", s.Has("sse") },
	hasLanes:   func(_ *target.Subtarget, t *ir.Type) bool { return t.Bits <= 64 },
	registers: func(s *target.Subtarget) registerFile {
		file := registerFile{integer: registerClass{15, 6}, vector: registerClass{16, 0}, sharedFloats: true, fixedBits: 128}
		switch {
		case s.Has("avx512f"):
			file.vector.count, file.fixedBits = 32, 512
		case s.Has("avx"):
			file.fixedBits = 256
		}
		if s.PointerBits() == 32 {
			file.integer, file.vector.count = registerClass{7, 4}, 8
		} else if strings.Contains(s.Triple, "windows") {
			file.integer.preserved, file.vector.preserved = 8, 10
		}
		return file
	},
}

var riscv = isa{
	vector:   lazy.Regexp(`^v`),
	call:     lazy.Regexp(`^(call|tail|jalr?) `),
	gather:   lazy.Regexp(`^vl[uo]x`),
	scatter:  lazy.Regexp(`^vs[uo]x`),
	laneMove: lazy.Regexp(`^(vf?slide1(up|down)|vmv\.x\.s|vfmv\.f\.s)`),
	routine:  lazy.Regexp(`^(mv|li|lui|auipc|(add|sub|s[lr][la]|and|or|xor|sh\dadd)i?w?(\.uw)?|[sz]ext\.\w|b(eq|ne|lt|ge|gt|le)[uz]?|j|csrr|fmv\.\w) `),

	vectorUnit: func(s *target.Subtarget) (string, bool) { return "V extension", s.Has("zve32x") },
	hasLanes: func(s *target.Subtarget, t *ir.Type) bool {
		switch {
		case t.Equal(ir.Double):
			return s.Has("zve64d")
		case t.Equal(ir.Float):
			return s.Has("zve32f")
		}
		return t.Bits <= 32 || t.Bits == 64 && s.Has("zve64x")
	},
	registers: func(s *target.Subtarget) registerFile {
		return registerFile{integer: registerClass{28, 12}, float: registerClass{32, 12}, vector: registerClass{32, 0}, vectorBits: 64, fixedBits: s.MinVLEN}
	},
}

var arm = isa{
	vector:   lazy.Regexp(`^\S+ .*\bq\d|^v\w+\.(i|[su]?(8|16))\d* d\d|^v(ld|st)[1-4]|^vps[te]+ `),
	call:     lazy.Regexp(`^blx?(eq|ne|hs|lo|mi|pl|hi|ls|ge|lt|gt|le)? `),
	gather:   lazy.Regexp(`^vldr\S+ q\d+, \[(\w+, )?q\d`),
	scatter:  lazy.Regexp(`^vstr\S+ q\d+, \[(\w+, )?q\d`),
	laneMove: lazy.Regexp(`^vmov\S* (.*\b[qd]\d+\[\d|(r\d+|lr), (r\d+|lr), d\d|d\d+, (r\d|lr))`),
	routine:  lazy.Regexp(`^(v?mov|add|sub|rsb|cmp|tst|and|orr|bic|ls[lr]|asr|it|b\b|b(eq|ne|hs|lo|mi|pl|hi|ls|ge|lt|gt|le)|cbn?z|le|vm(rs|sr)|vp[st]|vctp|ubfx)`),

	vectorUnit: func(s *target.Subtarget) (string, bool) {
		if s.Has("mclass") {
			return "MVE", s.Has("mve")
		}
		return "NEON", s.Has("neon")
	},
	hasLanes: func(s *target.Subtarget, t *ir.Type) bool {
		if t.Kind == ir.FloatKind {
			return t.Bits <= 32 && (s.Has("neon") || s.Has("mve.fp"))
		}
		return true
	},
	registers: func(s *target.Subtarget) registerFile {
		file := registerFile{integer: registerClass{14, 8}, float: registerClass{32, 16}, vector: registerClass{8, 4}, fixedBits: 128}
		if s.Has("neon") {
			file.vector.count = 16
		}
		return file
	},
}

var aarch64 = isa{
	vector:   lazy.Regexp(`^\S+ .*\b([vqz]\d|p\d+[./])`),
	call:     lazy.Regexp(`^blr? `),
	gather:   lazy.Regexp(`^ld\S+ \{ ?z.*\[(\w+, )?z\d`),
	scatter:  lazy.Regexp(`^st\S+ \{ ?z.*\[(\w+, )?z\d`),
	laneMove: lazy.Regexp(`^((ins|[us]?mov|ld1|st1)\S* .*\[\d+\]|fmov (w|x)\d+, [sd]\d|fmov [sd]\d+, (w|x)\d)`),
	routine:  lazy.Regexp(`^(f?mov[kzn]?|adds?|subs?|cmp|cmn|tst|ands?|orr|ls[lr]|asr|b(\.\w+)?|[ct]bn?z|adrp?|[su]xt\w|(inc|dec|cnt)\w|addvl|rdvl) `),

	vectorUnit: func(s *target.Subtarget) (string, bool) {
		return "NEON", !slices.Contains(strings.Split(s.Attributes["target-features"], ","), "-neon")
	},
	hasLanes: func(_ *target.Subtarget, t *ir.Type) bool { return t.Bits <= 64 },
	registers: func(*target.Subtarget) registerFile {
		// A call preserves only the low 64 bits of v8 to v15.
		return registerFile{integer: registerClass{30, 10}, float: registerClass{32, 8}, vector: registerClass{32, 0}, vectorBits: 128, fixedBits: 128}
	},
}

// VectorUnit names the vectors of a target, and reports whether they are switched on.
func VectorUnit(s *target.Subtarget) (name string, on bool) { return isaOf(s).vectorUnit(s) }

// ArithmeticWithoutLanes finds arithmetic on a type that the target's vectors have none for, such as double on MVE. It may be nil.
func ArithmeticWithoutLanes(l *ir.Cycle, s *target.Subtarget) *ir.Instr {
	return l.Find(func(in *ir.Instr) bool {
		computes := in.Op.IsBinary() || in.Op == ir.FNeg || in.Intrinsic() != ""
		return computes && in.Ty.Kind == ir.FloatKind && !isaOf(s).hasLanes(s, in.Ty)
	})
}
