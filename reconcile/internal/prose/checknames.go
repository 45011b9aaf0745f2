package prose

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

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
		for start > 0 && isModifier(left, start-1) && (!opensPhrase(left.word(start)) || opensPhrase(left.word(start-1))) {
			start--
		}
		if start > 0 && (isPastChange(left.word(start-1)) || locating(left.word(start-1))) && (len(claims) > 0 || tokens[i].word == passMark) {
			break // the object of another verb: "added tests, and lint passes"
		}
		claim.Vague = claim.Vague || !standsAlone(left[:start])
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

func opensPhrase(word string) bool { return articles(word) && word != "that" || word == "all" }

// standsAlone reports whether what follows these words is a statement of its own, unlike in "keeps the tests green" or "after the tests pass".
func standsAlone(before span) bool {
	for len(before) > 0 && (isAdverb(before.word(len(before)-1)) && before.word(len(before)-1) != "and" || is("that", "of")(before.word(len(before)-1))) {
		before = before[:len(before)-1]
	}
	last := before.word(len(before) - 1)
	if is("with", "after")(before.word(0)) && is("change", "changes", "fix", "fixes", "this")(last) {
		return true
	}
	return len(before) == 0 || before[len(before)-1].isName() || last != "so" && clauseBreaks(last) || conjunctions(last) || labelBreaks(last) || attesting(last) || isCount(last) || successWords(last) || last == ")"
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
		claim.Placed = true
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

// limitTo reads a place that follows the predicate, as in "lint is clean on the changed files".
func (c *Check) limitTo(rest span) {
	const reach = 4
	at := rest.index(is("in", "on", "for", "from"))
	if c.Kind == runner.Test || at < 0 || at > reach || rest[:at].has(clauseBreaks) || rest[:at].has(conjunctions) {
		return
	}
	place := rest[at+1:]
	if place = place[:place.phraseEnd()]; len(place.paths()) > 0 || place.has(is("file", "files", "code", "changes", "module", "package")) {
		c.Placed, c.Qualifiers = true, append(c.Qualifiers, "new")
		for _, file := range place.paths() {
			c.Qualifiers = append(c.Qualifiers, terms.Of(strings.TrimSuffix(path.Base(file), path.Ext(file)))...)
		}
	}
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
