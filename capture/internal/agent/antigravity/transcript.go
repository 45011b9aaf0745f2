package antigravity

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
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
	{Names: "manage_task send_message schedule ask_question"},
}

type toolCall struct {
	Name string
	Args adapter.Fields
}

// call undoes the second JSON encoding that some builds give each argument.
func (c toolCall) call(id string) adapter.Call {
	for name, value := range c.Args {
		var inner string
		encodedTwice := json.Unmarshal(value, &inner) == nil && (strings.HasPrefix(inner, `"`) || name == "ReplacementChunks")
		if encodedTwice && json.Valid([]byte(inner)) {
			c.Args[name] = json.RawMessage(inner)
		}
	}
	return tools.Call(id, c.Name, c.Args)
}

// isArtifact reports whether a call touches the plans and walkthroughs that the agent keeps for itself.
func isArtifact(e event.Event) bool {
	return strings.Contains(strings.ReplaceAll(e.Target, `\`, "/"), "/.gemini/antigravity")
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
	var steps []*step
	err := adapter.Rows(text, &r.Log, func(s *step) {
		r.SetTime(s.CreatedAt)
		steps = append(steps, s)
	})
	gaps := r.Events
	r.ID, r.Events = conversation(path), nil
	slices.SortStableFunc(steps, func(a, b *step) int { return cmp.Compare(a.Index, b.Index) })
	for _, s := range steps {
		r.read(s)
	}
	r.abandon()
	r.EndTurn()
	r.Events = slices.DeleteFunc(event.Interleave(r.Events, gaps), isArtifact)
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
		r.abandon()
		r.Ask(adapter.Between(s.Content, "USER_REQUEST"))
	case s.Type == "PLANNER_RESPONSE":
		r.abandon()
		r.Spend(s.InputTokens, s.OutputTokens)
		r.Say(s.Content)
		r.waiting = s.ToolCalls
	case s.Source == "MODEL" && len(r.waiting) > 0:
		call := r.waiting[0].call(stepID(s.Index))
		r.waiting = r.waiting[1:]
		r.Add(call.Ended(s.outcome(call))...)
	case s.Type == "SYSTEM_MESSAGE" && strings.Contains(s.Content, `" finished with result:`):
		before, result, _ := strings.Cut(s.Content, `" finished with result:`)
		end := commandOutcome(result)
		r.Add(event.Event{Target: taskIn(before), Status: end.Status, Exit: end.Exit, Output: adapter.Shorten(end.Output)})
	default:
		r.Skip(s.Type)
	}
}

// abandon notes the calls that got no result.
func (r *reader) abandon() {
	for _, c := range r.waiting {
		r.Add(c.call("").Started()...)
	}
	r.waiting = nil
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
			end.Output = strings.ReplaceAll(strings.TrimSpace(strings.Replace(content[read:], label+":", "", 1)), "\r\n", "\n")
			break
		}
		read += len(line)
		sentence := strings.TrimRight(strings.TrimSpace(line), ".")
		words := strings.TrimRight(sentence, "-0123456789")
		tellsExit := strings.HasSuffix(words, "ommand exited with code ") || strings.HasSuffix(words, "failed with exit code: ")
		if code, err := strconv.Atoi(sentence[len(words):]); err == nil && tellsExit {
			end = adapter.Exited(code, "")
		}
	}
	return end
}

// taskIn returns the "task-N" that a text names.
func taskIn(text string) string {
	_, rest, _ := strings.Cut(text, "/task-")
	return "task-" + rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
}

// firstPlace returns the first absolute path, artifacts aside, in the calls of a transcript's first lines.
func firstPlace(head []byte) string {
	session, _ := readTranscript(bytes.NewReader(head), "")
	for _, e := range session.Events {
		if place := cmp.Or(e.Dir, e.Target); event.IsAbs(place) {
			return place
		}
	}
	return ""
}
