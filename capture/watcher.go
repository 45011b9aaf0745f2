package capture

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/event"
	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/capture/internal/scan"
	"github.com/orunmila-dev/orunmila/capture/internal/shell"
	"github.com/orunmila-dev/orunmila/gitint"
)

// activeFor is how long after its last scan or write a session with an open turn counts as at work.
const activeFor = 10 * time.Minute

// watcher scans the work tree around one session's calls, and says whose each change was.
type watcher struct {
	repo    *gitint.Repo
	session string // the session's ledger file
}

func (w watcher) state(name string) string { return filepath.Join(ledger.SidecarDir(w.session), name) }

func (w watcher) activeMark() string {
	return filepath.Join(filepath.Dir(w.session), "active", filepath.Base(w.session))
}

// witness returns the events together with what the disk shows at their moment.
func (w watcher) witness(events []Event) (seen []Event, problem error) {
	for _, e := range events {
		if e.Kind == Write && e.Status == OK {
			problem = errors.Join(problem, w.noteWritten(e.Changes))
		}
		if opaque := e.Kind == Tool && !e.Contained || e.Kind == Command && shell.MayWrite(e.Text); opaque || e.Kind == Prompt || e.Kind == TurnEnd {
			before, err := w.scanAt(&e)
			seen, problem = append(seen, before...), errors.Join(problem, err)
		}
		seen = append(seen, e)
	}
	return seen, problem
}

// scanAt gives a finished call its changes. For any other moment it returns them as an event of their own.
func (w watcher) scanAt(e *Event) ([]Event, error) {
	unlock, err := ledger.Lock(ledger.SidecarDir(w.session), "scan")
	if err != nil {
		return nil, err
	}
	defer unlock()
	running := w.list("running")
	others := slices.DeleteFunc(slices.Clone(running), func(id string) bool { return id == "call "+e.CallID })
	isCall := e.Kind == Command || e.Kind == Tool
	switch {
	case !isCall:
		err = w.setList("running", nil)
	case e.Status == Started:
		if err = w.setList("running", append(others, "call "+e.CallID)); len(others) > 0 {
			return nil, err // what has changed so far is the running call's work
		}
	default:
		err = w.setList("running", others)
	}
	written := w.list("written")
	err = errors.Join(err, w.setList("written", nil), w.setActive(e.Kind != TurnEnd))
	ignored, unreadable := ignoredIn(w.repo.Root, filepath.Dir(filepath.Dir(w.session)))
	scanner := scan.Scanner{Repo: w.repo, Dir: w.state("scan"), Ignored: ignored}
	changes, failure := scanner.Scan(e.Kind == Command && e.Status != Started && shell.OnlyCommits(e.Text))
	if failure != nil {
		if !errors.Is(failure, scan.ErrFirstLook) && !errors.Is(failure, scan.ErrPaused) {
			err = errors.Join(err, fmt.Errorf("scanning %s: %w", w.repo.Root, failure))
		}
		return nil, err
	}
	err = errors.Join(err, unreadable)
	overlapped := len(changes) > 0 && w.othersActive()
	if isCall && e.Status != Started {
		if len(others) > 0 || len(running) == len(others) { // edits made meanwhile, or before, are already on record
			changes = without(changes, written)
		}
		e.Changes, e.Scanned, e.Overlapped = changes, true, overlapped
		return nil, err
	}
	e.Scanned = !isCall
	if changes = without(changes, written); len(changes) == 0 {
		return nil, err
	}
	return []Event{{Kind: Disk, Time: e.Time, Changes: changes, Scanned: true, Overlapped: overlapped, ByPerson: e.Kind == Prompt && len(running) == 0}}, err
}

func without(changes []gitint.File, paths []string) []gitint.File {
	slices.Sort(paths)
	return slices.DeleteFunc(changes, func(change gitint.File) bool {
		_, found := slices.BinarySearch(paths, change.Path)
		return found
	})
}

// noteWritten remembers an edit tool's files, so that the next scan does not report them again.
func (w watcher) noteWritten(changes []gitint.File) error {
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
