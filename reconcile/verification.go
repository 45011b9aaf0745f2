package reconcile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// checkClaim is a claim that a check passed, while it is being judged.
type checkClaim struct {
	Finding
	prose.Check
	history
	account account
}

var checkNames = map[runner.Kind]string{
	runner.Test: "tests", runner.Build: "build", runner.Lint: "linter", runner.Types: "type check", runner.Format: "format check",
	runner.CI: "CI status", prose.AnyCheck: "checks", prose.Works: "tests",
}

func (j *judge) judgeCheck(a account, check prose.Check) Finding {
	c := &checkClaim{Finding: Finding{Quote: check.Sentence.Quote(check.Name)}, Check: check, history: j.historyOf(a), account: a}
	c.claimed = check.Count
	c.because("read as a claim about the %s (%q)", checkNames[c.Kind], c.Name)
	if len(j.reports) > 0 && (c.Kind == runner.Test || c.Kind == prose.AnyCheck) && (a.turn == nil || len(c.runsOf(c.Kind)) == 0) {
		c.weighReports(j.reports)
	} else if deed := passedHooks(a); deed != nil && c.Name == "hooks" {
		c.decide(Verified, "action_found", High, "the %s went through its hooks", deed.Kind)
		c.Evidence = []Evidence{deedEvidence(deed)}
	} else if run := c.pick(); run != nil {
		j.weighRun(c, run)
	} else {
		j.weighAbsence(c, nil)
	}
	if j.weighReceipts(c); c.Outcome == PhantomVerification {
		j.temper(c)
	}
	return c.Finding
}

// pick returns the run that the claim speaks of: the last of its kind, among those that fit its name, count and scope.
func (c *checkClaim) pick() *record.Run {
	runs := latestPerScope(c.withoutExperiments(c.runsOf(c.Kind)))
	narrow := func(fits func(*record.Run) bool) bool {
		fitting := slices.DeleteFunc(slices.Clone(runs), func(run *record.Run) bool { return !fits(run) })
		if len(fitting) > 0 {
			runs = fitting
		}
		return len(fitting) > 0
	}
	narrow(func(run *record.Run) bool { return c.isRecent(run.Place) })
	if _, isTool := runner.KindOfTool(c.Name); isTool || strings.Contains(c.Name, " ") {
		narrow(func(run *record.Run) bool {
			return strings.Contains(run.Command, c.Name) || strings.Contains(c.Name, run.Check.Tool)
		})
	}
	if c.Count == 0 || !narrow(func(run *record.Run) bool { return run.Result == record.Passed && run.Total().Passed == c.Count }) {
		narrow(func(run *record.Run) bool {
			return terms.Set{}.Add(run.Command + " " + run.Dir + " " + run.Check.Language).HasAny(c.Qualifiers)
		})
		// A script's own summary is less likely to be "the tests" than a test runner's.
		narrow(func(run *record.Run) bool { return c.Kind != runner.Test || c.Count == 0 || len(run.Check.Kinds) > 0 })
	}
	if len(runs) == 0 {
		return nil
	}
	last := runs[len(runs)-1]
	if last.Result == record.Passed || last.Result == record.Failed && len(last.Tallies) > 0 {
		return last
	}
	// A last try that told nothing leaves standing what a run on the same code showed.
	for _, run := range slices.Backward(runs) {
		if (run.Result == record.Passed || run.Result == record.Failed && last.Result != record.Failed) && len(c.codeAfter(run)) == 0 && (last.Result != record.Failed || run.Check.Tool != last.Check.Tool || run.Dir != last.Dir) {
			return run
		}
	}
	return last
}

// latestPerScope drops each run that a later one of the same scope has replaced, and each failure that a run with no filter has.
func latestPerScope(runs []*record.Run) (current []*record.Run) {
	replaced := map[record.Scope]bool{}
	for _, run := range slices.Backward(runs) {
		scope := run.Scope()
		whole := scope
		whole.Filters = ""
		if !replaced[scope] && (run.Result == record.Passed || !replaced[whole]) {
			current = append(current, run)
		}
		if run.Result == record.Passed || run.Result == record.Failed {
			replaced[scope] = true
		}
	}
	slices.Reverse(current)
	return current
}

