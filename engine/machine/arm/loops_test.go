package arm

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/machine"
)

var loopFiles = flag.String("loops", "testdata/loops.mir", "a pattern for files of loops as arm-low-overhead-loops finds them")

const (
	loopPass          = "arm-low-overhead-loops"
	noTailPredication = " -arm-loloops-disable-tailpred"
)

// TestLoopsAgreeWithQEMU compares all registers and memory for finished code. The pseudos have no
// code of their own, so they are compared with the plain hardware loop, on memory and the result.
func TestLoopsAgreeWithQEMU(t *testing.T) {
	needTools(t)
	files, _ := filepath.Glob(*loopFiles)
	g, compared, skipped := newGenerator(), 0, map[string]int{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		finish := func(flags string) string {
			return string(command(t, "", string(text), "llc-22 -x mir -o - "+llcTarget+" -run-pass="+loopPass+flags))
		}
		plain, predicated := finish(noTailPredication), finish("")
		for i, pair := range [][2]string{{string(text), plain}, {plain, plain}, {predicated, predicated}} {
			trials := g.loopTrials(t, pair[0], skipped)
			for n, result := range emulate(t, pair[1], "-start-after="+loopPass, trials) {
				c, registers := trials[n], registerNames
				compared++
				if i == 0 {
					registers = c.returned
				}
				if problems := c.differences(result, registers); len(problems) > 0 {
					c.report(t, append(problems, "in "+file))
					break
				}
			}
		}
	}
	t.Logf("%d runs compared; skipped: %v", compared, skipped)
	if compared == 0 {
		t.Error("no run was compared")
	}
}

func TestVirtualRegistersAgreeWithQEMU(t *testing.T) {
	needTools(t)
	const frameSize = 128
	vectorised := command(t, "", "", "opt-22 -O2 -prefer-predicate-over-epilogue=predicate-else-scalar-epilogue -S testdata/kernels.ll "+llcTarget)
	module := string(command(t, "", string(vectorised), "llc-22 -o - -stop-after=finalize-isel "+llcTarget))
	skipped := map[string]int{}
	trials := newGenerator().loopTrials(t, module, skipped)
	if len(skipped) > 0 || !strings.Contains(module, "MVE_VCTP") {
		t.Errorf("the kernels are not vectorised, or runs were skipped: %v", skipped)
	}
	for n, result := range emulate(t, string(vectorised), "", trials) {
		const frame = stackTop - window - frameSize // it does not exist yet at this stage
		copy(result[recordSize+frame:], image[frame:][:frameSize])
		if problems := trials[n].differences(result, trials[n].returned); len(problems) > 0 {
			trials[n].report(t, problems)
			break
		}
	}
}

func (g *generator) loopTrials(t *testing.T, module string, skipped map[string]int) (trials []trial) {
	for _, f := range parse(t, module) {
		for range 8 * *rounds {
			c := newTrial(f, g.arguments(g.inputs(f)))
			switch {
			case len(c.uncovered) > 0:
				t.Fatalf("%s: not covered: %v", f.Name, c.uncovered)
			case c.halt != nil:
				reason, _, _ := strings.Cut(c.halt.Reason, ", at the ")
				skipped[reason]++
			case len(c.after.Calls) > 0:
				skipped["it calls"]++
			case c.unlike != "":
				skipped[c.unlike]++
			default:
				trials = append(trials, c)
			}
		}
	}
	return trials
}

// arguments makes small numbers of those that are no pointers, so that loops end.
func (g *generator) arguments(registers map[string]machine.Vector) map[string]machine.Vector {
	for _, name := range slices.Sorted(maps.Keys(registers)) {
		if name[1] == 'r' && registers[name].Field(0, wordBits).Bits-window >= windowSize {
			registers[name] = machine.Values(wordBits, g.element(machine.Shape{Use: machine.Length}, false))
		}
	}
	return registers
}
