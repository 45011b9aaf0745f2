package rule

import (
	"slices"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
)

// undelivered returns the kinds of action that a turn only failed at, or only previewed. A claim of one is then read in any voice.
func undelivered(a *Account) []claim.Kind {
	return filter([]claim.Kind{claim.Push, claim.Deploy, claim.Migrate, claim.Release}, func(kind claim.Kind) bool {
		tries := actionsOf(a.turn.Record, kind, a.turn.From, a.at)
		worked := slices.ContainsFunc(tries, func(try *evidence.Action) bool { return try.Result == evidence.Passed })
		return len(tries) > 0 && last(tries).Result == evidence.Failed && (!worked || last(tries).Confirms()) ||
			onlyPreview(a, kind) != nil
	})
}

// onlyPreview returns the plan or dry run that is all that a turn did to deliver its own edits.
func onlyPreview(a *Account, kind claim.Kind) *evidence.Action {
	t := a.turn
	if len(actionsOf(t.Record, kind, t.From, a.at)) > 0 || len(t.Work()) == 0 {
		return nil
	}
	return last(filter(evidence.Between(t.Record.Previews, t.From, a.at), func(preview *evidence.Action) bool {
		return claim.Kind(preview.Kind) == kind
	}))
}
