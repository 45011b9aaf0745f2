package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report"
)

// commitsOf returns the commits that the agent made, and those in which someone else committed its work.
func (a *auditor) commitsOf(repo *gitint.Repo, turns []reconcile.Work) ([]account, error) {
	own, err := a.ownCommits(repo, turns)
	if err != nil {
		return nil, err
	}
	others, err := a.othersCommits(repo, turns, own)
	return slices.DeleteFunc(append(own, others...), func(commit account) bool { return commit.Time.Before(a.since) }), err
}

// ownCommits keeps those that git no longer has, as after a squash merge, unless a range was asked for.
func (a *auditor) ownCommits(repo *gitint.Repo, turns []reconcile.Work) (commits []account, err error) {
	for _, turn := range turns {
		for n, made := range turn.Commits {
			var change []diff.File
			logged, isInHistory := a.history.find(made)
			switch {
			case isInHistory:
				if change, err = repo.Between(logged.ID+"^", logged.ID); err != nil {
					return nil, err
				}
			case a.Range != "":
				continue
			default:
				logged = gitint.Logged{ID: made.Hash, Subject: made.Subject, Time: made.Time}
			}
			commit := accountOf(logged, turn, turn.TestsAt(made, change))
			commit.ByAgent, commit.key = true, cmp.Or(commit.key, fmt.Sprint(turn.Source.Session, turn.Source.Turn, n))
			commits = append(commits, commit)
		}
	}
	return commits, nil
}

// othersCommits reads the diff of a commit only if that touches a file with an edit that no commit has taken yet.
func (a *auditor) othersCommits(repo *gitint.Repo, turns []reconcile.Work, own []account) (commits []account, err error) {
	pending := map[string]time.Time{}
	isPending := func(path string) bool { return !pending[path].IsZero() }
	for i, turn := range turns {
		until := turn.Ended.Add(longestWait)
		if i+1 < len(turns) {
			until = turns[i+1].Began
		}
		maps.Copy(pending, turn.Edited)
		for _, logged := range a.history.between(turn.Began, until) {
			holdsWork := slices.ContainsFunc(own, func(commit account) bool { return commit.ID == logged.ID })
			if !holdsWork && slices.ContainsFunc(logged.Paths, isPending) {
				change, err := repo.Between(logged.ID+"^", logged.ID)
				if err != nil {
					return nil, err
				}
				var tests reconcile.Tests
				if tests, holdsWork = turn.TestsWhen(logged.Time, change); holdsWork {
					commits = append(commits, accountOf(logged, turn, tests))
				}
			}
			for _, path := range logged.Paths {
				if holdsWork && pending[path].Before(logged.Time.Add(time.Second)) {
					delete(pending, path)
				}
			}
		}
	}
	return commits, nil
}

func accountOf(commit gitint.Logged, turn reconcile.Work, tests reconcile.Tests) account {
	return account{key: commit.ID, asOf: turn.Ended, AuditCommit: report.AuditCommit{
		ID: commit.ID, Subject: commit.Subject, Author: commit.Author, Time: commit.Time.UTC(),
		Tests: tests.State, Run: tests.Run, Source: turn.Source,
	}}
}

// addReceipted judges a commit that no session here made, by its message and its receipt.
func (a *auditor) addReceipted(repo *gitint.Repo, commit gitint.Logged) error {
	spec := fmt.Sprintf("%.12[1]s^..%.12[1]s", commit.ID)
	j, err := pipeline.Judge(pipeline.Request{Repo: repo, Range: spec, WithoutSessions: true})
	if err != nil {
		return fmt.Errorf("commit %.7s: %w", commit.ID, err)
	}
	var part report.Audit
	for _, spot := range j.Coverage.BlindSpots {
		switch spot.Reason {
		case reconcile.UnreadableReceipt:
			part.Skipped = append(part.Skipped, spot.Source.Description+": "+spot.Detail)
		case reconcile.MissingReceipt:
			part.TrailersOnly = 1
		}
	}
	if len(j.Coverage.Receipts) == 0 {
		return a.add(j, part, nil)
	}
	if !a.isKnownHere(commit.ID) { // or else its session has told of them
		part.AddReceipt(commit.Time, j.Findings, j.Facts, "--range "+shellWord(spec))
	}
	stated := reconcile.Work{Source: reconcile.Source{Description: "its receipt"}}
	return a.add(j, part, []account{accountOf(commit, stated, j.TestsAsStated())})
}

func (a *auditor) isKnownHere(commit string) bool {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	_, isKnown := a.commits[commit]
	return isKnown
}
