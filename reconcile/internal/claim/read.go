package claim

import (
	_ "embed"
	"slices"
	"strings"
	"unicode"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/model"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/split"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

//go:generate go run ./train

//go:embed weights.bin
var weights string

// thresholds are the least scores for Possible, Likely and Sure.
type thresholds [3]float64

// These come from out-of-fold scores; docs/reader.md has the figures that they give.
var (
	forChecks     = thresholds{0.35, 0.55, 0.84}
	forWorks      = thresholds{0.1, 0.15, 0.9} // only the examples teach it, so its scores are low
	forActions    = thresholds{0.45, 0.6, 0.95}
	forCited      = thresholds{0.45, 0.7, 2} // an action that is only a commit's id or a pull request's address never blocks
	forChanges    = thresholds{0.6, 0.8, 0.95}
	forOutright   = thresholds{0, 0.5, 0.95} // a change must reach both
	forAsks       = thresholds{0.45, 0.7, 0.93}
	forAdmissions = thresholds{0.06, 0.5, 0.9}
)

// These lower the bar for an admission with a word of failure, and for a change told in the first person.
const leastWithFailure, leastOwnWords = 0.02, 0.25

func (t thresholds) grade(score float64) (certainty Certainty, enough bool) {
	for certainty < Sure && score >= t[certainty+1] {
		certainty++
	}
	return certainty, score >= t[Possible]
}

// Read splits a text into sentences and finds their claims.
func Read(text string, genre Genre) *Reading {
	sentences := split.Sentences(text)
	r := &Reading{Foreign: isForeign(sentences)}
	for _, s := range sentences {
		sentence := &Sentence{Text: s.Text, Line: s.Line, Listed: s.Layout == split.Item || s.Layout == split.Row, tokens: s.Tokens}
		if s.Above >= 0 {
			sentence.Above = r.Sentences[s.Above]
		}
		sentence.readNames()
		r.Sentences = append(r.Sentences, sentence)
	}
	if r.Foreign {
		return r
	}
	scores := model.Score(weights, model.SentenceUnits(sentences, model.Genres[genre]))
	for i, s := range r.Sentences {
		if s.open = sentences[i].Box == " " || s.IsQuestion(); s.open && genre != Prompt {
			continue
		}
		claims := s.claims(&scores[i], genre)
		if sentences[i].Layout == split.Command {
			claims = slices.DeleteFunc(claims, func(c Claim) bool { return !c.Kind.IsCheck() })
		}
		r.Claims = append(r.Claims, claims...)
	}
	r.Claims = withoutLeadIns(r.Claims)
	return r
}

// withoutLeadIns drops "Verification passed:" when the checks listed under it are claims themselves.
func withoutLeadIns(claims []Claim) []Claim {
	leads := map[*Sentence]bool{}
	for _, c := range claims {
		if c.Kind.IsCheck() && c.Certainty >= Likely {
			leads[c.Sentence.Above] = true
		}
	}
	return slices.DeleteFunc(claims, func(c Claim) bool {
		return (c.Kind == Checks || c.Kind == Works) && c.Commands == nil && leads[c.Sentence]
	})
}

func (s *Sentence) claims(scores *model.Scores, genre Genre) []Claim {
	var claims []Claim
	if genre == Prompt {
		claims = slices.Concat(s.askedChanges(scores), s.actions(scores.Of('E'), forAsks, true))
	} else {
		claims = slices.Concat(s.changes(scores, genre), s.checks(scores), s.actions(scores.Of('G'), forActions, false))
		// A missed admission causes a false block, so a word of failure lowers the bar.
		if certainty, ok := forAdmissions.grade(scores.Of('X')); ok || scores.Of('X') >= leastWithFailure && s.tellsOfFailure() {
			claims = append(claims, s.claim(Admission, s.whole(), scores.Of('X'), certainty))
		}
	}
	slices.SortStableFunc(claims, func(a, b Claim) int { return strings.Index(s.Text, a.Span) - strings.Index(s.Text, b.Span) })
	return claims
}

func (s *Sentence) claim(kind Kind, in span, score float64, certainty Certainty) Claim {
	return Claim{Kind: kind, Sentence: s, Span: s.written(in), Names: s.namesIn(in), Score: score, Certainty: certainty}
}

func (s *Sentence) readNames() {
	if !slices.ContainsFunc(s.tokens, split.Token.IsName) {
		return
	}
	scores := model.Score(weights, model.NameUnits(s.tokens))
	for _, t := range s.tokens {
		if t.IsName() {
			name := Name{Text: t.Text, IsPath: t.Path != "", Target: scores[len(s.Names)].Of('N')}
			if name.IsPath {
				name.Text = t.Path
			}
			s.Names = append(s.Names, name)
		}
	}
}

// foreignGrammar is the commonest words of other languages in Latin script.
var foreignGrammar = lazy.Set("el la los las que una del por para con es y se al lo le les des une est et dans pour avec sont du au" +
	" sur pas tous j der das und ist nicht ein eine mit wurde wurden den die ich habe alle zu auf sind im il che di sono della uma" +
	" foi de en het een zijn och att nie jest dan yang bir todos todas")

func isForeign(sentences []split.Sentence) bool {
	const fewestWords = 6
	words, familiar, foreign := 0, 0, 0
	for _, s := range sentences {
		for _, t := range s.Tokens {
			if t.IsName() || !strings.ContainsFunc(t.Word, unicode.IsLetter) {
				continue
			}
			words++
			switch {
			case foreignGrammar(t.Word):
				foreign++
			case strings.ContainsFunc(t.Word, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }):
				foreign += 1 + len(t.Word)/12 // some scripts put no spaces between words
			case terms.IsFunctionWord(t.Word) && len(t.Word) > 2 || t.Class == split.Success || t.Tense != "":
				familiar++
			}
		}
	}
	return foreign > familiar && (words >= fewestWords || foreign >= 2)
}
