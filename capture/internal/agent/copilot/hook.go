package copilot

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/event"
)

type payload struct {
	SessionID, ParentAgentID, TranscriptPath string
	Cwd, Source, Prompt, ToolName, Error     string
	Timestamp                                int64
	ToolArgs                                 adapter.Fields
	ToolResult                               struct{ ResultType, TextResultForLlm string }
	SentBack                                 bool `json:"stop_hook_active"`

	// VS Code runs the same hooks, with other tools and payloads. Only it names the event.
	HookEventName string
	EditorEvent   string `json:"hook_event_name"`
}

func readHook(data []byte, name string) (adapter.Delivery, error) {
	var p payload
	if err := adapter.Decode(data, &p); err != nil {
		return adapter.Delivery{}, err
	}
	if p.HookEventName != "" || p.EditorEvent != "" {
		return adapter.Delivery{}, nil
	}
	if p.SessionID == "" {
		return adapter.Delivery{}, adapter.Lacks("sessionId")
	}
	log := adapter.Log{At: adapter.Millis(p.Timestamp)}
	if p.ParentAgentID != "" {
		log.Subagent = p.SessionID
	}
	switch call := tools.Call("", p.ToolName, p.ToolArgs); {
	case name == "":
		return adapter.Delivery{}, errors.New("give the event's name after the agent's: Copilot's payloads do not hold it")
	case strings.Contains(name, "ToolUse") && p.ToolName == "":
		return adapter.Delivery{}, adapter.Lacks("toolName")
	case name == "userPromptSubmitted":
		log.Ask(p.Prompt)
	case name == "preToolUse":
		log.Add(call.Started()...)
	case name == "postToolUse" && cmp.Or(p.ToolResult.ResultType, "success") == "success":
		for _, e := range succeeded(call, p.ToolResult.TextResultForLlm) {
			e.Contained = e.Kind == event.Delegate // a subagent's calls fire hooks of their own
			log.Add(e)
		}
	case name == "postToolUse" || name == "postToolUseFailure":
		log.Add(failed(call, cmp.Or(p.Error, p.ToolResult.TextResultForLlm))...)
	case name == "agentStop" && log.Subagent == "":
		log.Add(adapter.Closing(lastWords(p.TranscriptPath))...)
	}
	return adapter.Delivery{Session: cmp.Or(p.ParentAgentID, p.SessionID), Transcript: p.TranscriptPath, Dir: p.Cwd, Events: log.Events,
		Fresh: name == "sessionStart" && p.Source != "resume", SentBack: p.SentBack}, nil
}

// lastWords waits a moment for the closing message: the payload lacks it, and the log may lag behind.
func lastWords(transcript string) string {
	const tries, pause = 20, 50 * time.Millisecond
	for range tries {
		if words := adapter.LastWords(adapter.Recent(transcript, readTranscript)); words != "" || !adapter.Exists(transcript) {
			return words
		}
		time.Sleep(pause)
	}
	return ""
}
