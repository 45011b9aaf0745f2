package prose

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// impliedChange reads a sentence with no opening verb: a passive, a "now", an entry in a list, or a plain statement.
func (s *Sentence) impliedChange(genre Genre, isFirst bool) []Change {
	tokens := span(s.tokens)
	if prefix := conventionalPrefix().FindString(s.Text); prefix != "" {
		tokens = tokenize(s.Text[len(prefix):])
	}
	if len(tokens.withoutAsides()) == 0 || s.disclaims() {
		return nil
	}
	claim := Change{Sentence: s, Clause: tokens.String(), Force: Stated}
	pivot := s.pivotOf(tokens)
	lead, rest := tokens[:max(pivot, 0)], tokens[pivot+1:]
	form, isVerb := changeVerb(tokens.word(pivot))
	switch {
	case pivot > 0 && isDisowned(tokens, pivot):
		return nil
	case pivot > 0 && !isVerb:
		claim.Subject, claim.Force = s.newBehaviour(lead, rest)
	case pivot > 0 && s.mood != background:
		claim.Subject = subjectOf(s, form.kind, nil, slices.Concat(withoutAuxiliaries(lead), rest))
		claim.Repairs = repairVerbs(form.plain)
		plainly := lead.has(is("been")) || lead.has(is("was", "were")) && s.mood == reportsWork || !lead.has(copulas) && (s.IsListed() && s.mood == reportsWork || placing(rest.word(0)))
		if plainly && !looseVerbs(form.plain) {
			claim.Force = Declared
		} else if rest.word(0) == ":" && len(claim.Paths)+len(claim.Symbols) == 0 {
			claim.Force = Described // it only opens a list
		}
	case genre == Description && isFirst:
		claim.Subject = subjectOf(s, Alter, nil, tokens)
		claim.Targets, claim.Objects, claim.Artifact = nil, nil, ""
	case s.mood == background || tokens.withoutAsides()[:tokens.withoutAsides().headEnd()].has(unreal) && !s.IsListed():
		return nil
	case s.isEntry(), s.block.kind == heading:
		claim.Subject, claim.Force = s.listedChange(tokens)
		claim.Verbless = true
	case genre == Description && artifactIn(tokens[:1]) != "" && describingVerbs(tokens.word(1)): // "Tests cover the new path"
		claim.Subject = subjectOf(s, Alter, nil, tokens[2:])
		claim.Targets, claim.Objects, claim.Artifact = nil, nil, artifactIn(tokens[:1])
	default:
		claim.Subject, claim.Force = subjectOf(s, Alter, nil, tokens), Described
		claim.Places, claim.Targets, claim.Objects, claim.Artifact = claim.Paths, nil, nil, ""
	}
	return []Change{claim}
}

// newBehaviour reads "X now does Y". A file in it need not have changed, unless it is the sentence's label.
func (s *Sentence) newBehaviour(lead, rest span) (Subject, Force) {
	subject := subjectOf(s, Alter, lead, rest)
	label, after := lead.splitLabel()
	if len(after) == 0 {
		label = nil
	}
	subject.keepTargetsOf(subjectOf(s, Alter, label, nil))
	switch isState := copulas(lead.word(len(lead)-1)) && !isPastChange(rest.word(0)); {
	case s.ReportsResult():
		return subject, Described
	case isState, s.mood == background: // "X is now the only user of Y"
		return subject, s.unspokenForce()
	}
	return subject, Stated
}

// pivotOf returns the place of the "now" or the passive in the main clause, or -1.
func (s *Sentence) pivotOf(tokens span) int {
	for i, t := range tokens {
		if i == 0 || t.word != "now" && t.word != "longer" && (!isPastChange(t.word) || !s.isPassive(tokens, i)) || insideAside(tokens, i) {
			continue
		}
		if clause := tokens[tokens.clauseStart(i):i]; t.word != "now" && !clause.has(copulas) && clause.has(is("with", "when", "no")) {
			continue // "with caching enabled"
		}
		const longestSubject = 12
		if clause := tokens[tokens.clauseStart(i):i].withoutAsides(); len(clause) > longestSubject || t.word != "now" && clause.word(len(clause)-1) == "to" {
			continue
		}
		if lead := tokens[:i].withoutAsides(); lead.has(subordinators) && !lead.has(is("—", ";")) {
			break
		}
		return i
	}
	return -1
}

// isDisowned reports whether what a sentence says at its pivot is supposed, denied, old or someone else's.
func isDisowned(tokens span, pivot int) bool {
	lead := tokens[:pivot].withoutAsides()
	denied := lead[lead.clauseStart(len(lead)):].has(negations) && tokens[pivot].word != "longer"
	return denied || lead.has(unreal) || lead.has(is("you", "they", "already")) || tokens.has(pastMarkers) ||
		lead.has(is("i")) || lead.has(is("we")) && (tokens[pivot].word != "now" || lead.word(len(lead)-1) != "we")
}

func withoutAuxiliaries(lead span) span {
	for len(lead) > 0 && (copulas(lead.word(len(lead)-1)) || isAdverb(lead.word(len(lead)-1))) {
		lead = lead[:len(lead)-1]
	}
	return lead
}

// isPassive tells "X was added" and "X added to Y" from "X is added when" and "the added X".
func (s *Sentence) isPassive(tokens span, verb int) bool {
	auxiliary := verb - 1
	for auxiliary > 0 && isAdverb(tokens[auxiliary].word) {
		auxiliary--
	}
	next := tokens.word(verb + 1)
	switch word := tokens.word(auxiliary); word {
	case "been":
		return !tokens[:auxiliary].has(is("had"))
	case "is", "are":
		return verb+1 == len(tokens) || tokens[auxiliary:verb].has(is("now"))
	case "was", "were":
		return s.mood == reportsWork || placing(next) && len(tokens[verb:][:tokens[verb:].headEnd()].paths()) > 0
	default:
		if prepositions(word) {
			return false
		}
		endsClause := verb+1 == len(tokens) || placing(next) || clauseBreaks(next) || is("with", "for", "covering")(next)
		return endsClause && !articles(word) && !tokens[:verb].withoutAsides().has(copulas)
	}
}

