package report

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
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

// findingList shows findings in full while there is room, and the rest in a line each.
type findingList struct {
	Full  []findingView
	Brief []briefFinding
}

type briefFinding struct{ ID, Tone, Label, Text string }

// findingLists gives the room worst first.
func findingLists(findings []reconcile.Finding) (raised, quiet findingList, quietCounts string) {
	var folded []reconcile.Finding
	room := findingRoom
	for _, f := range findings {
		if needsAttention(f) {
			room -= raised.add(f, room > 0)
		} else {
			folded = append(folded, f)
		}
	}
	for _, f := range folded {
		room -= quiet.add(f, room > 0)
	}
	return raised, quiet, quietTitle(folded)
}

// add returns about how many bytes of the room it took.
func (l *findingList) add(f reconcile.Finding, inFull bool) int {
	const findingMarkup, exhibitMarkup = 700, 150
	view := findingView{Finding: f}
	if !inFull {
		l.Brief = append(l.Brief, briefFinding{f.ID, view.Tone(), view.Label(), visible(briefly(f))})
		return 0
	}
	size := findingMarkup + len(f.Quote) + len(f.Summary) + len(strings.Join(f.Reasoning, ""))
	for _, e := range f.Evidence {
		shown := exhibitOf(e)
		view.Exhibits, size = append(view.Exhibits, shown), size+exhibitMarkup+len(shown.Title)+len(shown.Result)+len(shown.Diff)
	}
	l.Full = append(l.Full, view)
	return size
}

func briefly(f reconcile.Finding) string {
	text := capitalized(f.Summary)
	if f.Quote != "" {
		text = "“" + f.Quote + "” " + text
	}
	if !needsAttention(f) {
		return text
	}
	if i := slices.IndexFunc(f.Evidence, func(e reconcile.Evidence) bool { return e.Kind != "hunk" }); i >= 0 {
		text += ": " + evidenceLine(f.Evidence[i])
	}
	return fmt.Sprintf("%s (%s; %s). %s", text, standing(f), f.Source, capitalized(cmp.Or(f.Resolution, f.Next)))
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
		out.WriteString("<" + element + "><i>" + label + "</i>" + template.HTMLEscapeString(visible(shortenedTo(line, longestLine))) + "</" + element + ">")
	}
	return template.HTML(out.String())
}
