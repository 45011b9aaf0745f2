// Package record works out what a session's events amount to: turns, edits, runs, deeds and blind spots.
package record

import (
	"slices"
	"sort"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// Record is one session, analysed. Every list is in the order of the events.
type Record struct {
	capture.Session
	Turns  []*Turn
	Edits  []*Edit
	Runs   []*Run
	Deeds  []*Deed
	Blinds []*Blind
	// Sightings are outputs of git and its hosts' clients, which can show work from before the record.
	Sightings []Sighting
}

// Place is where in a record something happened.
type Place struct {
	At    int // index of the event
	Event *capture.Event
}

// Position returns the index of the event.
func (p Place) Position() int { return p.At }

// Sighting is a command that looked at version control.
type Sighting struct {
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
func Of(session capture.Session, custom map[runner.Kind][]string, earlierRuns int) *Record {
	r := &reader{Record: &Record{Session: session}, custom: custom, subagents: map[string]bool{}, logs: map[string]*commandLine{}, scripts: map[string]script{}}
	for i := range session.Events {
		r.subagents[session.Events[i].Subagent] = true
	}
	for i := range session.Events {
		r.read(Place{i, &session.Events[i]})
	}
	for _, line := range slices.Backward(r.lines) {
		runs := line.runs()
		slices.Reverse(runs)
		r.Runs = append(r.Runs, runs...)
		if line.At < r.Turns[len(r.Turns)-1].From {
			if earlierRuns -= len(runs); earlierRuns <= 0 {
				break
			}
		}
	}
	slices.Reverse(r.Runs)
	r.Blinds = withoutAnswered(r.Blinds, r.Runs)
	markReverted(r.Edits)
	return r.Record
}

type reader struct {
	*Record
	custom    map[runner.Kind][]string
	subagents map[string]bool
	lines     []*commandLine
	// scripts spares parsing a command again each time that it is run.
	scripts map[string]script
	// logs maps the name of a file to the command whose output went there.
	logs map[string]*commandLine
	// stashes counts the stashes made and not yet taken back in this turn.
	stashes int
}

func (r *reader) read(p Place) {
	e := p.Event
	turn := r.turnAt(p)
	switch e.Kind {
	case capture.Message:
		if e.Subagent == "" && e.Text != "" {
			turn.Messages = append(turn.Messages, Message{Place: p, Closing: true})
		}
	case capture.TurnEnd:
		turn.Open = false
	case capture.Write:
		r.addWrite(p)
	case capture.Disk:
		r.addChanges(p, Edit{Untracked: !e.ByPerson})
	case capture.Command:
		r.addCommand(p)
	case capture.Read:
		r.followLog(e.Target, e.Output)
	case capture.Delegate, capture.Tool, capture.Gap:
		r.addChanges(p, Edit{})
		r.addUnseen(p)
	}
	if e.CallID != "" && e.Kind != capture.Message && e.Subagent == "" && !e.ByPerson {
		r.resume(turn, p)
	}
	if !e.ByPerson {
		turn.Last = e.Time
	}
}

func (r *reader) turnAt(p Place) *Turn {
	starts := p.Event.Kind == capture.Prompt && p.Event.Subagent == ""
	if starts || len(r.Turns) == 0 {
		turn := &Turn{Number: len(r.Turns) + 1, From: p.At, Open: true, Headless: !starts}
		if starts {
			turn.Prompt = p.Event.Text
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
		if next := turn.Messages[i].At + 1; next < call.At && r.Events[next].Kind == capture.TurnEnd {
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
	for _, deed := range Between(r.Deeds, last.From, last.To) {
		if deed.isCommit() && (deed.Event.Status == capture.Started && last.Open || deed.Event.Status == capture.Background) {
			return true
		}
	}
	return false
}