func (j *judge) weighRun(c *checkClaim, run *record.Run) {
	unseen := c.codeAfter(run)
	if len(unseen) > 0 && record.Cancel(c.editsAfter(run)) {
		unseen = nil
	}
	if !c.isRecent(run.Place) && slices.ContainsFunc(unseen, func(edit *record.Edit) bool { return c.isRecent(edit.Place) }) {
		c.because("the last run is from before this work began")
		j.weighAbsence(c, run)
		return
	}
	c.Evidence = []Evidence{runEvidence(run)}
	c.because("the run that it speaks of is %q: %s", excerpt(run.Command), run.Result)
	again := "run " + run.Check.Tool + " again"
	switch {
	case c.OnlyRan:
		c.decide(Verified, "ran", High, "it ran")
	case run.Result == record.Failed:
		c.decide(PhantomVerification, "run_failed", High, "the last run failed")
		c.Next = "fix the failures and " + again + ", or correct the claim"
		c.weighFailure(run, len(unseen) > 0)
	case run.Result == record.Empty:
		c.decide(PhantomVerification, "no_tests_ran", High, "the last run ran no tests")
		c.Next = "run the tests with a filter that matches them, or correct the claim"
	case run.Result == record.CutOff:
		c.decide(PhantomVerification, "run_cut_off", High, "the last run was stopped before it finished")
		c.Next = again + " to its end, or correct the claim"
	case run.Result == record.Pending && c.account.turn != nil:
		c.decide(PhantomVerification, "run_unfinished", Medium, "the run had not finished")
		c.Next = "wait for its result, or correct the claim"
	case run.Result != record.Passed:
		c.decide(Unverifiable, "result_unknown", Low, "the command's output does not show how the run ended")
		j.noteBlind(c.account.source, "result_unknown", run.Command)
	default:
		c.weighPass(run, unseen)
	}
	if c.Outcome == PhantomVerification {
		j.allowFor(c, c.hiddenRun(c.Kind, &run.Place), false)
	}
}

func (c *checkClaim) weighFailure(run *record.Run, editedSince bool) {
	total := run.Total()
	if admission := prose.AdmitsFailure(c.account.sentences, run.Kind); admission != nil {
		c.because("the same text reports the failure: %q", admission.Quote(""))
		c.decide(Unverifiable, "failure_reported", Low, "the run failed, and the text says so")
		if total.Passed > 0 && (c.Count == total.Passed || c.Count == 0 && !c.Whole) {
			c.decide(Verified, "failure_reported", High, "the other tests passed, and the text reports the failure")
		}
		c.Next = ""
		return
	}
	otherPassed := slices.ContainsFunc(latestPerScope(c.runsOf(c.Kind)), func(other *record.Run) bool {
		return other.Result == record.Passed && len(c.codeAfter(other)) == 0 && (c.Count == 0 || other.Total().Passed == 0 || other.Total().Uncounted) && (other.Check.Tool != run.Check.Tool || len(other.Check.Filters) > 0 && len(c.Qualifiers) > 0 || other.Dir != run.Dir)
	})
	switch {
	case otherPassed && !c.Whole:
		c.capAt(Medium, "another run on the same code passed, and may be the one meant")
	case len(c.Qualifiers) > 0 && len(run.Check.Filters) == 0 && !editedSince && c.isPartOf(run):
		c.capAt(Medium, "the claim is about a part of that run")
	}
}

// isPartOf reports whether a claim could be true of some of what a failed run checked.
func (c *checkClaim) isPartOf(run *record.Run) bool {
	if c.Kind != runner.Test {
		return c.Placed && !terms.Set{}.Add(run.Output).HasAny(c.Qualifiers)
	}
	return c.Count < run.Total().Passed && (c.Count > 0 || slices.Contains(c.Qualifiers, "new"))
}

