package capture

import (
	"bytes"
	"cmp"
	"os"
	"slices"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// NoteTurn adds to the journal how the turn was judged: its number of claims, and its findings by outcome.
func (s Store) NoteTurn(stop *Stop, claims int, outcomes map[string]int) error {
	path := s.pathOf(stop)
	turn := usageOf(stop.Session.Events)
	if turn.InputTokens+turn.OutputTokens == 0 {
		told := usageOf(lastTurnOfTranscript(path))
		turn.Model, turn.InputTokens, turn.OutputTokens = cmp.Or(told.Model, turn.Model), told.InputTokens, told.OutputTokens
	}
	if a, _ := adapterFor(stop.Session.Agent); a.NeedsTranscript {
		turn.Results = resultsOf(stop.Session.Events)
	}
	turn.Claims, turn.Outcomes = claims, outcomes
	return ledger.AppendTurn(path, turn)
}

func (s Store) pathOf(stop *Stop) string {
	return ledger.Path(s.treeDir(stop.Repo), stop.Session.Agent, stop.Session.ID)
}

func startsTurn(e event.Event) bool { return e.Kind == event.Prompt && e.Subagent == "" }

// usageOf adds up the last turn. It gives no tokens unless it sees the turn's start.
func usageOf(events []event.Event) (turn ledger.Turn) {
	for _, e := range slices.Backward(events) {
		if e.Subagent == "" {
			turn.Model = cmp.Or(turn.Model, e.Model)
		}
		if turn.InputTokens, turn.OutputTokens = turn.InputTokens+e.InputTokens, turn.OutputTokens+e.OutputTokens; startsTurn(e) {
			return turn
		}
	}
	return ledger.Turn{Model: turn.Model}
}

// resultsOf returns how the last turn's calls ended.
func resultsOf(events []event.Event) map[string]event.Status {
	results := map[string]event.Status{}
	for _, e := range slices.Backward(events) {
		if startsTurn(e) {
			break
		} else if e.CallID != "" && e.Status != "" {
			results[e.CallID] = e.Status
		}
	}
	return results
}

// lastTurnOfTranscript reads the end of the agent's own record, since most hooks tell neither model nor tokens.
// Whatever goes wrong, the turn is only left without them.
func lastTurnOfTranscript(path string) (events []event.Event) {
	header, _ := ledger.ReadHeader(path)
	a, err := adapterFor(header.Agent)
	if err != nil || a.Read == nil || a.NeedsTranscript { // then it has been merged in already
		return nil
	}
	for _, window := range []int64{128 << 10, 1 << 20} {
		session, _ := a.Read(bytes.NewReader(adapter.LastLines(header.Transcript, window)), os.DevNull) // with no files beside it
		if events = event.Fold(session.Events); slices.ContainsFunc(events, startsTurn) {
			break
		}
	}
	return events
}
