package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"foldstep/engine/trace"
	"foldstep/loader/recording"
)

func recordCommand(o *options) *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "record FILE -o S.fstep [-- COMPILER FLAGS]",
		Short: "Record the trace in a file that opens anywhere",
		Long: `Records every step with its inputs, so that it opens with neither FILE nor LLVM.
Every command that reads a trace takes the recording. To keep your moves and
notes too, use foldstep FILE --record S.fstep.

It holds your code. With --function it holds only those functions, and the data
and declarations that they name.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			in, err := o.open(cmd, args)
			if err != nil {
				return err
			}
			recorded, err := in.createRecording(cmd, output)
			if err != nil {
				return err
			}
			functions, steps := 0, 0
			err = each(in.traces(cmd.Context()), func(t *trace.Trace) error {
				functions++
				steps += len(t.Steps)
				return recorded.Opened(in.variant, t)
			})
			if _, reported := errors.AsType[status](err); err != nil && !reported {
				recorded.Abandon()
				return err
			}
			if closing := recorded.Close(); closing != nil {
				return closing
			}
			_, printing := fmt.Fprintf(cmd.OutOrStdout(), "%s: %d steps, from %d of %d functions\n",
				trace.Printable(output), steps, functions, len(in.Source.Functions()))
			return cmp.Or(err, printing)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the new `file` to write")
	_ = cmd.MarkFlagRequired("output")
	return cmd
}

func (in *input) createRecording(cmd *cobra.Command, path string) (*recording.Writer, error) {
	header := recording.Header{Foldstep: version(), Input: filepath.Base(in.Name), Variant: in.variant}
	if len(in.options.functions) > 0 {
		header.Functions = in.functions
	}
	return recording.Create(cmd.Context(), path, in.Source, header)
}
