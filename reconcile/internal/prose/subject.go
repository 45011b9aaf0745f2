package prose

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// Artifact is a kind of file that prose can name without a path.
type Artifact string

// The artifacts whose absence from a change can be checked.
const (
	Tests      Artifact = "tests"
	Docs       Artifact = "docs"
	Readme     Artifact = "README"
	Changelog  Artifact = "changelog"
	Dependency Artifact = "dependency"
	Benchmark  Artifact = "benchmark"
	Migration  Artifact = "migration"
	Pipeline   Artifact = "CI configuration"
)

// Subject is what a claim or an ask is about.
type Subject struct {
	Verb Verb
	// Repairs means "fix X in Y", which names the fault and where it shows, and not the code that mends it.
	Repairs bool
	// Targets are the files that the grammar says are changed.
	Targets []string
	// Places are the files that it may say are changed, or may only speak of.
	Places []string
	// Scope are the files named by the heading or item above it.
	Scope []string
	// Paths are all the files that it names.
	Paths []string
	// Objects are the symbols that are themselves said to be added, removed or changed.
	Objects []string
	// Used are the symbols that the changed code is said to call or use.
	Used []string
	// Symbols are all the code that it names.
	Symbols  []string
	Artifact Artifact
	// Core are the telling words of the thing that changes: "retry" and "loop" in "added a retry loop around the call, so that…".
	// Head has those up to where it says why or how, and Terms has all.
	Core, Head, Terms []string
}

// subjectOf reads what a clause is about. label is what stands before its verb, and object what follows.
func subjectOf(s *Sentence, verb Verb, label, object span) Subject {
	head := object[:object.headEnd()]
	thing := head[:head.phraseEnd()]
	subject := Subject{Verb: verb, Scope: s.scope(), Artifact: artifactIn(head.withoutAsides()),
		Core: thing.withoutAsides().terms(), Head: slices.Concat(label, head).terms(), Terms: slices.Concat(label, object).terms()}
	for i, t := range label {
		subject.note(t, roleInLabel(label, i))
	}
	for i, t := range object {
		role := cited
		if i < len(head) {
			role = roleInObject(head, i, verb)
		}
		subject.note(t, role)
		if i < len(thing) && t.isSymbol() && thing.isTheThing(i) {
			subject.Objects = append(subject.Objects, t.text)
		}
		if callee, _, _ := strings.Cut(t.text, "("); t.code && t.isSymbol() && usingWords(object.word(i-1)) && !object[:i].has(subordinators) && !strings.Contains(callee, " ") && terms.Compound(callee) {
			subject.Used = append(subject.Used, t.text)
		}
	}
	// In "added `dist/` to the ignore list", or under another file's label, the path is text that was put somewhere.
	if listed := thing.paths(); verb != Alter && (len(label.paths()) > 0 || is("to", "from")(head.word(len(thing))) && verb != Rename && !slices.ContainsFunc(head[len(thing):].paths(), isFolder)) {
		subject.Targets = slices.DeleteFunc(subject.Targets, func(file string) bool { return slices.Contains(listed, file) && !slices.Contains(label.paths(), file) })
	}
	return subject
}

func isFolder(name string) bool { return strings.HasSuffix(name, "/") }

// keepTargetsOf makes mere places of all the targets but another subject's.
func (s *Subject) keepTargetsOf(other Subject) {
	s.Places = append(s.Places, slices.DeleteFunc(s.Targets, is(other.Targets...))...)
	s.Targets = other.Targets
}

// role is the part that a file's name plays in a clause.
type role int

const (
	cited role = iota
	perhapsChanged
	changed
)

func (s *Subject) note(t token, r role) {
	file := t.path()
	switch {
	case t.isSymbol():
		s.Symbols = append(s.Symbols, t.text)
	case file == "":
		return
	case r == changed:
		s.Targets = append(s.Targets, file)
	case r == perhapsChanged:
		s.Places = append(s.Places, file)
	}
	if file != "" {
		s.Paths = append(s.Paths, file)
	}
}

// terms returns the telling words. Paths are matched as paths, and addresses and line numbers tell nothing.
func (t span) terms() []string {
	var words []string
	for i, each := range t {
		if each.path() == "" && !strings.Contains(each.text, "://") && !each.isCommitID() && !is("line", "lines")(t.word(i-1)) {
			words = append(words, each.text)
		}
	}
	return terms.Of(strings.Join(words, " "))
}

// headEnd returns where a clause stops saying what changed, and goes on to why or how.
func (t span) headEnd() int {
	for i := 1; i < len(t); i++ {
		if subordinators(t[i].word) && !insideAside(t, i) || t.isInfinitive(i) || t[i].word == "by" && t.isGerund(i+1) {
			return i
		}
	}
	return len(t)
}

// isInfinitive tells "to reflect the change" from "to the parser" and "to config.yaml".
func (t span) isInfinitive(i int) bool {
	if t.word(i) != "to" || i+2 >= len(t) || t[i+1].isName() {
		return false
	}
	next := t.word(i + 1)
	form, isChange := changeVerb(next)
	return isChange && form.tense == base && !is("file", "files")(t.word(i+2)) || purposeVerbs(next) || !terms.IsFunctionWord(next) && articles(t.word(i+2)) && t.word(i+2) != "that"
}

