package copilot

import (
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

var tools = adapter.Tools{
	{Names: "bash powershell", Kind: event.Command, Text: "command"},
	{Names: "view grep rg glob", Kind: event.Read, Target: "path", Text: "pattern"},
	{Names: "create", Kind: event.Write, Target: "path", Content: "file_text", Op: diff.Added},
	{Names: "edit", Kind: event.Write, Target: "path", Old: "old_str", New: "new_str"},
	{Names: "apply_patch", Kind: event.Write, Patch: "input patch"},
	{Names: "web_fetch web_search", Kind: event.Network, Target: "url", Text: "query"},
	{Names: "task", Kind: event.Delegate, Text: "description"},
	{Names: "read_bash read_powershell list_bash stop_bash read_agent write_agent list_agents report_intent update_todo" +
		" ask_user skill sql session_store_sql store_memory task_complete exit_plan_mode fetch_copilot_cli_documentation"},
}

// succeeded returns a call that the client calls a success, as it does every command that it could start.
func succeeded(call adapter.Call, text string) []event.Event {
	switch {
	case call.Kind() == event.Command:
		return call.Ended(commandOutcome(text))
	case call.Name == "read_bash" || call.Name == "read_powershell":
		end := commandOutcome(text)
		return []event.Event{{Target: call.Args.String("shellId"), Status: end.Status, Exit: end.Exit, Output: adapter.Shorten(end.Output)}}
	}
	return call.Ended(adapter.Outcome{Status: event.OK, Output: text})
}

// commandOutcome reads the last line, such as <shellId: 1 completed with exit code 3>.
func commandOutcome(text string) adapter.Outcome {
	text = strings.TrimSpace(text)
	start := strings.LastIndexByte(text, '\n') + 1
	output, last := text[:start], text[start:]
	_, code, exited := strings.Cut(last, " with exit code ")
	_, shell, named := strings.Cut(last, "shellId: ")
	end := adapter.Outcome{Status: event.Unknown, Output: text}
	switch exit, err := strconv.Atoi(strings.TrimSuffix(code, ">")); {
	case !strings.HasPrefix(last, "<"):
	case exited && err == nil:
		end = adapter.Exited(exit, output)
	case named:
		shell, _, _ = strings.Cut(shell, " ")
		end = adapter.Outcome{Status: event.Background, Target: strings.TrimRight(shell, ">."), Output: output}
	}
	end.Clipped = strings.HasPrefix(text, "Output too large")
	return end
}

func failed(call adapter.Call, message string) []event.Event {
	end := adapter.Outcome{Status: event.Failed, Output: message}
	if call.Kind() == event.Command { // one that ran is a success, whatever its exit code
		end.Status = event.Denied
	}
	return call.Ended(end)
}
