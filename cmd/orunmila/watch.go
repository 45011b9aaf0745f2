package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/inspect"
)

func watchCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:     "watch",
		GroupID: groupInspect,
		Short:   "Show the verdict on each turn as it ends",
		Long:    "Print the verdict on each turn that an agent ends in this repository, until interrupted. Run it in a second terminal.",
		Example: "  orunmila watch\n  orunmila watch --all",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return inspect.Watch(all) },
	}
	cmd.Flags().BoolVar(&all, "all", false, "also show verified, settled and unverifiable claims")
	return cmd
}
