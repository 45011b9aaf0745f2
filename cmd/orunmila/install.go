package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/setup"
)

func installCommand() *cobra.Command {
	var wanted capture.Setup
	cmd := &cobra.Command{
		Use:     "install",
		GroupID: groupStart,
		Short:   "Record agents in this repository, and gate its commits and pushes",
		Long: `Register orunmila's hooks with the agents found, and with git. Existing settings and hooks are kept.
Running it again changes nothing; "orunmila uninstall" undoes it. It names the files to commit for a team.`,
		Example: "  orunmila install\n  orunmila install --team\n  orunmila install --agent claude-code --global",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return setup.Install(wanted) },
	}
	addSetupFlags(cmd, &wanted, "also write a policy and a GitHub workflow, to commit for everyone")
	return cmd
}
