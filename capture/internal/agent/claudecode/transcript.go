package claudecode

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// clientText starts the user rows that the client wrote itself.
var clientText = []string{"<local-command-", "<bash-input>", "<bash-stdout>", "<bash-stderr>", "<system-reminder>",
	"<teammate-message", "[Request interrupted by user"}

// harmless rows repeat a call that has rows of its own, or are the client's business.
const harmless adapter.Harmless = "system attachment progress queue-operation api-request call-started declined-call tools-used" +
	" file-history- stream_event tool_progress tool_use_summary control_ command_lifecycle"

// mostEvents bounds the memory that one file takes.
const mostEvents = 1_000_000

// reader turns the rows of one file into events.
type reader struct {
	session event.Session
	events  []event.Event
	joined  int    // results that went into their call's event
	beside  string // the folder of files that belong to the transcript
	calls   map[string]*call
	ended   []*call         // to be used again, since a call is large
	seen    map[string]bool // the ids of rows and of messages
	current *row
	at      time.Time
	// command is a slash command, or the start of a headless run. It becomes a prompt only if the model answers it.
	command *event.Event
	// comment is what the GitHub action's comment says now. Each call rewrites it, and it is all that the user sees.
	comment string
	// reach holds, for each session whose replies are in the file, how many events there are up to its last.
	reach map[string]int
	// summary is that of the turns before the file began.
	summary []string
	// subagent is set while reading a subagent's own file.
	subagent string
}

func readTranscript(text io.Reader, path string) (event.Session, error) {
	beside := strings.TrimSuffix(path, ".jsonl")
	main, err := readRows(text, roomFor(path), beside, "")
	if err != nil {
		return main, err
	}
	subagents := filepath.Join(beside, "subagents")
	var links []event.Event
	streams := [][]event.Event{main.Events}
	for _, file := range append(adapter.Find(subagents, "*.jsonl"), adapter.Find(subagents, "workflows/*/agent-*.jsonl")...) {
		if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
			events, link, err := readSubagent(beside, strings.TrimSuffix(file, ".jsonl"))
			if err != nil {
				return main, fmt.Errorf("subagent file %s: %w", filepath.Base(file), err)
			}
			streams, links = append(streams, events), append(links, link)
		}
	}
	main.Events = event.Fold(append(interleaveAll(streams), links...))
	return main, nil
}

// interleaveAll joins by halves, so that hundreds of subagents do not each copy the whole session.
func interleaveAll(streams [][]event.Event) []event.Event {
	if half := len(streams) / 2; half > 0 {
		return event.Interleave(interleaveAll(streams[:half]), interleaveAll(streams[half:]))
	}
	return streams[0]
}

// readSubagent also returns the part that ties the subagent to the call that started it.
func readSubagent(beside, base string) (events []event.Event, link event.Event, err error) {
	file, err := os.Open(base + ".jsonl")
	if err != nil {
		return nil, link, err
	}
	defer file.Close()
	id := strings.TrimPrefix(filepath.Base(base), "agent-")
	var meta struct{ ToolUseID string }
	_ = adapter.Decode([]byte(adapter.FileEnd(base+".meta.json")), &meta) // older clients wrote none
	session, err := readRows(adapter.Text(file), roomFor(file.Name()), beside, id)
	if folder := filepath.Base(filepath.Dir(base)); folder != "subagents" {
		id = folder // the workflow's run
	}
	return session.Events, event.Event{CallID: meta.ToolUseID, Target: id, Contained: true}, err
}

// roomFor makes a list for a file's events, since to grow it costs as much as to decode them.
func roomFor(path string) []event.Event {
	const smallestCall = 1000 // bytes, with its result
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	return make([]event.Event, 0, min(info.Size()/smallestCall, mostEvents/8))
}

func readRows(text io.Reader, room []event.Event, beside, subagent string) (event.Session, error) {
	r := &reader{events: room, beside: beside, subagent: subagent, calls: map[string]*call{}, seen: map[string]bool{}}
	r.session.Skipped, r.reach = map[string]int{}, map[string]int{}
	err := eachRow(text, func(row *row) error {
		if r.read(row); len(r.events)+r.joined > mostEvents {
			return fmt.Errorf("more than %d messages, calls and results", mostEvents)
		}
		return nil
	}, r.lost)
	r.showComment()
	r.markInherited()
	r.session.Partial = r.session.Partial || r.mayBeReview()
	if len(r.events) > 0 {
		r.events[0].Notes = append(r.summary, r.events[0].Notes...)
	}
	r.session.Events = r.events
	return r.session, err
}