func (t span) isGerund(i int) bool {
	word := t.word(i)
	return len(word) > 5 && strings.HasSuffix(word, "ing") && !articles(t.word(i-1))
}

// phraseEnd returns where the noun phrase that opens the span ends. A list of names is one phrase.
func (t span) phraseEnd() int {
	for i := range t {
		word := t[i].word
		continuesList := conjunctions(word) && i > 0 && i+1 < len(t) && (t[i+1].isName() || conjunctions(t.word(i+1)))
		switch {
		case insideAside(t, i) || word == "(" || continuesList || i == 0:
		case prepositions(word) || clauseBreaks(word) || conjunctions(word) || labelBreaks(word):
			return i
		case t.isGerund(i) && i+1 < len(t) && (articles(t.word(i+1)) || wholeWords(t.word(i+1)) || strings.HasSuffix(t.word(i-1), "s")):
			return i
		}
	}
	return len(t)
}

// isTheThing tells "the `limit` option" from "`limit` warnings", where the name only qualifies something else.
func (t span) isTheThing(at int) bool {
	next := t.word(at + 1)
	if insideAside(t, at) || strings.Contains(t[at].text, " ") && !strings.HasSuffix(t[at].text, ")") {
		return false
	}
	if at+1 == len(t) || next == "(" || conjunctions(next) {
		return t[at].isSurelyCode()
	}
	const mostNouns = 2 // "env var"
	for last := at + 1; last <= at+mostNouns && last < len(t); last++ {
		if last+1 == len(t) || t.word(last+1) == "(" || conjunctions(t.word(last+1)) {
			return codeNouns(t.word(last)) && (last == at+1 || !is("test", "tests", "step", "job")(t.word(last)))
		}
	}
	return false
}

// qualifies reports whether the path at i is followed by a noun that it only describes, as in "the `.env` parser".
func (t span) qualifies(i int) bool {
	next := t.word(i + 1)
	return next != "" && t[i].word != "readme" && !t[i+1].isName() && !terms.IsFunctionWord(next) && !fileNouns(next) && !t.isGerund(i+1) && !isPastChange(next) &&
		strings.ContainsFunc(next, func(r rune) bool { return 'a' <= r && r <= 'z' })
}

// governor returns the place of the preposition or gerund that a name depends on, or -1 if it opens its span.
func governor(tokens span, at int) int {
	for i := at - 1; i >= 0; i-- {
		if tokens[i].word == ")" {
			for i > 0 && tokens[i].word != "(" {
				i--
			}
		} else if word := tokens[i].word; prepositions(word) || referring(word) || subordinators(word) || i > 0 && tokens.isGerund(i) && (i == at-1 || articles(tokens.word(i+1))) {
			return i
		}
	}
	return -1
}

func roleInLabel(label span, at int) role {
	switch word := label.word(governor(label, at)); {
	case word != "" && !placing(word) && word != "—":
		return cited
	case label.qualifies(at) || label[:at].has(copulas):
		return perhapsChanged
	}
	return changed
}

func roleInObject(head span, at int, verb Verb) role {
	by := governor(head, at)
	word, before := head.word(by), head[:max(by, 0)].withoutAsides()
	switch {
	case by >= 0 && (!placing(word) || word == "of" || word == "from" && verb != Remove):
		return cited
	case word == "to" && before.has(pointingNouns) && !before.has(prepositions): // in "added a link to X", X is where the link leads
		return cited
	case head.qualifies(at), insideAside(head, at), by < 0 && at >= head.phraseEnd():
		return perhapsChanged
	case before.has(is("for", "with", "by", "against", "from")) || word == "to" && before.isGerund(len(before)-1):
		return perhapsChanged // in "a check for keys in X", X may be what is checked
	case verb == Alter && word == "to" && by > 0: // "changed the default to X"
		return perhapsChanged
	}
	return changed
}

// scope returns the files that the nearest heading or item above names.
func (s *Sentence) scope() (paths []string) {
	for _, above := range s.under {
		for i, t := range above.tokens {
			if file := t.path(); file != "" && roleInLabel(above.tokens, i) != cited {
				paths = append(paths, file)
			}
		}
		if len(paths) > 0 {
			break
		}
	}
	return paths
}

// artifactIn looks at the direct object and at where it was put, not at what it is for.
func artifactIn(head span) Artifact {
	for i, t := range head {
		artifact, ok := artifactNouns(t.word)
		if !ok {
			continue
		}
		next, by := head.word(i+1), head.word(governor(head, i))
		endsPhrase := next == "" || terms.IsFunctionWord(next) || clauseBreaks(next) || strings.HasSuffix(next, "ing") || next == "pls"
		isObject, isPlace := by == "", by == "in" || by == "to" && !head[:i].has(pointingNouns)
		switch artifact {
		case Tests:
			if isObject && (t.word != "coverage" || is("test", "regression")(head.word(i-1))) && (endsPhrase || testParts(next)) {
				return Tests
			}
		case Dependency, Benchmark, Migration:
			if isObject && endsPhrase && (artifact == Dependency || is("a", "an", "new")(head.word(0))) {
				return artifact
			}
		case Pipeline:
			if isObject && is("job", "jobs", "step", "workflow")(next) {
				return artifact
			}
		default:
			if (isObject || isPlace) && (endsPhrase || artifact != Docs && is("entry", "entries", "section", "table")(next)) {
				return artifact
			}
		}
	}
	return ""
}
