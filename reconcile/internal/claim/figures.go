package claim

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/split"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// Figure is a percentage, a time or a rate that is given as a result.
type Figure struct {
	Text string
	// Value is as written, and Step is what its last digit stands for. Unit is in seconds, or 0 if it is no time.
	Value, Step, Unit float64
	// Ratio means that it compares two results, as "3x" does.
	Ratio bool
}

var (
	percentage = lazy.Regexp(`(\d+(?:\.(\d+))?) ?(%)`)
	timeOrRate = lazy.Regexp(`\b(\d[\d,]*(?:\.(\d+))?) ?((?:[nµμum]?s|secs?|(?:milli|micro|nano)?seconds|rps|(?:req|requests|ops)/s\w*|` +
		`x)\b|×|% faster)`)
	// These stand beside a figure that is an aim, a difference or the result before the change.
	beforeOther = lazy.Regexp(`(?i)(\b(from|was|were|by|sav\w+|above|over|below|under|least|vs\.?|than|(target|threshold|floor|gate|` +
		`minimum|goal|limit|budget|` +
		`timeout|requires?|required|baseline)( \w+){0,2})|[+≥>≤<±-])[\s:=~*(` + "`" + `]*(the |about |your )?$`)
	afterOther = lazy.Regexp(`(?i)^(/\w+)?[\s*` + "`" + `]*(\+|→|->|` +
		`(\w+ ){0,3}(required|enforced|target|threshold|floor|gate|minimum|goal|limit|budget|timeout|requirement|bar|before)\b)`)
)

func (s *Sentence) mayGiveFigure(kind Kind) bool {
	if kind == Coverage {
		return strings.Contains(s.Text, "%")
	}
	return strings.ContainsAny(s.Text, "0123456789") && timeOrRate().MatchString(s.Text)
}

// figures returns the results that a sentence gives.
func (s *Sentence) figures(kind Kind) (all []Figure) {
	pattern := percentage()
	if kind == Timing {
		pattern = timeOrRate()
	}
	for _, at := range pattern.FindAllStringSubmatchIndex(s.Text, -1) {
		before, after := s.Text[:at[0]], s.Text[at[1]:]
		if beforeOther().MatchString(before) || afterOther().MatchString(after) || hearsay().MatchString(strings.ToLower(before)) {
			continue
		}
		value, _ := strconv.ParseFloat(strings.ReplaceAll(s.Text[at[2]:at[3]], ",", ""), 64)
		unit := s.Text[at[6]:at[7]]
		isRatio := unit == "x" || unit == "×" || unit == "% faster"
		all = append(all, Figure{s.Text[at[0]:at[1]], value, math.Pow10(at[4] - at[5]), terms.Seconds(unit), isRatio})
	}
	return all
}

// Corrects reports whether a text gives another figure in place of a claim's, or takes that one back.
func (r *Reading) Corrects(said Claim) bool {
	isOther := func(later Claim) bool { return !slices.Equal(later.Figures, said.Figures) }
	return slices.ContainsFunc(r.Stated(said.Kind), isOther) || slices.ContainsFunc(r.Sentences, func(s *Sentence) bool {
		return (s.Retracts() || s.hasClass(s.whole(), split.Negation)) && measuring().MatchString(s.Text)
	})
}

var measuring = lazy.Regexp(`(?i)coverage|bench|measur|timing|figure|numbers`)

// IsOfNewCode reports whether a figure is said to be of the changed lines, or of something that the claim names.
func (c Claim) IsOfNewCode() bool {
	return len(c.Names) > 0 || c.Sentence.has(c.Sentence.whole(), "new", "patch", "changed", "diff", "added")
}
