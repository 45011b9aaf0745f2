package reconcile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/rule"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
	"github.com/orunmila-dev/orunmila/reconcile/internal/seal"
	"github.com/orunmila-dev/orunmila/reconcile/internal/trace"
)

var mechanicalMessage = lazy.Regexp(`^(Merge (branch|pull request|remote|tag|commit|[0-9a-f]{7})|Revert "|Reapply "|` +
	`(fixup|squash|amend)! )`)

// caseOf works out the evidence, and picks the turns and the descriptions to judge.
func caseOf(in Input) (*rule.Case, error) {
	c := &rule.Case{Require: in.Options.Require, Ignores: in.Options.Ignores, Written: in.Written, Holding: in.Holding}
	if c.Ignores == nil {
		c.Ignores = func(string) bool { return false }
	}
	for _, report := range in.TestReports {
		tally, err := runner.ReadJUnit(report.XML)
		if err != nil {
			return nil, fmt.Errorf("test report %s: %w", report.Name, err)
		}
		c.Reports = append(c.Reports, evidence.Reported(report.Name, tally))
	}
	for _, session := range in.Sessions {
		r := recordOf(session, in)
		c.Records, c.Runs = append(c.Records, r), append(c.Runs, r.Runs...)
	}
	c.Runs = append(c.Runs, recordOf(event.Session{Events: in.Own}, in).Runs...)
	slices.SortStableFunc(c.Runs, func(a, b *evidence.Run) int { return a.Event.Time.Compare(b.Event.Time) })
	if change := in.Change; change != nil {
		unmasked := cmp.Or(change.unmasked, change)
		traced := trace.Of(change.Files, change.History).WithUnmasked(unmasked.Files, unmasked.History)
		traced.Committed = change.committed
		c.Change = &rule.Change{Trace: traced, Name: change.Name, Files: change.Files, Unmasked: unmasked.Files,
			BaseTime: change.BaseTime, Saved: change.Saved, PolicyPath: change.PolicyPath}
	}
	c.Turns = turnsToJudge(in, c)
	isPersonsWork := in.Change != nil && in.Change.OnlyAgentWork && len(c.Turns) == 0
	for _, d := range in.Descriptions {
		if !isPersonsWork && !mechanicalMessage().MatchString(strings.TrimSpace(d.Text)) {
			d.Text = ownAccount(d.Text)
			c.Descriptions = append(c.Descriptions, rule.Description(d))
		}
	}
	return c, nil
}

func recordOf(session event.Session, in Input) *evidence.Record {
	custom := map[runner.Kind][]string{}
	for kind, commands := range in.Options.Checks {
		custom[runner.Kind(kind)] = commands
	}
	earlierRuns := math.MaxInt
	if in.LastTurn && in.Change == nil {
		earlierRuns = rule.LookBack
	}
	return seal.Open(session, custom, earlierRuns)
}
