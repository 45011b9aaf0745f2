package prose

import (
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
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
		if !s.asserts() || s.mood == prospective && s.isListed() && s.block.box != ticked && !span(s.tokens).has(is(passMark)) {
			continue
		}
		var found []Check
		for i := range s.tokens {
			for _, claim := range s.checksAt(i) {
				claim.Sentence, claim.Vague = s, claim.Vague || s.mood == background || s.mood == prospective && !s.first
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
		if len(found) > 1 {
			found = slices.DeleteFunc(found, func(claim Check) bool { return claim.Kind == AnyCheck || claim.Kind == Works })
		}
		claims = append(claims, found...)
	}
	return claims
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
	circumstance  = lazy.Regexp(`^ (\w+ly )?(when|if|only|because|even|despite|regardless|vacuously|trivially|before|previously|earlier|either|whether|by accident|for the wrong|on (main|master|the base)|without (my|the|this)) `)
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

// testModule matches the name of a group of tests, such as parser::tests or ParserTests.
var testModule = lazy.Regexp(`^[\w:./-]+([:_.]tests|Tests|[._](test|spec)\.\w+)$`)

// checkNamed recognises a noun, a tool's name or a command.
func checkNamed(tokens span, i int) (Check, bool) {
	t := tokens[i]
	name := strings.ToLower(t.text)
	if t.code || strings.Contains(t.word, ":") {
		steps, _ := capture.ParseCommand(t.text)
		if !strings.Contains(name, " ") && name != "make" && t.path() == "" && !strings.Contains(name, "_") {
			steps = append(steps, capture.Step{Args: []string{"make", t.text}}) // a task's bare name
		}
		for _, step := range steps {
			if check, ok := runner.Identify(step, nil); ok {
				if len(check.Kinds) == 0 || check.Tool == "make" {
					return Check{Kind: AnyCheck, Name: t.text}, len(step.Args) != 2 || strings.Contains(name, " ")
				}
				kind := check.Kinds[0]
				if named, ok := runner.KindOfTool(check.Tool); ok {
					kind = named
				}
				return Check{Kind: kind, Name: t.text, Qualifiers: terms.Of(strings.Join(check.Filters, " "))}, true
			}
		}
		if t.code && testModule().MatchString(t.text) {
			return Check{Kind: runner.Test, Name: t.text, Qualifiers: terms.Of(t.text)}, true
		}
		return Check{}, false
	}
	if t.word == "type" && strings.HasPrefix(tokens.word(i+1), "check") {
		return Check{Kind: runner.Types, Name: "type check"}, true
	}
	if kind, ok := runner.KindOfTool(t.word); ok {
		return Check{Kind: kind, Name: t.word}, true
	}
	kind, ok := checkNouns(t.word)
	if kind == AnyCheck && i > 0 {
		if _, qualified := checkNamed(tokens, i-1); qualified {
			return Check{}, false // "lint checks"
		}
		return Check{Kind: kind, Name: t.word, Vague: !wholeWords(tokens.word(i-1)) && tokens.word(i-1) != "quality"}, ok
	}
	return Check{Kind: kind, Name: t.word}, ok
}

// checksLeft returns the checks that are the subject of the predicate at i.
func checksLeft(tokens span, i int) (claims []Check) {
	const longestPlace = 6 // "the tests in the parser package pass"
	left := tokens[:i]
	if insideAside(tokens, i) {
		left = slices.DeleteFunc(slices.Clone(left), func(t token) bool { return t.word == "(" })
	}
	left = left.withoutAsides()
	for at := len(left) - 1; at >= 0; at-- {
		claim, ok := checkNamed(left, at)
		if !ok {
			word := left[at].word
			if betweenWords(word) || isCount(word) || word == passMark {
				continue
			}
			place := at
			for place >= 0 && at-place < longestPlace && !locating(left[place].word) && !clauseBreaks(left[place].word) && !successWords(left[place].word) {
				place--
			}
			if place < 1 || !locating(left[place].word) || len(claims) > 0 {
				break
			}
			at = place
			continue
		}
		start := at
		for start > 0 && isModifier(left, start-1) {
			start--
		}
		if start > 0 && (isPastChange(left.word(start-1)) || locating(left.word(start-1))) && (len(claims) > 0 || tokens[i].word == passMark) {
			break // the object of another verb: "added tests, and lint passes"
		}
		claims = append(claims, describe(claim, left[start:at], left[at+1:], len(claims) == 0))
		if start == 0 || !conjunctions(left.word(start-1)) {
			break
		}
		for at = start - 1; at > 0 && conjunctions(left.word(at-1)); {
			at--
		}
		if _, ok := checkNamed(left, max(at-1, 0)); !ok && !betweenWords(left.word(at-1)) {
			break
		}
	}
	return claims
}

func isModifier(tokens span, i int) bool {
	word := tokens[i].word
	if _, isVerb := changeVerb(word); isVerb && isPastChange(word) && !articles(tokens.word(i-1)) && !wholeWords(tokens.word(i-1)) {
		return false
	}
	return articles(word) && word != "that" || wholeWords(word) || numberWords(word) || word == "other" ||
		!terms.IsFunctionWord(word) && !clauseBreaks(word) && !conjunctions(word) && !successWords(word) && !labelBreaks(word) && word != ")" && word != "ran"
}

var unqualifying = lazy.Set("test unit suit automat entir local project cargo go npm run")

func describe(claim Check, modifiers, after span, nearest bool) Check {
	claim.Count = countIn(modifiers)
	if claim.Count == 0 && nearest {
		claim.Count = countIn(after)
	}
	words := modifiers.String()
	if place := after.index(locating); place >= 0 && nearest {
		words += " " + after[place:].String()
	}
	for _, term := range terms.Of(words) {
		if !unqualifying(term) && !isCount(term) {
			claim.Qualifiers = append(claim.Qualifiers, term)
		}
	}
	if modifiers.has(is("new", "added", "relevant", "related", "affected", "these", "those", "both")) {
		claim.Qualifiers = append(claim.Qualifiers, "new")
	}
	claim.Whole = modifiers.has(wholeWords) && len(claim.Qualifiers) == 0
	claim.Emphatic = modifiers.has(is("entire", "full", "whole", "complete"))
	return claim
}

// checksRight returns the checks named straight after a verb, as in "ran the tests and lint".
func checksRight(tokens span, from int) (claims []Check) {
	const mostModifiers = 3
	start := from
	for at := from; at < len(tokens) && at-start <= mostModifiers; at++ {
		claim, ok := checkNamed(tokens, at)
		next := tokens.word(at + 1)
		switch {
		case ok && (next == "" || terms.IsFunctionWord(next) || betweenWords(next) || clauseBreaks(next) || next == ")"):
			claims = append(claims, describe(claim, tokens[start:at], nil, false))
			if !conjunctions(next) {
				return claims
			}
			at, start = at+1, at+2
		case !ok && !isModifier(tokens, at), !ok && tokens[at].word == "":
			return claims
		}
	}
	return claims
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
		return []Check{{Kind: kind, Name: word}}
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

func isCount(word string) bool { return numberWords(word) || parseCount(word) > 0 || word == "0" }

func parseCount(word string) int {
	passed, _, _ := strings.Cut(word, "/")
	n, _ := strconv.Atoi(strings.ReplaceAll(passed, ",", ""))
	return n
}

// countIn skips a number that is a name, as in "phase 2 tests".
func countIn(tokens span) int {
	for i, t := range tokens {
		before := tokens.word(i - 1)
		if n := parseCount(t.word); n > 0 && (i == 0 || terms.IsFunctionWord(before) || betweenWords(before) || wholeWords(before) || is("remaining", "existing", passMark)(before)) {
			return n
		}
	}
	return 0
}
