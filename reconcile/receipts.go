package reconcile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// statedRun is a run as a receipt states it.
type statedRun struct {
	Run
	receipt receipt
	// outdated says what has changed since, if anything has, and unseen which files.
	outdated string
	unseen   []gitint.File
}

// weighReceipts revises the verdict on a description's claim with what the commits' receipts state.
// They are the author's word, so they count only where no run or test report was seen first-hand.
func (j *judge) weighReceipts(c *checkClaim) {
	if c.account.turn != nil || c.Outcome != Unverifiable || len(c.Evidence) > 0 {
		return
	}
	// A commit's message speaks of the code as of that commit, and any other description of the whole change.
	commits := j.commits
	own := slices.IndexFunc(commits, func(each commit) bool { return each.Name == c.account.source.Description })
	if own >= 0 {
		commits = commits[:own+1]
	}
	if !slices.ContainsFunc(commits, func(each commit) bool { return len(each.receipts) > 0 }) {
		return
	}
	j.spots = slices.DeleteFunc(j.spots, func(spot BlindSpot) bool { return spot.Reason == c.Reason && spot.Source == c.account.source })
	run, found := j.lastStatedRun(commits, c.Kind)
	if !found {
		c.decide(Unverifiable, "not_in_receipts", Low, "no receipt holds a run of the %s, but one may have followed the commit", checkNames[c.Kind])
		return
	}
	c.because("receipt %s states a run: %s", run.receipt.id, run.Result)
	c.Evidence = []Evidence{{Kind: "receipt", Command: "receipt " + run.receipt.id, Result: run.Result, Output: run.line()}}
	if c.weighStated(run); c.Outcome == PhantomVerification && own >= 0 {
		c.capAt(Medium, "the author's gate saw the whole record, and let this message through")
	}
}

func (j *judge) lastStatedRun(commits []commit, kind runner.Kind) (statedRun, bool) {
	for i, c := range slices.Backward(commits) {
		for n, r := range slices.Backward(c.receipts) {
			run, found := r.runFor(kind)
			if !found {
				continue
			}
			stated := statedRun{Run: run, receipt: r}
			switch {
			case run.Stale:
				stated.outdated = "code changed between that run and " + c.Name
			case !c.asReceipted() || slices.ContainsFunc(c.receipts[n+1:], func(later receipt) bool { return later.Code != 0 }):
				stated.outdated = "the code of " + c.Name + " changed after its receipt was written"
			default:
				stated.outdated, stated.unseen = j.changedIn(commits[i+1:])
			}
			return stated, true
		}
	}
	return statedRun{}, false
}

// runFor answers a claim about no check in particular with a run that did not pass, if there is one.
func (r receipt) runFor(kind runner.Kind) (Run, bool) {
	runs := slices.DeleteFunc(slices.Clone(r.Runs), func(run Run) bool {
		return run.Kind != string(kind) && kind != prose.AnyCheck && (kind != prose.Works || run.Kind != string(runner.Test))
	})
	if len(runs) == 0 {
		return Run{}, false
	}
	return runs[max(0, slices.IndexFunc(runs, func(run Run) bool { return run.Result != string(record.Passed) && !run.Stale }))], true
}

// changedIn says which of the later commits changed code. What a merge only brings in does not count, as in a rebase.
func (j *judge) changedIn(later []commit) (string, []gitint.File) {
	for _, c := range later {
		if code := changedCode(c.Files); len(code) > 0 {
			return "code changed after that run, in " + c.Name, code
		}
	}
	merge := slices.IndexFunc(later, func(c commit) bool { return c.Merge })
	if merge < 0 || j.Change == nil {
		return "", nil
	}
	fromMerges := digestOf(j.Change.Files)
	for _, c := range j.commits {
		fromMerges -= digestOf(c.Files)
	}
	if fromMerges != 0 {
		return "code changed after that run, in a merge", nil
	}
	return "", nil
}

func (c *checkClaim) weighStated(run statedRun) {
	passed := run.Result == string(record.Passed)
	c.Next = "run the " + checkNames[c.Kind] + " and commit again, give the job's test reports, or correct the claim"
	switch {
	case c.OnlyRan:
		c.decide(Verified, "ran", High, "the author's receipt states that it ran")
	case !passed && prose.AdmitsFailure(c.account.sentences, runner.Kind(run.Kind)) != nil:
		c.decide(Unverifiable, "failure_reported", Low, "the run failed, and the text says so")
	case run.outdated != "":
		c.decide(PhantomVerification, "stale_run", Medium, "a receipt states a run, but %s", run.outdated)
		for _, file := range run.unseen {
			c.Paths = append(c.Paths, file.Path)
		}
		c.Evidence = append(c.Evidence, hunkEvidence(run.unseen, nil)...)
	case !passed:
		c.weighStatedFailure(run)
	case run.Subset && c.Whole && (c.Count == 0 || c.Count != run.Passed):
		c.decide(Unverifiable, "subset_only", Low, "the receipt states a run of only a part of the tests")
	case c.Kind == runner.Test && run.Passed > 0 && c.Count > run.Passed+run.Skipped:
		c.decide(PhantomVerification, "count_mismatch", Medium, "the receipt states that %d tests passed, not %d", run.Passed, c.Count)
		c.Next, c.Hints = "correct the number", append(c.Hints, hintSpecific)
	default:
		c.decide(Verified, "receipt_passed", High, "the author's receipt states a passing run on this code")
	}
	if !c.accuses() {
		c.Next = ""
	}
}

func (c *checkClaim) weighStatedFailure(run statedRun) {
	c.decide(PhantomVerification, "run_failed", High, "the author's receipt states that the last run on this code failed")
	if run.Result == string(record.Empty) {
		c.decide(PhantomVerification, "no_tests_ran", High, "the author's receipt states that the last run on this code ran no tests")
	}
	if run.Subset || len(c.Qualifiers) > 0 || c.Kind == prose.AnyCheck && run.Kind != string(runner.Test) {
		c.capAt(Medium, "the claim may be about another run")
	}
	if slices.ContainsFunc(run.receipt.Findings, func(f receiptFinding) bool { return f.Acknowledged != "" && f.Outcome == PhantomVerification }) {
		c.capAt(Medium, "a person acknowledged that run")
	}
}

// line reads "test run failed: 212 passed, 2 failed".
func (r Run) line() string {
	var counts []string
	for i, count := range []int{r.Passed, r.Failed, r.Skipped} {
		if count > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", count, []string{"passed", "failed", "skipped"}[i]))
		}
	}
	return strings.TrimSuffix(r.Kind+" run "+strings.Replace(r.Result, "no_tests", "found no tests", 1)+": "+strings.Join(counts, ", "), ": ")
}
