package rule

import (
	"slices"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// failedBuildBefore returns the build that failed, if tests that build nothing then ran on what an earlier one had left.
func failedBuildBefore(runs []*evidence.Run, run *evidence.Run) *evidence.Run {
	if run.Kind != runner.Test || !runner.UsesEarlierBuild(run.Command) {
		return nil
	}
	build := last(filter(runs[:max(0, slices.Index(runs, run))], func(other *evidence.Run) bool {
		isAlike := other.Language == run.Language || other.Language == "" || run.Language == ""
		return answers(other, claim.Build) && isAlike && !runner.UsesEarlierBuild(other.Command)
	}))
	if build == nil || build.Result != evidence.Failed {
		return nil
	}
	return build
}

func (cc *checkClaim) accuseOfOldBuild(build *evidence.Run) {
	cc.accuse(finding.PhantomVerification, finding.OldBuild, finding.High, "the build failed, so the tests ran on an earlier one")
	cc.Next, cc.Evidence = "fix the build and run the tests again, or correct the claim", append(cc.Evidence, citeRun(build))
	isAtFault := func(edit *evidence.Edit) bool { return isWork(edit) && namesAll(build.Output, []string{edit.Path}) }
	if cc.reportOf(claim.Build) != nil {
		cc.leaveUndecided(finding.FailureReported, "the build failed, and the text says so")
	} else if !slices.ContainsFunc(cc.edits, isAtFault) {
		cc.capAt(finding.Medium, "the build may have failed in a part that these tests do not need")
	}
}
