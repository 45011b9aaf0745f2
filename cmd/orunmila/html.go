package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/inspect"
)

func htmlCommand() *cobra.Command {
	var p inspect.Page
	cmd := &cobra.Command{
		Use:     "html",
		GroupID: groupInspect,
		Short:   "Write a session's findings and stain map as one page",
		Long: `Judge this repository's latest session on its own record, write one self-contained page, and print its path.
For the page of a staged change or of a range, use check --html.`,
		Example: "  orunmila html --open\n  orunmila html --transcript session.jsonl --out review.html",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return p.WriteReport() },
	}
	addPageFlags(cmd.Flags(), &p, "orunmila-report.html")
	return cmd
}
