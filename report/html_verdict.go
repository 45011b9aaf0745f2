package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// verdictView is the top of the page.
type verdictView struct {
	Tone, Word, Counts string
	// Subject names the repository and the date.
	Subject string
	// Remark explains a verdict that rests on little.
	Remark                string
	Empty                 bool
	Facts                 []fact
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
	decided := v // an unverifiable claim is no note to act on
	decided.Findings = slices.DeleteFunc(slices.Clone(v.Findings), isUndecided)
	view := verdictView{Tone: "green", Word: verdictWord(v), Counts: counts(decided), Subject: subjectOf(v), Shares: sharesOf(v.Findings),
		Basis: basis(v.Coverage), Policy: v.Policy, Facts: factLines(v.Facts)}
	switch {
	case v.Fails():
		view.Tone = "red"
	case v.Count(reconcile.Warning) > 0:
		view.Tone, view.Word = "amber", "Passed, with warnings"
	case len(v.Findings)+len(v.Turns)+len(v.Files)+len(v.Coverage.Descriptions) == 0:
		view.Tone, view.Word, view.Empty = "plain", "Nothing to judge", true
		view.Remark = "This session is empty: it holds no prompt, no message and no change."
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

// subjectOf reads "shop · 3 May 2026 to 5 May 2026". Where no turn has a date, it gives the day of the check.
func subjectOf(v policy.Verdict) string {
	const day = "2 January 2006"
	date := "checked on " + time.Now().Format(day)
	if dated := slices.DeleteFunc(slices.Clone(v.Turns), func(t reconcile.Turn) bool { return t.Time.IsZero() }); len(dated) > 0 {
		date = strings.Join(slices.Compact([]string{dated[0].Time.Format(day), dated[len(dated)-1].Time.Format(day)}), " to ")
	}
	if v.Repository == "" {
		return capitalized(date)
	}
	return v.Repository + " · " + date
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
