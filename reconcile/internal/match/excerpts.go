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
	mostWeighed  = 5000 // lines, for one finding
)

// lead is a changed line that an excerpt could be made around, with the wanted words that it holds.
type lead struct {
	file  *diff.File
	hunk  *diff.Hunk
	at    int
	words []string
}

// Excerpts returns a few passages of the changes that between them hold most of the words.
// With no words, it returns the first changed lines.
func Excerpts(changes []diff.File, words []string) []finding.Evidence {
	return excerptsOf(changes, words, terms.Reader{})
}

// Excerpts returns the passages that back a claim.
func (s Support) Excerpts() []finding.Evidence {
	words := slices.Clone(s.Found)
	for identifier := range terms.Identifiers(strings.Join(s.Present, " ")) {
		if terms.Compound(identifier) { // its parts may be too common to be among the words
			words = append(words, terms.Key(identifier))
		}
	}
	return excerptsOf(s.Files(), words, s.Index.reader)
}

func excerptsOf(changes []diff.File, words []string, reader terms.Reader) (excerpts []finding.Evidence) {
	leads, unshown, shownFiles := leadsIn(changes, words, reader), slices.Clone(words), map[string]bool{}
	// A word that is not yet shown counts most, and then a file that is not.
	gain := func(l lead) (gain float64) {
		for _, word := range l.words {
			if slices.Contains(unshown, word) {
				gain += weightOf(word)
			}
		}
		if !shownFiles[l.file.Path] {
			gain += 0.25
		}
		return gain
	}
	for len(excerpts) < mostExcerpts && len(leads) > 0 {
		best := slices.MaxFunc(leads, func(a, b lead) int { return cmp.Or(cmp.Compare(gain(a), gain(b)), len(a.words)-len(b.words)) })
		if gain(best) == 0 && len(unshown) < len(words) {
			break
		}
		excerpt := best.excerpt(words, reader)
		excerpts, shownFiles[best.file.Path] = append(excerpts, excerpt), true
		leads = slices.DeleteFunc(leads, func(l lead) bool {
			isShown := l.hunk == best.hunk && excerpt.Above <= l.at && l.at < excerpt.Above+mostLines
			if isShown {
				unshown = slices.DeleteFunc(unshown, func(word string) bool { return slices.Contains(l.words, word) })
			}
			return isShown
		})
	}
	return excerpts
}

// leadsIn returns the changed lines that hold a word, and the first changed line of each hunk.
func leadsIn(changes []diff.File, words []string, reader terms.Reader) (leads []lead) {
	budget := mostWeighed
	for i, file := range changes {
		if len(file.Hunks) == 0 {
			leads = append(leads, lead{file: &changes[i], hunk: &diff.Hunk{}})
		}
		for j, hunk := range file.Hunks {
			first := len(leads)
			for at, line := range hunk.Lines[:min(len(hunk.Lines), budget)] {
				if budget--; !strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "-") {
					continue
				}
				if held := heldBy(finding.Excerpt(line), words, reader); len(held) > 0 || len(leads) == first {
					leads = append(leads, lead{&changes[i], &file.Hunks[j], at, held})
				}
			}
		}
	}
	return leads
}

func heldBy(text string, words []string, reader terms.Reader) (held []string) {
	if len(words) == 0 {
		return nil
	}
	for term := range reader.In(text) {
		if slices.Contains(words, term) && !slices.Contains(held, term) {
			held = append(held, term)
		}
	}
	return held
}

func (l lead) excerpt(words []string, reader terms.Reader) finding.Evidence {
	const context = 2
	lines := l.hunk.Lines
	from := max(0, min(l.at-context, len(lines)-mostLines))
	to := min(len(lines), from+mostLines)
	e := finding.Evidence{Kind: "hunk", Path: l.file.Path, Result: string(l.file.Op), Line: l.hunk.NewStart, OldLine: l.hunk.OldStart,
		Above: from, Below: len(lines) - to}
	for _, line := range lines[:from] {
		if e.Line > 0 && !strings.HasPrefix(line, "-") {
			e.Line++
		}
		if e.OldLine > 0 && !strings.HasPrefix(line, "+") {
			e.OldLine++
		}
	}
	for _, line := range lines[from:to] {
		line = finding.Excerpt(line)
		e.Lines = append(e.Lines, line)
		for identifier := range terms.Identifiers(strings.TrimPrefix(line, "-")) {
			if len(heldBy(identifier, words, reader)) > 0 {
				e.Matched = append(e.Matched, identifier)
			}
		}
	}
	return e
}
