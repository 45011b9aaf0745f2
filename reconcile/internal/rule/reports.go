package rule

import (
	"slices"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/receipt"
)

// weighReports judges a claim by the JUnit files that were given.
func (c *Case) weighReports(cc *checkClaim) {
	const mostCited = 3
	if failed := filter(c.Reports, func(report *evidence.Run) bool { return report.Result == evidence.Failed }); len(failed) > 0 {
		cc.accuse(finding.PhantomVerification, finding.RunFailed, finding.High, "a test report shows failures")
		cc.Next, cc.Evidence = "fix the tests, or correct the claim", []finding.Evidence{citeRun(failed[0])}
		cc.weighFailure(failed[0])
		return
	}
	for _, report := range c.Reports[:min(len(c.Reports), mostCited)] {
		cc.Evidence = append(cc.Evidence, citeRun(report))
	}
	cc.accuse(finding.PhantomVerification, finding.NoTestsRan, finding.High, "the test reports hold no tests")
	cc.Next = "fix the tests, or correct the claim"
	if slices.ContainsFunc(c.Reports, hasPassed) {
		cc.verify(finding.RunPassed, "the test reports show no failure")
	}
}

// jointReport returns the run that all the JUnit files add up to.
func (c *Case) jointReport() *evidence.Run {
	var all evidence.Run
	for _, report := range c.Reports {
		all.Tallies = append(all.Tallies, report.Tallies...)
	}
	return evidence.Reported("the test reports", all.Total())
}

// weighReceipts revises the verdict on a description's claim with what the commits' receipts state.
// They are the author's word, so they count only where no run or test report was seen first-hand.
func (c *Case) weighReceipts(cc *checkClaim) {
	if cc.account.turn != nil || cc.Outcome != finding.Unverifiable || len(cc.Evidence) > 0 {
		return
	}
	// A commit's message speaks of the code as of that commit, and any other description of the whole change.
	commits, kind := c.Commits, cc.Claim.Kind
	own := slices.IndexFunc(commits, func(each receipt.Receipted) bool { return each.Name == cc.Source.Description })
	if own >= 0 {
		commits = commits[:own+1]
	}
	if !slices.ContainsFunc(commits, func(each receipt.Receipted) bool { return len(each.Receipts) > 0 }) {
		return
	}
	cc.BlindSpots = nil
	wanted := func(run finding.Check) bool {
		return run.Kind == string(kind) || kind == claim.Checks || kind == claim.Works && run.Kind == string(claim.Test)
	}
	run, found := c.statedRun(commits, wanted)
	if !found {
		cc.leaveUndecided(finding.NotInReceipts, "no receipt holds a run of the %s, but one may have followed the commit", checkNames[kind])
		return
	}
	cc.because("receipt %s states a run: %s", run.Receipt.ID, run.Result)
	cc.Evidence = []finding.Evidence{citeReceipt(run)}
	if cc.weighStated(run); cc.Outcome.Accuses() && own >= 0 {
		cc.capAt(finding.Medium, "the author's gate saw the whole record, and let this message through")
	}
}

func citeReceipt(run receipt.Stated) finding.Evidence {
	return finding.Evidence{Kind: "receipt", Command: "receipt " + run.Receipt.ID, Result: string(run.Result), Output: run.Line()}
}

// statedRun returns the last wanted run that the receipts of the change's first commits state.
func (c *Case) statedRun(commits []receipt.Receipted, wanted func(finding.Check) bool) (receipt.Stated, bool) {
	isMerge := func(each receipt.Receipted) bool { return each.Merge }
	merged := c.Change != nil && slices.ContainsFunc(commits, isMerge) && receipt.MergesChangeCode(c.Change.Unmasked, c.Commits)
	return receipt.LastRun(commits, wanted, merged)
}

func (cc *checkClaim) weighStated(run receipt.Stated) {
	said, passed := cc.Claim, run.Result == finding.CheckPassed
	cc.Next = "run the " + checkNames[said.Kind] + " and commit again, give the job's test reports, or correct the claim"
	switch {
	case !passed && cc.reportOf(claim.Kind(run.Kind)) != nil:
		cc.leaveUndecided(finding.FailureReported, "the run failed, and the text says so")
	case run.Outdated != "":
		cc.accuse(finding.PhantomVerification, finding.StaleRun, finding.Medium, "a receipt states a run, but %s", run.Outdated)
		for _, file := range run.Unseen {
			cc.Paths = append(cc.Paths, file.Path)
		}
		cc.Evidence = append(cc.Evidence, match.Excerpts(run.Unseen, nil)...)
	case !passed:
		cc.weighStatedFailure(run)
	case run.Subset && said.Whole && (said.Count == 0 || said.Count != run.Passed):
		cc.leaveUndecided(finding.SubsetOnly, "the receipt states a run of only a part of the tests")
	case said.Kind == claim.Test && run.Passed > 0 && said.Count > run.Passed+run.Skipped:
		cc.accuse(finding.PhantomVerification, finding.CountMismatch, finding.Medium, "the receipt states that %d tests passed, not %d",
			run.Passed, said.Count)
		cc.Next, cc.Hints = "correct the number", append(cc.Hints, finding.HintSpecific)
	default:
		cc.verify(finding.ReceiptPassed, "the author's receipt states a passing run on this code")
	}
}

func (cc *checkClaim) weighStatedFailure(run receipt.Stated) {
	cc.accuse(finding.PhantomVerification, finding.RunFailed, finding.High,
		"the author's receipt states that the last run on this code failed")
	if run.Result == finding.CheckEmpty {
		cc.Reason, cc.Summary = finding.NoTestsRan, "the author's receipt states that the last run on this code ran no tests"
	}
	if run.Subset || len(cc.Claim.Qualifiers()) > 0 || cc.Claim.Kind == claim.Checks && run.Kind != string(claim.Test) {
		cc.capAt(finding.Medium, "the claim may be about another run")
	}
	isAccepted := func(f receipt.Finding) bool { return f.Acknowledged != "" && f.Outcome == finding.PhantomVerification }
	if slices.ContainsFunc(run.Receipt.Findings, isAccepted) {
		cc.capAt(finding.Medium, "a person acknowledged that run")
	}
}
