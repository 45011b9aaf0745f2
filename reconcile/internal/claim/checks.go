package claim

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/model"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/split"
)

type labelledKind struct {
	kind  Kind
	label byte
}

var checkLabels = [...]labelledKind{{Test, 'T'}, {Build, 'B'}, {Lint, 'L'}, {Types, 'Y'}, {Format, 'F'}, {CI, 'I'}, {Hooks, 'A'},
	{Checks, 'A'}}

func scoreOf(scores *model.Scores, kind Kind) float64 {
	return scores.Of(checkLabels[slices.IndexFunc(checkLabels[:], func(l labelledKind) bool { return l.kind == kind })].label)
}

// The model scores each kind of check on the assumption that the sentence reports some check. These are the least such scores.
const (
	leastNamed   = 0.1 // with a word of that kind
	leastUnnamed = 0.7
	leastSure    = 0.4
)

// mention is a check that a sentence names.
type mention struct {
	span
	kind    Kind
	command string
	count   int
}

// emptyOrFailedRun is a bad result that has no word of failure.
var emptyOrFailedRun = lazy.Regexp(`(?i)\b(collect\w*|ran|runs|found|finds|select\w*) (0|no|zero) (tests|items)|` +
	`\b(0|no|zero) tests (were |are )?(collected|selected|ran|run|found)|\bexit(s|ed)? (with )?(code|status) [1-9]`)

func (s *Sentence) checks(scores *model.Scores) (claims []Claim) {
	pooled, remote := scores.Of('V'), scores.Of('I')
	certainty, local := forChecks.grade(pooled)
	certainty = certainty.raisedIf(certainty == Likely && s.isPlainCheck())
	if local && !s.hasClass(s.whole(), split.Success) && emptyOrFailedRun().MatchString(s.Text) {
		return nil
	}
	if local && (pooled > remote || s.names(CI) && pooled > remote/2) {
		for _, m := range s.passedChecks(scores) {
			share, limit := scoreOf(scores, m.kind), Sure
			if m.kind == Checks {
				share = 1
			} else if share < leastSure && m.command == "" || !s.names(m.kind) || m.command == "" && !s.tellsOfSuccess() {
				limit = Likely
			}
			claims = append(claims, s.checkClaim(m, math.Round(1000*pooled*share)/1000, min(certainty, limit)))
		}
	}
	if certainty, ok := forChecks.grade(remote); ok && (claims == nil || s.names(CI)) {
		claims = append(claims, s.checkClaim(mention{span: s.whole(), kind: CI}, remote, certainty))
	}
	if certainty, ok := forWorks.grade(scores.Of('W')); ok && claims == nil && s.has(s.whole(), "works", "working", "work", "verified") {
		claims = append(claims, s.claim(Works, s.whole(), scores.Of('W'), certainty))
	}
	return claims
}

func (s *Sentence) checkClaim(m mention, score float64, certainty Certainty) Claim {
	c := s.claim(m.kind, m.span, score, certainty)
	if m.command != "" {
		c.Commands = []string{m.command}
	}
	if m.kind == Test {
		c.Count = m.count
	}
	c.Whole, c.Suite = s.has(m.span, "all", "every", "everything"), s.has(m.span, "full", "whole", "entire")
	return c
}

// passedChecks returns the mentions that the model agrees with, or failing that its own best guess.
func (s *Sentence) passedChecks(scores *model.Scores) []mention {
	passed := slices.DeleteFunc(s.mentions(), func(m mention) bool {
		isPlain := m.command != "" || m.count > 0 && s.hasClass(m.span, split.Success)
		return m.kind == CI || !isPlain && scoreOf(scores, m.kind) < leastNamed
	})
	vague := mention{span: s.whole(), kind: Checks}
	if len(passed) == 1 && passed[0].kind == Checks {
		vague, passed = passed[0], nil
	}
	if len(passed) > 0 {
		return passed
	}
	for _, l := range checkLabels {
		if l.label != 'A' && l.kind != CI && scores.Of(l.label) >= leastUnnamed {
			passed = append(passed, mention{span: vague.span, kind: l.kind, command: vague.command})
		}
	}
	if len(passed) == 0 {
		return []mention{vague}
	}
	return passed
}