// markInherited leaves the turns that a fork copied to be judged in their own session, where they may have been corrected since.
// The copy has every call and result, so it hides nothing, and it is judged here if its source is gone.
func (r *reader) markInherited() {
	for source, reach := range r.reach {
		if source == r.session.ID || !adapter.Exists(filepath.Join(filepath.Dir(r.beside), adapter.Slug(source)+".jsonl")) {
			continue
		}
		for i := range r.events[:reach] {
			e := &r.events[i]
			e.Inherited, e.Contained = true, e.Contained || e.Kind == event.Prompt
		}
	}
}

// mayBeReview reports whether the GitHub action edited nothing. It may then tell of a pull request that only its prompt showed.
func (r *reader) mayBeReview() bool {
	isWrite := func(e event.Event) bool { return e.Kind == event.Write }
	return r.current != nil && r.current.fromAction && !slices.ContainsFunc(r.events, isWrite)
}

// showComment makes the comment a closing message.
func (r *reader) showComment() {
	if r.comment != "" {
		r.add(event.Event{Kind: event.Message, Time: r.at, Text: r.comment})
		r.comment = ""
	}
}

// lost notes a gap. Lines that are lost one after another make only one.
func (r *reader) lost(why string) {
	if r.lastKind() != event.Gap {
		r.add(event.Event{Kind: event.Gap, Time: r.at, Text: why})
	}
}

// add joins a result to a call that it directly follows. To leave all to Fold would double the events in memory.
func (r *reader) add(e event.Event) {
	n := len(r.events)
	if n > 0 && event.Complete(&r.events[n-1], e) {
		r.joined++
		return
	}
	if n == cap(r.events) {
		r.events = slices.Grow(r.events, n) // append would add only a quarter
	}
	r.events = append(r.events, e)
}

func (r *reader) lastKind() event.Kind {
	if len(r.events) == 0 {
		return ""
	}
	return r.events[len(r.events)-1].Kind
}

func (r *reader) read(row *row) {
	if !r.firstSight(row.UUID) && row.UUID != "" {
		return
	}
	row.unify()
	r.current = row
	if at, err := time.Parse(time.RFC3339Nano, row.Timestamp); err == nil {
		r.at = at
	}
	r.session.ID = cmp.Or(row.SessionID, r.session.ID)
	r.session.Root = cmp.Or(r.session.Root, row.Cwd)
	switch {
	case row.Type == "assistant":
		r.assistant(row)
	case row.Type == "user":
		r.user(row)
	case row.Type == "attachment" && row.Attachment.Type == "queued_command":
		r.typed(row.Attachment.Prompt.text())
	case row.Type == "progress" && row.Data.Message != nil:
		inner := row.Data.Message
		inner.AgentID, inner.Cwd, inner.UUID = cmp.Or(row.Data.AgentID, row.ProgressOf), row.Cwd, ""
		r.add(event.Event{CallID: row.ProgressOf, Target: inner.AgentID})
		r.read(inner)
	case row.Type == "result", row.Subtype == "stop_hook_summary", row.Subtype == "turn_duration":
		r.endTurn()
	case row.Subtype == "init" && len(r.events) == 0: // the stream is whole, but does not repeat its prompt
		r.command = &event.Event{Kind: event.Prompt, Time: r.at}
	case len(r.events) == 0 && (row.HookName == "SessionStart:resume" || row.HookName == "SessionStart:fork"):
		r.session.Partial = true
	case row.Subtype == "task_notification":
		news := event.Event{CallID: row.ToolUseID, Target: row.TaskID}
		news.Status, _ = taskStatus(row.Status, 0)
		r.emit(news)
	default:
		r.session.Skipped[row.Type]++
		r.emit(harmless.Unread(row.Type, row.text)...)
	}
}

func (r *reader) speaker() string {
	row := r.current
	if row.IsSidechain {
		return cmp.Or(r.subagent, row.AgentID, "subagent")
	}
	return cmp.Or(r.subagent, row.AgentID, row.ParentCall)
}

func (r *reader) emit(events ...event.Event) {
	for _, e := range events {
		e.Time, e.Subagent, e.Dir = r.at, r.speaker(), cmp.Or(r.current.Cwd, r.session.Root)
		r.add(e)
	}
}

func (r *reader) endTurn() {
	if r.showComment(); r.lastKind() == event.Message {
		r.emit(event.Event{Kind: event.TurnEnd})
	}
}

