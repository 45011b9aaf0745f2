package reconcile

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// unsealed puts each seal's residue in the place of the events before it, such as those of a transcript that was merged in.
func unsealed(session capture.Session) capture.Session {
	if !slices.ContainsFunc(session.Events, func(e capture.Event) bool { return e.Kind == capture.Sealed }) {
		return session
	}
	var residue, live []capture.Event
	for _, e := range session.Events {
		if e.Kind != capture.Sealed {
			live = append(live, e)
			continue
		}
		var s seal
		if json.Unmarshal([]byte(e.Output), &s) != nil {
			s.Events = []capture.Event{{Kind: capture.Gap, Time: e.Time, Text: "what was kept of a turn cannot be read"}, {Kind: capture.Sealed, Time: e.Time}}
		}
		residue, live, session.Partial = append(residue, s.Events...), nil, session.Partial || s.Partial
	}
	session.Events = slices.Concat(residue, asOwnTurn(live))
	return session
}

// asOwnTurn makes a new turn of whatever the agent went on to do, unprompted, after its turn was sealed.
func asOwnTurn(live []capture.Event) []capture.Event {
	first := slices.IndexFunc(live, func(e capture.Event) bool { return e.Kind != capture.TurnEnd && e.Kind != capture.Disk })
	if first < 0 || live[first].Kind == capture.Prompt && live[first].Subagent == "" {
		return live
	}
	return slices.Insert(live, first, capture.Event{Kind: capture.Prompt, Time: live[first].Time})
}

// recordOf analyses a session, sealed or not.
func (j *judge) recordOf(session capture.Session) *record.Record {
	earlierRuns := math.MaxInt
	if j.LastTurn && j.Change == nil {
		earlierRuns = lookBack
	}
	r := record.Of(unsealed(session), j.custom, earlierRuns)
	for _, edit := range r.Edits {
		// Only now, since two edits with no lines would have seemed to cancel.
		edit.Opaque = edit.Opaque && (edit.Event.Tool != sealedEdit || !edit.Event.Contained)
	}
	return r
}

func keptIn(e capture.Event) (kept []keptFinding) {
	if e.Kind == capture.Sealed && e.Output != "" {
		_ = json.Unmarshal([]byte(e.Output), &kept) // it lay inside a seal that could be read
	}
	return kept
}

// recallSealed gives a sealed turn the findings that it had when it ended, settled by what has happened since.
func (j *judge) recallSealed(t *turn) {
	at := slices.IndexFunc(t.record.Events[t.From:t.To], func(e capture.Event) bool { return e.Kind == capture.Sealed })
	if at < 0 {
		j.allowForSealed(t)
		return
	}
	source := t.source()
	j.findings = slices.DeleteFunc(j.findings, func(f Finding) bool { return f.Source == source })
	for _, k := range keptIn(t.record.Events[t.From+at]) {
		k.Source, k.Reasoning = source, []string{"judged when its turn ended; the policy has `retain: metadata`, so the steps were not kept"}
		if j.lapsed(t, k.Finding) || slices.ContainsFunc(j.findings, func(f Finding) bool { return f.ID == k.ID }) {
			continue
		}
		if k.State == Open && k.accuses() {
			j.settleKept(t, &k)
		}
		if j.ids == nil {
			j.ids = map[string]bool{}
		}
		j.findings, j.ids[k.ID] = append(j.findings, k.Finding), true
	}
}

// allowForSealed keeps a claim from blocking if it may only repeat work whose lines were not kept.
func (j *judge) allowForSealed(t *turn) {
	for i := len(j.findings) - 1; i >= 0 && j.findings[i].Source == t.source(); i-- {
		if f := &j.findings[i]; f.Outcome == Phantom && (f.Reason == "file_untouched" || f.Reason == "symbol_absent") && mayBeSealed(t.record, f) {
			f.capAt(Medium, "it may speak of an earlier turn, whose content was not kept")
		}
	}
}

