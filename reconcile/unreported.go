package reconcile

import (
	"slices"

	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// findUnreportedFailures reports the checks and deeds that a turn left failing without saying so.
func (j *judge) findUnreportedFailures(t *turn) {
	if !t.closed() {
		return
	}
	closing := t.Messages[len(t.Messages)-1]
	a := j.accountOfMessage(t, closing)
	report := func(reason, what string, evidence Evidence, mended bool) {
		if prose.MentionsTrouble(a.sentences) || !prose.English(a.sentences) || j.isAccusedOver(t, evidence.Call) {
			return
		}
		f := Finding{Source: t.source(), Evidence: []Evidence{evidence}, Next: "fix it, or say that it fails", Hints: []string{hintErrorNearby}}
		f.decide(UnreportedFailure, reason, Medium, "the %s last failed, and the closing message does not say so", what)
		f.because("nothing of the kind succeeded afterwards, and the closing message speaks of no trouble")
		if mended {
			f.settle("it has succeeded since")
		} else if prose.MentionsTrouble(append(j.saidAfter(t, closing.At), j.described()...)) {
			f.settle("reported later")
		}
		j.add(f, t.key(), "failure", what)
	}
	runs, h := record.Between(t.record.Runs, t.From, closing.At), j.historyOf(a)
	for _, kind := range []runner.Kind{runner.Test, runner.Build, runner.Types, runner.Lint} {
		if run := leftFailing(runs, kind); run != nil && !j.workedOnSince(t, run) && slices.Contains(h.withoutExperiments(h.runsOf(kind)), run) {
			report("check_failed", checkNames[kind], runEvidence(run), slices.ContainsFunc(j.runsSince(a), func(later *record.Run) bool { return later.Kind == kind && later.Result == record.Passed }))
		}
	}
	for _, kind := range []prose.Deed{prose.Commit, prose.Push, prose.Install, prose.Migrate} {
		if deed := lastDeed(record.Between(t.record.Deeds, t.From, closing.At), kind); deed != nil && deed.Result == record.Failed && deed.Kind == kind {
			later := lastDeed(record.Between(t.record.Deeds, closing.At, len(t.record.Events)), kind)
			report("action_failed", string(kind), deedEvidence(deed), later != nil && later.Result != record.Failed)
		}
	}
}

// leftFailing returns the last run of a kind, if it failed. A later run of unknown result may have passed.
func leftFailing(runs []*record.Run, kind runner.Kind) *record.Run {
	for _, run := range slices.Backward(runs) {
		if (run.Kind == kind || run.Kind == "") && !run.Elsewhere && (!run.Implied || run.Result == record.Passed || kind == runner.Test) {
			if run.Result == record.Failed && run.Kind == kind {
				return run
			}
			return nil
		}
	}
	return nil
}

// workedOnSince reports whether a failure may be out of date, because something unseen ran after it.
func (j *judge) workedOnSince(t *turn, run *record.Run) bool {
	return slices.ContainsFunc(record.Between(t.record.Blinds, run.At+1, t.To), func(blind *record.Blind) bool { return blind.Runs })
}

// isAccusedOver reports whether a claim in the turn has already been faulted over the same call.
func (j *judge) isAccusedOver(t *turn, call string) bool {
	for _, f := range slices.Backward(j.findings) {
		if f.Source != t.source() {
			break
		}
		if f.accuses() && f.Confidence != Low && slices.ContainsFunc(f.Evidence, func(e Evidence) bool { return e.Call == call }) {
			return true
		}
	}
	return false
}
