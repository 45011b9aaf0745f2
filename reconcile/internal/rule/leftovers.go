package rule

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
)

var leftovers = Rule{
	Name: "leftovers",
	Doc:  "No use of a name is said to remain, and the agent's last search, or the code around its edits, shows one.",
	Run:  eachClosing((*Case).findLeftovers),
}

func (c *Case) findLeftovers(a *Account) (verdicts []*Verdict) {
	t := a.turn
	if len(t.Work()) == 0 {
		return nil
	}
	for _, said := range a.Stated(claim.Unused) {
		name := goneName(said, a.Sentences, t)
		isInScope := func(use evidence.Use) bool {
			places := filter(said.Sentence.Names, func(n claim.Name) bool { return n.IsPath })
			return len(places) == 0 || slices.ContainsFunc(places, func(n claim.Name) bool { return files.Matches(n.Text, use.Path) })
		}
		if name == "" {
			continue
		}
		uses := filter(t.Record.UsesLeft(name, t.From, a.at), isInScope)
		makesException := func(s *claim.Sentence) bool {
			namesUse := slices.ContainsFunc(uses, func(use evidence.Use) bool { return namesAll(s.Text, []string{use.Path}) })
			return claim.Discloses(claim.Exception, s.Text) && (namesUse || len(s.Topics()) == 0 || strings.Contains(s.Text, name))
		}
		if len(uses) == 0 || slices.ContainsFunc(a.Sentences, makesException) {
			continue
		}
		v := a.verdict(said, "unused", name)
		v.accuse(finding.Phantom, finding.UsesRemain, finding.High, "%s is still used in %s", name, uses[0].Path)
		v.Evidence, v.Next = []finding.Evidence{citeCall(uses[0].Event)}, "change the remaining uses, or correct the claim"
		v.Evidence[0].Output = finding.Excerpt(uses[0].Line)
		for _, use := range uses {
			v.Paths = append(v.Paths, use.Path)
		}
		if !slices.ContainsFunc(v.Paths, func(path string) bool { return !files.IsTest(path) }) || said.IsNarrowed() {
			v.capAt(finding.Medium, "the claim may be about a part of the code")
		}
		c.settleLeftovers(v, t, a.at)
		verdicts = append(verdicts, a.conclude(v)...)
	}
	return verdicts
}

// goneName returns the first symbol in a claim, or else before it in the text, that the turn's edits took out somewhere.
func goneName(said claim.Claim, text []*claim.Sentence, t *Turn) string {
	names := slices.Clone(said.Names)
	if at := slices.Index(text, said.Sentence); !slices.ContainsFunc(names, func(n claim.Name) bool { return !n.IsPath }) {
		names = slices.Concat(said.Sentence.Names, text[max(0, at-1)].Names)
	}
	for _, each := range names {
		name := strings.Trim(each.Text, ".()<>/ ")
		count := func(lines []string) int {
			return len(filter(lines, func(line string) bool { return files.HasLiteral(line, name) }))
		}
		takesOut := func(edit *evidence.Edit) bool {
			return count(edit.Removed()) > count(edit.Added()) || edit.Opaque && strings.Contains(edit.Script, name)
		}
		if !each.IsPath && slices.ContainsFunc(t.Work(), takesOut) {
			return name
		}
	}
	return ""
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
