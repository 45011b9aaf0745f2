package prose

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// Claims that name no particular kind of check.
const (
	AnyCheck runner.Kind = "any"   // "all checks pass"
	Works    runner.Kind = "works" // "it works now"
)

// Check is a claim that one kind of check passed.
type Check struct {
	Sentence *Sentence
	Kind     runner.Kind
	// Name is the word or command by which the sentence calls the check.
	Name string
	// Count is how many tests are said to pass, or 0.
	Count int
	// Whole means that it speaks of all the tests. Qualifiers narrow it instead, as in "the parser tests".
	Whole      bool
	Qualifiers []string
	// Placed means that it is limited to some files, as in "no warnings in the parser".
	Placed bool
	// Emphatic means "the full suite", where "all tests" may mean all that were run.
	Emphatic bool
	// OnlyRan means that the check is said to have run, with no word on its result.
	OnlyRan bool
	// Vague means that the words could also describe something other than a run.
	Vague bool
}

// Checks returns the claims that checks passed.
func Checks(sentences []*Sentence) (claims []Check) {
	for _, s := range sentences {
		if !s.asserts() || s.mood == prospective && s.IsListed() && s.block.box != ticked && !span(s.tokens).has(is(passMark)) {
			continue
		}
		var found []Check
		for i := range s.tokens {
			for _, claim := range s.checksAt(i) {
				claim.limitTo(span(s.tokens[i+1:]))
				claim.Sentence, claim.Vague = s, claim.Vague || s.mood == background || s.mood == prospective && !s.first || s.explainsCell(claim, i)
				at := slices.IndexFunc(found, func(other Check) bool {
					return other.Kind == claim.Kind && (other.Count == claim.Count || other.Count == 0 || claim.Count == 0)
				})
				if at < 0 {
					found = append(found, claim)
				} else if found[at].OnlyRan && !claim.OnlyRan {
					found[at] = claim
				}
			}
		}
		if slices.ContainsFunc(found, func(claim Check) bool { return claim.Kind == AnyCheck && !claim.Vague }) {
			for n := range found {
				found[n].OnlyRan = false // "I ran the tests, and everything passed"
			}
		}
		if len(found) > 1 {
			found = slices.DeleteFunc(found, func(claim Check) bool { return claim.Kind == AnyCheck || claim.Kind == Works })
		}
		claims = append(claims, found...)
	}
	return claims
}

// explainsCell reports whether a claim is a whole phrase in a later cell of a table, where it more often defines than reports.
func (s *Sentence) explainsCell(claim Check, at int) bool {
	tokens := span(s.tokens)
	cell := tokens.clauseStart(at)
	return s.block.kind == row && claim.Count == 0 && cell > 1 && articles(tokens.word(cell))
}

// checksAt returns the claims whose predicate is token i.
func (s *Sentence) checksAt(i int) []Check {
	tokens := span(s.tokens)
	word, next := tokens.word(i), tokens.word(i+1)
	var claims []Check
	switch {
	case word == passMark && i == 0, i == 0 && s.block.box == ticked && !tokens.has(successWords):
		claims = tickedChecks(tokens)
	case successWords(word):
		claims = s.succeeded(i)
	case is("compiles", "builds", "typechecks", "type-checks", "compiled", "built")(word):
		claims = compiles(tokens, i)
	case is("no", "zero", "0", "without")(word):
		claims = faultless(tokens, i)
	case is("works", "working")(word):
		claims = works(tokens, i)
	case word == "ran" && (i == 0 || speakers(tokens.word(i-1)) || is("also", "and")(tokens.word(i-1))) && next != "into":
		claims = checksRight(tokens, i+1)
		for n := range claims {
			claims[n].OnlyRan = true
		}
	}
	if len(claims) == 0 || !isAsserted(tokens, i) {
		return nil
	}
	return claims
}

