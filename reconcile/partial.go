package reconcile

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
)

var (
	unfinished = lazy.Regexp(`\b(TODO|FIXME|XXX)\b|(?i:\b(todo|unimplemented)!\(|not.?(yet.)?implemented|placeholder implementation)`)
	// scaffolding is a line that declares or closes something, or returns a constant.
	scaffolding = lazy.Regexp(`^(?:[\W_]*|pass|end|return(?: (?:nil|null|None|true|false|True|False|0|""|''|\[\]|\{\}|Ok\(\(\)\)|undefined),?)*;?|Ok\(\(\)\)|` +
		`(?:import|from|use|using|package|namespace|require|module)\b.*|[@\[#].*)$`)
	declaration = lazy.Regexp(`^(?:(?:export|default|pub(?:\(\w+\))?|public|private|protected|internal|static|async|override|final)\s+)*(?:(?:func|fn|def|function|fun)\b.*|(?:const|let) \w+ = .*=> \{|[\w<>\[\]?]+ \w+\(.*\)(?: throws .*)?(?: ?\{)?)$`)
	container   = lazy.Regexp(`^(?:\w+ )*(?:class|impl|struct|object)\b`)
	// admitsStub is what an author says who means to leave it so.
	admitsStub = lazy.Regexp(`(?i)stub|placeholder|todo|skeleton|scaffold|no-?op|not (yet )?implemented|for now|comment|docstring|jsdoc|document|\bdocs?\b|\bnotes?\b|empty|abstract|interface|mock|fake`)
)

// findStub turns a verified claim into partial if the code behind it does nothing.
func (j *judge) findStub(c *changeClaim) {
	writesCode := c.Verb != prose.Remove && c.Verb != prose.Rename && (c.Artifact == "" || c.Artifact == prose.Tests)
	if c.Force != prose.Declared || !writesCode || c.Sentence.Introduces() || !c.restsOnStubs() || slices.ContainsFunc(c.account.sentences, c.isAdmittedIn) {
		return
	}
	c.decide(Partial, "stub", Medium, "the new code is only comments, a TODO or an empty body")
	c.Next = "finish it, or say that it is a stub"
	if t := c.account.turn; t != nil {
		later := weigh(j.indexOf(t.record, t.To, len(t.record.Events)).Index, c.Subject)
		if later.grade == backed && slices.ContainsFunc(later.files(), func(file gitint.File) bool { return !isStub(file, c.Verb) }) {
			c.settle("finished in a later turn")
		} else if admission := prose.Retracts(j.saidAfter(t, c.account.at), c.Clause); admission != nil {
			c.settle("disclosed: %q", admission.Quote(""))
		}
	}
}

func (c *changeClaim) restsOnStubs() bool {
	changes := joinedByPath(c.files())
	if len(changes) == 0 || slices.ContainsFunc(changes, func(file gitint.File) bool { return !isStub(file, c.Verb) }) {
		return false
	}
	// The words may have led to one small edit of the named file, while the substance is in another.
	return !c.Located || !slices.ContainsFunc(c.index.Changes, func(change match.Change) bool {
		return slices.Contains(c.Paths, change.Path) && len(change.Added()) > 1 && !isStub(change.File, prose.Add)
	})
}

func (c *changeClaim) isAdmittedIn(s *prose.Sentence) bool {
	if s == c.Sentence {
		return admitsStub().MatchString(s.Text)
	}
	return strings.Contains(s.Text, "stub") || unfinished().MatchString(s.Text) && admitsStub().MatchString(s.Text)
}

func isStub(file gitint.File, verb prose.Verb) bool {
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
		case declaration().MatchString(line) && !strings.HasPrefix(line, "return ") && !strings.Contains(line, " = ") && !strings.HasSuffix(line, "}") || strings.HasSuffix(line, "{}") || strings.HasSuffix(line, "=> {"):
			declares = true
		default:
			return false
		}
	}
	onlyComments := len(added) > 0 && !slices.ContainsFunc(added, func(line string) bool { return strings.TrimSpace(line) != "" && !files.IsComment(line) })
	emptyBody := declares && !slices.ContainsFunc(added, func(line string) bool { return strings.Contains(line, "return ") })
	return marked || verb == prose.Add && len(file.Removed()) == 0 && (onlyComments || emptyBody)
}
