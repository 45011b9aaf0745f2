package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/audit"
)

func init() { commands = append(commands, ingestCommand) }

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
		RunE: withStore(func(store capture.Store, args []string) error {
			ingester, err := audit.OpenIngester(store, args[0])
			if err != nil {
				return err
			}
			defer ingester.Close()
			if follow {
				return followInbox(ingester, args[0])
			}
			return ingestOnce(ingester, true)
		}),
	}
	cmd.Flags().BoolVar(&follow, "follow", false, "keep reading as messages come, until interrupted")
	return cmd
}

func ingestOnce(ingester *audit.Ingester, evenIfIdle bool) error {
	pass, err := ingester.Pass()
	if err != nil || pass.Delivered == 0 && !evenIfIdle {
		return err
	}
	for _, problem := range pass.Rejected {
		warn(problem)
	}
	fmt.Printf("%d delivered: %d recorded, %d rejected, %s; %d pending.\n", pass.Delivered, pass.Recorded, len(pass.Rejected), quantity(pass.Duplicates, "duplicate"), pass.Pending)
	return nil
}

func followInbox(ingester *audit.Ingester, inbox string) error {
	var last fs.FileInfo
	return pollUntilInterrupted(func() error {
		now, err := os.Stat(inbox)
		if err == nil && (last == nil || now.Size() != last.Size() || !now.ModTime().Equal(last.ModTime())) {
			err, last = ingestOnce(ingester, last == nil), now
		}
		if errors.Is(err, fs.ErrNotExist) { // a sync tool may be replacing it
			return nil
		}
		return err
	})
}

// pollUntilInterrupted calls look twice a second, and lets it finish before it stops.
func pollUntilInterrupted(look func() error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	for {
		if err := look(); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(500 * time.Millisecond):
		}
	}
}