var (
	purpose       = lazy.Regexp(` (to|and|then) (verify|confirm|check|see|make|get|keep|prove|validate) |^ (run|verify|confirm|check|make|keep|get|wait) | (why|how|before|previously|originally|earlier|initially) `)
	circumstance  = lazy.Regexp(`^ (\w+ly )?(or|is|are|when|if|only|because|even|despite|regardless|vacuously|trivially|before|previously|earlier|either|whether|by accident|for the wrong|on (main|master|the base)|without (my|the|this)) `)
	transitiveUse = lazy.Set("the a an it them its their this that these those through to as along down into over up")
)

// isAsserted rules out a predicate that is denied, wished for, conditional, in the past or someone else's.
func isAsserted(tokens span, i int) bool {
	start := tokens.clauseStart(i)
	for start > 1 && is(",", ":", "(")(tokens.word(start-1)) && !tokens[tokens.clauseStart(start-1):start].has(func(word string) bool { return successWords(word) || isPastChange(word) }) {
		start = tokens.clauseStart(start - 1) // a list of subjects, or a label
	}
	before := slices.DeleteFunc(slices.Clone(tokens[start:i].withoutAsides()), func(t token) bool { return t.word == "only" })
	if last := slices.IndexFunc(before, func(t token) bool { return successWords(t.word) || problemNouns(t.word) }); last >= 0 && !before[:last].has(unreal) {
		before = slices.DeleteFunc(before, func(t token) bool { return t.word == "no" || t.word == "without" })
	}
	return !before.has(unreal) && !before.has(negations) && !before.has(reporting) && !purpose().MatchString(before.grammar()) &&
		!circumstance().MatchString(tokens[i+1:].grammar())
}

func (s *Sentence) succeeded(i int) []Check {
	tokens := span(s.tokens)
	word, next := tokens[i].word, tokens.word(i+1)
	isPass := strings.HasPrefix(word, "pass")
	if strings.HasPrefix(word, "lint-") {
		return []Check{{Kind: runner.Lint, Name: word}}
	}
	if right := checksRight(tokens, i+1); isPass && word != "passing" && len(right) > 0 && !is("and", ",")(next) && i > 0 && !clauseBreaks(next) {
		return append(right, checksLeft(tokens, i)...) // "passes all tests"
	}
	takesObject := i+1 < len(tokens) && (next == "" || transitiveUse(next))
	isAttribute := !isPass && word != passMark && next != "" && !terms.IsFunctionWord(next) && !clauseBreaks(next) && next != ")" && next != "!" && !successWords(next) && !strings.HasSuffix(next, "ly")
	if takesObject && word != passMark || isAttribute && !labelBreaks(tokens.word(i-1)) || articles(tokens.word(i-1)) {
		return nil
	}
	claims := checksLeft(tokens, i)
	before := tokens[tokens.clauseStart(i):i]
	if joined := slices.IndexFunc(before, func(t token) bool { return t.word == "and" }); joined > 0 && before[:joined].has(is("ran")) {
		before = before[joined+1:]
	}
	switch count := countIn(before); {
	case len(claims) == 1 && claims[0].Kind == AnyCheck && testCount().MatchString(tokens[:i].grammar()): // "all gates (40 tests) pass"
		claims = []Check{{Kind: runner.Test, Name: "tests", Count: parseCount(testCount().FindStringSubmatch(tokens[:i].grammar())[1])}}
	case len(claims) > 0:
	case isPass && count > 0 && len(before) <= 3:
		claims = []Check{{Kind: runner.Test, Name: word, Count: count, Vague: !tokens.has(is("failed", "fail", "skipped")) && !s.underCheck()}}
	case (is("all", "everything", "both")(before.word(0)) && !before[1:].has(func(w string) bool { return !betweenWords(w) })) && word != "ok" && word != passMark && !strings.HasPrefix(word, "success"):
		claims = []Check{{Kind: AnyCheck, Name: word, Vague: word == "clean" && i > 2}}
	}
	for n := range claims {
		// Types, formatting and hooks can be "clean" or "ok" as a matter of taste.
		claims[n].Vague = claims[n].Vague || !isPass && is("types", "format", "formatting", "examples", "hooks", "typescript", "spec", "test")(claims[n].Name) && !labelBreaks(tokens.word(i-1)) ||
			s.block.kind == row && word == passMark && len(tokens) > 10
	}
	return claims
}

