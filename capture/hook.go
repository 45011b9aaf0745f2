package capture

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// Answer is what a hook payload calls for.
type Answer struct {
	// Stops is set if the payload ended a turn. It has one for each work tree that the session has worked in.
	Stops []*Stop
	// Commit is set if the agent is about to make a commit that git's hooks will not see.
	Commit *PlannedCommit
	Start  *Start

	quiet string
}

// Quiet returns what the hook must print for the agent to carry on. It is empty once a Stop or the Start has given a reply.
func (a Answer) Quiet() []byte {
	if slices.ContainsFunc(a.Stops, (*Stop).Replied) || a.Start != nil && a.Start.replied {
		return nil
	}
	return []byte(a.quiet)
}

// Stop is the end of a turn, at which a hook may answer the agent.
type Stop struct {
	Repo *gitint.Repo
	// Session holds only the latest events.
	Session event.Session
	// SentBack means that a hook has already sent the agent back in this turn.
	SentBack bool

	reply   func(text string, sendBack bool) []byte
	replied bool
}

// Reply returns what the hook must print to show the user a line, or to send the agent back with it.
// It returns nothing if the agent can do neither.
func (s *Stop) Reply(text string, sendBack bool) []byte {
	if s.reply == nil {
		return nil
	}
	out := s.reply(text, sendBack)
	s.replied = len(out) > 0
	return out
}

// Replied reports whether the agent has been given an answer. It can take only one.
func (s *Stop) Replied() bool { return s.replied }

// Hook records one hook payload. Work outside any repository is not recorded. The Answer holds even beside an error.
func (s Store) Hook(agent, eventName string, payload io.Reader) (Answer, error) {
	a, err := adapterFor(agent)
	if err == nil && a.Hook == nil {
		err = fmt.Errorf("%s has no hooks", agent)
	}
	if err != nil {
		_, _ = io.Copy(io.Discard, payload) // the agent must not meet a closed pipe
		return Answer{}, err
	}
	delivery, err := s.receive(a, eventName, payload)
	answer := Answer{quiet: cmp.Or(delivery.Quiet, a.Quiet)}
	if delivery.Session == "" {
		return answer, err
	}
	atWork := treesAtWork(delivery)
	trees, unlisted := s.withVisited(atWork, a.ID, delivery)
	err = errors.Join(err, unlisted)
	var recorders []recorder
	now := time.Now().UTC()
	for _, repo := range trees {
		r := recorder{Adapter: a, store: s, repo: repo, path: ledger.Path(s.treeDir(repo), a.ID, delivery.Session), delivery: delivery}
		r.now, r.isAway = now, !atWork.has(repo.Root)
		recorders = append(recorders, r)
	}
	err = errors.Join(err, shareTurnStart(recorders))
	for _, r := range recorders {
		events := r.events()
		err = errors.Join(err, r.record(events))
		answer.Start = cmp.Or(answer.Start, r.start())
		if a.SkipsGitHooks && answer.Commit == nil {
			answer.Commit = r.commitIn(events)
		}
		if end := slices.IndexFunc(events, func(e event.Event) bool { return e.Kind == event.TurnEnd }); end >= 0 {
			stop, unreadable := r.stopAt(events[end])
			if err = errors.Join(err, unreadable); stop != nil {
				answer.Stops = append(answer.Stops, stop)
			}
		}
	}
	return answer, err
}
