package llvm

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/source"
	"foldstep/engine/trace"
)

func (s *compiledFile) Assemble(ctx context.Context, function string, v source.Variant, placed bool) (*trace.Listing, error) {
	if own := s.real[function]; own != nil && !v.Recompiles() {
		return own.code, nil
	}
	c, job, err := s.assembling(ctx, v, placed)
	if err != nil {
		return nil, err
	}
	output, err := c.Compile(ctx, job)
	if err != nil {
		return nil, err
	}
	return c.codeOf(function, output.Text)
}

func (s *compiledFile) AssembleTogether(ctx context.Context, function string, variants []source.Variant, placed bool) ([]*trace.Listing, error) {
	var shared *Command
	var job Job
	var modules [][]byte
	for _, v := range variants {
		c, own, err := s.assembling(ctx, v, placed)
		if err != nil {
			return nil, err
		}
		if !c.takesManyModules() || shared != nil && !slices.Equal(c.flags, shared.flags) {
			return nil, source.ErrNotTogether
		}
		shared, job, modules = c, own, append(modules, c.text)
	}
	assemblies, err := shared.compileModules(ctx, job, modules)
	if err != nil {
		return nil, err
	}
	codes := make([]*trace.Listing, len(assemblies))
	for i, assembly := range assemblies {
		codes[i], err = shared.codeOf(function, assembly)
		if err != nil {
			return nil, err
		}
	}
	return codes, nil
}

// assembling is the command and the job that give a variant's assembly.
func (s *compiledFile) assembling(ctx context.Context, v source.Variant, placed bool) (*Command, Job, error) {
	var job Job
	if placed {
		job.Places = LineTables
		v.Module = withLineTables(v.Module)
	}
	c, err := s.command.With(ctx, v)
	return c, job, err
}

// withLineTables lets the places that a module keeps reach its assembly.
func withLineTables(module *source.Module) *source.Module {
	if module == nil {
		return nil
	}
	placed := *module
	placed.Text = strings.ReplaceAll(module.Text, "emissionKind: NoDebug", "emissionKind: LineTablesOnly")
	return &placed
}

func (c *Command) codeOf(function, assembly string) (*trace.Listing, error) {
	code := c.Functions(assembly)[function]
	if code == nil {
		return nil, &source.Failure{Cause: "LLVM then makes no code for " + function}
	}
	return code, nil
}

// takesManyModules is false for llc, which reads one file, and under LLVM's counters, which would run on from one module to the next.
func (c *Command) takesManyModules() bool {
	return c.clang && c.language == languageIR && !c.mentions("-debug-counter") && !c.mentions("-opt-bisect")
}

// compileModules gives the assembly of each module, from one run of clang. Starting that takes ten times as long as a small function does.
func (c *Command) compileModules(ctx context.Context, job Job, modules [][]byte) (assemblies []string, err error) {
	folder, err := os.MkdirTemp("", "foldstep-")
	if err != nil {
		return nil, asFailure(err)
	}
	defer os.RemoveAll(folder)
	stem := func(i int) string { return filepath.Join(folder, strconv.Itoa(i)) }
	run := Invocation{Path: c.tool.Path, Dir: c.request.Dir, Args: c.arguments(job, nil, "")}
	for i, module := range modules {
		if err := os.WriteFile(stem(i)+".ll", module, 0o600); err != nil {
			return nil, asFailure(err)
		}
		run.Args = append(run.Args, stem(i)+".ll")
	}
	if err := execute(ctx, c.request.TimeLimit, nil, run); err != nil {
		return nil, asFailure(err)
	}
	for i := range modules {
		assembly, err := os.ReadFile(stem(i) + ".s") // without -o, clang writes beside each input
		if err != nil {
			return nil, asFailure(err)
		}
		assemblies = append(assemblies, string(assembly))
	}
	return assemblies, nil
}