var testCount = lazy.Regexp(` \( ([\d,]+) tests \) `)

func (s *Sentence) underCheck() bool {
	return len(s.under) > 0 && span(s.under[0].tokens).has(func(word string) bool { return strings.HasPrefix(word, "test") })
}

// tickedChecks reads "✅ Lint", where the mark alone says that it passed.
func tickedChecks(tokens span) []Check {
	const longest = 4
	bare := slices.DeleteFunc(slices.Clone(tokens.withoutAsides()), func(t token) bool { return t.word == passMark })
	if len(bare) > longest || bare.has(func(word string) bool { _, ok := changeVerb(word); return ok }) || bare.has(locating) {
		return nil
	}
	claims := checksRight(bare, 0)
	for n := range claims {
		claims[n].Vague = !slices.ContainsFunc(bare, func(t token) bool { return t.code })
	}
	return claims
}

func compiles(tokens span, i int) []Check {
	word, next := tokens[i].word, tokens.word(i+1)
	kind := runner.Build
	if strings.HasPrefix(word, "type") {
		kind = runner.Types
	}
	subject := i - 1
	for isAdverb(tokens.word(subject)) {
		subject--
	}
	well := is("cleanly", "successfully", "fine", "clean", "ok")(next) || is("without", "with")(next) && tokens[i:min(i+5, len(tokens))].has(problemNouns)
	alone := strings.HasSuffix(word, "s") && (i+1 == len(tokens) || is("and", ",", "now", "again", "!", ";")(next)) &&
		is("it", "everything", "code", "project", "crate", "app", "workspace", "solution", "package", "module")(tokens.word(subject))
	if well || alone {
		// With no subject, and more to follow, it is a step in a description.
		return []Check{{Kind: kind, Name: word, Vague: subject < 0 && strings.HasSuffix(word, "s") && prepositions(tokens.word(i+2)) && next != "with" && tokens.word(i+2) != "with"}}
	}
	return nil
}

// faultless reads "no lint errors" and "Lint: 0 issues".
func faultless(tokens span, i int) []Check {
	if tokens.word(i+1) == "type" && problemNouns(tokens.word(i+2)) {
		return []Check{{Kind: runner.Types, Name: "type errors"}}
	}
	if i+2 < len(tokens) && problemNouns(tokens.word(i+2)) {
		if claim, ok := checkNamed(tokens, i+1); ok {
			return []Check{claim}
		}
	}
	if !problemNouns(tokens.word(i+1)) || i == 0 {
		return nil
	}
	if label := tokens.index(labelBreaks); label > 0 && label < i && label <= 3 {
		return checksLeft(tokens, label)
	}
	if is("reports", "shows", "found", "finds", "with")(tokens.word(i - 1)) {
		i--
	}
	return checksLeft(tokens, i)
}

func works(tokens span, i int) []Check {
	subject := i - 1
	for isAdverb(tokens.word(subject)) || copulas(tokens.word(subject)) {
		subject--
	}
	rest := tokens[i+1:].grammar()
	bare := strings.TrimSpace(assurance().ReplaceAllString(rest, " ")) == ""
	if bare && (tokens.word(subject) == "everything" || is("it", "this", "fix", "feature")(tokens.word(subject)) && tokens.clauseStart(subject) >= subject-1 && len(tokens) > 2) {
		return []Check{{Kind: Works, Name: tokens[i].word}}
	}
	return nil
}

var assurance = lazy.Regexp(`( (now|correctly|properly|fine|perfectly|again|as expected|as intended|end-to-end|!))+ `)
