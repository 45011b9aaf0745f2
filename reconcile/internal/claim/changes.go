package claim

import (
	"path"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/model"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/split"
)

var (
	prepositions = lazy.Set("in to into inside within across at under from of for with on about around over by per via against between" +
		" through onto above below using")
	// subordinators end the part of a sentence that says what changed, and begin why or how.
	subordinators = lazy.Set("so because since which that when where whenever while if but instead rather whose as like after before until" +
		" unless although though without not")
	auxiliaries = lazy.Set("is are was were be been has have had also just then now first i we please")

	artifactNouns = lazy.Table(func() map[Artifact]string {
		return map[Artifact]string{
			Tests: "test tests specs testcase testcases coverage", Docs: "docs documentation", Readme: "readme", Changelog: "changelog",
			Dependency: "dependency dependencies devdependency", Benchmark: "benchmark benchmarks", Migration: "migration", Pipeline: "ci",
		}
	})
	// artifactParts follow an artifact's noun when it is still meant; in "test runner" it is not.
	artifactParts = lazy.Set("case cases file files suite suites entry entries section workflow job config configuration accordingly too")
	testLevels    = lazy.Set("unit integration e2e end-to-end regression snapshot property smoke")
	// wordingVerbs ask for a change to a document.
	wordingVerbs = lazy.Set("mention note describe list record")
)

var neededNoChange = lazy.Regexp(`(?i)\balready (present|in place|correct|listed|up to date)\b`)

func (s *Sentence) changes(scores *model.Scores, genre Genre) []Claim {
	either, outright := scores.Of('M'), scores.Of('C')
	certainty, ok := forChanges.grade(either)
	if s.is(0, "i") && s.isPlainChange(genre) && either >= leastOwnWords {
		ok = true
	}
	switch {
	case !ok, s.firstVerb(false) < 0 && neededNoChange().MatchString(s.Text):
		return nil
	case outright < scores.Of('D'):
		c := s.claim(Behaviour, s.whole(), either, min(certainty, Likely))
		c.Verb = Alter
		return []Claim{c}
	}
	outrightness, _ := forOutright.grade(outright)
	return s.changeParts(outright, min(certainty, outrightness).raisedIf(s.isPlainChange(genre)), false)
}

func (s *Sentence) askedChanges(scores *model.Scores) []Claim {
	if certainty, ok := forAsks.grade(scores.Of('K')); ok {
		return s.changeParts(scores.Of('K'), certainty, true)
	}
	return nil
}

// part is one change among those of a sentence.
type part struct {
	span
	verb, thing int // where they are; the verb may be that of an earlier part, or -1
}

func (s *Sentence) changeParts(score float64, certainty Certainty, asked bool) (claims []Claim) {
	parts := s.parts(asked)
	for i, p := range parts {
		c := s.claim(Change, p.span, score, certainty)
		if i > 0 {
			c.Names = append(s.namesIn(s.labelBefore(parts[0].verb)), c.Names...)
		}
		kind, _ := split.Verb(s.word(p.verb))
		if c.Verb = Verb(kind); kind == "" {
			c.Verb = Alter
		}
		thing := s.phraseFrom(p.thing, p.to)
		if thing.from == thing.to && i == 0 {
			thing = s.phraseFrom(0, max(0, p.verb)) // "The README was updated"
		}
		c.Thing, c.Artifact = s.written(thing), s.artifactIn(thing)
		if c.Artifact == "" && s.is(p.verb, "document", "documented") {
			c.Artifact = Docs
		}
		if c.Artifact == "" && i == 0 && s.is(0, "docs") && s.is(1, ":", "(") {
			c.Artifact = Docs
		}
		if s.is(p.thing-1, "with", "including") {
			c.Verb = Add
		}
		claims = append(claims, c)
	}
	return claims
}

// parts splits at a clause with its own verb of change or its own artifact, and leaves out clauses about checks and actions.
func (s *Sentence) parts(asked bool) []part {
	first := s.firstVerb(asked)
	parts := []part{{verb: first, thing: first + 1}}
	open, explaining := true, false
	for _, clause := range s.clauses() {
		last := &parts[len(parts)-1]
		head := clause.from + 1
		for head < clause.to-1 && (auxiliaries(s.word(head)) || s.is(head, "with", "including")) {
			head++
		}
		explaining = explaining && !s.is(clause.from, ";", "then") && !s.is(clause.from+1, "i", "also")
		thing := s.phraseFrom(min(head, clause.to), clause.to)
		switch {
		case clause.from <= max(first, 0):
			last.to = clause.to
		case head >= clause.to:
		case s.isOtherNews(clause, head, asked):
			open = false
		case !explaining && s.continuesVerb(first, head, asked):
			parts, open = append(parts, part{clause, head, head + 1}), true
		case !explaining && open && first >= 0 && s.isAddedArtifact(clause, thing, *last):
			parts = append(parts, part{clause, last.verb, head})
		case open:
			last.to = clause.to
		}
		explaining = explaining || s.explains(span{min(max(clause.from, first+1), clause.to), clause.to})
	}
	// In "Added and exported `f`", the verbs share one object.
	if len(parts) > 1 && parts[0].to == first+1 && parts[1].from == first+1 && s.is(first+1, "and") && first == 0 {
		parts[1].from, parts[1].verb = 0, first
		parts = parts[1:]
	}
	return parts
}

