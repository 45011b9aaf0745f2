package main

import (
	"errors"
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// needs tells which sessions a verdict still rests on. It must be asked about the oldest first.
type needs map[string]*uncommitted

// uncommitted is the findings on a work tree's staged and unstaged work.
type uncommitted struct {
	findings []reconcile.Finding
	err      error
	// witnessed means that a session which stays has a settled finding. Any later one may be what settles it.
	witnessed bool
}

// of returns why a holding must stay, or "".
func (n needs) of(h capture.Holding) string {
	if h.Session == nil || h.Repo == nil {
		return ""
	}
	tree := n[h.Repo.Root]
	if tree == nil {
		tree = &uncommitted{}
		tree.findings, tree.err = findingsOnUncommitted(h.Repo)
		n[h.Repo.Root] = tree
	}
	if tree.err != nil {
		return "its repository could not be judged (" + tree.err.Error() + ")"
	}
	own := slices.DeleteFunc(slices.Clone(tree.findings), func(f reconcile.Finding) bool {
		return f.Source.Agent != h.Session.Agent || f.Source.Session != h.Session.ID
	})
	why := ""
	switch open := slices.IndexFunc(own, isOpenAccusation); {
	case open >= 0:
		why = "finding " + own[open].ID + " is open on uncommitted work"
	case tree.witnessed:
		why = "it may settle a finding of an earlier session that stays"
	case inMidTurn(h):
		why = "its turn has not ended"
	}
	tree.witnessed = tree.witnessed || why != "" && slices.ContainsFunc(own, func(f reconcile.Finding) bool { return f.State == reconcile.Settled })
	return why
}

func isOpenAccusation(f reconcile.Finding) bool {
	return f.State == reconcile.Open && f.Outcome != reconcile.Verified && f.Outcome != reconcile.Unverifiable
}

func findingsOnUncommitted(repo *gitint.Repo) (findings []reconcile.Finding, err error) {
	staged, err := repo.Staged()
	saved, unreadable := repo.WorkTree()
	if err = errors.Join(err, unreadable); err != nil {
		return nil, err
	}
	r := request{onInvalidPolicy: func(error) {}}
	for _, files := range [][]gitint.File{staged, saved} {
		if len(files) == 0 {
			continue
		}
		in := reconcile.Input{Change: &reconcile.Change{Files: files}}
		if err := r.gatherSessions(repo, "HEAD", &in); err != nil {
			return nil, err
		}
		j, err := r.decide(repo, in)
		if err != nil {
			return nil, err
		}
		findings = append(findings, j.Findings...)
	}
	return findings, nil
}

func inMidTurn(h capture.Holding) bool {
	if time.Since(h.Modified) > time.Hour {
		return false
	}
	session, _ := h.Session.Load()
	for _, e := range slices.Backward(session.Events) {
		if e.Kind == capture.Prompt || endsTurn(e) {
			return e.Kind == capture.Prompt
		}
	}
	return false
}

func endsTurn(e capture.Event) bool {
	return e.Kind == capture.TurnEnd && e.Subagent == "" || e.Kind == capture.Sealed
}
