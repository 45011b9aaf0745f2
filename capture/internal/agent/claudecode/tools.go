package claudecode

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// bookkeeping tools touch nothing but the conversation.
var bookkeeping = []string{"TodoWrite", "TodoRead", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet", "ToolSearch", "Skill",
	"AskUserQuestion",
	"EnterPlanMode", "ExitPlanMode", "SendMessage", "TeamCreate", "TeamDelete", "TaskStop", "KillShell", "KillBash",
	"ScheduleWakeup", "ListAgents", "EnterWorktree", "ExitWorktree", "SendUserFile", "ReportFindings", "PushNotification",
	"ReadNotifications", "CronCreate", "CronDelete", "CronList", "ProposeSkills", "ProposeGoal", "RefreshMcpTools"}

type replacement struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
}

type toolInput struct {
	replacement
	Edits        []replacement `json:"edits"`
	FilePath     string        `json:"file_path"`
	LSPPath      string        `json:"filePath"`
	NotebookPath string        `json:"notebook_path"`
	NewSource    string        `json:"new_source"`
	Content      string        `json:"content"`
	Command      string        `json:"command"`
	Path         string        `json:"path"`
	Pattern      string        `json:"pattern"`
	URL          string        `json:"url"`
	Query        string        `json:"query"`
	Description  string        `json:"description"`
	Prompt       string        `json:"prompt"`
	SubagentType string        `json:"subagent_type"`
	TaskID       string        `json:"task_id"`
	BashID       string        `json:"bash_id"`
	Body         string        `json:"body"`
}

type patchHunk struct {
	OldStart int      `json:"oldStart"`
	NewStart int      `json:"newStart"`
	Lines    []string `json:"lines"`
}

// toolResult is tool_response in hooks and toolUseResult in transcripts.
type toolResult struct {
	Stdout                   string `json:"stdout"`
	Stderr                   string `json:"stderr"`
	Interrupted              bool
	BackgroundTaskID         string
	TaskID, RunID            string // of a monitor, and of a workflow
	ReturnCodeInterpretation string
	PersistedOutputPath      string
	BashEditDiff             struct {
		Files []struct {
			FilePath         string
			Hunks            []patchHunk
			Created, Deleted bool
		}
	}
	Type            string `json:"type"`
	OriginalFile    *string
	StructuredPatch []patchHunk
	File            struct {
		Content string `json:"content"`
	} `json:"file"`
	Status     string
	AgentID    string
	TeammateID string `json:"agent_id"`
	Task       struct {
		Status, Output string
		ExitCode       int
	}
}

// call is one use of a tool, as far as it is known.
type call struct {
	id, tool string
	input    toolInput
	rawInput string // kept only for tools that we do not know
}

// outcome is how a call ended.
type outcome struct {
	result toolResult
	text   string // what the model was shown
	status event.Status
}

func newCall(id, tool string, input []byte) *call { return new(call).reset(id, tool, input) }

func (c *call) reset(id, tool string, input []byte) *call {
	*c = call{id: id, tool: tool}
	_ = adapter.Decode(input, &c.input)                 // a call may have no input
	if kindOf(tool) == event.Tool && !c.setsComment() { // its words are claims, and must not be their own evidence
		c.rawInput = adapter.Shorten(string(input))
	}
	return c
}

// setsComment reports whether the call rewrites the comment in which Claude Code's GitHub action answers.
func (c *call) setsComment() bool { return strings.HasSuffix(c.tool, "__update_claude_comment") }

func kindOf(tool string) event.Kind {
	switch tool {
	case "Bash", "PowerShell", "Monitor":
		return event.Command
	case "Read", "Grep", "Glob", "LS", "NotebookRead", "LSP":
		return event.Read
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		return event.Write
	case "WebFetch", "WebSearch":
		return event.Network
	case "Agent", "Task", "Workflow":
		return event.Delegate
	case "TaskOutput", "BashOutput":
		return ""
	}
	if slices.Contains(bookkeeping, tool) {
		return ""
	}
	return event.Tool
}

