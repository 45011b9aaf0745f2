package capture

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/capture/internal/scan"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

func scansDir(treeDir string) string { return filepath.Join(treeDir, "scans") }

// prepareScans makes a work tree's folders while there is room for them. It first removes the copies
// of dirty files that release 0.1 kept for its scans, in every work tree.
func prepareScans(treeDir string) (err error) {
	if _, missing := os.Stat(scansDir(treeDir)); missing == nil {
		return nil
	}
	trees, _ := os.ReadDir(filepath.Dir(treeDir))
	for _, tree := range trees {
		dir := filepath.Join(filepath.Dir(treeDir), tree.Name())
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.IsDir() && strings.HasSuffix(entry.Name(), ".d") {
				err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name(), "scan")))
			} else if entry.Name() == "sentinel" {
				err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
			}
		}
	}
	return errors.Join(err, os.MkdirAll(filepath.Join(treeDir, marksDir), 0o700), os.MkdirAll(scansDir(treeDir), 0o700))
}

func (w watcher) scanner() scan.Scanner {
	return scan.Scanner{Repo: w.repo, Dir: scansDir(w.treeDir()), Name: filepath.Base(w.session)}
}

// recall returns the lines that agents' latest edits show of a file.
type recall func(path string) []string

// recall reads the events when it is first asked. It spares that for the files whose changes will be dropped.
func (w watcher) recall(dropped []string) recall {
	byPath := sync.OnceValue(func() map[string][]string {
		lines := map[string][]string{}
		const mostOthers = 2 // uncommitted work is often that of the session before
		others := slices.DeleteFunc(w.scanner().Names(), func(name string) bool { return name == filepath.Base(w.session) })
		events, _, _ := ledger.Read(w.session, hookLookBack)
		for _, name := range others[:min(len(others), mostOthers)] {
			theirs, _, _ := ledger.Read(filepath.Join(w.treeDir(), name), hookLookBack)
			events = append(events, theirs...)
		}
		for _, e := range events {
			for _, change := range e.Changes {
				for _, hunk := range change.Hunks {
					for _, line := range hunk.Lines {
						lines[change.Path] = append(lines[change.Path], line[min(1, len(line)):])
					}
				}
			}
		}
		return lines
	})
	return func(path string) []string {
		if slices.Contains(dropped, path) {
			return nil
		}
		return byPath()[path]
	}
}

// withhold takes the lines out of changes that no call made. One that only takes back an
// agent's edit keeps them: they are on record already, and they show the revert.
func withhold(changes []diff.File, recall recall) []diff.File {
	for i, change := range changes {
		changes[i] = scan.Withheld(change)
		if change.Opaque {
			continue
		}
		known := map[string]bool{}
		for _, line := range recall(change.Path) {
			known[line] = true
		}
		isNew := func(line string) bool { return !known[line] }
		if !slices.ContainsFunc(change.Added(), isNew) && !slices.ContainsFunc(change.Removed(), isNew) {
			for h, hunk := range change.Hunks {
				change.Hunks[h].Scope = ""
				change.Hunks[h].Lines = slices.DeleteFunc(hunk.Lines, func(line string) bool { return line[0] == ' ' })
			}
			changes[i] = change
		}
	}
	return changes
}

// missedScan is a moment at which no scan could be made: the end of a call or, with no call, any other.
type missedScan struct {
	// at is by the clock that stamps files, which lags the system's.
	at   time.Time
	call string
}

func (w watcher) missedScans() (missed []missedScan) {
	for _, item := range w.list("missed") {
		stamp, call, _ := strings.Cut(item, " ")
		nanoseconds, _ := strconv.ParseInt(stamp, 10, 64)
		missed = append(missed, missedScan{time.Unix(0, nanoseconds), call})
	}
	return missed
}

// miss notes that an event, which came after the moment from, has no scan. A call's writes are lost unless a later scan catches up.
func (w watcher) miss(e event.Event, from, now time.Time) (err error) {
	call := ""
	if endsCall(e) && !from.IsZero() {
		err = w.mark(Unscanned, e, from)
		if e.Identified() {
			call = e.CallID
		}
	}
	const most = 500
	earlier := w.list("missed")
	if len(earlier) >= most {
		return err
	}
	return errors.Join(err, w.setList("missed", append(earlier, fmt.Sprint(now.UnixNano(), " ", call))))
}

// catchUp shares changes out among the calls that had no scan, by when each file was last written.
// It returns those calls' missing parts, what fell between them, and what came after them.
func (w watcher) catchUp(missed []missedScan, changes []diff.File) (parts []event.Event, between, later []diff.File, err error) {
	if len(missed) == 0 {
		return nil, nil, changes, nil
	}
	byCall, unplaced := map[string][]diff.File{}, map[string]bool{}
	for _, change := range changes {
		written := scan.ChangedAt(w.repo, change.Path)
		i := slices.IndexFunc(missed, func(m missedScan) bool { return written.Before(m.at) || m.call != "" && written.Equal(m.at) })
		switch {
		case i < 0:
			later, unplaced[shortHash(change.Path)] = append(later, change), true
		case missed[i].call == "":
			between, unplaced[shortHash(change.Path)] = append(between, change), true
		default:
			byCall[missed[i].call] = append(byCall[missed[i].call], change)
		}
	}
	for _, m := range missed {
		if own := byCall[m.call]; len(own) > 0 { // times can mislead, so the call does not count as scanned
			parts = append(parts, event.Event{Time: time.Now().UTC(), CallID: m.call, Changes: own, Overlapped: w.othersActive()})
		}
	}
	for _, mark := range readMarks(w.repo, w.treeDir()) {
		isCaughtUp := slices.ContainsFunc(missed, func(m missedScan) bool { return m.call != "" && shortHash(m.call) == mark.call })
		if mark.cause == Unscanned && mark.session == w.name() && isCaughtUp && !unplaced[mark.path] {
			err = errors.Join(err, os.RemoveAll(mark.file))
		}
	}
	return parts, between, later, errors.Join(err, os.RemoveAll(w.state("missed")))
}
