package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/setup"
)

func agentsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "agents",
		GroupID: groupInspect,
		Short:   "List the agents, and what can be seen of each",
		Long:    "List each agent, whether it is found and installed here, and what can and cannot be seen of its work.",
		Example: "  orunmila agents",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return setup.ListAgents() },
	}
}
