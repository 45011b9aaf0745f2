package gate

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report"
)

// endTurn judges the turn that just ended in each of its work trees, and tells the user or the agent if something is wrong.
func endTurn(store capture.Store, stops []*capture.Stop) (problem error) {
	var judged []pipeline.Judgement
	for _, stop := range stops {
		var invalid error
		j, err := pipeline.Judge(pipeline.Request{Repo: stop.Repo, Read: &stop.Session, LastTurn: true,
			OnInvalidPolicy: func(err error) { invalid = cmp.Or(invalid, err) }})
		if err == nil {
			err = noteTurn(store, stop, j.Findings)
			if !slices.ContainsFunc(stops, (*capture.Stop).Replied) {
				err = errors.Join(err, answerStop(stop, j, invalid))
			}
		}
		judged, problem = append(judged, j), errors.Join(problem, invalid, err)
	}
	// Each work tree's record has the whole turn, so one that keeps no content decides for all.
	if slices.ContainsFunc(judged, func(j pipeline.Judgement) bool { return j.Policy.MetadataOnly }) {
		for i, stop := range stops {
			problem = errors.Join(problem, sealContent(store, stop.Repo, stop, judged[i].Input.Options))
		}
	}
	return problem
}

// answerStop tells of broken settings even under `on_stop: off`. It never sends the agent back for them.
func answerStop(stop *capture.Stop, j pipeline.Judgement, invalid error) error {
	troubled := j.Policy.OnStop != policy.StopOff && report.Line(j.Verdict) != ""
	if !troubled && invalid == nil {
		return nil
	}
	var lines []string
	redactor, unredacted := pipeline.RedactorFor(j)
	if troubled && unredacted == nil {
		lines = append(lines, report.Line(redactor.Verdict(policy.Verdict{Result: reconcile.Result{Findings: j.Findings}})))
	}
	sendBack := len(lines) > 0 && j.Policy.OnStop == policy.StopFeedback && !stop.SentBack
	if problem := cmp.Or(invalid, unredacted); problem != nil {
		lines = append(lines, "orunmila: "+console.ErrorText(problem))
	}
	_, err := os.Stdout.Write(stop.Reply(strings.Join(lines, "\n"), sendBack))
	return errors.Join(unredacted, err)
}

// sealContent carries out `retain: metadata`. With no stop, it seals only the person's own runs.
func sealContent(store capture.Store, repo *gitint.Repo, stop *capture.Stop, options reconcile.Options) error {
	return store.Seal(repo, stop, func(session event.Session) (string, error) { return reconcile.Seal(session, options) })
}

// noteTurn gives the journal the turn's counts.
func noteTurn(store capture.Store, stop *capture.Stop, findings []reconcile.Finding) error {
	claims, outcomes := 0, map[string]int{}
	for _, f := range findings {
		if outcomes[string(f.Outcome)]++; f.Quote != "" && f.Outcome != reconcile.SilentlyDropped {
			claims++
		}
	}
	return store.NoteTurn(stop, claims, outcomes)
}
