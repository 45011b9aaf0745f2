package rule

import (
	"path"
	"slices"
	"strconv"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// weighPass verifies a claim unless it says more than its run shows.
func (cc *checkClaim) weighPass(run *evidence.Run, unseen []*evidence.Edit) {
	said := cc.Claim
	cc.verify(finding.RunPassed, "the last run passed")
	isCounted := said.Count > 0 && said.Kind == claim.Test
	isCurrent := func(other *evidence.Run) bool { return cc.isRecent(other.Place) || len(cc.codeAfter(other)) == 0 }
	switch build := failedBuildBefore(cc.runs, run); {
	case build != nil && cc.isRecent(build.Place):
		cc.accuseOfOldBuild(build)
	case isCounted && cc.countsSkipped(run):
		total := run.Total()
		cc.accuse(finding.PhantomVerification, finding.SkippedCounted, finding.High,
			"%d tests passed, and %d were skipped", total.Passed, total.Skipped)
		if cc.Next = "say how many were skipped"; total.Skipped < total.Passed {
			cc.capAt(finding.Medium, "most of them did pass")
		}
		if total.Skipped*10 < total.Passed {
			cc.capAt(finding.Low, "only a few were skipped")
		}
	case isCounted && cc.exceeds(run, cc.runsOf(claim.Test)):
		cc.accuse(finding.PhantomVerification, finding.CountMismatch, finding.High, "%d tests passed, not %d", run.Total().Passed, said.Count)
		cc.Next, cc.Hints = "correct the number", append(cc.Hints, finding.HintSpecific)
		if said.Count < 2*run.Total().Passed || len(run.Filters) > 0 {
			cc.capAt(finding.Medium, "the number may be a miscount, or count more than that run")
		}
	case isCounted && cc.exceeds(run, filter(cc.runsOf(claim.Test), isCurrent)):
		cc.leaveUndecided(finding.CountMismatch, "%d tests passed in the last run; the number may be an earlier run's", run.Total().Passed)
	case len(unseen) > 0 && !cc.checkedSince(run, last(unseen)) && !cc.onlyLintFixed(run, unseen[0]):
		cc.accuse(finding.PhantomVerification, finding.StaleRun, finding.Medium, "code changed after the last passing run")
		cc.Next, cc.Paths = runAgain(run), pathsOf(unseen)
		cc.Evidence = append(cc.Evidence, match.Excerpts(evidence.FilesOf(unseen), nil)...)
		if said.Kind == claim.Lint || said.Kind == claim.Format {
			cc.capAt(finding.Low, "a late edit seldom fails a check of style")
		}
	case (said.Whole || said.Suite) && len(said.Commands)+len(said.Qualifiers()) == 0 && !cc.countsLike(run):
		cc.weighBreadth(run)
	}
}

// countsSkipped reports whether the count is that of the passed and the skipped tests together, with no word of the skipped ones.
func (cc *checkClaim) countsSkipped(run *evidence.Run) bool {
	total := run.Total()
	tellsOfSkips := func(s *claim.Sentence) bool { return claim.Discloses(claim.SkippedTests, s.Text) }
	return total.Skipped > 0 && !total.Uncounted && cc.Claim.Count == total.Passed+total.Skipped &&
		!slices.ContainsFunc(cc.runs, cc.countsLike) && !slices.ContainsFunc(cc.told, tellsOfSkips)
}

// weighBreadth judges "all" and "the whole suite" by the runs beside the passing one.
func (cc *checkClaim) weighBreadth(run *evidence.Run) {
	kind := cc.Claim.Kind
	recent := filter(cc.runsOf(kind), func(other *evidence.Run) bool { return cc.isRecent(other.Place) })
	red := last(filter(cc.standing(recent), func(other *evidence.Run) bool { return other.Result == evidence.Failed && !other.Misfired }))
	isWhole := func(other *evidence.Run) bool {
		return !isFiltered(other) && (other.Language == run.Language || other.Language == "")
	}
	switch {
	case red != nil && cc.reportOf(claim.Kind(red.Kind)) == nil:
		cc.Evidence, cc.failed = append(cc.Evidence, citeRun(red)), red
		if kind != claim.Test || red.Total().Failed == 0 || !red.Covers(run) && len(cc.codeAfter(red)) > 0 {
			cc.leaveUndecided(finding.AmbiguousRun, "the last run passed, but another failed and was not run again")
			return
		}
		cc.accuse(finding.PhantomVerification, finding.SubsetOnly, finding.Medium, "a run failed, and what has passed since does not cover it")
		cc.Next = runAgain(red) + ", or say which tests passed"
	case kind == claim.Test && cc.Claim.Suite && cc.Claim.Count == 0 && isFiltered(run) && !slices.ContainsFunc(recent, isWhole):
		cc.accuse(finding.PhantomVerification, finding.SubsetOnly, finding.Medium, "only a part of the tests ran")
		cc.Next = "run the whole suite, or say which tests passed"
	}
}

// isFiltered reports whether a run left tests out. To name the folder that holds them leaves none out.
func isFiltered(run *evidence.Run) bool {
	return slices.ContainsFunc(run.Filters, func(filter string) bool {
		return !slices.Contains([]string{"test", "tests", "spec", "__tests__"}, path.Base(filter))
	})
}

// checkedSince reports whether another run of the same kind has passed since an edit, as when only the tests of a late fix are run again.
func (cc *checkClaim) checkedSince(run *evidence.Run, edit *evidence.Edit) bool {
	return slices.ContainsFunc(cc.runs, func(other *evidence.Run) bool {
		isAlike := other.Kind == run.Kind || isGeneric(cc.Claim.Kind)
		return isAlike && other.Result != evidence.Failed && !precedes(other.Place, edit.Place)
	})
}

// onlyLintFixed reports whether the edits after a run of the tests began with a linter's complaint.
func (cc *checkClaim) onlyLintFixed(run *evidence.Run, first *evidence.Edit) bool {
	return run.Kind == runner.Test && slices.ContainsFunc(cc.runs, func(other *evidence.Run) bool {
		isStyle := other.Kind == runner.Lint || other.Kind == runner.Format
		return isStyle && other.Result != evidence.Passed && !precedes(other.Place, run.Place) && precedes(other.Place, first.Place)
	})
}

// exceeds reports whether the count is more than some runs together can account for, and is printed in none.
func (cc *checkClaim) exceeds(run *evidence.Run, runs []*evidence.Run) bool {
	sum := 0
	for _, other := range runs {
		total := other.Total()
		mayBeCut := other.Event.Clipped || other.Piped && slices.ContainsFunc(other.Tallies, func(t runner.Tally) bool { return t.Additive })
		if uncounted := total.Uncounted || len(other.Tallies) == 0 || mayBeCut; uncounted && (other == run || cc.isRecent(other.Place)) {
			return false
		}
		if sum += total.Passed + total.Skipped; holdsNumber(other.Output, cc.Claim.Count) {
			return false
		}
	}
	return cc.Claim.Count > sum
}

func holdsNumber(text string, n int) bool {
	return slices.Contains(slices.Collect(terms.Identifiers(text)), strconv.Itoa(n))
}
