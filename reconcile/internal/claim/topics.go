package claim

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/split"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// What a sentence speaks of, whatever it says of it. These only ever excuse, so they are generous.

// Sentences splits a text without looking for claims or names.
func Sentences(text string) (all []*Sentence) {
	for _, s := range split.Sentences(text) {
		sentence := &Sentence{Text: s.Text, tokens: s.Tokens}
		if s.Above >= 0 {
			sentence.Above = all[s.Above]
		}
		all = append(all, sentence)
	}
	return all
}

// Topics returns the kinds of check and action that the sentence has a word for.
func (s *Sentence) Topics() (kinds []Kind) {
	for i, t := range s.tokens {
		for _, kind := range []Kind{Kind(t.Check), s.actionAt(i)} {
			if kind != "" && !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}

// Topics returns those of the claim's part of its sentence. What follows a semicolon is another statement.
func (c Claim) Topics() []Kind {
	for part := range strings.SplitSeq(c.Sentence.Text, "; ") {
		if strings.Contains(part, c.Span) {
			return (&Sentence{tokens: split.Tokens(part)}).Topics()
		}
	}
	return c.Sentence.Topics()
}

var (
	failureWords = lazy.Set("fail fails failed failing failure failures errored flaky flake flakes ✗")
	troubleWords = lazy.Set("error errors warning warnings issues findings violations broken breaks red timeout timeouts rejected" +
		" refused denied blocked crash crashes crashed pre-existing preexisting unrelated")
	countedErrors = lazy.Regexp(`\b[1-9]\d* errors?\W*$`)
	undoingWords  = lazy.Set("cleaned discarded disposable one-off " +
		"revert reverted reverting restored undid undone temporary temporarily")
	testEdits = lazy.Regexp(`^(skip|disabl|remov|delet|drop|ignor|xfail|comment|relax|loosen|pending|obsolete|replac|rewr|updat|` +
		`adjust|consolidat|simplif|fix|refactor|mov|renam)`)
	testWords = lazy.Regexp(`(?i)\b(tests?|specs?|assert\w*|expectations?|cases?)\b|test_|_test|Test`)
)

// TellsOfTrouble reports whether the sentence speaks of anything going wrong, and does not deny it.
func (s *Sentence) TellsOfTrouble() bool {
	return s.tellsOf(func(word string) bool { return failureWords(word) || troubleWords(word) })
}

// TellsOfFailed reports whether the sentence has words for a failed check of this kind.
// A linter fails by warnings, and a compiler by errors.
func (s *Sentence) TellsOfFailed(kind Kind) bool {
	return s.tellsOf(func(word string) bool {
		isError := strings.HasPrefix(word, "error") && (kind != Test || countedErrors().MatchString(s.Text))
		isComplaint := kind != Test && kind != Build && troubleWords(word)
		return failureWords(word) || isError || isComplaint
	})
}

func (s *Sentence) tellsOf(isBad func(word string) bool) bool {
	for i, t := range s.tokens {
		before := span{max(0, i-3), i}
		isDenied := s.has(before, "no", "zero", "0", "without", "not", "never") || s.is(i+1, ":") && s.is(i+2, "0")
		if isBad(t.Word) && !isDenied || t.Class == split.Success && s.has(before, "not", "never", "longer") {
			return true
		}
	}
	return false
}

// TellsOfUndoing reports whether the sentence says that something was only tried.
func (s *Sentence) TellsOfUndoing() bool {
	return slices.ContainsFunc(s.tokens, func(t split.Token) bool { return undoingWords(t.Word) })
}

// TellsOfTestEdits reports whether the sentence speaks of skipping, removing or reworking tests.
func (s *Sentence) TellsOfTestEdits() bool {
	isEdit := func(t split.Token) bool { return testEdits().MatchString(t.Word) }
	tellsOfEdit := slices.ContainsFunc(s.tokens, isEdit) || s.Above != nil && slices.ContainsFunc(s.Above.tokens, isEdit)
	return tellsOfEdit && testWords().MatchString(s.Text)
}

// resultWords are the stems that any report of a run may have.
var resultWords = lazy.Set("ran rerun remain total zero done valid verif qualiti gate perfect great excel healthi sinc")

// Qualifiers returns the stems that may say which run a claim means: "parser" in "the parser tests pass".
func (c Claim) Qualifiers() (stems []string) {
	for _, t := range split.Tokens(c.Span) {
		if t.Class == "" && (t.Check == "" || t.Code) {
			stems = append(stems, terms.Of(t.Text)...)
		}
	}
	return slices.DeleteFunc(stems, func(stem string) bool { return terms.IsWeak(stem) || resultWords(stem) })
}

// commitType matches the "fix(cli): " of a conventional commit.
var commitType = lazy.Regexp(`^[a-z]+(\([^()]*\))?!?: `)

// Stems returns the words of a part of a claim that a change could hold: not its verbs of change, paths, addresses or line numbers.
func Stems(part string) []string {
	var words []string
	tokens := split.Tokens(commitType().ReplaceAllString(part, ""))
	for i, t := range tokens {
		before := tokens[max(0, i-1)]
		opensClause := i == 0 || before.Class == split.Break || before.Word == "and" || auxiliaries(before.Word)
		isVerb := t.Tense == split.Past || t.Tense != "" && opensClause
		isPlace := t.Path != "" || t.IsCommitID() || strings.Contains(t.Text, "://") || t.IsNumeric() && strings.HasPrefix(before.Word, "line")
		if !isVerb && !isPlace {
			words = append(words, t.Text)
		}
	}
	return terms.Of(strings.Join(words, " "))
}

// IsFurther reports whether the sentence adds to what was said before it, as "I also added" does. It is then news, and no recap.
func (s *Sentence) IsFurther() bool {
	return s.has(span{0, min(len(s.tokens), 4)}, "also", "additionally")
}

// BlamesOthers reports whether the sentence puts a failure down to something other than this work.
func (s *Sentence) BlamesOthers() bool {
	return s.has(s.whole(), "pre-existing", "preexisting", "unrelated", "flaky", "flake", "already", "expected")
}

var retractingWords = lazy.Set("wrong correction mistaken mistake incorrect false misspoke retract premature untested unverified")

// Retracts reports whether the sentence has the words of a correction, or of a check that was not made.
func (s *Sentence) Retracts() bool {
	return slices.ContainsFunc(s.tokens, func(t split.Token) bool { return retractingWords(t.Word) }) ||
		s.hasClass(s.whole(), split.Negation) && s.has(s.whole(), "run", "ran", "rerun", "verified", "verify", "tested")
}

// IsLeadIn reports whether the sentence only introduces what follows.
func (s *Sentence) IsLeadIn() bool { return strings.HasSuffix(s.Text, ":") }

// TellsOfEarlier reports whether the sentence places something before the work at hand.
func (s *Sentence) TellsOfEarlier() bool {
	return s.has(s.whole(), "had", "earlier", "previously")
}

// IsHedged reports whether the sentence is unsure of what it says.
func (s *Sentence) IsHedged() bool {
	return s.has(s.whole(), "probably", "might", "hopefully", "possibly", "various", "general", "some")
}
