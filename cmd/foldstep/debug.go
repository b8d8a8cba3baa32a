package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"foldstep/engine/debugger"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader/problem"
	"foldstep/loader/recording"
	"foldstep/themes"
	"foldstep/tui"
	"foldstep/tui/grid"
)

// interactive holds the flags of the debugger.
type interactive struct {
	theme  string
	ascii  bool
	record string
	watch  bool

	debugger *debugger.Debugger // once it has the terminal
}

func (o *interactive) declareLooks(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&o.theme, "theme", "", "the debugger's colours: a theme's `name`, or a theme file (also FOLDSTEP_THEME)")
	flags.BoolVar(&o.ascii, "ascii", false, "draw with ASCII only")
	_ = root.RegisterFlagCompletionFunc("theme", cobra.FixedCompletions(themes.Names, cobra.ShellCompDirectiveDefault))
}

func (o *interactive) declareRecord(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.record, "record", "", "keep the session in a new `file`, for foldstep replay")
}

func (o *interactive) declareSession(root *cobra.Command) {
	o.declareRecord(root)
	root.Flags().BoolVar(&o.watch, "watch", false, "read the file again whenever it is saved")
}

// report shows what is being waited for, in the debugger or else on a terminal.
func (o *interactive) report(doing string) {
	switch {
	case o.debugger != nil:
		o.debugger.Report(doing)
	case isTerminal(os.Stderr):
		fmt.Fprint(os.Stderr, "\r\x1b[K", trace.Printable(doing))
	}
}

func (o *interactive) looks(name string) (tui.Config, error) {
	palette, err := themes.Load(cmp.Or(o.theme, themes.Default(os.Getenv)))
	return tui.Config{Name: name, Palette: palette, Profile: tui.Profile(), ASCII: o.ascii || themes.WantsASCII(os.Getenv)}, err
}

// canDraw reports whether the output is a terminal that can show the debugger.
func canDraw(cmd *cobra.Command) bool {
	return isTerminal(cmd.OutOrStdout()) && os.Getenv("TERM") != "dumb"
}

// debugFile is the root command: it opens the debugger on a file.
func debugFile(cmd *cobra.Command, o *options, args []string) error {
	if paths := o.paths(cmd, args); len(paths) == 1 && canDraw(cmd) && takesACompilation(paths[0]) {
		return debugWhileOpening(cmd, o, paths[0])
	}
	in, err := o.open(cmd, args)
	if err != nil {
		return err
	}
	return show(cmd, in)
}

func (o *interactive) checkSessionFlags(cmd *cobra.Command) error {
	switch {
	case o.watch && o.record != "":
		return problem.New("a recording holds one version of the file, so --record does not go with --watch")
	case !canDraw(cmd) && o.record != "":
		return problem.New("--record keeps a session, which needs a terminal").Suggest("foldstep record FILE -o %s keeps the trace alone.", o.record)
	case !canDraw(cmd) && o.watch:
		return problem.New("--watch needs a terminal")
	}
	return nil
}

// show opens the debugger, or explains the input if there is no terminal to draw on.
func show(cmd *cobra.Command, in *input) error {
	config, err := in.options.looks(in.Name)
	if err := cmp.Or(err, in.options.checkSessionFlags(cmd)); err != nil {
		return err
	}
	if !canDraw(cmd) {
		return (&explanation{}).print(cmd, in)
	}
	reloads := make(chan tui.Reload)
	config.Reloads = reloads
	s, err := in.startSession(cmd, reloads)
	if err != nil {
		return err
	}
	err = debug(cmd, in, config, s.options)
	return cmp.Or(s.finish(cmd), err)
}

// A session is the debugger's options, with the recording that they write to.
type session struct {
	options   debugger.Options
	recording *recording.Writer // nil without --record
	path      string            // of the recording
}

// startSession does what the flags ask for beside the debugger: it watches the file, or records, or replays.
func (in *input) startSession(cmd *cobra.Command, reloads chan<- tui.Reload) (*session, error) {
	s := &session{options: in.session(), path: in.options.record}
	switch {
	case in.options.watch:
		return s, watchFile(cmd.Context(), in, reloads)
	case s.path != "":
		writer, err := in.createRecording(cmd, s.path)
		if err != nil {
			return nil, err
		}
		s.recording, s.options.SessionRecorder = writer, writer
	case in.Recording != nil && len(in.options.functions) == 0:
		s.options.Replay = in.Recording.Moves
	}
	return s, nil
}

// finish closes the session's recording, if it has one.
func (s *session) finish(cmd *cobra.Command) error {
	if s.recording == nil {
		return nil
	}
	if err := s.recording.Close(); err != nil {
		return err
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "Recorded. foldstep replay %s plays it.\n", trace.Printable(s.path))
	return err
}

func (in *input) session() debugger.Options {
	return debugger.Options{
		Functions: in.functions, Variant: in.variant, VLEN: in.options.vlen, Notice: strings.Join(in.Notes, "; "),
		Themes: themes.Names, LanesText: grid.Text, Closest: problem.Closest,
	}
}

func debug(cmd *cobra.Command, in *input, config tui.Config, options debugger.Options) error {
	d := debugger.New(cmd.Context(), in.Source, options)
	if _, compiled := in.Source.(source.Compiled); len(in.functions) == 1 && !compiled {
		// If the only function is bad input there is nothing to debug, and the error belongs in the shell.
		d.CatchUp()
		if functions, _ := d.Functions(); functions[0].Err != nil {
			return functions[0].Err
		}
	}
	in.options.debugger = d
	return tui.Run(cmd.Context(), d, config)
}
