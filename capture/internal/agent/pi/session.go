package pi

import (
	"encoding/json"
	"io"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/lazy"
)

// idleRow matches the types of row that hold no work: settings, extensions' state, and the stream's repeats of its messages.
var idleRow = lazy.Regexp(`^(model_change|thinking_level_change|usage|context_edit|label|session_info|custom|entry_appended|` +
	`(agent|turn|message|tool_execution|queue|compaction|auto|summarization|session_info|thinking_level)_\w+)$`)

type row struct {
	Type, ID, Timestamp, Cwd, Summary string
	// A fork's header names its parent. BranchedFrom is the older name.
	ParentSession, BranchedFrom string
	Message                     message
}

type message struct {
	Role, Model, StopReason string
	Timestamp               int64
	Content                 json.RawMessage
	Usage                   struct{ Input, Output, CacheRead, CacheWrite int }

	// A tool's result
	ToolCallID  string
	IsError     bool
	Details     struct{ Patch string }
	NestedCalls struct{ Calls []block }

	// A person's own command
	Command, Output      string
	ExitCode             *int
	Cancelled, Truncated bool
}

// block is a part of a reply, or a call that a script made.
type block struct {
	Type, ID, Name, Status string
	Arguments              adapter.Fields
}

func (m *message) text() string {
	var words adapter.Words
	_ = adapter.Decode(m.Content, &words) // a message may have no content
	return words.String()
}

type reader struct {
	adapter.Log
	began   time.Time
	isFork  bool
	running map[string]adapter.Call
}

// readSession takes the rows in the order written, whatever their place in the session's tree:
// leaving a branch undoes none of its edits or runs.
func readSession(text io.Reader, _ string) (event.Session, error) {
	r := &reader{running: map[string]adapter.Call{}}
	err := adapter.Rows(text, &r.Log, r.read)
	return r.Done(), err
}

func (r *reader) read(row *row) {
	r.SetTime(row.Timestamp)
	defer r.markInherited(len(r.Events))
	switch row.Type {
	case "session":
		r.ID, r.Root, r.began, r.isFork = row.ID, row.Cwd, r.At, row.ParentSession+row.BranchedFrom != ""
		r.Partial = r.isFork
	case "message":
		r.readMessage(row)
	case "message_end":
		r.readStreamed(row)
	case "compaction", "branch_summary": // the rows that they sum up stay in the file
		r.Partial = r.Partial || len(r.Events) == 0
		adapter.Note(r.Events, row.Summary)
	default:
		if r.Ignore(row.Type); !idleRow().MatchString(row.Type) {
			r.Add(adapter.Unknown(row.Type)...)
		}
	}
}

// markInherited marks the events from first on, if a fork copied their row from its parent. Copies keep their times.
func (r *reader) markInherited(first int) {
	for i := first; i < len(r.Events) && r.isFork && r.At.Before(r.began); i++ {
		r.Events[i].Inherited = true
	}
}

// readStreamed reads a message of --mode json. When that resumes a session, it prints the old header and none of the history.
func (r *reader) readStreamed(row *row) {
	const longestStart = time.Minute
	r.At = adapter.Millis(row.Message.Timestamp)
	r.Partial = r.Partial || len(r.Events) == 0 && r.At.Sub(r.began) > longestStart
	r.readMessage(row)
}

func (r *reader) readMessage(row *row) {
	switch m := &row.Message; m.Role {
	case "user":
		r.readPrompt(m.text())
	case "assistant":
		r.readReply(m)
	case "toolResult":
		r.readResult(m)
	case "bashExecution":
		r.Add(ownCommand(row))
	case "system":
		r.Ignore(m.Role)
	default:
		r.Add(adapter.Unknown(m.Role)...)
	}
}

// readPrompt keeps a skill's text, which Pi puts before the person's words, apart from the ask.
func (r *reader) readPrompt(text string) {
	skill, ask, closed := strings.Cut(text, "\n</skill>")
	if !closed || !strings.HasPrefix(text, "<skill name=") {
		skill, ask = "", text
	}
	r.Ask(ask)
	adapter.Note(r.Events, skill)
}

func (r *reader) readReply(m *message) {
	r.Model = m.Model
	r.Spend(m.Usage.Input+m.Usage.CacheRead+m.Usage.CacheWrite, m.Usage.Output)
	if m.StopReason == "aborted" || m.StopReason == "error" {
		return // its words break off, and its calls never start
	}
	r.Say(m.text())
	var blocks []block
	_ = adapter.Decode(m.Content, &blocks) // a string has no calls
	for _, b := range blocks {
		switch b.Type {
		case "toolCall":
			r.running[b.ID] = b.call()
			r.NotePlan(r.running[b.ID])
			r.Add(r.running[b.ID].Started()...)
		case "text", "thinking":
		default:
			r.Add(adapter.Unknown(b.Type)...)
		}
	}
	r.EndTurn()
}

func (r *reader) readResult(m *message) {
	call, started := r.running[m.ToolCallID]
	if !started {
		r.Add(adapter.Unknown(m.Role)...)
		return
	}
	delete(r.running, m.ToolCallID)
	r.Add(call.Ended(outcome(call, m))...)
	// Of a script's calls only the edits can be read, as no output is kept. The script itself stays a blind spot.
	for _, nested := range m.NestedCalls.Calls {
		if inner := nested.call(); inner.Kind() == event.Write && nested.Status == "ok" && nested.Arguments != nil {
			r.Add(inner.Ended(adapter.Outcome{Status: event.OK})...)
		}
	}
}
