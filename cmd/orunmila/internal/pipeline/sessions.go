package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// gatherSessions adds the sessions that the request names or, for a change in this repository, those that may bear on it.
func gatherSessions(r Request, base string, in *reconcile.Input) error {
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
	if repo == nil || r.Session == "" && (r.Transcript != "" || r.DiffFile != "") {
		return nil
	}
	store, err := capture.DefaultStore()
	if err != nil {
		return err
	}
	var refs []capture.Ref
	if r.Session != "" {
		refs, err = namedSession(store, repo, r.Session)
	} else if r.Read == nil {
		refs, err = candidateSessions(store, repo, base, in.Change)
	}
	if err != nil {
		return err
	}
	if err := addSessions(store, repo, refs, in); err != nil || in.Change == nil || r.DiffFile != "" {
		return err
	}
	return addHistory(repo, base, in)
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

// addHistory tells the change what has been committed to the sessions' files since they began.
func addHistory(repo *gitint.Repo, base string, in *reconcile.Input) (err error) {
	if len(in.Descriptions) > 0 && len(in.Sessions)+len(in.Own) > 0 {
		in.Change.BaseTime = repo.CommitTime(base)
	}
	if len(in.Sessions) == 0 {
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
			in.Change.Files[i].To = capture.ContentID(repo, file.Path)
		}
	}
	in.Change.History, err = repo.Patches(base, paths, since)
	return err
}

func namedSession(store capture.Store, repo *gitint.Repo, id string) ([]capture.Ref, error) {
	refs, err := store.Sessions(repo)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(refs, func(ref capture.Ref) bool { return ref.ID == id }); i >= 0 {
		return refs[i : i+1], nil
	}
	refs = slices.DeleteFunc(refs, func(ref capture.Ref) bool { return !strings.HasPrefix(ref.ID, id) })
	switch len(refs) {
	case 0:
		return nil, fmt.Errorf("this repository has no session %q", id)
	case 1:
		return refs, nil
	}
	return nil, fmt.Errorf("%d sessions start with %q; give more of the id", len(refs), id)
}

// candidateSessions returns the sessions that may bear on a change, newest first.
func candidateSessions(store capture.Store, repo *gitint.Repo, base string, change *reconcile.Change) ([]capture.Ref, error) {
	found, err := store.LookUp(repo, reconcile.MarksOfChange(change.Files), reconcile.MarksOfSession)
	if err != nil {
		return nil, err
	}
	refs := found.Authors
	add := func(ref capture.Ref) {
		if !slices.ContainsFunc(refs, func(other capture.Ref) bool { return other.Agent == ref.Agent && other.ID == ref.ID }) {
			refs = append(refs, ref)
		}
	}
	committer := cmp.Or(change.Committer, &reconcile.Committer{})
	for i, ref := range found.Latest {
		mayHaveTested := len(found.Authors) > 0 && !ref.Modified.Before(found.Authors[len(found.Authors)-1].Modified)
		mayBeCommitting := ref.Agent == committer.Agent && (i == 0 || ref.ID == committer.Session)
		if mayHaveTested || mayBeCommitting || i == 0 && change.WithLatestTurn {
			add(ref)
		}
	}
	if ref, exists := store.Session(repo, committer.Agent, committer.Session); exists {
		add(ref)
	}
	for _, ref := range found.Unreadable { // reading it again names the cause, until a commit has been made without it
		if !ref.Modified.Before(repo.CommitTime(base)) {
			add(ref)
		}
	}
	slices.SortStableFunc(refs, func(a, b capture.Ref) int { return b.Modified.Compare(a.Modified) })
	return refs, nil
}
