package main

import (
	"io"

	"github.com/spf13/cobra"

	"foldstep/engine/debugger"
	"foldstep/loader/problem"
	"foldstep/themes"
)

func replayCommand(o *options) *cobra.Command {
	var speed float64
	cmd := &cobra.Command{
		Use:   "replay S.fstep",
		Short: "Play a recorded session",
		Long: `Plays the moves of a session that was kept with --record. Space pauses, < and >
go move by move, + and - change the speed, and any other key takes over.

If the output is no terminal, it prints the transcript. A recording without a
session opens as any other file does.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !(speed >= debugger.Slowest && speed <= debugger.Fastest) {
				return problem.New("--speed goes from %g to %d", debugger.Slowest, debugger.Fastest)
			}
			in, err := o.open(cmd, args)
			if err != nil {
				return err
			}
			if in.Recording == nil {
				return problem.New("%s is not a recording", in.Name).Suggest("foldstep %s --record S.fstep makes one.", in.Name)
			}
			return replay(cmd, in, speed)
		},
	}
	cmd.Flags().Float64Var(&speed, "speed", 1, "play so many `times` as fast")
	return cmd
}

func replay(cmd *cobra.Command, in *input, speed float64) error {
	if len(in.Recording.Moves) == 0 {
		return show(cmd, in)
	}
	// The moves may go to any recorded function, whichever ones were picked.
	session := in.session()
	session.Functions, session.Replay, session.Speed = nil, in.Recording.Moves, speed
	config, err := in.options.looks(in.Name)
	switch {
	case err != nil:
		return err
	case canDraw(cmd):
		return debug(cmd, in, config, session)
	}
	for text := range debugger.Transcript(cmd.Context(), in.Source, session) {
		if config.ASCII {
			text = themes.ASCII(text)
		}
		if _, err := io.WriteString(cmd.OutOrStdout(), text); err != nil {
			return err
		}
	}
	return cmd.Context().Err()
}
