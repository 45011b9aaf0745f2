package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/gate"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "run -- COMMAND [ARG]...",
		GroupID: groupGate,
		Short:   "Run a check yourself, and record it as evidence",
		Long: "Run a command and record how it ended. A passing run settles an agent's claim that this check passes.\n" +
			"It exits as the command did.",
		Example: "  orunmila run -- go test ./...\n  orunmila run -- sh -c 'cd web && npm test'",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return gate.RunAndRecord(args) },
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}
