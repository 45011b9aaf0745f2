package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

const (
	mostExcerpts = 3
	mostLines    = 12
	mostWeighed  = 2000 // lines, for one finding
)

// Excerpts returns the few passages of the changes whose changed lines hold most of the words. With no words, it returns the first changed lines.
func Excerpts(changes []diff.File, words []string) (best []finding.Evidence) {
	type passage struct {
		finding.Evidence
		weight int
	}
	var passages []passage
	budget := mostWeighed
	for _, file := range changes {
		whole := finding.Evidence{Kind: "hunk", Path: file.Path, Result: string(file.Op)}
		if len(file.Hunks) == 0 {
			passages = append(passages, passage{whole, 0})
		}
		for _, hunk := range file.Hunks {
			if budget > 0 {
				hunk.Lines = hunk.Lines[:min(len(hunk.Lines), budget)]
				budget -= len(hunk.Lines)
				from, to, weight := tellingLines(hunk.Lines, words)
				passages = append(passages, passage{withLines(whole, hunk, from, to), weight})
			}
		}
	}
	slices.SortStableFunc(passages, func(a, b passage) int { return cmp.Compare(b.weight, a.weight) })
	for _, p := range passages[:min(len(passages), mostExcerpts)] {
		if p.weight > 0 || passages[0].weight == 0 {
			best = append(best, p.Evidence)
		}
	}
	return best
}

// tellingLines finds the stretch around the changed line that holds most of the words.
func tellingLines(lines, words []string) (from, to, weight int) {
	const context = 2
	at := -1
	for i, line := range lines {
		if !strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "-") {
			continue
		}
		own := 0
		if len(words) > 0 {
			own = len(terms.Set{}.Add(finding.Excerpt(line)).Among(words))
		}
		if at < 0 || own > weight {
			at, weight = i, own
		}
	}
	from = max(0, min(at-context, len(lines)-mostLines))
	return from, min(len(lines), from+mostLines), weight
}

func withLines(e finding.Evidence, hunk diff.Hunk, from, to int) finding.Evidence {
	e.Line, e.OldLine = hunk.NewStart, hunk.OldStart
	for _, line := range hunk.Lines[:from] {
		if e.Line > 0 && !strings.HasPrefix(line, "-") {
			e.Line++
		}
		if e.OldLine > 0 && !strings.HasPrefix(line, "+") {
			e.OldLine++
		}
	}
	for _, line := range hunk.Lines[from:to] {
		e.Lines = append(e.Lines, finding.Excerpt(line))
	}
	return e
}
