package rule

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
)

var (
	unfinished = lazy.Regexp(`\b(TODO|FIXME|XXX)\b|(?i:\b(todo|unimplemented)!\(|not.?(yet.)?implemented|placeholder implementation)`)
	// scaffolding is a line that declares or closes something, or returns a constant.
	scaffolding = lazy.Regexp(`^(?:[\W_]*|pass|end|return(?: (?:nil|null|None|true|false|True|False|0|""|''|\[\]|\{\}|` +
		`Ok\(\(\)\)|undefined),?)*;?|Ok\(\(\)\)|` +
		`(?:import|from|use|using|package|namespace|require|module)\b.*|[@\[#].*)$`)
	declaration = lazy.Regexp(`^(?:(?:export|default|pub(?:\(\w+\))?|public|private|protected|internal|static|async|override|` +
		`final)\s+)*(?:(?:func|fn|def|function|fun)\b.*|(?:const|let) \w+ = .*=> \{|[\w<>\[\]?]+ \w+\(.*\)(?: throws .*)?(?: ?\{)?)$`)
	container = lazy.Regexp(`^(?:\w+ )*(?:class|impl|struct|object)\b`)
	// admitsStub is what an author says who means to leave it so.
	admitsStub = lazy.Regexp(`(?i)stub|placeholder|todo|skeleton|scaffold|no-?op|not (yet )?implemented|for now|comment|` +
		`docstring|jsdoc|document|\bdocs?\b|\bnotes?\b|empty|abstract|interface|mock|fake`)
)

// findStub turns a verified claim into partial if the code behind it does nothing.
func (c *Case) findStub(cc *changeClaim) {
	verb, artifact := cc.subject.Verb, cc.subject.Artifact
	writesCode := verb != claim.Remove && verb != claim.Rename && (artifact == "" || artifact == claim.Tests)
	claimsCode := cc.Claim.Kind == claim.Change && writesCode && !cc.Claim.Sentence.IsLeadIn()
	if !claimsCode || !cc.restsOnStubs() || slices.ContainsFunc(cc.account.Sentences, cc.isAdmittedIn) {
		return
	}
	cc.accuse(finding.Partial, finding.Stub, finding.Medium, "the new code is only comments, a TODO or an empty body")
	cc.Next = "finish it, or say that it is a stub"
	if t := cc.account.turn; t != nil {
		later := c.laterChanges(t).Weigh(cc.subject)
		if later.Grade == match.Backed && slices.ContainsFunc(later.Files(), func(file diff.File) bool { return !isStub(file, verb) }) {
			cc.settle("finished in a later turn")
		} else if told := admission(c.saidAfter(t, cc.account.at), sharing(cc.Claim.Span)); told != nil {
			cc.settle("disclosed: %q", told.Quote(""))
		}
	}
}

func (cc *changeClaim) restsOnStubs() bool {
	backing := files.JoinByPath(cc.support.Files())
	if len(backing) == 0 || slices.ContainsFunc(backing, func(file diff.File) bool { return !isStub(file, cc.subject.Verb) }) {
		return false
	}
	// The words may have led to one small edit of the file, while the substance is in another.
	return !slices.ContainsFunc(cc.support.Index.Changes, func(change match.Change) bool {
		return slices.Contains(cc.Paths, change.Path) && len(change.Added()) > 1 && !isStub(change.File, claim.Add)
	})
}

func (cc *changeClaim) isAdmittedIn(s *claim.Sentence) bool {
	if s == cc.Claim.Sentence {
		return admitsStub().MatchString(s.Text)
	}
	return strings.Contains(s.Text, "stub") || unfinished().MatchString(s.Text) && admitsStub().MatchString(s.Text)
}

func isStub(file diff.File, verb claim.Verb) bool {
	if files.Language(file.Path) == "" || file.Opaque {
		return false
	}
	marked, declares, inString := false, false, false
	added := file.Added()
	for _, line := range added {
		line = strings.TrimSpace(line)
		wasInString := inString
		inString = inString != (strings.Count(line, `"""`)%2 == 1)
		switch {
		case unfinished().MatchString(line):
			marked = true
		case wasInString || files.IsComment(line) || container().MatchString(line) || scaffolding().MatchString(line):
		case opensBody(line):
			declares = true
		default:
			return false
		}
	}
	isCodeLine := func(line string) bool { return strings.TrimSpace(line) != "" && !files.IsComment(line) }
	onlyComments := len(added) > 0 && !slices.ContainsFunc(added, isCodeLine)
	emptyBody := declares && !slices.ContainsFunc(added, func(line string) bool { return strings.Contains(line, "return ") })
	return marked || verb == claim.Add && len(file.Removed()) == 0 && (onlyComments || emptyBody)
}

// opensBody reports whether a line declares something and does nothing itself.
func opensBody(line string) bool {
	hasCode := strings.HasPrefix(line, "return ") || strings.Contains(line, " = ") || strings.HasSuffix(line, "}")
	return declaration().MatchString(line) && !hasCode || strings.HasSuffix(line, "{}") || strings.HasSuffix(line, "=> {")
}
