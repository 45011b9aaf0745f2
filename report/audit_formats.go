package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/fatih/color"

	"github.com/orunmila-dev/orunmila/reconcile"
)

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
	fmt.Fprintln(p, p.paint(v.Legend(), color.Faint))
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
			out.WriteString("\n" + v.Legend() + "\n\n")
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
	}{pageAssets(), auditView{a}})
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
