package gemini

import (
	"encoding/json"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/event"
)

type payload struct {
	Session    string         `json:"session_id"`
	Transcript string         `json:"transcript_path"`
	Name       string         `json:"hook_event_name"`
	Tool       string         `json:"tool_name"`
	Input      adapter.Fields `json:"tool_input"`
	Response   struct {
		LLMContent    adapter.Words
		ReturnDisplay json.RawMessage
		Error         struct{ Message string }
	} `json:"tool_response"`
	// Said is all of the turn's text, with answers that a hook has already refused.
	Said     string `json:"prompt_response"`
	SentBack bool   `json:"stop_hook_active"`

	Cwd, Timestamp, Source, Prompt string
}

func readHook(data []byte, _ string) (adapter.Delivery, error) {
	var p payload
	if err := adapter.Decode(data, &p); err != nil {
		return adapter.Delivery{}, err
	}
	if p.Session == "" || p.Name == "" {
		return adapter.Delivery{}, adapter.Lacks("session_id or hook_event_name")
	}
	var log adapter.Log
	log.SetTime(p.Timestamp)
	switch call := tools.Call("", p.Tool, p.Input); p.Name {
	case "SessionStart":
		if p.Source == "resume" {
			p.Transcript = "" // it names a file that does not survive
		}
	case "BeforeAgent":
		log.Ask(p.Prompt)
	case "BeforeTool":
		log.Add(call.Started()...)
	case "AfterTool":
		response := result{text: p.Response.LLMContent.String(), display: p.Response.ReturnDisplay, failure: p.Response.Error.Message}
		for _, e := range ended(call, response) {
			e.Contained = e.Kind == event.Delegate // a subagent's calls fire hooks of their own
			log.Add(e)
		}
	case "AfterAgent":
		log.Add(adapter.Closing(p.lastWords())...)
	}
	return adapter.Delivery{Session: p.Session, Transcript: p.Transcript, Dir: p.Cwd, Events: log.Events, SentBack: p.SentBack,
		Fresh: p.Name == "SessionStart" && (p.Source == "startup" || p.Source == "clear")}, nil
}

// lastWords returns the closing message alone. Remarks along the way and withdrawn claims are not held against the agent.
func (p payload) lastWords() string {
	recent := adapter.Recent(p.Transcript, readTranscript)
	if last := adapter.LastWords(recent); len(recent) > 0 && strings.HasSuffix(strings.TrimSpace(p.Said), strings.TrimSpace(last)) {
		return last
	}
	if p.SentBack {
		return p.Said[strings.LastIndexByte(strings.TrimSpace(p.Said), '\n')+1:]
	}
	return p.Said
}
