package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/journal"
)

func ingestCommand() *cobra.Command {
	var follow bool
	cmd := &cobra.Command{
		Use:     "ingest INBOX",
		GroupID: groupJournal,
		Short:   "Read receipts from an OM-1 inbox into the journal",
		Long: `Record the messages that have come to an inbox since the last time, and print the counts. Junk is rejected,
redeliveries are dropped, and a half-written last message waits for the next pass. The inbox is never changed.`,
		Example: "  orunmila ingest ~/Notes/Messenger/audit/inbox.md --follow",
		Args:    cobra.ExactArgs(1),
		RunE:    withStore(func(store capture.Store, args []string) error { return journal.Ingest(store, args[0], follow) }),
	}
	cmd.Flags().BoolVar(&follow, "follow", false, "keep reading as messages come, until interrupted")
	return cmd
}
