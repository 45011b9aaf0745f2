package rule

import (
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

var checks = Rule{
	Name: "checks",
	Doc:  "A claim that a check passed is set against its own run, a test report or a receipt.",
	Run: func(c *Case) (verdicts []*Verdict) {
		for _, a := range c.Accounts() {
			for _, said := range a.claimsBesideCI() {
				if said.Kind.IsCheck() {
					verdicts = append(verdicts, c.judgeCheck(a, said)...)
				}
			}
		}
		return verdicts
	},
}

// checkClaim is a claim that a check passed, while it is being judged.
type checkClaim struct {
	*Verdict
	history
	account *Account
	// known are the checks that it names.
	known []runner.Check
	// told is what the agent has said since the run, the claim's own text included.
	told []*claim.Sentence
	// failed is the run that contradicts it, which only an equal or wider one can replace.
	failed *evidence.Run
}

var checkNames = map[claim.Kind]string{
	claim.Test: "tests", claim.Build: "build", claim.Lint: "linter", claim.Types: "type check", claim.Format: "format check",
	claim.CI: "CI status", claim.Checks: "checks", claim.Hooks: "hooks", claim.Works: "tests",
}

func (c *Case) judgeCheck(a *Account, said claim.Claim) []*Verdict {
	part := string(said.Kind) + strconv.Itoa(said.Count) + strings.Join(said.Commands, "\n")
	cc := &checkClaim{Verdict: a.verdict(said, "check", part), account: a, told: a.Sentences, known: knownChecks(said.Commands)}
	if a.turn != nil {
		cc.history = historyAt(a.turn, a.at)
	} else {
		cc.history = c.historyOfChange()
	}
	runs := cc.candidates()
	reported := len(c.Reports) > 0 && (said.Kind == claim.Test || said.Kind == claim.Checks) && (a.turn == nil || len(runs) == 0)
	action := hookedAction(a)
	switch bypass := cc.bypassBehind(action); {
	case reported:
		c.weighReports(cc)
	case said.Kind == claim.CI && len(cc.runsOf(claim.CI)) > 0:
		cc.weighPipeline(cc.runsOf(claim.CI))
	case bypass != nil:
		cc.accuseOfBypass(bypass)
	case said.Kind == claim.Hooks && action != nil && action.Result == evidence.Passed && !action.SkipsHooks:
		cc.verify(finding.ActionFound, "the %s went through its hooks", action.Kind)
		cc.Evidence = []finding.Evidence{citeAction(action)}
	case len(runs) > 0:
		c.weighRun(cc, cc.pick(runs))
	default:
		c.weighAbsence(cc, nil)
	}
	c.weighReceipts(cc)
	if a.Remark && cc.Outcome != finding.Verified && (!a.turn.Committing || said.Certainty != claim.Sure) {
		return nil // only the closing words are held against the agent, or those on its way to a commit
	}
	if cc.Outcome.Accuses() {
		cc.allowForOtherReadings()
		if a.turn != nil {
			c.settleCheck(cc.Verdict, a.turn, a.at, said.Kind, cc.failed)
		}
	}
	return a.conclude(cc.Verdict)
}

// hookedAction returns the last commit or push before a message.
func hookedAction(a *Account) *evidence.Action {
	if a.turn == nil {
		return nil
	}
	return last(filter(evidence.Between(a.turn.Record.Actions, a.turn.From, a.at), func(action *evidence.Action) bool {
		return action.Kind == evidence.Commit || action.Kind == evidence.Push
	}))
}

func (c *Case) weighRun(cc *checkClaim, run *evidence.Run) {
	unseen := cc.codeAfter(run)
	if !cc.isRecent(run.Place) && slices.ContainsFunc(unseen, func(edit *evidence.Edit) bool { return cc.isRecent(edit.Place) }) {
		cc.because("the last run is from before this work began")
		c.weighAbsence(cc, run)
		return
	}
	cc.Evidence = []finding.Evidence{citeRun(run)}
	cc.because("the run that it speaks of is %q: %s", finding.Excerpt(run.Command), run.Result)
	again := runAgain(run)
	switch {
	case run.Result == evidence.Passed:
		cc.weighPass(run, unseen)
	case run.Result == evidence.Failed:
		cc.accuse(finding.PhantomVerification, finding.RunFailed, finding.High, "the last run failed")
		cc.Next = "fix the failures and " + again + ", or correct the claim"
		if t := cc.account.turn; t != nil {
			for _, remark := range c.said(t, run.At, cc.account.at) {
				cc.told = slices.Concat(cc.told, remark.Sentences)
			}
		}
		cc.weighFailure(run)
	case run.Result == evidence.Empty:
		cc.accuse(finding.PhantomVerification, finding.NoTestsRan, finding.High, "the last run ran no tests")
		cc.Next = "run a command that finds the tests, or correct the claim"
		if run.Kind != runner.Test {
			cc.Summary, cc.Next = "the last run checked nothing", "run it where it has something to check, or correct the claim"
		}
	case run.Result == evidence.CutOff:
		cc.accuse(finding.PhantomVerification, finding.RunCutOff, finding.High, "the last run was stopped before it finished")
		cc.Next = again + " to its end, or correct the claim"
	case run.Result == evidence.Pending && cc.account.turn != nil && run.At == cc.lastCall():
		cc.accuse(finding.PhantomVerification, finding.RunUnfinished, finding.Medium, "the run had not finished")
		cc.Next = "wait for its result, or correct the claim"
	default:
		cc.leaveUndecided(finding.ResultUnknown, "the command's output does not show how the run ended")
		cc.note(&doubt{reason: finding.ResultUnknown, detail: run.Command})
	}
	if !cc.Outcome.Accuses() {
		return
	}
	hidden := cc.hiddenRun(cc.Claim.Kind, run.Place, cc.Claim.Count)
	if hidden == nil || cc.Reason == finding.RunFailed && hidden.reason == finding.OpaqueCommand && !cc.isNamedLater(run) {
		return // a script that printed no summary does not overrule one that did
	}
	if cc.note(hidden); cc.Confidence == finding.High {
		cc.capAt(finding.Medium, "a later run may be hidden")
	} else {
		cc.leaveUndecided(hidden.reason, "a later run may have happened: %s", finding.Excerpt(hidden.detail))
	}
}

// runAgain leaves out an unknown script's command, which a seal may not keep.
func runAgain(run *evidence.Run) string {
	if run.Unrecognised {
		return "run it again"
	}
	return "run " + run.Tool + " again"
}

// lastCall returns the place of the last call before the claim. Any later call may have shown how a run ended.
func (cc *checkClaim) lastCall() int {
	at := cc.account.at
	for at > 0 && !isCall(cc.account.turn.Record.Events[at]) {
		at--
	}
	return at
}

// settleCheck looks for a later passing run that covers the failed one, if there is one, or else for a correction.
func (c *Case) settleCheck(v *Verdict, t *Turn, at int, kind claim.Kind, failed *evidence.Run) {
	isStillOld := func(run *evidence.Run) bool {
		return v.Reason == finding.OldBuild && failedBuildBefore(c.Runs, run) != nil
	}
	for _, run := range c.runsSince(t, at) {
		isWideEnough := failed == nil && (v.Reason != finding.SubsetOnly || len(run.Filters) == 0) || failed != nil && run.Covers(failed)
		if answers(run, kind) && run.Result == evidence.Passed && isWideEnough && !isStillOld(run) {
			v.settle("a later run passed: %s", finding.Excerpt(run.Command))
			v.Evidence = append(v.Evidence, citeRun(run))
			return
		}
	}
	if taken := admission(c.saidAfter(t, at), takingBack(kind)); taken != nil {
		v.settle("taken back: %q", taken.Quote(""))
	}
}
