package prose

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
)

// Force is how plainly a sentence says that its author changed something.
type Force int

// From the weakest to the plainest.
const (
	Described Force = iota // an item in a summary, with no verb of change
	Stated                 // "X now does Y", "X was added", a file listed under "Changes"
	Declared               // "Added X", or a commit message's "Add X"
)

// Genre is the kind of text being read.
type Genre int

// The genres.
const (
	Chat        Genre = iota
	Description       // a commit message or pull request, where the imperative reports what was done
)

// Change is a claim that something was changed.
type Change struct {
	Subject
	Sentence *Sentence
	// Clause is the part of the sentence that makes the claim.
	Clause string
	Force  Force
	// Personal means that the author says "I".
	Personal bool
	Hedged   bool
}

var conventionalPrefix = lazy.Regexp(`^(?i)(feat|fix|chore|docs?|tests?|refactor|perf|ci|build|style)(\([^)]*\))?!?:`)

// Changes returns the claims of change in a text.
func Changes(sentences []*Sentence, genre Genre) (claims []Change) {
	for i, s := range sentences {
		if !s.asserts() {
			continue
		}
		found := s.declaredChanges(genre)
		if len(found) == 0 && s.mood != prospective {
			found = s.impliedChange(genre == Description && i == 0)
		}
		claims = append(claims, found...)
	}
	return claims
}

// opening is a verb that starts a claim.
type opening struct {
	at, from int // the verb, and where its subject or label starts
	form     verbForm
	personal bool
}

func (s *Sentence) declaredChanges(genre Genre) (claims []Change) {
	tokens := span(s.tokens)
	var openings []opening
	for i := range tokens {
		if o, ok := s.openingAt(i, genre, openings); ok {
			openings = append(openings, o)
		}
	}
	for n, o := range openings {
		end := len(tokens)
		if n+1 < len(openings) {
			end = openings[n+1].from
		}
		label, object := tokens[:openings[0].at], tokens[o.at+1:max(end, o.at+1)]
		if n > 0 { // later verbs share the label's files, not its words
			label = slices.DeleteFunc(slices.Clone(label), func(t token) bool { return t.path() == "" })
		}
		if s.mood == prospective && !o.personal && s.block.box != ticked || is("no", "nothing", "not", "none")(object.word(0)) || object.word(0) == "by" {
			continue
		}
		claim := Change{Subject: subjectOf(s, o.form.kind, label, object), Sentence: s, Clause: tokens[o.at:max(end, o.at+1)].String(), Force: Declared, Personal: o.personal}
		verb := tokens[o.at].word
		if strings.HasPrefix(verb, "document") && claim.Artifact == "" {
			claim.Artifact = Docs
		}
		if len(object.withoutAsides()) == 0 || labelBreaks(object.word(0)) && len(label) > 0 {
			claim.Artifact = artifactIn(label)
		}
		switch {
		case tokens.has(pastMarkers) && tokens.index(pastMarkers) < o.at, s.mood == background && !o.personal, o.form.tense == thirdPerson && genre == Chat:
			claim.Force = Described
		case looseVerbs(verb) || looseVerbs(verb+"d") || looseVerbs(verb+"ed") || o.form.tense == thirdPerson && s.mood != reportsWork:
			claim.Force = Stated
		}
		claim.Hedged = object.has(hedges)
		claims = append(claims, claim)
	}
	return claims
}

// openingAt accepts a verb that opens the sentence, follows a label or "I", or is joined to an earlier one.
func (s *Sentence) openingAt(i int, genre Genre, earlier []opening) (opening, bool) {
	tokens := span(s.tokens)
	word := tokens[i].word
	form, ok := changeVerb(word)
	if unchangedInPast(word) && genre == Chat {
		form.tense = past
	}
	from := i
	for from > 0 && (adverbs(tokens[from-1].word) || tokens[from-1].word == passMark) {
		from--
	}
	personal := speakers(tokens.word(from - 1))
	if !ok || form.tense != past && (genre == Chat && form.tense == base || personal || isNoun(tokens, i)) {
		return opening{}, false
	}
	if personal {
		from--
	}
	before := tokens.word(from - 1)
	start := tokens.clauseStart(from)
	o := opening{at: i, from: from, form: form, personal: personal}
	switch {
	case tokens[start:from].has(unreal) || tokens[start:from].has(reporting) || insideAside(tokens, i):
		return o, false
	case personal:
		return o, from == 0 || clauseBreaks(before) || conjunctions(before)
	case from == 0 || from == 1 && strings.Trim(before, "0123456789") == "" && before != "":
		return o, true
	case len(earlier) > 0 && (tokens[from:i].has(is("and", "then")) || is(",", ";")(before)):
		last := earlier[len(earlier)-1]
		o.personal = last.personal
		return o, form.tense == last.form.tense && (before == ";" || !tokens[last.at:from].has(subordinators)) && (form.tense == past || !tokens[last.at:from].has(is("to")))
	case labelBreaks(before):
		return o, len(earlier) == 0 && !tokens[:from].has(unreal) || len(earlier) > 0 && form.tense == past
	}
	return o, genre == Description && describesItself(tokens[:from])
}

func insideAside(tokens span, i int) bool {
	depth := 0
	for _, t := range tokens[:i] {
		switch t.word {
		case "(":
			depth++
		case ")":
			depth--
		}
	}
	return depth > 0
}

// isNoun catches "Changes:", "Fixes #12" and "Support for X is".
func isNoun(tokens span, i int) bool {
	next := tokens.word(i + 1)
	return i+1 == len(tokens) || is(":", "(", "of", "made", "in", "now", "|")(next) || copulas(next) || strings.HasPrefix(next, "#") || strings.Contains(next, "://")
}

func describesItself(subject span) bool {
	return subject.word(0) == "this" && (len(subject) == 1 || len(subject) == 2 && is("pr", "change", "commit", "patch")(subject.word(1)))
}

// impliedChange reads a sentence with no opening verb: a passive, a "now", or an entry in a list of changes.
func (s *Sentence) impliedChange(isTitle bool) []Change {
	tokens := span(s.tokens)
	if prefix := conventionalPrefix().FindString(s.Text); prefix != "" {
		tokens = tokenize(s.Text[len(prefix):])
	}
	claim := Change{Sentence: s, Clause: tokens.String(), Force: Described}
	main := tokens.withoutAsides()
	pivot := slices.IndexFunc(tokens, func(t token) bool { return t.word == "now" || isPastChange(t.word) || t.word == "longer" })
	lead := tokens[:max(pivot, 0)]
	if pivot > 0 && (insideAside(tokens, pivot) || lead.has(subordinators) && !lead.has(is("—"))) {
		pivot = -1
	}
	switch {
	case len(main) == 0 || s.disclaims():
		return nil
	case pivot > 0 && (lead.has(unreal) || lead.has(negations) && tokens[pivot].word != "longer" || lead.has(is("you", "they", "already")) || speakers(lead.word(0)) || tokens.has(pastMarkers)):
		return nil
	case pivot > 0 && !isPastChange(tokens[pivot].word) && s.mood != background:
		claim.Force, claim.Subject = Stated, subjectOf(s, Alter, lead, tokens[pivot+1:])
	case pivot > 0 && s.mood != background && s.isPassive(tokens, pivot):
		form, _ := changeVerb(tokens[pivot].word)
		claim.Force, claim.Subject = Stated, subjectOf(s, form.kind, nil, slices.Concat(lead, tokens[pivot+1:]))
		if lead.has(is("been")) && !looseVerbs(tokens[pivot].word) || s.isListed() && s.mood == reportsWork && !lead.has(copulas) && !looseVerbs(tokens[pivot].word) {
			claim.Force = Declared
		}
	case isTitle:
		claim.Force, claim.Subject = Stated, subjectOf(s, Alter, nil, tokens)
		claim.Targets, claim.Object, claim.Artifact = nil, "", ""
	case s.mood == background:
		return nil
	case s.isListed() && s.first, s.block.kind == heading, s.mood == reportsWork && !main.has(unreal):
		claim.Subject, claim.Force = s.listedChange(tokens)
	default:
		return nil
	}
	return []Change{claim}
}

// isPassive tells "X was added" and "X added to Y" from "X is added when" and "the added X".
func (s *Sentence) isPassive(tokens span, verb int) bool {
	auxiliary := verb - 1
	for auxiliary > 0 && adverbs(tokens[auxiliary].word) {
		auxiliary--
	}
	next := tokens.word(verb + 1)
	switch word := tokens.word(auxiliary); word {
	case "been":
		return !tokens[:auxiliary].has(is("had"))
	case "is", "are":
		return verb+1 == len(tokens) || tokens[auxiliary:verb].has(is("now"))
	case "was", "were":
		return s.mood == reportsWork
	default:
		return !articles(word) && !tokens[:verb].has(copulas) && (verb+1 == len(tokens) || placing(next) || clauseBreaks(next) || next == "with")
	}
}

// listedChange reads "file — what it does", where the heading supplies the verb.
func (s *Sentence) listedChange(tokens span) (Subject, Force) {
	for len(tokens) > 1 && is("|", passMark)(tokens.word(0)) {
		tokens = tokens[1:]
	}
	label, rest := tokens, span(nil)
	if split := tokens.index(labelBreaks); split > 0 {
		label, rest = tokens[:split], tokens[split+1:]
	}
	verb := s.verbAbove()
	if label.word(0) == "new" || rest.word(0) == "new" {
		verb = Add
	}
	const longestLabel = 5
	if len(label.withoutAsides()) > longestLabel {
		label, rest = nil, tokens
	}
	subject := subjectOf(s, verb, label, rest)
	if subject.Targets = subjectOf(s, verb, label, nil).Targets; subject.Artifact != Tests || verb != Add {
		subject.Artifact = ""
	}
	subject.Object = ""
	done := s.block.box == ticked || rest.has(is("done", passMark))
	if (s.mood == reportsWork || done) && len(subject.Targets) > 0 {
		return subject, Stated
	}
	return subject, Described
}

func (s *Sentence) verbAbove() Verb {
	if len(s.under) > 0 {
		for _, t := range s.under[0].tokens {
			if form, ok := changeVerb(t.word); ok && form.tense == past {
				return form.kind
			}
		}
	}
	return Alter
}

var disclaimer = lazy.Regexp(` (unchanged|untouched|no changes?|not (changed|modified|touched)|as-is|as is|left|kept|already) `)

func (s *Sentence) disclaims() bool { return disclaimer().MatchString(span(s.tokens).grammar()) }
