package antigravity

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/event"
)

const pathKeys = "TargetFile AbsolutePath Path DirectoryPath SearchDirectory SearchPath"

var tools = adapter.Tools{
	{Names: "run_command", Kind: event.Command, Text: "CommandLine", Dir: "Cwd"},
	{Names: "view_file read_file list_dir find_by_name grep_search view_file_outline view_code_item", Kind: event.Read,
		Target: pathKeys, Text: "Query Pattern"},
	{Names: "write_to_file write_file", Kind: event.Write, Target: pathKeys, Content: "CodeContent Content"},
	{Names: "replace_file_content multi_replace_file_content edit_file", Kind: event.Write, Target: pathKeys,
		Old: "TargetContent Target", New: "ReplacementContent Replacement", Edits: "ReplacementChunks"},
	{Names: "search_web read_url_content", Kind: event.Network, Target: "Url", Text: "query"},
	{Names: "invoke_subagent", Kind: event.Delegate, Text: "Role Prompt"},
	{Names: "call_mcp_tool", Kind: event.Tool, Server: "ServerName", Callee: "ToolName"},
	{Names: "manage_task send_message schedule ask_question ask_permission list_permissions task_boundary"},
}

// resultKinds says which call a step answers, in the builds that tell.
var resultKinds = map[string]event.Kind{"RUN_COMMAND": event.Command, "CODE_ACTION": event.Write, "VIEW_FILE": event.Read}

type toolCall struct {
	Name string
	Args adapter.Fields
}

// call undoes the second JSON encoding that some builds give each argument, and drops those that were cut short.
func (c toolCall) call(id string) adapter.Call {
	for name, value := range c.Args {
		var inner string
		encodedTwice := json.Unmarshal(value, &inner) == nil && (strings.HasPrefix(inner, `"`) || name == "ReplacementChunks")
		if encodedTwice && json.Valid([]byte(inner)) {
			c.Args[name] = json.RawMessage(inner)
		} else if strings.Contains(inner, "\n<truncated ") {
			delete(c.Args, name)
		}
	}
	return tools.Call(id, c.Name, c.Args)
}

