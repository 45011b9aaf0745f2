package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// gatherSessions adds the sessions that the request names or, for a change in this repository, those that may bear on it.
func (r request) gatherSessions(repo *gitint.Repo, base string, in *reconcile.Input) error {
	if r.transcript != "" {
		root := ""
		if repo != nil {
			root = repo.Root
		}
		session, err := capture.ReadTranscript(r.transcript, root)
		if in.Sessions = append(in.Sessions, session); err != nil {
			return err
		}
	}
	if r.session == "" && (r.transcript != "" || r.diffFile != "") {
		return nil
	}
	store, err := capture.DefaultStore()
	if err != nil {
		return err
	}
	refs, err := store.Sessions(repo)
	if err == nil && r.session != "" {
		refs, err = namedSession(refs, r.session)
	} else if err == nil {
		refs, err = relevantSessions(repo, base, refs, in.Change)
	}
	if err != nil {
		return err
	}
	for _, ref := range slices.Backward(refs) {
		session, err := ref.Load()
		if err != nil {
			return err
		}
		if len(session.Events) > 0 {
			in.Sessions = append(in.Sessions, session)
		}
	}
	in.Own, err = store.Own(repo)
	return err
}

func namedSession(refs []capture.Ref, id string) ([]capture.Ref, error) {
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

// relevantSessions spares reading the sessions that cannot bear on a change, and tells the change when its files were last committed.
func relevantSessions(repo *gitint.Repo, base string, refs []capture.Ref, change *reconcile.Change) ([]capture.Ref, error) {
	if len(refs) == 0 {
		return nil, nil
	}
	const longestSession = 30 * 24 * time.Hour
	committed, err := repo.LastCommitted(base, nil, refs[len(refs)-1].Modified.Add(-longestSession))
	if err != nil {
		return nil, err
	}
	change.Committed = committed
	var relevant []capture.Ref
	for i, ref := range slices.Backward(refs) {
		var open []string
		for _, file := range change.Files {
			if !ref.Modified.Before(committed[file.Path]) {
				open = append(open, file.Path)
			}
		}
		if len(open) > 0 {
			open = append(open, policy.Path)
		}
		committing := change.Committer != nil && change.Committer.Agent == ref.Agent && (change.Committer.Session == ref.ID || i == 0)
		// A session that came after the work may have tested it.
		const mostWitnesses = 3
		if committing || i == 0 && change.WithLatestTurn || len(relevant) > 0 && i < mostWitnesses || ref.Mentions(open) {
			relevant = append(relevant, ref)
		}
	}
	slices.Reverse(relevant)
	return relevant, nil
}
