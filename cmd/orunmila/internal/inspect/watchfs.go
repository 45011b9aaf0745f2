package inspect

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/report"
)

// WatchDisk runs the sentinel until it is interrupted.
func WatchDisk(poll, quiet bool) error {
	repo, store, err := pipeline.RepoAndStore()
	if err != nil {
		return err
	}
	how := capture.DiskWatch{Poll: poll, Tell: func(line string) { fmt.Fprintln(os.Stderr, report.Harmless(line)) }}
	if !quiet {
		how.Recorded = printDiskChanges
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal does not wait for the last look
	return store.WatchDisk(ctx, repo, how)
}

func printDiskChanges(e event.Event) {
	const mostListed = 10
	at := e.Time.Local().Format(time.TimeOnly)
	if len(e.Changes) > mostListed {
		fmt.Printf("%s  %d files changed\n", at, len(e.Changes))
		return
	}
	for _, change := range e.Changes {
		fmt.Printf("%s  %-8s  %s\n", at, change.Op, report.Harmless(change.Path))
	}
}
