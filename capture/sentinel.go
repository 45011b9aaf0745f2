package capture

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"github.com/orunmila-dev/orunmila/capture/internal/scan"
	"github.com/orunmila-dev/orunmila/capture/internal/sentinel"
	"github.com/orunmila-dev/orunmila/capture/internal/witness"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// DiskWatch says how WatchDisk works. Its zero value watches in silence.
type DiskWatch struct {
	// Poll looks at intervals, for file systems that give no notice of changes.
	Poll bool
	// Recorded is told of each Disk event once it is in the ledger.
	Recorded func(event.Event)
	// Tell is given a line for the user: that watching has begun, or has met trouble.
	Tell func(string)
}

// WatchDisk records every change to a work tree until ctx ends. Only one can run for a work tree at a time.
func (s Store) WatchDisk(ctx context.Context, repo *gitint.Repo, how DiskWatch) error {
	dir := s.treeDir(repo)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, "sentinel.lock"))
	if locked, err := lock.TryLock(); err != nil {
		return err
	} else if !locked {
		return fmt.Errorf("%s is already being watched", repo.Root)
	}
	defer lock.Close()
	if err := witness.Prepare(dir); err != nil {
		return err
	}
	watch := sentinel.Sentinel{
		Repo:        repo,
		Dir:         filepath.Join(dir, "sentinel-scans"),
		Ignored:     func() (func(string) bool, error) { return scan.IgnoredIn(repo.Root, filepath.Dir(dir)) },
		Record:      func(events []event.Event) error { return how.record(dir, repo.Root, events) },
		Tell:        how.Tell,
		Quiet:       300 * time.Millisecond,
		Poll:        2 * time.Second,
		MostWatches: 30_000, // watches are shared with the user's editor and other tools
	}
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" { // kqueue holds each file open, and macOS may allow a process 10,240
		watch.MostWatches, watch.WatchesFiles = 8_000, true
	}
	if how.Poll {
		watch.MostWatches = 0
	}
	if how.Tell == nil {
		watch.Tell = func(string) {}
	}
	return watch.Run(ctx)
}

func (w DiskWatch) record(dir, root string, events []event.Event) error {
	for _, e := range events {
		if err := sentinel.Store(dir, root, e); err != nil {
			return fmt.Errorf("recording a change: %w", err)
		}
		if w.Recorded != nil {
			w.Recorded(e)
		}
	}
	return nil
}
