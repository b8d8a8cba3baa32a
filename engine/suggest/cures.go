package suggest

import (
	"fmt"
	"path"
	"strings"

	"foldstep/engine/lazy"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// A cure is one thing to try: a loop pragma, flags of clang, or a switch of LLVM.
type cure struct {
	pragma, flags, llvm string
	caution             string
}

var (
	forceVectors = cure{pragma: "vectorize(enable)",
		caution: "The pragma overrules the cost model, and lets any floating-point sum in the loop be reordered."}
	assumeIndependence = cure{pragma: "vectorize(assume_safety)",
		caution: "The pragma is your promise that no iteration touches memory that another writes. If one does, the result is wrong."}
	foldTail      = cure{pragma: "vectorize_predicate(enable)"}
	foldEveryTail = cure{llvm: "-prefer-predicate-over-epilogue=predicate-else-scalar-epilogue",
		caution: "The switch applies to every loop in the file."}
	keepRolled      = cure{pragma: "unroll(disable)"}
	oneVectorAtOnce = cure{pragma: "interleave_count(1)"}

	reassociate = cure{flags: "-fassociative-math -fno-signed-zeros -fno-trapping-math",
		caution: "Sums are reordered, which changes their rounding."}
	noErrno       = cure{flags: "-fno-math-errno", caution: "Math functions no longer set errno."}
	noSignedZeros = cure{flags: "-fno-signed-zeros",
		caution: "A zero may then come out with either sign. Where a select gives a sum 0.0 to add, -0.0 is the true identity, and needs no flag."}
	finiteMath = cure{flags: "-ffinite-math-only -fno-signed-zeros",
		caution: "The result is undefined for a NaN or an infinity, and a zero may come out with either sign."}
	ignoreExceptions = cure{flags: "-ffp-exception-behavior=ignore",
		caution: "The floating-point exception flags can no longer be relied on."}

	keepConstants = cure{llvm: "-disable-constant-hoisting", caution: "The switch applies to the whole file."}
	assumeNoWrap  = cure{llvm: "-tail-predication=force-enabled", caution: "LLVM then assumes, in the whole file, that rounding an element count up does not overflow."}
	keepCondMoves = cure{llvm: "-x86-cmov-converter=false", caution: "The switch applies to the whole file. __builtin_unpredictable marks one condition."}
	loopStatement = lazy.Regexp(`^\s*(for|while|do)\b`)
)

// keyword is how a hint would name the cure.
func (c cure) keyword() string { return strings.Fields(c.pragma + c.flags + c.llvm)[0] }

// applied gives the cure as a variant, and in words. There are none if it does not fit the file.
func (c cure) applied(src source.Compiled, loop trace.Origin) (_ source.Variant, words string) {
	clang := strings.HasPrefix(src.Tools()[0], "clang")
	flags := c.flags
	switch {
	case c.llvm != "" && clang:
		flags = "-mllvm " + c.llvm
	case c.llvm != "":
		flags = c.llvm
	case !clang:
		return source.Variant{}, ""
	}
	if flags != "" {
		return source.Variant{Flags: strings.Fields(flags)}, "add " + flags
	}
	name, lines := src.SourceFile()
	if path.Base(loop.File) != path.Base(name) || loop.Line < 1 || loop.Line > len(lines) || !loopStatement().MatchString(lines[loop.Line-1]) {
		return source.Variant{}, ""
	}
	pragma := source.Pragma{Line: loop.Line, Text: "#pragma clang loop " + c.pragma}
	return source.Variant{Pragmas: []source.Pragma{pragma}}, fmt.Sprintf("put %s above line %d", pragma.Text, pragma.Line)
}
