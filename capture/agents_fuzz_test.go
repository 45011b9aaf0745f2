package capture

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// eachSeed visits the sections of the agents' test data, with the index of their adapter.
func eachSeed(f *testing.F, visit func(agent uint8, section, text string)) {
	fixed := strings.NewReplacer("$ROOT", "/work", "$HOME", "/nowhere", "$NOW", "2026-03-04T10:00:00Z", "␣", " ")
	for name, archive := range agentCases(f) {
		agent := slices.IndexFunc(adapters(), func(a adapter.Adapter) bool { return strings.HasPrefix(name, a.ID+"/") })
		for _, section := range archive.Files {
			visit(uint8(agent), section.Name, fixed.Replace(string(section.Data)))
		}
	}
}

// wantSound fails on events that the ledger could not hold, or that a rule would trip over.
func wantSound(t *testing.T, events []event.Event) {
	for _, e := range events {
		e.Relativize("/work")
		if _, err := json.Marshal(e); err != nil {
			t.Errorf("%v: %+v", err, e)
		}
		for _, change := range e.Changes {
			for _, hunk := range adapter.Placed(change, []byte("one b line\n")).Hunks {
				if slices.Contains(hunk.Lines, "") {
					t.Errorf("a line has no mark: %+v", hunk)
				}
			}
		}
	}
}

func FuzzHookPayload(f *testing.F) {
	eachSeed(f, func(agent uint8, section, text string) {
		for line := range strings.Lines(text) {
			if name, payload, _ := strings.Cut(line, "{"); section == "hooks" {
				f.Add(agent, strings.TrimSpace(name), []byte("{"+payload))
			}
		}
	})
	f.Fuzz(func(t *testing.T, agent uint8, name string, payload []byte) {
		a := adapters()[int(agent)%len(adapters())]
		if a.Hook == nil {
			return
		}
		for _, data := range [][]byte{payload, salvage(payload)} {
			delivery, _ := a.Hook(data, name)
			wantSound(t, delivery.Events)
		}
	})
}

func FuzzTranscript(f *testing.F) {
	eachSeed(f, func(agent uint8, section, text string) {
		if strings.HasPrefix(section, "$") {
			f.Add(agent, []byte(text))
		}
	})
	f.Fuzz(func(t *testing.T, agent uint8, text []byte) {
		a := adapters()[int(agent)%len(adapters())]
		a.Recognises(text)
		session, _ := a.Read(bytes.NewReader(text), "")
		wantSound(t, session.Events)
		if merged := event.Merge(session.Events, session.Events); len(merged) != len(session.Events) {
			t.Errorf("merging %d events with themselves gave %d", len(session.Events), len(merged))
		}
	})
}