func (r *reader) assistant(row *row) {
	if row.Message.Model == "<synthetic>" {
		return
	}
	if r.command != nil {
		r.events, r.command = append(r.events, *r.command), nil
	}
	if row.ParentCall != "" {
		r.add(event.Event{CallID: row.ParentCall, Target: r.speaker()})
	}
	for _, b := range row.Message.Content {
		var e event.Event
		switch {
		case b.Name != "": // a call, also one that the model's server makes
			c := r.blankCall().reset(b.ID, b.Name, b.Input)
			r.calls[b.ID], e = c, c.started()
			if adapter.Plans(b.Name) && r.speaker() == "" {
				adapter.Note(r.events, adapter.Sentences(b.Input))
			}
		case b.Type == "text" && strings.TrimSpace(b.Text) != "":
			e = event.Event{Kind: event.Message, Text: b.Text}
		case b.Type != "text" && b.ToolUseID == "":
			r.emit(harmless.Unread(b.Type, nil)...)
		}
		if e.Kind == "" {
			continue
		}
		e.Model = row.Message.Model
		if usage := row.Message.Usage; r.firstSight(row.Message.ID) { // each row of a message repeats its usage
			e.InputTokens, e.OutputTokens = usage.Input+usage.CacheRead+usage.CacheCreated, usage.Output
		}
		r.emit(e)
	}
	if row.StreamSessionID == "" {
		r.reach[cmp.Or(row.RequestSessionID, row.ForkedFrom.SessionID, row.SessionID)] = len(r.events)
	}
}

func (r *reader) blankCall() (c *call) {
	last := len(r.ended) - 1
	if last < 0 {
		return new(call)
	}
	c, r.ended = r.ended[last], r.ended[:last]
	return c
}

func (r *reader) user(row *row) {
	answered := false
	for _, b := range row.Message.Content {
		if c, ok := r.calls[b.ToolUseID]; ok && b.Type == "tool_result" {
			delete(r.calls, b.ToolUseID)
			if c.tool == "AskUserQuestion" || c.tool == "ExitPlanMode" {
				adapter.Note(r.events, b.Content.String())
			}
			if c.setsComment() && !b.IsError {
				r.comment = c.input.Body
			}
			r.emit(c.finished(make([]event.Event, 0, 1), r.outcome(row, b))...)
			r.ended = append(r.ended, c)
		}
		answered = answered || b.Type == "tool_result"
	}
	text := strings.TrimSpace(row.Message.Content.text())
	switch {
	case answered || len(row.Message.Content) == 0 || r.speaker() != "":
	case row.IsCompactSummary:
		r.session.Partial = r.session.Partial || len(r.events) == 0
		if !adapter.Note(r.events, text) {
			r.summary = []string{text}
		}
	case strings.HasPrefix(text, "Stop hook feedback"), strings.HasPrefix(text, "<task-notification>"),
		strings.HasPrefix(text, "<teammate-message"):
		r.endTurn()
		if news, ok := notification(text); ok {
			r.emit(news)
		}
	case !row.IsMeta && !row.IsSynthetic:
		r.typed(text)
	}
}

func (r *reader) typed(text string) {
	if news, ok := notification(text); ok {
		r.emit(news)
	} else if strings.HasPrefix(text, "<command-") {
		r.command = &event.Event{Kind: event.Prompt, Time: r.at, Text: asTyped(text)}
	} else if r.command = nil; !slices.ContainsFunc(clientText, func(start string) bool { return strings.HasPrefix(text, start) }) {
		r.showComment()
		r.emit(event.Event{Kind: event.Prompt, Text: text, Automatic: adapter.Automatic(text)})
	}
}

// asTyped takes the client's tags off a slash command, and keeps all of the user's words.
func asTyped(command string) string {
	_, rest, _ := strings.Cut(command[max(0, strings.LastIndex(command, "</command-")):], ">")
	return strings.TrimSpace(between(command, "command-name") + " " + between(command, "command-args") + rest)
}

func (r *reader) outcome(row *row, b block) outcome {
	end := outcome{result: row.ToolUseResult, text: b.Content.String(), status: event.OK}
	switch {
	case row.ToolCallEnded == "stopped_during_run":
		end.status = event.CutOff
	case row.ToolDenialKind != "":
		end.status = event.Denied
	case b.IsError:
		end.status = event.Failed
	}
	// Only the file's name is trusted: a transcript must not make us read an arbitrary path.
	if saved := end.result.PersistedOutputPath; saved != "" {
		if whole := adapter.FileEnd(filepath.Join(r.beside, "tool-results", filepath.Base(saved))); whole != "" {
			end.result.Stdout, end.result.PersistedOutputPath = whole, ""
		}
	}
	return end
}

// firstSight notes an id, and reports whether it is new.
func (r *reader) firstSight(id string) bool {
	if r.seen[id] {
		return false
	}
	r.seen[strings.Clone(id)] = true // the decoder's strings keep their whole line in memory
	return true
}
