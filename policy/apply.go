package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/orunmila-dev/orunmila/reconcile"
)

// From the least to the most.
var (
	levels      = []reconcile.Level{reconcile.None, reconcile.Note, reconcile.Warning, reconcile.Error}
	confidences = []reconcile.Confidence{reconcile.Low, reconcile.Medium, reconcile.High}
)

func rank(level reconcile.Level) int { return slices.Index(levels, level) }

// Verdict is a result whose findings have their levels, worst first.
type Verdict struct {
	reconcile.Result
	// Policy says which policy was applied.
	Policy string
	// FailsOnLoss means that a lost record closes the gate.
	FailsOnLoss bool
}

// Count returns how many findings have a level.
func (v Verdict) Count(level reconcile.Level) (count int) {
	for _, f := range v.Findings {
		if f.Level == level {
			count++
		}
	}
	return count
}

// Fails reports whether the gate is closed.
func (v Verdict) Fails() bool {
	isLoss := func(spot reconcile.BlindSpot) bool { return spot.Reason == reconcile.LostRecord }
	return v.Count(reconcile.Error) > 0 || v.FailsOnLoss && slices.ContainsFunc(v.Coverage.BlindSpots, isLoss)
}

// Apply sets the level of every finding.
func (p Policy) Apply(result reconcile.Result) Verdict {
	findings := slices.Clone(result.Findings)
	counted := map[*rule][]*reconcile.Finding{}
	for i := range findings {
		f := &findings[i]
		if f.Level = reconcile.None; f.State != reconcile.Open || f.Outcome == reconcile.Verified {
			continue
		}
		applied := p.ruleFor(*f)
		f.Level = p.levelOf(*f, applied)
		setBy := "the " + p.preset + " preset"
		if applied != nil {
			setBy = fmt.Sprintf("%s, line %d", p.name, applied.line)
		}
		f.Reasoning = append(slices.Clip(f.Reasoning), fmt.Sprintf("level %s for %s confidence, set by %s", f.Level, f.Confidence, setBy))
		if p.Waivers.waive(f); f.Level == reconcile.Error {
			counted[applied] = append(counted[applied], f)
		}
	}
	for applied, errors := range counted {
		for _, f := range errors {
			if p.preset == presetAdvisory {
				f.Level, f.Reasoning = reconcile.Warning, append(f.Reasoning, "lowered to warning: nothing fails under the advisory preset")
			} else if len(errors) <= applied.allowance() {
				f.Level, f.Reasoning = reconcile.Warning, append(f.Reasoning, fmt.Sprintf("lowered to warning: that line allows %d", applied.max))
			}
		}
	}
	result.Findings = findings
	v := Verdict{Result: result, Policy: p.String(), FailsOnLoss: p.FailOnError}
	v.Sort()
	return v
}

// Sort puts the worst finding first.
func (v Verdict) Sort() {
	order := reconcile.Outcomes()
	slices.SortStableFunc(v.Findings, func(a, b reconcile.Finding) int {
		return cmp.Or(rank(b.Level)-rank(a.Level), slices.Index(order, a.Outcome)-slices.Index(order, b.Outcome))
	})
}

// ruleFor takes the last path rule that matches each of the finding's files, and of those the strictest.
func (p Policy) ruleFor(f reconcile.Finding) *rule {
	strictest := p.outcomes[f.Outcome]
	for i, path := range f.Paths {
		own := p.outcomes[f.Outcome]
		for _, candidate := range p.paths {
			matches := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, path) }
			if r := candidate.outcomes[f.Outcome]; r != nil && slices.ContainsFunc(candidate.patterns, matches) {
				own = r
			}
		}
		if i == 0 || cmp.Or(rank(p.levelOf(f, own))-rank(p.levelOf(f, strictest)), strictest.allowance()-own.allowance()) > 0 {
			strictest = own
		}
	}
	return strictest
}

// allowance is how many errors a rule lets through as warnings.
func (r *rule) allowance() int {
	if r == nil {
		return 0
	}
	return r.max
}

func (p Policy) levelOf(f reconcile.Finding, r *rule) reconcile.Level {
	usual := p.presetLevel(f.Outcome, f.Confidence)
	if r == nil || r.level == "" && r.minConfidence == "" {
		return usual
	}
	level, least := cmp.Or(r.level, p.presetLevel(f.Outcome, reconcile.High)), cmp.Or(r.minConfidence, reconcile.Medium)
	if r.minConfidence == "" && isRemark(f.Outcome) || slices.Index(confidences, f.Confidence) >= slices.Index(confidences, least) {
		return level
	}
	return levels[min(rank(usual), max(0, rank(level)-1))]
}

// isRemark reports whether an outcome accuses nobody, so that its confidence means little.
func isRemark(outcome reconcile.Outcome) bool {
	return outcome == reconcile.UntrackedWrite || outcome == reconcile.Unverifiable
}

func (p Policy) presetLevel(outcome reconcile.Outcome, confidence reconcile.Confidence) reconcile.Level {
	switch {
	case confidence == reconcile.Low || isRemark(outcome):
		return reconcile.Note
	case p.preset == presetStrict, confidence == reconcile.High && (outcome == reconcile.Phantom || outcome == reconcile.PhantomVerification):
		return reconcile.Error
	}
	return reconcile.Warning
}
