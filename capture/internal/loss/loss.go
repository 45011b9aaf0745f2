// Package loss notices when a part of a session's record is missing.
//
// Hooks leave two things beside the sessions: a note for each event that they could not record or scan, and a log of who
// edited which lines. Find sets both against a change.
package loss

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// Log is where one session's hooks tell what they recorded and what they lost.
type Log struct {
	Repo *gitint.Repo
	// File is the session's file in the ledger.
	File string
}

func (l Log) treeDir() string { return filepath.Dir(l.File) }

func (l Log) name() string { return strings.TrimSuffix(filepath.Base(l.File), ledger.Extension) }

// Prepare makes the folder for a work tree's notes, while there is room for it.
func Prepare(treeDir string) error { return os.MkdirAll(filepath.Join(treeDir, notesDir), 0o700) }

// Unrecorded notes events that the ledger did not take. since is when it last took any.
func (l Log) Unrecorded(events []event.Event, since time.Time) (err error) {
	for _, n := range readNotes(l.Repo, l.treeDir()) {
		if n.session == l.name() && n.cause == event.Unrecorded && n.to.After(since) {
			since = n.to
		}
	}
	for _, e := range events {
		err = errors.Join(err, l.add(event.Unrecorded, e, since))
	}
	return err
}

// Unscanned notes that a call, which began after from, ended without a scan.
func (l Log) Unscanned(e event.Event, from time.Time) error { return l.add(event.Unscanned, e, from) }

// CaughtUp takes back the notes on calls that a later scan has covered, but for the paths that it could give to no call.
func (l Log) CaughtUp(calls, unplacedPaths []string) (err error) {
	callKeys, pathKeys := keySet(calls), keySet(unplacedPaths)
	for _, n := range readNotes(l.Repo, l.treeDir()) {
		if n.cause == event.Unscanned && n.session == l.name() && callKeys[n.call] && !pathKeys[n.path] {
			err = errors.Join(err, os.RemoveAll(n.file))
		}
	}
	return err
}

func keySet(names []string) map[string]bool {
	keys := map[string]bool{}
	for _, name := range names {
		keys[shortHash(name)] = true
	}
	return keys
}

// Pruned tells that the session was removed on purpose, so that its absence is no loss.
func (l Log) Pruned() error {
	if _, none := os.Stat(filepath.Join(l.treeDir(), editLog)); none != nil {
		return nil
	}
	return l.log(loggedEdit{session: l.name(), head: pruned, at: time.Now()})
}
