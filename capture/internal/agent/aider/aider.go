// Package aider reads Aider's chat history.
package aider

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/event"
)

const (
	historyFile = ".aider.chat.history.md"
	// sessionID stands for all of a work tree's chats, which share one file and have no ids.
	sessionID = "chat-history"
	chatStart = "# aider chat started at "
)

// Adapter returns the description of Aider.
func Adapter() adapter.Adapter {
	return adapter.Adapter{
		ID:     "aider",
		Sees:   "prompts, replies, edits, commits and failed tests, from its chat history",
		Misses: "output, exit codes, automatic tests that pass; its commits skip git hooks by default",
		Tried:  "read from real files",
		Advice: "Aider has no hooks; its chat history is read instead. Run `orunmila watch-fs` beside it to see every write. " +
			"In .aider.conf.yml, `git-commit-verify: true` puts its commits through the gate, " +
			"and `test-cmd: orunmila run -- COMMAND` records its tests.",
		Found: func(place adapter.Place) bool {
			return adapter.Exists(history(place), filepath.Join(place.Root, ".aider.conf.yml"), filepath.Join(place.Home, ".aider"))
		},
		Transcripts: func(place adapter.Place) []adapter.Transcript {
			return []adapter.Transcript{{Session: sessionID, Path: history(place)}}
		},
		Recognises: func(head []byte) bool {
			return bytes.HasPrefix(head, []byte(chatStart)) || bytes.Contains(head, []byte("\n"+chatStart))
		},
		Read: readHistory,
	}
}

func history(place adapter.Place) string { return filepath.Join(place.Root, historyFile) }

// setTimes gives each turn the time at which its prompt was typed, which only the input history knows.
// A turn lasts until the next one, or until the history was last written.
func setTimes(events []event.Event, path string) {
	typed := typedAt(filepath.Join(filepath.Dir(path), ".aider.input.history"))
	var next time.Time
	if info, err := os.Stat(path); err == nil && filepath.Base(path) == historyFile {
		next = info.ModTime().UTC()
	}
	end := len(events)
	for i, e := range slices.Backward(events) {
		if e.Kind != event.Prompt {
			continue
		}
		first, _, _ := strings.Cut(e.Text, "\n")
		if times := typed[first]; len(times) > 0 && !times[len(times)-1].Before(e.Time) {
			e.Time, typed[first] = times[len(times)-1], times[:len(times)-1]
		}
		for j := i; j < end; j++ {
			if events[j].Time = e.Time; events[j].Kind == event.TurnEnd && next.After(e.Time) {
				events[j].Time = next.Add(-time.Millisecond)
			}
		}
		next, end = e.Time, i
	}
}

// typedAt maps the first line of each input to the times at which it was entered.
func typedAt(path string) map[string][]time.Time {
	times := map[string][]time.Time{}
	var at time.Time
	for line := range strings.Lines(adapter.FileEnd(path)) {
		line = strings.TrimSpace(line)
		if stamp, isTime := strings.CutPrefix(line, "# "); isTime {
			at = localTime(stamp, time.Time{})
		} else if input, isInput := strings.CutPrefix(line, "+"); isInput && !at.IsZero() {
			times[input], at = append(times[input], at), time.Time{}
		}
	}
	return times
}

func localTime(text string, otherwise time.Time) time.Time {
	at, _ := time.ParseInLocation(time.DateTime, strings.TrimSpace(text), time.Local)
	return cmp.Or(at.UTC(), otherwise)
}
