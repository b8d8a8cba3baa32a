package llvm

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"foldstep/engine/inside"
	"foldstep/engine/source"
	stepping "foldstep/loader/inside"
	"foldstep/loader/inside/symbols"
)

// stepping tries stepping into each sample, and says where the names of LLVM's functions come from.
func (e *examination) stepping(ctx context.Context) Ability {
	a := Ability{Name: "stepping", Enables: "the name of each fold, --inside, and DAG combines as steps without the probe"}
	if len(e.watched) == 0 {
		a.Lack = fmt.Sprintf("It needs clang or llc, on Linux for x86-64 (on Debian: %s-dev).", versioned("llvm"))
		return a
	}
	var names symbols.NameSource
	for _, sample := range e.watched {
		_, err := sample.command.traced(ctx, func(ctx context.Context, c stepping.Compilation) (err error) {
			names, err = stepping.Names(ctx, c)
			return err
		})
		if why, unavailable := errors.AsType[inside.Unavailable](err); unavailable {
			a.Lack = "It cannot be had, because " + string(why) + "."
			return a
		}
		stages, _ := sample.Stages(ctx, "f", source.Variant{})
		i := slices.IndexFunc(stages, func(stage source.Stage) bool { return stage.Observed.Kind == source.Selection })
		if i < 0 || !sample.showsDecisions(ctx, stages[i].Pass) {
			a.Lack = "It sees no decision of instruction selection in a sample."
			return a
		}
	}
	a.Found = "works, with " + [...]string{
		symbols.ExportedOnly: "the exported names only", symbols.Archives: "names from the static libraries", symbols.SymbolTable: "names from the symbol table",
	}[names]
	if names == symbols.ExportedOnly {
		a.Lack = fmt.Sprintf("Most folds have no name. The static libraries of the same build have them (on Debian: llvm-%d-dev).", e.watched[0].command.tool.Major())
	}
	return a
}

func (s *compiledFile) showsDecisions(ctx context.Context, pass string) bool {
	result, err := s.Inside(ctx, "f", source.Variant{Inside: inside.Place{Pass: pass}})
	return err == nil && len(result.Decisions) > 0
}
