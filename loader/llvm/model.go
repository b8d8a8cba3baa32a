package llvm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine"
	dumps "foldstep/engine/dump"
	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader/document"
	"foldstep/loader/problem"
)

// signs lists, for each modelled pass, words without which it has nothing to
// decide. Fetching the model's input may cost a whole compilation.
var signs = map[string][]string{
	passes.CodeGenPrepare:   {"vscale x", " x i1>", "@llvm.vector.reduce", "@llvm.experimental.vp", " and i64 "},
	passes.DAGCombine:       {" freeze ", ".fpenv."},
	passes.VectorPeephole:   {"PseudoV"},
	passes.VLOptimizer:      {"PseudoV"},
	passes.Vsetvlis:         {"VSETVLI", "VSETIVLI"},
	passes.LowOverheadLoops: {"LoopStart", "LoopEnd", "LoopDec"},
}

func concerns(pass string, code *trace.Listing) bool {
	return slices.ContainsFunc(code.Lines, func(line *trace.Line) bool {
		return slices.ContainsFunc(signs[pass], func(sign string) bool { return strings.Contains(line.Text, sign) })
	})
}

// stageOf is the stage that runs the document's pass on one of its functions.
func stageOf(ctx context.Context, doc *source.Document, function string) (source.Stage, error) {
	src, err := document.Open(doc)
	if err != nil {
		return source.Stage{}, err
	}
	return document.Stage(ctx, src, function)
}

func programOf(ctx context.Context, doc *source.Document, function string) (rule.Program, error) {
	stage, err := stageOf(ctx, doc, function)
	if err != nil {
		return nil, err
	}
	return stage.Parse()
}

// compare holds the model's output for a stage against the function in LLVM's.
func compare(ctx context.Context, function string, stage source.Stage, output *source.Document) (source.Comparison, error) {
	program, err := programOf(ctx, output, function)
	if err != nil {
		return source.Comparison{}, err
	}
	return engine.Compare(function, stage, program)
}

func versionGap(tool *Tool) string {
	if tool.Major() == Release {
		return ""
	}
	return fmt.Sprintf("The model follows LLVM %d, and this is LLVM %s.", Release, tool.Version())
}

func (b *builder) document(name string, form trace.Form, pass, text string) *source.Document {
	doc := &source.Document{Name: b.function + " " + name, Form: form, Text: text, Settings: b.settings}
	doc.Settings.Pass = pass
	doc.Settings.Flags = slices.Concat(b.settings.Flags, readSettings(b.variant.Flags, b.request.Source).Flags)
	return doc
}

// snapshot is the function on one side of a pass of LLVM's, for a modelled pass to read.
func (b *builder) snapshot(ctx context.Context, side, llvmPass, modelled string, form trace.Form) (*source.Document, error) {
	stop := "-stop-" + side + "=" + llvmPass
	var module *stoppedModule
	var err error
	if text, taken := b.timeline.snapshots[stop]; taken {
		module = indexModule(text)
	} else if module, err = b.stopped(ctx, b.compilation, stop); err != nil {
		return nil, err
	}
	text := module.excerpt(b.function, form)
	if text == "" {
		return nil, problem.New("LLVM did not print the function under %s", stop)
	}
	return b.document(side+" "+llvmPass, form, modelled, text), nil
}

// feed gives a stage the model's input, which is the code that llvmPass starts from.
func (b *builder) feed(ctx context.Context, stage *source.Stage, llvmPass string, before *trace.Listing) error {
	input, err := b.snapshot(ctx, "before", llvmPass, stage.Pass, before.Form)
	if err != nil {
		return err
	}
	return b.attach(ctx, stage, input, before)
}

// attach makes a document the stage's input. The dump of the same code has the source lines.
func (b *builder) attach(ctx context.Context, stage *source.Stage, input *source.Document, dumped *trace.Listing) error {
	modelled, err := stageOf(ctx, input, b.function)
	if err != nil {
		return err
	}
	program, err := modelled.Parse()
	if err != nil {
		return err
	}
	stage.Document, stage.Parse = input, modelled.Parse
	stage.Observed.Origins, stage.Observed.VersionGap = origins(program.Listing(), dumped), versionGap(b.command.tool)
	return nil
}

