package codex

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// reader turns the rows of one file into events.
type reader struct {
	adapter.Log
	calls
	dir   string
	spent usage
	// itemized means that the file has an item for nearly every call, so scripts hide nothing.
	itemized bool
	// ownHistory is the first row that a subagent did not copy from its parent.
	ownHistory int
	// runs counts the headless runs in the file; each numbers its items anew.
	runs    int
	history history
	// narrated means that the file has event rows, which tell the conversation without the client's own additions.
	narrated bool
}

// harmless rows repeat a call that has other rows, or only look something up.
const harmless = "exec_command_ exec_approval patch_apply_ apply_patch_approval mcp_tool_call_ view_image dynamic_tool_call" +
	" DynamicToolCall CollabAgentToolCall collab_ terminal_interaction turn_diff item.started item.updated item_started guardian_" +
	" world_state thread_ tool_search_ web_search_ image_generation_ entered_review exited_review"

func readTranscript(text io.Reader, path string) (event.Session, error) {
	return readThread(text, path, "", map[string]bool{})
}

// readThread reads a file together with those of the subagents that it started.
func readThread(text io.Reader, path, subagent string, seen map[string]bool) (event.Session, error) {
	r := &reader{Log: adapter.Log{Subagent: subagent, Harmless: harmless}, calls: newCalls()}
	if err := adapter.Rows(text, &r.Log, r.read); err != nil {
		return event.Session{}, err
	}
	// Commands overlap, and an item is written only when its command ends.
	slices.SortStableFunc(r.Events, func(a, b event.Event) int { return a.Time.Compare(b.Time) })
	session := r.Done()
	for _, e := range session.Events {
		if e.Kind != event.Delegate || e.Target == "" || path == "" || seen[e.Target] {
			continue
		}
		seen[e.Target] = true
		childPath := threadFile(path, e.Target)
		file, err := os.Open(childPath)
		if err != nil {
			continue // its work is then a blind spot
		}
		child, err := readThread(adapter.Text(file), childPath, e.Target, seen)
		if file.Close(); err != nil {
			return session, fmt.Errorf("subagent file %s: %w", filepath.Base(childPath), err)
		}
		session.Events = event.Interleave(session.Events, child.Events)
	}
	return session, nil
}

// threadFile looks for a subagent's file beside its parent's, and then in the folders of other days.
func threadFile(parent, thread string) string {
	if adapter.Slug(thread) != thread {
		return ""
	}
	day, name := filepath.Dir(parent), "rollout-*-"+thread+".jsonl"
	found := adapter.Find(day, name)
	if all := filepath.Join(day, "..", "..", ".."); len(found) == 0 && filepath.Base(all) == "sessions" {
		found = adapter.Find(all, "*/*/*/"+name)
	}
	return cmp.Or(found...)
}

func (r *reader) read(row *row) {
	if r.itemized = row.Ordinal != nil; r.itemized && *row.Ordinal < r.ownHistory {
		return
	}
	r.SetTime(row.Timestamp)
	defer r.markInherited(row, len(r.Events))
	switch p := &row.Payload; row.Type {
	case "session_meta":
		if r.ID == "" {
			r.ID, r.Root, r.dir, r.ownHistory, r.Partial = p.ID, p.Cwd, p.Cwd, p.OwnHistoryStart, p.ForkedFrom != ""
		}
	case "turn_context":
		r.dir, r.Model = cmp.Or(p.Cwd, r.dir), p.Model
	case "compacted":
		adapter.Note(r.Events, p.Message)
	case "event_msg":
		r.happened(row)
	case "response_item":
		r.exchanged(row)
	case "thread.started": // the headless stream holds no prompt
		r.ID, r.runs = row.ThreadID, r.runs+1
	case "turn.started":
		r.Ask("")
	case "turn.completed":
		r.EndTurn()
	case "item.completed":
		row.Item.ID = fmt.Sprintf("%d.%s", r.runs, row.Item.ID)
		r.finished(row.Item)
	default:
		r.Skip(row.Type)
	}
}