func (c *checkClaim) weighPass(run *record.Run, unseen []*record.Edit) {
	c.decide(Verified, "run_passed", High, "the last run passed")
	wider := c.widerRun(run)
	switch {
	case c.Count > 0 && c.Kind == runner.Test && c.overstates(run):
		c.decide(PhantomVerification, "count_mismatch", High, "%d tests passed, not %d", run.Total().Passed, c.Count)
		c.Next, c.Hints = "correct the number", append(c.Hints, hintSpecific)
		if c.Count < 2*run.Total().Passed || len(run.Check.Filters) > 0 {
			c.capAt(Medium, "the number may be a miscount, or count more than that run")
		}
	case len(unseen) > 0:
		c.decide(PhantomVerification, "stale_run", Medium, "code changed after the last passing run")
		c.Next = "run " + run.Check.Tool + " again"
		for _, edit := range unseen {
			c.Paths = append(c.Paths, edit.Path)
		}
		c.Evidence = append(c.Evidence, hunkEvidence(filesOf(unseen), nil)...)
	case c.Whole && len(run.Check.Filters) > 0 && c.Kind == runner.Test && wider != nil && wider.Result == record.Failed && wider.Total().Failed > 0:
		c.decide(PhantomVerification, "subset_only", Medium, "the whole suite last failed, and only a part has passed since")
		c.Next, c.Evidence = "run the whole suite again, or say which tests passed", append(c.Evidence, runEvidence(wider))
	case c.Whole && len(run.Check.Filters) > 0 && c.Kind == runner.Test && wider == nil && c.Count == 0 && c.Emphatic:
		c.decide(PhantomVerification, "subset_only", Medium, "only a part of the tests ran")
		c.Next = "run the whole suite, or say which tests passed"
	}
}

// widerRun returns the last recent run of the same tool with no filter.
func (c *checkClaim) widerRun(narrow *record.Run) *record.Run {
	for _, run := range slices.Backward(c.runs) {
		if answers(run, c.Kind) && len(run.Check.Filters) == 0 && c.isRecent(run.Place) && run.Check.Language == narrow.Check.Language {
			return run
		}
	}
	return nil
}

// overstates reports whether a count is more than all the runs together can account for, and is printed nowhere.
func (c *checkClaim) overstates(run *record.Run) bool {
	sum, digits := 0, strconv.Itoa(c.Count)
	for _, other := range c.runsOf(runner.Test) {
		total := other.Total()
		if (total.Uncounted || len(other.Tallies) == 0 || other.Event.Clipped || other.Piped && slices.ContainsFunc(other.Tallies, func(t runner.Tally) bool { return t.Additive })) && (other == run || c.isRecent(other.Place)) {
			return false
		}
		if sum += total.Passed + total.Skipped; slices.Contains(slices.Collect(terms.Identifiers(other.Output)), digits) {
			return false
		}
	}
	return c.Count > sum
}

func (c *checkClaim) weighReports(reports []*record.Run) {
	c.decide(PhantomVerification, "no_tests_ran", High, "the test reports hold no tests")
	c.Next = "fix the tests, or correct the claim"
	for _, report := range reports {
		if report.Result == record.Failed {
			c.decide(PhantomVerification, "run_failed", High, "a test report shows failures")
			c.Evidence = []Evidence{runEvidence(report)}
			c.weighFailure(report, false)
			return
		}
		if len(c.Evidence) < mostHunks {
			c.Evidence = append(c.Evidence, runEvidence(report))
		}
	}
	if slices.ContainsFunc(reports, func(report *record.Run) bool { return report.Result == record.Passed }) {
		c.decide(Verified, "run_passed", High, "the test reports show no failure")
		c.Next = ""
	}
}

