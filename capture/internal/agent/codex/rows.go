package codex

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	fast "github.com/goccy/go-json"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/shell"
)

// row is a line of a rollout file, or of `codex exec --json`.
type row struct {
	Timestamp, Type string
	// Ordinal is missing in the older format, which has no items.
	Ordinal *int
	Payload struct {
		item
		Item              item
		StartedAt         int64  `json:"started_at_ms"`
		LastAgentMessage  string `json:"last_agent_message"`
		OwnHistoryStart   int    `json:"subagent_history_start_ordinal"`
		ForkedFrom        string `json:"forked_from_id"`
		TurnID            string `json:"turn_id"`
		Model, Name, Role string
		Input             json.RawMessage
		Output            adapter.Words
		Info              struct {
			Total usage `json:"total_token_usage"`
		}
	}
	ThreadID string `json:"thread_id"`
	Item     item
}

type usage struct {
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
}

// item is something that has finished. The older format has the same members in its events.
type item struct {
	Type, ID, Status string
	CallID           string `json:"call_id"`
	Content          adapter.Words
	Message, Text    string

	Command     commandLine
	Cwd, Source string
	Output      string `json:"aggregated_output"`
	ExitCode    *int   `json:"exit_code"`
	Duration    struct{ Secs, Nanos int }

	Changes json.RawMessage
	Stderr  string
	Success *bool

	Server, Tool, Query string
	Arguments           adapter.Fields
	Invocation          *item
	Result              json.RawMessage

	Kind   string
	Thread string `json:"agent_thread_id"`
}

// commandLine is what the shell was given. It comes as arguments, or as one quoted line.
type commandLine string

func (c *commandLine) UnmarshalJSON(data []byte) error {
	var args []string
	if json.Unmarshal(data, &args) != nil {
		var line string
		_ = json.Unmarshal(data, &line)
		args = []string{line}
		if steps, _ := shell.Parse("echo " + line); len(steps) == 1 && len(steps[0].Args) == 4 && strings.HasSuffix(steps[0].Args[2], "c") {
			args = steps[0].Args[1:] // with its quotes taken off
		}
	}
	if n := len(args); n >= 3 && slices.Contains([]string{"-lc", "-c", "-Command"}, args[n-2]) {
		args = args[n-1:]
	}
	*c = commandLine(strings.Join(args, " "))
	return nil
}

func (it item) dir() string {
	if address, err := url.Parse(it.Cwd); err == nil && address.Scheme == "file" {
		if len(address.Path) > 2 && address.Path[2] == ':' {
			return address.Path[1:]
		}
		return address.Path
	}
	return it.Cwd
}

func (it item) outcome() adapter.Outcome {
	switch {
	case it.Status == "declined":
		return adapter.Outcome{Status: event.Denied}
	case it.ExitCode != nil:
		return adapter.Exited(*it.ExitCode, it.Output)
	case it.Status == "failed" || it.Success != nil && !*it.Success:
		return adapter.Outcome{Status: event.Failed, Output: cmp.Or(it.Output, it.Stderr)}
	case it.Command != "":
		return adapter.Outcome{Status: event.Unknown, Output: it.Output}
	}
	return adapter.Outcome{Status: event.OK, Changes: it.changes()}
}

func (it item) changes() (files []diff.File) {
	type change struct {
		Type, Kind, Path, Content string
		Diff                      string `json:"unified_diff"`
		MovePath                  string `json:"move_path"`
	}
	var listed []change
	var byPath map[string]change
	if json.Unmarshal(it.Changes, &byPath) != nil {
		_ = json.Unmarshal(it.Changes, &listed) // the headless stream names files, and no lines
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		c := byPath[path]
		c.Path = path
		listed = append(listed, c)
	}
	for _, c := range listed {
		file := diff.File{Path: c.Path, Op: diff.Modified, Hunks: adapter.Hunks(c.Diff)}
		switch kind := cmp.Or(c.Type, c.Kind); {
		case kind == "add":
			file = diff.Compare(c.Path, diff.Added, nil, []byte(c.Content))
		case kind == "delete":
			file = diff.Compare(c.Path, diff.Deleted, []byte(c.Content), nil)
		case c.MovePath != "":
			file.Op, file.OldPath, file.Path = diff.Renamed, c.Path, c.MovePath
		}
		file.Opaque = file.Opaque || c.Kind != ""
		files = append(files, file)
	}
	return files
}

// shownResult reads what the model was shown of a command or a patch: JSON, or a header above the output.
func shownResult(text string) adapter.Outcome {
	var object struct {
		Output   *string
		ExitCode *int        `json:"exit_code"`
		Process  json.Number `json:"session_id"`
		Metadata struct {
			ExitCode *int `json:"exit_code"`
		}
	}
	// Not adapter.Decode, which would forgive an exit code that is no number.
	if strings.HasPrefix(text, "{") && fast.Unmarshal([]byte(text), &object) == nil && object.Output != nil {
		if code := cmp.Or(object.ExitCode, object.Metadata.ExitCode); code != nil {
			return adapter.Exited(*code, *object.Output)
		} else if object.Process != "" {
			return adapter.Outcome{Status: event.Background, Target: object.Process.String(), Output: *object.Output}
		}
	}
	header, output, headed := strings.Cut(text, "\nOutput:\n")
	if headed && strings.Contains(header, "Wall time") {
		for line := range strings.Lines(header) {
			words := strings.TrimRight(line, "-0123456789\n")
			number := strings.TrimSpace(line[len(words):])
			switch code, err := strconv.Atoi(number); {
			case err != nil:
			case words == "Process exited with code " || words == "Exit code: ":
				return adapter.Exited(code, output)
			case words == "Process running with session ID ":
				return adapter.Outcome{Status: event.Background, Target: number, Output: output}
			}
		}
	}
	end := adapter.Outcome{Status: event.Unknown, Output: text}
	switch first, _, _ := strings.Cut(text, "\n"); {
	case strings.Contains(first, "rejected by user"):
		end.Status = event.Denied
	case strings.HasSuffix(first, "aborted by user") || strings.HasPrefix(first, "aborted"),
		strings.Contains(header, "aborted by user after"):
		end.Status = event.CutOff
	}
	return end
}