// model has the rules account for a pass. If they cannot read its input, it stays an ordinary pass and says so.
func (b *builder) model(ctx context.Context, stage *source.Stage, before *trace.Listing) error {
	seen := stage.Observed
	if seen.Code == before && !concerns(stage.Pass, before) {
		return nil
	}
	err := b.feed(ctx, stage, stage.Pass, before)
	output := stage.Document
	if err == nil && (seen.Code != before || b.viewing.unprobed == "") {
		output, err = b.snapshot(ctx, "after", stage.Pass, stage.Pass, before.Form)
	}
	if err == nil {
		seen.Comparison, err = compare(ctx, b.function, *stage, output)
	}
	if err = withoutModel(err, seen); seen.Unmodelled != "" {
		stage.Document, stage.Parse = nil, nil
	}
	return err
}

// withoutModel turns a failure of the model into a note, since LLVM's steps are still good.
func withoutModel(err error, seen *source.Observation) error {
	if p, ok := errors.AsType[*problem.Problem](err); ok {
		seen.Unmodelled = strings.TrimSpace(p.Cause + ". " + strings.TrimSpace(p.Text))
		return nil
	}
	if internal, ok := errors.AsType[*engine.InternalError](err); ok {
		seen.Unmodelled = internal.Error()
		return nil
	}
	return err
}

// origins carries the source lines of a dump over to the model's listing of the same code.
func origins(listing, dumped *trace.Listing) map[trace.Key]trace.Origin {
	opcodes := func(code *trace.Listing) []string {
		found := make([]string, len(code.Lines))
		for i, line := range code.Lines {
			found[i], _ = dissect(code.Form, line.Text)
		}
		return found
	}
	instructions := func(code *trace.Listing) *trace.Listing {
		return &trace.Listing{Form: code.Form, Lines: slices.DeleteFunc(slices.Clone(code.Lines), func(line *trace.Line) bool {
			return line.Opcode == "" || hasAnyPrefix(strings.TrimSpace(line.Text), "DBG_", "#dbg_")
		})}
	}
	listing, dumped = instructions(listing), instructions(dumped)
	found := make(map[trace.Key]trace.Origin, len(listing.Lines))
	dumps.Align(opcodes(listing), opcodes(dumped), func(i, j int) { found[listing.Lines[i].Key] = dumped.Lines[j].Origin })
	return found
}

// selection gives instruction selection its real graphs, or failing that the built-in ones.
func (b *builder) selection(ctx context.Context, stage *source.Stage, before *trace.Listing) ([]source.Stage, error) {
	why := "The probe is not used, because " + b.viewing.unprobed + "."
	switch s := b.timeline.selection; {
	case s != nil && s.doubt == "":
		visits, err := b.visits(s)
		stage.Observed.Graphs = s.graphs
		return visits, err
	case s != nil:
		why = "The probe failed its own check: " + s.doubt + "."
	case b.viewing.unprobed == "":
		return nil, nil // GlobalISel builds no graph
	}
	stage.Observed.Notes = []string{"LLVM's own combines cannot be shown. " + why}
	if !concerns(passes.DAGCombine, before) {
		return nil, nil
	}
	builtIn := source.Stage{Pass: passes.DAGCombine, Observed: &source.Observation{Nested: true}}
	if err := b.feed(ctx, &builtIn, stage.Pass, before); err != nil {
		return nil, withoutModel(err, stage.Observed)
	}
	return []source.Stage{builtIn}, nil
}

// visits makes a stage of each visit that the rules know about. One whose graph they cannot read gets no Parse.
func (b *builder) visits(s *selection) (stages []source.Stage, err error) {
	ctx := context.Background() // nothing here waits
	for _, v := range s.visits {
		seen := &source.Observation{Nested: true, Visited: v.node}
		stage, err := stageOf(ctx, b.document("before the visit to "+v.node, trace.DAG, passes.DAGCombine, v.before), b.function)
		if stage.Observed = seen; err == nil {
			seen.Comparison, err = compare(ctx, b.function, stage, b.document("after the visit to "+v.node, trace.DAG, passes.DAGCombine, v.after))
		}
		if err := withoutModel(err, seen); err != nil {
			return nil, err
		}
		if seen.Unmodelled != "" {
			stage = source.Stage{Pass: passes.DAGCombine, Observed: seen}
		}
		stages = append(stages, stage)
	}
	return stages, nil
}