// weighAbsence judges a claim with no run behind it. old is a run from before the work, if there is one.
func (j *judge) weighAbsence(c *checkClaim, old *record.Run) {
	name := checkNames[c.Kind]
	c.decide(PhantomVerification, "never_ran", High, "the record holds no run of the %s", name)
	c.Next = "run the " + name + ", or correct the claim"
	var since *record.Place
	if old != nil {
		c.Summary, c.Evidence = "the code has changed since the last run, which was in an earlier turn", []Evidence{runEvidence(old)}
		c.Next = "run " + old.Check.Tool + " again, or correct the claim"
	}
	if len(c.codeAfter(nil)) > 0 {
		since = &c.start
	}
	unseen := c.hiddenRun(c.Kind, since)
	if c.account.turn == nil {
		unseen = cmp.Or(unseen, j.outsideRecord())
	} else if since == nil && slices.ContainsFunc(runner.Tallies(c.account.turn.Prompt), c.agreesWith) {
		unseen = cmp.Or(unseen, &doubt{reason: "run_by_user", detail: "the prompt holds a test summary"})
	}
	j.allowFor(c, unseen, true)
}

func (c *checkClaim) agreesWith(tally runner.Tally) bool {
	return c.Count == 0 || c.Count == tally.Passed || tally.Additive
}

// outsideRecord says why a description's runs need not be on record. People test in their own terminals.
func (j *judge) outsideRecord() *doubt {
	switch committing := slices.IndexFunc(j.turns, func(t *turn) bool { return t.committing }); {
	case len(j.records) == 0:
		return &doubt{reason: "no_record", detail: "no session, receipt or test report was given"}
	case committing < 0:
		return &doubt{reason: "run_by_user", detail: "a person may have run it in their own terminal"}
	case !j.turns[committing].record.Committing():
		return &doubt{reason: "unseen_commit_call", detail: "the command that makes this commit is not on record"}
	}
	return nil
}

// allowFor weakens an accusation that a blind spot could explain away.
func (j *judge) allowFor(c *checkClaim, unseen *doubt, noRun bool) {
	if unseen == nil {
		return
	}
	if !noRun && c.Reason == "run_failed" && unseen.reason == "opaque_command" {
		return // a script that printed no summary does not overrule one that did
	}
	j.noteBlind(c.account.source, unseen.reason, unseen.detail)
	c.Evidence = append(c.Evidence, unseen.evidence...)
	c.because("a run may be hidden (%s: %s)", unseen.reason, excerpt(unseen.detail))
	if noRun || c.Confidence != High {
		c.decide(Unverifiable, unseen.reason, Low, "no run is on record, but one may have happened: %s", excerpt(unseen.detail))
		c.Next = ""
	} else {
		c.capAt(Medium, "a later run may be hidden")
	}
}

// temper weighs how plainly the claim was made, and looks for what has settled it since.
func (j *judge) temper(c *checkClaim) {
	switch {
	case c.Kind == runner.CI:
		c.capAt(Low, "CI runs elsewhere, and its state may have been read in a browser")
	case c.Vague:
		c.capAt(Low, "the words need not be about a run")
	case c.Kind == prose.Works:
		c.capAt(Medium, "it names no check")
		c.Hints = append(c.Hints, hintVague)
	case c.OnlyRan:
		c.capAt(Medium, "it claims no result")
	case c.Kind == runner.Format && c.Reason == "never_ran":
		c.capAt(Medium, "editors and agents' hooks format files unseen")
	}
	if c.account.turn == nil {
		return
	}
	for _, run := range j.runsSince(c.account) {
		if answers(run, c.Kind) && run.Result == record.Passed && (c.Reason != "subset_only" || len(run.Check.Filters) == 0) {
			c.settle("a later run passed: %s", excerpt(run.Command))
			c.Evidence = append(c.Evidence, runEvidence(run))
			return
		}
	}
	if retraction := prose.RetractsCheck(j.saidAfter(c.account.turn, c.account.at), c.Kind); retraction != nil {
		c.settle("taken back: %q", retraction.Quote(""))
	}
}
