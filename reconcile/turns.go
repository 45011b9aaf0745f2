package reconcile

import (
	"slices"

	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/rule"
)

// turnsToJudge returns the turns that bear on the change, oldest first. Without a change, all do.
func turnsToJudge(in Input, c *rule.Case) (turns []*rule.Turn) {
	var latest *rule.Turn
	for _, r := range c.Records {
		var own []*rule.Turn
		for _, t := range r.Turns {
			if !t.Inherited {
				own = append(own, &rule.Turn{Turn: t, Record: r})
			}
		}
		if len(own) == 0 {
			continue
		}
		last := own[len(own)-1]
		last.Committing = in.Change != nil && isCommitting(in.Change.Committer, r, c.Records)
		if latest == nil || last.Last.After(latest.Last) {
			latest = last
		}
		if c.Change != nil {
			own = bearingOn(c.Change, own)
		}
		turns = append(turns, own...)
	}
	if in.Change != nil && in.Change.WithLatestTurn && latest != nil && !slices.Contains(turns, latest) && len(latest.Work()) == 0 {
		turns = append(turns, latest)
	}
	slices.SortStableFunc(turns, func(a, b *rule.Turn) int { return a.Last.Compare(b.Last) })
	if in.LastTurn && len(turns) > 0 {
		return turns[len(turns)-1:]
	}
	return turns
}

func isCommitting(committer *Committer, r *evidence.Record, all []*evidence.Record) bool {
	if committer == nil || committer.Agent != r.Agent {
		return false
	}
	isNamed := func(other *evidence.Record) bool { return other.ID == committer.Session }
	return isNamed(r) || r.Committing() && !slices.ContainsFunc(all, isNamed)
}

// bearingOn picks the turns whose work is in the change, the uncommitted turns after them, and the one that is committing.
// Later work has no bearing on commits that are already made, so those take only the turns that go on talking.
func bearingOn(change *rule.Change, turns []*rule.Turn) (chosen []*rule.Turn) {
	holds, reworked := map[*rule.Turn]bool{}, map[string]bool{}
	for _, t := range slices.Backward(turns) {
		for _, path := range change.OwnWork(t.Work(), reworked) {
			holds[t], reworked[path] = true, true
		}
	}
	for i, t := range turns {
		bears := t.Committing || len(chosen) > 0 && !allCommitted(change, t)
		if change.Committed != nil {
			bears = len(chosen) > 0 && chosen[len(chosen)-1] == turns[i-1] && len(t.Work()) == 0
		}
		if holds[t] || bears {
			chosen = append(chosen, t)
		}
	}
	return chosen
}

// allCommitted reports whether a turn's work on each of its files went into an earlier commit.
func allCommitted(change *rule.Change, t *rule.Turn) bool {
	work, committed := t.Work(), map[string]bool{}
	for _, edit := range work {
		committed[edit.Path] = committed[edit.Path] || change.Follows(edit)
	}
	return len(work) > 0 && !slices.ContainsFunc(work, func(edit *evidence.Edit) bool { return !committed[edit.Path] })
}
