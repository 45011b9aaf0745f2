package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/journal"
)

func verifyCommand() *cobra.Command {
	var vault journal.Vault
	cmd := &cobra.Command{
		Use:     "verify",
		GroupID: groupJournal,
		Short:   "Check that the ledger is whole",
		Long: `Check the ledger's hash chains, sidecars, ids and sequence numbers. A line torn by a crash and a recorded
prune are shown as notes, and do not count as damage.

Exits 0 if it is whole, 1 if it is not, and 2 if it could not be read.`,
		Example: "  orunmila verify\n  orunmila verify --vault ~/Notes",
		Args:    cobra.NoArgs,
		RunE:    withStore(func(store capture.Store, _ []string) error { return journal.Verify(store, vault) }),
	}
	cmd.Flags().StringVar(&vault.Dir, "vault", "", "check the audit.v1 ledger of the vault in `DIR` instead")
	cmd.Flags().StringVar(&vault.Folder, "folder", journal.DefaultFolder, "the `FOLDER` of the vault that holds its ledger")
	return cmd
}
