package capture

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/capture/internal/scan"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/shell"
)

// activeFor is how long after its last scan or write a session with an open turn counts as at work.
const activeFor = 10 * time.Minute

// watcher scans the work tree around one session's calls, and says whose each change was.
type watcher struct {
	repo    *gitint.Repo
	session string // the session's ledger file
}

func (w watcher) state(name string) string { return filepath.Join(ledger.SidecarDir(w.session), name) }

func (w watcher) treeDir() string { return filepath.Dir(w.session) }

func (w watcher) name() string { return strings.TrimSuffix(filepath.Base(w.session), ledger.Extension) }

func (w watcher) activeMark() string {
	return filepath.Join(w.treeDir(), "active", filepath.Base(w.session))
}

// appended follows the attempt to add events to the ledger, and returns its failure.
// It leaves what the gate needs to notice that they are missing, now or later. since is when the session last grew before.
func (w watcher) appended(events []event.Event, since time.Time, failure error) error {
	if failure != nil {
		return errors.Join(failure, w.markUnwritten(events, since))
	}
	return w.logEdits(events)
}

func mayWriteUnseen(e event.Event) bool {
	return e.Kind == event.Tool && !e.Contained || e.Kind == event.Command && shell.MayWrite(e.Text)
}

func isCall(e event.Event) bool { return e.Kind == event.Command || e.Kind == event.Tool }

func endsCall(e event.Event) bool { return isCall(e) && e.Status != event.Started }

// witness returns the events together with what the disk shows at their moment.
func (w watcher) witness(events []event.Event) (seen []event.Event, problem error) {
	for _, e := range events {
		if e.Kind == event.Write && e.Status == event.OK {
			problem = errors.Join(problem, w.noteWritten(e.Changes))
		}
		if mayWriteUnseen(e) || e.Kind == event.Prompt || e.Kind == event.TurnEnd {
			before, err := w.scanAt(&e)
			seen, problem = append(seen, before...), errors.Join(problem, err)
		}
		seen = append(seen, e)
	}
	return seen, problem
}

// scanAt gives a finished call its changes. It returns all others as events of their own.
func (w watcher) scanAt(e *event.Event) ([]event.Event, error) {
	previous := modified(w.state("running")) // each moment rewrites it
	unlock, err := ledger.Lock(ledger.SidecarDir(w.session), "scan")
	if err != nil {
		return nil, errors.Join(err, w.miss(*e, previous, time.Now()))
	}
	defer unlock()
	running := w.list("running")
	others := slices.DeleteFunc(slices.Clone(running), func(id string) bool { return id == "call "+e.CallID })
	switch {
	case !isCall(*e):
		err = w.setList("running", nil)
	case e.Status == event.Started:
		if err = w.setList("running", append(others, "call "+e.CallID)); len(others) > 0 {
			// What has changed so far is the running call's work, so this is not a moment to compare with.
			return nil, errors.Join(err, os.Chtimes(w.state("running"), time.Time{}, previous))
		}
	default:
		err = w.setList("running", others)
	}
	err = errors.Join(err, w.setActive(e.Kind != event.TurnEnd))
	// An edit tool's changes are on record already. Only a call that ran alone can be known to have changed those files again.
	var recorded []string
	if ranAlone := endsCall(*e) && len(others) == 0 && len(running) > 0; !ranAlone {
		recorded = w.list("written")
	}
	missed, recall := w.missedScans(), w.recall(recorded)
	changes, scanned, problem := w.scan(*e, previous, missed, recall)
	if err = errors.Join(err, problem); !scanned {
		return nil, errors.Join(err, w.miss(*e, previous, modified(w.state("running"))))
	}
	seen, unclaimed, changes, problem := w.catchUp(missed, changes)
	unclaimed, changes = without(unclaimed, w.list("written")), without(changes, recorded)
	err = errors.Join(err, problem, w.setList("written", nil))
	overlapped := len(changes)+len(unclaimed) > 0 && w.othersActive()
	if e.Scanned = e.Status != event.Started; !endsCall(*e) {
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

func (w watcher) scan(e event.Event, previous time.Time, missed []missedScan, recall recall) (changes []diff.File, scanned bool, err error) {
	scanner := w.scanner()
	scanner.Recall = recall
	scanner.Ignored, err = ignoredIn(w.repo.Root, filepath.Dir(w.treeDir()))
	err = errors.Join(err, prepareScans(w.treeDir()))
	if len(missed) > 0 {
		scanner.Since = missed[0].at
	} else if endsCall(e) {
		scanner.Since = previous
	}
	if e.Kind == event.TurnEnd && slices.ContainsFunc(missed, func(m missedScan) bool { return m.call != "" }) {
		err = errors.Join(err, scanner.Resume()) // the last chance to catch up before a person edits or commits
	}
	changes, failure := scanner.Scan(e.Kind == event.Command && e.Status != event.Started && shell.OnlyCommits(e.Text))
	if e.Kind == event.Prompt {
		err = errors.Join(err, scanner.Tidy())
	}
	switch {
	case errors.Is(failure, scan.ErrFirstLook):
		return nil, !endsCall(e), err
	case failure != nil && !errors.Is(failure, scan.ErrPaused):
		err = errors.Join(err, fmt.Errorf("scanning %s: %w", w.repo.Root, failure))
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

// noteWritten remembers an edit tool's files, so that the next scan does not report them again.
func (w watcher) noteWritten(changes []diff.File) error {
	if err := w.setActive(true); err != nil {
		return err
	}
	if err := os.MkdirAll(ledger.SidecarDir(w.session), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(w.state("written"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	for _, change := range changes {
		if !event.IsAbs(change.Path) {
			_, err = file.WriteString(change.Path + "\x00" + change.OldPath + "\x00")
		}
	}
	return err
}

func (w watcher) list(name string) []string {
	data, _ := os.ReadFile(w.state(name))
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 })
}

func (w watcher) setList(name string, items []string) error {
	return os.WriteFile(w.state(name), []byte(strings.Join(items, "\x00")), 0o600)
}

func (w watcher) setActive(active bool) error {
	if !active {
		return os.RemoveAll(w.activeMark())
	}
	if err := os.MkdirAll(filepath.Dir(w.activeMark()), 0o700); err != nil {
		return err
	}
	return os.WriteFile(w.activeMark(), []byte{'\n'}, 0o600)
}

func (w watcher) othersActive() bool {
	marks, _ := os.ReadDir(filepath.Dir(w.activeMark()))
	return slices.ContainsFunc(marks, func(mark os.DirEntry) bool {
		info, err := mark.Info()
		return err == nil && mark.Name() != filepath.Base(w.session) && time.Since(info.ModTime()) < activeFor
	})
}