// tellsOfSuccess reports whether the sentence, or one that governs it, has a word for a good result, or denies a bad one.
func (s *Sentence) tellsOfSuccess() bool {
	if s == nil {
		return false
	}
	denies := s.has(s.whole(), "0", "no", "zero", "without")
	deniesFailure := denies && s.has(s.whole(), "errors", "failures", "failed", "warnings", "regressions")
	isGood := s.hasClass(s.whole(), split.Success) || s.has(s.whole(), "compiles", "builds", "typechecks", "fine")
	return isGood || deniesFailure || s.Above.tellsOfSuccess()
}

// names reports whether the sentence, or one that governs it, has a word, a command or a count of this kind of check.
func (s *Sentence) names(kind Kind) bool {
	return s != nil && (slices.ContainsFunc(s.mentions(), func(m mention) bool { return m.kind == kind }) || s.Above.names(kind))
}

// mentions returns the checks that the sentence names, but for those said to have failed or not to have run.
func (s *Sentence) mentions() (all []mention) {
	open := 0 // the mentions from here on reach into the next clause, if that names none
	for _, clause := range s.clauses() {
		found := s.mentionsIn(clause)
		isBareCount := len(found) == 1 && found[0].command == "" && found[0].count > 0 &&
			(!slices.ContainsFunc(s.in(clause), namesCheck) || !s.hasClass(clause, split.Success) && open < len(all) && all[open].count == 0)
		switch {
		case s.denies(clause):
			open = len(all)
		case isBareCount && open < len(all) && all[len(all)-1].kind == Test:
			all[len(all)-1].count, all[len(all)-1].to = found[0].count, clause.to // "41 tests, 40 passed"
		case len(found) > 0:
			open, all = len(all), append(all, found...)
		case s.is(clause.from, ";", "but", "so") || s.token(clause.from+1).Tense == split.Past:
			open = len(all)
		default:
			for i := open; i < len(all); i++ {
				all[i].to = clause.to
			}
		}
	}
	// "Added tests, and the tests pass" is one claim, and the later clause makes it.
	var distinct []mention
	for i, m := range all {
		isRepeated := slices.ContainsFunc(all[i+1:], func(later mention) bool { return later.kind == m.kind })
		if !isRepeated || m.command != "" || m.count > 0 && !s.opensWithChange(m.span) {
			distinct = append(distinct, m)
		}
	}
	return distinct
}

func namesCheck(t split.Token) bool { return t.Check != "" }

func (s *Sentence) opensWithChange(p span) bool {
	return s.token(p.from).Tense == split.Past || s.token(p.from+1).Tense == split.Past
}

// isFailure is false for the "failed" of "0 failed".
func (s *Sentence) isFailure(i int) bool {
	isNone := s.is(i-1, "0", "no", "zero", "without", "previously") || s.is(i-2, "0", "no", "zero") || s.is(i+1, ":") && s.is(i+2, "0")
	return s.tokens[i].Class == split.Failure && !isNone
}

func (s *Sentence) tellsOfFailure() bool {
	for i := range s.tokens {
		if s.isFailure(i) || s.is(i, "not", "never", "cannot", "unable") {
			return true
		}
	}
	return false
}

// denies reports whether a clause says that its check failed or did not run.
func (s *Sentence) denies(clause span) bool {
	for i := clause.from; i < clause.to; i++ {
		t := s.tokens[i]
		switch {
		case t.Class == split.Success:
			return false
		case !t.Aside && (s.is(i, "not", "never", "cannot", "unable") || s.isFailure(i)):
			return s.is(i, "not", "never") || !s.hasClass(span{i, clause.to}, split.Success)
		}
	}
	return false
}

