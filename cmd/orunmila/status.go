package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/inspect"
)

func statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		GroupID: groupInspect,
		Short:   "Show this repository's sessions and open findings, and the ledger's size",
		Long: "Show this repository's latest sessions, the open findings on its next commit, and the ledger's size.\n" +
			"Findings do not change its exit status.",
		Example: "  orunmila status",
		Args:    cobra.NoArgs,
		RunE:    withStore(func(store capture.Store, _ []string) error { return inspect.Status(store) }),
	}
}