func (c *call) started() event.Event {
	in := &c.input
	e := event.Event{Kind: kindOf(c.tool), CallID: c.id, Tool: c.tool, Status: event.Started}
	switch e.Kind {
	case event.Command:
		e.Text = in.Command
	case event.Read, event.Write:
		e.Target, e.Text = cmp.Or(in.FilePath, in.LSPPath, in.NotebookPath, in.Path), in.Pattern
	case event.Network:
		e.Target, e.Text = in.URL, in.Query
	case event.Delegate:
		title := cmp.Or(in.SubagentType, "subagent") + ": " + cmp.Or(in.Description, c.tool)
		e.Text = strings.TrimSpace(title + "\n" + adapter.Shorten(in.Prompt))
		e.Contained = in.SubagentType == "Explore" || in.SubagentType == "Plan"
	case event.Tool:
		e.Text = c.rawInput
	}
	return e
}

// finished appends the completed call, and any news that it brought of a background command.
func (c *call) finished(events []event.Event, end outcome) []event.Event {
	e := c.started()
	e.Status = end.status
	switch {
	case e.Kind == "":
		return append(events, c.polled(end)...)
	case e.Kind == event.Command:
		finishCommand(&e, end)
	case end.status != event.OK:
		e.Output = adapter.Shorten(end.text)
	case e.Kind == event.Read:
		news := finishRead(&e, cmp.Or(end.result.File.Content, end.text))
		return append(append(events, e), news...)
	case e.Kind == event.Write:
		e.Changes = []diff.File{c.change(e.Target, end)}
	case e.Kind == event.Delegate:
		e.Target, e.Output = cmp.Or(end.result.AgentID, end.result.TeammateID, end.result.RunID), adapter.Shorten(end.text)
		if end.result.Status != "" && end.result.Status != "completed" {
			e.Status, e.Output = event.Background, ""
		}
	case e.Kind == event.Tool:
		e.Output = adapter.Shorten(end.text)
	}
	return append(events, e)
}

func finishCommand(e *event.Event, end outcome) {
	result, task := end.result, cmp.Or(end.result.BackgroundTaskID, backgroundTask(end.text))
	e.Output = cmp.Or(strings.TrimSpace(result.Stdout+"\n"+result.Stderr), end.text)
	switch {
	case end.status == event.Failed:
		first, rest, _ := strings.Cut(strings.TrimPrefix(end.text, "Error: "), "\n")
		code, ran := strings.CutPrefix(first, "Exit code ")
		if e.Exit, _ = strconv.Atoi(strings.TrimSpace(code)); ran {
			e.Output, e.Clipped = rest, strings.Contains(rest, " characters truncated]")
		}
		if strings.Contains(end.text, "Command timed out after") || strings.Contains(end.text, "[Request interrupted") {
			e.Status = event.CutOff
		} else if !ran && refusal(end.text) {
			e.Status = event.Denied
		}
	case end.status != event.OK:
	case result.Interrupted:
		e.Status = event.CutOff
	case task != "" || e.Tool == "Monitor":
		e.Status, e.Target, e.Output = event.Background, cmp.Or(task, result.TaskID), ""
	case result.ReturnCodeInterpretation != "": // the client forgave an exit 1
		e.Status, e.Exit = event.Failed, 1
	case result.PersistedOutputPath != "" || strings.HasPrefix(e.Output, "<persisted-output>"):
		e.Clipped = true
	}
	e.Output = adapter.Shorten(e.Output)
	for _, file := range result.BashEditDiff.Files {
		change := diff.File{Path: file.FilePath, Op: diff.Modified, Hunks: hunks(file.Hunks)}
		if file.Created {
			change.Op = diff.Added
		} else if file.Deleted {
			change.Op = diff.Deleted
		}
		e.Changes = append(e.Changes, change)
	}
}

