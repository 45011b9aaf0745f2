// Package evidence works out what a session's events amount to: turns, edits, runs, actions and blind spots.
package evidence

import (
	"encoding/json"
	"slices"
	"sort"
	"time"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// Record is one session, analysed. Every list is in the order of the events.
type Record struct {
	event.Session
	Facts
	Turns []*Turn
	// Views are outputs of git and its hosts' clients, which can show work from before the record.
	Views []View
	// Previews are plans and dry runs of actions.
	Previews []*Action
	// Settled says, by id, what has settled findings of sealed turns.
	Settled map[string]string
}

// Facts are what events amount to.
type Facts struct {
	Edits      []*Edit
	Runs       []*Run
	Actions    []*Action
	BlindSpots []*BlindSpot
}

// Place is where in a record something happened.
type Place struct {
	At    int // index of the event
	Event *event.Event
}

// Position returns the index of the event.
func (p Place) Position() int { return p.At }

// View is a command that looked at version control.
type View struct {
	Place
	// Uncommitted means that it shows the work tree's own changes, and not history or what others wrote.
	Uncommitted bool
}

// Turn is a prompt and all that follows it, up to the next.
type Turn struct {
	Number   int
	From, To int // its events
	Prompt   string
	// Headless means that the record begins in the middle of this turn.
	Headless bool
	Messages []Message
	// Open means that the agent has not handed back.
	Open bool
	// Last is when the agent last did or said anything.
	Last time.Time
	// Inherited means that it was copied or imported from another conversation, so it is not to be judged.
	Inherited bool
	// Automatic means that the prompt is not a person's words.
	Automatic bool
	// Notes are other words of the ask or the account: a plan, answers to the agent's questions, a to-do list, a summary.
	Notes []string
	// Sealed means that its content was not kept. Findings are then those that it had when it ended.
	Sealed   bool
	Findings json.RawMessage
}

// Message is something that the agent said to the user.
type Message struct {
	Place
	// Closing means that the agent then stopped, so this is its account and not a remark along the way.
	Closing bool
}

// Between returns the items whose events lie in [from, to).
func Between[T interface{ Position() int }](items []T, from, to int) []T {
	first := sort.Search(len(items), func(i int) bool { return items[i].Position() >= from })
	end := sort.Search(len(items), func(i int) bool { return items[i].Position() >= to })
	return items[first:max(first, end)]
}

// Of analyses a session. custom lists the project's own check commands.
// Reading output is slow, so it reads only earlierRuns of the runs before the last turn.
func Of(session event.Session, custom map[runner.Kind][]string, earlierRuns int) *Record {
	return Restore(session, nil, custom, earlierRuns)
}

// Restore is Of for a session whose first events have known facts. An event is read only if it has none there.
func Restore(session event.Session, known []*Facts, custom map[runner.Kind][]string, earlierRuns int) *Record {
	r := &reader{
		Record: &Record{Session: session}, known: known, custom: custom,
		subagents: map[string]bool{}, logs: map[string]*commandLine{},
	}
	for i := range session.Events {
		r.subagents[session.Events[i].Subagent] = true
	}
	for i := range session.Events {
		r.read(Place{i, &session.Events[i]})
	}
	for _, line := range slices.Backward(r.lines) {
		runs := line.runs()
		r.Runs = append(r.Runs, runs...)
		if line.At < r.Turns[len(r.Turns)-1].From {
			if earlierRuns -= len(runs); earlierRuns <= 0 {
				break
			}
		}
	}
	slices.SortStableFunc(r.Runs, func(a, b *Run) int { return a.At - b.At })
	r.BlindSpots = withoutAnswered(r.BlindSpots, r.Runs)
	markReverted(r.Edits)
	for _, edit := range r.Edits {
		edit.Opaque = edit.Opaque && !edit.Inert // only now, since two edits with no lines would have seemed to cancel
	}
	return r.Record
}

type reader struct {
	*Record
	known     []*Facts
	custom    map[runner.Kind][]string
	subagents map[string]bool
	lines     []*commandLine
	// logs maps the name of a file to the command whose output went there.
	logs map[string]*commandLine
	// stashes counts the stashes made and not yet taken back in this turn.
	stashes int
	// hasHooks means that a commit or a push has shown the output of a git hook.
	hasHooks bool
}

func (r *reader) read(p Place) {
	e := p.Event
	turn := r.turnAt(p)
	turn.Notes = append(turn.Notes, e.Notes...)
	if turn.Inherited && !e.Inherited && (e.Kind == event.Message || e.CallID != "") {
		turn.Inherited, turn.Automatic = false, true // a fork went on with its parent's turn, whose ask is not the fork's
	}
	switch e.Kind {
	case event.Message:
		if e.Subagent == "" && e.Text != "" && !e.Inherited {
			turn.Messages = append(turn.Messages, Message{Place: p, Closing: true})
		}
	case event.TurnEnd:
		turn.Open = false
	}
	if p.At < len(r.known) && r.known[p.At] != nil {
		facts := r.known[p.At]
		r.Edits, r.Runs = append(r.Edits, facts.Edits...), append(r.Runs, facts.Runs...)
		r.Actions, r.BlindSpots = append(r.Actions, facts.Actions...), append(r.BlindSpots, facts.BlindSpots...)
	} else {
		r.readFacts(p)
	}
	if e.CallID != "" && e.Kind != event.Message && e.Subagent == "" && !e.ByPerson {
		r.resume(turn, p)
	}
	if !e.ByPerson {
		turn.Last = e.Time
	}
}

func (r *reader) readFacts(p Place) {
	if lacksArguments(p.Event) {
		r.addUnseen(p)
	}
	switch e := p.Event; e.Kind {
	case event.Prompt:
		if e.Inherited && !e.Contained {
			spot := &BlindSpot{Place: p, Reason: "inherited_history", Detail: "a turn of another conversation", Edits: true, Runs: true}
			r.BlindSpots = append(r.BlindSpots, spot)
		}
	case event.Write:
		r.addWrite(p)
	case event.Disk:
		r.addChanges(p, Edit{Untracked: !e.ByPerson})
	case event.Command:
		r.addCommand(p)
	case event.Read:
		r.followLog([]string{e.Target}, e.Output)
	case event.Delegate, event.Tool, event.Gap:
		r.addChanges(p, Edit{})
		r.addUnseen(p)
		if e.Kind == event.Tool {
			r.addToolAction(p)
		}
	}
}

func (r *reader) turnAt(p Place) *Turn {
	starts := p.Event.Kind == event.Prompt && p.Event.Subagent == ""
	if starts || len(r.Turns) == 0 {
		turn := &Turn{Number: len(r.Turns) + 1, From: p.At, Open: true, Headless: !starts, Inherited: p.Event.Inherited}
		if starts {
			turn.Prompt, turn.Automatic = p.Event.Text, p.Event.Automatic
		}
		r.Turns, r.stashes = append(r.Turns, turn), 0
	}
	turn := r.Turns[len(r.Turns)-1]
	turn.To = p.At + 1
	return turn
}

// resume notes a further call. What the agent said since it last stopped was then no closing word.
func (r *reader) resume(turn *Turn, call Place) {
	for i := len(turn.Messages) - 1; i >= 0 && turn.Open && turn.Messages[i].Closing; i-- {
		if next := turn.Messages[i].At + 1; next < call.At && r.Events[next].Kind == event.TurnEnd {
			break
		}
		turn.Messages[i].Closing = false
	}
	turn.Open = true
}

// Committing reports whether a git commit of this session is still running.
func (r *Record) Committing() bool {
	if len(r.Turns) == 0 {
		return false
	}
	last := r.Turns[len(r.Turns)-1]
	for _, action := range Between(r.Actions, last.From, last.To) {
		isUnderWay := action.Event.Status == event.Started && last.Open || action.Event.Status == event.Background
		if action.Kind == Commit && !action.Implied && isUnderWay {
			return true
		}
	}
	return false
}
