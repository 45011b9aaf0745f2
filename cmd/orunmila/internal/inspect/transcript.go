package inspect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/secret"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report"
)

// Transcript prints counts of what can be read from a transcript.
func Transcript(path string) error {
	session, err := capture.ReadTranscript(path, "")
	if err != nil {
		return err
	}
	result, err := pipeline.Judge(pipeline.Request{Read: &session})
	if err != nil {
		return err
	}
	calls, ends, unknown, gaps, claims, messages := tally{}, tally{}, tally{}, tally{}, tally{}, 0
	for _, e := range session.Events {
		switch {
		case e.Kind == event.Message:
			messages++
		case e.Kind == event.Gap:
			gaps[e.Text]++
		case e.CallID != "":
			calls[string(e.Kind)]++
			ends[string(e.Status)]++
		}
		if e.Kind == event.Tool {
			unknown[e.Tool]++
		}
	}
	for _, f := range result.Findings {
		if f.Quote != "" && f.Outcome != reconcile.SilentlyDropped {
			claims[string(f.Outcome)]++
		}
	}
	for _, line := range [][2]string{
		{"format", session.Agent}, {"session", session.ID}, {"folder", cmp.Or(session.Root, "not told")},
		{"turns", fmt.Sprint(len(result.Turns))}, {"messages", fmt.Sprint(messages)},
		{"calls", calls.String()}, {"results", ends.String()},
		{"unknown tools", unknown.String()}, {"claims", claims.String()}, {"gaps", gaps.String()},
		{"rows skipped", tally(session.Skipped).String()},
	} {
		fmt.Printf("%-14s %s\n", line[0], report.Harmless(secret.Hide(line[1])))
	}
	return nil
}

// tally counts things by name.
type tally map[string]int

// String gives the total, and then its parts, largest first.
func (t tally) String() string {
	total := 0
	var parts []string
	for _, name := range slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], cmp.Compare(a, b)) }) {
		total, parts = total+t[name], append(parts, fmt.Sprintf("%s %d", name, t[name]))
	}
	if total == 0 {
		return "0"
	}
	return fmt.Sprintf("%d (%s)", total, strings.Join(parts, ", "))
}
