package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/inspect"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
)

func explainCommand() *cobra.Command {
	var r pipeline.Request
	cmd := &cobra.Command{
		Use:     "explain ID",
		GroupID: groupGate,
		Short:   "Show how a finding was reached",
		Long: `Show how a finding was reached: the claim as read, the evidence weighed, what set the confidence,
and the policy line that set the level. Give it the flags that you gave check.`,
		Example: "  orunmila explain a3f9c1\n  orunmila explain a3f9c1 --transcript session.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return inspect.Explain(r, args[0]) },
	}
	addRequestFlags(cmd.Flags(), &r)
	return cmd
}
