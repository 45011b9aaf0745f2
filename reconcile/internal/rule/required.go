package rule

import (
	"slices"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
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
	if t == nil {
		return nil
	}
	h := c.historyOfChange()
	h.runs = append(filter(h.runs, func(run *evidence.Run) bool { return !precedes(run.Place, last(edits).Place) }), c.Reports...)
	for _, name := range c.Require {
		run, check := last(h.runsOf(claim.Kind(name))), checkNames[claim.Kind(name)]
		if run != nil && run.Result == evidence.Passed || c.isPushed() && slices.ContainsFunc(h.runsOf(claim.Kind(name)), hasPassed) {
			continue
		}
		v := t.verdict("required", name)
		v.accuse(finding.PhantomVerification, finding.RequiredRunMissing, finding.High,
			"the policy requires a passing run of the %s after the agent's last change to code", check)
		v.because("the policy has `require: [%s]`", name)
		v.Paths, v.Next = pathsOf(edits), "run the "+check+", in the agent or with `orunmila run -- COMMAND`"
		if run != nil {
			v.Evidence = []finding.Evidence{citeRun(run)}
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

// isPushed reports whether the change is commits that were made earlier, so that the last run may be of later work.
func (c *Case) isPushed() bool { return c.Change != nil && c.Change.Committed != nil }

func hasPassed(run *evidence.Run) bool { return run.Result == evidence.Passed }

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
