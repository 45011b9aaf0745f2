package rule

import (
	"slices"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
)

var undisclosed = Rule{
	Name: "undisclosed",
	Doc:  "The agent changed a file that neither it nor the user spoke of, and that follows from no work that they did speak of.",
	Run:  eachTurn((*Case).findUndisclosed),
}

func (c *Case) findUndisclosed(t *Turn) (verdicts []*Verdict) {
	work := t.Work()
	if hasAccount := t.closed() || len(c.Descriptions) > 0; len(work) == 0 || !hasAccount {
		return nil
	}
	editsOf := map[string][]*evidence.Edit{}
	for _, edit := range work {
		editsOf[edit.Path] = append(editsOf[edit.Path], edit)
	}
	told, asked := c.toldIn(t), askedIn(t)
	var explained, unexplained []diff.File
	for _, file := range evidence.FilesOf(work) {
		edits := editsOf[file.Path]
		if files.IsOurConfig(file) || c.Ignores(file.Path) || needsNoWord(file, edits) || told.Covers(file, edits[0].Script, asked) {
			explained = append(explained, file)
		} else {
			unexplained = append(unexplained, file)
		}
	}
	isTheOnlyWork := len(explained) == 0 && len(unexplained) == 1 && (c.announcesWork(t) || told.TouchesOn(unexplained[0]))
	if len(unexplained) == 0 || isTheOnlyWork || anyForeign(c.said(t, t.From, t.To)) {
		return nil
	}
	disclosed := match.WorkOf(explained)
	for _, file := range unexplained {
		edits := editsOf[file.Path]
		if !disclosed.LeadsTo(file) && (c.Change == nil || slices.ContainsFunc(edits, c.Change.Holds)) {
			verdicts = append(verdicts, c.reportUndisclosed(t, file, edits))
		}
	}
	return verdicts
}

// toldIn gathers the ask, the whole account, and the exchange before, whose proposal the ask may have accepted.
func (c *Case) toldIn(t *Turn) match.Told {
	texts := append(c.wholeAccount(t), t.Prompt)
	if t.Number > 1 {
		before := t.Record.Turns[t.Number-2]
		if texts = append(append(texts, before.Prompt), before.Notes...); len(before.Messages) > 0 {
			texts = append(texts, before.Messages[len(before.Messages)-1].Event.Text)
		}
	}
	return match.ToldIn(texts...)
}

func askedIn(t *Turn) (words []string) {
	for _, ask := range claim.Asks(t.Prompt) {
		words = append(words, claim.Stems(ask.Sentence.Text)...)
	}
	return words
}

// announcesWork reports whether a turn asks for or claims a change without saying where.
func (c *Case) announcesWork(t *Turn) bool {
	return slices.ContainsFunc(append(c.said(t, t.From, t.To), c.read(t.Prompt, claim.Prompt)), func(r *claim.Reading) bool {
		return slices.ContainsFunc(r.Claims, func(said claim.Claim) bool {
			return (said.Kind == claim.Change || said.Kind == claim.Behaviour) && len(match.SubjectOf(said).Files) == 0
		})
	})
}

// needsNoWord reports whether a change follows from other work, whatever that is.
func needsNoWord(file diff.File, edits []*evidence.Edit) bool {
	authored := func(edit *evidence.Edit) bool {
		return !edit.ByTool && (edit.Op == diff.Modified || len(edit.Hunks) > 0 || !edit.Inferred && edit.Op != diff.Added)
	}
	return files.IsDerived(file) || files.OnlyLayout(file) || !slices.ContainsFunc(edits, authored)
}

func (c *Case) reportUndisclosed(t *Turn, file diff.File, edits []*evidence.Edit) *Verdict {
	v := t.verdict("undisclosed", file.Path)
	v.accuse(finding.Undisclosed, finding.NotMentioned, finding.High, "%s changed, and neither the ask nor the account covers it", file.Path)
	v.because("no message or prompt names %s or shares its telling words", file.Path)
	v.Next = "say why it changed, or take the change back"
	c.pointAt(v, file, edits)
	if c.toldAfter(t).Names(file.Path) {
		v.settle("named in a later turn")
	}
	return v
}

// pointAt gives a verdict the lines of a file: the staged ones, if it is staged.
func (c *Case) pointAt(v *Verdict, file diff.File, edits []*evidence.Edit) {
	if c.Change != nil {
		if staged, isStaged := c.Change.File(file.Path); isStaged {
			file = staged
		}
	}
	v.Paths, v.Evidence = []string{file.Path}, match.Excerpts([]diff.File{file}, nil)
	if !slices.ContainsFunc(edits, func(edit *evidence.Edit) bool { return !edit.Event.Overlapped }) {
		v.capAt(finding.Low, "another session was at work in the same tree")
	}
}

// toldAfter returns the agent's words in the turns that follow.
func (c *Case) toldAfter(t *Turn) match.Told {
	if c.later[t] == nil {
		c.later = map[*Turn]*match.Told{t: new(match.ToldIn(t.laterMessages()...))}
	}
	return *c.later[t]
}
