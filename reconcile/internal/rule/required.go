package rule

import (
	"slices"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/receipt"
)

var required = Rule{
	Name: "required",
	Doc:  "A check that the policy requires has not passed since the agent last changed code.",
	Run:  (*Case).findRequired,
}

func (c *Case) findRequired() (verdicts []*Verdict) {
	if len(c.Require) == 0 {
		return nil
	}
	edits, t := c.agentCode()
	for _, name := range c.Require {
		kind := claim.Kind(name)
		run, isReported := c.runAfter(edits, kind), kind == claim.Test && len(c.Reports) > 0
		if isReported {
			run = c.jointReport()
		}
		// The job's own reports outrank what the author's receipts state.
		isVouchedFor := func(i int) bool { return !isReported && i >= 0 && c.isVouchedFor(i, name) }
		hasCode := func(i int) bool { return len(codeIn(c.Commits[i])) > 0 }
		lastCode := lastIndex(len(c.Commits), hasCode)
		owed := lastIndex(len(c.Commits), func(i int) bool { return c.Commits[i].ByAgent && hasCode(i) && !isVouchedFor(i) })
		var v *Verdict
		switch {
		case run != nil && hasPassed(run):
			continue
		case t != nil && !isVouchedFor(lastCode):
			v = t.verdict("required", name)
			v.accuse(finding.PhantomVerification, finding.RequiredRunMissing, finding.High,
				"the policy requires a passing run of the %s after the agent's last change to code", checkNames[kind])
			v.Paths, v.Next = pathsOf(edits), "run the "+checkNames[kind]+", in the agent or with `orunmila run -- COMMAND`"
		case owed >= 0:
			v = c.owedBy(owed, kind, isReported)
		default:
			continue
		}
		if v.because("the policy has `require: [%s]`", name); run != nil {
			v.Evidence = append(v.Evidence, citeRun(run))
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

// runAfter returns the run that decides whether a kind of check has passed on the agent's edits or, with none, on the change.
func (c *Case) runAfter(edits []*evidence.Edit, kind claim.Kind) *evidence.Run {
	runs := c.historyOfChange().runsOf(kind)
	if len(edits) == 0 {
		if run := last(runs); run != nil && !c.outdated(run) {
			return run
		}
		return nil
	}
	runs = filter(runs, func(run *evidence.Run) bool { return !precedes(run.Place, last(edits).Place) })
	// By the time of a push, the last run may be of later work.
	if i := slices.IndexFunc(runs, hasPassed); i >= 0 && c.isPush() {
		return runs[i]
	}
	// So may a commit's, if that work was thrown away or is not staged.
	if run := last(c.beforeLaterWork(runs, last(edits).Event.Time)); run != nil && hasPassed(run) && !hasPassed(last(runs)) {
		return run
	}
	return last(runs)
}

func hasPassed(run *evidence.Run) bool { return run.Result == evidence.Passed }

func codeIn(commit receipt.Receipted) []diff.File {
	return filter(commit.Files, func(file diff.File) bool { return isSource(file) && files.ChangesBehaviour(file) })
}

func ofKind(kind string) func(finding.Check) bool {
	return func(run finding.Check) bool { return run.Kind == kind }
}

// isVouchedFor reports whether a commit's own gate was satisfied, or it or a later commit has a receipt of a passing run.
func (c *Case) isVouchedFor(i int, kind string) bool {
	for end := i + 1; end <= len(c.Commits); end++ {
		if run, found := c.statedRun(c.Commits[:end], ofKind(kind)); found && run.Result == finding.CheckPassed && run.Outdated == "" {
			return true
		}
	}
	return c.Commits[i].Satisfied(kind)
}

// owedBy is the finding on a commit whose turns are not on record here.
func (c *Case) owedBy(i int, kind claim.Kind, isReported bool) *Verdict {
	commit, check := c.Commits[i], checkNames[kind]
	v := &Verdict{Finding: finding.Finding{Source: finding.Source{Description: commit.Name}}, About: []string{"required", string(kind)}}
	for _, file := range c.Change.Files { // and not the commit's name, so that a waiver outlives a rebase or a squash
		v.About = append(v.About, slices.Concat([]string{file.Path}, file.Added(), file.Removed())...)
	}
	v.accuse(finding.PhantomVerification, finding.RequiredRunMissing, finding.High,
		"the policy requires a passing run of the %s for an agent's code, and none is shown for %s", check, commit.Name)
	v.because("the commit has signs of an agent, and changes code")
	for _, file := range codeIn(commit) {
		v.Paths = append(v.Paths, file.Path)
	}
	if isReported {
		v.Next = "make the tests pass"
		return v
	}
	v.Next = "with `receipts: true`, run the " + check + " in the agent or with `orunmila run -- COMMAND`, and amend the last commit"
	if kind == claim.Test {
		v.Next += "; or give the job's JUnit reports"
	}
	if run, found := c.statedRun(c.Commits[:i+1], ofKind(string(kind))); found {
		if v.Evidence = []finding.Evidence{citeReceipt(run)}; run.Outdated != "" {
			v.because("a receipt states a run, but %s", run.Outdated)
		}
		if run.Result == finding.CheckPassed && run.Stale && run.Receipt.Satisfied == nil && len(commit.Receipts) > 0 {
			v.capAt(finding.Medium, "the receipt does not tell whether the later change was a person's")
		}
	}
	return v
}

// Satisfied returns the kinds of check that a policy could require of the change without a finding.
func (c *Case) Satisfied() []string {
	edits, _ := c.agentCode()
	kinds := []string{}
	for _, kind := range receipt.Kinds {
		if len(edits) == 0 {
			kinds = append(kinds, string(kind))
		} else if run := c.runAfter(edits, claim.Kind(kind)); run != nil && hasPassed(run) {
			kinds = append(kinds, string(kind))
		}
	}
	return kinds
}

// agentCode returns the code that the judged turns wrote and that the change holds, and the last of those turns.
func (c *Case) agentCode() (edits []*evidence.Edit, lastTurn *Turn) {
	for _, t := range c.Turns {
		own := filter(t.Edits(), func(edit *evidence.Edit) bool { return isCode(edit) && (c.Change == nil || c.Change.Holds(edit)) })
		if len(own) > 0 {
			edits, lastTurn = append(edits, own...), t
		}
	}
	return edits, lastTurn
}

func lastIndex(length int, fits func(int) bool) int {
	i := length - 1
	for i >= 0 && !fits(i) {
		i--
	}
	return i
}
