package gemini

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// row is a chat file's header, one of its messages or updates, or a line of the headless stream.
type row struct {
	SessionID, ProjectHash     string
	ID, Timestamp, Type, Model string
	Content                    adapter.Words
	Tokens                     struct{ Input, Output, Thoughts int }
	ToolCalls                  []toolCall
	// Messages is the whole conversation: in the files of older clients, and in an update that replaces it.
	Messages []*row
	Set      *row `json:"$set"`

	StreamSession        string `json:"session_id"`
	ToolID               string `json:"tool_id"`
	ToolName             string `json:"tool_name"`
	Role, Status, Output string
	Parameters           adapter.Fields
	Error                struct{ Message string }
}

type toolCall struct {
	ID, Name, Status, Timestamp, AgentID string
	Args                                 adapter.Fields
	ResultDisplay                        json.RawMessage
	Result                               []struct {
		FunctionResponse struct {
			Response struct{ Output, Error string }
		}
	}
}

// reader keeps the last version of each message. One that was later rewound or removed still happened.
type reader struct {
	adapter.Log
	projectHash string
	messages    []*row
	byID        map[string]int
	streamed    map[string]adapter.Call
}

func readTranscript(text io.Reader, path string) (event.Session, error) {
	main, err := readChat(text, "")
	if err != nil || path == "" {
		return main, err
	}
	if start := strings.TrimSpace(adapter.FileEnd(filepath.Join(filepath.Dir(path), "..", ".project_root"))); start != "" {
		main.Root = start
	}
	for _, e := range main.Events {
		if e.Kind != event.Delegate || adapter.Slug(main.ID+e.Target) != main.ID+e.Target {
			continue
		}
		file, err := os.Open(filepath.Join(filepath.Dir(path), main.ID, e.Target+".jsonl"))
		if err != nil {
			continue // its work is then a blind spot
		}
		child, err := readChat(adapter.Text(file), e.Target)
		if file.Close(); err != nil {
			return main, fmt.Errorf("subagent %s: %w", e.Target, err)
		}
		main.Events = event.Interleave(main.Events, child.Events)
	}
	return main, nil
}

func readChat(text io.Reader, subagent string) (event.Session, error) {
	r := &reader{Log: adapter.Log{Subagent: subagent}, byID: map[string]int{}, streamed: map[string]adapter.Call{}}
	err := adapter.Rows(text, &r.Log, r.collect)
	gaps := r.Events
	r.Events = nil
	for _, message := range r.messages {
		r.read(message)
	}
	r.Events = event.Interleave(r.Events, gaps)
	r.Root = r.startFolder()
	return r.Done(), err
}

func (r *reader) collect(update *row) {
	r.SetTime(update.Timestamp)
	r.ID, r.projectHash = cmp.Or(r.ID, update.SessionID, update.StreamSession), cmp.Or(r.projectHash, update.ProjectHash)
	if update.Set != nil {
		update.Messages = update.Set.Messages
	}
	for _, message := range update.Messages {
		if _, known := r.byID[cmp.Or(message, &row{}).ID]; message != nil && !known {
			r.collect(message)
		}
	}
	switch at, known := r.byID[update.ID]; {
	case update.Type == "":
		r.Ignore("update")
	case known && update.ID != "":
		r.messages[at] = update
	default:
		r.byID[update.ID], r.messages = len(r.messages), append(r.messages, update)
	}
}

func (r *reader) read(message *row) {
	r.SetTime(message.Timestamp)
	r.Model = cmp.Or(message.Model, r.Model)
	switch text, last := message.Content.String(), len(r.Events)-1; {
	case message.Type == "user" || message.Role == "user":
		if text != "" && !strings.HasPrefix(text, "<session_context>") {
			r.Ask(text)
		}
	case message.Type == "gemini" || len(message.ToolCalls) > 0:
		r.Spend(message.Tokens.Input, message.Tokens.Output+message.Tokens.Thoughts)
		r.Say(text)
		for _, call := range message.ToolCalls {
			r.called(call)
		}
	case message.Type == "message" && last >= 0 && r.Events[last].Kind == event.Message: // the stream sends text in pieces
		r.Events[last].Text += text
	case message.Type == "message":
		r.Say(text)
	case message.Type == "tool_use":
		r.streamed[message.ToolID] = tools.Call(message.ToolID, message.ToolName, message.Parameters)
		r.Add(r.streamed[message.ToolID].Started()...)
	case message.Type == "tool_result":
		shown, _ := json.Marshal(message.Output) // the stream has only what the user sees, so no exit code
		r.Add(ended(r.streamed[message.ToolID], result{text: message.Output, display: shown, failure: message.Error.Message})...)
	case message.Type == "result":
		r.EndTurn()
	default:
		r.Skip(message.Type)
	}
}

func (r *reader) called(c toolCall) {
	call := tools.Call(c.ID, c.Name, c.Args)
	r.NotePlan(call)
	switch {
	case c.Status == "cancelled":
		r.Add(call.Ended(adapter.Outcome{Status: event.Denied})...)
	case len(c.Result) == 0:
		r.Add(call.Started()...)
	default:
		response := c.Result[0].FunctionResponse.Response
		for _, e := range ended(call, result{text: response.Output, display: c.ResultDisplay, failure: response.Error}) {
			e.Target = cmp.Or(c.AgentID, e.Target)
			r.Add(e)
		}
	}
}

// startFolder finds the folder whose hash is in the header among those that hold the edited files.
func (r *reader) startFolder() string {
	for _, e := range r.Events {
		for _, change := range e.Changes {
			for end := len(change.Path); end > 0; end = strings.LastIndexAny(change.Path[:end], `/\`) {
				if event.HashOf([]byte(change.Path[:end])) == r.projectHash {
					return change.Path[:end]
				}
			}
		}
	}
	return ""
}
