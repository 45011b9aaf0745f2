package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/journal"
)

func pruneCommand() *cobra.Command {
	var keep int
	var olderThan string
	var dryRun bool
	cmd := &cobra.Command{
		Use:     "prune (--keep N | --older-than SPAN)",
		GroupID: groupJournal,
		Short:   "Remove old sessions from the ledger",
		Long: `Remove whole sessions with their sidecars, from every repository. --older-than also removes whole days of receipts.
A session stays while it has an open finding on work that can still be committed, in any work tree or stash.
Each prune is recorded, so that verify explains the gap.`,
		Example: "  orunmila prune --older-than 90d --dry-run\n  orunmila prune --keep 200",
		Args:    cobra.NoArgs,
	}
	cmd.RunE = withStore(func(store capture.Store, _ []string) error {
		if cmd.Flags().Changed("keep") == (olderThan != "") {
			return errors.New("give one of --keep N and --older-than SPAN")
		}
		return journal.Prune(store, keep, olderThan, dryRun)
	})
	cmd.Flags().IntVar(&keep, "keep", 0, "keep the `N` sessions that were active last")
	cmd.Flags().StringVar(&olderThan, "older-than", "", "remove what has been idle for `SPAN`, such as 12h, 90d or 8w")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only say what would be removed")
	return cmd
}
