package copilot

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/event"
)

type row struct {
	Type, Timestamp, AgentID string
	Data                     struct {
		SessionID, Content, Model, ToolCallID, ToolName string
		Summary, VSCodeVersion                          string
		Context                                         struct{ Cwd string }
		ToolRequests                                    []json.RawMessage
		Arguments                                       adapter.Fields
		Success                                         bool
		Result                                          struct{ Content, DetailedContent string }
		Error                                           struct{ Message string }
		Usage                                           struct{ InputTokens, OutputTokens int }
	}
}

type reader struct {
	adapter.Log
	running map[string]adapter.Call
	// calling means that the last message came with calls, so it is no closing word.
	calling bool
	// inEditor means that the log is VS Code's, which has the same rows but other tools, and no results.
	inEditor bool
}

// harmless rows repeat a call that has rows of its own, or are the client's business.
const harmless = "session. assistant. hook. permission. subagent. skill. system. tool.execution_p"

func readTranscript(text io.Reader, _ string) (event.Session, error) {
	r := &reader{Log: adapter.Log{Harmless: harmless}, running: map[string]adapter.Call{}}
	err := adapter.Rows(text, &r.Log, r.read)
	if r.inEditor {
		return event.Session{}, errors.New("this is a log of Copilot Chat in VS Code, and orunmila reads only those of Copilot CLI")
	}
	return r.Done(), err
}

func (r *reader) read(row *row) {
	r.SetTime(row.Timestamp)
	r.Subagent = row.AgentID
	switch data := &row.Data; row.Type {
	case "session.start":
		r.ID, r.Root, r.inEditor = data.SessionID, data.Context.Cwd, data.VSCodeVersion != ""
	case "session.usage_record":
		r.Spend(data.Usage.InputTokens, data.Usage.OutputTokens)
	case "user.message":
		r.Ask(data.Content)
	case "assistant.message":
		r.Model, r.calling = cmp.Or(data.Model, r.Model), len(data.ToolRequests) > 0
		r.Say(data.Content)
	case "assistant.turn_end":
		if !r.calling {
			r.EndTurn()
		}
	case "session.task_complete": // in autopilot, this is the answer that the user sees
		r.Say(data.Summary)
		r.EndTurn()
	case "tool.execution_start":
		r.running[data.ToolCallID] = tools.Call(data.ToolCallID, data.ToolName, data.Arguments)
		r.NotePlan(r.running[data.ToolCallID])
		r.Add(r.running[data.ToolCallID].Started()...)
	case "tool.execution_complete":
		r.completed(row)
	case "subagent.started":
		r.Events = append(r.Events, event.Event{CallID: data.ToolCallID, Target: row.AgentID})
	default:
		r.Skip(row.Type)
	}
}

func (r *reader) completed(row *row) {
	call, started := r.running[row.Data.ToolCallID]
	if !started {
		r.Add(adapter.Unknown(row.Type)...)
		return
	}
	delete(r.running, call.ID)
	if !row.Data.Success {
		r.Add(failed(call, row.Data.Error.Message)...)
		return
	}
	for _, e := range succeeded(call, row.Data.Result.Content) {
		if hunks := adapter.Hunks(row.Data.Result.DetailedContent); call.Name == "edit" && len(e.Changes) == 1 && len(hunks) > 0 {
			e.Changes[0].Hunks = hunks // whole lines, with their numbers
		}
		r.Add(e)
	}
}
