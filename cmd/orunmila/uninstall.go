package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/setup"
)

func uninstallCommand() *cobra.Command {
	var wanted capture.Setup
	var everywhere bool
	cmd := &cobra.Command{
		Use:     "uninstall",
		GroupID: groupStart,
		Short:   "Remove the hooks that install added",
		Long: `Remove the hooks that install added. With --agent, only that agent's; the git hooks then stay. The ledger is kept.
The repository's other work trees stay gated, and hooks that are committed stay unless you add --team.
Only a person can do this: it is refused from an agent's shell.`,
		Example: "  orunmila uninstall\n  orunmila uninstall --global",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return setup.Uninstall(wanted, everywhere) },
	}
	addSetupFlags(cmd, &wanted, "also remove the hooks from committed files, for everyone")
	cmd.Flags().BoolVar(&everywhere, "all-worktrees", false, "uninstall from every work tree of this repository")
	return cmd
}
