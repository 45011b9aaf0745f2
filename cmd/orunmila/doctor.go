package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/setup"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		GroupID: groupInspect,
		Short:   "Check that agents are being recorded and commits gated",
		Long: `Check each link from the agents' hooks to the gate, and print the fix for each break. It exits 1 on a break.
It looks at the hooks and their trust, the program that they start, git's hooks, the ledger, the policy,
recent hook errors, and transcripts that show work which no hook recorded.
It runs the part of each git hook that leads to the gate, and none of your own commands there.`,
		Example: "  orunmila doctor",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return setup.Doctor() },
	}
}
