package capture

import (
	"cmp"
	"errors"
	"maps"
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
)

// Cause says how a part of the record was lost.
type Cause string

// The causes of a loss, the gravest first.
const (
	Damaged   Cause = "damaged"   // the session's file or a sidecar lacks what was written to it
	Unwritten Cause = "unwritten" // a hook could not write to the ledger
	Unscanned Cause = "unscanned" // a call that may write had no scan, and none caught up
)

// Loss is a missing part of a session's record that may concern a change.
type Loss struct {
	// ID is what a person acknowledges. That covers the session's losses up to then.
	ID             string
	Agent, Session string
	Cause          Cause
	// Paths are the files of the change that the session may have written.
	Paths []string
}

func lossID(session string) string { return "lost-" + event.HashOf([]byte(session))[:6] }

// HasLoss reports whether an id could be that of a Loss in a work tree.
func (s Store) HasLoss(repo *gitint.Repo, id string) bool {
	return slices.ContainsFunc(readMarks(repo, s.treeDir(repo)), func(m mark) bool { return lossID(m.session) == id }) ||
		slices.ContainsFunc(readEditLog(s.treeDir(repo)), func(edit loggedEdit) bool { return lossID(edit.session) == id })
}

// LossQuery is a change, and what has been read to judge it.
type LossQuery struct {
	Files []diff.File
	// Base is the revision that it changes.
	Base string
	// Judged are the sessions that bear on it. They are not read again, and their transcripts stand in for what hooks lost.
	Judged []event.Session
	// Own holds a person's acknowledgements.
	Own []event.Event
}

// Losses returns what is missing from the record of the work in a change. A loss lapses for a file once that is committed.
// It reads only the marks, the edit log and the few sessions that wrote the change's lines, so old sessions cost nothing.
func (s Store) Losses(repo *gitint.Repo, q LossQuery) ([]Loss, error) {
	search := lossSearch{LossQuery: q, repo: repo, dir: s.treeDir(repo), committed: map[string][]string{}, found: map[[2]string][]string{}}
	authors := search.authors()
	for session, edits := range authors {
		if search.isRecovered(session) {
			continue
		}
		whole := search.wholeSince(session)
		for _, edit := range edits {
			if whole.After(edit.at) {
				search.add(session, Damaged, edit.head, edit.keys...)
			}
		}
	}
	for _, m := range readMarks(repo, search.dir) {
		if search.isAcknowledged(m.session, m.to) || m.cause == Unwritten && search.isRecovered(m.session) {
			continue
		}
		search.add(m.session, m.cause, m.head, search.filesUnder(m)...)
		for _, edit := range authors[m.session] {
			// What the session did or said after it wrote these lines is lost, or how it came to write them.
			if m.cause == Unwritten && (m.head == edit.head || m.to.After(edit.at)) {
				search.add(m.session, m.cause, edit.head, edit.keys...)
			}
		}
	}
	return search.losses(), search.err
}

type lossSearch struct {
	LossQuery
	repo *gitint.Repo
	dir  string
	// saved holds when the files were last written, and committed which paths were committed since each of some commits.
	saved     map[string]time.Time
	committed map[string][]string
	// found holds paths, by session and cause.
	found map[[2]string][]string
	err   error
}

// authors returns the edits of the latest sessions that wrote lines of the change. Their keys are replaced by the change's paths.
func (s *lossSearch) authors() map[string][]loggedEdit {
	const mostAuthors = 8
	paths := map[string]string{}
	for _, file := range s.Files {
		for _, name := range slices.Compact([]string{file.Path, cmp.Or(file.OldPath, file.Path)}) {
			for _, key := range append(lineKeys(name, slices.Concat(file.Added(), file.Removed())), shortHash(name)) {
				paths[key] = file.Path
			}
		}
	}
	authors := map[string][]loggedEdit{}
	for _, edit := range readEditLog(s.dir) {
		var written []string
		for _, key := range edit.keys {
			if path, inChange := paths[key]; inChange {
				written = append(written, path)
			}
		}
		hasRoom := authors[edit.session] != nil || len(authors) < mostAuthors
		if edit.keys = slices.Compact(written); len(written) > 0 && hasRoom && !s.isAcknowledged(edit.session, edit.at) {
			authors[edit.session] = append(authors[edit.session], edit)
		}
	}
	return authors
}

func (s *lossSearch) isAcknowledged(session string, at time.Time) bool {
	return slices.ContainsFunc(s.Own, func(e event.Event) bool {
		return e.Kind == event.Ack && e.Target == lossID(session) && !e.Time.Before(at)
	})
}