// firstVerb returns the index of the sentence's verb of change, or -1.
func (s *Sentence) firstVerb(asked bool) int {
	first := -1
	for i, t := range s.tokens {
		tense := t.Tense
		opens := i == 0 || s.token(i-1).Class == split.Break || s.token(i-1).Class == split.Success || auxiliaries(s.word(i-1))
		isVerb := tense != "" || asked && wordingVerbs(t.Word)
		isLabel := s.is(i+1, ":", "(") && tense != split.Past // "fix(cli): ..."
		switch {
		case !isVerb || t.Aside || determiners(s.word(i-1)) || tense == split.Gerund:
		case isLabel && first < 0:
			first = i
		case asked && tense != split.Past && tense != split.Present, !asked && (opens || tense == split.Past), !asked && s.is(i-1, "this", "pr"):
			return i
		}
		if !asked && subordinators(t.Word) && !s.has(span{i, len(s.tokens)}, "i", ":", "—") {
			break
		}
	}
	return first
}

// labelBefore returns the "`a.go` —" of "`a.go` — added X, removed Y".
func (s *Sentence) labelBefore(verb int) span {
	for i := verb - 1; i > 0; i-- {
		if s.is(i, ":", "—", "|", "→") || s.is(i, ",") && s.is(0, "in") {
			return span{0, i}
		}
	}
	return span{}
}

func (s *Sentence) continuesVerb(first, at int, asked bool) bool {
	tense := s.tokens[at].Tense
	if at+1 == len(s.tokens) || s.token(at+1).Class == split.Break || s.is(at+1, "by", "of", "and") {
		return false // a noun or an adjective
	}
	if asked {
		return tense == split.Base || wordingVerbs(s.word(at))
	}
	isAmbiguous := s.is(at, "set", "split", "put") || s.is(first, "set", "split", "put")
	return tense == split.Past && (first < 0 || s.tokens[first].Tense == tense || isAmbiguous) ||
		tense != "" && first >= 0 && (tense == s.tokens[first].Tense || isAmbiguous && tense == split.Base)
}

// explains reports whether a span turns to why or how, after which verbs tell what the code does.
func (s *Sentence) explains(p span) bool {
	for i := p.from; i < p.to; i++ {
		isPurpose := s.is(i, "to") && s.token(i+1).Tense == split.Base
		if !s.tokens[i].Aside && (isPurpose || subordinators(s.word(i)) && !s.is(i, "as", "instead", "rather", "not", "before", "after")) {
			return true
		}
	}
	return false
}

// isOtherNews reports whether a clause is about an action, a check, or what was not done.
func (s *Sentence) isOtherNews(clause span, head int, asked bool) bool {
	_, isDone := split.DoneAction(s.word(head))
	if isDone || asked && s.actionAt(head) != "" || s.is(head, "ran", "reran", "re-ran", "run", "verified", "confirmed", "opened") {
		return true
	}
	reportsCheck := s.hasClass(clause, split.Success) && (len(s.mentionsIn(clause)) > 0 || s.is(head, "all", "everything"))
	isDenial := s.is(head, "left", "kept", "leave", "keep") || s.is(head, "did", "do") && s.is(head+1, "not")
	return isDenial || reportsCheck && s.tokens[head].Tense != split.Past
}

// isAddedArtifact finds "and a regression test" and ", with tests", and not the end of a list: "for the parser and the docs".
func (s *Sentence) isAddedArtifact(clause, thing span, last part) bool {
	const longestThing = 5
	artifact := s.artifactIn(thing)
	if artifact == "" || thing.to-thing.from > longestThing || auxiliaries(s.word(thing.to)) || s.is(clause.from, ";", "/", "but", "so") {
		return false
	}
	earlier := s.phraseFrom(last.thing, last.to)
	isNew := s.is(thing.from, "a", "an", "new") || s.token(thing.from).IsNumeric() || s.is(thing.from-1, "with", "plus", "including")
	return artifact != s.artifactIn(earlier) && !testLevels(s.word(clause.from-1)) && (isNew || earlier.to == clause.from)
}

// phraseFrom returns the noun phrase that starts at a token.
func (s *Sentence) phraseFrom(from, limit int) span {
	for from < limit && (s.is(from, ":", "|", "up", "out") || s.token(from).Aside || s.token(from).Class == split.Success) {
		from++
	}
	to := from
	for ; to < limit; to++ {
		word := s.word(to)
		isParticiple := to > from && len(word) > 5 && strings.HasSuffix(word, "ing") && s.artifactIn(span{from, to}) != ""
		isLink := prepositions(word) || subordinators(word) && to > from || word == "and" && !testLevels(s.word(to-1))
		if isLink || auxiliaries(word) && word != "first" || isParticiple || s.is(to, "?", "!") || s.tokens[to].Class == split.Break {
			break
		}
	}
	return span{from, to}
}

// artifactIn returns the artifact that is the head of a noun phrase.
func (s *Sentence) artifactIn(thing span) Artifact {
	for thing.to-thing.from > 1 && artifactParts(s.word(thing.to-1)) {
		thing.to--
	}
	if thing.from == thing.to || s.is(thing.from, "no") {
		return ""
	}
	head := s.tokens[thing.to-1]
	if head.Path != "" {
		stem, _, _ := strings.Cut(strings.ToLower(path.Base(head.Path)), ".")
		if artifact, _ := artifactNouns(stem); artifact == Readme || artifact == Changelog {
			return artifact
		}
	}
	artifact, _ := artifactNouns(head.Word)
	return artifact
}
