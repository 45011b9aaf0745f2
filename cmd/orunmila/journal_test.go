package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/orunmila-dev/orunmila/internal/event"
)

func TestJournalScripts(t *testing.T) {
	params := scriptParams("testdata/journal")
	params.Cmds["await"], params.Cmds["locate"] = awaitText, locateFile
	testscript.Run(t, params)
}

// awaitText is `await FILE TEXT`: it waits for a command in the background to write the text.
func awaitText(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(20 * time.Millisecond) {
		data, _ := os.ReadFile(ts.MkAbs(args[0]))
		if strings.Contains(string(data), args[1]) {
			return
		}
		if time.Now().After(deadline) {
			ts.Fatalf("%s never held %q:\n%s", args[0], args[1], data)
		}
	}
}

// locateFile is `locate NAME GLOB`: it puts the first file that matches into a variable.
func locateFile(ts *testscript.TestScript, _ bool, args []string) {
	matches, _ := filepath.Glob(ts.MkAbs(args[1]))
	if len(matches) == 0 {
		ts.Fatalf("no file matches %s", args[1])
	}
	ts.Setenv(args[0], matches[0])
}

func TestPeriods(t *testing.T) {
	now := time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"7d": "2026-03-03T12:00:00Z", "1.5d": "2026-03-09T00:00:00Z", "2w": "2026-02-24T12:00:00Z", "90m": "2026-03-10T10:30:00Z",
		"2026-03-01": "2026-03-01T00:00:00Z", "2026-03-01 09:30": "2026-03-01T09:30:00Z", "2026-03-01T09:30:00+02:00": "2026-03-01T07:30:00Z",
		"1772357400000": "2026-03-01T09:30:00Z",
	} {
		if since, _, err := parsePeriod(text, "", now); err != nil || since.UTC().Format(time.RFC3339) != want {
			t.Errorf("--since %s gave %v, %v; want %s", text, since, err, want)
		}
	}
	for _, text := range []string{"7", "-1d", "d", "NaNd", "yesterday", "2026-13-01"} {
		if _, _, err := parsePeriod(text, "", now); err == nil {
			t.Errorf("--since %s was accepted", text)
		}
	}
	if _, until, _ := parsePeriod("", "2026-03-01", now); until.Format(time.DateTime) != "2026-03-01 23:59:59" {
		t.Errorf("--until a date ends at %v", until)
	}
}

func TestWatchCountsEachEndOnce(t *testing.T) {
	var events []event.Event
	for _, kind := range []event.Kind{event.Message, event.TurnEnd, event.Sealed, event.Sealed, event.TurnEnd, event.Message, event.TurnEnd} {
		events = append(events, event.Event{Kind: kind})
	}
	if ends := turnEnds(events); !slices.Equal(ends, []int{1, 3, 6}) {
		t.Errorf("ends at %v", ends)
	}
}
