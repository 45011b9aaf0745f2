package gemini

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

var tools = adapter.Tools{
	{Names: "run_shell_command", Kind: event.Command, Text: "command", Dir: "dir_path directory"},
	{Names: "read_file read_many_files list_directory glob grep_search search_file_content", Kind: event.Read,
		Target: "file_path absolute_path dir_path", Text: "pattern"},
	{Names: "write_file", Kind: event.Write, Target: "file_path", Content: "content"},
	{Names: "replace", Kind: event.Write, Target: "file_path", Old: "old_string", New: "new_string"},
	{Names: "web_fetch google_web_search", Kind: event.Network, Text: "prompt query"},
	{Names: "invoke_agent", Kind: event.Delegate, Text: "prompt"},
	{Names: "complete_task write_todos update_topic save_memory ask_user activate_skill enter_plan_mode exit_plan_mode" +
		" get_internal_docs read_background_output list_background_processes"},
}

// result is what a tool returned.
type result struct {
	// text is what the model was shown, and display what the user was.
	text    string
	display json.RawMessage
	failure string
}

// ended returns the finished call, or the news that it brought of background commands.
func ended(call adapter.Call, r result) []event.Event {
	text := strings.TrimSuffix(strings.TrimPrefix(r.text, "<untrusted_context>\n"), "\n</untrusted_context>")
	end := adapter.Outcome{Status: event.OK, Output: text}
	switch {
	case call.Name == "read_background_output":
		return []event.Event{{Target: call.Args.String("pid"), Output: adapter.Shorten(text)}}
	case call.Name == "list_background_processes":
		return exits(text)
	case strings.HasPrefix(r.failure, "Tool execution blocked"), strings.HasPrefix(r.failure, "Tool execution denied"),
		strings.Contains(r.failure, "User denied"):
		end = adapter.Outcome{Status: event.Denied, Output: r.failure}
	case r.failure != "":
		end = adapter.Outcome{Status: event.Failed, Output: r.failure}
	case call.Kind() == event.Command:
		var shown string
		_ = json.Unmarshal(r.display, &shown) // in the terminal it is a grid of cells
		end = commandOutcome(text, shown)
	case call.Kind() == event.Write:
		end.Changes = changes(r.display)
	}
	return call.Ended(end)
}

// commandOutcome reads the lines that the client puts below the output, last first.
// shown, the bare output, tells them from output that looks the same.
func commandOutcome(text, shown string) adapter.Outcome {
	if rest, moved := strings.CutPrefix(text, "Command moved to background (PID: "); moved {
		pid, _, _ := strings.Cut(rest, ")")
		return adapter.Outcome{Status: event.Background, Target: pid}
	}
	if strings.HasPrefix(text, "Command was automatically cancelled") || strings.HasPrefix(text, "Command was cancelled") {
		return adapter.Outcome{Status: event.CutOff, Output: text}
	}
	output := strings.TrimPrefix(text, "Output: ")
	take := func(label string) (value string, found bool) {
		start := strings.LastIndexByte(output, '\n')
		if value, found = strings.CutPrefix(output[start+1:], label); !found || start < 0 || output == shown {
			return "", false
		}
		output = output[:start]
		return value, value != "(none)"
	}
	_, whole := take("Process Group PGID: ")
	take("Background PIDs: ")
	_, killed := take("Signal: ")
	code, _ := take("Exit Code: ")
	exit, _ := strconv.Atoi(code)
	if output == "(empty)" {
		output = ""
	}
	switch {
	case killed:
		return adapter.Outcome{Status: event.CutOff, Output: output}
	case code == "" && !whole:
		return adapter.Outcome{Status: event.Unknown, Output: output}
	}
	return adapter.Exited(exit, output)
}

// exits reads lines such as: - [PID 12] EXITED: `make` (Exit Code: 4)
func exits(listing string) (news []event.Event) {
	for line := range strings.Lines(listing) {
		pid, rest, exited := strings.Cut(strings.TrimPrefix(line, "- [PID "), "] EXITED")
		_, code, _ := strings.Cut(rest, "` (Exit Code: ")
		if exit, err := strconv.Atoi(strings.TrimRight(code, ")\r\n")); exited && err == nil {
			end := adapter.Exited(exit, "")
			news = append(news, event.Event{Target: pid, Status: end.Status, Exit: end.Exit})
		}
	}
	return news
}

func changes(display json.RawMessage) []diff.File {
	var edit struct {
		FilePath, OriginalContent, NewContent string
		IsNewFile                             bool
	}
	if json.Unmarshal(display, &edit) != nil || edit.FilePath == "" {
		return nil
	}
	op := diff.Modified
	if edit.IsNewFile {
		op = diff.Added
	}
	return []diff.File{diff.Compare(edit.FilePath, op, []byte(edit.OriginalContent), []byte(edit.NewContent))}
}
