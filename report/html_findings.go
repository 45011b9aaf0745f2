package report

import (
	"cmp"
	"fmt"
	"html/template"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// verdictView is the top of the page.
type verdictView struct {
	Tone, Word, Counts string
	// Remark explains a verdict that rests on little.
	Remark                string
	Empty                 bool
	Shares                []share
	First                 []findingView
	Basis, Policy         string
	BlindSpots, MoreBlind []reconcile.BlindSpot
}

// share is one outcome's part of the findings. From and Width are percentages.
type share struct {
	Outcome     reconcile.Outcome
	Count       int
	FirstID     string
	From, Width float64
}

func verdictOf(v policy.Verdict) verdictView {
	const mostFirst, mostBlind = 3, 3
	view := verdictView{Tone: "green", Word: verdictWord(v), Counts: counts(v), Shares: sharesOf(v.Findings), Basis: basis(v.Coverage), Policy: v.Policy}
	switch {
	case v.Fails():
		view.Tone = "red"
	case v.Count(reconcile.Warning) > 0:
		view.Tone, view.Word = "amber", "Passed, with warnings"
	case len(v.Findings)+len(v.Turns)+len(v.Files)+len(v.Coverage.Descriptions) == 0:
		view.Tone, view.Word, view.Remark, view.Empty = "plain", "Nothing to judge", "This session is empty: it holds no prompt, no message and no change.", true
		if v.Coverage.Change != "" {
			view.Remark = "The change is empty, and no agent session bears on it."
		}
	case countVerified(v) == 0:
		view.Tone, view.Remark = "plain", "Nothing was contradicted, but no claim was verified either."
	}
	for _, f := range v.Findings[:min(len(v.Findings), mostFirst)] {
		if f.Level == reconcile.Error || f.Level == reconcile.Warning {
			view.First = append(view.First, findingView{Finding: f})
		}
	}
	spots := v.Coverage.BlindSpots
	view.BlindSpots, view.MoreBlind = spots[:min(len(spots), mostBlind)], spots[min(len(spots), mostBlind):]
	return view
}

func sharesOf(findings []reconcile.Finding) (shares []share) {
	byOutcome, total := map[reconcile.Outcome]share{}, 0
	for _, f := range findings {
		if s := byOutcome[f.Outcome]; f.State != reconcile.Settled {
			byOutcome[f.Outcome] = share{Outcome: f.Outcome, Count: s.Count + 1, FirstID: cmp.Or(s.FirstID, f.ID)}
			total++
		}
	}
	from := 0.0
	for _, outcome := range reconcile.Outcomes() {
		if s, ok := byOutcome[outcome]; ok {
			s.From, s.Width = from, 100*float64(s.Count)/float64(total)
			shares, from = append(shares, s), from+s.Width
		}
	}
	return shares
}

type findingView struct {
	reconcile.Finding
	Exhibits []exhibit
	// Bare means that its evidence did not fit in the page.
	Bare bool
}

func (f findingView) Standing() string { return standing(f.Finding) }

func (f findingView) Tone() string {
	if f.State == reconcile.Settled {
		return "plain"
	}
	return toneOf(f.Outcome)
}

// Label names the outcome, and owns up to a guess.
func (f findingView) Label() string {
	switch {
	case f.State == reconcile.Settled:
		return "Settled"
	case f.State == reconcile.Acknowledged:
		return outcomeName(f.Outcome) + ", accepted"
	case f.Confidence == reconcile.Low && badness(f.Outcome) > badness(reconcile.UntrackedWrite):
		return outcomeName(f.Outcome) + ", perhaps"
	}
	return outcomeName(f.Outcome)
}

// Gist is the finding in a line.
func (f findingView) Gist() string {
	if f.Quote == "" {
		return capitalized(f.Summary)
	}
	gist := "“" + shortenedTo(f.Quote, 160) + "”"
	if f.Outcome == reconcile.Phantom || f.Outcome == reconcile.PhantomVerification || f.Outcome == reconcile.Partial {
		gist += " but " + shortenedTo(f.Summary, 100)
	}
	return gist
}

func (f findingView) TurnAnchor() string { return turnAnchor(f.Source) }

// exhibit is one piece of evidence.
type exhibit struct {
	Label, Title, Result string
	Failed               bool
	Diff                 template.HTML
}

// findingViews gives evidence its room worst first.
func findingViews(findings []reconcile.Finding) (raised, quiet []findingView, title string) {
	var folded []reconcile.Finding
	room := evidenceRoom
	for _, f := range findings {
		view := findingView{Finding: f}
		for _, e := range f.Evidence {
			// What a run printed is the heart of a finding, and short.
			if room <= 0 && (!needsAttention(f) || e.Kind == "hunk") {
				view.Bare = true
				continue
			}
			const markup = 150
			shown := exhibitOf(e)
			view.Exhibits, room = append(view.Exhibits, shown), room-markup-len(shown.Title)-len(shown.Result)-len(shown.Diff)
		}
		if room <= 0 || !needsAttention(f) {
			view.Reasoning = nil
		}
		room -= len(strings.Join(view.Reasoning, "<li></li>"))
		if needsAttention(f) {
			raised = append(raised, view)
		} else {
			quiet, folded = append(quiet, view), append(folded, f)
		}
	}
	return raised, quiet, quietTitle(folded)
}

func exhibitOf(e reconcile.Evidence) exhibit {
	shown := exhibit{Label: e.Kind, Title: e.Command, Result: cmp.Or(e.Output, strings.ReplaceAll(e.Result, "_", " ")), Failed: e.Result == "failed"}
	switch {
	case e.Kind == "hunk":
		return exhibit{Label: e.Result, Title: e.Path, Diff: diffLines(e.OldLine, e.Line, e.Lines)}
	case e.Kind == "model":
		shown.Label = "a model's judgement"
	case e.Subagent != "":
		shown.Label = "subagent's " + e.Kind
	}
	return shown
}

// diffLines numbers a hunk's lines, if its start is known. A template would be too slow for so many.
func diffLines(oldLine, newLine int, lines []string) template.HTML {
	const longestLine = 500
	var out strings.Builder
	numbered := oldLine > 0 || newLine > 0
	for _, line := range lines {
		element, number := "span", newLine
		switch {
		case strings.HasPrefix(line, "+"):
			element, newLine = "ins", newLine+1
		case strings.HasPrefix(line, "-"):
			element, number, oldLine = "del", oldLine, oldLine+1
		default:
			oldLine, newLine = oldLine+1, newLine+1
		}
		label := ""
		if numbered {
			label = strconv.Itoa(number)
		}
		fmt.Fprintf(&out, "<%s><i>%s</i>%s</%[1]s>", element, label, template.HTMLEscapeString(visible(shortenedTo(line, longestLine))))
	}
	return template.HTML(out.String())
}
