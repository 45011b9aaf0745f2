package rule

import (
	"cmp"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// weighFailure lowers the accusation if the account owns up to the failure, or may be about another run.
func (cc *checkClaim) weighFailure(run *evidence.Run) {
	said, total := cc.Claim, run.Total()
	cc.failed = run
	report := cc.reportOf(claim.Kind(run.Kind))
	if givesBoth := total.Failed > 0 && said.Count == total.Passed && holdsNumber(said.Sentence.Text, total.Failed); givesBoth {
		report = said.Sentence
	}
	if report != nil {
		cc.because("the same text reports the failure: %q", report.Quote(""))
		cc.leaveUndecided(finding.FailureReported, "the run failed, and the text says so")
		if total.Passed > 0 && (said.Count == total.Passed || said.Count == 0 && !said.Whole) {
			cc.verify(finding.FailureReported, "the other tests passed, and the text reports the failure")
		}
		return
	}
	isWiderTask := func(later *evidence.Run) bool {
		return later.Kind == "" && later.Result == evidence.Passed && precedes(run.Place, later.Place)
	}
	if task := last(filter(cc.runs, isWiderTask)); task != nil {
		cc.note(&doubt{finding.OpaqueTask, task.Command, []finding.Evidence{citeRun(task)}})
		cc.leaveUndecided(finding.OpaqueTask, "the run failed, but a task that may include it has passed since")
		return
	}
	mayBeMeant := func(other *evidence.Run) bool {
		fitsCount := said.Count == 0 || other.Total().Passed == 0 || other.Total().Uncounted || cc.countsLike(other)
		isReplaced := precedes(other.Place, run.Place) && run.Covers(other) && len(said.Qualifiers()) == 0
		isCurrent := len(cc.codeAfter(other)) == 0 || precedes(run.Place, other.Place)
		mayHavePassed := other.Result == evidence.Passed || cc.showsCount(other)
		return mayHavePassed && other.Kind == run.Kind && other.At != run.At && fitsCount && isCurrent && !isReplaced
	}
	switch other := last(filter(cc.runsOf(claim.Kind(run.Kind)), mayBeMeant)); {
	case other != nil:
		cc.Evidence = append(cc.Evidence, citeRun(other))
		cc.capAt(finding.Medium, "another run on the same code passed, and may be the one meant")
		if !said.Whole || total.Failed == 0 || cc.countsLike(other) || len(said.Commands) > 0 {
			cc.leaveUndecided(finding.AmbiguousRun, "one run passed and another failed, and the claim does not say which it means")
		}
	case !cc.isRecent(run.Place) && (isGeneric(said.Kind) || slices.ContainsFunc(cc.editsAfter(run), isWork)):
		cc.leaveUndecided(finding.AmbiguousRun, "the last run failed, but it was in an earlier turn, and the claim may be about something else")
	case len(run.Tallies) == 0 && said.Count > 0 && slices.ContainsFunc(cc.runs, cc.showsCount):
		cc.leaveUndecided(finding.AmbiguousRun, "the last run failed before any test, and the number is that of another run")
	case isGeneric(said.Kind) && run.Unrecognised, cc.mayBePartOf(run):
		cc.capAt(finding.Medium, "the claim may be about a part of that run")
	}
}

// reportOf returns the sentence in which the account owns up to a failed run, or nil.
func (cc *checkClaim) reportOf(kind claim.Kind) *claim.Sentence {
	kind = cmp.Or(kind, claim.Checks)
	if own := cc.Claim.Sentence; own.TellsOfFailed(kind) {
		return own
	}
	for _, s := range cc.told {
		if s.BlamesOthers() && s.TellsOfFailed(kind) && about(kind)(s) {
			return s
		}
	}
	for _, said := range cc.account.Claims {
		s := said.Sentence
		isPlain := s.TellsOfFailed(kind) && len(s.Topics()) > 0 && !s.Listed || said.Certainty >= claim.Likely && s.TellsOfTrouble()
		if said.Kind == claim.Admission && isPlain && about(kind)(s) {
			return s
		}
	}
	return nil
}

func (cc *checkClaim) showsCount(run *evidence.Run) bool {
	return cc.Claim.Count > 0 && run.Result != evidence.Failed && holdsNumber(run.Output, cc.Claim.Count)
}

// mayBePartOf reports whether a claim could be true of some of what a failed run checked.
func (cc *checkClaim) mayBePartOf(run *evidence.Run) bool {
	if run.Kind == runner.Test {
		return cc.Claim.Count > 0 && cc.Claim.Count < run.Total().Passed && len(cc.Claim.Qualifiers()) > 0
	}
	paths := filter(cc.Claim.Names, func(name claim.Name) bool { return name.IsPath })
	return len(paths) > 0 && !slices.ContainsFunc(paths, func(name claim.Name) bool { return namesAll(run.Output, []string{name.Text}) })
}

// isNamedLater reports whether a command that could not be read has a run's tool in it.
func (h history) isNamedLater(run *evidence.Run) bool {
	namesIt := func(typed string) bool { return strings.Contains(typed, run.Tool) || spells(typed, run.Command) }
	return slices.ContainsFunc(h.spots, func(spot *evidence.BlindSpot) bool {
		return precedes(run.Place, spot.Place) && spot.Event.Status != event.Failed && namesIt(spot.Event.Text)
	})
}
