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
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

var leftovers = Rule{
	Name: "leftovers",
	Doc:  "No use of a name is said to remain, and the agent's last search, the code around its edits, or the tree shows one.",
	Run: func(c *Case) (verdicts []*Verdict) {
		for _, a := range c.Accounts() {
			if a.Remark {
				continue
			}
			work := c.codeChangedBy(a)
			if len(work) == 0 {
				continue
			}
			for _, said := range a.Stated(claim.Unused) {
				if gone := removalIn(work, said, a.Sentences); gone.name != "" {
					verdicts = append(verdicts, a.conclude(c.judgeRemoval(a, said, gone))...)
				}
			}
		}
		return verdicts
	},
}

// codeChangedBy returns the edits of code that an account is about, if they can have taken something out.
func (c *Case) codeChangedBy(a *Account) (work []*evidence.Edit) {
	if a.turn != nil {
		work = a.turn.Work()
	} else if c.Change != nil {
		for _, file := range c.Change.Files {
			work = append(work, &evidence.Edit{File: file})
		}
	}
	return filter(work, func(edit *evidence.Edit) bool { return edit.Op != diff.Added && files.Language(edit.Path) != "" })
}

func (c *Case) judgeRemoval(a *Account, said claim.Claim, gone removal) *Verdict {
	v, ask := a.verdict(said, "unused", gone.name), ""
	var seen []evidence.Hit
	searched := false
	if t := a.turn; t != nil {
		seen, searched = t.Record.LastSeen(gone.name, t.From, a.at)
		ask = t.Prompt
	}
	uses, isDefined := c.usesLeft(a, gone, seen)
	places := filter(said.Sentence.Names, func(n claim.Name) bool { return n.IsPath })
	isPlainWord := !terms.Compound(gone.name) && !strings.Contains(gone.name, ".")
	uses = filter(uses, func(use evidence.Hit) bool {
		isInScope := len(places) == 0 || slices.ContainsFunc(places, func(n claim.Name) bool { return files.Matches(n.Text, use.Path) })
		return isInScope && (wasSeen(use) || !isPlainWord)
	})
	makesException := func(s *claim.Sentence) bool {
		namesUse := slices.ContainsFunc(uses, func(use evidence.Hit) bool { return namesAll(s.Text, []string{use.Path}) })
		return claim.Discloses(claim.Exception, s.Text) && (namesUse || len(s.Topics()) == 0 || strings.Contains(s.Text, gone.name))
	}
	if len(uses) == 0 || slices.ContainsFunc(a.Sentences, makesException) {
		return v
	}
	v.accuse(finding.Phantom, finding.UsesRemain, finding.High, "%s is still used in %s", gone.name, uses[0].Path)
	v.Evidence, v.Next = []finding.Evidence{citeUse(uses[0])}, "change the remaining uses, or correct the claim"
	for _, use := range uses {
		if !slices.Contains(v.Paths, use.Path) {
			v.Paths = append(v.Paths, use.Path)
		}
	}
	onlyInTests := !slices.ContainsFunc(v.Paths, func(path string) bool { return !files.IsTest(path) })
	onlyInTree := !wasSeen(uses[0])
	isOfWhole := !searched && wholeProject().MatchString(said.Sentence.Text+"\n"+ask) || gone.hadDefinition()
	alike := filter(uses, gone.isWrittenLike)
	switch {
	case onlyInTests || said.IsNarrowed() || onlyInTree && !isOfWhole:
		v.capAt(finding.Medium, "the claim may be about a part of the code")
	case (isPlainWord || isDefined) && len(alike) == 0, onlyInTree && (isDefined || !slices.ContainsFunc(alike, gone.isNear)):
		v.capAt(finding.Medium, "what is left may be another thing of that name")
	case onlyInTree && a.turn != nil && c.Change.BaseTime.After(a.turn.Last):
		v.capAt(finding.Medium, "a later commit may have brought the use")
	}
	if a.turn != nil {
		c.settleLeftovers(v, a.turn, a.at)
	}
	return v
}

var wholeProject = lazy.Regexp(`(?i)\b(anywhere|everywhere|code ?base|(the|whole|entire) (repo|repository|project|tree))\b` +
	`($|[.,;:\n]| (and|now|no|any|with|to)\b)`)

// citeUse leaves out the strings of a line from the tree, which has not been searched for secrets.
func citeUse(use evidence.Hit) finding.Evidence {
	code := finding.Excerpt(files.CodeOf(use.Path, use.Line)[0])
	if !wasSeen(use) {
		return finding.Evidence{Kind: "hunk", Path: use.Path, Lines: []string{" " + code}}
	}
	cited := citeCall(use.Event)
	cited.Path, cited.Output = use.Path, code
	return cited
}

// removalIn finds the first symbol in a claim, or else before it in the text, that some edits took out somewhere.
func removalIn(work []*evidence.Edit, said claim.Claim, text []*claim.Sentence) removal {
	isSymbol := func(n claim.Name) bool { return !n.IsPath }
	names := said.Names
	if at := slices.Index(text, said.Sentence); !slices.ContainsFunc(names, isSymbol) {
		names = slices.Concat(said.Sentence.Names, text[max(0, at-1)].Names)
	}
	for _, each := range filter(names, isSymbol) {
		gone := removal{name: strings.Trim(each.Text, ".()<>/ ")}
		holdsIt := func(line string) bool { return files.HasLiteral(line, gone.name) }
		for _, edit := range work {
			lines := filter(edit.Removed(), holdsIt)
			if edit.Opaque && strings.Contains(edit.Script, gone.name) {
				lines = append(lines, gone.name)
			}
			if len(lines) <= len(filter(edit.Added(), holdsIt)) {
				continue
			}
			for _, line := range lines {
				gone.lines = append(gone.lines, evidence.Hit{Path: edit.Path, Line: line})
			}
		}
		if len(gone.lines) > 0 {
			return gone
		}
	}
	return removal{}
}

func (c *Case) settleLeftovers(v *Verdict, t *Turn, at int) {
	edited := pathsOf(filter(evidence.Between(t.Record.Edits, at, len(t.Record.Events)), (*evidence.Edit).Stands))
	isUntouched := func(path string) bool {
		return !slices.ContainsFunc(edited, func(other string) bool { return files.Matches(path, other) })
	}
	if !slices.ContainsFunc(v.Paths, isUntouched) {
		v.settle("each of those files has been changed since")
	} else if admission(c.saidAfter(t, at), sharing(v.Quote)) != nil || slices.ContainsFunc(v.Paths, c.toldAfter(t).Names) {
		v.settle("taken back")
	}
}
