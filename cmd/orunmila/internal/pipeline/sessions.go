package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// gatherSessions adds the sessions that the request names or, for a change in this repository, those that may bear on it.
func gatherSessions(r Request, bases []string, in *reconcile.Input) error {
	repo := r.Repo
	if r.Read != nil {
		in.Sessions = append(in.Sessions, *r.Read)
	}
	if r.Transcript != "" {
		root := ""
		if repo != nil {
			root = repo.Root
		}
		session, err := capture.ReadTranscript(r.Transcript, root)
		if in.Sessions = append(in.Sessions, session); err != nil {
			return err
		}
	}
	sendsNothing := r.Push != nil && len(in.Change.Files) == 0
	if repo == nil || sendsNothing || r.WithoutSessions || r.Session == "" && (r.Transcript != "" || r.DiffFile != "") {
		return nil
	}
	store, err := capture.DefaultStore()
	if err != nil {
		return err
	}
	var refs []capture.Ref
	if r.Session == "" && r.Read == nil {
		refs, err = candidateSessions(store, r, bases, in.Change)
	}
	if err == nil && r.Session != "" {
		err = addNamedSession(r, store, in)
	} else if err == nil {
		err = addSessions(store, repo, refs, in)
	}
	if err != nil || in.Change == nil || r.DiffFile != "" {
		return err
	}
	addWritten(repo, in)
	return addHistory(r, bases, in)
}

// addSessions reads the sessions, oldest first, and what a person ran or acknowledged in their work trees.
func addSessions(store capture.Store, repo *gitint.Repo, refs []capture.Ref, in *reconcile.Input) (err error) {
	if in.Own, err = store.Own(repo); err != nil {
		return err
	}
	for _, ref := range slices.Backward(refs) {
		session, err := ref.Load()
		if err != nil {
			return err
		}
		if ref.Root() != repo.Root {
			session = store.BroughtTo(repo, session)
			own, err := store.Own(&gitint.Repo{Root: ref.Root()})
			if in.Own = append(own, in.Own...); err != nil {
				return err
			}
		}
		if len(session.Events) > 0 {
			in.Sessions = append(in.Sessions, session)
		}
	}
	return nil
}

// addWritten tells when the files were written that commits, pulls and checkouts have changed since the record began.
func addWritten(repo *gitint.Repo, in *reconcile.Input) {
	var starts []time.Time
	for _, session := range in.Sessions {
		starts = append(starts, session.Events[0].Time)
	}
	for _, e := range in.Own {
		if e.Kind == event.Command {
			starts = append(starts, e.Time)
		}
	}
	if len(starts) > 0 {
		// The reflog keeps whole seconds.
		in.Written = lastWritten(repo, repo.ChangedSince(slices.MinFunc(starts, time.Time.Compare).Add(-time.Second)))
	}
}

// addHistory tells the change what has been committed to the sessions' files since they began.
func addHistory(r Request, bases []string, in *reconcile.Input) (err error) {
	repo := r.Repo
	if r.Push == nil && len(in.Descriptions) > 0 && len(in.Sessions)+len(in.Own) > 0 {
		in.Change.BaseTime = repo.CommitTime(bases[0])
	}
	if len(in.Sessions) == 0 || len(bases) == 0 {
		return nil
	}
	since := in.Sessions[0].Events[0].Time
	var paths []string
	hasNoLines := map[string]bool{}
	for _, file := range in.Change.Files {
		paths = append(paths, file.Path)
	}
	for _, session := range in.Sessions {
		if began := session.Events[0].Time; began.Before(since) {
			since = began
		}
		for i := range session.Events {
			for _, file := range session.Events[i].Changes {
				paths, hasNoLines[file.Path] = append(paths, file.Path), hasNoLines[file.Path] || file.Opaque
			}
		}
	}
	for i, file := range in.Change.Files {
		if _, isInWorkTree := in.Change.Saved[file.Path]; isInWorkTree && hasNoLines[file.Path] {
			in.Change.Files[i].To = capture.ContentID(repo, "", file.Path)
		} else if r.Push != nil && len(r.Push.Tips) == 1 && hasNoLines[file.Path] {
			in.Change.Files[i].To = capture.ContentID(repo, r.Push.Tips[0], file.Path)
		}
	}
	in.Change.History, err = repo.Patches(bases, paths, since)
	return err
}

