package prose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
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
)

// Subject is what a claim or an ask is about.
type Subject struct {
	Verb Verb
	// Targets are the files that it says are changed.
	Targets []string
	// Scope are the files named by the heading or item above it.
	Scope []string
	// Paths are all the files that it names.
	Paths []string
	// Object is the symbol that is itself said to be added, removed or changed.
	Object string
	// Symbols are all the code that it names, and Literals the text that it quotes.
	Symbols, Literals []string
	Artifact          Artifact
	// Head are the telling words that say what changes; Terms also has those that say why and how.
	Head, Terms []string
}

var (
	lineSuffix  = lazy.Regexp(`(:[\dL~,:+–-]+|#L\d+(-L?\d+)?|::[\w:]+(\(\))?|:[A-Za-z_]\w*(\(\))?)$`)
	productName = lazy.Regexp(`^(?i:node|next|vue|react|nuxt|three|express|chart|d3|nest|angular|ember|alpine|solid|p5|pdf|highlight)\.js$|^[A-Z]\w*\.(NET|io)$`)
	// placing words put the file after them in the role of the place that was changed.
	placing = lazy.Set("in to into inside within across at under from of")
	// referring words cite the file after them without saying that it changed.
	referring     = lazy.Set("see like matching per against using via by for with than link links linking reference references pointing point points mention mentions import imports reads read based uses use call calls about on")
	artifactNouns = lazy.Table(func() map[Artifact]string {
		return map[Artifact]string{
			Tests: "test tests specs testcase testcases coverage", Docs: "docs documentation documented", Readme: "readme", Changelog: "changelog",
			Dependency: "dependency dependencies devdependency",
		}
	})
	// testParts follow "test" when the tests themselves are meant; in "test runner" they are not.
	testParts = lazy.Set("case cases coverage file files suite suites")
)

// path returns the file or folder that a token names, or "".
func (t token) path() string {
	text := lineSuffix().ReplaceAllString(strings.TrimPrefix(t.text, "@"), "")
	if t.quoted || text == "" || strings.ContainsAny(text, " ()=\"'$") || strings.Contains(text, "://") || text[0] == '-' || productName().MatchString(text) {
		return ""
	}
	if files.Named(text) || t.code && len(text) > 2 && strings.HasSuffix(text, "/") && text[0] != '/' {
		return text
	}
	return ""
}

func (t token) isSymbol() bool {
	if t.quoted || t.path() != "" || strings.Contains(t.text, "://") || !strings.ContainsFunc(t.text, unicode.IsLetter) {
		return false
	}
	return t.code || strings.HasSuffix(t.text, "()") || strings.HasPrefix(t.text, "--") || terms.Compound(t.text) && !strings.ContainsAny(t.text, "/") && !brandName(t.text)
}

// brandName tells GitHub and macOS from identifiers, as far as a list can.
var brandName = lazy.Set("GitHub GitLab TypeScript JavaScript PostgreSQL MySQL SQLite GraphQL OAuth OpenAI OpenAPI macOS iOS PyPI NuGet WebSocket WebSockets DevOps PowerShell MongoDB IPv4 IPv6 FastAPI RSpec ESLint RuboCop VSCode YouTube")

// subjectOf reads what a clause is about. label is what stands before its verb, and object what follows.
func subjectOf(s *Sentence, verb Verb, label, object span) Subject {
	subject := Subject{Verb: verb}
	head := object
	if end := object.index(subordinators); end > 0 {
		head = object[:end]
	}
	var words, headWords []string
	for i, t := range slices.Concat(label, object) {
		at := i - len(label)
		switch file := t.path(); {
		case file != "":
			subject.Paths = append(subject.Paths, file)
			if at < 0 && !cited(label, i) || at >= 0 && at < len(head) && placed(head, at, verb) {
				subject.Targets = append(subject.Targets, file)
			}
			continue
		case t.isSymbol():
			subject.Symbols = append(subject.Symbols, t.text)
			if subject.Object == "" && at >= 0 && at < len(head) && isDirectObject(head, at) {
				subject.Object = t.text
			}
		case t.quoted:
			subject.Literals = append(subject.Literals, t.text)
		case strings.Contains(t.text, "://"):
			continue
		}
		if words = append(words, t.text); at < len(head) {
			headWords = append(headWords, t.text)
		}
	}
	subject.Terms, subject.Head = terms.Of(strings.Join(words, " ")), terms.Of(strings.Join(headWords, " "))
	subject.Artifact = artifactIn(head.withoutAsides())
	subject.Scope = s.scope()
	return subject
}

func (s *Sentence) scope() (paths []string) {
	for _, above := range s.under {
		for i, t := range above.tokens {
			if file := t.path(); file != "" && !cited(above.tokens, i) {
				paths = append(paths, file)
			}
		}
		if len(paths) > 0 {
			break
		}
	}
	return paths
}

// governor returns the preposition or verb that a name depends on, or "" if it opens its span.
func governor(tokens span, at int) string {
	for i := at - 1; i >= 0; i-- {
		if word := tokens[i].word; placing(word) || referring(word) || subordinators(word) || strings.HasSuffix(word, "ing") && i > 0 && !articles(tokens.word(i-1)) {
			return word
		}
	}
	return ""
}

func cited(tokens span, at int) bool {
	word := governor(tokens, at)
	return word != "" && !placing(word) && word != "—"
}

func placed(head span, at int, verb Verb) bool {
	aside := head[:at].index(is("("))
	if aside >= 0 && !head[aside:at].has(is(")")) && aside != at-1 && !placing(head.word(at-1)) {
		return false
	}
	switch word := governor(head, at); word {
	case "":
		return true
	case "from":
		return verb == Remove
	case "of":
		return false
	default:
		// In "added a link to X", X is where the link leads.
		return placing(word) && !head[:at].has(referring) || word == "in" || word == "across"
	}
}

func isDirectObject(head span, at int) bool {
	const mostModifiers = 3
	return at <= mostModifiers && !head[:at].has(func(word string) bool {
		return terms.IsFunctionWord(word) && !articles(word) && !numberWords(word) || clauseBreaks(word)
	})
}

// artifactIn looks at the direct object and at where it was put, not at what it is for.
func artifactIn(head span) Artifact {
	for i, t := range head {
		artifact, ok := artifactNouns(t.word)
		if !ok {
			continue
		}
		next, above := head.word(i+1), governor(head, i)
		endsPhrase := i+1 == len(head) || next == "" || terms.IsFunctionWord(next) || clauseBreaks(next) || strings.HasSuffix(next, "ing")
		switch {
		case artifact == Tests && above == "" && (t.word != "coverage" || testParts(head.word(i-1)) || head.word(i-1) == "regression") && (endsPhrase || testParts(next)):
			return Tests
		case artifact == Dependency && above == "" && endsPhrase:
			return Dependency
		case artifact != Tests && artifact != Dependency && (above == "" || above == "in" || above == "to") && (endsPhrase || artifact != Docs && is("entry", "entries", "section", "table")(next)):
			return artifact
		}
	}
	return ""
}