// listedChange reads "file — what it does", where the heading supplies the verb.
func (s *Sentence) listedChange(tokens span) (Subject, Force) {
	for len(tokens) > 1 && is("|", passMark)(tokens.word(0)) {
		tokens = tokens[1:]
	}
	label, rest := tokens.splitLabel()
	if second, after := rest.splitLabel(); len(label.paths()) == 0 && len(second) > 0 && second[0].path() != "" {
		label, rest = second, after // "Step 2: `file` — what it does"
	}
	verb, named := s.verbAbove()
	isNew := tokens.word(0) == "new" || rest.word(0) == "new" || strings.Contains(label.grammar(), " ( new ")
	if isNew {
		verb = Add
	}
	subject := subjectOf(s, verb, label, rest)
	if len(label) == 0 && !isNew {
		subject.Objects = nil
	} else if len(label) > 0 {
		own := subjectOf(s, verb, nil, label)
		subject.Core, subject.Objects = own.Core, own.Objects
	}
	if subject.Artifact != Tests || verb != Add {
		subject.Artifact = ""
	}
	if verb != Add || !isNew && !named {
		subject.Objects = nil
	}
	labelled, tellsNews := subjectOf(s, verb, label, nil).Targets, isNew || rest.hasNewValue()
	switch subject.keepTargetsOf(Subject{Targets: labelled}); {
	case s.block.kind == heading && len(labelled) == 0:
		return subject, Described
	case len(labelled) > 0 && (named || tellsNews && s.mood != background) && label[0].path() != "" && s.isEntry():
		return subject, Declared
	case len(subject.Objects) > 0 && s.mood == reportsWork && !slices.ContainsFunc(subject.Objects, isShortName):
		return subject, Declared
	case len(subject.Objects) > 0:
		return subject, Stated
	case len(labelled) > 0:
		return subject, Listed
	}
	return subject, s.unspokenForce()
}

// hasNewValue reports whether the span has "`old` → `new`".
func (t span) hasNewValue() bool {
	at := t.index(is("→"))
	return at > 0 && at+1 < len(t) && t[at-1].word == "" && t[at+1].word == ""
}

// isShortName reports whether a symbol could be a label that the author made up, and not code.
func isShortName(symbol string) bool {
	return len(terms.Parts(symbol)) < 3 || strings.ContainsAny(symbol, " -/*")
}

// unspokenForce is that of a statement which does not say that anything changed.
func (s *Sentence) unspokenForce() Force {
	if s.isEntry() {
		return Listed
	}
	return Described
}

// isEntry reports whether the sentence opens a list item, a row, or a paragraph with a label: a file, or words in bold.
func (s *Sentence) isEntry() bool {
	label, rest := span(s.tokens).splitLabel()
	return s.first && (s.IsListed() || len(rest) > 0 && len(label) > 0 && (label[0].path() != "" || strings.HasPrefix(s.Text, "**")))
}

// splitLabel cuts "label: rest". A short span is all label, and a long one without a break has none.
func (t span) splitLabel() (label, rest span) {
	const longestLabel = 5
	label = t
	if split := t.index(labelBreaks); split > 0 {
		label, rest = t[:split], t[split+1:]
	}
	if bare := label.withoutAsides(); len(bare) > longestLabel || bare.has(copulas) || bare.has(is("has", "have")) {
		return nil, t
	}
	return label, rest
}

func (t span) paths() (paths []string) {
	for _, each := range t {
		if file := each.path(); file != "" {
			paths = append(paths, file)
		}
	}
	return paths
}

// verbAbove returns the kind of change that the list's heading gives, and whether it does say that these are changes.
func (s *Sentence) verbAbove() (verb Verb, named bool) {
	const longestHeading = 6
	for _, above := range s.under {
		if above.isTableHeader() {
			continue
		}
		tokens := span(above.tokens).withoutAsides()
		named = s.mood == reportsWork && len(tokens) <= longestHeading && len(tokens.paths()) == 0
		if at := tokens.index(isPastChange); at >= 0 {
			form, _ := changeVerb(tokens[at].word)
			return form.kind, named && !looseVerbs(form.plain) && !repairVerbs(form.plain)
		}
		if tokens.word(0) == "new" {
			return Add, named
		}
		return Alter, named && tokens.has(is("changes"))
	}
	return Alter, false
}

// Siblings reports whether two sentences are entries of one list.
func (s *Sentence) Siblings(other *Sentence) bool {
	return s != other && s.block.kind == other.block.kind && s.block.above == other.block.above && s.block.indent == other.block.indent
}

// ReportsResult reports whether the sentence tells how something that was tried turned out.
func (s *Sentence) ReportsResult() bool {
	tokens := span(s.tokens)
	return len(Checks([]*Sentence{s})) > 0 || tokens.has(is("cleanly", "successfully", "works", "verified", "confirmed", "tested"))
}

// Introduces reports whether the sentence is a heading, or leads in to what follows.
func (s *Sentence) Introduces() bool {
	return s.block.kind == heading || strings.HasSuffix(strings.TrimRight(s.Text, "*"), ":")
}

// UnderChanges reports whether a heading or lead-in above the sentence announces work done.
func (s *Sentence) UnderChanges() bool { return s.mood == reportsWork }

func (s *Sentence) disclaims() bool { return disclaimer().MatchString(span(s.tokens).grammar()) }
