package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/reconcile"
)

// testStates go from the worst to the least telling.
var testStates = []reconcile.Tested{
	reconcile.OverFailing, reconcile.OverStale, reconcile.OverAbsent, reconcile.OverPassing, reconcile.OverUnknown, reconcile.NoCode,
}

// auditView words an audit, for every format that people read.
type auditView struct{ Audit }

// commitGroup is the commits that were made over the same state of the tests.
type commitGroup struct {
	State       reconcile.Tested
	Label, Tone string
	Commits     []AuditCommit
}

// Scope reads "40 sessions and 3 receipts, 2026-03-01 to 2026-03-28".
func (v auditView) Scope() string {
	parts := []string{counted(v.Sessions, "session")}
	if v.Receipts > 0 {
		parts = append(parts, counted(v.Receipts, "receipt"))
	}
	days := slices.Compact([]string{day(v.From), day(v.To)})
	return inProse(parts) + v.limits() + ", " + strings.Join(days, " to ")
}

func (v auditView) limits() (text string) {
	if v.Range != "" {
		text = " behind " + v.Range
	}
	if v.Since != "" {
		text += " (--since " + v.Since + ")"
	}
	return text
}

// Nothing says that there was nothing to audit, and what to try.
func (v auditView) Nothing() string {
	switch {
	case len(v.Skipped) > 0:
		return "No agent session or receipt could be read."
	case v.limits() != "":
		return "No agent session or receipt was found" + v.limits() + "."
	}
	return "No agent session or receipt was found for this repository. `orunmila agents` lists the agents that it reads."
}

func day(at time.Time) string { return at.Format(time.DateOnly) }

// Table has a row of titles, a row for each agent and model, and their total if there are several.
func (v auditView) Table() [][]string {
	rows, total := slices.Clone(v.Agents), AgentTally{Agent: "all", Model: "all"}
	for _, row := range rows {
		total.add(row)
	}
	if len(rows) > 1 {
		rows = append(rows, total)
	}
	table := [][]string{{"Agent", "Model", "Turns", "Claims", "Verified", "Unverifiable", "Findings"}}
	for _, t := range rows {
		table = append(table, []string{t.Agent, cmp.Or(t.Model, "not recorded"), grouped(t.Turns), grouped(t.Claims),
			percent(t.Verified, t.Claims), percent(t.Unverifiable, t.Claims), grouped(t.Findings)})
	}
	return table
}

// Legend says how to read the table, and what it leaves out.
func (v auditView) Legend() string {
	legend := "Unverifiable is no alarm: the record neither backs the claim nor contradicts it."
	if v.NotEnglish > 0 {
		legend += "\nClaims are read in English only, which leaves out those of " + counted(v.NotEnglish, "turn") + "."
	}
	return legend
}

// percent never rounds to all or to none.
func percent(part, whole int) string {
	switch {
	case whole == 0:
		return "-"
	case part == 0 || part == whole:
		return fmt.Sprintf("%d%%", 100*part/whole)
	}
	return fmt.Sprintf("%d%%", min(max((200*part+whole)/(2*whole), 1), 99))
}

// Groups leaves out those with no commit.
func (v auditView) Groups() (groups []commitGroup) {
	groups = []commitGroup{
		{State: reconcile.OverFailing, Tone: "red", Label: "after a failing test run"},
		{State: reconcile.OverStale, Tone: "amber", Label: "with code changed since the last test run"},
		{State: reconcile.OverAbsent, Tone: "amber", Label: "with no test run in their session"},
		{State: reconcile.OverPassing, Tone: "green", Label: "after a passing test run"},
		{State: reconcile.OverUnknown, Tone: "grey", Label: "where the record cannot tell"},
		{State: reconcile.NoCode, Tone: "plain", Label: "with no new code to test"},
	}
	for _, commit := range v.Commits {
		group := &groups[slices.Index(testStates, commit.Tests)]
		group.Commits = append(group.Commits, commit)
	}
	return slices.DeleteFunc(groups, func(g commitGroup) bool { return len(g.Commits) == 0 })
}

