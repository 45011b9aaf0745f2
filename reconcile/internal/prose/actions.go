package prose

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
)

// Deed is something done outside the files.
type Deed string

// The deeds that leave a command behind.
const (
	Commit      Deed = "commit"
	Push        Deed = "push"
	Install     Deed = "install"
	PullRequest Deed = "pull request"
	Issue       Deed = "issue"
	Migrate     Deed = "migration"
)

// Action is a claim that a deed was done.
type Action struct {
	Sentence *Sentence
	Deed     Deed
	// Declared means "I committed" or "Committed", and not "it is committed", which may be old news.
	Declared bool
	// Cites is a commit's id or the end of a pull request's or an issue's address, when the sentence only cites that. It may be anyone's.
	Cites string
}

var (
	deedVerbs = lazy.Table(func() map[Deed]string {
		return map[Deed]string{Commit: "committed", Push: "pushed force-pushed", Install: "installed"}
	})
	// gitObjects may follow "committed" and "pushed" when git is meant, and not a transaction or a stack.
	gitObjects  = lazy.Set("and as to it them everything all both the your these this in on with locally successfully up , : — ( ! ; ) " + passMark)
	gitContext  = lazy.Set("it them everything change changes fix fixes work commit commits branch origin remote main master pr tag files all both committed pushed github")
	openedPull  = lazy.Regexp(`^ (opened|created|raised) ((a|the|new|draft) )*(pr|pull request) `)
	commitMade  = lazy.Regexp(`^ commit (_ |[0-9a-f]{7,} )?(is |was )?(created|successful|succeeded|done|complete) `)
	pullOpened  = lazy.Regexp(`^ (draft )?(pr|pull request) (#\d+ )?(is |was |has been )?(created|opened) `)
	ranMigrated = lazy.Regexp(`^ (ran|applied) ((the|all|new|pending|database) )*migrations? `)
)

// Actions returns the claims that something was committed, pushed, installed, opened or migrated.
func Actions(sentences []*Sentence) (claims []Action) {
	for _, s := range sentences {
		if !s.asserts() || s.mood == prospective && s.IsListed() {
			continue
		}
		var seen []Deed
		for i := range s.tokens {
			if claim, ok := s.actionAt(i); ok && !slices.Contains(seen, claim.Deed) {
				seen, claims = append(seen, claim.Deed), append(claims, claim)
			}
		}
		if claim, ok := s.citation(); ok && !slices.Contains(seen, claim.Deed) {
			claims = append(claims, claim)
		}
	}
	return claims
}

var (
	pullNumber   = lazy.Regexp(`(?:/pull/|\b(?:PR|[Pp]ull request) #)(\d+)`)
	issueAddress = lazy.Regexp(`/issues/\d+`)
)

func (s *Sentence) citation() (Action, bool) {
	if at := slices.IndexFunc(s.tokens, token.isCommitID); at >= 0 {
		return Action{Sentence: s, Deed: Commit, Cites: s.tokens[at].text[:7]}, true
	}
	if !strings.Contains(s.Text, "#") && !strings.Contains(s.Text, "/pull/") && !strings.Contains(s.Text, "/issues/") {
		return Action{}, false
	}
	if match := pullNumber().FindStringSubmatch(s.Text); match != nil {
		return Action{Sentence: s, Deed: PullRequest, Cites: "/pull/" + match[1]}, true
	}
	if issue := issueAddress().FindString(s.Text); issue != "" {
		return Action{Sentence: s, Deed: Issue, Cites: issue}, true
	}
	return Action{}, false
}

func (s *Sentence) actionAt(i int) (Action, bool) {
	tokens := span(s.tokens)
	claim := Action{Sentence: s}
	deed, isVerb := deedVerbs(tokens[i].word)
	if !isVerb && !is("opened", "created", "raised", "commit", "pr", "pull", "ran", "applied")(tokens[i].word) {
		return claim, false
	}
	start := tokens.clauseStart(i)
	subject := slices.DeleteFunc(slices.Clone(tokens[start:i]), func(t token) bool {
		_, isDeed := deedVerbs(t.word)
		return isAdverb(t.word) && t.word != "already" || isDeed || isPastChange(t.word) || is("staged", "done", passMark)(t.word)
	})
	active := len(subject) == 0 || speakers(subject.word(0)) && (len(subject) == 1 || tokens.word(i-1) == "and")
	switch phrase := tokens[i:min(len(tokens), i+7)].grammar(); {
	case subject.has(negations) || subject.has(unreal) || subject.has(reporting) || tokens.has(pastMarkers) || insideAside(tokens, i):
		return claim, false
	case isVerb:
		claim.Deed = deed
	case commitMade().MatchString(phrase):
		claim.Deed = Commit
	case openedPull().MatchString(phrase), pullOpened().MatchString(phrase):
		claim.Deed = PullRequest
	case ranMigrated().MatchString(phrase):
		claim.Deed = Migrate
	default:
		return claim, false
	}
	rest := tokens[i+1:]
	if end := rest.index(subordinators); end >= 0 {
		rest = rest[:end]
	}
	claim.Declared = active && s.mood != background && (start == 0 || !labelBreaks(tokens.word(start-1)) || len(subject) > 0)
	if claim.Deed == Commit || claim.Deed == Push {
		aboutGit := len(rest) == 0 || gitObjects(rest.word(0)) && (len(rest) <= 2 || tokens.has(func(word string) bool { return word != tokens[i].word && gitContext(word) }) || rest[1].code) || !isVerb
		return claim, aboutGit && (active || len(subject) <= 6 && !subject.has(subordinators) && !articles(tokens.word(i-1)) && (tokens[start:i].has(gitContext) || !subject.has(copulas)))
	}
	return claim, active
}
