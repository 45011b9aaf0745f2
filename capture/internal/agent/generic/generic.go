// Package generic reads orunmila's own event format, for agents that have no adapter.
package generic

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// Adapter returns the description of the generic format.
func Adapter() adapter.Adapter {
	return adapter.Adapter{
		ID:     "generic",
		Sees:   "whatever is sent to `orunmila hook generic`",
		Misses: "whatever is not",
		Advice: "There is no file to write for a generic agent: pipe its events to `orunmila hook generic`, in the format" +
			" of docs/agents.md.",
		Hook:  readHook,
		Reply: func(text string, _ bool) []byte { return []byte(text + "\n") },
		Shell: func() (string, bool) {
			session := os.Getenv("ORUNMILA_SESSION")
			return session, session != ""
		},
		Recognises: func(head []byte) bool { return adapter.Leading(head).Has("session", "event") },
		Read:       func(text io.Reader, _ string) (event.Session, error) { return read(text, (*adapter.Log).Done) },
	}
}

// row is one event. Its names are documented, and must keep working.
type row struct {
	Session, Event, Cwd, Time, ID, Model string
	Text, Command, Output, Path, Tool    string
	ExitCode                             *int `json:"exit_code"`
	Before, After                        *string
	Failed                               bool
}

func readHook(data []byte, _ string) (adapter.Delivery, error) {
	// A start and its end may come in separate payloads, so calls stay unfolded.
	session, err := read(bytes.NewReader(data), func(log *adapter.Log) event.Session { return log.Session })
	if err == nil && session.ID == "" {
		err = adapter.Lacks("whole JSON object with a session")
	}
	return adapter.Delivery{Session: session.ID, Dir: session.Root, Events: session.Events, Fresh: !session.Partial}, err
}

func read(text io.Reader, finish func(*adapter.Log) event.Session) (event.Session, error) {
	var log adapter.Log
	var invalid error
	err := adapter.Rows(text, &log, func(r *row) {
		log.SetTime(r.Time)
		log.ID, log.Root, log.Model = cmp.Or(log.ID, r.Session), cmp.Or(log.Root, r.Cwd), cmp.Or(r.Model, log.Model)
		e, err := r.event()
		if r.Session != log.ID {
			err = errors.New("all events must name the same session")
		}
		if invalid = cmp.Or(invalid, err); err == nil {
			log.Add(e)
		}
	})
	log.Partial = len(log.Events) == 0 || log.Events[0].Kind != event.Prompt
	return finish(&log), cmp.Or(err, invalid)
}

func (r *row) event() (event.Event, error) {
	call := event.Event{CallID: event.Provisional(cmp.Or(r.ID, r.Command+r.Path+r.Tool)), Tool: cmp.Or(r.Tool, r.Event),
		Dir: r.Cwd, Status: event.OK, Output: adapter.Shorten(r.Output)}
	if r.Failed {
		call.Status = event.Failed
	}
	needs := func(value, name string) error {
		if value == "" {
			return fmt.Errorf("a %s event needs %q", r.Event, name)
		}
		return nil
	}
	switch kind := event.Kind(r.Event); kind {
	case event.Prompt, event.Message, event.Gap:
		return event.Event{Kind: kind, Text: r.Text}, needs(r.Text, "text")
	case event.TurnEnd:
		return event.Event{Kind: kind}, nil
	case "command_start", event.Command:
		call.Kind, call.Text = event.Command, r.Command
		call.Status, call.Exit = r.commandStatus()
		return call, needs(r.Command, "command")
	case event.Read, event.Write:
		if call.Kind, call.Target = kind, r.Path; kind == event.Write && !r.Failed {
			call.Changes = []diff.File{r.change()}
		}
		return call, needs(r.Path, "path")
	case event.Tool:
		call.Kind, call.Text = kind, r.Text
		return call, needs(r.Tool, "tool")
	}
	return call, fmt.Errorf("unknown event %.40q; the events are prompt, message, command_start, command, write, read,"+
		" tool, gap and turn_end", r.Event)
}

func (r *row) commandStatus() (event.Status, int) {
	switch {
	case r.Event == "command_start":
		return event.Started, 0
	case r.ExitCode != nil:
		end := adapter.Exited(*r.ExitCode, "")
		return end.Status, end.Exit
	case r.Failed:
		return event.Failed, 0
	}
	return event.Unknown, 0
}

func (r *row) change() diff.File {
	switch {
	case r.Before != nil && r.After != nil:
		return diff.Compare(r.Path, diff.Modified, []byte(*r.Before), []byte(*r.After))
	case r.After != nil:
		return diff.Compare(r.Path, diff.Added, nil, []byte(*r.After))
	case r.Before != nil:
		return diff.Compare(r.Path, diff.Deleted, []byte(*r.Before), nil)
	}
	return diff.File{Path: r.Path, Op: diff.Modified, Opaque: true}
}
