package combine_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"foldstep/engine/dag"
	"foldstep/engine/dag/poison"
	"foldstep/engine/rules/ruletest"
	"foldstep/engine/trace"
	dagloader "foldstep/loader/dag"
)

// An attempt is one visit of LLVM's combiner, as the oracle reports it.
type attempt struct {
	Event, Function, Phase, Node, Op string
	Changed                          bool
	Before, After                    string
	Poison                           *poisonAnswer
}

type poisonAnswer struct {
	Value        string
	CanCreate    bool `json:"can_create"`
	WithoutFlags bool `json:"can_create_ignoring_flags"`
	Guaranteed   bool
	Operands     []poisonAnswer
}

func askOracle(t *testing.T, module string, args ...string) (attempts []attempt) {
	oracle := os.Getenv("FOLDSTEP_DAG_ORACLE")
	if oracle == "" {
		t.Skip("FOLDSTEP_DAG_ORACLE does not name the dag-oracle program")
	}
	cmd := exec.CommandContext(t.Context(), oracle, args...)
	cmd.Stdin = strings.NewReader(module)
	cmd.Stderr = t.Output()
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(output) {
		var a attempt
		if err := json.Unmarshal(line, &a); err != nil {
			t.Fatal(err)
		}
		if a.Event == "attempt" {
			attempts = append(attempts, a)
		}
	}
	return attempts
}

var targets = []string{
	"x86_64 -mattr=+avx2", "i686 -mattr=+sse2", "riscv64 -mattr=+m,+v", "riscv32 -mattr=+m", "thumbv8.1m.main-none-eabihf -mattr=+mve",
}

// randomModule freezes, in each function, a few operations on loads and arguments.
func randomModule(functions int) string {
	// T is the type, C that of a comparison, X the last result, Y another value and K a constant.
	steps := []string{
		"add nsw T X, Y", "sub T X, Y", "mul nuw T X, K", "and T X, Y", "or disjoint T X, Y", "xor T X, K", "sdiv T X, Y",
		"shl T X, K", "shl T X, Y", "lshr T X, K", "ashr exact T X, K", "and T Y, K\nshl T X, LAST", "lshr T Y, K\nshl T X, LAST",
		"icmp ult T X, Y\nselect C LAST, T Y, T K", "icmp samesign slt T X, Y\nsext C LAST to T",
		"call T @llvm.umin(T X, T Y)", "call T @llvm.sadd.sat(T X, T Y)", "call T @llvm.ctpop(T X)", "call T @llvm.fshr(T X, T Y, T K)",
		"call T @llvm.cttz(T X, i1 true)", "or T X, K\ncall T @llvm.ctlz(T LAST, i1 true)", "call T @llvm.abs(T X, i1 true)",
	}
	laneSteps := []string{
		"insertelement T X, i32 %n, i32 2", "insertelement T X, i32 7, i32 %n", "extractelement T X, i32 1\ninsertelement T Y, i32 LAST, i32 0",
		"shufflevector T X, T Y, T <i32 0, i32 5, i32 2, i32 7>", "shufflevector T X, T Y, T <i32 4, i32 poison, i32 1, i32 1>",
	}
	random := rand.New(rand.NewPCG(1, 2))
	var module strings.Builder
	for f := range functions {
		t := []string{"i16", "i32", "i64"}[f%3]
		compared := "i1"
		constant := "%d"
		choices := steps
		if f%4 == 0 {
			t = "<4 x i32>"
			compared = "<4 x i1>"
			constant = "splat (i32 %d)"
			choices = slices.Concat(steps, laneSteps, laneSteps)
		}
		fmt.Fprintf(&module, "define %[2]s @f%[1]d(ptr %%p, ptr %%q, %[2]s %%a, %[2]s %%b, i32 %%n) {\n%%x = load %[2]s, ptr %%p\n%%y = load %[2]s, ptr %%q\n", f, t)
		last, count := []string{"%x", "%a"}[random.IntN(2)], 0
		for range 1 + random.IntN(3) {
			x := last
			for step := range strings.SplitSeq(choices[random.IntN(len(choices))], "\n") {
				count++
				text := strings.NewReplacer("LAST", last, "T", t, "C", compared, "X", x, "Y", []string{"%y", "%b", "%b"}[random.IntN(3)],
					"K", fmt.Sprintf(constant, 2+random.IntN(13))).Replace(step)
				last = "%v" + strconv.Itoa(count)
				fmt.Fprintf(&module, "%s = %s\n", last, text)
			}
		}
		fmt.Fprintf(&module, "%%f = freeze %[1]s %[2]s\nret %[1]s %%f\n}\n", t, last)
	}
	return module.String()
}

