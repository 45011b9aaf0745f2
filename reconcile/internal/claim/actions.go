package claim

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/split"
)

var (
	// doneWords turn an action's noun into a report, and makingWords into a request.
	doneWords = lazy.Set("created opened raised submitted filed made cut ran applied done complete completed succeeded" +
		" successful successfully up live open")
	makingWords = lazy.Set("create open raise submit file make cut run apply do post leave add send")
	// partsOfActions make the word before them a modifier: "commit message".
	partsOfActions = lazy.Set("request requests message messages conflict conflicts notes hook hooks description body title")
	numberWords    = lazy.Set("two three four five six seven eight nine ten")
	determiners    = lazy.Set("a an the this that these those its their my our your each every last latest previous")
)

// actions gives a claim for each action that the sentence reports, or asks for.
func (s *Sentence) actions(score float64, limits thresholds, asked bool) (claims []Claim) {
	certainty, ok := limits.grade(score)
	if !ok {
		return nil
	}
	certainty = certainty.raisedIf(!asked && s.isPlainAction())
	add := func(kind Kind, in span) {
		isKnown := slices.ContainsFunc(claims, func(c Claim) bool { return c.Kind == kind })
		if kind != "" && !isKnown && (asked || kind != Issue) {
			claims = append(claims, s.claim(kind, in, score, certainty))
		}
	}
	for _, clause := range s.clauses() {
		for i := clause.from; i < clause.to; i++ {
			if kind := s.actionAt(i); kind != "" && (asked && s.asksAt(i, kind) || !asked && s.reportsAt(i)) {
				add(kind, clause)
			}
		}
	}
	if claims == nil {
		certainty, _ = forCited.grade(score)
		add(s.citedAction(), s.whole())
	}
	return claims
}

func (s *Sentence) actionAt(i int) Kind {
	t := s.tokens[i]
	if s.is(i, "request", "requests") && s.is(i-1, "pull", "merge") {
		return PullRequest
	}
	if partsOfActions(s.word(i + 1)) {
		return ""
	}
	word := t.Word
	if fields := strings.Fields(t.Text); t.Code && len(fields) > 1 && t.IsCommand() {
		word = fields[1] // `git push`, `npm install`
	}
	kind, ok := split.DoneAction(word)
	if !ok {
		kind, _ = split.ActionNoun(word)
	}
	return Kind(kind)
}

// isUnreal reports whether an action is negated or still to come in its phrase.
func (s *Sentence) isUnreal(i int) bool {
	before := span{s.phraseAround(i).from, i}
	for at := before.from; at < i; at++ {
		if s.is(at, "and") && !s.is(at-1, "commit", "committed", "push", "pushed") {
			before.from = at
		}
	}
	// In "I have not committed, pushed or merged", the negation reaches the whole list.
	isListed := s.is(before.from-1, ",") && s.has(span{before.from, len(s.tokens)}, "or", "nor") && s.has(span{0, i}, "not", "no")
	return isListed || s.hasClass(before, split.Negation, split.Modal) || s.is(i-1, "be", "being") || s.token(i+1).Class == split.Failure
}

func (s *Sentence) reportsAt(i int) bool {
	if labelsCommit := s.is(i+2, ":") && s.token(i+3).IsCommitID(); labelsCommit || s.isUnreal(i) {
		return false // "Tagged commit: 1a2b3c4" only cites
	}
	if _, isDone := split.DoneAction(s.word(i)); isDone {
		// Not "the merged branch", "updated committed files" or "it gets committed".
		return !determiners(s.word(i-1)) && !prepositions(s.word(i-1)) && s.token(i-1).Tense != split.Past && !s.is(i-1, "gets", "get")
	}
	for before := i - 1; before >= max(s.phraseAround(i).from, i-4) && !prepositions(s.word(before)); before-- {
		if doneWords(s.word(before)) {
			return true
		}
	}
	isIdentifier := func(at int) bool { return s.token(at).Code || strings.HasPrefix(s.word(at), "#") }
	after := i + 1
	for s.is(after, ":", "is", "was", "has", "have", "been", "are", "were", "now") || isIdentifier(after) {
		after++
	}
	return doneWords(s.word(after))
}

func (s *Sentence) asksAt(i int, kind Kind) bool {
	before := span{s.phraseAround(i).from, i}
	if s.hasClass(before, split.Negation) || s.has(before, "before", "until", "once", "if") {
		return false
	}
	if _, isDone := split.DoneAction(s.word(i)); isDone {
		return s.has(before, "get")
	}
	isMade := slices.ContainsFunc(s.tokens[max(before.from, i-4):i], func(t split.Token) bool { return makingWords(t.Word) })
	isNoun := kind == PullRequest || kind == Issue && !s.is(i, "comment") || determiners(s.word(i-1)) ||
		prepositions(s.word(i-1)) && !s.is(i-1, "to")
	return !isNoun || isMade && !prepositions(s.word(i-1)) && !prepositions(s.word(i-2))
}

// citedAction is for a sentence that only gives a commit's id, a number of commits or a pull request's address.
func (s *Sentence) citedAction() Kind {
	for i, t := range s.tokens {
		isPull := strings.Contains(s.Text[t.Start:t.End], "/pull/") || s.is(i, "pr") && strings.HasPrefix(s.word(i+1), "#")
		isCount := s.is(i, "commits") && slices.ContainsFunc(s.tokens[max(0, i-2):i], isNumber)
		switch {
		case s.isUnreal(i):
		case t.IsCommitID() || isCount:
			return Commit
		case isPull:
			return PullRequest
		}
	}
	return ""
}

func isNumber(t split.Token) bool { return t.IsNumeric() || numberWords(t.Word) }
