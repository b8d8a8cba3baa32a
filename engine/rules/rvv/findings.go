package rvv

import (
	"fmt"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
	"foldstep/engine/target"
)

// These findings serve guards of several rules.

// soleUse is the finding that user is all that reads r.
func soleUse(r *mir.Register, user instr) rule.Finding {
	switch {
	case r.Def() == nil:
		return undefinedValue(r, user)
	case r.Uses() == 1:
		return rule.Holds("Only %s reads %s.", user, r).At(r.Def().Key)
	}
	return otherUses(r, user)
}

func undefinedValue(r *mir.Register, user instr) rule.Finding {
	return rule.Fails("%s reads %s, which no single instruction computes.", vector.Capitalize(user.String()), r).At(user.Key)
}

func otherUses(r *mir.Register, user instr) rule.Finding {
	const named = 2
	others := r.Readers(user.Instr, named+1)
	if len(others) == 0 {
		return rule.Fails("%s reads %s more than once, and each operand counts as a use.", vector.Capitalize(user.String()), r).At(user.Key)
	}
	var f rule.Finding
	var names []string
	for _, other := range others[:min(named, len(others))] {
		f = f.At(other.Key)
		names = append(names, instr{other}.String())
	}
	list := strings.Join(names, " and ")
	if len(others) > named {
		list = fmt.Sprintf("%s and others (%d uses in all)", strings.Join(names, ", "), r.Uses())
	}
	f = rule.Fails("%s is also read by %s.", r, list).At(f.Lines...).At(r.Def().Key)
	if r.NonDebugUses() == 1 {
		return f.Try("compile without -g: LLVM counts a debug value as a use here.")
	}
	return f
}

func sameBlock(producer, user instr) rule.Finding {
	if producer.Block == user.Block {
		return rule.Holds("%s is in the same block.", vector.Capitalize(producer.String())).At(producer.Key)
	}
	// What has no source line goes by its block already.
	name := func(in instr) string { return strings.TrimSuffix(in.String(), " in "+in.Block.String()) }
	return rule.Fails("%s is in %s, and %s is in %s.", vector.Capitalize(name(producer)), producer.Block, name(user), user.Block).
		At(producer.Key)
}

func sameWidth(producer, user instr) rule.Finding {
	if producer.resultWidth() == user.sew() {
		return rule.Holds("Both work on %s.", vector.WidthName(user.sew())).At(producer.Key)
	}
	return rule.Fails("%s writes %s, but %s reads %s as %s.",
		vector.Capitalize(producer.String()), vector.WidthName(producer.resultWidth()), user, producer.Name(), vector.WidthName(user.sew())).At(producer.Key)
}

func noSideEffects(producer instr) rule.Finding {
	if producer.Is(target.SideEffects) {
		return rule.Fails("%s has effects that LLVM does not model.", vector.Capitalize(producer.String())).At(producer.Key)
	}
	return rule.Holds("%s has no hidden effects.", vector.Capitalize(producer.String())).At(producer.Key)
}

func hasLength(producer instr) rule.Finding {
	if producer.hasVL() {
		return rule.Holds("%s has a VL operand, %s.", vector.Capitalize(producer.String()), vector.LengthName(producer.vl())).
			At(producer.Key)
	}
	return rule.Fails("%s comes from %s, which has no VL operand.", producer.Name(), producer).At(producer.Key)
}

func lengthIndependent(producer instr) rule.Finding {
	if producer.vector().DependsOnVL {
		return rule.Fails("What %s puts in a lane depends on its VL (%s), so a shorter one would change the lanes that remain.",
			producer, vector.LengthName(producer.vl())).At(producer.Key)
	}
	return rule.Holds("No lane of %s depends on its VL.", producer).At(producer.Key)
}
