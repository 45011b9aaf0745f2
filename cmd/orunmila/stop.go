package main

import (
	"errors"
	"os"

	"github.com/orunmila-dev/orunmila/capture"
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
	if line := report.Line(j.Verdict); line != "" && j.policy.OnStop != policy.StopOff {
		_, err = os.Stdout.Write(stop.Reply(line, j.policy.OnStop == policy.StopFeedback && !stop.SentBack))
	}
	return errors.Join(unreadable, err, noteTurn(store, stop, j.Findings))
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
