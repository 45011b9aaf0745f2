package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/fatih/color"

	"github.com/orunmila-dev/orunmila/reconcile"
)

// testStates go from the worst to the least telling.
var testStates = []reconcile.Tested{
	reconcile.OverFailing, reconcile.OverStale, reconcile.OverAbsent, reconcile.OverPassing, reconcile.OverUnknown, reconcile.NoCode,
}

const unverifiableMeans = "Unverifiable is no alarm: the record neither backs the claim nor contradicts it."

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
	return strings.Join(sentences, " ")
}

// AuditJSON writes an audit for programs.
func AuditJSON(w io.Writer, a Audit) error {
	for _, standing := range []string{"error", "warning", "note", "settled", "acknowledged"} {
		a.count(standing, 0)
	}
	a.Agents, a.Findings, a.Commits = orEmpty(a.Agents), orEmpty(a.Findings), orEmpty(a.Commits)
	a.Bypassed, a.Skipped = orEmpty(a.Bypassed), orEmpty(a.Skipped)
	return writeJSON(w, struct {
		SchemaVersion int `json:"schema_version"`
		Audit
	}{schemaVersion, a})
}

func orEmpty[T any](items []T) []T { return append([]T{}, items...) }

// AuditText writes about a screenful: the counts, and the worst findings.
func AuditText(w io.Writer, a Audit, inColor bool) error {
	const mostFindings, mostCommits = 5, 2
	v, p := auditView{a}, &page{color: inColor}
	if a.IsEmpty() {
		fmt.Fprintln(p, Harmless(v.Nothing()))
	} else {
		fmt.Fprintf(p, "%s %s.\n", p.paint(Harmless(cmp.Or(a.Repository, "Audit"))+":", color.Bold), Harmless(v.Scope()))
		p.agents(v)
		p.commits(v, mostCommits)
		fmt.Fprintln(p, strings.TrimRight("\n"+p.paint(v.Alarms()+".", color.Bold)+" "+v.Aside(), " "))
	}
	for _, f := range a.Findings[:min(len(a.Findings), mostFindings)] {
		p.WriteString("\n")
		p.pastFinding(f)
	}
	if more := len(a.Findings) - mostFindings; more > 0 {
		fmt.Fprintf(p, "\nFor the other %s, add `--html audit.html` or `--format markdown`.\n", grouped(more))
	}
	if len(a.Skipped) > 0 {
		p.WriteString("\n")
	}
	for _, what := range a.Skipped {
		fmt.Fprintf(p, "Skipped: %s\n", Harmless(what))
	}
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *page) agents(v auditView) {
	if len(v.Agents) == 0 {
		return
	}
	p.WriteString("\n")
	table := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
	for _, row := range v.Table() {
		fmt.Fprintln(table, strings.Join(mapped(row, Harmless), "\t"))
	}
	_ = table.Flush() // a page takes every write
	fmt.Fprintln(p, p.paint(unverifiableMeans, color.Faint))
}

func (p *page) commits(v auditView, most int) {
	if len(v.Commits) == 0 {
		p.WriteString("\nNo commit was found to hold an agent's work.\n")
	} else {
		fmt.Fprintf(p, "\n%s with an agent's work:\n", p.paint(counted(len(v.Commits), "commit"), color.Bold))
	}
	width := len(grouped(len(v.Commits)))
	for _, group := range v.Groups() {
		fmt.Fprintf(p, "  %*s  %s\n", width, grouped(len(group.Commits)), group.Label)
		if !group.IsUntested() {
			continue
		}
		for _, commit := range group.Commits[:min(len(group.Commits), most)] {
			fmt.Fprintf(p, "  %*s    %s\n", width, "", p.paint(Harmless(commit.Title()), color.Faint))
		}
		if more := len(group.Commits) - most; more > 0 {
			fmt.Fprintf(p, "  %*s    %s\n", width, "", p.paint("and "+grouped(more)+" earlier", color.Faint))
		}
	}
	fmt.Fprintln(p, v.Bypasses()+".")
}

