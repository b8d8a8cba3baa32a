package lol

import (
	"slices"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// reservedIn tells which registers the allocator may not use in a function, and liveness therefore leaves out.
func reservedIn(fn *mir.Function) func(target.Reg) bool {
	var extra []*mir.Register
	for name, taken := range map[string]bool{
		framePointer(fn.Subtarget): hasFramePointer(fn),
		"$r6":                      hasBasePointer(fn),
		"$r9":                      fn.Subtarget.Has("reserve-r9") || strings.Contains(flag(fn, "relocation-model"), "rwpi"),
	} {
		if taken {
			extra = append(extra, fn.Register(name))
		}
	}
	return func(r target.Reg) bool {
		desc := fn.Target.Register(r)
		if fn.Subtarget.Has("d32") && strings.ContainsAny(desc.Name[:1], "dq") {
			return false
		}
		return desc.Reserved || slices.ContainsFunc(extra, func(taken *mir.Register) bool { return fn.Target.Overlap(r, taken.Physical) })
	}
}

func flag(fn *mir.Function, name string) string {
	value, _ := fn.Subtarget.Flag(name)
	return value
}

func framePointer(s *target.Subtarget) string {
	if s.Has("aapcs-frame-chain") {
		return "$r11"
	}
	return "$r7"
}

func hasFramePointer(fn *mir.Function) bool {
	asked, given := fn.Subtarget.Attributes["frame-pointer"]
	if !given {
		asked = flag(fn, "frame-pointer")
	}
	byRequest := slices.Contains([]string{"all", "non-leaf", "reserved"}, asked) || asked == "non-leaf-no-reserve" && fn.Frame.HasCalls
	return byRequest || fn.Frame.AddressTaken || growsStack(fn) || realignsStack(fn)
}

// hasBasePointer reports whether neither $sp nor the frame pointer can reach the local variables.
func hasBasePointer(fn *mir.Function) bool {
	const largeCallFrame, largeLocals = 2047, 128 // bytes
	spMoves := growsStack(fn) || fn.Frame.MaxCallSize >= largeCallFrame
	return realignsStack(fn) && spMoves || growsStack(fn) && fn.Frame.LocalSize >= largeLocals
}

func growsStack(fn *mir.Function) bool {
	return anyObject(fn, func(o mir.StackObject) bool { return o.Type == "variable-sized" })
}

func realignsStack(fn *mir.Function) bool {
	const stackAlignment = 8
	has := func(attribute string) bool { _, ok := fn.Subtarget.Attributes[attribute]; return ok }
	overAligned := fn.Frame.MaxAlignment > stackAlignment ||
		anyObject(fn, func(o mir.StackObject) bool { return o.Alignment > stackAlignment })
	return (overAligned || has("stackrealign") || has("alignstack")) && !has("no-realign-stack")
}

func anyObject(fn *mir.Function, matches func(mir.StackObject) bool) bool {
	for _, object := range fn.Frame.Objects {
		if matches(object) {
			return true
		}
	}
	return false
}
