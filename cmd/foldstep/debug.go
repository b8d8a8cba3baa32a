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

// show opens the debugger, or explains the input if there is no terminal to draw on.
func show(cmd *cobra.Command, in *input) error {
	o := in.options
	config, err := o.looks(in.Name)
	switch {
	case err != nil:
		return err
	case o.watch && o.record != "":
		return problem.New("a recording holds one version of the file, so --record does not go with --watch")
	case !canDraw(cmd) && o.record != "":
		return problem.New("--record keeps a session, which needs a terminal").Suggest("foldstep record FILE -o %s keeps the trace alone.", o.record)
	case !canDraw(cmd) && o.watch:
		return problem.New("--watch needs a terminal")
	case !canDraw(cmd):
		return (&explanation{}).print(cmd, in)
	}
	session := in.session()
	switch {
	case o.watch:
		if config.Reloads, err = watchFile(cmd.Context(), in); err != nil {
			return err
		}
	case o.record != "":
		return debugAndRecord(cmd, in, config)
	case in.Recording != nil && len(o.functions) == 0:
		session.Replay = in.Recording.Moves
	}
	return debug(cmd, in, config, session)
}

func (in *input) session() debugger.Options {
	return debugger.Options{
		Functions: in.functions, Variant: in.variant, VLEN: in.options.vlen,
		Themes: themes.Names, LanesText: grid.Text, Closest: problem.Closest,
	}
}

func debugAndRecord(cmd *cobra.Command, in *input, config tui.Config) error {
	recording, err := in.createRecording(cmd, in.options.record)
	if err != nil {
		return err
	}
	session := in.session()
	session.SessionRecorder = recording
	if err := cmp.Or(debug(cmd, in, config, session), recording.Close()); err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Recorded. foldstep replay %s plays it.\n", trace.Printable(in.options.record))
	return err
}

func debug(cmd *cobra.Command, in *input, config tui.Config, session debugger.Options) error {
	d := debugger.New(cmd.Context(), in.Source, session)
	if _, compiled := in.Source.(source.Compiled); len(in.functions) == 1 && !compiled {
		// If the only function is bad input there is nothing to debug, and the error belongs in the shell.
		d.CatchUp()
		if functions, _ := d.Functions(); functions[0].Err != nil {
			return functions[0].Err
		}
	}
	if len(in.Notes) > 0 {
		d.Announce(strings.Join(in.Notes, "; "))
	}
	in.options.debugger = d
	return tui.Run(cmd.Context(), d, config)
}
