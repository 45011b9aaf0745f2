package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/journal"
)

func digestCommand() *cobra.Command {
	var days int
	cmd := &cobra.Command{
		Use:     "digest",
		GroupID: groupJournal,
		Short:   "Sum up the journal as Markdown",
		Long: "Print counts, statuses, tokens and durations by day, agent and action,\n" +
			"how each agent's and model's claims fared, and recent errors.",
		Example: "  orunmila digest\n  orunmila digest --days 7 > week.md",
		Args:    cobra.NoArgs,
		RunE:    withStore(func(store capture.Store, _ []string) error { return journal.PrintDigest(store, days) }),
	}
	cmd.Flags().IntVar(&days, "days", 1, "cover the last `N` times 24 hours")
	return cmd
}
