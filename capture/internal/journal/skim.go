package journal

import (
	"encoding/json"
	"time"

	"github.com/tidwall/gjson"

	"github.com/orunmila-dev/orunmila/capture/internal/event"
	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
)

// encoding/json would take several times as long over a large ledger, so the common lines are skimmed for what a receipt needs.

// skimmed is a line with its payload still encoded.
type skimmed struct {
	version, seq int
	name         string
	payload      gjson.Result
}

func skim(raw []byte) (line skimmed) {
	gjson.Parse(string(raw)).ForEach(func(key, value gjson.Result) bool {
		switch {
		case key.Str == "v":
			line.version = int(value.Num)
		case key.Str == "seq":
			line.seq = int(value.Num)
		case value.IsObject():
			line.name, line.payload = key.Str, value
			return false
		}
		return true
	})
	return line
}

// whole reports whether the payload is closed within the line, as it is not in most torn lines.
func (s skimmed) whole(raw []byte) bool {
	return s.version > 0 && s.name != "" && raw[len(raw)-1] == '}' && s.payload.Index+len(s.payload.Raw) < len(raw)
}

func skimEvent(payload gjson.Result) (e event.Event) {
	payload.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "kind":
			e.Kind = event.Kind(value.Str)
		case "time":
			e.Time = timeOf(value)
		case "call":
			e.CallID = value.Str
		case "tool":
			e.Tool = value.Str
		case "subagent":
			e.Subagent = value.Str
		case "status":
			e.Status = event.Status(value.Str)
		case "exit":
			e.Exit = int(value.Num)
		case "target":
			e.Target = value.Str
		case "model":
			e.Model = value.Str
		case "input_tokens":
			e.InputTokens = int(value.Num)
		case "output_tokens":
			e.OutputTokens = int(value.Num)
		case "duration_ms":
			e.DurationMS = int(value.Num)
		}
		return true
	})
	return e
}

func skimReceipt(payload gjson.Result) (r ledger.Receipt) {
	payload.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			r.ID = value.Str
		case "recorded":
			r.Recorded = timeOf(value)
		case "ts":
			r.Time = timeOf(value)
		case "agent":
			r.Agent = value.Str
		case "action":
			r.Action = value.Str
		case "status":
			r.Status = value.Str
		case "provider":
			r.Provider = value.Str
		case "model":
			r.Model = value.Str
		case "durationMs":
			r.DurationMS = value.Num
		case "tokens":
			r.Tokens = ledger.Tokens{Input: value.Get("input").Int(), Output: value.Get("output").Int()}
		case "subject":
			r.Subject = value.Str
		case "summary":
			r.Summary = value.Str
		case "sourceId":
			r.SourceID = value.Str
		case "detail":
			r.Detail = json.RawMessage(value.Raw)
		}
		return true
	})
	return r
}

func timeOf(value gjson.Result) time.Time {
	at, _ := time.Parse(time.RFC3339, value.Str)
	return at
}
