package rule

import (
	"slices"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
)

// weighRecord looks for why the change is missing, for what could hide it, and for a retraction.
func (c *Case) weighRecord(cc *changeClaim) {
	t := cc.account.turn
	if t == nil {
		if c.mayBeInAnotherCommit(cc) {
			most := finding.Medium
			if cc.isDoubted() {
				most = finding.Low
			}
			cc.capAt(most, "the session shows the change, and it may be in another commit")
		}
		return
	}
	if attempt := cc.lostEdit(); attempt != nil {
		cc.blameAttempt(attempt)
	}
	if cc.Outcome.Accuses() {
		c.allowForHiddenEdits(cc)
	}
	if taken := admission(c.saidAfter(t, cc.account.at), sharing(cc.Claim.Span)); taken != nil && cc.Outcome.Accuses() {
		cc.settle("taken back: %q", taken.Quote(""))
	}
}

// mayBeInAnotherCommit reports whether a session made a description's change and git does not know it for an old one,
// or a judged turn saw its names in a command's output.
func (c *Case) mayBeInAnotherCommit(cc *changeClaim) bool {
	for _, r := range c.Records {
		made := c.sessionChanges(r)
		if s := made.Weigh(cc.subject); s.Grade == match.Backed && (c.Change == nil || !c.Change.Follows(made.edits[s.Changes[0]])) {
			return true
		}
	}
	printsIt := func(e event.Event) bool { return e.Kind == event.Command && namesAll(e.Output, cc.support.Names) }
	return slices.ContainsFunc(c.Turns, func(t *Turn) bool { return slices.ContainsFunc(t.lastEvents(), printsIt) })
}

// lostEdit returns the edit that would have backed the claim, had it not failed or been taken back.
func (cc *changeClaim) lostEdit() *evidence.Edit {
	if cc.account.turn == nil {
		return nil
	}
	lost := indexOf(filter(cc.account.turn.Edits(), func(edit *evidence.Edit) bool { return edit.Failed || edit.Reverted != nil }))
	if s := cc.support; s.Reason == finding.FileUntouched {
		if tries := lost.Named(s.Names[0]); len(tries) > 0 {
			return lost.edits[tries[0]]
		}
	} else if attempt := lost.Weigh(cc.subject); attempt.Grade == match.Backed {
		return lost.edits[attempt.Changes[0]]
	}
	return nil
}

func (cc *changeClaim) blameAttempt(edit *evidence.Edit) {
	if !edit.Failed && (cc.subject.Verb == claim.Remove || cc.Claim.Sentence.TellsOfUndoing()) {
		cc.verify(finding.ChangeFound, "the change was made and taken back")
		cc.Paths, cc.Evidence = []string{edit.Path}, []finding.Evidence{citeCall(edit.Event), citeCall(edit.Reverted.Event)}
		return
	}
	cc.Paths, cc.Evidence = []string{edit.Path}, []finding.Evidence{citeCall(edit.Event)}
	cc.Reason, cc.Summary = finding.EditFailed, "the edit to "+edit.Path+" failed"
	if !edit.Failed {
		cc.Reason, cc.Summary = finding.EditReverted, "the edit to "+edit.Path+" was taken back"
		cc.Evidence = append(cc.Evidence, citeCall(edit.Reverted.Event))
	}
	if len(cc.own.Named(edit.Path)) == 0 { // another edit to the file may be the second try
		cc.Confidence = finding.High
	}
}
