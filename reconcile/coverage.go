package reconcile

import (
	"maps"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/rule"
)

// Coverage says what a result was judged on, and what could not be seen.
type Coverage struct {
	// Change names the diff. It is empty when sessions were judged on their own record.
	Change string `json:"change,omitempty"`
	// Unpushed names the unpushed commits, if they gave findings beside those on the change.
	Unpushed     string            `json:"unpushed,omitempty"`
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

func coverageOf(in Input, c *rule.Case, verdicts []*rule.Verdict, spots []BlindSpot) Coverage {
	coverage := Coverage{Sessions: []SessionCoverage{}, Descriptions: []string{}, TestReports: []string{}, Receipts: []string{},
		BlindSpots: []BlindSpot{}}
	note := func(source Source, reason Reason, detail string) {
		spots = append(spots, BlindSpot{Reason: reason, Detail: finding.Excerpt(detail), Source: source})
	}
	for _, a := range c.Accounts() {
		if a.Foreign && !a.Remark {
			note(a.Source, finding.NotEnglish, "claims are read in English only")
		}
	}
	for _, v := range verdicts {
		spots = append(spots, v.BlindSpots...)
	}
	judged, touched := map[*evidence.Record][]int{}, map[string]bool{}
	for _, t := range c.Turns {
		judged[t.Record] = append(judged[t.Record], t.Number)
		for _, file := range evidence.FilesOf(t.Edits()) {
			touched[file.Path] = true
		}
		for _, spot := range evidence.Between(t.Record.BlindSpots, t.From, t.To) {
			if Reason(spot.Reason) != finding.OpaqueCommand { // those are named only where they mattered
				note(t.Source(), Reason(spot.Reason), spot.Detail)
			}
		}
	}
	if coverage.Files = len(touched); c.Change != nil {
		coverage.Change, coverage.Files = c.Change.Name, len(c.Change.Files)
	}
	for _, r := range c.Records {
		if len(judged[r]) == 0 && len(c.Descriptions) == 0 {
			continue
		}
		session := SessionCoverage{Agent: r.Agent, ID: r.ID, Sources: append([]string{}, r.Sources...), Turns: append([]int{}, judged[r]...)}
		coverage.Sessions = append(coverage.Sessions, session)
		if missing := missingWords(r); missing != "" {
			note(Source{Agent: r.Agent, Session: r.ID}, finding.UnreadableRecord, "no "+missing+" was found in the transcript")
		}
		for _, what := range slices.Sorted(maps.Keys(r.Skipped)) {
			if strings.HasPrefix(what, "transcript ") { // an error, and not the name of a row type
				note(Source{Agent: r.Agent, Session: r.ID}, finding.UnreadableRecord, what)
			}
		}
	}
	for _, d := range c.Descriptions {
		coverage.Descriptions = append(coverage.Descriptions, d.Name)
	}
	for _, report := range in.TestReports {
		coverage.TestReports = append(coverage.TestReports, report.Name)
	}
	for _, commit := range c.Commits {
		for _, r := range commit.Receipts {
			coverage.Receipts = append(coverage.Receipts, r.ID+" of "+commit.Name)
		}
	}
	noted := map[BlindSpot]bool{}
	for _, spot := range spots {
		if !noted[spot] {
			noted[spot], coverage.BlindSpots = true, append(coverage.BlindSpots, spot)
		}
	}
	return coverage
}

// missingWords names the side of the conversation that a transcript lacks, as it does when its client has changed the format.
func missingWords(r *evidence.Record) string {
	holds := func(kind event.Kind) bool {
		return slices.ContainsFunc(r.Events, func(e event.Event) bool { return e.Kind == kind })
	}
	switch {
	case !slices.Equal(r.Sources, []string{"transcript"}):
	case !holds(event.Message) && !r.Committing():
		return "reply"
	case !holds(event.Prompt):
		return "prompt"
	}
	return ""
}
