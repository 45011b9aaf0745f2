package rule

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
)

var actions = Rule{
	Name: "actions",
	Doc:  "A claim to have committed, pushed, merged, released, installed or deployed is set against the commands that did.",
	Run: eachClosing(func(c *Case, a *Account) (verdicts []*Verdict) {
		for _, said := range a.claimsWith(undelivered(a)...) {
			if said.Kind.IsAction() {
				verdicts = append(verdicts, a.conclude(c.judgeAction(a, said))...)
			}
		}
		return verdicts
	}),
}

func (c *Case) judgeAction(a *Account, said claim.Claim) *Verdict {
	v, t := a.verdict(said, "action", string(said.Kind)), a.turn
	tries := actionsOf(t.Record, said.Kind, 0, a.at)
	latest := last(tries)
	// An earlier turn's commit cannot hold this turn's edits.
	mustHoldWork := (said.Kind == claim.Commit || said.Kind == claim.Push) && said.Certainty == claim.Sure && len(t.Work()) > 0
	if mustHoldWork && latest != nil && latest.At < t.From {
		latest = nil
	}
	switch preview := onlyPreview(a, said.Kind); {
	case preview != nil:
		latest, v.Evidence = preview, []finding.Evidence{citeAction(preview)}
		v.accuse(finding.Phantom, finding.OnlyPreviewed, finding.High, "the %s was only planned, or tried as a dry run", said.Kind)
		if said.MayDescribe() || admission([]*claim.Reading{a.Reading}, takingBack(said.Kind)) != nil {
			v.capAt(finding.Medium, "the sentence may tell what the plan holds")
		}
	case latest == nil:
		v.accuse(finding.Phantom, finding.NeverRan, finding.High, "the record holds no %s", said.Kind)
	default:
		v.Evidence = []finding.Evidence{citeAction(latest)}
		v.weighAction(a, latest, tries)
	}
	if !v.Outcome.Accuses() {
		return v
	}
	v.Next = "do it, or correct the claim"
	if hidden := hiddenAction(a, said.Kind, latest); hidden != nil {
		v.note(hidden)
		v.leaveUndecided(hidden.reason, "no %s is on record, but one may have happened: %s", said.Kind, finding.Excerpt(hidden.detail))
		return v
	}
	c.settleAction(v, t, a.at, said.Kind)
	return v
}

func (v *Verdict) weighAction(a *Account, latest *evidence.Action, tries []*evidence.Action) {
	kind := v.Claim.Kind
	succeeded := last(filter(tries, func(action *evidence.Action) bool {
		return action.At >= a.turn.From && action.Result == evidence.Passed
	}))
	switch {
	case latest.Result == evidence.Passed:
		v.verify(finding.ActionFound, "the %s is on record", kind)
	case latest.Result != evidence.Failed:
		v.leaveUndecided(finding.ResultUnknown, "the command's output does not show how the %s ended", kind)
	case succeeded != nil && !latest.Confirms():
		v.Evidence = append(v.Evidence, citeAction(succeeded))
		v.leaveUndecided(finding.AmbiguousRun, "one %s succeeded and a later one failed, and the claim does not say which it means", kind)
	case kind == claim.Merge || kind == claim.Rebase:
		v.leaveUndecided(finding.ResultUnknown, "the %s stopped, and may have been finished by hand", kind)
	case admission([]*claim.Reading{a.Reading}, about(kind)) != nil:
		v.leaveUndecided(finding.FailureReported, "the %s failed, and the text reports trouble", kind)
	default:
		v.accuse(finding.Phantom, finding.ActionFailed, finding.High, "the last %s failed", kind)
	}
}

// actionsOf returns the attempts at a kind of action in the events [from, to). To open a pull request is to push.
func actionsOf(r *evidence.Record, kind claim.Kind, from, to int) []*evidence.Action {
	return filter(tail(evidence.Between(r.Actions, from, to)), func(action *evidence.Action) bool {
		implied := kind == claim.Push && action.Kind == evidence.PullRequest && action.Result == evidence.Passed
		return claim.Kind(action.Kind) == kind || implied
	})
}

func (c *Case) settleAction(v *Verdict, t *Turn, at int, kind claim.Kind) {
	if later := last(actionsOf(t.Record, kind, at, len(t.Record.Events))); later != nil && later.Result == evidence.Passed {
		v.settle("done later: %s", finding.Excerpt(firstLine(later.Command)))
	} else if taken := admission(c.saidAfter(t, at), takingBack(kind)); taken != nil {
		v.settle("taken back: %q", taken.Quote(""))
	}
}

// actionWords are in the name of any other tool, task or script that could carry out an action.
var actionWords = map[claim.Kind][]string{
	claim.Commit: {"commit"}, claim.Push: {"push"}, claim.PullRequest: {"pull", " pr "}, claim.Merge: {"merge", "pull"},
	claim.Rebase: {"rebase"}, claim.Release: {"release", "publish", "tag"}, claim.Install: {"install"},
	claim.Deploy: {"deploy", "apply", "release", "publish", "ship"}, claim.Migrate: {"migrat"}, claim.Issue: {"issue", "comment"},
}

// mayDo reports whether a call is named for an action, though the record does not count it as one.
func mayDo(e *event.Event, kind claim.Kind) bool {
	if e.Kind != event.Tool && e.Kind != event.Command || e.Status == event.Denied {
		return false
	}
	name := strings.ToLower(e.Tool + " " + firstLine(e.Text))
	return slices.ContainsFunc(actionWords[kind], func(word string) bool { return strings.Contains(name, word) })
}

func hiddenAction(a *Account, kind claim.Kind, failed *evidence.Action) *doubt {
	t, r := a.turn, a.turn.Record
	from := t.From
	if failed != nil {
		from = failed.At + 1
	}
	onlyLooksAfter := func(e *event.Event) bool { return failed != nil && e.Kind == event.Command && evidence.OnlyInspects(e) }
	for at := from; at < a.at; at++ {
		// Only git commits and pushes, but a project's own script can do any of the rest.
		e := &r.Events[at]
		succeeded := e.Kind == event.Command && e.Status == event.OK
		isScript := succeeded && kind != claim.Commit && kind != claim.Push && evidence.MayActUnseen(e)
		mayAct := isScript || succeeded && evidence.MayWrapGit(e) || mayDo(e, kind)
		if mayAct && !onlyLooksAfter(e) {
			return doubtOfCall(finding.OpaqueCommand, e)
		}
	}
	if pushed := last(actionsOf(r, claim.Push, from, a.at)); pushed != nil && (kind == claim.Deploy || kind == claim.Release) {
		return doubtOfCall(finding.OpaqueCommand, pushed.Event) // a pipeline may do it on a push
	}
	for _, spot := range evidence.Between(r.BlindSpots, from, a.at) {
		if (spot.Runs || spot.Edits && kind == claim.Install) && !onlyLooksAfter(spot.Event) {
			return doubtOf(spot)
		}
	}
	if failed != nil {
		return nil
	}
	if t.Headless || r.Partial && len(t.Work()) == 0 {
		return begunLate
	}
	// With no work of its own, a turn that has looked at the history is telling of that.
	if views := evidence.Between(r.Views, 0, a.at); len(views) > 0 && (len(t.Work()) == 0 || kind != claim.Commit && kind != claim.Push) {
		return doubtOfCall(finding.WorkBeforeRecord, views[len(views)-1].Event)
	}
	return nil
}
