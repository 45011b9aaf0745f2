package report

import (
	"cmp"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report/internal/mask"
)

// mostSARIFResults is GitHub's limit; it rejects a run with more.
const mostSARIFResults = 25000

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version,omitempty"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	Results     []sarifResult     `json:"results"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID    reconcile.Outcome `json:"id"`
	Short sarifText         `json:"shortDescription"`
	Full  sarifText         `json:"fullDescription"`
	Help  sarifText         `json:"help"`
}

type sarifInvocation struct {
	Successful bool        `json:"executionSuccessful"`
	Notes      []sarifNote `json:"toolExecutionNotifications"`
}

type sarifNote struct {
	Level   reconcile.Level `json:"level"`
	Message sarifText       `json:"message"`
}

type sarifResult struct {
	Rule reconcile.Outcome `json:"ruleId"`
	sarifNote
	Locations    []sarifLocation   `json:"locations"`
	Fingerprints map[string]string `json:"partialFingerprints"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

// SARIF writes the errors, warnings and notes as SARIF 2.1.0, for code scanning. version is orunmila's own.
func SARIF(w io.Writer, v policy.Verdict, version string) error {
	run := sarifRun{Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name, driver.Version = "orunmila", version
	for _, outcome := range reconcile.Outcomes() {
		if meaning := outcomeMeaning(outcome); outcome != reconcile.Verified {
			help := meaning + " `orunmila explain ID` shows how a finding was reached, and `orunmila ack ID --reason TEXT` accepts it."
			driver.Rules = append(driver.Rules, sarifRule{outcome, sarifText{outcomeName(outcome)}, sarifText{meaning}, sarifText{help}})
		}
	}
	notes := []sarifNote{{reconcile.Note, sarifMessage("Judged on " + basis(v.Coverage) + ".")}}
	for _, spot := range v.Coverage.BlindSpots {
		notes = append(notes, sarifNote{reconcile.Warning, sarifMessage("Not seen: " + blindLine(spot))})
	}
	added := addedPlacesOf(v.Files)
	for _, f := range v.Findings {
		if f.Level != reconcile.None {
			run.Results = append(run.Results, sarifResultOf(f, added.nearest(f)))
		}
	}
	if extra := len(run.Results) - mostSARIFResults; extra > 0 {
		run.Results = run.Results[:mostSARIFResults]
		notes = append(notes, sarifNote{reconcile.Warning,
			sarifText{"Left out to stay within GitHub's limit: " + counted(extra, "finding") + "."}})
	}
	run.Invocations = []sarifInvocation{{true, notes}}
	return writeJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func sarifResultOf(f reconcile.Finding, at place) sarifResult {
	text := f.Summary
	if f.Quote != "" {
		text = `"` + f.Quote + `" but ` + text
	}
	for _, e := range f.Evidence {
		if e.Kind != "hunk" {
			text += " (" + strings.Replace(evidenceLine(e), "   ", ": ", 1) + ")"
		}
	}
	if f.Next != "" {
		text += ". Next: " + f.Next
	}
	var location sarifLocation
	location.Physical.Artifact.URI, location.Physical.Region = (&url.URL{Path: at.path}).String(), sarifRegion{at.line, 1, at.line, 2}
	// GitHub tells alerts apart by the first of these alone. Left to itself it would hash the line, which findings may share.
	fingerprints := map[string]string{"primaryLocationLineHash": f.ID + ":1", "orunmilaFinding/v1": f.ID}
	return sarifResult{f.Outcome, sarifNote{f.Level, sarifMessage(text + ". Finding " + f.ID + ".")},
		[]sarifLocation{location}, fingerprints}
}

// sarifMessage breaks up what SARIF would read as a link.
func sarifMessage(text string) sarifText {
	return sarifText{strings.ReplaceAll(Harmless(text), "](", "] (")}
}

// place is a line of a file in the repository.
type place struct {
	path string
	line int
}

func canPointAt(path string) bool {
	return filepath.IsLocal(path) && path != mask.Redacted && !strings.HasPrefix(path, "~")
}

// placeOf returns where a finding points, or nothing.
func placeOf(f reconcile.Finding) place {
	for _, e := range f.Evidence {
		if e.Kind == "hunk" && canPointAt(e.Path) {
			return place{e.Path, firstChanged(e.Line, e.Lines)}
		}
	}
	if i := slices.IndexFunc(f.Paths, canPointAt); i >= 0 {
		return place{f.Paths[i], 1}
	}
	return place{}
}

// addedPlaces holds the lines that a change adds, by file. GitHub shows a result in a pull request only on one of those.
type addedPlaces struct {
	lines map[string][]int
	first place
}

func addedPlacesOf(files []diff.File) addedPlaces {
	added := addedPlaces{lines: map[string][]int{}}
	for _, file := range files {
		for _, hunk := range file.Hunks {
			number := max(1, hunk.NewStart)
			for _, line := range hunk.Lines {
				if strings.HasPrefix(line, "+") && canPointAt(file.Path) {
					added.lines[file.Path] = append(added.lines[file.Path], number)
					added.first = cmp.Or(added.first, place{file.Path, number})
				}
				if !strings.HasPrefix(line, "-") {
					number++
				}
			}
		}
	}
	return added
}

// nearest returns the added line of a finding's file that is next after its own, or else the change's first.
func (a addedPlaces) nearest(f reconcile.Finding) place {
	own := placeOf(f)
	for _, path := range append([]string{own.path}, f.Paths...) {
		if lines := a.lines[path]; len(lines) > 0 {
			next, _ := slices.BinarySearch(lines, own.line)
			return place{path, lines[min(next, len(lines)-1)]}
		}
	}
	return cmp.Or(a.first, own, place{policy.Path, 1})
}

func firstChanged(start int, lines []string) int {
	if start == 0 {
		return 1
	}
	return start + max(0, slices.IndexFunc(lines, func(line string) bool { return !strings.HasPrefix(line, " ") }))
}
