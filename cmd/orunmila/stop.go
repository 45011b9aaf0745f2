package main

import (
	"errors"
	"os"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report"
)

// endTurn judges the turn that just ended, and tells the user or the agent if something is wrong.
func endTurn(store capture.Store, stop *capture.Stop) error {
	own, unreadable := store.Own(stop.Repo)
	r := request{onInvalidPolicy: func(err error) { unreadable = errors.Join(unreadable, err) }}
	j, err := r.decide(stop.Repo, reconcile.Input{Sessions: []capture.Session{stop.Session}, Own: own, LastTurn: true})
	if err != nil {
		return errors.Join(unreadable, err)
	}
	err = errors.Join(unreadable, answerStop(stop, j), noteTurn(store, stop, j.Findings))
	if j.policy.MetadataOnly {
		err = errors.Join(err, sealContent(store, stop.Repo, stop, j.input.Options))
	}
	return err
}

func answerStop(stop *capture.Stop, j judgement) error {
	if j.policy.OnStop == policy.StopOff || report.Line(j.Verdict) == "" {
		return nil
	}
	redactor, err := redactorFor(j)
	if err != nil {
		return err
	}
	line := report.Line(redactor.Verdict(policy.Verdict{Result: reconcile.Result{Findings: j.Findings}}))
	_, err = os.Stdout.Write(stop.Reply(line, j.policy.OnStop == policy.StopFeedback && !stop.SentBack))
	return err
}

// sealContent carries out `retain: metadata`. With no stop, it seals only the person's own runs.
func sealContent(store capture.Store, repo *gitint.Repo, stop *capture.Stop, options reconcile.Options) error {
	return store.Seal(repo, stop, func(session capture.Session) (string, error) { return reconcile.Seal(session, options) })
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
