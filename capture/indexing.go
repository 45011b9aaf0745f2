package capture

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/index"
	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/capture/internal/statefile"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// Beside a repository's index, hooks leave a flag, an empty file, for each session that they write to, and for each work tree.
// So old sessions need not be looked at to know that they have not changed.
const (
	changedDir = "changed"
	treesDir   = "trees"
)

func (s Store) indexesDir() string { return filepath.Join(s.Dir, "index") }

// indexDir is shared by a repository's work trees. In it, a session is named TREE/FILE, as in the ledger.
func (s Store) indexDir(repo *gitint.Repo) string {
	return filepath.Join(s.indexesDir(), event.HashOf([]byte(repo.CommonDir))[:12])
}

func (s Store) flagChanged(repo *gitint.Repo, session string) error {
	dir, tree := s.indexDir(repo), filepath.Base(filepath.Dir(session))
	flag := filepath.Join(dir, changedDir, filepath.Base(session)+" "+tree)
	if _, err := os.Stat(flag); err == nil {
		return nil
	}
	err := errors.Join(os.MkdirAll(filepath.Dir(flag), 0o700), os.MkdirAll(filepath.Join(dir, treesDir, tree), 0o700))
	return errors.Join(err, os.WriteFile(flag, nil, 0o600))
}

// forgetDerived removes what is kept of a session outside the ledger. The indexes are made again when they are next needed.
func (s Store) forgetDerived(h Holding) (err error) {
	if h.Session != nil {
		err = os.RemoveAll(s.visitsFile(h.Session.Agent, h.Session.ID))
	}
	for _, dir := range statefile.Names(s.indexesDir()) {
		err = errors.Join(err, os.RemoveAll(filepath.Join(s.indexesDir(), dir, "marks")))
	}
	return err
}

// notHere ends the stamp of a transcript that turned out to hold nothing about its work tree.
const notHere = "\x00not here"

// indexer brings a repository's index up to date, as seen from one of its work trees.
type indexer struct {
	*index.Index
	store Store
	repo  *gitint.Repo
	tree  string
	// unreadable are the sessions of this work tree that could not be indexed.
	unreadable []Ref
}

func (x *indexer) refresh(marksOf func(event.Session) event.Marks) error {
	var listed string // changes when the work tree gains a session
	if info, err := os.Stat(x.store.treeDir(x.repo)); err == nil {
		listed = strconv.FormatInt(info.ModTime().UnixNano(), 10)
	}
	stale := x.changed(listed)
	slices.SortFunc(stale, func(a, b Ref) int { return newestFirst(b, a) })
	for _, ref := range stale {
		session, err := ref.loadEdits()
		if err != nil {
			if ref.tree() == x.tree {
				x.unreadable = append(x.unreadable, ref)
			}
			continue
		}
		stamp := ref.stamp()
		if len(session.Events) == 0 && ref.recorded == "" {
			stamp += notHere
		}
		if err := x.Put(ref.name(), stamp, marksOf(session)); err != nil {
			return err
		}
	}
	if len(x.unreadable) == 0 && x.Stamps[x.tree] != listed {
		_ = x.Put(x.tree, listed, nil)
	}
	if x.Save() == nil { // sandboxes are read-only
		x.clearFlags()
	}
	return nil
}

