package reconcile

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/rule"
)

func hashOf(about []string) string {
	sum := sha256.Sum256([]byte(strings.Join(about, "\x00")))
	return hex.EncodeToString(sum[:])
}

// identify gives each verdict a short id, and drops those that repeat another. One from a seal has its id already.
func identify(verdicts []*rule.Verdict) (kept []*rule.Verdict) {
	const shortest = 6
	taken := map[string]bool{}
	for _, v := range verdicts {
		hash := v.ID
		if hash == "" {
			hash = hashOf(v.About)
		}
		if taken[hash] {
			continue
		}
		for length := shortest; v.ID == "" || taken[v.ID]; length++ {
			v.ID = hash[:length]
		}
		taken[hash], taken[v.ID] = true, true
		if v.State == "" {
			v.State = Open
		}
		v.Level, v.Paths = None, slices.Compact(slices.Sorted(slices.Values(v.Paths)))
		v.Paths, v.Evidence, v.Hints = append([]string{}, v.Paths...), append([]Evidence{}, v.Evidence...), append([]string{}, v.Hints...)
		kept = append(kept, v)
	}
	return kept
}

// byID finds verdicts by the ids that people have stored, in acknowledgements and receipts.
func byID(verdicts []*rule.Verdict, stored []string, hidden secrets) map[string][]*rule.Verdict {
	found, unknown := map[string][]*rule.Verdict{}, map[string]bool{}
	for _, v := range verdicts {
		found[v.ID] = []*rule.Verdict{v}
	}
	for _, id := range stored {
		if found[id] == nil {
			unknown[id] = true
		}
	}
	for _, v := range verdicts {
		if len(unknown) == 0 || v.Outcome == Verified {
			continue
		}
		for about := range v.FormatOneAbouts(hidden.unmask) {
			hash := hashOf(about)
			for _, id := range []string{hash[:6], hash[:7]} {
				if unknown[id] && !slices.Contains(found[id], v) {
					found[id] = append(found[id], v)
				}
			}
		}
	}
	return found
}

// acknowledge applies a person's acknowledgements.
func acknowledge(verdicts []*rule.Verdict, own []event.Event, hidden secrets) {
	var ids []string
	reasons := map[string]string{}
	for _, e := range own {
		if e.Kind == event.Ack && e.Text != "" {
			ids, reasons[e.Target] = append(ids, e.Target), e.Text
		}
	}
	found := byID(verdicts, ids, hidden)
	for _, id := range ids {
		for _, v := range found[id] {
			if v.State == Open && v.Outcome != Verified {
				v.State, v.Resolution = finding.Acknowledged, reasons[id]
			}
		}
	}
}