// Sessions lists the sessions of all a repository's work trees. One may be listed under several, and then this tree comes first.
func Sessions(store capture.Store, repo *gitint.Repo) (sessions [][]capture.Ref, err error) {
	places := map[[2]string]int{}
	for _, tree := range repo.WorkTrees() {
		refs, err := store.Sessions(tree)
		if err != nil {
			return nil, err
		}
		for _, ref := range refs {
			if i, isListed := places[[2]string{ref.Agent, ref.ID}]; isListed {
				sessions[i] = append(sessions[i], ref)
			} else {
				places[[2]string{ref.Agent, ref.ID}], sessions = len(sessions), append(sessions, []capture.Ref{ref})
			}
		}
	}
	return sessions, nil
}

// addNamedSession reads it as the first work tree that knows anything of it has it.
func addNamedSession(r Request, store capture.Store, in *reconcile.Input) (err error) {
	if r.Listed == nil {
		r.Listed, err = namedSession(store, r.Repo, r.Session)
	}
	for i, before := 0, len(in.Sessions); err == nil && i < len(r.Listed) && len(in.Sessions) == before; i++ {
		err = addSessions(store, r.Repo, r.Listed[i:i+1], in)
	}
	return err
}

func namedSession(store capture.Store, repo *gitint.Repo, id string) ([]capture.Ref, error) {
	sessions, err := Sessions(store, repo)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(sessions, func(refs []capture.Ref) bool { return refs[0].ID == id }); i >= 0 {
		return sessions[i], nil
	}
	sessions = slices.DeleteFunc(sessions, func(refs []capture.Ref) bool { return !strings.HasPrefix(refs[0].ID, id) })
	switch len(sessions) {
	case 0:
		return nil, fmt.Errorf("this repository has no session %q", id)
	case 1:
		return sessions[0], nil
	}
	return nil, fmt.Errorf("%d sessions start with %q; give more of the id", len(sessions), id)
}

// candidateSessions returns the sessions that may bear on a change, newest first.
func candidateSessions(store capture.Store, r Request, bases []string, change *reconcile.Change) ([]capture.Ref, error) {
	repo := r.Repo
	var tips []string
	if r.Push != nil {
		tips, bases = r.Push.Tips, r.Push.Tips
	}
	found, err := store.LookUp(repo, reconcile.MarksOfChange(change.Files), tips, reconcile.MarksOfSession)
	if err != nil {
		return nil, err
	}
	if r.Push != nil && len(found.Authors) == 0 {
		found.Latest, change.Committer = nil, nil
	}
	refs := found.Authors
	add := func(ref capture.Ref) {
		if !slices.ContainsFunc(refs, func(other capture.Ref) bool { return other.Agent == ref.Agent && other.ID == ref.ID }) {
			refs = append(refs, ref)
		}
	}
	for _, ref := range found.Later {
		add(ref)
	}
	committer := cmp.Or(change.Committer, &reconcile.Committer{})
	for i, ref := range found.Latest {
		mayBeCommitting := ref.Agent == committer.Agent && (i == 0 || ref.ID == committer.Session)
		if mayBeCommitting || change.WithLatestTurn && (i == 0 || isClean(change)) {
			add(ref)
		}
	}
	if ref, exists := store.Session(repo, committer.Agent, committer.Session); exists {
		add(ref)
	}
	for _, ref := range found.Unreadable { // reading it again names the cause, until a commit has been made without it
		if !ref.Modified.Before(repo.CommitTime(bases[0])) {
			add(ref)
		}
	}
	slices.SortStableFunc(refs, func(a, b capture.Ref) int { return b.Modified.Compare(a.Modified) })
	return refs, nil
}
