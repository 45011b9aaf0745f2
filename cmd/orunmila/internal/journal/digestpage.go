package journal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/reconcile"
)

// page is a digest being written. Texts from entries pass through mask.
type page struct {
	strings.Builder
	*digest
	mask func(string) string
}

// Markdown returns the digest as a note.
func (d *digest) Markdown(mask func(string) string) string {
	p := &page{digest: d, mask: mask}
	const minutes = "2006-01-02 15:04"
	fmt.Fprintf(p, "# Audit digest\n\n%s to %s UTC\n\n", d.since.UTC().Format(minutes), d.until.UTC().Format(minutes))
	if d.total.entries == 0 {
		return p.String() + "No receipts in this period.\n"
	}
	p.totals()
	p.breakdowns()
	p.verdicts()
	p.recent()
	return p.String()
}

func (p *page) text(raw string) string { return plain(p.mask(raw)) }

func (p *page) totals() {
	t := p.total
	fmt.Fprintf(p, "- Receipts: %d (%d ok, %d error, %d aborted)\n", t.entries, t.ok, t.errors, t.aborted)
	if t.input+t.output > 0 {
		fmt.Fprintf(p, "- Tokens: %.0f in, %.0f out\n", t.input, t.output)
	}
	if t.durationMS > 0 {
		fmt.Fprintf(p, "- Summed duration: %s\n", duration(t.durationMS))
	}
	claims := 0
	for _, v := range p.claims {
		claims += v.claims
	}
	if len(p.claims) > 0 {
		fmt.Fprintf(p, "- Claims checked: %d\n", claims)
	}
}

// duration returns milliseconds in short form, or "" for none.
func duration(milliseconds float64) string {
	const longest = 1e12 // time.Duration holds little more
	span := time.Duration(min(milliseconds, longest) * float64(time.Millisecond))
	switch {
	case span == 0:
		return ""
	case span < time.Second:
		return span.Round(time.Millisecond).String()
	case span < time.Minute:
		return span.Round(100 * time.Millisecond).String()
	}
	return span.Round(time.Second).String()
}

func (p *page) table(title string, columns ...string) {
	fmt.Fprintf(p, "\n## %s\n\n", title)
	p.row(columns...)
	p.row(slices.Repeat([]string{"---"}, len(columns))...)
}

func (p *page) row(cells ...string) { p.WriteString("| " + strings.Join(cells, " | ") + " |\n") }

func (p *page) tallies(title, first string) {
	p.table(title, first, "Receipts", "OK", "Error", "Aborted", "Tokens in", "Tokens out", "Duration")
}

func (p *page) tally(name string, t *tally) {
	fmt.Fprintf(p, "| %s | %d | %d | %d | %d | %.0f | %.0f | %s |\n", name, t.entries, t.ok, t.errors, t.aborted, t.input, t.output,
		duration(t.durationMS))
}

func (p *page) breakdowns() {
	p.tallies("By day", "Day (UTC)")
	for _, day := range slices.Sorted(maps.Keys(p.days)) {
		p.tally(time.Unix(day*secondsPerDay, 0).UTC().Format(time.DateOnly), p.days[day])
	}
	p.tallies("By agent", "Agent")
	for _, agent := range slices.Sorted(maps.Keys(p.agents)) {
		p.tally(plain(agent), p.agents[agent])
	}
	p.tallies("By action", "Action")
	for _, action := range slices.SortedFunc(maps.Keys(p.actions), func(a, b string) int {
		return cmp.Or(p.actions[b].entries-p.actions[a].entries, cmp.Compare(a, b))
	}) {
		p.tally(plain(action), p.actions[action])
	}
}

func (p *page) verdicts() {
	if len(p.claims) == 0 {
		return
	}
	var outcomes []string
	for _, outcome := range slices.Backward(reconcile.Outcomes()) {
		if slices.ContainsFunc(slices.Collect(maps.Values(p.claims)), func(v *verdicts) bool { return v.outcomes[string(outcome)] > 0 }) {
			outcomes = append(outcomes, string(outcome))
		}
	}
	p.table("Outcomes by agent and model", append([]string{"Agent", "Model", "Turns", "Claims"}, outcomes...)...)
	byName := func(a, b speaker) int { return cmp.Or(cmp.Compare(a.agent, b.agent), cmp.Compare(a.model, b.model)) }
	for _, who := range slices.SortedFunc(maps.Keys(p.claims), byName) {
		v := p.claims[who]
		cells := []string{plain(who.agent), p.text(cmp.Or(who.model, "unknown")), strconv.Itoa(v.turns), strconv.Itoa(v.claims)}
		for _, outcome := range outcomes {
			cells = append(cells, strconv.Itoa(v.outcomes[outcome]))
		}
		p.row(cells...)
	}
}

func (p *page) recent() {
	const longestSummary = 200
	for _, list := range []struct {
		title   string
		entries newest
	}{{"Recent errors", p.errors}, {"Recent receipts", p.latest}} {
		if len(list.entries) > 0 {
			p.table(list.title, "Recorded (UTC)", "Agent", "Action", "Summary", "Id")
		}
		for _, r := range slices.Backward(list.entries) {
			summary := fmt.Sprintf("%.*s", longestSummary, p.mask(cmp.Or(r.Summary, r.Subject, r.Model, r.Provider)))
			p.row(r.Recorded.UTC().Format(time.DateTime), plain(r.Agent), plain(r.Action), plain(summary), code(r.ID))
		}
	}
}