func (s *lossSearch) fileOf(session string) string {
	return filepath.Join(s.dir, session+ledger.Extension)
}

func (s *lossSearch) judged(session string) event.Session {
	for _, judged := range s.Judged {
		if judged.Root == s.repo.Root && ledger.Path(s.dir, judged.Agent, judged.ID) == s.fileOf(session) {
			return judged
		}
	}
	return event.Session{}
}

func (s *lossSearch) isRecovered(session string) bool {
	return slices.Contains(s.judged(session).Sources, "transcript")
}

// wholeSince returns the time from which the ledger holds all that a session recorded.
func (s *lossSearch) wholeSince(session string) (since time.Time) {
	events := s.judged(session).Events
	if events == nil {
		var err error
		if events, _, err = ledger.Read(s.fileOf(session), ledger.Whole); errors.Is(err, ledger.ErrNewer) {
			return since
		}
	}
	header, lost := ledger.ReadHeader(s.fileOf(session))
	afterDamage := lost != nil || header.Partial // a file that was begun anew is partial
	for i, e := range events {
		isSeal := e.Kind == event.Sealed // its time is that of its last event
		if afterDamage && (i > 0 || !isSeal) || isSeal && e.Clipped {
			since = e.Time
		}
		afterDamage = ledger.IsDamage(e)
	}
	if afterDamage {
		return time.Unix(1<<40, 0) // never
	}
	return since
}

// filesUnder returns the files that a mark names, or that were last written while its call ran.
func (s *lossSearch) filesUnder(m mark) (paths []string) {
	if s.saved == nil {
		s.saved = map[string]time.Time{}
		for _, file := range s.Files {
			s.saved[file.Path] = scan.ChangedAt(s.repo, file.Path)
		}
	}
	for path, at := range s.saved {
		if m.path != "" && m.path == shortHash(path) || !m.from.IsZero() && !at.Before(m.from) && !at.After(m.to) {
			paths = append(paths, path)
		}
	}
	return paths
}

// add leaves out the paths that were committed since head, and so took the lost work with them.
func (s *lossSearch) add(session string, cause Cause, head string, paths ...string) {
	if _, asked := s.committed[head]; !asked && len(paths) > 0 {
		committed, err := s.repo.PathsBetween(head, s.Base)
		s.committed[head], s.err = committed, cmp.Or(s.err, err)
	}
	for _, path := range paths {
		if key := [2]string{session, string(cause)}; !slices.Contains(s.committed[head], path) {
			s.found[key] = append(s.found[key], path)
		}
	}
}

func (s *lossSearch) losses() (losses []Loss) {
	for _, key := range slices.SortedFunc(maps.Keys(s.found), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		agent, id, _ := strings.Cut(key[0], ".")
		paths := slices.Compact(slices.Sorted(slices.Values(s.found[key])))
		losses = append(losses, Loss{ID: lossID(key[0]), Agent: agent, Session: id, Cause: Cause(key[1]), Paths: paths})
	}
	slices.SortStableFunc(losses, func(a, b Loss) int { return cmp.Or(cmp.Compare(a.ID, b.ID), a.Cause.rank()-b.Cause.rank()) })
	return losses
}

func (c Cause) rank() int { return slices.Index([]Cause{Damaged, Unwritten, Unscanned}, c) }

// withoutDamage drops the gaps that damage left, and the events that it emptied, so that a transcript can fill them in.
func withoutDamage(events []event.Event) []event.Event {
	if !slices.ContainsFunc(events, ledger.IsDamage) || slices.ContainsFunc(events, func(e event.Event) bool { return e.Kind == event.Sealed }) {
		return events
	}
	return slices.DeleteFunc(events, func(e event.Event) bool {
		hasWords := e.Kind == event.Prompt || e.Kind == event.Message || e.Kind == event.Command
		return ledger.IsDamage(e) || hasWords && e.Text == "" || e.Kind == event.Write && len(e.Changes) > 0 && e.Changes[0].Opaque
	})
}

// forget removes what is kept of a pruned session outside its own files. Its absence is then no loss.
func (w watcher) forget() (err error) {
	if _, none := os.Stat(filepath.Join(w.treeDir(), editLog)); none == nil {
		err = w.log(loggedEdit{session: w.name(), head: pruned, at: time.Now()})
	}
	return errors.Join(err, w.scanner().Forget())
}
