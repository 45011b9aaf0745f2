package journal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
)

const schema = "audit.v1"

// vaultEntry is an entry as a vault holds it. It has no detail, which can be any content.
type vaultEntry struct {
	Action     string         `json:"action"`
	Agent      string         `json:"agent"`
	DurationMS float64        `json:"durationMs,omitempty"`
	ID         string         `json:"id"`
	Model      string         `json:"model,omitempty"`
	Provider   string         `json:"provider,omitempty"`
	Recorded   string         `json:"recorded"`
	Schema     string         `json:"schema"`
	Seq        *int64         `json:"seq"`
	SourceID   string         `json:"sourceId,omitempty"`
	Status     string         `json:"status"`
	Subject    string         `json:"subject,omitempty"`
	Summary    string         `json:"summary,omitempty"`
	Tokens     capture.Tokens `json:"tokens,omitzero"`
	Time       string         `json:"ts"`
}

func vaultEntryOf(r capture.Entry, seq int64, recorded time.Time) vaultEntry {
	return vaultEntry{
		Action: r.Action, Agent: r.Agent, DurationMS: r.DurationMS, ID: r.ID, Model: r.Model, Provider: r.Provider,
		Recorded: formatTime(recorded), Schema: schema, Seq: &seq, SourceID: r.SourceID, Status: r.Status, Subject: r.Subject,
		Summary: flat(r.Summary), Tokens: r.Tokens, Time: formatTime(r.Time),
	}
}

// parseVaultEntry returns a block's entry and its time of recording.
func parseVaultEntry(b block) (e vaultEntry, recorded time.Time, err error) {
	if !b.closed {
		return e, recorded, errors.New("it has no closing marker")
	}
	if err := json.Unmarshal(b.header, &e); err != nil {
		return e, recorded, err
	}
	switch {
	case e.Schema != schema:
		return e, recorded, fmt.Errorf("schema: %.40q is not %s", e.Schema, schema)
	case e.ID == "" || e.Action == "" || e.Status == "" || e.Seq == nil || *e.Seq < 0:
		return e, recorded, errors.New("it needs an id, an action, a status and a seq of 0 or more")
	}
	if _, err := parseTime(e.Time); err != nil {
		return e, recorded, fmt.Errorf("ts: %w", err)
	}
	if recorded, err = parseTime(e.Recorded); err != nil {
		return e, recorded, fmt.Errorf("recorded: %w", err)
	}
	entry := capture.Entry{Agent: e.Agent, Action: e.Action, Status: e.Status, DurationMS: e.DurationMS, Tokens: e.Tokens}
	return e, recorded, entry.Validate()
}

// prose is the body of a block, which is for people.
func (e vaultEntry) prose() string {
	parts := []string{"**" + e.Action + "**", e.Status}
	if e.Model != "" {
		parts = append(parts, code(e.Model))
		if e.Provider != "" {
			parts[2] += " via " + plain(e.Provider)
		}
	}
	if e.DurationMS > 0 {
		parts = append(parts, fmt.Sprintf("%.0fms", e.DurationMS))
	}
	if e.Tokens != (capture.Tokens{}) {
		parts = append(parts, side(e.Tokens.Input)+" in / "+side(e.Tokens.Output)+" out")
	}
	text := strings.Join(parts, " · ")
	if e.Subject != "" {
		text += "\nSubject: " + code(e.Subject)
	}
	return text + "\n\n" + plain(e.Summary)
}

func side(tokens int64) string {
	return cmp.Or(strings.TrimLeft(strconv.FormatInt(tokens, 10), "0"), "?")
}
