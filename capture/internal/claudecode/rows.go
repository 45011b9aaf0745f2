package claudecode

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
)

// row is a line of a transcript, or a message of the headless stream. Names match in any case.
type row struct {
	Type, Subtype    string
	UUID             string
	Timestamp        string
	Cwd              string
	SessionID        string
	AgentID          string
	ParentCall       string `json:"parent_tool_use_id"`
	ProgressOf       string `json:"parentToolUseID"`
	IsSidechain      bool
	IsMeta           bool
	IsSynthetic      bool
	IsCompactSummary bool
	ToolDenialKind   string
	ToolCallEnded    string
	ToolUseResult    toolResult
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

	StreamSessionID string      `json:"session_id"`
	StreamAgentID   string      `json:"agent_id"`
	StreamResult    *toolResult `json:"tool_use_result"`
}

// unify takes what the headless stream spells with underscores for what a transcript calls it.
func (r *row) unify() {
	r.SessionID, r.AgentID = cmp.Or(r.SessionID, r.StreamSessionID), cmp.Or(r.AgentID, r.StreamAgentID)
	if r.StreamResult != nil {
		r.ToolUseResult = *r.StreamResult
	}
}

type message struct {
	ID      string  `json:"id"`
	Model   string  `json:"model"`
	Content content `json:"content"`
	Usage   struct {
		Input        int `json:"input_tokens"`
		CacheRead    int `json:"cache_read_input_tokens"`
		CacheCreated int `json:"cache_creation_input_tokens"`
		Output       int `json:"output_tokens"`
	} `json:"usage"`
}

// content is a list of blocks, or a bare string.
type content []block

type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	ToolUseID string          `json:"tool_use_id"`
	IsError   bool            `json:"is_error"`
	Content   adapter.Words   `json:"content"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = append((*c)[:0], block{Type: "text"})
		return adapter.Decode(data, &(*c)[0].Text)
	}
	return adapter.Decode(data, (*[]block)(c))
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
