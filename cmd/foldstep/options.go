package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"foldstep/engine/harness"
	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/loader"
	"foldstep/loader/llvm"
	"foldstep/loader/problem"
)

// options are the flags that every command takes.
type options struct {
	loader.Options
	functions []string
	build     string
	waive     []string
	vlen      int
	variant   source.Variant
	interactive
}

func (o *options) declare(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringArrayVarP(&o.functions, "function", "f", nil, "only the function of this `name`; * is a wildcard")
	flags.StringVar(&o.Settings.Pass, "pass", "", "the modelled `pass` to run; none steps by instruction")
	flags.StringVar(&o.Settings.Triple, "mtriple", "", "the target `triple`")
	flags.StringVar(&o.Settings.CPU, "mcpu", "", "the target `cpu`")
	flags.StringSliceVar(&o.Settings.Features, "mattr", nil, "target `features`, as in +v,+zvl256b")
	flags.StringVarP(&o.Settings.OptLevel, "opt-level", "O", "", "the optimisation `level`, as in -O2")
	flags.StringSliceVar(&o.waive, "waive", nil, "treat `rule/guard` as holding everywhere")
	flags.StringSliceVar(&o.variant.With, "with", nil, "switch on a rule or an upstream change by `name`")
	flags.StringSliceVar(&o.variant.Without, "without", nil, "switch off a rule or an upstream change by `name`")
	flags.StringSliceVar(&o.variant.SkipPasses, "skip", nil, "have LLVM leave out a `pass`, and compare the assembly")
	flags.IntSliceVar(&o.variant.SkipCombines, "skip-combine", nil, "have LLVM leave out the combine with this `number`")
	flags.IntVar(&o.vlen, "vlen", 0, fmt.Sprintf("the `bits` of a RISC-V vector register: a power of two from %d to %d", harness.LeastVLEN, harness.MostVLEN))
	flags.StringVar(&o.Run, "run", "", "the RUN `line` to follow: its number, or a prefix of its checks")
	flags.StringVarP(&o.build, "build", "p", "", "take each file's flags from the compile_commands.json in this `folder`")
	flags.BoolVar(&o.NoLLVM, "no-llvm", false, "use the built-in model alone")
	flags.StringVar(&o.LLVMDir, "llvm", "", "the `folder` of the LLVM to watch (also "+llvm.DirVariable+")")
	flags.DurationVar(&o.TimeLimit, "time-limit", llvm.DefaultTimeLimit, "how long one run of clang or llc may take")
}

// readBuild reads the compile commands that -p names, once.
func (o *options) readBuild(ctx context.Context) (err error) {
	if o.build != "" && o.Build == nil {
		o.Build, err = loader.ReadBuild(ctx, o.build)
	}
	return err
}

// settle checks the names in the flags, and completes the variant.
func (o *options) settle() error {
	if err := checkSettings(o.Settings); err != nil {
		return err
	}
	if v := o.vlen; v != 0 && (v < harness.LeastVLEN || v > harness.MostVLEN || v&(v-1) != 0) {
		return problem.New("--vlen %d is no size of a vector register", v).Suggest("It takes a power of two from %d to %d.", harness.LeastVLEN, harness.MostVLEN)
	}
	for _, name := range slices.Concat(o.variant.With, o.variant.Without) {
		if !slices.Contains(passes.SwitchNames(), name) {
			return problem.New("%s is neither a rule nor a named change", name).Suggest("foldstep rules lists them.").DidYouMean(name, passes.SwitchNames())
		}
	}
	o.variant.Waivers = nil
	for _, name := range o.waive {
		waiver, err := parseWaiver(name)
		if err != nil {
			return err
		}
		o.variant.Waivers = append(o.variant.Waivers, waiver)
	}
	return nil
}

func checkSettings(s target.Settings) error {
	if s.Pass != "" && !slices.Contains(passNames(), s.Pass) {
		return problem.New("foldstep has no model of the pass %s", s.Pass).
			Suggest("--pass takes %s.", strings.Join(passNames(), ", ")).DidYouMean(s.Pass, passNames())
	}
	if !slices.Contains([]string{"", "0", "1", "2", "3", "s", "z"}, s.OptLevel) {
		return problem.New("-O%s is no optimisation level", s.OptLevel).Suggest("The levels are 0, 1, 2, 3, s and z.")
	}
	return nil
}

func parseWaiver(name string) (rule.Waiver, error) {
	id, guard, _ := strings.Cut(name, "/")
	r, err := findRule(id)
	if owners := rulesWithGuard(name); err != nil && len(owners) > 0 {
		return rule.Waiver{}, problem.New("--waive takes RULE/GUARD").Suggest("Did you mean %s/%s?", owners[0].ID, name)
	}
	if err != nil {
		return rule.Waiver{}, err
	}
	var guards []string
	for _, g := range r.Guards {
		guards = append(guards, g.ID)
	}
	if !slices.Contains(guards, guard) {
		return rule.Waiver{}, problem.New("%s names no guard of %s", name, r.ID).
			Suggest("foldstep rules %s lists the guards.", r.ID).DidYouMean(guard, guards)
	}
	return rule.Waiver{Rule: r.ID, Guard: guard, Step: rule.Everywhere}, nil
}

// findRule also takes an id without its family.
func findRule(id string) (*rule.Rule, error) {
	if r := passes.RuleNamed(id); r != nil {
		return r, nil
	}
	return nil, problem.New("there is no rule %s", id).Suggest("foldstep rules lists them.").DidYouMean(id, passes.RuleIDs())
}

func rulesWithGuard(id string) []*rule.Rule {
	return slices.DeleteFunc(passes.Rules(), func(r *rule.Rule) bool {
		return !slices.ContainsFunc(r.Guards, func(g *rule.Guard) bool { return g.ID == id })
	})
}

func passNames() (names []string) {
	for _, pass := range passes.All {
		names = append(names, pass.Name)
	}
	return append(names, passes.None)
}
