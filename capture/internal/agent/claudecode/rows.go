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
	Data struct {
		Type, AgentID string
		Message       *row
	}
	TaskID    string `json:"task_id"`
	ToolUseID string `json:"tool_use_id"`
	Status    string
	HookName  string `json:"hook_name"`
	// RequestSessionID and ForkedFrom name the session that a fork copied the row from.
	RequestSessionID string
	ForkedFrom       struct{ SessionID string }

	StreamSessionID string      `json:"session_id"`
	StreamAgentID   string      `json:"agent_id"`
	StreamResult    *toolResult `json:"tool_use_result"`

	// text is the row as it stands in the file. It is valid only while the row is read.
	text []byte
	// fromAction means that it stands in the GitHub action's file.
	fromAction bool
}

// unify takes what the headless stream spells with underscores for what a transcript calls it.
func (r *row) unify() {
	r.SessionID, r.AgentID = cmp.Or(r.SessionID, r.StreamSessionID), cmp.Or(r.AgentID, r.StreamAgentID)
	if r.StreamResult != nil {
		r.ToolUseResult = *r.StreamResult
	}
}

type message struct {
	ID      string `json:"id"`
	Model   string `json:"model"`
	Content blocks `json:"content"`
	Usage   struct {
		Input        int `json:"input_tokens"`
		CacheRead    int `json:"cache_read_input_tokens"`
		CacheCreated int `json:"cache_creation_input_tokens"`
		Output       int `json:"output_tokens"`
	} `json:"usage"`
}

// bareRow is a row whose message is a string, as a prompt often is.
type bareRow struct {
	Message struct{ Content content }
	Data    struct{ Message *bareRow }
}

// decode reads the few bare rows twice. To let the content decode itself would read all the others twice.
func (r *row) decode(data []byte) error {
	err := adapter.Decode(data, r)
	if r.text = data; err != nil || !r.lacksContent() {
		return err
	}
	bare := new(bareRow)
	err = adapter.Decode(data, bare)
	for ; r != nil && bare != nil; r, bare = r.Data.Message, bare.Data.Message {
		r.Message.Content = bare.Message.Content.blocks
	}
	return err
}

func (r *row) lacksContent() bool {
	isMessage := r.Type == "user" || r.Type == "assistant"
	return isMessage && len(r.Message.Content) == 0 || r.Data.Message != nil && r.Data.Message.lacksContent()
}

type blocks []block

// content is a list of blocks, or a bare string.
type content struct{ blocks }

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
		c.blocks = blocks{{Type: "text"}}
		return adapter.Decode(data, &c.blocks[0].Text)
	}
	return adapter.Decode(data, &c.blocks)
}

func (all blocks) text() string {
	var parts []string
	for _, b := range all {
		if b.Type == "text" {
			parts = append(parts, b.Text)
		}
	}
	return strings.Join(parts, "\n")
}
