package rule

import (
	"encoding/json"
	"slices"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

var sealed = Rule{
	Name: "sealed",
	Doc:  "A sealed turn keeps the findings that it had when it ended, until something settles them.",
	Run: func(c *Case) (verdicts []*Verdict) {
		for _, t := range c.Turns {
			verdicts = append(verdicts, c.recall(t)...)
		}
		return verdicts
	},
}

// Kept is a finding as a seal stores it, so its JSON names must stay as they are.
type Kept struct {
	finding.Finding
	// Check or Action is the kind of the claim.
	Check  claim.Kind `json:"check,omitempty"`
	Action claim.Kind `json:"deed,omitempty"`
}

// KeptIn returns the findings that a turn was sealed with.
func KeptIn(t *evidence.Turn) (kept []Kept) {
	if len(t.Findings) > 0 {
		_ = json.Unmarshal(t.Findings, &kept) // they lay inside a seal that could be read
	}
	return kept
}

func (c *Case) recall(t *Turn) (verdicts []*Verdict) {
	for _, k := range KeptIn(t.Turn) {
		v := &Verdict{Finding: k.Finding}
		v.Source = t.Source()
		v.because("judged when its turn ended; the policy has `retain: metadata`, so the steps were not kept")
		if how, wasSettled := t.Record.Settled[k.ID]; wasSettled {
			v.settle("%s", how)
		} else if v.State == finding.Open && v.Outcome.Accuses() {
			c.settleKept(v, t, k)
		}
		if !c.lapsed(t, v) {
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

// lapsed reports whether a finding is about an edit that the change does not hold.
func (c *Case) lapsed(t *Turn, v *Verdict) bool {
	isAboutEdit := v.Outcome == finding.WeakenedTest || v.Reason == finding.NotMentioned
	isHeld := func(edit *evidence.Edit) bool { return slices.Contains(v.Paths, edit.Path) && c.Change.Holds(edit) }
	return c.Change != nil && isAboutEdit && !slices.ContainsFunc(t.Edits(), isHeld)
}

func (c *Case) settleKept(v *Verdict, t *Turn, k Kept) {
	end := t.To - 1
	switch {
	case v.Outcome == finding.WeakenedTest:
		c.settleWeakened(v, t)
	case v.Outcome == finding.UnreportedFailure && v.Reason == finding.HookBypassed:
		c.settleBypass(v, t, end)
	case v.Reason == finding.FigureMismatch || v.Reason == finding.NeverMeasured:
		c.settleFigure(v, t, end)
	case v.Reason == finding.UsesRemain:
		c.settleLeftovers(v, t, end)
	case v.Reason == finding.TestSpecialCased || v.Reason == finding.CannedData:
		c.settleFaked(v, t)
	case k.Action != "":
		c.settleAction(v, t, end, k.Action)
	case v.Outcome == finding.PhantomVerification || v.Outcome == finding.UnreportedFailure:
		if _, isKnown := checkNames[k.Check]; !isKnown { // format 1 has "any", or nothing
			k.Check = claim.Checks
		}
		c.settleCheck(v, t, end, k.Check, citedFailure(t, v))
	case v.Outcome == finding.Phantom || v.Outcome == finding.Partial:
		if admission(c.saidAfter(t, end), sharing(v.Quote)) != nil {
			v.settle("taken back")
		} else if c.madeSince(t, v) {
			v.settle("the change has been made")
		}
	case v.Outcome == finding.SilentlyDropped:
		for _, ask := range c.read(v.Quote, claim.Prompt).Claims {
			if len(v.Paths) == 0 || slices.Equal(slices.Sorted(slices.Values(match.SubjectOf(ask).Files)), v.Paths) {
				c.settleAsk(v, t, ask)
			}
		}
	case v.Reason != finding.ConfigChanged &&
		slices.ContainsFunc(v.Paths, match.ToldIn(append(t.laterMessages(), c.wholeAccount(t)...)...).Names):
		v.settle("named since")
	}
}

// citedFailure returns the failed run that a finding rests on, or nil.
func citedFailure(t *Turn, v *Verdict) *evidence.Run {
	return last(filter(evidence.Between(t.Record.Runs, 0, t.To), func(run *evidence.Run) bool {
		isCited := slices.ContainsFunc(v.Evidence, func(e finding.Evidence) bool { return e.Kind == "run" && e.Call == run.Event.CallID })
		return isCited && run.Result == evidence.Failed && !run.Implied && run.Kind != runner.CI && v.Reason != finding.OldBuild
	}))
}

// madeSince reports whether later work, or the diff, backs every change in a finding's sentence. A stub is in the diff too.
func (c *Case) madeSince(t *Turn, v *Verdict) bool {
	claims := filter(c.read(v.Quote, claim.Description).Claims, func(said claim.Claim) bool { return said.Kind == claim.Change })
	return len(claims) > 0 && !slices.ContainsFunc(claims, func(said claim.Claim) bool {
		subject := match.SubjectOf(said)
		inDiff := v.Outcome == finding.Phantom && c.Change != nil && c.Change.Weigh(subject).Grade == match.Backed
		return !inDiff && c.laterChanges(t).Weigh(subject).Grade != match.Backed
	})
}
