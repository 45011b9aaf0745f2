// Package sentinel follows a work tree and reports what changes in it, whoever made the change.
//
// The system's notices only say when to look. What changed is decided by content, once the tree is quiet.
package sentinel

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/scan"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

const (
	// longestWait bounds the wait for quiet, in a tree that is written to without pause.
	longestWait = 5 * time.Second
	// restPerScan keeps polling to a small share of a processor in a large tree.
	restPerScan = 20
	// timeGrain is how close in time the changes of one event are.
	timeGrain = 100 * time.Millisecond
)

// Sentinel follows one work tree.
type Sentinel struct {
	Repo *gitint.Repo
	// Dir keeps the last look at the tree.
	Dir string
	// Ignored returns what to leave out beyond what git ignores. It is asked anew for each look.
	Ignored func() (func(path string) bool, error)
	// Record is given the changes of each look, oldest first and without their lines. Its error ends the watch.
	Record func([]event.Event) error
	// Tell is given a line for the user.
	Tell func(string)
	// Quiet is how long nothing must have changed before a look.
	Quiet time.Duration
	// Poll is the time between looks when the tree cannot be watched, or after a look that failed.
	Poll time.Duration
	// MostWatches is how many watches may be taken. A tree that needs more is polled.
	MostWatches int
	// WatchesFiles means that each file of a watched folder takes a watch too.
	WatchesFiles bool

	folders *folders // nil while polling
	looked  time.Time
	rest    time.Duration
	trouble string // what the last look failed with
}

// Run reports changes until ctx ends, and then looks once more. Changes from before it began are not reported.
func (s *Sentinel) Run(ctx context.Context) error {
	if err := os.RemoveAll(s.Dir); err != nil {
		return err
	}
	defer os.RemoveAll(s.Dir)
	defer s.stopWatching()
	if s.MostWatches > 0 {
		s.folders = &folders{repo: s.Repo, most: s.MostWatches, withFiles: s.WatchesFiles, stale: true}
	}
	if _, err := s.look(ctx); ctx.Err() != nil {
		return nil
	} else if !errors.Is(err, scan.ErrFirstLook) {
		return err
	}
	s.Tell("Watching " + s.Repo.Root)
	for last := false; !last; {
		s.wait(ctx)
		last = ctx.Err() != nil
		if err := s.report(context.WithoutCancel(ctx)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sentinel) wait(ctx context.Context) {
	if s.folders != nil && s.trouble == "" {
		s.folders.awaitQuiet(ctx, s.Quiet, max(longestWait, s.Quiet))
		return
	}
	select {
	case <-ctx.Done():
	case <-time.After(max(s.Poll, s.rest)):
	}
}

// report looks and records. A look that fails is tried again, unless the work tree is gone.
func (s *Sentinel) report(ctx context.Context) error {
	since := s.looked
	changes, err := s.look(ctx)
	if _, gone := os.Stat(s.Repo.GitDir); gone != nil {
		return fmt.Errorf("the work tree at %s was moved or removed", s.Repo.Root)
	}
	if err == nil {
		s.trouble = ""
	} else if s.trouble != err.Error() {
		s.trouble = err.Error()
		s.Tell("Cannot scan, and will try again: " + s.trouble)
	}
	if len(changes) == 0 {
		return nil
	}
	for i := range changes { // they may be anyone's
		changes[i] = scan.Withheld(changes[i])
	}
	return s.Record(s.timed(changes, since))
}

func (s *Sentinel) look(ctx context.Context) ([]diff.File, error) {
	ignored, err := s.Ignored()
	if err != nil {
		return nil, err
	}
	// Folders are watched before the scan, so that a write is either seen by it or noticed after it.
	if s.folders != nil && s.folders.stale {
		if err := s.folders.refresh(ctx, ignored); errors.Is(err, errCannotWatch) {
			s.stopWatching()
			s.Tell(fmt.Sprintf("Polling, since %v", err))
		} else if err != nil {
			return nil, err
		}
	}
	began := time.Now()
	scanner := scan.Scanner{Repo: s.Repo, Dir: s.Dir, Name: "last", Ignored: ignored}
	changes, err := scanner.Follow(ctx)
	if len(changes) > 0 {
		err = errors.Join(err, scanner.Tidy())
	}
	if s.rest = restPerScan * time.Since(began); err == nil || errors.Is(err, scan.ErrFirstLook) {
		s.looked = began
	}
	if s.folders != nil && err == nil && len(changes) == 0 {
		s.folders.stale = true // the cause may be a new file that git ignores, which must not wake us again
	}
	return changes, err
}

func (s *Sentinel) stopWatching() {
	if s.folders != nil {
		s.folders.close()
		s.folders = nil
	}
}

// timed groups changes into events by when they were made, which may be well before they were seen.
func (s *Sentinel) timed(changes []diff.File, since time.Time) []event.Event {
	groups := map[time.Time]event.Event{}
	for _, change := range changes {
		at := s.timeOf(change.Path, since).UTC()
		key := at.Truncate(timeGrain)
		e := groups[key]
		if e.Time.IsZero() || at.Before(e.Time) {
			e.Time = at
		}
		e.Kind, e.Scanned, e.Changes = event.Disk, true, append(e.Changes, change)
		groups[key] = e
	}
	return slices.SortedFunc(maps.Values(groups), func(a, b event.Event) int { return a.Time.Compare(b.Time) })
}

// timeOf takes the file's own time or, for one that was deleted or moved here, that of the nearest folder.
func (s *Sentinel) timeOf(path string, since time.Time) time.Time {
	for ; ; path = filepath.Dir(path) {
		if info, err := os.Lstat(filepath.Join(s.Repo.Root, path)); err == nil {
			if at := info.ModTime(); at.After(since.Add(-timeGrain)) && at.Before(time.Now()) {
				return at
			}
		}
		if path == "." {
			return s.looked
		}
	}
}