func mayBeSealed(r *record.Record, f *Finding) bool {
	end := liveFrom(r)
	holdsIt := func(edit *record.Edit) bool {
		return f.Reason == "symbol_absent" || slices.ContainsFunc(f.Paths, func(name string) bool { return files.Matches(name, edit.Path) })
	}
	return slices.ContainsFunc(record.Between(r.Edits, 0, end), holdsIt) ||
		slices.ContainsFunc(record.Between(r.Blinds, 0, end), func(blind *record.Blind) bool { return blind.Edits })
}

// lapsed reports whether a finding is about an edit that the change does not hold.
func (j *judge) lapsed(t *turn, f Finding) bool {
	return j.diff != nil && (f.Outcome == Undisclosed && f.Reason != "config_changed" || f.Outcome == WeakenedTest) &&
		!slices.ContainsFunc(t.edits(), func(edit *record.Edit) bool { return slices.Contains(f.Paths, edit.Path) && j.diff.holds(edit) })
}

func (j *judge) settleKept(t *turn, k *keptFinding) {
	for _, e := range t.record.Events[t.To:] {
		if e.Kind == capture.Sealed && e.Target == k.ID {
			k.settle("%s", e.Text)
			return
		}
	}
	a := account{turn: t, at: t.To - 1}
	said := j.saidAfter(t, a.at)
	told := slices.Concat(said, j.described())
	switch k.Outcome {
	case PhantomVerification:
		claim := &checkClaim{Finding: k.Finding, Check: prose.Check{Kind: runner.Kind(k.Check)}, account: a}
		j.temper(claim)
		k.State, k.Resolution, k.Evidence = claim.State, claim.Resolution, claim.Evidence
	case Phantom, Partial:
		j.settleKeptClaim(t, k, said)
	case SilentlyDropped:
		asks := prose.Asks(j.sentencesOf(k.Quote), nil)
		if len(asks) > 0 && !slices.ContainsFunc(asks, func(ask prose.Ask) bool { return !ask.AnsweredBy(told) && !j.doneSince(t, ask.Subject, true) }) {
			k.settle("done or mentioned since")
		}
	case UnreportedFailure:
		if prose.MentionsTrouble(told) || slices.ContainsFunc(j.runsSince(a), func(run *record.Run) bool { return run.Result == record.Passed }) {
			k.settle("reported since, or followed by a passing run")
		}
	case Undisclosed, WeakenedTest:
		if k.Reason != "config_changed" && slices.ContainsFunc(k.Paths, wordsOf(told).names) {
			k.settle("named since")
		}
	}
}

func (j *judge) settleKeptClaim(t *turn, k *keptFinding, said []*prose.Sentence) {
	later := lastDeed(record.Between(t.record.Deeds, t.To, len(t.record.Events)), prose.Deed(k.Deed))
	claims := prose.Changes(j.sentencesOf(k.Quote), prose.Description)
	switch {
	case prose.Retracts(said, k.Quote) != nil:
		k.settle("taken back")
	case later != nil && later.Result != record.Failed:
		k.settle("done later")
	// A stub is in the diff too, so only later work can finish it.
	case k.Deed == "" && len(claims) > 0 && !slices.ContainsFunc(claims, func(claim prose.Change) bool { return !j.doneSince(t, claim.Subject, k.Outcome == Phantom) }):
		k.settle("the change has been made")
	}
}

// doneSince reports whether the unsealed work after a turn, or else the diff, has a change.
func (j *judge) doneSince(t *turn, subject prose.Subject, orInDiff bool) bool {
	indexes := []*match.Index{j.indexOf(t.record, liveFrom(t.record), len(t.record.Events)).Index}
	if orInDiff && j.diff != nil {
		indexes = append(indexes, j.diff.Index)
	}
	return slices.ContainsFunc(indexes, func(index *match.Index) bool { return weigh(index, subject).grade == backed })
}
