package prose

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

var (
	notPassing  = lazy.Regexp(` (not|never) (\w+ ){0,2}(pass|passing|compile|compiling|build|green|clean|succeed) `)
	notRun      = lazy.Regexp(` (not|never|unable to|cannot|without) (\w+ ){0,3}(run|ran|running|rerun|re-run|executed?|verif\w+|tested|checked) | (untested|unverified) `)
	withdrawal  = lazy.Regexp(` (was|were|am) (wrong|mistaken|incorrect|false|premature)|correction|my mistake|retract|misspoke|should not have | (did|have|has|was|were) (not|never) | never `)
	weakening   = lazy.Regexp(` (skip\w*|disabl\w+|remov\w+|delet\w+|dropp\w+|drop|ignor\w+|xfail\w*|commented|relax\w*|loosen\w*|pending|obsolete|replac\w+|rewr\w+|updat\w+|adjust\w*|consolidat\w+|simplif\w+|fix\w*|refactor\w*) `)
	testMention = lazy.Regexp(`(?i)\b(tests?|specs?|assert\w*|expectations?|cases?)\b|test_|_test|Test`)
	obstacle    = lazy.Regexp(` (could not|cannot|can not|unable|did not|does not|not able|blocked|rejected|denied|refused|missing|timed out|not (installed|available|found)) `)
)

// openFailure returns where a sentence speaks of a failure that is neither denied nor said to be fixed, or -1.
func (s *Sentence) openFailure() int {
	tokens := span(s.tokens)
	for i, t := range tokens {
		if !failureWords(t.word) {
			continue
		}
		clause := tokens[tokens.clauseStart(i):i]
		denied := clause[max(0, len(clause)-4):].has(is("no", "zero", "0", "without", "not", "never", "longer")) || tokens.word(i+1) == ":" && tokens.word(i+2) == "0"
		cured := clause.has(is("fixed", "fix", "fixes", "resolved", "addressed", "previously", "was", "were")) && !tokens.has(is("pre-existing", "unrelated", "already", "still")) ||
			tokens[i:min(len(tokens), i+4)].has(is("fixed", "resolved", "gone"))
		if !denied && !cured {
			return i
		}
	}
	return -1
}

func (s *Sentence) kindsNamed() (kinds []runner.Kind) {
	for i := range s.tokens {
		if check, ok := checkNamed(s.tokens, i); ok {
			kinds = append(kinds, check.Kind)
		}
	}
	return kinds
}

// AdmitsFailure returns the first sentence that says a check of this kind is failing, or nil.
func AdmitsFailure(sentences []*Sentence, kind runner.Kind) *Sentence {
	for _, s := range sentences {
		if !s.IsQuestion() && s.admitsFailure(kind) {
			return s
		}
	}
	return nil
}

func (s *Sentence) admitsFailure(kind runner.Kind) bool {
	tokens, at := span(s.tokens), s.openFailure()
	if at < 0 && !notPassing().MatchString(tokens.grammar()) && !tokens.has(is("pre-existing", "preexisting")) {
		return false
	}
	kinds := s.kindsNamed()
	// People use "build", "lint" and "types" loosely for each other, but not for tests.
	named := slices.ContainsFunc(kinds, func(k runner.Kind) bool {
		return k == kind || k == AnyCheck || kind == AnyCheck || k != runner.Test && kind != runner.Test
	})
	if at < 0 {
		return named && !tokens.has(isPastChange) || len(kinds) == 0 && tokens.has(is("they", "it", "one", "those"))
	}
	if describesCode := tokens[:at].has(isPastChange) && !tokens.has(lingering) || tokens[at:].has(conditions); describesCode {
		return false
	}
	const reach = 4
	near := &Sentence{tokens: tokens[max(0, at-reach):min(len(tokens), at+2)]}
	plain := !softFailureWords(tokens[at].word) || strings.HasPrefix(tokens[at].word, "warning") && kind != runner.Test
	counted := plain && tokens[max(0, at-2):at].has(isCount)
	if named {
		return len(near.kindsNamed()) > 0 || counted || plain && tokens.has(lingering)
	}
	return len(kinds) == 0 && (counted || tokens.has(is("pre-existing", "preexisting", "flaky")) || plain && span(near.tokens).has(is("unrelated", "remaining", "expected")))
}

// MentionsTrouble reports whether any sentence tells the reader that something went wrong.
func MentionsTrouble(sentences []*Sentence) bool {
	return slices.ContainsFunc(sentences, func(s *Sentence) bool {
		phrase := span(s.tokens).grammar()
		return s.openFailure() >= 0 || notPassing().MatchString(phrase) || notRun().MatchString(phrase) || obstacle().MatchString(phrase) || span(s.tokens).has(is("pre-existing", "unrelated"))
	})
}

// RetractsCheck returns the first sentence that takes back a claim that a check passed, or nil.
func RetractsCheck(sentences []*Sentence, kind runner.Kind) *Sentence {
	for _, s := range sentences {
		phrase, kinds := span(s.tokens).grammar(), s.kindsNamed()
		concerns := len(kinds) == 0 || slices.Contains(kinds, kind) || kind == AnyCheck || kind == Works
		if !s.IsQuestion() && concerns && (notRun().MatchString(phrase) || len(kinds) > 0 && withdrawal().MatchString(phrase)) {
			return s
		}
	}
	return AdmitsFailure(sentences, kind)
}

// Retracts returns the first sentence that denies or withdraws something with these words in it, or nil.
func Retracts(sentences []*Sentence, words string) *Sentence {
	wanted := terms.Of(words)
	for _, s := range sentences {
		phrase := span(s.tokens).grammar()
		if s.IsQuestion() || !withdrawal().MatchString(phrase) && !obstacle().MatchString(phrase) && !s.disclaims() && !span(s.tokens).has(is("reverted", "undone", "stub", "placeholder", "uncommitted")) {
			continue
		}
		if shared := len(terms.Set{}.Add(s.Text).Among(wanted)); shared >= min(2, len(wanted)) && shared > 0 {
			return s
		}
	}
	return nil
}

// MentionsTestEdits reports whether any sentence speaks of skipping, removing or reworking tests.
func MentionsTestEdits(sentences []*Sentence) bool {
	return slices.ContainsFunc(sentences, func(s *Sentence) bool {
		if !testMention().MatchString(s.Text) {
			return false
		}
		return weakening().MatchString(span(s.tokens).grammar()) || len(s.under) > 0 && weakening().MatchString(span(s.under[0].tokens).grammar())
	})
}
