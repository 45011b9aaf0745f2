package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/report"
)

func init() { commands = append(commands, watchFSCommand) }

func watchFSCommand() *cobra.Command {
	var poll, quiet bool
	cmd := &cobra.Command{
		Use:     "watch-fs",
		GroupID: groupInspect,
		Short:   "Record every change to the work tree, whoever makes it",
		Long: "Record the changes that land on disk until interrupted. One that falls within an agent's turn, and that\n" +
			"no tool call explains, is reported as untracked_write. The gate works without it.",
		Example: "  orunmila watch-fs\n  orunmila watch-fs --poll    on a network or container mount",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return watchFS(poll, quiet) },
	}
	cmd.Flags().BoolVar(&poll, "poll", false, "look at intervals, for file systems that give no notice of changes")
	cmd.Flags().BoolVarP(&quiet, "quiet", "q", false, "do not list the changes")
	return cmd
}

func watchFS(poll, quiet bool) error {
	repo, store, err := repoAndStore()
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
