package copilot

import (
	"cmp"
	"encoding/json"
	"io"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/event"
)

type row struct {
	Type, Timestamp, AgentID string
	Data                     struct {
		SessionID, Content, Model, ToolCallID, ToolName string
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
}

func readTranscript(text io.Reader, _ string) (event.Session, error) {
	r := &reader{running: map[string]adapter.Call{}}
	err := adapter.Rows(text, &r.Log, r.read)
	return r.Done(), err
}

func (r *reader) read(row *row) {
	r.SetTime(row.Timestamp)
	r.Subagent = row.AgentID
	switch data := &row.Data; row.Type {
	case "session.start":
		r.ID, r.Root = data.SessionID, data.Context.Cwd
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
	call := r.running[row.Data.ToolCallID]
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