// backgroundTask reads the id from the client's words, which are all that a subagent's result holds.
func backgroundTask(text string) string {
	for _, opening := range []string{"Command running in background", "Command did not complete within"} {
		if strings.HasPrefix(text, opening) {
			_, id, _ := strings.Cut(text, "ID: ")
			id, _, _ = strings.Cut(id, ".")
			return strings.TrimSuffix(id, ")")
		}
	}
	return ""
}

// refusal knows the errors of clients too old to mark a denied call.
func refusal(text string) bool {
	signs := []string{"<tool_use_error>", "doesn't want to proceed", "has been denied", "action was denied", "requires approval",
		"hook error"}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
}

// finishRead keeps a file's text only when it is a command's output, which is evidence.
func finishRead(e *event.Event, content string) (news []event.Event) {
	e.Hash = event.HashOf([]byte(content))
	if e.IsSearch() {
		e.Output = adapter.Hits(e.Target, content)
	}
	if e.Tool != "Read" {
		return nil
	}
	name := path.Base(e.Target)
	if task, ok := strings.CutSuffix(name, ".output"); ok {
		return []event.Event{{Target: task, Output: adapter.Shorten(adapter.WithoutLineNumbers(content))}}
	}
	if strings.HasSuffix(name, ".log") || strings.HasSuffix(name, ".out") || path.Base(path.Dir(e.Target)) == "tool-results" {
		e.Output = adapter.Shorten(adapter.WithoutLineNumbers(content))
	}
	return nil
}

func (c *call) polled(end outcome) []event.Event {
	task := cmp.Or(c.input.TaskID, c.input.BashID)
	if task == "" || end.status != event.OK {
		return nil
	}
	result := end.result
	streams := strings.TrimSpace(result.Stdout + "\n" + result.Stderr)
	output := cmp.Or(result.Task.Output, streams, between(end.text, "output"), between(end.text, "stdout"))
	exit, _ := strconv.Atoi(between(end.text, "exit_code"))
	news := event.Event{Target: task, Output: adapter.Shorten(output)}
	news.Status, news.Exit = taskStatus(cmp.Or(result.Task.Status, between(end.text, "status")), cmp.Or(result.Task.ExitCode, exit))
	return []event.Event{news}
}

func taskStatus(status string, exit int) (event.Status, int) {
	switch {
	case status == "killed" || status == "stopped":
		return event.CutOff, 0
	case status == "failed" || exit != 0:
		return event.Failed, exit
	case status == "completed":
		return event.OK, 0
	}
	return "", 0
}

func (c *call) change(file string, end outcome) diff.File {
	result := end.result
	if c.tool == "Write" && result.OriginalFile != nil {
		return diff.Compare(file, diff.Modified, []byte(*result.OriginalFile), []byte(c.input.Content))
	}
	if len(result.StructuredPatch) > 0 {
		change := diff.File{Path: file, Op: diff.Modified, Hunks: hunks(result.StructuredPatch)}
		if result.OriginalFile != nil {
			change = change.Within([]byte(*result.OriginalFile))
		}
		return change
	}
	if c.tool == "Write" {
		op := diff.Modified
		if result.Type == "create" || strings.Contains(end.text, "created") {
			op = diff.Added
		}
		return diff.Compare(file, op, nil, []byte(c.input.Content))
	}
	change := diff.File{Path: file, Op: diff.Modified}
	for _, edit := range append(c.input.Edits, c.input.replacement, replacement{New: c.input.NewSource}) {
		change.Hunks = append(change.Hunks, adapter.Replacement(edit.Old, edit.New)...)
	}
	return change
}

func hunks(patch []patchHunk) (converted []diff.Hunk) {
	for _, hunk := range patch {
		lines := slices.DeleteFunc(hunk.Lines, func(line string) bool { return line == "" || line[0] == '\\' })
		for i, line := range lines {
			lines[i] = strings.TrimSuffix(line, "\r")
		}
		converted = append(converted, diff.Hunk{OldStart: hunk.OldStart, NewStart: hunk.NewStart, Lines: lines})
	}
	return converted
}

// between returns the text inside the first <tag>, or "".
func between(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ := strings.Cut(rest, "</"+tag+">")
	return strings.TrimSpace(inner)
}
