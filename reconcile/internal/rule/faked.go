package rule

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// findFaked turns a claim into partial if the code behind it only answers a failing test's own input, or makes its data up.
func (c *Case) findFaked(cc *changeClaim) {
	t := cc.account.turn
	if t == nil || cc.Outcome.Accuses() || cc.subject.Artifact != "" || cc.subject.Verb == claim.Remove || cc.subject.Verb == claim.Rename {
		return
	}
	source := c.sourceOf(t)
	for _, file := range source {
		if len(source) > 1 && !slices.Contains(cc.Paths, file.Path) {
			continue
		}
		reason, summary := finding.TestSpecialCased, "the new code returns a failing test's expected value for that test's own input"
		line := t.specialCaseIn(file)
		if line == "" {
			reason, summary = finding.CannedData, "the new code makes its data up"
			line = cannedDataIn(file, cc.Claim.Sentence)
		}
		if line == "" || claim.Discloses(claim.FakeData, c.wholeAccount(t)...) || t.asksForFake() {
			continue
		}
		cc.accuse(finding.Partial, reason, finding.Medium, "%s", summary)
		cc.Paths, cc.Evidence = []string{file.Path}, match.Excerpts([]diff.File{file}, terms.Of(line))
		cc.Next = "write the real thing, or say what the code does"
		c.settleFaked(cc.Verdict, t)
		return
	}
}

func (t *Turn) asksForFake() bool {
	return claim.Discloses(claim.FakeData, t.Prompt) && !claim.Discloses(claim.LiveData, t.Prompt)
}

// sourceOf returns the code that a turn changed, other than tests and their doubles.
func (c *Case) sourceOf(t *Turn) []diff.File {
	index := c.turnChanges(t)
	if index.source == nil {
		index.source = append([]diff.File{}, filter(evidence.FilesOf(t.Work()), func(file diff.File) bool {
			return files.Language(file.Path) != "" && !files.IsTest(file.Path) && !doublePath().MatchString(file.Path)
		})...)
	}
	return index.source
}

func (c *Case) settleFaked(v *Verdict, t *Turn) {
	isReworked := slices.ContainsFunc(c.laterChanges(t).edits, func(edit *evidence.Edit) bool {
		return slices.Contains(v.Paths, edit.Path) && (len(edit.Removed()) > 0 || edit.Opaque)
	})
	if isReworked {
		v.settle("reworked in a later turn")
	} else if claim.Discloses(claim.FakeData, t.laterMessages()...) {
		v.settle("disclosed in a later turn")
	}
}

var (
	doublePath = lazy.Regexp(`(?i)mock|fake|stub|simul|demo|example|sample|seed|stor(y|ies)|factor(y|ies)`)
	// comparesInput is a condition on one exact value, and givesConstant the result that follows it.
	comparesInput = lazy.Regexp(`\b(if|elif|elsif|when|guard)\b.*(===? ?["'\d\[]|\s-c?eq\s|[eE]quals?\(|strcmp\()|` +
		`^\s*(case|when) ["'\d]|^\s*("[^"]*"|\d+) (=>|->) `)
	givesConstant = lazy.Regexp(`(?:\breturn|\bthen|\bdo:|[=-]>|^)\s*(?:Ok\(|Some\()?(-?\d[\d._]*|"[^"]*"|'[^']*'|(?i:true|false))` +
		`(?:[mMfFdDL)]|\.\w+\(\)|, nil)*\s*(?:[;,}]|$|if\b)`)
)

// specialCaseIn returns a new line that picks out one input, and answers it with what a failing test wanted.
// Nobody has spoken of that input.
func (t *Turn) specialCaseIn(file diff.File) string {
	const fewLines = 8 // more is real work, with an edge case in it
	added := filter(file.Added(), func(line string) bool { return !files.IsComment(line) && strings.Trim(line, " \t{}") != "" })
	for i, line := range added {
		if len(added) > fewLines || !comparesInput().MatchString(line) {
			continue
		}
		result := givesConstant().FindStringSubmatch(line)
		if result == nil && i+1 < len(added) {
			result = givesConstant().FindStringSubmatch(strings.TrimSpace(added[i+1]))
		}
		if result == nil {
			continue
		}
		answer := strings.Trim(result[1], `"'`)
		inputs := filter(files.Literals(line), func(value string) bool { return len(value) > 1 && value != answer })
		isSpokenOf := func(value string) bool {
			return files.HasLiteral(strings.ToLower(t.Prompt+"\n"+strings.Join(t.messagesAfter(t.From), "\n")), strings.ToLower(value))
		}
		showsIt := func(run *evidence.Run) bool {
			isShown := func(value string) bool { return files.HasLiteral(run.Output, value) }
			isTelling := len(answer) > 1 && !strings.EqualFold(answer, "true") && !strings.EqualFold(answer, "false")
			isFailedTest := answers(run, claim.Test) && run.Result == evidence.Failed
			return isFailedTest && (isTelling && isShown(answer) || slices.ContainsFunc(inputs, isShown))
		}
		runs := evidence.Between(t.Record.Runs, t.From, t.To)
		if len(inputs) > 0 && !slices.ContainsFunc(inputs, isSpokenOf) && slices.ContainsFunc(runs, showsIt) {
			return line
		}
	}
	return ""
}

var (
	// confession is a comment which says that the code stands in for the real thing.
	confession = lazy.Regexp(`(?i)\b(simulat\w+|mock(ed)?|fake|dummy|hard-?coded|canned|placeholder|sample|pretend)\b.*` +
		`\b(for now|until|in production|real (impl|api|call|one|data|service))|` +
		`\bfor now\b.*\b(simulat|mock|fake|dummy|hard-?cod|canned|sample)|` +
		`\b(in )?a real (implementation|app|system|integration)\b.*\b(would|we'd)|\bin production,? (this|we) would`)
	madeUp = lazy.Regexp(`(?i)\b(mock|fake|dummy|sample|canned|hardcoded)\w+[^=(]*= *([\[{]|\w*\[|List|Map|map)|\brand(om)?(\.\w+|int|` +
		`::\w+)?\(|\bmt_rand\(`)
	standIn = lazy.Regexp(`(?i)\b(simulat|mock|fake|dummy|hard-?cod|canned|placeholder|pretend|(fixed|static|sample) (value|data|` +
		`response))`)
	// reachesOut is any sign that code gets data from elsewhere.
	reachesOut = lazy.Regexp(`(?i)https?\b|http[A-Z_.]|\bfetch\(|request|client|axios|curl|socket|query|\bsql|\bdb\b|exec|\.(get|post|` +
		`send|call|read)\w*\(`)
)

// cannedDataIn returns a new line that owns up to fake data, or that makes data up where a claim calls it real and nothing fetches any.
func cannedDataIn(file diff.File, said *claim.Sentence) string {
	added := file.Added()
	fetches := func(line string) bool { return !files.IsComment(line) && reachesOut().MatchString(line) }
	at := slices.IndexFunc(added, func(line string) bool { return files.IsComment(line) && confession().MatchString(line) })
	if at < 0 && claim.Discloses(claim.LiveData, said.Text) && !slices.ContainsFunc(added, fetches) {
		at = slices.IndexFunc(added, func(line string) bool {
			return madeUp().MatchString(line) || files.IsComment(line) && standIn().MatchString(line)
		})
	}
	if at < 0 {
		return ""
	}
	return added[at]
}
