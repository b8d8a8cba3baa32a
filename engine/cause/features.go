package cause

import (
	"context"
	"slices"
	"strings"

	"foldstep/engine/source"
	"foldstep/engine/words"
)

// commonFeatures lists, by the start of the triple, the extensions that are tried one at a time.
// Each comes before those that imply it, so that the least that will do is named first.
var commonFeatures = []struct{ triples, features string }{
	{"x86 i386 i486 i586 i686 amd64", "ssse3 sse4.1 sse4.2 popcnt avx avx2 fma f16c bmi bmi2 lzcnt movbe avx512f avx512vl avx512bw avx512dq"},
	{"riscv", "m f d zba zbb zbs zicond zfa zfh zbkb v zvbb zvfh unaligned-scalar-mem unaligned-vector-mem"},
	{"aarch64 arm64", "lse fullfp16 dotprod rdm i8mm bf16 sha3 cssc rcpc sve sve2"},
	{"arm thumb", "thumb-mode dsp hwdiv vfp4 fp64 fullfp16 neon mve mve.fp lob"},
}

// modes has the parts of the names of features that pick another mode, ABI or kind of processor, or only forbid something.
var modes = strings.Fields(`bit-mode 32bit 64bit x32 soft-float noarm class reserve- call-saved harden retpoline lvi- seses
	execute-only long-calls tagged-globals zfinx zdinx zhinx forced-atomics atomics-32 save-restore strict-align fix- tpidr read-tp`)

// features gives the common features one by one, and all others in groups. A group that works is narrowed down later.
func (l *lab) features(ctx context.Context) (common []*change, groups []set, err error) {
	const groupSize = 24
	if l.featureList == nil {
		l.featureList, err = l.source.Features(ctx)
		if err != nil {
			return nil, nil, err
		}
	}
	var names []string
	for _, row := range commonFeatures {
		if names == nil && slices.ContainsFunc(strings.Fields(row.triples), func(start string) bool { return strings.HasPrefix(l.command.Settings.Triple, start) }) {
			names = strings.Fields(row.features)
		}
	}
	var on, off set
	for _, f := range l.featureList {
		switch {
		case slices.Contains(names, f.Name):
			if !l.hasFeature(f.Name) {
				common = append(common, l.withFeature(f, "+", commonSwitch))
			}
		case f.Name == "e" || isArchitecture(f) || slices.ContainsFunc(modes, func(part string) bool { return strings.Contains(f.Name, part) }):
		case !l.hasFeature(f.Name):
			on = append(on, l.withFeature(f, "+", otherMachine))
		case strings.Contains(f.Name, "-"): // such a name is that of a preference, which any processor can do without
			off = append(off, l.withFeature(f, "-", otherMachine))
		}
	}
	slices.SortFunc(common, func(a, b *change) int { return slices.Index(names, a.Subject) - slices.Index(names, b.Subject) })
	return common, slices.Concat(slices.Collect(slices.Chunk(on, groupSize)), singly(off)), nil
}

// isArchitecture holds for the features that stand for a processor or a whole level of the instruction set.
func isArchitecture(f source.Feature) bool {
	return strings.HasSuffix(f.Help, "processors") || strings.HasSuffix(f.Help, "architecture") || strings.HasPrefix(f.Help, "RISC-V rv") ||
		strings.HasPrefix(f.Help, "Support ARM v")
}

func (l *lab) hasFeature(name string) bool {
	b := l.starts[source.BackEnd].body
	return b != nil && (b.Subtarget.Has(name) || slices.Contains(listedFeatures(b), "+"+name))
}

func listedFeatures(b *body) []string { return strings.Split(b.Attributes["target-features"], ",") }

func (l *lab) withFeature(f source.Feature, sign string, r rank) *change {
	c := &change{
		Change: Change{Obstacle: Feature, Subject: f.Name},
		detail: sign, entry: source.BackEnd, rank: r, variant: source.Variant{Features: []string{sign + f.Name}},
	}
	c.Because, c.If = "the target lacks the feature "+f.Name, "the target has "+f.Name
	c.caution = "The code may then run only on a processor that has " + f.Name + "."
	if r == otherMachine && sign == "+" {
		c.rare = true
		c.caution = "Unless " + f.Name + " only steers LLVM's choices, the code may then run only on a processor that has it."
	}
	if sign == "-" {
		c.Because, c.If, c.caution = "the target has the feature "+f.Name, "the target does not have "+f.Name, ""
	}
	if f.Name == "thumb-mode" {
		c.Because, c.If, c.caution = "it is compiled to Arm instructions, and not to Thumb", "it is compiled to Thumb", ""
		f.Help = "the feature " + f.Name
	}
	c.Because += " (" + f.Help + ")"
	if l.goal.Unwanted {
		c.rank = otherMachine
	}
	if l.goal.OfLoop() {
		c.entry = source.Optimiser
	}
	if l.command.Clang {
		c.remedy = l.featureRemedy(f.Name, sign)
	}
	return c
}

// featureRemedy guesses the flag of clang's driver for a feature. The guess is compiled before it is offered.
func (l *lab) featureRemedy(name, sign string) *Remedy {
	flag := "-m" + strings.TrimSuffix(name, "-mode")
	for _, own := range l.command.Flags {
		switch {
		case name == "thumb-mode":
		case strings.HasPrefix(own, "-march=rv") && len(name) > 1:
			flag = own + "_" + name
		case strings.HasPrefix(own, "-march=rv"):
			base, extensions, _ := strings.Cut(own, "_")
			flag = words.Join("_", base+name, extensions)
		case strings.HasPrefix(own, "-march=arm"), strings.HasPrefix(own, "-mcpu=") && strings.ContainsAny(l.command.Settings.Triple[:1], "at"):
			flag = own + "+" + name
		}
	}
	if sign == "-" {
		return nil
	}
	return &Remedy{Text: "add " + flag, Variant: source.Variant{Flags: []string{flag}}}
}

// takenAway names the features that a function has without one of the user's flags, and lacks with it.
func (l *lab) takenAway(ctx context.Context, without source.Variant) (names []string) {
	const most = 4
	real := l.starts[source.BackEnd].body
	cut, _ := l.source.Cut(ctx, l.function, without, source.Optimiser)
	if real == nil || cut == nil {
		return nil
	}
	f, err := cut.Parse()
	if err != nil {
		return nil
	}
	for _, feature := range listedFeatures(&body{Function: f}) {
		if name, on := strings.CutPrefix(feature, "+"); on && !slices.Contains(listedFeatures(real), feature) {
			names = append(names, name)
		}
	}
	// Those that reach the goal on their own are the ones that matter.
	needed := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !l.works(l.try(ctx, set{l.withFeature(source.Feature{Name: name}, "+", commonSwitch)}))
	})
	if len(needed) > 0 {
		names = needed
	}
	return names[:min(most, len(names))]
}
