package pi

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/lazy"
)

var tools = adapter.Tools{
	{Names: "bash powershell", Kind: event.Command, Text: "command"},
	{Names: "read grep find ls", Kind: event.Read, Target: "path", Text: "pattern"},
	{Names: "write", Kind: event.Write, Target: "path", Content: "content"},
	{Names: "edit", Kind: event.Write, Target: "path", Old: "oldText", New: "newText", Edits: "edits"},
	{Names: "tool_search"},
}

var (
	// ending is the last line of the result of a command that did not succeed.
	ending = lazy.Regexp(`(?:^|\n\n)Command (?:exited with code (\d+)|aborted|timed out|terminated).*$`)
	// cutNotice follows an output whose start was dropped.
	cutNotice = lazy.Regexp(`\n\n\[Showing (?:lines|last) \d.*\]$`)
)

func (b block) call() adapter.Call { return tools.Call(b.ID, b.Name, b.Arguments) }

func outcome(call adapter.Call, result *message) adapter.Outcome {
	end := adapter.Outcome{Status: event.OK, Output: result.text()}
	switch hunks := adapter.Hunks(result.Details.Patch); {
	case call.Kind() == event.Command:
		return commandOutcome(end.Output, result.IsError)
	case result.IsError:
		end.Status = event.Failed
	case len(hunks) > 0:
		end.Changes = []diff.File{{Path: call.Args.String("path"), Op: diff.Modified, Hunks: hunks}}
	}
	return end
}

func commandOutcome(text string, isError bool) adapter.Outcome {
	end := adapter.Outcome{Status: event.OK, Output: text}
	switch last := ending().FindStringSubmatch(text); {
	case last != nil && (isError || strings.HasPrefix(text, "Command failed\n")): // early versions did not call it an error
		exit, _ := strconv.Atoi(cmp.Or(last[1], "-1"))
		end = adapter.Exited(exit, strings.TrimSuffix(text, last[0]))
	case isError: // an extension refused it, or its arguments were wrong
		end.Status = event.Denied
	}
	notice := cutNotice().FindString(end.Output)
	if end.Output, end.Clipped = strings.TrimSuffix(end.Output, notice), notice != ""; end.Output == "(no output)" {
		end.Output = ""
	}
	return end
}

// ownCommand reads what a person ran with ! or !!.
func ownCommand(row *row) event.Event {
	m, exit := &row.Message, -1
	if m.ExitCode != nil && !m.Cancelled {
		exit = *m.ExitCode
	}
	end := adapter.Exited(exit, m.Output)
	return event.Event{Kind: event.Command, CallID: cmp.Or(row.ID, event.Provisional(row.Timestamp)), Tool: "bash", ByPerson: true,
		Text: m.Command, Status: end.Status, Exit: end.Exit, Output: adapter.Shorten(end.Output), Clipped: m.Truncated}
}