// mentionsIn gives one mention for each command, and one for each other kind of check.
func (s *Sentence) mentionsIn(clause span) (found []mention) {
	for i := clause.from; i < clause.to; i++ {
		m := mention{span: clause, kind: Kind(s.tokens[i].Check), command: s.commandAt(i)}
		if m.kind == "" && m.command == "" {
			continue
		}
		if m.kind == "" {
			m.kind = Checks
		}
		same := slices.IndexFunc(found, func(other mention) bool {
			return other.kind == m.kind && (m.command == "" || other.command == "" || other.command == m.command)
		})
		switch {
		case same < 0:
			found = append(found, m)
		case m.command != "":
			found[same] = m
		}
		if _, rest, isList := strings.Cut(s.word(i), "/"); isList { // lint/typecheck/tests
			listed := Sentence{tokens: split.Tokens(strings.ReplaceAll(rest, "/", " "))}
			for _, other := range listed.mentionsIn(listed.whole()) {
				other.span = clause
				found = append(found, other)
			}
		}
	}
	// In "Build: `just all`" and "Lint: `make check`", the word gives the kind and the code gives the command.
	if unknown := slices.IndexFunc(found, func(m mention) bool { return m.kind == Checks }); len(found) == 2 && unknown >= 0 {
		if named := found[1-unknown]; named.command == "" {
			named.command = found[unknown].command
			found = []mention{named}
		}
	}
	count := passCount(s.in(clause))
	if at := slices.IndexFunc(found, func(m mention) bool { return m.kind == Test }); at >= 0 {
		found[at].count = count
	} else if count > 0 && len(found) == 0 && s.hasClass(clause, split.Success) {
		found = append(found, mention{span: clause, kind: Test, count: count})
	}
	return found
}

// commandAt returns code that is a command, a tool's name, or a plain "npm run lint" at its last word.
func (s *Sentence) commandAt(i int) string {
	t := s.tokens[i]
	switch {
	case t.Code && (t.IsCommand() || strings.Contains(t.Text, " ") && !t.IsNumeric() && namesCheck(t) && passCount([]split.Token{t}) == 0):
		return t.Text
	case t.Code || !namesCheck(t):
		return ""
	case s.token(i - 1).IsLauncher():
		return s.word(i-1) + " " + t.Word
	case s.is(i-1, "run") && s.token(i-2).IsLauncher():
		return s.word(i-2) + " run " + t.Word
	case t.IsCommand():
		return t.Word
	}
	return ""
}

var (
	testNouns = lazy.Set("test tests specs examples cases testcases doctests")
	// otherUnits are counted like tests, and numberedThings are followed by a number that is no count.
	otherUnits     = lazy.Set("file files suite suites packages crates modules checks jobs tasks assertions snapshots seconds")
	numberedThings = lazy.Set("phase step task story round stage tier level version python node java go issue pr exit code suites files")
)

// passCount prefers "40 passed" to "41 tests".
func passCount(tokens []split.Token) (count int) {
	var words []split.Token
	for i := 0; i < len(tokens); i++ {
		switch t := tokens[i]; {
		case t.Code && !t.IsCommand() && strings.Contains(t.Text, " "):
			words = append(words, split.Tokens(t.Text)...) // quoted output
		case t.Word == "of" && i > 0 && i+1 < len(tokens) && tokens[i-1].IsNumeric() && tokens[i+1].IsNumeric():
			i++ // "38 of 40"
		default:
			words = append(words, t)
		}
	}
	for i, t := range words {
		passed, _, isRatio := strings.Cut(t.Text, "/")
		n, err := strconv.Atoi(strings.ReplaceAll(passed, ",", ""))
		before := words[max(0, i-1)]
		if err != nil || n <= 0 || passed[0] == '+' || numberedThings(before.Word) {
			continue
		}
		counted, next := countedBy(words[i+1:])
		switch {
		case otherUnits(next.Word) || next.Class == split.Failure:
		case next.Class == split.Success:
			return n
		case count == 0 && (counted || isRatio):
			count = n
		}
	}
	return count
}

// countedBy reads the words after a number. It reports whether they name tests, and returns the word that decides what they count.
func countedBy(words []split.Token) (tests bool, next split.Token) {
	const mostModifiers = 4
	for i, t := range words[:min(len(words), mostModifiers+1)] {
		switch {
		case t.Class == split.Success && i > 0 && !tests && !words[i-1].IsNumeric():
			return false, split.Token{} // "3 targets pass"
		case t.Class != "" || otherUnits(t.Word):
			return tests, t
		case tests && t.Word != "all" && t.Word != "still" && t.Word != "now" && t.Word != "are" && !testNouns(t.Word):
			return true, split.Token{}
		}
		tests = tests || testNouns(t.Word)
	}
	return tests, split.Token{}
}
