package claudecode

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// row is a line of a transcript, or a message of the headless stream, which spells names with underscores.
// Names match in any case. Those on nearly every line have tags, since an exact name is found sooner.
type row struct {
	Type             string `json:"type"`
	Subtype          string
	UUID             string `json:"uuid"`
	Timestamp        string `json:"timestamp"`
	Cwd              string `json:"cwd"`
	SessionID        string `json:"sessionId"`
	AgentID          string
	ParentCall       string `json:"parent_tool_use_id"`
	ProgressOf       string `json:"parentToolUseID"`
	IsSidechain      bool   `json:"isSidechain"`
	IsMeta           bool
	IsSynthetic      bool
	IsCompactSummary bool
	ToolDenialKind   string
	ToolCallEnded    string
	ToolUseResult    toolResult `json:"toolUseResult"`
	Message          message    `json:"message"`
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
	Type      string         `json:"type"`
	Text      string         `json:"text"`
	ID        string         `json:"id"`
	Name      string         `json:"name"`
	Input     jsontext.Value `json:"input"`
	ToolUseID string         `json:"tool_use_id"`
	IsError   bool           `json:"is_error"`
	Content   content        `json:"content"`
}

func (c *content) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '"' {
		*c = content{{Type: "text"}}
		return json.UnmarshalDecode(decoder, &(*c)[0].Text)
	}
	return json.UnmarshalDecode(decoder, (*[]block)(c))
}

// UnmarshalJSON serves encoding/json, which reads hook payloads.
func (c *content) UnmarshalJSON(data []byte) error { return decode(data, c) }

func (c content) text() string {
	var parts []string
	for _, b := range c {
		if b.Type == "text" {
			parts = append(parts, b.Text)
		}
	}
	return strings.Join(parts, "\n")
}
