package adapter

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/internal/event"
)

// Log is a session that is being read. What is added takes the time, model and subagent that are set.
type Log struct {
	event.Session
	At       time.Time
	Model    string
	Subagent string
	Harmless Harmless

	// row is the line that is being read.
	row                       []byte
	inputTokens, outputTokens int
}

// Add appends events.
func (l *Log) Add(events ...event.Event) {
	for _, e := range events {
		e.Time, e.Subagent = cmp.Or(e.Time, l.At), cmp.Or(e.Subagent, l.Subagent)
		if e.Kind != event.Prompt && e.Kind != "" {
			e.Model = l.Model
		}
		if e.Kind != "" {
			e.InputTokens, e.OutputTokens, l.inputTokens, l.outputTokens = l.inputTokens, l.outputTokens, 0, 0
		}
		l.Events = append(l.Events, e)
	}
}

// SetTime takes an RFC 3339 time, and ignores anything else.
func (l *Log) SetTime(text string) {
	if at, err := time.Parse(time.RFC3339Nano, text); err == nil {
		l.At = at.UTC()
	}
}

// Spend counts tokens towards the next event.
func (l *Log) Spend(input, output int) {
	l.inputTokens, l.outputTokens = l.inputTokens+input, l.outputTokens+output
}

// Ask starts a turn, unless the words are a subagent's brief or our own.
func (l *Log) Ask(text string) {
	if l.Subagent == "" {
		l.EndTurn()
		l.Add(Prompt(text)...)
	}
}

// Say adds the agent's words, if there are any.
func (l *Log) Say(text string) { l.Add(Message(text)...) }

// EndTurn notes that the agent handed back, if the last thing that it did was to speak.
func (l *Log) EndTurn() {
	if n := len(l.Events); n > 0 && l.Events[n-1].Kind == event.Message && l.Events[n-1].Subagent == "" {
		l.Add(event.Event{Kind: event.TurnEnd, Time: l.Events[n-1].Time})
	}
}

// Skip passes over a row that is not read. One that may hold work leaves a gap.
func (l *Log) Skip(rowType string) {
	l.Ignore(rowType)
	l.Add(l.Harmless.Unread(rowType, l.row)...)
}

// Ignore counts a row that is known to hold no work.
func (l *Log) Ignore(rowType string) {
	if l.Skipped == nil {
		l.Skipped = map[string]int{}
	}
	l.Skipped[cmp.Or(rowType, "(no type)")]++
}

// Done returns the session with its calls folded.
func (l *Log) Done() event.Session {
	if l.Events = event.Fold(l.Events); len(l.Events) > 0 {
		last := &l.Events[len(l.Events)-1]
		last.InputTokens, last.OutputTokens = last.InputTokens+l.inputTokens, last.OutputTokens+l.outputTokens
	}
	return l.Session
}

// Rows reads JSON Lines, or a single object that is spread over lines.
// A line that a crash or a write in progress cut short becomes a gap in the log.
func Rows[T any](text io.Reader, log *Log, visit func(*T)) error {
	var spread []byte
	started := false
	err := Lines(text, func(number int, line []byte) error {
		if line = bytes.TrimSpace(line); len(line) == 0 {
			return nil
		}
		if spread != nil || !started && string(line) == "{" {
			if spread = append(spread, line...); len(spread) > MaxRow {
				return fmt.Errorf("the document is over %d MiB", MaxRow>>20)
			}
			return nil
		}
		started = true
		row := new(T)
		switch err := Decode(line, row); {
		case err == nil:
			log.row = line
			visit(row)
			log.row = nil
		case line[0] == '{':
			log.Add(event.Event{Kind: event.Gap, Text: fmt.Sprintf("transcript line %d is cut off", number)})
		default:
			return fmt.Errorf("line %d is %w", number, err)
		}
		return nil
	})
	if whole := new(T); err == nil && spread != nil {
		if err = Decode(spread, whole); err == nil {
			visit(whole)
		}
	}
	return err
}

// Lines visits each line, without its ending.
func Lines(text io.Reader, visit func(number int, line []byte) error) error {
	lines, number := bufio.NewScanner(Filled(text)), 1
	lines.Buffer(make([]byte, 64<<10), MaxRow)
	for ; lines.Scan(); number++ {
		if err := visit(number, lines.Bytes()); err != nil {
			return err
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return fmt.Errorf("line %d is over %d MiB", number, MaxRow>>20)
	}
	return lines.Err()
}

// Prompt returns the user's words as an event. Most agents pass off our send-back as the user's: that gives none.
func Prompt(text string) []event.Event {
	if strings.HasPrefix(text, "orunmila: ") {
		return nil
	}
	return []event.Event{{Kind: event.Prompt, Text: strings.TrimSpace(text), Automatic: Automatic(text)}}
}

// Message returns the agent's words as an event, if there are any.
func Message(text string) []event.Event {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return []event.Event{{Kind: event.Message, Text: text}}
}

// Closing returns the end of a turn, with the agent's last words if they are known.
func Closing(text string) []event.Event {
	return append(Message(text), event.Event{Kind: event.TurnEnd})
}

// Recent reads as much of a transcript's end as a hook can afford.
func Recent(path string, read func(io.Reader, string) (event.Session, error)) []event.Event {
	const lookBack = 256 << 10
	session, _ := read(bytes.NewReader(LastLines(path, lookBack)), "") // the transcript is read again, whole, for a verdict
	return session.Events
}

// LastWords returns the agent's message if that is the last thing that happened.
func LastWords(events []event.Event) string {
	for _, e := range slices.Backward(events) {
		if e.Kind == event.Message && e.Subagent == "" {
			return e.Text
		} else if e.Kind != event.TurnEnd && e.Subagent == "" {
			break
		}
	}
	return ""
}

// Millis converts a Unix time in milliseconds. Zero, and what no clock would show, is no time.
func Millis(ms int64) time.Time {
	if ms <= 0 || ms >= 1e14 {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}
