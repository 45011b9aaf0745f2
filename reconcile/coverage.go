package reconcile

import (
	"maps"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
)

// Coverage says what a result was judged on, and what could not be seen.
type Coverage struct {
	// Change names the diff. It is empty when sessions were judged on their own record.
	Change       string            `json:"change,omitempty"`
	Files        int               `json:"files"`
	Sessions     []SessionCoverage `json:"sessions"`
	Descriptions []string          `json:"descriptions"`
	TestReports  []string          `json:"test_reports"`
	Receipts     []string          `json:"receipts"`
	BlindSpots   []BlindSpot       `json:"blind_spots"`
}

// SessionCoverage is one session that was used.
type SessionCoverage struct {
	Agent string `json:"agent"`
	ID    string `json:"id"`
	// Sources holds "hooks", "transcript" or both.
	Sources []string `json:"sources"`
	// Turns are the numbers of those judged. A session with none served as evidence only.
	Turns []int `json:"turns"`
}

// BlindSpot is something that the record does not show.
type BlindSpot struct {
	Reason string `json:"reason"`
	Detail string `json:"detail"`
	Source Source `json:"source"`
}

func (j *judge) noteBlind(source Source, reason, detail string) {
	spot := BlindSpot{Reason: reason, Detail: excerpt(detail), Source: source}
	const recent = 32 // repeats come from the same turn
	if !slices.Contains(j.spots[max(0, len(j.spots)-recent):], spot) {
		j.spots = append(j.spots, spot)
	}
}

func (j *judge) coverage() Coverage {
	coverage := Coverage{Sessions: []SessionCoverage{}, Descriptions: append([]string{}, j.read...), TestReports: []string{}, Receipts: j.receiptNames()}
	judged, touched := map[*record.Record][]int{}, map[string]bool{}
	for _, t := range j.turns {
		judged[t.record] = append(judged[t.record], t.Number)
		for _, file := range filesOf(t.edits()) {
			touched[file.Path] = true
		}
		for _, blind := range record.Between(t.record.Blinds, t.From, t.To) {
			if blind.Reason != "opaque_command" { // those are named only where they mattered
				j.noteBlind(t.source(), blind.Reason, blind.Detail)
			}
		}
	}
	if coverage.Files = len(touched); j.Change != nil {
		coverage.Change, coverage.Files = j.Change.Name, len(j.Change.Files)
	}
	for _, r := range j.records {
		if len(judged[r]) == 0 && len(j.read) == 0 {
			continue
		}
		coverage.Sessions = append(coverage.Sessions, SessionCoverage{Agent: r.Agent, ID: r.ID, Sources: append([]string{}, r.Sources...), Turns: append([]int{}, judged[r]...)})
		for _, what := range slices.Sorted(maps.Keys(r.Skipped)) {
			if strings.HasPrefix(what, "transcript ") { // an error, and not the name of a row type
				j.noteBlind(Source{Agent: r.Agent, Session: r.ID}, "unreadable_transcript", what)
			}
		}
	}
	for _, report := range j.TestReports {
		coverage.TestReports = append(coverage.TestReports, report.Name)
	}
	coverage.BlindSpots = append([]BlindSpot{}, j.spots...)
	return coverage
}
