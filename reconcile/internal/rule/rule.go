// Package rule holds the rules that turn claims and evidence into findings.
//
// A rule only reads its case, and knows no other rule, so they can run in any order.
package rule

import (
	"fmt"
	"slices"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
)

// Rule looks for one kind of finding.
type Rule struct {
	Name, Doc string
	Run       func(*Case) []*Verdict
}

// All returns every rule, in the order in which the findings of a turn are shown.
func All() []Rule {
	return []Rule{
		changes, leftovers, checks, predates, figures, actions, undisclosed, undescribed, dropped, unreported, bypassed, weakened,
		untracked, sealed, required, staged, settings,
	}
}

// Verdict is a finding that has no id yet.
type Verdict struct {
	finding.Finding
	// About is what its id is made from, so that the id outlives a change of outcome.
	About []string
	// Claim is the claim or the ask that it answers, if there is one.
	Claim *claim.Claim
	// Topic is the kind of check or action that could settle it.
	Topic claim.Kind
	// BlindSpots are those that mattered to it.
	BlindSpots []finding.BlindSpot
}

func (v *Verdict) because(format string, args ...any) {
	v.Reasoning = append(v.Reasoning, fmt.Sprintf(format, args...))
}

func (v *Verdict) accuse(outcome finding.Outcome, reason finding.Reason, confidence finding.Confidence, format string, args ...any) {
	v.Outcome, v.Reason, v.Confidence, v.Summary = outcome, reason, confidence, fmt.Sprintf(format, args...)
}

func (v *Verdict) verify(reason finding.Reason, format string, args ...any) {
	v.Outcome, v.Reason, v.Confidence, v.Summary = finding.Verified, reason, finding.High, fmt.Sprintf(format, args...)
	v.Next, v.Hints = "", nil
}

func (v *Verdict) leaveUndecided(reason finding.Reason, format string, args ...any) {
	v.Outcome, v.Reason, v.Confidence, v.Summary = finding.Unverifiable, reason, finding.Low, fmt.Sprintf(format, args...)
	v.Next, v.Hints = "", nil
}

// capAt lowers a high confidence to medium, or any to low.
func (v *Verdict) capAt(most finding.Confidence, why string) {
	if v.Confidence != most && v.Confidence != finding.Low {
		v.Confidence = most
		v.because("confidence is %s: %s", most, why)
	}
}

// isDoubted reports whether something already keeps an accusation from blocking. A second doubt then makes it a note.
func (v *Verdict) isDoubted() bool {
	return v.Confidence != finding.High || v.Claim.Certainty != claim.Sure
}

func (v *Verdict) settle(format string, args ...any) {
	v.State, v.Resolution = finding.Settled, fmt.Sprintf(format, args...)
}

// doubt is a reason why something that the record lacks may still have happened.
type doubt struct {
	reason   finding.Reason
	detail   string
	evidence []finding.Evidence
}

var begunLate = &doubt{reason: finding.BegunLate, detail: "the record begins after the work did"}

// note names a doubt in the verdict's evidence and in the result's coverage.
func (v *Verdict) note(d *doubt) {
	v.BlindSpots = append(v.BlindSpots, finding.BlindSpot{Reason: d.reason, Detail: finding.Excerpt(d.detail), Source: v.Source})
	v.Evidence = slices.Concat(v.Evidence, d.evidence)
	v.because("the evidence may be hidden (%s: %s)", d.reason, finding.Excerpt(d.detail))
}
