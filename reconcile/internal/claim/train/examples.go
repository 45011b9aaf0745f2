package main

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/examples"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/model"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/split"
)

// exampleSamples labels the last sentence of each example, and that sentence's names if any are marked.
func exampleSamples(all []examples.Example) (samples []sample) {
	for _, e := range all {
		sentences := split.Sentences(e.Text)
		last := sentences[len(sentences)-1]
		s := sample{source: fmt.Sprintf("line %d: %s", e.Line, last.Text), scored: labelsOf(e.Genre)}
		s.units = model.SentenceUnits(sentences, e.Genre)
		s.labels = append(slices.Repeat([]string{"?"}, len(sentences)-1), pooled(e.Labels))
		samples = append(samples, s)
		if e.Targets != nil {
			names := sample{source: s.source, units: model.NameUnits(last.Tokens), scored: "N"}
			for _, t := range last.Tokens {
				if t.IsName() {
					names.labels = append(names.labels, map[bool]string{true: "N"}[slices.Contains(e.Targets, t.Text)])
				}
			}
			samples = append(samples, names)
		}
	}
	return samples
}

// bounds gives the logit that a label must reach when it applies, and must stay under when it does not.
func bounds(label rune) (least, most int64) {
	switch label {
	case 'V':
		return 3 * model.One, -model.One
	case 'M', 'C', 'G', 'K', 'E', 'I', 'N':
		return 2 * model.One, -model.One
	case 'W':
		return model.One, -3 * model.One
	case 'X':
		return model.One / 2, -4 * model.One
	}
	return model.One / 2, -model.One
}

// nudge moves the votes of the examples' rarer features, a step at a time, until every example reads as labelled.
// It uses integers only, so it gives the same bytes everywhere.
func nudge(fitted []byte, samples []sample) ([]byte, error) {
	const mostRounds = 300
	w := slices.Clone(fitted)
	var misread []string
	for range mostRounds {
		misread = nil
		for _, s := range samples {
			for i, scores := range model.Score(w, s.units) {
				for l, label := range model.Labels {
					if direction := s.correction(i, label, scores[l]); direction != 0 {
						vote(w, s.units[i], l, direction)
						misread = append(misread, s.source)
					}
				}
			}
		}
		if misread == nil {
			return w, nil
		}
	}
	return nil, fmt.Errorf("these examples cannot be fitted; do others contradict them?\n%s", strings.Join(slices.Compact(misread), "\n"))
}

// correction says which way a unit's logit has to go.
func (s sample) correction(unit int, label rune, logit int64) int {
	least, most := bounds(label)
	switch applies := strings.ContainsRune(s.labels[unit], label); {
	case !s.teaches(unit, label):
	case applies && logit < least:
		return 1
	case !applies && logit > most:
		return -1
	}
	return 0
}

func vote(w []byte, unit model.Unit, label, direction int) {
	for _, feature := range unit.Voters {
		at, found := model.Find(w, model.Votes, feature)
		if !found {
			binary.LittleEndian.PutUint32(w[at-4:], feature)
		}
		if isCommon := w[at-4]&1 == 1; !isCommon {
			at += label
			w[at] = byte(min(max(int(int8(w[at]))+direction, -127), 127))
		}
	}
}
