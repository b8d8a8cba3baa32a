package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"foldstep/loader/llvm"
)

func doctorCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Say which LLVM was found, what it enables and what to install",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			toolchain, err := llvm.Find(o.LLVMDir)
			if errors.Is(err, llvm.ErrNotInstalled) || o.NoLLVM {
				toolchain = &llvm.Toolchain{}
			} else if err != nil {
				return err
			}
			abilities, err := toolchain.Abilities(cmd.Context(), o.report)
			if err != nil {
				return err
			}
			page := newPage(cmd)
			page.Heading(2, "✓ model: built in")
			page.Item(0, "Enables:", "MIR, textual IR and DAG dumps, with or without LLVM.")
			for _, a := range abilities {
				mark, verb := "✓", "Enables:"
				if a.Found == "" {
					mark, verb = "✗", "Would enable:"
				} else if a.Lack != "" {
					mark = "!"
				}
				page.Heading(2, mark+" "+a.Name+": "+cmp.Or(a.Found, "missing"))
				page.Item(0, verb, a.Enables+".")
				if a.Lack != "" {
					page.Item(0, "", a.Lack)
				}
			}
			return page.Flush()
		},
	}
}
