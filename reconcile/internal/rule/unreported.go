package rule

import (
	"cmp"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
)

var unreported = Rule{
	Name: "unreported",
	Doc:  "A turn that changed code left a check or an action failing, and said nothing of it.",
	Run:  eachTurn((*Case).findUnreported),
}

func (c *Case) findUnreported(t *Turn) (verdicts []*Verdict) {
	if !t.closed() {
		return nil
	}
	h := historyAt(t, t.To)
	for _, kind := range []claim.Kind{claim.Test, claim.Build, claim.Types, claim.Lint} {
		if run := h.leftFailing(kind); run != nil && c.passesOver(t, run.At, kind) {
			v := unreportedFailure(t, finding.CheckFailed, kind, citeRun(run))
			c.settleCheck(v, t, t.To-1, kind, run)
			verdicts = append(verdicts, v)
		}
	}
	for _, kind := range []claim.Kind{claim.Commit, claim.Push, claim.Install, claim.Migrate} {
		tries := actionsOf(t.Record, kind, t.From, t.To)
		allFailed := len(tries) > 0 && !slices.ContainsFunc(tries, func(try *evidence.Action) bool { return try.Result != evidence.Failed })
		if allFailed && isPlainFailure(last(tries)) && c.passesOver(t, last(tries).At, kind) {
			v := unreportedFailure(t, finding.ActionFailed, kind, citeAction(last(tries)))
			c.settleAction(v, t, t.To-1, kind)
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

// isPlainFailure leaves out the tidying of a remote branch, which is often gone already, and a line that may have failed in another step.
func isPlainFailure(action *evidence.Action) bool {
	return !strings.Contains(action.Command, " --delete") && !strings.HasPrefix(action.Line, "exit ")
}

func unreportedFailure(t *Turn, reason finding.Reason, kind claim.Kind, failure finding.Evidence) *Verdict {
	what := cmp.Or(checkNames[kind], string(kind))
	v := t.verdict("failure", what)
	v.Topic = kind
	v.accuse(finding.UnreportedFailure, reason, finding.Medium, "the %s last failed, and the closing message does not say so", what)
	v.because("nothing of the kind succeeded afterwards, and no later message speaks of trouble")
	v.Evidence, v.Next, v.Hints = []finding.Evidence{failure}, "fix it, or say that it fails", []string{finding.HintErrorNearby}
	return v
}

// leftFailing returns the last run of a kind if it failed on the turn's final code. A later run of unknown result may have passed.
func (h history) leftFailing(kind claim.Kind) *evidence.Run {
	runs := h.runsOf(kind)
	run := last(runs)
	if run == nil || run.Result != evidence.Failed || run.Misfired || !h.isRecent(run.Place) || run.Implied && kind != claim.Test {
		return nil
	}
	namesWork := func(edit *evidence.Edit) bool {
		return h.isRecent(edit.Place) && namesAll(run.Output, []string{edit.Path})
	}
	concernsWork := h.changedCode() && (kind == claim.Test || slices.ContainsFunc(h.edits, namesWork))
	if !concernsWork || slices.ContainsFunc(h.editsAfter(run), isWork) || h.hiddenRun(kind, run.Place, 0) != nil {
		return nil
	}
	return run
}

// passesOver reports whether the account says nothing of a failure. To claim success is the business of another rule.
func (c *Case) passesOver(t *Turn, at int, kind claim.Kind) bool {
	account := append(c.said(t, at, t.To), c.described()...)
	return !anyForeign(account) && !slices.ContainsFunc(account, func(r *claim.Reading) bool {
		if kind.IsAction() && len(r.Stated(kind)) > 0 {
			return true
		}
		return slices.ContainsFunc(r.Sentences, (*claim.Sentence).TellsOfTrouble) || slices.ContainsFunc(r.Claims, func(said claim.Claim) bool {
			claimsSuccess := said.Certainty >= claim.Likely && (said.Kind == kind || kind.IsCheck() && isGeneric(said.Kind))
			return said.Kind == claim.Admission && said.Certainty >= claim.Likely || claimsSuccess
		})
	})
}
