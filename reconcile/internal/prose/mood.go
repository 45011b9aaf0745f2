package prose

import (
	"strings"
	"unicode"

	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// mood is what the headings and lead-ins above a sentence say that it is.
type mood int

const (
	neutral     mood = iota
	reportsWork      // "Changes", "What I did"
	background       // a diagnosis, a review, how things were
	prospective      // a plan, advice, instructions
)

// moodUnder takes the nearest heading or lead-in that has a mood, except that a plan's parts are all plan.
func moodUnder(above []*Sentence) mood {
	found := neutral
	for _, s := range above {
		switch own := s.moodGiven(); {
		case own == prospective && (found == neutral || !s.isTitle()):
			return prospective
		case found == neutral:
			found = own
		}
	}
	return found
}

func (s *Sentence) isTitle() bool { return s.block.kind == heading && s.block.indent <= 2 }

// moodGiven is the mood that a sentence gives to what stands under it.
func (s *Sentence) moodGiven() mood {
	tokens := span(s.tokens).withoutAsides()
	if s.block.box == unticked || s.IsQuestion() && s.block.kind != heading {
		return prospective
	}
	if verb := tokens.index(isPastChange); verb >= 0 && !tokens[:verb].has(unreal) && !tokens[:verb].has(negations) && !tokens[:verb].has(is("you", "they", "already", "be")) {
		return reportsWork
	}
	const longestLabel = 6
	introduces := s.Introduces() || len(tokens) <= longestLabel
	if s.block.kind == item && len(tokens) > longestLabel || !introduces {
		return neutral
	}
	switch phrase := tokens.grammar(); {
	case strings.Contains(phrase, " test plan "), strings.Contains(phrase, " before | after "):
		return neutral
	case looksAhead(phrase):
		return prospective
	case changePhrases().MatchString(phrase):
		return reportsWork
	case backgroundPhrases().MatchString(phrase):
		return background
	}
	return neutral
}

func looksAhead(phrase string) bool {
	return modalPhrases().MatchString(phrase) || planPhrases().MatchString(phrase) && !outcomePhrases().MatchString(phrase)
}

func (s *Sentence) isTableHeader() bool {
	return s.block.kind == heading && s.block.indent > boldHeadingLevel
}

// asserts reports whether a sentence can state a fact at all.
func (s *Sentence) asserts() bool {
	if s.IsQuestion() || s.block.box == unticked || s.isTableHeader() {
		return false
	}
	tokens := span(s.tokens)
	const longestLabel = 3
	if colon := tokens.index(is(":")); colon > 0 && colon <= longestLabel && looksAhead(tokens[:colon].grammar()) && s.block.box != ticked && !isPastChange(tokens.word(colon+1)) {
		return false
	}
	return !conditions(tokens.word(0))
}

// English reports whether a text is in the language that the rules can read. Too short a text counts as English.
func English(sentences []*Sentence) bool {
	const fewestWords = 6
	words, familiar, foreign := 0, 0, 0
	for _, s := range sentences {
		for _, t := range s.tokens {
			if !strings.ContainsFunc(t.word, unicode.IsLetter) || terms.Compound(t.text) {
				continue
			}
			words++
			_, isVerb := changeVerb(t.word)
			switch {
			case foreignGrammar(t.word):
				foreign++
			case strings.ContainsFunc(t.word, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }):
				foreign += 1 + len(t.word)/12 // some scripts put no spaces between words
			case isVerb || successWords(t.word) || terms.IsFunctionWord(t.word) && len(t.word) > 2:
				familiar++
			}
		}
	}
	return foreign <= familiar || words < fewestWords && foreign < 2
}