func parse(t *testing.T, text string) *dag.Graph {
	g, err := dagloader.Parse("oracle", text)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// tally counts comparisons, and those in which the model cannot tell.
type tally struct{ all, untold int }

func (c *tally) atLeast(t *testing.T, comparisons, percentTold int) {
	t.Logf("%d comparisons, %d untold", c.all, c.untold)
	if c.all < comparisons || 100*(c.all-c.untold) < percentTold*c.all {
		t.Errorf("want at least %d comparisons, with %d%% told", comparisons, percentTold)
	}
}

func (c *tally) comparePoison(t *testing.T, g *dag.Graph, want poisonAnswer) {
	name, result, _ := strings.Cut(want.Value, ":")
	v := dag.Value{Node: g.Find(name)}
	if v.Node == nil {
		return // a leaf, which the text does not name
	}
	v.Result, _ = strconv.Atoi(result)
	var analysis poison.Analysis
	findings := []trace.Finding{analysis.WellDefined(v), analysis.CannotCreate(v, true), analysis.CannotCreate(v, false)}
	for i, holds := range []bool{want.Guaranteed, !want.CanCreate, !want.WithoutFlags} {
		c.all++
		if findings[i].Status == trace.CannotTell {
			c.untold++
		} else if findings[i].OK() != holds {
			t.Errorf("LLVM denies that %s\n%s", findings[i].Text, g)
		}
	}
	for _, operand := range want.Operands {
		c.comparePoison(t, g, operand)
	}
}

// structure is a checksum of a graph that leaves out the names of its nodes.
func structure(g *dag.Graph) int {
	numbers := map[*dag.Node]int{}
	var hash func(n *dag.Node) int
	hash = func(n *dag.Node) int {
		if _, known := numbers[n]; !known {
			text := fmt.Sprint(n.Op, n.Types, n.Flags, n.Details)
			for _, operand := range n.Operands {
				text += fmt.Sprint(" ", hash(operand.Node), operand.Result)
			}
			numbers[n] = int(crc32.ChecksumIEEE([]byte(text)))
		}
		return numbers[n]
	}
	return hash(g.Root.Node)
}

func TestOnRealGraphsTheAnswersAreLLVMs(t *testing.T) {
	module := randomModule(48)
	var answers, visits tally
	for _, target := range targets {
		for _, a := range askOracle(t, module, strings.Fields("--before freeze -mtriple="+target)...) {
			g := parse(t, a.Before)
			answers.comparePoison(t, g, *a.Poison)
			visits.all++
			switch applied, last := visit(g, a.Node); {
			case last.Verdict == trace.Unknown:
				visits.untold++
			case applied != a.Changed:
				t.Errorf("%s: LLVM does not agree that %s\n%s", target, last.Explain().Reason, a.Before)
			case applied && structure(g) != structure(parse(t, a.After)):
				t.Errorf("%s: %s leaves\n%s\nand LLVM\n%s", target, last.Rule, g, a.After)
			}
		}
	}
	answers.atLeast(t, 5000, 98)
	visits.atLeast(t, 500, 98)
}

// compareFolds checks, for each function, whether anything folds in the first combine.
func (c *tally) compareFolds(t *testing.T, module, flags string) {
	folds := map[string]bool{}
	for _, op := range []dag.Op{dag.Freeze, dag.GetFPEnv, dag.SetFPEnv} {
		if !strings.Contains(module, strings.Replace(strings.TrimSuffix(string(op), "_mem"), "_", ".", 1)) {
			continue
		}
		for _, a := range askOracle(t, module, append(strings.Fields(flags), "--before", string(op))...) {
			folds[a.Function] = folds[a.Function] || a.Changed && a.Phase == "combine1"
		}
	}
	for _, traced := range ruletest.Open(t, "f.ll", "; RUN: llc "+flags+"\n"+module).Traces {
		var applied, unknown bool
		for _, step := range traced.Steps {
			if strings.HasPrefix(step.Rule, "dag.") {
				applied = applied || step.Verdict == trace.Applied
				unknown = unknown || step.Verdict == trace.Unknown
			}
		}
		c.all++
		if unknown {
			c.untold++
		} else if applied != folds[traced.Function] {
			t.Errorf("%s, %s: foldstep folds: %v, LLVM: %v", flags, traced.Function, applied, !applied)
		}
	}
}

func TestOnBuiltGraphsTheFoldsAreLLVMs(t *testing.T) {
	var functions tally
	for _, target := range targets {
		functions.compareFolds(t, randomModule(48), "-mtriple="+target)
	}
	for _, file := range ruletest.Glob(t, "testdata/f*.ll") {
		functions.compareFolds(t, file.Text, "-mtriple=x86_64")
	}
	functions.atLeast(t, 250, 75)
}
