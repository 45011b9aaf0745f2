package journal

import (
	"errors"
	"fmt"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
)

// Export copies the journal's metadata to a vault or to an inbox.
func Export(store capture.Store, vault Vault, inbox string, days int) error {
	if (vault.Dir == "") == (inbox == "") {
		return errors.New("give one of --vault DIR and --inbox FILE")
	}
	journal, err := maskedJournal(store)
	if err != nil {
		return err
	} else if inbox != "" {
		return exportToInbox(store, inbox, journal)
	}
	return exportToVault(store, vault.folder(), journal, days)
}

func maskedJournal(store capture.Store) (entrySource, error) {
	redactor, err := pipeline.JournalRedactor(store)
	return func(visit func(capture.Entry)) error {
		return warnOfDamage(store.EachReceipt(capture.Filter{}, func(r capture.Entry) {
			r.Subject, r.Summary = redactor.Text(r.Subject), redactor.Text(r.Summary)
			visit(r)
		}))
	}, err
}

func exportToInbox(store capture.Store, inbox string, journal entrySource) error {
	count, err := send(store, inbox, journal)
	if err == nil {
		fmt.Printf("Sent %s; %d had been sent before, or came from there.\n", console.Quantity(count.Added, "receipt"), count.Had)
	}
	return err
}

func exportToVault(store capture.Store, vault vaultFolder, journal entrySource, days int) error {
	digest, err := digestOf(store, days)
	if err != nil {
		return err
	}
	count, err := vault.Export(store, journal, digest)
	if err == nil {
		fmt.Printf("Exported %s; the vault had %d already.\n", console.Quantity(count.Added, "receipt"), count.Had)
	}
	return err
}
