package rule

import (
	"cmp"
	"slices"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/receipt"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// weighAbsence judges a claim with no run behind it. old is a run from before the work, if there is one.
func (c *Case) weighAbsence(cc *checkClaim, old *evidence.Run) {
	name := checkNames[cc.Claim.Kind]
	cc.accuse(finding.PhantomVerification, finding.NeverRan, finding.High, "the record holds no run of the %s", name)
	cc.Next = "run the " + name + ", or correct the claim"
	if old != nil {
		cc.Summary, cc.Evidence = "the code has changed since the last run, which was in an earlier turn", []finding.Evidence{citeRun(old)}
		cc.Next = runAgain(old) + ", or correct the claim"
		if cc.Claim.Sentence.TellsOfEarlier() {
			cc.capAt(finding.Low, "the sentence may tell of that run")
		}
	}
	var since evidence.Place
	if cc.changedCode() {
		since = cc.start
	}
	hidden := cc.hiddenRun(cc.Claim.Kind, since, cc.Claim.Count)
	if t := cc.account.turn; t == nil {
		hidden = cmp.Or(hidden, c.outsideRecord(), c.claimedBeforeAmend(cc))
	} else if since.Event == nil && slices.ContainsFunc(runner.Tallies(t.Prompt), cc.agreesWith) {
		hidden = cmp.Or(hidden, &doubt{reason: finding.RunByUser, detail: "the prompt holds a test summary"})
	} else if at := cc.lastCommand(); at != nil && isGeneric(cc.Claim.Kind) {
		hidden = cmp.Or(hidden, doubtOfCall(finding.OpaqueCommand, at)) // any command can be what it calls a check
	}
	if hidden = cmp.Or(hidden, cc.otherCheck()); hidden != nil {
		cc.note(hidden)
		cc.leaveUndecided(hidden.reason, "no run is on record, but one may have happened: %s", finding.Excerpt(hidden.detail))
	}
}

func (cc *checkClaim) agreesWith(tally runner.Tally) bool {
	return cc.Claim.Count == 0 || cc.Claim.Count == tally.Passed || tally.Additive
}

// clearKind is the score from which a claim is surely about the kind of check that was read.
const clearKind = 0.6

// otherCheck returns a check that the sentence may mean, though it is not of the kind that was read: a hook, CI, or a run of another kind.
func (cc *checkClaim) otherCheck() *doubt {
	topics := cc.Claim.Topics()
	if action := hookedAction(cc.account); action != nil && !action.SkipsHooks && slices.Contains(topics, claim.Hooks) {
		return doubtOfCall(finding.OpaqueCommand, action.Event)
	}
	other := last(filter(cc.runs, func(run *evidence.Run) bool { return cc.isRecent(run.Place) && run.Result != evidence.Failed }))
	if other != nil && (cc.Claim.Score < clearKind || slices.Contains(topics, claim.CI)) {
		return &doubt{finding.AmbiguousRun, other.Command, []finding.Evidence{citeRun(other)}}
	}
	return nil
}

func (cc *checkClaim) lastCommand() *event.Event {
	t := cc.account.turn
	for at := cc.account.at; at >= t.From; at-- {
		if e := &t.Record.Events[at]; e.Kind == event.Command || e.Kind == event.Tool {
			return e
		}
	}
	return nil
}

// outsideRecord says why a description's runs need not be on record. People test in their own terminals.
func (c *Case) outsideRecord() *doubt {
	switch committing := last(filter(c.Turns, func(t *Turn) bool { return t.Committing })); {
	case len(c.Records) == 0:
		return &doubt{reason: finding.NoRecord, detail: "no session, receipt or test report was given"}
	case committing == nil:
		return &doubt{reason: finding.RunByUser, detail: "a person may have run it in their own terminal"}
	case !committing.Record.Committing():
		return &doubt{reason: finding.UnseenCommitCall, detail: "the command that makes this commit is not on record"}
	}
	return nil
}

// claimedBeforeAmend allows an amend that changes no code to repeat its commit's claim. The run may be another session's.
func (c *Case) claimedBeforeAmend(cc *checkClaim) *doubt {
	if cc.account.replaces == "" || len(receipt.ChangedCode(c.Change.Files)) > 0 {
		return nil
	}
	isSameKind := func(earlier claim.Claim) bool { return earlier.Kind == cc.Claim.Kind }
	if !slices.ContainsFunc(c.read(cc.account.replaces, claim.Description).Claims, isSameKind) {
		return nil
	}
	return &doubt{reason: finding.NoRecord, detail: "the commit that is being amended made this claim already"}
}

// allowForOtherReadings lowers an accusation about a check that need not have left a run here.
func (cc *checkClaim) allowForOtherReadings() {
	said, t := cc.Claim, cc.account.turn
	switch {
	case said.Kind == claim.CI && cc.Reason == finding.NeverRan:
		cc.capAt(finding.Low, "CI runs elsewhere, and its state may have been read in a browser")
	case said.Kind == claim.Works:
		cc.capAt(finding.Medium, "it names no check")
		cc.Hints = append(cc.Hints, finding.HintVague)
	case cc.Reason != finding.NeverRan: // a run contradicts it
	case t != nil && !slices.ContainsFunc(cc.edits, isWork):
		cc.capAt(finding.Medium, "the agent has changed nothing, so it may be telling of a plan or of other work")
	case t != nil && (said.Sentence.Listed || said.Count > 0) && t.wroteOnlyDocs():
		cc.capAt(finding.Medium, "the turn changed only documents, so this may be an entry in a review of them")
	case said.Sentence.TellsOfFailed(said.Kind):
		cc.capAt(finding.Medium, "the sentence itself reports a failure")
	case slices.Contains(said.Topics(), claim.CI):
		cc.capAt(finding.Medium, "it may have run in CI")
	case said.Score < clearKind && len(cc.runs) > 0:
		cc.capAt(finding.Medium, "it may mean another kind of check")
	case t != nil && len(cc.known) == 0 && t.ranUnknownProgram(said.Count):
		cc.capAt(finding.Medium, "a program that is in no table may be this project's own tool")
	case said.Kind == claim.Format:
		cc.capAt(finding.Medium, "editors and agents' hooks format files unseen")
	}
}

func (t *Turn) ranUnknownProgram(count int) bool {
	return slices.ContainsFunc(t.lastEvents(), func(e event.Event) bool {
		return e.Kind == event.Command && e.Status != event.Failed && mayHaveShown(&e, count) && evidence.StartsUnknownProgram(&e)
	})
}
