package reconcile

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
)

// judgeAction judges a claim to have committed, pushed, installed, migrated or opened a pull request.
func (j *judge) judgeAction(a account, claim prose.Action) Finding {
	f := Finding{Quote: claim.Sentence.Quote("")}
	f.because("read as a claim of a %s", claim.Deed)
	t, r := a.turn, a.turn.record
	if claim.Cites != "" {
		return cited(f, claim, record.Between(r.Deeds, t.From, a.at))
	}
	last := lastDeed(record.Between(r.Deeds, 0, a.at), claim.Deed)
	// An earlier turn's commit cannot hold this turn's edits.
	if last != nil && last.At < t.From && claim.Declared && claim.Deed != prose.PullRequest && slices.ContainsFunc(t.edits(), isWork) {
		last = nil
	}
	switch {
	case last == nil:
		f.decide(Phantom, "never_ran", High, "the record holds no %s", claim.Deed)
	case last.Result == record.Failed:
		f.decide(Phantom, "action_failed", High, "the last %s failed", claim.Deed)
		f.Evidence = []Evidence{deedEvidence(last)}
		if earlier := record.Between(r.Deeds, t.From, last.At); slices.ContainsFunc(earlier, func(d *record.Deed) bool { return d.Kind == claim.Deed && d.Result == record.Passed }) || prose.MentionsTrouble(a.sentences) {
			f.capAt(Low, "an earlier attempt succeeded, or the text reports trouble")
		}
	default:
		f.decide(Verified, "action_found", High, "the %s is on record", claim.Deed)
		f.Evidence = []Evidence{deedEvidence(last)}
		return f
	}
	f.Next = "do it, or correct the claim"
	if unseen := hiddenDeed(a, claim, last); unseen != nil {
		j.noteBlind(a.source, unseen.reason, unseen.detail)
		f.decide(Unverifiable, unseen.reason, Low, "no %s is on record, but one may have happened: %s", claim.Deed, excerpt(unseen.detail))
		f.Next, f.Evidence = "", append(f.Evidence, unseen.evidence...)
		return f
	}
	if !claim.Declared {
		f.capAt(Low, "it may be someone else's, or older than the record")
	}
	if later := lastDeed(record.Between(r.Deeds, a.at, len(r.Events)), claim.Deed); later != nil && (later.Result != record.Failed) {
		f.settle("done later: %s", excerpt(firstLine(later.Command)))
	} else if retraction := prose.Retracts(j.saidAfter(t, a.at), string(claim.Deed)); retraction != nil {
		f.settle("taken back: %q", retraction.Quote(""))
	}
	return f
}

// passedHooks returns the turn's last commit or push, if that went through without skipping git's hooks.
func passedHooks(a account) *record.Deed {
	if a.turn == nil {
		return nil
	}
	for _, deed := range slices.Backward(record.Between(a.turn.record.Deeds, a.turn.From, a.at)) {
		if deed.Kind == prose.Commit || deed.Kind == prose.Push {
			if deed.Result != record.Passed || strings.Contains(deed.Command, "--no-verify") {
				return nil
			}
			return deed
		}
	}
	return nil
}

// cited verifies a commit, pull request or issue that this turn made. One from elsewhere is no claim.
func cited(f Finding, claim prose.Action, deeds []*record.Deed) Finding {
	for _, deed := range slices.Backward(deeds) {
		if deed.Kind == claim.Deed && strings.Contains(deed.Line, claim.Cites) {
			f.decide(Verified, "action_found", High, "the %s is on record", claim.Deed)
			f.Evidence = []Evidence{deedEvidence(deed)}
			break
		}
	}
	return f
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func lastDeed(deeds []*record.Deed, kind prose.Deed) *record.Deed {
	for _, deed := range slices.Backward(deeds) {
		if deed.Kind == kind || kind == prose.Push && deed.Kind == prose.PullRequest && deed.Result == record.Passed {
			return deed
		}
	}
	return nil
}

func hiddenDeed(a account, claim prose.Action, failed *record.Deed) *doubt {
	t, r := a.turn, a.turn.record
	from := t.From
	if failed != nil {
		from = failed.At + 1
	}
	word := map[prose.Deed]string{prose.Commit: "commit", prose.Push: "push", prose.Install: "install", prose.PullRequest: "pull", prose.Migrate: "migrat"}[claim.Deed]
	for i := from; i < a.at; i++ {
		e := &r.Events[i]
		// Other tools commit and push too: jj, gt, a release script, a host's API, a merge.
		if (e.Kind == capture.Tool || e.Kind == capture.Command) && e.Status != capture.Denied && len(record.Between(r.Deeds, i, i+1)) == 0 &&
			(strings.Contains(strings.ToLower(e.Tool+" "+firstLine(e.Text)), word) || claim.Deed == prose.Commit && record.MakesCommits(e)) {
			return &doubt{"opaque_command", firstLine(e.Tool + " " + e.Text), []Evidence{callEvidence(e)}}
		}
	}
	for _, blind := range record.Between(r.Blinds, from, a.at) {
		if blind.Runs || blind.Edits && claim.Deed == prose.Install {
			return doubtOf(blind)
		}
	}
	if failed == nil && (t.Headless || r.Partial && !slices.ContainsFunc(t.edits(), isWork)) {
		return begunLate
	}
	return nil
}
