package ledger

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/goccy/go-json"

	"github.com/orunmila-dev/orunmila/internal/event"
)

// Whole is the look-back that covers any session.
const Whole = math.MaxInt64

// ErrNoHeader means that no line of a file says which session it holds.
var ErrNoHeader = errors.New("has no session header")

// The texts of the gaps that stand for damage to a session's files.
const (
	tornLine       = "a ledger line is torn"
	missingLines   = "ledger lines are missing"
	missingContent = "recorded content is missing or altered"
)

// IsDamage reports whether Read made an event in place of what it could not read.
func IsDamage(e event.Event) bool {
	return e.Kind == event.Gap && (e.Text == tornLine || e.Text == missingLines || e.Text == missingContent)
}

// DecodeLine takes nothing from a torn line, not even its version, so that readers and writers agree on a file's format.
func DecodeLine(raw []byte) (line Line, damage error) {
	if damage = json.Unmarshal(raw, &line); damage != nil && !json.Valid(raw) {
		return Line{}, damage
	}
	return line, damage
}

// ReadHeader returns the header of a session file.
func ReadHeader(path string) (Header, error) {
	file, err := os.Open(path)
	if err != nil {
		return Header{}, err
	}
	defer file.Close()
	for lines := scanner(file); lines.Scan(); {
		line, damage := DecodeLine(lines.Bytes())
		if err := CheckVersion(path, line.Version); err != nil {
			return Header{}, err
		}
		if damage == nil && line.Header != nil { // a torn first line is followed by a fresh header
			return *line.Header, nil
		}
	}
	return Header{}, fmt.Errorf("%s %w", path, ErrNoHeader)
}

// Read returns the events in the last lookBack bytes of a session file, unfolded, and whether
// those are all. Damaged or missing lines and missing contents become gaps.
func Read(path string, lookBack int64) (events []event.Event, whole bool, err error) {
	return read(path, lookBack, func([]byte) bool { return true })
}

// ReadEdits is Read for only the lines that tell of an edit, which are a small part of a session.
func ReadEdits(path string) ([]event.Event, error) {
	hasStarts := false
	events, _, err := read(path, Whole, func(line []byte) bool {
		has := func(text string) bool { return bytes.Contains(line, []byte(text)) }
		if !has(`command"`) {
			return has(`changes":`) || has(`write"`) || has(`seal":`)
		}
		// A command may spell out an edit that no scan saw. Its start has the same text as its end, and no output to read.
		isStart := has(`"status":"started"`)
		hasStarts = hasStarts || isStart
		return isStart || !hasStarts || has(`changes":`)
	})
	return events, err
}

func read(path string, lookBack int64, wanted func(line []byte) bool) (events []event.Event, whole bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	saved := readHead(path) // before the lines, so that a writer at work cannot put it ahead of them
	end, whole, err := lastBytes(file, lookBack)
	if err != nil {
		return nil, false, err
	}
	lines := scanner(end)
	next := 0 // the number of the line that should follow
	if !whole {
		lines.Scan() // the end of a line
		next = math.MaxInt
	}
	sidecars := sidecarReader{session: path}
	defer sidecars.close()
	const shortLine = 300 // bytes
	events = make([]event.Event, 0, end.Size()/shortLine)
	unsealed := 0
	for lines.Scan() {
		raw := bytes.TrimSpace(lines.Bytes())
		if len(raw) == 0 {
			continue
		} else if !wanted(raw) {
			next = math.MaxInt
			continue
		}
		line, damage := DecodeLine(raw)
		if err := CheckVersion(path, line.Version); err != nil {
			return nil, false, err
		}
		if damage != nil {
			events = appendGap(events, tornLine)
			continue
		}
		if line.Seq > next {
			events = appendGap(events, missingLines)
		}
		next = line.Seq + 1
		if line.Seal != nil {
			lacksLines := slices.ContainsFunc(events[unsealed:], isMissingLines)
			acks := slices.DeleteFunc(events[unsealed:], func(e event.Event) bool { return e.Kind != event.Ack })
			events, line.Event = events[:unsealed+len(acks)], &event.Event{Kind: event.Sealed, Time: line.Seal.Time, Clipped: lacksLines}
		}
		if line.Event != nil {
			restored := line.Content == nil || sidecars.restore(line)
			if events = append(events, *line.Event); !restored {
				events = appendGap(events, missingContent)
			}
		}
		if line.Seal != nil {
			unsealed = len(events)
		}
	}
	if saved.next > next {
		events = appendGap(events, missingLines)
	}
	return events, whole, lines.Err()
}

func isMissingLines(e event.Event) bool { return e.Kind == event.Gap && e.Text == missingLines }

func appendGap(events []event.Event, why string) []event.Event {
	gap := event.Event{Kind: event.Gap, Text: why}
	if len(events) > 0 {
		gap.Time = events[len(events)-1].Time
	}
	return append(events, gap)
}

func scanner(text io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, 32<<10), math.MaxInt32)
	return lines
}

// Lines passes each line of a file to visit, with its number, until that fails. The bytes are good only during the call.
func Lines(path string, visit func(number int, raw []byte) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := scanner(file)
	for number := 1; lines.Scan(); number++ {
		if raw := bytes.TrimSpace(lines.Bytes()); len(raw) > 0 {
			if err := visit(number, raw); err != nil {
				return err
			}
		}
	}
	return lines.Err()
}
