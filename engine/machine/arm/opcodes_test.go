package arm

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"foldstep/engine/machine"
	"foldstep/engine/mir"
	"foldstep/engine/source"
	"foldstep/engine/target"
	mirloader "foldstep/loader/mir"
)

var (
	seed   = flag.Uint64("seed", 1, "of the generated programs and inputs")
	rounds = flag.Int("rounds", 3, "inputs for each program")
)

var registerNames = slices.Sorted(maps.Keys(places))

func newGenerator() *generator { return &generator{Rand: rand.New(rand.NewPCG(*seed, 0))} }

func parse(t *testing.T, text string) (functions []*mir.Function) {
	t.Helper()
	settings := target.Settings{Triple: "thumbv8.1m.main-none-eabihf", CPU: "cortex-m55"}
	module, err := mirloader.Open(&source.Document{Name: "test.mir", Text: text, Settings: settings})
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range module.Functions() {
		f, err := module.Parse(entry.Name)
		if err != nil {
			t.Fatal(err)
		}
		functions = append(functions, f)
	}
	return functions
}

func function(name string, lines ...string) string {
	body := strings.ReplaceAll(strings.Join(lines, "\n    "), "  bb.", "bb.")
	return fmt.Sprintf("---\nname: %s\nbody: |\n  bb.0:\n    liveins: $cpsr\n    %s\n    tTAILJMPdND &done, 14, $noreg, implicit $sp, implicit $cpsr\n...\n", name, body)
}

// branches matches the opcodes that name a block.
var branches = re(`^t2?(B|Bcc|CBN?Z|WLS|LEUpdate|LE)$|WLSTP|LETP`)

// elsewhere matches the opcodes that need a whole function: those of the files in testdata.
var elsewhere = re(`_RET$|pci$|LEApcrel|_JT$|Loop`)

// withoutEffect matches the opcodes that leave nothing to compare.
var withoutEffect = re(`HINT|PLD|^t2(DMB|DSB|ISB|IT)$|TRAP|UDF|SPACE|CONSTPOOL|JUMPTABLE`)

// partlyCovered matches the opcodes that decline some values.
var partlyCovered = re(`^MVE_(SQRSHR|UQRSHL)L`)

// expanded matches the pseudos that llc turns into instructions.
var expanded = re(`MOVCC|MVNCC|VMOV.cc|i32imm|^MQ`)

func TestEveryRowNamesAnOpcode(t *testing.T) {
	for name := range opcodes() {
		if target.For(target.ARM).Opcode(name) == nil {
			t.Errorf("LLVM has no %s", name)
		}
	}
}

func TestOpcodesAgreeWithQEMU(t *testing.T) {
	needTools(t)
	g := newGenerator()
	var finished, pseudos strings.Builder
	for _, name := range slices.Sorted(maps.Keys(opcodes())) {
		switch {
		case elsewhere.MatchString(name) || withoutEffect.MatchString(name):
		case branches.MatchString(name):
			finished.WriteString(function(name, g.branching(name)...))
		case expanded.MatchString(name):
			pseudos.WriteString(function(name, g.instruction(name, setting{condition: g.IntN(always)})))
		default:
			for surroundings := range predicated | inTail + 1 {
				if lines := g.program(name, surroundings); len(lines) > 0 {
					finished.WriteString(function(fmt.Sprint(name, ".", surroundings), lines...))
				}
			}
		}
	}
	g.compareAll(t, finished.String(), "-start-after=arm-low-overhead-loops")
	g.compareAll(t, pseudos.String(), "-start-before=arm-pseudo")
}

func TestAddressesAgreeWithQEMU(t *testing.T) {
	needTools(t)
	text, err := os.ReadFile("testdata/addresses.mir")
	if err != nil {
		t.Fatal(err)
	}
	g := newGenerator()
	g.compareAll(t, string(text), "-start-before=arm-cp-islands")
	placed := command(t, "", string(text), "llc-22 -x mir -o - -run-pass=arm-cp-islands "+llcTarget)
	g.compareAll(t, string(placed), "-start-after=arm-cp-islands")
}

func (g *generator) compareAll(t *testing.T, module, start string) {
	var trials []trial
	functions := parse(t, module)
	for _, f := range functions {
		for range *rounds {
			c := newTrial(f, g.inputs(f))
			if len(c.uncovered) > 0 && partlyCovered.MatchString(f.Name) {
				continue
			}
			if c.halt != nil || c.unlike != "" || len(c.uncovered) > 0 {
				c.report(t, []string{fmt.Sprint("it did not run: ", c.halt, c.unlike, c.uncovered)})
				break
			}
			trials = append(trials, c)
		}
	}
	failed := map[string]bool{}
	for i, result := range emulate(t, module, start, trials) {
		c := trials[i]
		name, _, _ := strings.Cut(c.function.Name, ".")
		problems := c.differences(result, registerNames)
		if doubtful := c.doubtful(); doubtful != "" && name != "t2MRS_M" {
			problems = append(problems, doubtful+" holds no value")
		}
		if len(problems) > 0 && !failed[name] {
			failed[name] = true
			c.report(t, problems)
		}
	}
	t.Logf("%d runs of %d programs", len(trials), len(functions))
}

// doubtful names a register that is not all values.
func (c trial) doubtful() string {
	for name, v := range c.after.Regs {
		if slices.ContainsFunc(v.Lanes, func(lane machine.Lane) bool { return !lane.Known() }) {
			return name
		}
	}
	return ""
}

// opcodes holds all that are covered.
var opcodes = sync.OnceValue(func() map[string]opcode {
	all := map[string]opcode{}
	for _, name := range slices.Concat(target.For(target.ARM).OpcodeNames(), slices.Collect(maps.Keys(integerTable())), slices.Collect(maps.Keys(floatTable()))) {
		if o := lookUp(name); o.run != nil {
			all[name] = o
		}
	}
	return all
})