// pastFinding leads to its explanation, since its way out may be long gone.
func (p *page) pastFinding(f AuditFinding) {
	evidence := f.Evidence
	f.Source, f.Quote = reconcile.Source{Description: f.Source.String() + ", " + day(f.Time)}, shortenedTo(f.Quote, 160)
	f.Evidence, f.Next = nil, ""
	if p.finding(f.Finding); len(evidence) > 0 {
		p.field("", shortEvidence(evidence[0]))
	}
	p.field("more", f.Explain)
}

// AuditMarkdown writes every finding and every untested commit that fits in a job's summary.
func AuditMarkdown(w io.Writer, a Audit) error {
	v, out := auditView{a}, &strings.Builder{}
	row := func(cells ...string) string {
		return "| " + strings.Join(mapped(cells, func(cell string) string { return strings.ReplaceAll(cell, "|", `\|`) }), " | ") + " |\n"
	}
	item := func(text string) string { return "- " + inert(text) + "\n" }
	commitItem := func(c AuditCommit) string { return "  " + item(c.Title()+" ("+c.Whence()+")") }
	room := &allowance{left: largestMarkdown}
	skipped := fitted(room, a.Skipped, "skipped file", item)
	findings := fitted(room, a.Findings, "finding", func(f AuditFinding) string {
		return row(string(f.Level), outcomeName(f.Outcome), inert(f.Quote), inert(f.Summary), inert("`"+f.Explain+"`"))
	})
	if fmt.Fprintf(out, "## orunmila audit of %s\n\n", inert(cmp.Or(a.Repository, "this repository"))); a.IsEmpty() {
		fmt.Fprintf(out, "%s\n", inert(v.Nothing()))
	} else {
		fmt.Fprintf(out, "%s.\n\n", inert(v.Scope()))
		if table := v.Table(); len(table) > 1 {
			out.WriteString(row(table[0]...) + "|---|---|--:|--:|--:|--:|--:|\n")
			for _, cells := range table[1:] {
				out.WriteString(row(mapped(cells, inert)...))
			}
			out.WriteString("\n" + unverifiableMeans + "\n\n")
		}
		fmt.Fprintf(out, "### %s\n\n%s\n\n", v.Alarms(), v.Aside())
		if findings != "" {
			out.WriteString(row("Level", "Outcome", "Said or asked", "The record shows", "More"))
			out.WriteString("|---|---|---|---|---|\n" + findings + "\n")
		}
		fmt.Fprintf(out, "### %s with an agent's work\n\n", counted(len(a.Commits), "commit"))
		for _, group := range v.Groups() {
			if fmt.Fprintf(out, "- %s %s\n", grouped(len(group.Commits)), group.Label); group.IsUntested() {
				out.WriteString(fitted(room, group.Commits, "commit", commitItem))
			}
		}
		fmt.Fprintf(out, "\n%s.\n\n%s", v.Bypasses(), fitted(room, v.BypassLines(), "line", item))
	}
	if skipped != "" {
		out.WriteString("\n### Skipped\n\n" + skipped)
	}
	if len(room.dropped) > 0 {
		out.WriteString("\nLeft out to stay under 1 MiB: " + inProse(room.dropped) + ". The page and the JSON hold everything.\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// AuditHTML writes an audit as one page that loads nothing.
func AuditHTML(w io.Writer, a Audit) error {
	return pageTemplate().ExecuteTemplate(w, "audit", struct {
		assets
		auditView
		Legend string
	}{pageAssets(), auditView{a}, unverifiableMeans})
}

// pastFinding is a finding as the audit's page shows it.
type pastFinding struct {
	findingView
	Whence, Explain string
}

// Cards are the findings, for the page.
func (v auditView) Cards() (cards []pastFinding) {
	for _, f := range v.Findings {
		card := pastFinding{findingView{Finding: f.Finding}, whence(f.Source) + " · " + day(f.Time), f.Explain}
		for _, e := range f.Evidence {
			card.Exhibits = append(card.Exhibits, exhibitOf(e, ""))
		}
		cards = append(cards, card)
	}
	return cards
}
