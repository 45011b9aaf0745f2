package cursor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

type payload struct {
	Session     string         `json:"conversation_id"`
	Name        string         `json:"hook_event_name"`
	Roots       []string       `json:"workspace_roots"`
	Transcript  string         `json:"transcript_path"`
	Tool        string         `json:"tool_name"`
	CallID      string         `json:"tool_use_id"`
	Input       adapter.Fields `json:"tool_input"`
	Output      adapter.Fields `json:"tool_output"`
	Error       string         `json:"error_message"`
	Failure     string         `json:"failure_type"`
	Interrupted bool           `json:"is_interrupt"`
	File        string         `json:"file_path"`
	Loops       int            `json:"loop_count"`
	TokensIn    int            `json:"input_tokens"`
	TokensOut   int            `json:"output_tokens"`

	Cwd, Model, Prompt, Text, Status string
	Edits                            json.RawMessage
}

// CarryOn returns what a hook must print for Cursor to go on. Cursor runs Claude Code's hooks too, and expects the same of them.
func CarryOn(eventName string) string {
	switch eventName {
	case "beforeSubmitPrompt":
		return `{"continue":true}`
	case "preToolUse", "beforeShellExecution", "beforeMCPExecution", "beforeReadFile", "beforeTabFileRead", "subagentStart":
		return `{"permission":"allow"}`
	}
	return "{}"
}

func readHook(data []byte, _ string) (adapter.Delivery, error) {
	var p payload
	if err := adapter.Decode(data, &p); err != nil {
		return adapter.Delivery{}, err
	}
	if p.Name == "" {
		return adapter.Delivery{}, adapter.Lacks("hook_event_name")
	}
	log := adapter.Log{Model: p.Model}
	switch p.Name {
	case "beforeSubmitPrompt":
		log.Ask(p.Prompt)
	case "postToolUse":
		log.Add(p.succeeded()...)
	case "postToolUseFailure":
		log.Add(p.failed()...)
	case "afterFileEdit":
		log.Add(p.edited()...)
	case "afterAgentResponse":
		log.Spend(p.TokensIn, p.TokensOut)
		log.Say(p.Text)
	case "stop":
		end := event.Event{Kind: event.TurnEnd}
		if p.Status == "aborted" || p.Status == "error" {
			end.Status = event.CutOff
		}
		log.Add(end)
	}
	return adapter.Delivery{Session: p.Session, Transcript: p.Transcript, Dir: cmp.Or(p.Cwd, p.workspace()), Events: log.Events,
		Fresh: p.Name == "sessionStart", SentBack: p.Loops > 0, Leaving: p.Name == "sessionEnd", Quiet: CarryOn(p.Name)}, nil
}

// workspace returns the root that holds the payload's file, or else the first.
func (p payload) workspace() string {
	file := native(cmp.Or(p.File, p.Input.String(pathKeys+" cwd working_directory")))
	for _, root := range p.Roots {
		if strings.HasPrefix(file+"/", native(root)+"/") {
			return native(root)
		}
	}
	return native(cmp.Or(p.Roots...))
}

// native undoes the spelling /c:/Users.
func native(path string) string {
	if len(path) > 2 && path[0] == '/' && path[2] == ':' {
		return path[1:]
	}
	return path
}

func (p payload) succeeded() []event.Event {
	call := tools.Call(p.CallID, p.Tool, p.Input)
	end := adapter.Outcome{Status: event.OK, Output: p.Output.String("output stdout input")}
	switch {
	case call.Kind() == event.Write && p.Tool != "Delete":
		return nil // afterFileEdit tells of the same edit, with the lines that it replaced
	case call.Kind() == event.Command:
		var code *int
		if end.Status = event.Unknown; json.Unmarshal(p.Output["exitCode"], &code) == nil && code != nil {
			end = adapter.Exited(*code, end.Output)
		}
	}
	return call.Ended(end)
}

func (p payload) failed() []event.Event {
	end := adapter.Outcome{Status: event.Failed, Output: p.Error}
	if p.Failure == "permission_denied" {
		end.Status = event.Denied
	} else if p.Failure == "timeout" || p.Interrupted {
		end.Status = event.CutOff
	}
	return tools.Call(p.CallID, p.Tool, p.Input).Ended(end)
}

func (p payload) edited() []event.Event {
	file := native(p.File)
	name, _ := json.Marshal(file)
	events := tools.Call("", p.Name, adapter.Fields{"file_path": name, "edits": p.Edits}).Ended(adapter.Outcome{Status: event.OK})
	if changes := events[0].Changes; len(changes) == 1 && !bytes.ContainsRune(p.Edits, '{') { // a new file comes with no edits
		changes[0] = diff.Compare(file, diff.Added, nil, []byte(adapter.FileEnd(file)))
	}
	return events
}