// changed returns the sessions that are not as the index knows them.
func (x *indexer) changed(listed string) (stale []Ref) {
	candidates := map[string]Ref{}
	var trees []string
	if len(x.Stamps) == 0 {
		trees = statefile.Names(filepath.Join(x.store.indexDir(x.repo), treesDir))
	}
	if x.Stamps[x.tree] != listed {
		trees = append(trees, x.tree)
	}
	for _, tree := range trees {
		for _, file := range statefile.Names(filepath.Join(x.store.ledgerDir(), tree)) {
			if isSessionFile(file) && x.Stamps[tree+"/"+file] == "" {
				candidates[tree+"/"+file] = Ref{}
			}
		}
	}
	for _, flag := range statefile.Names(filepath.Join(x.store.indexDir(x.repo), changedDir)) {
		file, tree, _ := strings.Cut(flag, " ")
		candidates[tree+"/"+file] = x.refOf(tree + "/" + file)
	}
	transcripts := x.store.transcripts(x.repo, filepath.Dir(x.repo.Root), filepath.Dir(x.repo.CommonDir))
	if made, err := os.Stat(filepath.Join(x.repo.GitDir, "commondir")); err == nil { // spares a new worktree the main one's past
		transcripts = slices.DeleteFunc(transcripts, func(found Ref) bool { return found.transcriptTime.Before(made.ModTime()) })
	}
	for i, found := range transcripts {
		// A subagent at work may write only to a file of its own, beside the transcript.
		mayBeAtWork := i == len(transcripts)-1 && time.Since(found.Modified) < time.Hour
		if mayBeAtWork || x.refOf(found.name()).transcriptTime != found.transcriptTime {
			candidates[found.name()] = found
		}
	}
	for name, known := range candidates {
		ref, exists := x.current(name, known)
		hasChanged := ref.stamp() != strings.TrimSuffix(x.Stamps[name], notHere)
		hasLiveTranscript := ref.transcript != "" && time.Since(ref.transcriptTime) < time.Hour
		if exists && (hasChanged || hasLiveTranscript) {
			stale = append(stale, ref)
		}
	}
	return stale
}

// clearFlags removes the flags of sessions that have long been quiet.
func (x *indexer) clearFlags() {
	dir := filepath.Join(x.store.indexDir(x.repo), changedDir)
	for _, flag := range statefile.Names(dir) {
		file, tree, _ := strings.Cut(flag, " ")
		if ref := x.refOf(tree + "/" + file); time.Since(ref.Modified) > time.Minute {
			if now, _ := x.current(tree+"/"+file, ref); now.stamp() == ref.stamp() || now.recorded == "" {
				_ = os.Remove(filepath.Join(dir, flag))
			}
		}
	}
}

// current returns a session as it is now, given what is known of its transcript. It reports false if nothing of it is left.
func (x *indexer) current(name string, known Ref) (Ref, bool) {
	file := filepath.Join(x.store.ledgerDir(), filepath.FromSlash(name))
	known.store, known.dir, known.recorded = x.store, filepath.Dir(file), ""
	if info, err := os.Stat(file); err == nil {
		known = known.withRecord(file, info)
	}
	switch {
	case path.Dir(name) == x.tree:
		known.root = x.repo.Root
	case known.recorded != "":
		header, _ := ledger.ReadHeader(file)
		known.root = header.Root
	}
	_, err := os.Stat(known.transcript)
	return known, known.recorded != "" || !errors.Is(err, fs.ErrNotExist)
}

// stamp holds what tells that a session has changed, and all that is needed to find one that only its agent recorded.
func (r Ref) stamp() string {
	stamp := strconv.FormatInt(r.Modified.UnixNano(), 10) + "\x00" + strconv.FormatInt(r.size, 10)
	if r.transcript == "" {
		return stamp
	}
	fields := []string{stamp, strconv.FormatInt(r.transcriptTime.UnixNano(), 10), r.Agent, r.ID, r.root, r.transcript}
	return strings.Join(fields, "\x00")
}

// refOf returns a session as it was when it was indexed.
func (x *indexer) refOf(name string) (r Ref) {
	fields := strings.Split(x.Stamps[name], "\x00")
	r.Modified = timeOf(fields[0])
	if len(fields) > 1 {
		r.size, _ = strconv.ParseInt(fields[1], 10, 64)
	}
	if len(fields) >= 7 {
		r.transcriptTime, r.Agent, r.ID, r.root, r.transcript = timeOf(fields[2]), fields[3], fields[4], fields[5], fields[6]
	}
	return r
}

func timeOf(nanoseconds string) time.Time {
	n, _ := strconv.ParseInt(nanoseconds, 10, 64)
	return time.Unix(0, n)
}

func newestFirst(a, b Ref) int {
	return cmp.Or(b.Modified.Compare(a.Modified), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Agent, b.Agent))
}
