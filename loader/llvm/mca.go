package llvm

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/loops"
	"foldstep/engine/target"
)

// simulatedIterations is enough for the filling of the pipeline to add only a few per cent.
const simulatedIterations = 40

// A processor is what llvm-mca is told to simulate.
type processor struct{ triple, cpu, features string }

func processorOf(s *target.Subtarget) processor {
	cpu := cmp.Or(s.Attributes["target-cpu"], s.CPU)
	if tuned := s.Attributes["tune-cpu"]; tuned != "" && !strings.HasPrefix(tuned, "generic") {
		cpu = tuned
	}
	features := append(strings.Split(s.Attributes["target-features"], ","), s.Features...)
	return processor{s.Triple, cmp.Or(cpu, "generic"), strings.Trim(strings.Join(features, ","), ",")}
}

// estimateCycles fills in Cost.Cycles for the loops that llvm-mca has a model for. It runs once for each processor in the file.
func (c *Command) estimateCycles(ctx context.Context, unit *loops.Unit, found []loops.Loop) error {
	program := c.mcaPath()
	if program == "" {
		return nil
	}
	processors := map[string]processor{}
	for _, f := range unit.Functions {
		processors[f.IR.Name] = processorOf(f.Subtarget)
	}
	batches := map[processor][]*loops.Loop{}
	for i := range found {
		if l := &found[i]; l.Estimable() {
			batches[processors[l.Function]] = append(batches[processors[l.Function]], l)
		}
	}
	for p, batch := range batches {
		if err := c.simulate(ctx, program, p, batch); err != nil {
			return asFailure(err)
		}
	}
	return nil
}

// mcaPath finds the llvm-mca of the compiler's own release. It is empty if there is none.
func (c *Command) mcaPath() string {
	installed, _ := filepath.EvalSymlinks(c.tool.Path)
	if tool := findTool(filepath.Dir(installed), "llvm-mca"); tool != nil {
		return tool.Path
	}
	return ""
}

func (c *Command) simulate(ctx context.Context, program string, p processor, batch []*loops.Loop) error {
	folder, err := os.MkdirTemp("", "foldstep-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	var regions strings.Builder
	lengths := make([]int, len(batch))
	for i, l := range batch {
		lengths[i] = writeRegion(&regions, commentMarker(p.triple), strconv.Itoa(i), l.Code)
	}
	input, output := filepath.Join(folder, "loops.s"), filepath.Join(folder, "estimates")
	if err := os.WriteFile(input, []byte(regions.String()), 0o600); err != nil {
		return err
	}
	failed := execute(ctx, c.request.TimeLimit, io.Discard, Invocation{Path: program, Args: []string{
		"-mtriple=" + p.triple, "-mcpu=" + p.cpu, "-mattr=" + p.features, "-iterations=" + strconv.Itoa(simulatedIterations),
		"-json", "-all-views=false", "-summary-view", "-skip-unsupported-instructions=any", "-o", output, input,
	}})
	if failed != nil {
		return ctx.Err() // it has no model of the processor, so there are no estimates
	}
	text, err := os.ReadFile(output)
	if err != nil {
		return err
	}
	var answer struct {
		CodeRegions []struct {
			Name        string
			SummaryView struct{ Instructions, TotalCycles int }
		}
	}
	if err := json.Unmarshal(text, &answer); err != nil {
		return fmt.Errorf("the answer of llvm-mca cannot be read: %w", err)
	}
	for _, region := range answer.CodeRegions {
		i, err := strconv.Atoi(region.Name)
		// Where llvm-mca has skipped an instruction that it has no model of, its figure is not the loop's.
		if err == nil && i < len(batch) && region.SummaryView.Instructions == lengths[i]*simulatedIterations {
			batch[i].Cost.Cycles = math.Round(10*float64(region.SummaryView.TotalCycles)/simulatedIterations) / 10
		}
	}
	return nil
}

func commentMarker(triple string) string {
	switch arch := (target.Settings{Triple: triple}).Arch(); {
	case arch == target.ARM:
		return "@"
	case hasAnyPrefix(triple, "aarch64", "arm64"):
		return "//"
	}
	return "#"
}

// writeRegion writes a loop as llvm-mca takes it, and returns how many instructions that is.
func writeRegion(out io.Writer, marker, name string, code []loops.Instruction) int {
	// llvm-mca has no model of le and letp, which take no time once the loop is running.
	code = slices.DeleteFunc(slices.Clone(code), loops.Instruction.EndsHardwareLoop)
	if setting := strings.Split(code[0].Setting, ", "); len(setting) > 3 { // a vsetvli above the loop: "zero, 4, e32, m1, ta, ma"
		fmt.Fprintf(out, "%s LLVM-MCA-RISCV-SEW %s\n", marker, strings.ToUpper(setting[2]))
		fmt.Fprintf(out, "%s LLVM-MCA-RISCV-LMUL %s\n", marker, strings.ToUpper(setting[3]))
	}
	fmt.Fprintf(out, "%s LLVM-MCA-BEGIN %s\n", marker, name)
	for _, in := range code {
		fmt.Fprintln(out, in)
	}
	fmt.Fprintf(out, "%s LLVM-MCA-END %s\n", marker, name)
	return len(code)
}
