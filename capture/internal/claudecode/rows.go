package claudecode

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
)

// row is a line of a transcript, or a message of the headless stream, which spells some names differently.
type row struct {
	Type, Subtype    string
	UUID             string
	Timestamp        string
	Cwd              string
	SessionID        string
	StreamSession    string `json:"session_id"`
	AgentID          string
	StreamAgent      string `json:"agent_id"`
	ParentCall       string `json:"parent_tool_use_id"`
	ParentToolUseID  string
	IsSidechain      bool
	IsMeta           bool
	IsSynthetic      bool
	IsCompactSummary bool
	ToolDenialKind   string
	ToolCallEnded    string
	ToolUseResult    toolResult
	StreamResult     *toolResult `json:"tool_use_result"`
	Result           string
	Message          message
	Attachment       struct {
		Type   string
		Prompt content
	}
	// Data wraps a subagent's row in the transcripts of older clients.
	Data *struct {
		Type, AgentID string
		Message       *row
	}
	TaskID    string `json:"task_id"`
	ToolUseID string `json:"tool_use_id"`
	Status    string
}

type message struct {
	ID, Model string
	Content   content
	Usage     struct {
		Input        int `json:"input_tokens"`
		CacheRead    int `json:"cache_read_input_tokens"`
		CacheCreated int `json:"cache_creation_input_tokens"`
		Output       int `json:"output_tokens"`
	}
}

// content is a list of blocks, or a bare string.
type content []block

type block struct {
	Type, Text string
	ID, Name   string
	Input      json.RawMessage
	ToolUseID  string `json:"tool_use_id"`
	IsError    bool   `json:"is_error"`
	Content    content
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = content{{Type: "text"}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return ignoringTypes(json.Unmarshal(data, (*[]block)(c)))
}

func (c content) text() string {
	var parts []string
	for _, b := range c {
		if b.Type == "text" {
			parts = append(parts, b.Text)
		}
	}
	return strings.Join(parts, "\n")
}

// ignoringTypes forgives a field of an unexpected type: rows and tools that we do not know reuse our names.
func ignoringTypes(err error) error {
	if mistyped := new(json.UnmarshalTypeError); errors.As(err, &mistyped) {
		return nil
	}
	return err
}

// eachRow reads JSON Lines, or the single array that the GitHub action writes.
// It calls torn for a line that a crash or a write in progress cut short.
func eachRow(text io.Reader, visit func(*row), torn func(line int)) error {
	reader := bufio.NewReaderSize(text, 64<<10)
	if head, _ := reader.Peek(512); bytes.HasPrefix(bytes.TrimSpace(head), []byte("[")) {
		var rows []row
		if err := ignoringTypes(json.NewDecoder(reader).Decode(&rows)); err != nil {
			return fmt.Errorf("not a whole JSON array: %w", err)
		}
		for i := range rows {
			visit(&rows[i])
		}
		return nil
	}
	lines := bufio.NewScanner(reader)
	lines.Buffer(nil, adapter.MaxRow)
	number := 0
	for lines.Scan() {
		number++
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		var r row
		if err := ignoringTypes(json.Unmarshal(line, &r)); err == nil {
			visit(&r)
		} else if line[0] == '{' {
			torn(number)
		} else {
			return fmt.Errorf("line %d is not JSON: %w", number, err)
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("line %d: %w", number+1, err)
	}
	return nil
}
