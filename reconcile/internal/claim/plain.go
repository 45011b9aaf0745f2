package claim

import "github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/split"

// The corpus's labels are too noisy for the model to be certain of much, so a sentence in the plainest form is graded one step up.

func (c Certainty) raisedIf(plain bool) Certainty {
	if plain {
		return min(c+1, Sure)
	}
	return c
}

// opening returns the first word that could be the sentence's verb.
func (s *Sentence) opening() split.Token {
	at := 0
	for s.is(at, "i", "have", "also", "just") || s.token(at).Class == split.Success {
		at++
	}
	return s.token(at)
}

// isPlainAction reports whether the sentence opens with a word such as "committed" or "pushed".
func (s *Sentence) isPlainAction() bool {
	_, isDone := split.DoneAction(s.opening().Word)
	return isDone && !s.IsLeadIn() && !s.is(1, ":")
}

// isPlainChange reports whether the sentence opens with a verb of change: in the past, or in any tense in a description.
func (s *Sentence) isPlainChange(genre Genre) bool {
	tense := s.opening().Tense
	return !s.IsLeadIn() && (tense == split.Past || genre == Description && s.Listed && tense == split.Base)
}

// isPlainCheck reports whether the sentence is little more than a check and its success.
func (s *Sentence) isPlainCheck() bool {
	const mostWords = 8
	words, namesCheck, succeeds := 0, false, false
	for _, t := range s.tokens {
		switch {
		case t.Aside || t.Class == split.Break:
			continue
		case t.Class == split.Negation || t.Class == split.Modal:
			return false
		}
		words, namesCheck, succeeds = words+1, namesCheck || t.Check != "", succeeds || t.Class == split.Success
	}
	return words <= mostWords && namesCheck && succeeds
}
