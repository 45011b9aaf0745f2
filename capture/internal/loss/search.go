package loss

import (
	"cmp"
	"errors"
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

func lossID(session string) string { return "lost-" + event.HashOf([]byte(session))[:6] }

// Exists reports whether an id could be that of a loss in a work tree. dir is that tree's folder in the ledger.
func Exists(repo *gitint.Repo, dir, id string) bool {
	return slices.ContainsFunc(readNotes(repo, dir), func(n note) bool { return lossID(n.session) == id }) ||
		len(readEditLog(dir, func(session string) bool { return lossID(session) == id })) > 0
}

// Query is a change, and what has been read to judge it.
type Query struct {
	Files []diff.File
	// Base is the revision that it changes.
	Base string
	// Judged are the sessions that bear on it. They are not read again, and their transcripts stand in for what hooks lost.
	Judged []event.Session
	// Own holds a person's acknowledgements.
	Own []event.Event
}

// Find returns what is missing from the record of the work in a change. A loss lapses for a file once that is committed.
// It reads only the notes, the edit log and the few sessions that wrote the change's lines, so old sessions cost nothing.
func Find(repo *gitint.Repo, dir string, q Query) ([]event.Loss, error) {
	s := search{Query: q, repo: repo, dir: dir, committed: map[string][]string{}, found: map[origin][]string{}}
	authors := s.authors()
	for session, edits := range authors {
		if s.isRecovered(session) {
			continue
		}
		whole := s.wholeSince(session)
		for _, edit := range edits {
			if whole.After(edit.at) {
				s.add(session, event.Damaged, edit.head, edit.keys...)
			}
		}
	}
	for _, n := range readNotes(repo, s.dir) {
		if s.isAcknowledged(n.session, n.to) || n.cause == event.Unrecorded && s.isRecovered(n.session) {
			continue
		}
		s.add(n.session, n.cause, n.head, s.filesUnder(n)...)
		for _, edit := range authors[n.session] {
			// What the session did or said after it wrote these lines is lost, or how it came to write them.
			if n.cause == event.Unrecorded && (n.head == edit.head || n.to.After(edit.at)) {
				s.add(n.session, n.cause, edit.head, edit.keys...)
			}
		}
	}
	return s.losses(), s.err
}

// origin is the session that lost something, and how.
type origin struct {
	session string
	cause   event.LossCause
}

type search struct {
	Query
	repo *gitint.Repo
	dir  string
	// saved holds when the files were last changed, and committed which paths were committed since each of some commits.
	saved     map[string]time.Time
	committed map[string][]string
	// found holds the paths that each loss concerns.
	found map[origin][]string
	err   error
}

// authors returns the edits of the latest sessions that wrote lines of the change. Their keys are replaced by the change's paths.
func (s *search) authors() map[string][]loggedEdit {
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
	for _, edit := range readEditLog(s.dir, func(key string) bool { return paths[key] != "" }) {
		var touched []string
		for _, key := range edit.keys {
			if path, inChange := paths[key]; inChange {
				touched = append(touched, path)
			}
		}
		hasRoom := authors[edit.session] != nil || len(authors) < mostAuthors
		if edit.keys = slices.Compact(touched); len(touched) > 0 && hasRoom && !s.isAcknowledged(edit.session, edit.at) {
			authors[edit.session] = append(authors[edit.session], edit)
		}
	}
	return authors
}

func (s *search) isAcknowledged(session string, at time.Time) bool {
	return slices.ContainsFunc(s.Own, func(e event.Event) bool {
		return e.Kind == event.Ack && e.Target == lossID(session) && !e.Time.Before(at)
	})
}

func (s *search) fileOf(session string) string {
	return filepath.Join(s.dir, session+ledger.Extension)
}

func (s *search) judged(session string) event.Session {
	for _, judged := range s.Judged {
		if judged.Root == s.repo.Root && ledger.Path(s.dir, judged.Agent, judged.ID) == s.fileOf(session) {
			return judged
		}
	}
	return event.Session{}
}

func (s *search) isRecovered(session string) bool {
	return slices.Contains(s.judged(session).Sources, "transcript")
}

// wholeSince returns the time from which the ledger holds all that a session recorded.
func (s *search) wholeSince(session string) (since time.Time) {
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

// filesUnder returns the files that a note names, or that were last changed while its call ran.
func (s *search) filesUnder(n note) (paths []string) {
	if s.saved == nil {
		s.saved = map[string]time.Time{}
		for _, file := range s.Files {
			s.saved[file.Path] = scan.ChangedAt(s.repo, file.Path)
		}
	}
	for path, at := range s.saved {
		changedMeanwhile := !n.from.IsZero() && !at.Before(n.from) && !at.After(n.to)
		if n.path == shortHash(path) || changedMeanwhile {
			paths = append(paths, path)
		}
	}
	return paths
}

// add leaves out the paths that were committed since head, and so took the lost work with them.
func (s *search) add(session string, cause event.LossCause, head string, paths ...string) {
	if _, asked := s.committed[head]; !asked && len(paths) > 0 {
		committed, err := s.repo.PathsBetween(head, s.Base)
		s.committed[head], s.err = committed, cmp.Or(s.err, err)
	}
	for _, path := range paths {
		if key := (origin{session, cause}); !slices.Contains(s.committed[head], path) {
			s.found[key] = append(s.found[key], path)
		}
	}
}

func (s *search) losses() (losses []event.Loss) {
	for from, paths := range s.found {
		agent, id, _ := strings.Cut(from.session, ".")
		paths = slices.Compact(slices.Sorted(slices.Values(paths)))
		losses = append(losses, event.Loss{ID: lossID(from.session), Agent: agent, Session: id, Cause: from.cause, Paths: paths})
	}
	rank := func(l event.Loss) int {
		return slices.Index([]event.LossCause{event.Damaged, event.Unrecorded, event.Unscanned}, l.Cause)
	}
	slices.SortFunc(losses, func(a, b event.Loss) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), rank(a)-rank(b), cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Session, b.Session))
	})
	return losses
}