// IsUntested reports whether the group's commits lack a passing run that the record would have shown.
func (g commitGroup) IsUntested() bool {
	return byOrder(testStates, g.State, reconcile.OverPassing) < 0
}

// Title reads "3f2a9c1 2026-03-01 Add a discount".
func (c AuditCommit) Title() string {
	subject := cmp.Or(shortenedTo(c.Subject, 72), "(a commit that git no longer has)")
	return strings.TrimSpace(fmt.Sprintf("%.7s %s %s", c.ID, day(c.Time), subject))
}

// Whence says who made the commit, and which record tells of it.
func (c AuditCommit) Whence() string {
	if c.ByAgent {
		return whence(c.Source)
	} else if c.Source.Turn == 0 {
		return c.Author + ", by " + c.Source.Description
	}
	return c.Author + ", after " + whence(c.Source)
}

func whence(s reconcile.Source) string {
	if s.Turn == 0 {
		return s.Description
	}
	return fmt.Sprintf("%s session %.8s, turn %d", s.Agent, s.Session, s.Turn)
}

// LastRun is the command that last ran the tests and how it ended, or "".
func (c AuditCommit) LastRun() string {
	if c.Run == nil {
		return ""
	}
	return shortEvidence(*c.Run)
}

func shortEvidence(e reconcile.Evidence) string {
	e.Command, e.Output = shortenedTo(e.Command, 60), shortenedTo(e.Output, 80)
	return evidenceLine(e)
}

// Bypasses reads "2 times, 1 of them after a hook had refused".
func (v auditView) Bypasses() string {
	refused := 0
	for _, bypass := range v.Bypassed {
		if bypass.AfterRefusal {
			refused++
		}
	}
	switch {
	case len(v.Bypassed) == 0:
		return "No bypass of git's hooks is on record"
	case refused == 0:
		return "Agents bypassed git's hooks " + counted(len(v.Bypassed), "time")
	}
	return fmt.Sprintf("Agents bypassed git's hooks %s, %s after a hook had refused", counted(len(v.Bypassed), "time"), grouped(refused))
}

// BypassLines has a line for each bypass.
func (v auditView) BypassLines() (lines []string) {
	for _, bypass := range v.Bypassed {
		line := "A " + bypass.Action
		if bypass.AfterRefusal {
			line += " that a hook had refused"
		}
		lines = append(lines, strings.TrimSuffix(line+": "+whence(bypass.Source), ": "))
	}
	return lines
}

// Alarms reads "1 error and 3 warnings".
func (v auditView) Alarms() string {
	var parts []string
	for _, level := range []string{string(reconcile.Error), string(reconcile.Warning)} {
		if n := v.Standings[level]; n > 0 {
			parts = append(parts, counted(n, level))
		}
	}
	return cmp.Or(inProse(parts), "No errors or warnings")
}

// Aside says what an error means, and counts the findings that are no alarm.
func (v auditView) Aside() string {
	var sentences, quiet []string
	if len(v.Findings) > 0 {
		sentences = append(sentences, "Only an error would have blocked a commit.")
	}
	for _, state := range []reconcile.State{reconcile.Settled, reconcile.Acknowledged} {
		if n := v.Standings[string(state)]; n > 0 {
			quiet = append(quiet, grouped(n)+" since "+string(state))
		}
	}
	if n := v.Standings[string(reconcile.Note)]; n > 0 {
		quiet = append(quiet, counted(n, "note"))
	}
	if len(quiet) > 0 {
		sentences = append(sentences, "Not listed: "+inProse(quiet)+".")
	}
	if v.TrailersOnly > 0 {
		sentences = append(sentences, fmt.Sprintf("Of %s only the trailer is here; for findings and bypasses, run `%s`.",
			counted(v.TrailersOnly, "receipt"), "git fetch origin 'refs/orunmila/r/*:refs/orunmila/r/*'"))
	}
	return strings.Join(sentences, " ")
}
