package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/journal"
)

func exportCommand() *cobra.Command {
	var vault journal.Vault
	var inbox string
	var days int
	cmd := &cobra.Command{
		Use:     "export (--vault DIR | --inbox FILE)",
		GroupID: groupJournal,
		Short:   "Copy the journal's metadata to an Obsidian vault, as audit.v1",
		Long: `Append the receipts that a vault lacks to its Audit/ledger, and replace its Audit/digest.md. It can be run again and again.
If a plugin writes that ledger, send to the plugin's inbox instead: two writers would number receipts alike.`,
		Example: "  orunmila export --vault ~/Notes\n  orunmila export --inbox ~/Notes/Messenger/audit/inbox.md",
		Args:    cobra.NoArgs,
		RunE:    withStore(func(store capture.Store, _ []string) error { return journal.Export(store, vault, inbox, days) }),
	}
	cmd.Flags().StringVar(&vault.Dir, "vault", "", "write to the vault in `DIR`, which is made if it is missing")
	cmd.Flags().StringVar(&vault.Folder, "folder", journal.DefaultFolder, "the `FOLDER` of the vault that holds its ledger")
	cmd.Flags().StringVar(&inbox, "inbox", "", "send to the OM-1 inbox `FILE`")
	cmd.Flags().IntVar(&days, "days", 1, "let the vault's digest cover the last `N` times 24 hours")
	return cmd
}
