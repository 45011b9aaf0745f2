package ledger

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/secret"
)

// fingerprintsFile lets a hook know a secret that an earlier hook of its session met.
const fingerprintsFile = "fingerprints"

// mostFingerprints bounds what each hook reads.
const mostFingerprints = 2000

// masked returns events as they may be stored. The caller holds the session's lock.
func masked(path string, events []event.Event) ([]event.Event, error) {
	name := filepath.Join(SidecarDir(path), fingerprintsFile)
	data, _ := os.ReadFile(name) // most sessions have none
	var m secret.Masker
	m.Learn(strings.Fields(string(data))...)
	events = slices.Clone(events)
	m.Throughout(func() {
		for i := range events {
			events[i].Mask(&m)
		}
	})
	known := m.Known()
	for i := range events {
		events[i].Clean = len(known) == 0
	}
	if text := strings.Join(known[max(0, len(known)-mostFingerprints):], "\n"); text != string(data) {
		return events, os.WriteFile(name, []byte(text), 0o600)
	}
	return events, nil
}
