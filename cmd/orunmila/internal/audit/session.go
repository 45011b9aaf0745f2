package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report"
)

// addSession judges a session on its own record, as `check --session` and `explain --session` do.
func (a *auditor) addSession(repo *gitint.Repo, refs []capture.Ref) error {
	j, err := pipeline.Judge(pipeline.Request{Repo: repo, Session: refs[0].ID, Listed: refs})
	if err != nil {
		return err
	}
	all := j.Work()
	turns := a.inScope(all)
	if len(turns) == 0 {
		return nil
	}
	part, flag := report.Audit{Sessions: 1}, "--session "+shellWord(a.shortID(refs[0].ID))
	findings := map[reconcile.Source][]reconcile.Finding{}
	for _, f := range j.Findings {
		findings[f.Source] = append(findings[f.Source], f)
	}
	for _, turn := range turns {
		part.AddTurn(turn, findings[turn.Source], j.Facts, flag)
		isForeign := func(spot reconcile.BlindSpot) bool {
			return spot.Reason == reconcile.NotEnglish && spot.Source == turn.Source
		}
		if slices.ContainsFunc(j.Coverage.BlindSpots, isForeign) {
			part.NotEnglish++
		}
	}
	for _, spot := range j.Coverage.BlindSpots {
		isDamage := spot.Reason == reconcile.RecordingGap && strings.HasPrefix(spot.Detail, "transcript ")
		if isDamage || spot.Reason == reconcile.UnreadableRecord {
			part.Skipped = append(part.Skipped, fmt.Sprintf("part of %s session %s: %s", refs[0].Agent, refs[0].ID, spot.Detail))
		}
	}
	commits, err := a.commitsOf(repo, all)
	if err != nil {
		return fmt.Errorf("%s session %s: %w", refs[0].Agent, refs[0].ID, err)
	}
	return a.add(j, part, commits)
}

// inScope keeps the turns that ended in time and, for a range, whose work or commit is in it, with the talk that followed them.
func (a *auditor) inScope(turns []reconcile.Work) (kept []reconcile.Work) {
	isInRange := func(made reconcile.MadeCommit) bool { _, found := a.history.find(made); return found }
	bears := a.Range == ""
	for _, turn := range turns {
		if a.Range != "" && len(turn.Edited)+len(turn.Commits) > 0 {
			bears = turn.IsIn(a.history.change) || slices.ContainsFunc(turn.Commits, isInRange)
		}
		if bears && !turn.Ended.Before(a.since) {
			kept = append(kept, turn)
		}
	}
	return kept
}

// shortID returns the start of a session's id, if no other starts so.
func (a *auditor) shortID(id string) string {
	const usual = 8
	if len(id) <= usual || !plainWord().MatchString(id) {
		return id
	}
	first, _ := slices.BinarySearch(a.ids, id[:usual])
	if first+1 < len(a.ids) && strings.HasPrefix(a.ids[first+1], id[:usual]) {
		return id
	}
	return id[:usual]
}

var plainWord = lazy.Regexp(`^[\w.:-]+$`)

func shellWord(text string) string {
	if plainWord().MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
