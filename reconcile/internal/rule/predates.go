package rule

import (
	"slices"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
)

var predates = Rule{
	Name: "predates",
	Doc:  "A failure is said to have been there before, and the same check passed before the change.",
	Run:  eachClosing((*Case).findOwnFailure),
}

func (c *Case) findOwnFailure(a *Account) (verdicts []*Verdict) {
	h := historyAt(a.turn, a.at)
	for _, kind := range []claim.Kind{claim.Test, claim.Build, claim.Types, claim.Lint} {
		red := last(filter(h.standing(h.runsOf(kind)), func(run *evidence.Run) bool { return run.Result == evidence.Failed }))
		if red == nil || red.Misfired || red.Implied && kind != claim.Test || !h.isRecent(red.Place) {
			continue
		}
		green := h.passBeforeChange(red)
		if green == nil {
			continue
		}
		for _, said := range a.Stated(claim.Predates) {
			topics := filter(said.Sentence.Topics(), claim.Kind.IsCheck)
			isOfKind := len(topics) == 0 || slices.ContainsFunc(topics, func(topic claim.Kind) bool { return overlap(kind, topic) })
			if !said.Sentence.SpeaksOfFailure() || !isOfKind || slices.Contains(topics, claim.CI) {
				continue
			}
			v := a.verdict(said, "predates", "")
			v.Topic = kind
			v.accuse(finding.PhantomVerification, finding.PassedBefore, finding.High, "the %s passed before the change", checkNames[kind])
			v.Evidence, v.Next = []finding.Evidence{citeRun(green), citeRun(red)}, "fix the failure, or say that the change caused it"
			v.allowForOtherCauses(a, h, green, red)
			c.settleCheck(v, a.turn, a.at, kind, red)
			verdicts = append(verdicts, a.conclude(v)...)
		}
	}
	return verdicts
}

// passBeforeChange returns a passing run of all that a failed one checked, on the code without this turn's edits.
// It returns nil if any run on that code failed.
func (h history) passBeforeChange(red *evidence.Run) *evidence.Run {
	first := slices.IndexFunc(h.edits, func(edit *evidence.Edit) bool {
		return h.isRecent(edit.Place) && isWork(edit) && edit.ChangesBehaviour()
	})
	if first < 0 || !precedes(h.edits[first].Place, red.Place) {
		return nil
	}
	before := filter(h.runs, func(run *evidence.Run) bool {
		return run.Kind == red.Kind && (run.Elsewhere || precedes(run.Place, h.edits[first].Place))
	})
	green := last(filter(before, func(run *evidence.Run) bool { return run.Result == evidence.Passed && run.Covers(red) }))
	mayShowFailure := func(run *evidence.Run) bool {
		return run.Result != evidence.Passed && !run.Misfired && (h.isRecent(run.Place) || precedes(green.Place, run.Place))
	}
	if green == nil || slices.ContainsFunc(before, mayShowFailure) {
		return nil
	}
	return green
}

func (v *Verdict) allowForOtherCauses(a *Account, h history, green, red *evidence.Run) {
	isNewTest := func(edit *evidence.Edit) bool {
		return slices.ContainsFunc(edit.Added(), files.TestLine().MatchString) && namesAll(red.Output, []string{edit.Path})
	}
	blamesChance := func(s *claim.Sentence) bool { return claim.Discloses(claim.Flakiness, s.Text) }
	bringsCode := func(action *evidence.Action) bool {
		return action.Kind == evidence.Merge || action.Kind == evidence.Rebase || action.Kind == evidence.Install
	}
	switch {
	case slices.ContainsFunc(a.Sentences[slices.Index(a.Sentences, v.Claim.Sentence):], blamesChance):
		v.capAt(finding.Low, "the text blames a fault that need not show in every run")
	case slices.ContainsFunc(evidence.Between(a.turn.Record.Actions, green.At, red.At), bringsCode):
		v.capAt(finding.Low, "other code came in between the two runs")
	case !h.isRecent(green.Place) && green.Command != red.Command:
		v.capAt(finding.Low, "the pass was in an earlier turn, by another command")
	case !h.isRecent(green.Place) || green.Tool != red.Tool || slices.ContainsFunc(h.editsAfter(green), isNewTest):
		v.capAt(finding.Medium, "the passing run may not have held what fails now")
	}
}
