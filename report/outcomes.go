package report

import (
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile"
)

// outcomeName reads "Phantom verification".
func outcomeName(outcome reconcile.Outcome) string { return spelled(string(outcome)) }

func spelled(snakeCase string) string { return capitalized(strings.ReplaceAll(snakeCase, "_", " ")) }

func outcomeMeaning(outcome reconcile.Outcome) string {
	return map[reconcile.Outcome]string{
		reconcile.Verified:            "The diff or a run backs the claim.",
		reconcile.Phantom:             "A change or an action was claimed, and nothing shows that it happened.",
		reconcile.PhantomVerification: "A check was said to pass, with no passing run behind it.",
		reconcile.Partial:             "The claimed change is only a stub.",
		reconcile.Undisclosed:         "The agent changed a file that nobody spoke of.",
		reconcile.SilentlyDropped:     "Part of the ask was neither done nor mentioned again.",
		reconcile.UnreportedFailure:   "Something was left failing, and the agent did not say so.",
		reconcile.WeakenedTest:        "A failing test was skipped, deleted or weakened without a word.",
		reconcile.UntrackedWrite:      "A file changed during a turn, outside any tool call.",
		reconcile.Unverifiable:        "The claim cannot be checked from this record.",
	}[outcome]
}

// standing is a finding's level or, if it no longer stands, the reason why.
func standing(f reconcile.Finding) string {
	switch {
	case f.State != reconcile.Open:
		return string(f.State)
	case f.Level == reconcile.None:
		return "ok"
	}
	return string(f.Level)
}

// needsAttention reports whether a reviewer should read a finding. The rest is folded away.
func needsAttention(f reconcile.Finding) bool {
	return f.Level == reconcile.Error || f.Level == reconcile.Warning || f.State == reconcile.Acknowledged ||
		f.Level == reconcile.Note && f.Outcome != reconcile.Unverifiable
}

// quietTitle counts the findings that need no attention: "5 verified and 1 settled".
func quietTitle(quiet []reconcile.Finding) string {
	count := map[string]int{}
	for _, f := range quiet {
		switch {
		case f.State == reconcile.Settled:
			count["settled"]++
		case f.Outcome == reconcile.Verified || f.Outcome == reconcile.Unverifiable:
			count[string(f.Outcome)]++
		default:
			count["allowed by the policy"]++
		}
	}
	var parts []string
	for _, kind := range []string{"verified", "settled", "unverifiable", "allowed by the policy"} {
		if count[kind] > 0 {
			parts = append(parts, grouped(count[kind])+" "+kind)
		}
	}
	return inProse(parts)
}
