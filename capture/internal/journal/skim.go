package journal

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// skimmed is as much of a line as a receipt needs.
type skimmed struct {
	version, seq int
	// name says what the line holds. It is empty if the line is torn or damaged.
	name    string
	event   event.Event
	receipt ledger.Receipt
	// encoded holds anything else.
	encoded string
}

func (line *skimmed) read(raw []byte) {
	*line = skimmed{}
	c := cursor{string(raw)}
	for key := c.key(); key != ""; key = c.key() {
		switch key {
		case "v":
			line.version = c.integer()
		case "seq":
			line.seq = c.integer()
		case "prev", "part":
			c.value()
		default:
			line.readPayload(key, &c)
			return
		}
	}
}

func (line *skimmed) readPayload(name string, c *cursor) {
	switch name {
	case "event":
		c.event(&line.event)
	case "receipt":
		c.receipt(&line.receipt)
	default:
		line.encoded = c.value()
	}
	if line.version > 0 && strings.HasSuffix(c.rest, "}") {
		line.name = name
	}
}

func (c *cursor) event(e *event.Event) {
	for key := c.key(); key != ""; key = c.key() {
		switch key {
		case "kind":
			e.Kind = event.Kind(c.text())
		case "time":
			e.Time = c.time()
		case "call":
			e.CallID = c.text()
		case "tool":
			e.Tool = c.text()
		case "subagent":
			e.Subagent = c.text()
		case "status":
			e.Status = event.Status(c.text())
		case "exit":
			e.Exit = c.integer()
		case "target":
			e.Target = c.text()
		case "model":
			e.Model = c.text()
		case "input_tokens":
			e.InputTokens = c.integer()
		case "output_tokens":
			e.OutputTokens = c.integer()
		case "duration_ms":
			e.DurationMS = c.integer()
		default:
			c.value()
		}
	}
}

func (c *cursor) receipt(r *ledger.Receipt) {
	for key := c.key(); key != ""; key = c.key() {
		switch key {
		case "id":
			r.ID = c.text()
		case "recorded":
			r.Recorded = c.time()
		case "ts":
			r.Time = c.time()
		case "agent":
			r.Agent = c.text()
		case "action":
			r.Action = c.text()
		case "status":
			r.Status = c.text()
		case "provider":
			r.Provider = c.text()
		case "model":
			r.Model = c.text()
		case "durationMs":
			r.DurationMS, _ = strconv.ParseFloat(c.value(), 64)
		case "tokens":
			r.Tokens = c.tokens()
		case "subject":
			r.Subject = c.text()
		case "summary":
			r.Summary = c.text()
		case "sourceId":
			r.SourceID = c.text()
		case "detail":
			r.Detail = json.RawMessage(c.value())
		default:
			c.value()
		}
	}
}

func (c *cursor) tokens() (tokens ledger.Tokens) {
	for key := c.key(); key != ""; key = c.key() {
		if count, _ := strconv.ParseInt(c.value(), 10, 64); key == "input" {
			tokens.Input = count
		} else {
			tokens.Output = count
		}
	}
	return tokens
}
