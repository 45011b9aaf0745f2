package reconcile

import (
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
)

// Pushed returns the net change that some commits make, wherever each stands in the history. Its History is what remotes have.
func Pushed(name string, commits []diff.Patch) *Change {
	change := &Change{Name: name, OnlyAgentWork: true, committed: map[string]time.Time{}}
	for _, commit := range commits {
		change.Files = append(change.Files, commit.Files...)
		for _, file := range commit.Files {
			if commit.Time.After(change.committed[file.Path]) {
				change.committed[file.Path] = commit.Time
			}
		}
	}
	net, _ := diff.Squash(change.Files) // those of several branches may not add up
	change.Files = files.JoinByPath(net)
	return change
}

// Include adds some findings of the result on the unpushed commits, with their turns.
func (r *Result) Include(unpushed Result, findings []Finding) {
	r.Findings, r.Coverage.Unpushed = append(r.Findings, findings...), unpushed.Coverage.Change
	for _, t := range unpushed.Turns {
		isCited := slices.ContainsFunc(findings, func(f Finding) bool { return f.Source == t.Source })
		if !isCited || slices.ContainsFunc(r.Turns, func(shown Turn) bool { return shown.Source == t.Source }) {
			continue
		}
		isItsSession := func(s SessionCoverage) bool { return s.Agent == t.Source.Agent && s.ID == t.Source.Session }
		if !slices.ContainsFunc(r.Coverage.Sessions, isItsSession) {
			session := unpushed.Coverage.Sessions[slices.IndexFunc(unpushed.Coverage.Sessions, isItsSession)]
			session.Turns = nil
			r.Coverage.Sessions = append(r.Coverage.Sessions, session)
		}
		session := &r.Coverage.Sessions[slices.IndexFunc(r.Coverage.Sessions, isItsSession)]
		r.Turns, session.Turns = append(r.Turns, t), append(session.Turns, t.Source.Turn)
		slices.Sort(session.Turns)
	}
	slices.SortStableFunc(r.Turns, func(a, b Turn) int { return a.Time.Compare(b.Time) })
}
