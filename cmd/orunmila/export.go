package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/audit"
)

func init() { commands = append(commands, exportCommand) }

func exportCommand() *cobra.Command {
	var vault, inbox string
	var days int
	cmd := &cobra.Command{
		Use:     "export (--vault DIR | --inbox FILE)",
		GroupID: groupJournal,
		Short:   "Copy the journal's metadata to an Obsidian vault, as audit.v1",
		Long: `Append the receipts that a vault lacks to its Audit/ledger, and replace its Audit/digest.md. It can be run again and again.
If a plugin writes that ledger, send to the plugin's inbox instead: two writers would number receipts alike.`,
		Example: "  orunmila export --vault ~/Notes\n  orunmila export --inbox ~/Notes/Messenger/audit/inbox.md",
		Args:    cobra.NoArgs,
		RunE: withStore(func(store capture.Store, _ []string) error {
			if (vault == "") == (inbox == "") {
				return errors.New("give one of --vault DIR and --inbox FILE")
			}
			journal, err := maskedJournal(store)
			if err != nil {
				return err
			} else if inbox != "" {
				return exportToInbox(store, inbox, journal)
			}
			return exportToVault(store, audit.Vault(vault), journal, days)
		}),
	}
	cmd.Flags().StringVar(&vault, "vault", "", "write to the vault in `DIR`, which is made if it is missing")
	cmd.Flags().StringVar(&inbox, "inbox", "", "send to the OM-1 inbox `FILE`")
	cmd.Flags().IntVar(&days, "days", 1, "let the vault's digest cover the last `N` times 24 hours")
	return cmd
}

func maskedJournal(store capture.Store) (audit.Journal, error) {
	redactor, err := journalRedactor(store)
	return func(visit func(capture.Receipt)) error {
		return warnOfDamage(store.EachReceipt(capture.Filter{}, func(r capture.Receipt) {
			r.Subject, r.Summary = redactor.Text(r.Subject), redactor.Text(r.Summary)
			visit(r)
		}))
	}, err
}

func exportToInbox(store capture.Store, inbox string, journal audit.Journal) error {
	count, err := audit.Send(store, inbox, journal)
	if err == nil {
		fmt.Printf("Sent %s; %d had been sent before, or came from there.\n", quantity(count.Added, "receipt"), count.Had)
	}
	return err
}

func exportToVault(store capture.Store, vault audit.Vault, journal audit.Journal, days int) error {
	digest, err := digestOf(store, days)
	if err != nil {
		return err
	}
	count, err := vault.Export(store, journal, digest)
	if err == nil {
		fmt.Printf("Exported %s; the vault had %d already.\n", quantity(count.Added, "receipt"), count.Had)
	}
	return err
}