// at names the call by the step that holds its result, which hooks and transcript agree on.
// A rewind gives that number to another call, so the id also has a little of what the call does.
func (c toolCall) at(step int) adapter.Call {
	call := c.call("")
	file := path.Base(strings.ReplaceAll(call.Args.String(pathKeys), `\`, "/"))
	call.ID = fmt.Sprintf("step-%d-%.8s", step, event.HashOf([]byte(c.Name+file+call.Args.String("CommandLine"))))
	return call
}

type step struct {
	Index        int        `json:"step_index"`
	CreatedAt    string     `json:"created_at"`
	ToolCalls    []toolCall `json:"tool_calls"`
	InputTokens  int        `json:"input_tokens"`
	OutputTokens int        `json:"output_tokens"`

	Source, Type, Status, Content, Error string
}

type reader struct {
	adapter.Log
	// waiting are the calls whose results, which have no ids, follow in the same order.
	waiting []toolCall
}

func readTranscript(text io.Reader, path string) (event.Session, error) {
	r := &reader{}
	steps := map[int]*step{}
	err := adapter.Rows(text, &r.Log, func(s *step) {
		r.SetTime(s.CreatedAt)
		if s.Type == "USER_INPUT" { // after a rewind, it takes the place of the steps that were undone
			maps.DeleteFunc(steps, func(_ int, old *step) bool { return old.Index > s.Index && old.CreatedAt < s.CreatedAt })
		}
		steps[s.Index] = s
	})
	gaps := r.Events
	r.ID, r.Events = conversation(path), nil
	r.Partial = steps[0] == nil
	for _, index := range slices.Sorted(maps.Keys(steps)) {
		r.read(steps[index])
	}
	r.abandon(len(r.waiting))
	r.EndTurn()
	r.Events = event.Interleave(r.Events, gaps)
	for _, e := range r.Events { // the outermost folder in which a command ran
		if event.IsAbs(e.Dir) && (r.Root == "" || strings.HasPrefix(r.Root, e.Dir)) {
			r.Root = e.Dir
		}
	}
	return r.Done(), err
}

func (r *reader) read(s *step) {
	switch r.SetTime(s.CreatedAt); {
	case s.Type == "USER_INPUT":
		r.abandon(len(r.waiting))
		r.Ask(adapter.Between(s.Content, "USER_REQUEST"))
	case s.Type == "PLANNER_RESPONSE":
		r.abandon(len(r.waiting))
		r.Spend(s.InputTokens, s.OutputTokens)
		r.Say(s.Content)
		r.waiting = s.ToolCalls
	case s.Source == "MODEL":
		r.answer(s)
	case s.Type == "SYSTEM_MESSAGE" && strings.Contains(s.Content, `" finished with result:`):
		before, result, _ := strings.Cut(s.Content, `" finished with result:`)
		end := commandOutcome(result)
		r.Add(event.Event{Target: taskIn(before), Status: end.Status, Exit: end.Exit, Output: adapter.Shorten(end.Output)})
	default:
		r.Skip(s.Type)
	}
}

// answer gives a result to the first waiting call that it fits.
func (r *reader) answer(s *step) {
	fits := func(c toolCall) bool {
		wanted, kind := resultKinds[s.Type], c.call("").Kind()
		return wanted == "" || kind == wanted || kind == event.Tool
	}
	first := slices.IndexFunc(r.waiting, fits)
	if first < 0 {
		if resultKinds[s.Type] != event.Read {
			r.Add(adapter.Unknown(s.Type)...)
		}
		return
	}
	r.abandon(first)
	call := r.waiting[0].at(s.Index)
	r.waiting = r.waiting[1:]
	r.Add(call.Ended(s.outcome(call))...)
}

// abandon notes that the first few calls got no result.
func (r *reader) abandon(count int) {
	for _, c := range r.waiting[:count] {
		r.Add(c.call("").Started()...)
	}
	r.waiting = r.waiting[count:]
}

func (s *step) outcome(call adapter.Call) adapter.Outcome {
	switch {
	case s.Status == "ERROR" || s.Status == "INVALID" || s.Status == "FAILED":
		return adapter.Outcome{Status: event.Failed, Output: cmp.Or(s.Error, s.Content)}
	case s.Status == "RUNNING":
		return adapter.Outcome{Status: event.Background, Target: taskIn(s.Content)}
	case call.Kind() == event.Command:
		return commandOutcome(s.Content)
	}
	return adapter.Outcome{Status: event.OK, Output: s.Content}
}

// commandOutcome looks for the exit code only above the output, which may hold the same words.
func commandOutcome(content string) adapter.Outcome {
	end, read := adapter.Outcome{Status: event.Unknown}, 0
	for line := range strings.Lines(content) {
		label, _, _ := strings.Cut(strings.TrimSpace(line), ":")
		if label == "Output" || label == "Stdout" || label == "Stderr" || label == "Command output" {
			output := strings.Replace(content[read:], label+":", "", 1)
			if label == "Stdout" {
				output = strings.Replace(output, "Stderr:", "", 1)
			}
			end.Output = strings.ReplaceAll(strings.TrimSpace(output), "\r\n", "\n")
			break
		}
		read += len(line)
		sentence := strings.TrimRight(strings.TrimSpace(line), ".")
		words := strings.TrimRight(sentence, "-0123456789")
		tellsExit := strings.HasSuffix(words, "ommand exited with code ") || strings.HasSuffix(words, "failed with exit code: ")
		if code, err := strconv.Atoi(sentence[len(words):]); err == nil && tellsExit {
			end = adapter.Exited(code, "")
		} else if sentence == "The command completed successfully" {
			end.Status = event.OK
		}
	}
	return end
}

// taskIn returns the "task-N" that a text names.
func taskIn(text string) string {
	_, rest, _ := strings.Cut(text, "/task-")
	return "task-" + rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
}

// firstPlace returns the first absolute path in the calls of a transcript's first lines. The agent keeps its plans and
// skills in its own folder, but a project may lie there too, so a file there is the last resort.
func firstPlace(head []byte) (lastResort string) {
	session, _ := readTranscript(bytes.NewReader(head), "")
	for _, e := range session.Events {
		switch place := event.Relative(cmp.Or(e.Dir, e.Target), ""); {
		case !event.IsAbs(place):
		case e.Dir != "" || !strings.Contains(place, "/.gemini/antigravity"):
			return place
		case lastResort == "" || path.Ext(place) != ".md":
			lastResort = place
		}
	}
	return lastResort
}
