package codex

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/event"
)

type payload struct {
	Session     string          `json:"session_id"`
	Transcript  string          `json:"transcript_path"`
	Name        string          `json:"hook_event_name"`
	Subagent    string          `json:"agent_id"`
	Tool        string          `json:"tool_name"`
	CallID      string          `json:"tool_use_id"`
	ParentCall  string          `json:"parent_tool_use_id"`
	Input       adapter.Fields  `json:"tool_input"`
	Response    json.RawMessage `json:"tool_response"`
	LastMessage string          `json:"last_assistant_message"`
	SentBack    bool            `json:"stop_hook_active"`

	Cwd, Model, Source, Prompt string
}

func readHook(data []byte, _ string) (adapter.Delivery, error) {
	var p payload
	if err := adapter.Decode(data, &p); err != nil {
		return adapter.Delivery{}, err
	}
	if p.Session == "" || p.Name == "" {
		return adapter.Delivery{}, adapter.Lacks("session_id or hook_event_name")
	}
	log := adapter.Log{Model: p.Model, Subagent: p.Subagent}
	switch p.Name {
	case "UserPromptSubmit":
		log.Ask(request(p.Prompt))
	case "PreToolUse":
		log.Add(p.call().Started()...)
	case "PostToolUse":
		log.Add(p.ended()...)
	case "Stop":
		log.Add(adapter.Closing(p.LastMessage)...)
	}
	if p.Subagent != "" {
		p.Transcript = "" // it is the subagent's own
	}
	return adapter.Delivery{Session: p.Session, Transcript: p.Transcript, Dir: p.Cwd, Events: log.Events, SentBack: p.SentBack,
		Fresh: p.Name == "SessionStart" && (p.Source == "startup" || p.Source == "clear")}, nil
}

// call joins a patch to the shell command that carried it.
func (p payload) call() adapter.Call {
	if p.Tool == "apply_patch" {
		p.CallID = cmp.Or(p.ParentCall, p.CallID)
	}
	return newCall(p.CallID, p.Tool, p.Input)
}

func (p payload) ended() []event.Event {
	var shown adapter.Words
	_ = json.Unmarshal(p.Response, &shown)
	call, end := p.call(), adapter.Outcome{Status: event.OK, Output: cmp.Or(shown.String(), strings.Trim(string(p.Response), `"`))}
	switch call.Kind() {
	case event.Command:
		if ran, found := p.transcribed(); found {
			events := call.Ended(ran.outcome())
			events[0].Dir = ran.dir()
			return events
		}
		end.Status = event.Unknown
	case event.Write:
		if strings.HasPrefix(end.Output, "Exit code: ") && !strings.HasPrefix(end.Output, "Exit code: 0") {
			end.Status = event.Failed
		}
	}
	return call.Ended(end)
}

// transcribed finds the command's row, which alone has its exit code, its folder and all of its output.
func (p payload) transcribed() (item, bool) {
	const longestRow = 512 << 10
	for line := range bytes.Lines(adapter.LastLines(p.Transcript, longestRow)) {
		var r row
		isOfCall := bytes.Contains(line, []byte(p.CallID)) && adapter.Decode(line, &r) == nil && r.Payload.Item.ID == p.CallID
		if isOfCall && r.Payload.Item.ExitCode != nil {
			return r.Payload.Item, true
		}
	}
	return item{}, false
}
