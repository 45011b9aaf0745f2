package claudecode

import (
	"cmp"
	"encoding/json"
	"os"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/agent/cursor"
	"github.com/orunmila-dev/orunmila/internal/event"
)

type payload struct {
	Session     string          `json:"session_id"`
	Transcript  string          `json:"transcript_path"`
	Dir         string          `json:"cwd"`
	Name        string          `json:"hook_event_name"`
	Model       string          `json:"model"`
	Subagent    string          `json:"agent_id"`
	Source      string          `json:"source"`
	Prompt      string          `json:"prompt"`
	Tool        string          `json:"tool_name"`
	CallID      string          `json:"tool_use_id"`
	Input       json.RawMessage `json:"tool_input"`
	Response    json.RawMessage `json:"tool_response"`
	Error       string          `json:"error"`
	Interrupted bool            `json:"is_interrupt"`
	DurationMS  float64         `json:"duration_ms"`
	LastMessage string          `json:"last_assistant_message"`
	SentBack    bool            `json:"stop_hook_active"`

	// Copilot and Cursor run Claude Code's hooks too, and report results differently. These fields give them away.
	Timestamp     json.RawMessage `json:"timestamp"`
	ToolResult    json.RawMessage `json:"tool_result"`
	CursorVersion string          `json:"cursor_version"`
}

func readHook(data []byte, _ string) (adapter.Delivery, error) {
	var p payload
	if err := adapter.Decode(data, &p); err != nil {
		return adapter.Delivery{}, err
	}
	if p.CursorVersion != "" {
		return adapter.Delivery{Quiet: cursor.CarryOn(p.Name)}, nil
	}
	if p.Timestamp != nil || p.ToolResult != nil {
		return adapter.Delivery{}, nil
	}
	if p.Session == "" || p.Name == "" {
		return adapter.Delivery{}, adapter.Lacks("session_id or hook_event_name")
	}
	delivery := adapter.Delivery{Session: p.Session, Transcript: p.Transcript, Dir: p.Dir, Project: os.Getenv("CLAUDE_PROJECT_DIR"),
		Fresh: p.Name == "SessionStart" && (p.Source == "startup" || p.Source == "clear"), SentBack: p.SentBack}
	for _, e := range p.events() {
		if e.Kind == "" && e.Status == event.Started {
			continue
		}
		e.Subagent, e.Dir, e.Model, e.DurationMS = p.Subagent, p.Dir, p.Model, int(p.DurationMS)
		e.Contained = e.Kind == event.Delegate // a subagent's calls fire hooks of their own
		delivery.Events = append(delivery.Events, e)
	}
	return delivery, nil
}

func (p payload) events() []event.Event {
	switch p.Name {
	case "UserPromptSubmit":
		if news, ok := notification(p.Prompt); ok {
			if file := between(p.Prompt, "output-file"); between(p.Prompt, "result") == "" && strings.HasSuffix(file, ".output") {
				news.Output = cmp.Or(adapter.FileEnd(file), news.Output)
			}
			return []event.Event{news}
		}
		return []event.Event{{Kind: event.Prompt, Text: p.Prompt, Automatic: adapter.Automatic(p.Prompt)}}
	case "PreToolUse":
		return []event.Event{newCall(p.CallID, p.Tool, p.Input).started()}
	case "PostToolUse":
		return p.succeeded()
	case "PostToolUseFailure":
		end := outcome{text: p.Error, status: event.Failed}
		if p.Interrupted {
			end.status = event.CutOff
		}
		return newCall(p.CallID, p.Tool, p.Input).finished(nil, end)
	case "Stop":
		return []event.Event{{Kind: event.Message, Text: p.LastMessage}, {Kind: event.TurnEnd}}
	case "Interrupt":
		return []event.Event{{Kind: event.TurnEnd, Status: event.CutOff}}
	case "StopFailure": // its last message is the client's error text, not the agent's words
		return []event.Event{{Kind: event.TurnEnd, Status: event.Failed}}
	}
	return nil
}

func (p payload) succeeded() []event.Event {
	end := outcome{status: event.OK}
	_ = adapter.Decode(p.Response, &end.result) // its shape differs from tool to tool
	switch kindOf(p.Tool) {
	case event.Tool:
		var shown content
		_ = adapter.Decode(p.Response, &shown)
		end.text = cmp.Or(shown.text(), string(p.Response))
	case event.Read:
		if end.result.File.Content == "" {
			var found struct {
				Content   string
				Filenames []string
			}
			_ = adapter.Decode(p.Response, &found)
			end.text = cmp.Or(found.Content, strings.Join(found.Filenames, "\n"), string(p.Response))
		}
	case event.Command:
		if whole := adapter.FileEnd(end.result.PersistedOutputPath); whole != "" {
			end.result.Stdout, end.result.PersistedOutputPath = whole, ""
		}
	}
	return newCall(p.CallID, p.Tool, p.Input).finished(nil, end)
}

// notification reads the client's report that a background command or subagent has ended, or that a monitor printed a line.
func notification(text string) (event.Event, bool) {
	if !strings.HasPrefix(strings.TrimSpace(text), "<task-notification>") {
		return event.Event{}, false
	}
	_, code, _ := strings.Cut(between(text, "summary"), "with exit code ")
	exit, _ := strconv.Atoi(code)
	news := event.Event{CallID: between(text, "tool-use-id"), Target: between(text, "task-id"),
		Output: adapter.Shorten(cmp.Or(between(text, "result"), between(text, "event")))}
	news.Status, news.Exit = taskStatus(between(text, "status"), exit)
	return news, true
}
