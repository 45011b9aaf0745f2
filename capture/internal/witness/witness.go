// Package witness sets what the disk shows beside the events that hooks report.
package witness

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/capture/internal/scan"
	"github.com/orunmila-dev/orunmila/capture/internal/statefile"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/shell"
)

// Witness scans the work tree around one session's calls, and says whose each change was.
type Witness struct {
	Repo *gitint.Repo
	// File is the session's file in the ledger.
	File string
}

// Observe returns the events together with what the disk shows at their moment.
func (w Witness) Observe(events []event.Event) (seen []event.Event, problem error) {
	for _, e := range events {
		if e.Kind == event.Write && e.Status == event.OK {
			problem = errors.Join(problem, w.noteEdited(e.Changes))
		}
		if scan.MayWriteUnseen(e) || e.Kind == event.Prompt || e.Kind == event.TurnEnd {
			before, err := w.scanAt(&e)
			seen, problem = append(seen, before...), errors.Join(problem, err)
		}
		seen = append(seen, e)
	}
	return seen, problem
}

// scanAt gives a finished call its changes. It returns all others as events of their own.
func (w Witness) scanAt(e *event.Event) ([]event.Event, error) {
	previous := statefile.Modified(w.state(runningList)) // every scan rewrites it, and every missed one
	unlock, err := ledger.Lock(ledger.SidecarDir(w.File), "scan")
	if err != nil {
		return nil, errors.Join(err, w.miss(*e, previous, time.Now()))
	}
	defer unlock()
	running := w.list(runningList)
	others := slices.DeleteFunc(slices.Clone(running), func(id string) bool { return id == "call "+e.CallID })
	switch {
	case !scan.IsCall(*e):
		err = w.setList(runningList, nil)
	case e.Status == event.Started:
		if err = w.setList(runningList, append(others, "call "+e.CallID)); len(others) > 0 {
			// What has changed so far is the running call's work, so this is not a moment to compare with.
			return nil, errors.Join(err, os.Chtimes(w.state(runningList), time.Time{}, previous))
		}
	default:
		err = w.setList(runningList, others)
	}
	err = errors.Join(err, w.setActive(e.Kind != event.TurnEnd))
	// An edit tool's changes are on record already. Only a call that ran alone can be known to have changed those files again.
	var recorded []string
	if ranAlone := scan.EndsCall(*e) && len(others) == 0 && len(running) > 0; !ranAlone {
		recorded = w.list(editedList)
	}
	missed, recall := w.missedScans(), w.recall(recorded)
	changes, scanned, problem := w.scan(*e, previous, missed, recall)
	if err = errors.Join(err, problem); !scanned {
		return nil, errors.Join(err, w.miss(*e, previous, statefile.Modified(w.state(runningList))))
	}
	seen, unclaimed, changes, problem := w.catchUp(missed, changes)
	if changes = without(changes, recorded); len(unclaimed) > 0 {
		unclaimed = without(unclaimed, w.list(editedList))
	}
	err = errors.Join(err, problem, w.setList(editedList, nil))
	overlapped := len(changes)+len(unclaimed) > 0 && w.othersActive()
	if e.Scanned = e.Status != event.Started; !scan.EndsCall(*e) {
		unclaimed = append(unclaimed, changes...)
	} else if e.Changes, e.Overlapped = changes, overlapped; e.Kind == event.Command && shell.OnlyMoves(e.Text) {
		e.Changes = withhold(changes, recall)
	}
	if len(unclaimed) > 0 {
		seen = append(seen, event.Event{
			Kind: event.Disk, Time: e.Time, Changes: withhold(unclaimed, recall), Scanned: true, Overlapped: overlapped,
			ByPerson: e.Kind == event.Prompt && len(running) == 0,
		})
	}
	return seen, err
}

func (w Witness) scan(e event.Event, previous time.Time, missed []missedScan, known recall) (changes []diff.File, ok bool, err error) {
	scanner := w.scanner()
	scanner.Recall = known
	scanner.Ignored, err = scan.IgnoredIn(w.Repo.Root, filepath.Dir(w.treeDir()))
	err = errors.Join(err, Prepare(w.treeDir()))
	if len(missed) > 0 {
		scanner.Since = missed[0].at
	} else if scan.EndsCall(e) {
		scanner.Since = previous
	}
	if e.Kind == event.TurnEnd && slices.ContainsFunc(missed, func(m missedScan) bool { return m.call != "" }) {
		err = errors.Join(err, scanner.Resume()) // the last chance to catch up before a person edits or commits
	}
	changes, failure := scanner.Scan(e.Kind == event.Command && e.Status != event.Started && shell.OnlyCommits(e.CommandLine()))
	if e.Kind == event.Prompt {
		err = errors.Join(err, scanner.Tidy())
	}
	switch {
	case errors.Is(failure, scan.ErrFirstLook):
		return nil, !scan.EndsCall(e), err
	case failure != nil && !errors.Is(failure, scan.ErrPaused):
		err = errors.Join(err, fmt.Errorf("scanning %s: %w", w.Repo.Root, failure))
	}
	return changes, failure == nil, err
}

func without(changes []diff.File, paths []string) []diff.File {
	slices.Sort(paths)
	return slices.DeleteFunc(changes, func(change diff.File) bool {
		_, found := slices.BinarySearch(paths, change.Path)
		return found
	})
}

// noteEdited remembers an edit tool's files, so that the next scan does not report them again.
func (w Witness) noteEdited(changes []diff.File) error {
	var paths []string
	for _, change := range changes {
		if !event.IsAbs(change.Path) {
			paths = append(paths, change.Path, change.OldPath)
		}
	}
	return errors.Join(w.setActive(true), statefile.AddToList(w.state(editedList), paths))
}
