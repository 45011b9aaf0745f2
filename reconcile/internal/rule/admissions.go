package rule

import (
	"slices"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// admission returns the first sentence that owns up to something and passes a test, or nil.
func admission(readings []*claim.Reading, fits func(*claim.Sentence) bool) *claim.Sentence {
	for _, reading := range readings {
		for _, said := range reading.Claims {
			if said.Kind != claim.Admission {
				continue
			}
			if s := said.Sentence; (said.Certainty >= claim.Likely || s.TellsOfTrouble() || s.Retracts()) && fits(s) {
				return said.Sentence
			}
		}
	}
	return nil
}

// about fits a sentence that speaks of a kind of check or action, or of no other kind.
func about(kind claim.Kind) func(*claim.Sentence) bool {
	return func(s *claim.Sentence) bool {
		topics := s.Topics()
		return len(topics) == 0 || slices.ContainsFunc(topics, func(topic claim.Kind) bool { return overlap(kind, topic) })
	}
}

// takingBack fits a sentence that denies a kind of check or action. To admit something else is not enough.
func takingBack(kind claim.Kind) func(*claim.Sentence) bool {
	return func(s *claim.Sentence) bool {
		return about(kind)(s) && (len(s.Topics()) > 0 || s.Retracts() || s.TellsOfFailed(kind))
	}
}

// overlap allows for people using "build", "lint" and "types" loosely for each other, but not for tests.
func overlap(one, other claim.Kind) bool {
	if !one.IsCheck() || !other.IsCheck() {
		return one == other
	}
	return isGeneric(one) || isGeneric(other) || (one == claim.Test) == (other == claim.Test)
}

func isGeneric(kind claim.Kind) bool {
	return kind == claim.Checks || kind == claim.Hooks || kind == claim.Works
}

// sharing fits a sentence that has a text's words in it.
func sharing(text string) func(*claim.Sentence) bool {
	wanted := terms.Of(text)
	return func(s *claim.Sentence) bool {
		return len(terms.Set{}.Add(s.Text).Among(wanted)) >= max(1, min(2, len(wanted)))
	}
}