// narrate takes back the words that were read for want of event rows. Calls are known by their index, so those stay in place.
func (r *reader) narrate() {
	for i, e := range r.Events {
		if e.Kind == event.Prompt || e.Kind == event.Message || e.Kind == event.TurnEnd {
			r.Events[i] = event.Event{Time: e.Time}
			r.Spend(e.InputTokens, e.OutputTokens)
		}
	}
	r.narrated = true
}

func (r *reader) happened(row *row) {
	if !r.narrated && row.Payload.Type != "token_count" {
		r.narrate()
	}
	switch p := &row.Payload; p.Type {
	case "item_completed":
		if p.Item.Type == "CommandExecution" {
			r.At = cmp.Or(adapter.Millis(p.StartedAt), r.At)
		}
		r.finished(p.Item)
	case "task_complete":
		if r.Subagent == "" && adapter.LastWords(r.Events) != p.LastAgentMessage {
			r.Say(p.LastAgentMessage)
		}
		r.EndTurn()
	case "turn_aborted":
		if r.Subagent == "" {
			r.Add(event.Event{Kind: event.TurnEnd, Status: event.CutOff})
		}
	case "token_count":
		if total := p.Info.Total; total.Input > r.spent.Input {
			r.Spend(total.Input-r.spent.Input, max(0, total.Output-r.spent.Output))
			r.spent = total
		}
	default:
		p.ID = p.CallID
		r.finished(p.item)
	}
}

// finished knows each item by three names: this format's, the older one's, and the headless stream's.
func (r *reader) finished(it item) {
	switch it.Type {
	case "UserMessage", "user_message":
		r.Ask(request(cmp.Or(it.Content.String(), it.Message)))
	case "AgentMessage", "agent_message":
		r.Say(cmp.Or(it.Content.String(), it.Message, it.Text))
	case "HookPrompt":
		r.EndTurn()
	case "CommandExecution", "exec_command_end", "command_execution":
		r.ran(it)
	case "FileChange", "patch_apply_end", "file_change":
		r.patched(it)
	case "McpToolCall", "mcp_tool_call_end", "mcp_tool_call":
		used, end := cmp.Or(it.Invocation, &it), it.outcome()
		if end.Output = string(it.Result); strings.HasPrefix(end.Output, `{"Err"`) {
			end.Status = event.Failed
		}
		r.Add(tools.Call(it.ID, "mcp__"+used.Server+"__"+used.Tool, used.Arguments).Ended(end)...)
	case "WebSearch", "web_search_end", "web_search":
		r.Add(event.Event{Kind: event.Network, CallID: it.ID, Tool: "web_search", Text: it.Query, Status: event.OK})
	case "SubAgentActivity":
		if it.Kind == "started" {
			r.Add(event.Event{Kind: event.Delegate, CallID: it.ID, Tool: "spawn_agent", Target: it.Thread, Status: event.OK})
		}
	case "collab_tool_call": // the headless stream leaves a subagent's calls out
		r.Add(event.Event{Kind: event.Delegate, CallID: it.ID, Tool: it.Tool, Text: "a subagent", Status: event.OK})
	default:
		r.Skip(it.Type)
	}
}

// exchanged reads the calls and results as the model saw them. Items tell more, but some calls get none.
func (r *reader) exchanged(row *row) {
	switch p := &row.Payload; p.Type {
	case "function_call":
		var line commandLine
		if p.Name == "shell" && json.Unmarshal(p.Arguments["command"], &line) == nil {
			p.Arguments["command"], _ = json.Marshal(line)
		}
		r.called(p.CallID, p.Name, p.Arguments)
	case "custom_tool_call":
		r.called(p.CallID, p.Name, adapter.Fields{"input": p.Input})
	case "function_call_output", "custom_tool_call_output":
		r.answered(p.CallID, p.Output)
	case "message":
		switch text := p.Content.String(); {
		case r.narrated:
		case p.Role == "assistant":
			r.Say(text)
		case p.Role == "user" && !adapter.Automatic(text):
			r.Ask(request(text))
		}
	default:
		r.Skip(p.Type)
	}
}
