package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
)

// parseBody reads the JSON object that a sender hands in. It returns the keys that mean nothing, for the caller to refuse or drop.
// Only the types are checked here; Entry.Validate checks the values.
func parseBody(data []byte) (r capture.Entry, unknown []string, err error) {
	var fields map[string]json.RawMessage
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return r, nil, errors.New("the receipt must be one JSON object")
	}
	if err := json.Unmarshal(data, &fields); err != nil {
		return r, nil, fmt.Errorf("the receipt must be one JSON object: %w", err)
	}
	texts := map[string]*string{"agent": &r.Agent, "action": &r.Action, "status": &r.Status, "provider": &r.Provider, "model": &r.Model,
		"subject": &r.Subject, "summary": &r.Summary}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		switch value := fields[key]; {
		case texts[key] != nil:
			err = decode(value, texts[key], "a string")
		case key == "ts":
			r.Time, err = parseTimestamp(value)
		case key == "durationMs":
			err = decode(value, &r.DurationMS, "a number")
		case key == "tokens":
			var strangers []string
			r.Tokens, strangers, err = parseTokens(value)
			unknown = append(unknown, strangers...)
		case key == "detail":
			r.Detail = value
		default:
			unknown = append(unknown, key)
		}
		if err != nil {
			return r, nil, fmt.Errorf("%s: %w", key, err)
		}
	}
	return r, unknown, nil
}

// BodyKeys lists the keys that parseBody knows.
const BodyKeys = "agent, ts, action, status, provider, model, durationMs, tokens (input, output), subject, summary and detail"

// decode lets null stand for an absent text, and for nothing else.
func decode[T any](value json.RawMessage, into *T, wanted string) error {
	_, isText := any(into).(*string)
	if json.Unmarshal(value, into) != nil || !isText && string(value) == "null" {
		return fmt.Errorf("must be %s, not %.40s", wanted, value)
	}
	return nil
}

func parseTokens(value json.RawMessage) (tokens capture.Tokens, unknown []string, err error) {
	var sides map[string]float64
	if err := decode(value, &sides, `an object such as {"input": 120, "output": 40}`); err != nil {
		return tokens, nil, err
	}
	for _, side := range slices.Sorted(maps.Keys(sides)) {
		switch count := sides[side]; {
		case count < 0 || count > 1<<53:
			return tokens, nil, errors.New("must be from 0 to 2^53")
		case side == "input":
			tokens.Input = int64(count)
		case side == "output":
			tokens.Output = int64(count)
		default:
			unknown = append(unknown, "tokens."+side)
		}
	}
	return tokens, unknown, nil
}

func parseTimestamp(value json.RawMessage) (time.Time, error) {
	var text string
	if err := decode(value, &text, "an ISO 8601 time in a string"); err != nil || text == "" {
		return time.Time{}, err
	}
	return parseTime(text)
}

// parseTime reads an ISO 8601 date or time, in UTC unless it names an offset, or else milliseconds since 1970.
func parseTime(text string) (time.Time, error) {
	iso := strings.Replace(text, " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00",
		"2006-01-02T15:04", time.DateOnly} {
		if at, err := time.Parse(layout, iso); err == nil {
			return at, nil
		}
	}
	const earliest = 1e11 // a smaller number is more likely seconds, or a span that lacks its unit
	if milliseconds, err := strconv.ParseInt(text, 10, 64); err == nil && milliseconds >= earliest {
		return time.UnixMilli(milliseconds), nil
	}
	return time.Time{}, fmt.Errorf("%.60q is not an ISO 8601 time such as 2026-03-01T09:30:00Z", text)
}

func formatTime(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }
