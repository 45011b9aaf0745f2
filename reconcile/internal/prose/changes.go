package prose

import (
	"slices"
	"strings"
)

// Force is how plainly a sentence says that its author changed something.
type Force int

// From the weakest to the plainest.
const (
	Described Force = iota // any statement about the code, which a change may or may not bear out
	Listed                 // an entry in a list, with no verb of change
	Stated                 // "X now does Y", "X was added"
	Declared               // "Added X", a commit message's "Add X", a file under "Files changed"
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
	Hedged bool
	// Verbless means that it is an entry which takes its verb from a heading. A proposal can look the same.
	Verbless bool
	// Further means "I also added", which tells of this turn's work and is no recap.
	Further bool
}

// Changes returns the claims of change in a text.
func Changes(sentences []*Sentence, genre Genre) (claims []Change) {
	for i, s := range sentences {
		if !s.asserts() {
			continue
		}
		found := s.declaredChanges(genre)
		if len(found) == 0 && s.mood != prospective {
			found = s.impliedChange(genre, i == 0 && !s.ReportsResult())
		} else if len(found) == 1 && found[0].Force == Listed {
			// In "`file` (new) — adds X", the verb only describes, but the label says that the file changed.
			if entry := s.impliedChange(genre, false); len(entry) == 1 && entry[0].Verbless && entry[0].Force == Declared {
				found = entry
			}
		}
		if len(found) > 0 && found[0].Force <= Listed && len(Checks([]*Sentence{s})) > 0 {
			continue // it is a claim about a run
		}
		for n := range found {
			if artifact := s.artifactByPrefix(); artifact != "" && found[n].Artifact == "" && len(found[n].Targets) == 0 {
				found[n].Artifact = artifact
			}
		}
		claims = append(claims, found...)
	}
	return claims
}

// artifactByPrefix reads the "docs:" of a conventional commit.
func (s *Sentence) artifactByPrefix() Artifact {
	if match := conventionalPrefix().FindStringSubmatch(s.Text); match != nil && strings.HasPrefix(match[1], "doc") {
		return Docs
	}
	return ""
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
			end = max(openings[n+1].from, o.at+1)
		}
		label, object := tokens[:openings[0].from], tokens[o.at+1:end]
		if conventionalPrefix().MatchString(s.Text) || describesItself(label) {
			label = nil
		} else if n > 0 { // later verbs share the label's files, not its words
			label = slices.DeleteFunc(slices.Clone(label), func(t token) bool { return t.path() == "" })
		}
		if s.mood == prospective && !o.personal && s.block.box != ticked || is("no", "nothing", "not", "none")(object.word(0)) || o.form.kind != Alter && object.isHosted() {
			continue
		}
		claim := Change{Subject: subjectOf(s, o.form.kind, label, object), Sentence: s, Clause: tokens[o.at:end].String(),
			Force: s.forceOf(o, genre), Hedged: object[:object.headEnd()].has(hedges),
			Further: tokens[o.from:o.at].has(is("also", "additionally"))}
		claim.Repairs = repairVerbs(o.form.plain)
		switch {
		case o.form.plain == "document" && claim.Artifact == "":
			claim.Artifact = Docs
		case o.form.plain == "cover" && object.word(0) == "by":
			claim.Artifact, claim.Force = artifactIn(object[1:]), min(claim.Force, Stated)
		case object.word(0) == "by" && object.isGerund(1):
			claim.Force = min(claim.Force, Stated)
		case behaviourVerbs(o.form.plain) || o.form.plain == "":
			claim.keepTargetsOf(subjectOf(s, Alter, label, nil))
			claim.Objects, claim.Artifact = nil, ""
		case object.word(0) == "and", o.form.plain == "implement" && object.word(0) == "the" && len(claim.Symbols) == 0:
			claim.Verb = Alter // "implemented the fix" names the task, and not a new thing
		case object.word(0) == "by" || object.word(0) == "," || strings.HasSuffix(s.Text, ":") && len(claim.Paths)+len(claim.Symbols) == 0 && len(claim.Core) == 0:
			claim.Force = Described
		case len(object.withoutAsides()) == 0 || labelBreaks(object.word(0)) && len(label) > 0:
			claim.Artifact = artifactIn(label)
		}
		claims = append(claims, claim)
	}
	return claims
}

func (s *Sentence) forceOf(o opening, genre Genre) Force {
	switch {
	case span(s.tokens[:o.at]).has(pastMarkers), s.mood == background && !o.personal:
		return Described
	case o.form.tense == thirdPerson && genre == Chat && !describesItself(s.tokens[:o.from]):
		return s.unspokenForce() // "Adds a header" may say what the code does
	case behaviourVerbs(o.form.plain):
		return s.unspokenForce()
	case o.form.plain == "", looseVerbs(o.form.plain), o.form.tense == thirdPerson && (genre == Chat || !editingVerbs(o.form.plain)):
		return Stated
	}
	return Declared
}

// openingAt accepts a verb that opens the sentence, follows a label or "I", or is joined to an earlier one.
func (s *Sentence) openingAt(i int, genre Genre, earlier []opening) (opening, bool) {
	tokens := span(s.tokens)
	form, ok := openingVerb(tokens, i)
	if !ok || tokens.word(i+1) == "|" {
		return opening{}, false
	}
	if unchangedInPast(tokens[i].word) && genre == Chat {
		form.tense = past
	}
	from := i
	for from > 0 && (isAdverb(tokens[from-1].word) || tokens[from-1].word == passMark) {
		from--
	}
	personal := speakers(tokens.word(from - 1))
	if form.tense != past && (personal || isNoun(tokens, i) || !s.reportsIn(form.tense, genre)) {
		return opening{}, false
	}
	if personal {
		from--
	}
	before, subject := tokens.word(from-1), tokens[tokens.clauseStart(from):from]
	o := opening{at: i, from: from, form: form, personal: personal}
	switch {
	case subject.has(unreal) || subject.has(reporting) || insideAside(tokens, i):
		return o, false
	case personal:
		return o, from == 0 || clauseBreaks(before) || conjunctions(before)
	case from == 0 || from == 1 && isCount(before):
		return o, true
	case len(earlier) > 0 && (tokens[from:i].has(is("and", "then")) || is(",", ";")(before)):
		last := earlier[len(earlier)-1]
		o.personal = last.personal
		between := tokens[last.at:from]
		return o, form.tense == last.form.tense && (before == ";" || !between.has(subordinators)) && (form.tense == past || !between.has(is("to")))
	case before == "," && form.tense == past && (prepositions(tokens.word(0)) || tokens.word(0) == "after" || s.opensClauseWithPlace(from)):
		return o, !tokens[:from].has(unreal) // "In the parser, added a check"
	case labelBreaks(before):
		return o, len(earlier) == 0 && !tokens[:from].has(unreal) || len(earlier) > 0 && form.tense == past
	}
	return o, describesItself(tokens[:from])
}

// opensClauseWithPlace reports whether the words before a comma, back to a label, begin with "in" or "after".
func (s *Sentence) opensClauseWithPlace(afterComma int) bool {
	tokens := span(s.tokens)
	return is("in", "after", "for")(tokens.word(tokens.clauseStart(afterComma - 1)))
}

// reportsIn reports whether a verb in this tense can tell of finished work here.
func (s *Sentence) reportsIn(t tense, genre Genre) bool {
	switch t {
	case base:
		return genre == Description
	case gerund: // "Fixed it by:", then "Adding a lock"
		return s.IsListed() && len(s.under) > 0 && s.mood == reportsWork && strings.HasSuffix(span(s.under[0].tokens).grammar(), " by : ")
	}
	return true
}

// isNoun catches "Changes:", "Fixes #12" and "Support for X is".
func isNoun(tokens span, i int) bool {
	next := tokens.word(i + 1)
	return i+1 == len(tokens) || is(":", "(", "of", "made", "in", "now", "|", "—")(next) || copulas(next) || isPastChange(next) && !articles(tokens.word(i+2)) && tokens.phraseEnd() <= i+2 ||
		strings.HasPrefix(next, "#") || strings.Contains(next, "://") || strings.Contains(next, "#") && strings.Contains(next, "/")
}

// isHosted reports whether a verb's object is a ticket, a branch or the like.
func (t span) isHosted() bool {
	thing := t[:t.phraseEnd()].withoutAsides()
	for len(thing) > 1 && (thing[len(thing)-1].isName() || ticketID().MatchString(thing[len(thing)-1].text)) {
		thing = thing[:len(thing)-1]
	}
	if len(thing) == 0 {
		return false
	}
	last := thing[len(thing)-1]
	if is("tag", "label", "labels", "image", "secret", "container", "containers")(last.word) && len(t[:t.headEnd()].paths()) > 0 {
		return false // these are also things in files
	}
	return hostedNouns(last.word) || ticketID().MatchString(last.text) || strings.Contains(thing.grammar(), " pull request ")
}

// describesItself recognises "This PR" and "The fix".
func describesItself(subject span) bool {
	if len(subject) == 1 {
		return subject.word(0) == "this"
	}
	return len(subject) == 2 && is("this", "the")(subject.word(0)) && is("pr", "change", "commit", "patch", "fix")(subject.word(1))
}
