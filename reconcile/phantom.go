package reconcile

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
)

// changeClaim is a claim that something was changed, while it is being judged.
type changeClaim struct {
	Finding
	prose.Change
	support
	account account
	// worked means that the turn or the diff that the text is about changed something.
	worked bool
	// isRecap means that its support comes from earlier turns.
	isRecap bool
}

// judgeChanges judges the claims of change in one text. Each is weighed first, since an entry is read by its neighbours.
func (j *judge) judgeChanges(a account) (claims []*changeClaim) {
	for _, change := range prose.Changes(a.sentences, a.genre) {
		c := &changeClaim{Finding: Finding{Quote: change.Sentence.Quote(firstWord(change.Clause))}, Change: change, account: a}
		if j.findSupport(c); c.index != nil {
			claims = append(claims, c)
		}
	}
	for i, c := range claims {
		const reach = 12
		j.judgeChange(c, claims[max(0, i-reach):min(len(claims), i+reach)])
	}
	return claims
}

// findSupport weighs a claim against each set of changes that it may describe, and keeps the best.
func (j *judge) findSupport(c *changeClaim) {
	a := c.account
	consider := func(index *match.Index) {
		if c.index == nil {
			c.support, c.worked = weigh(index, c.Subject), len(index.Changes) > 0
		} else if c.grade != backed {
			c.prefer(weigh(index, c.Subject))
		}
	}
	if a.turn != nil {
		consider(j.turnIndex(a.turn).Index)
		j.considerRecap(c)
	}
	if j.diff != nil {
		consider(j.diff.Index)
	} else if a.turn == nil {
		for _, r := range j.records {
			consider(j.sessionIndex(r).Index)
		}
	}
	if a.also != nil && len(a.also.Changes) > 0 && sameKind(c.Subject, weigh(a.also.Index, c.Subject)) {
		consider(a.also.Index)
	}
}

func (c *changeClaim) prefer(other support) {
	if other.grade > c.grade {
		c.support = other
	}
}

// considerRecap looks in earlier turns. A long session holds most words somewhere, so the match must be close.
func (j *judge) considerRecap(c *changeClaim) {
	if c.grade == backed {
		return
	}
	isNews := c.Further && c.worked
	recap := weigh(j.sessionIndex(c.account.turn.record).Index, c.Subject)
	switch {
	case recap.grade < unclear, recap.Unreadable && !isNews, recap.grade == backed && recap.isClose() && !isNews:
	case isNews, len(recap.lost) > 0 && len(recap.lost) == len(c.Symbols), c.worked && recap.grade == unclear && recap.InCore.Missing > 0:
		recap.grade, recap.reason = unmatched, "no_matching_change"
	default:
		recap.grade = unclear
	}
	c.isRecap = recap.grade > c.grade
	c.prefer(recap)
}

// sameKind keeps an earlier commit that added a file from backing a claim to have removed it.
func sameKind(subject prose.Subject, s support) bool {
	return subject.Verb != prose.Remove && subject.Verb != prose.Add || slices.ContainsFunc(s.files(), func(file gitint.File) bool {
		if subject.Verb == prose.Remove {
			return file.Op == gitint.Deleted || file.Op == gitint.Renamed || len(file.Removed()) > 0 && (len(subject.Targets) == 0 || len(s.Found) > 0)
		}
		return file.Op != gitint.Deleted
	})
}

// judgeChange leaves the outcome empty for a statement that turns out not to be about this work.
func (j *judge) judgeChange(c *changeClaim, neighbours []*changeClaim) {
	c.because("read as a claim of change (%s): %q", c.Verb, excerpt(c.Clause))
	c.because("words found: %s; not found: %s", listedOrNone(c.Found), listedOrNone(c.Missing))
	switch {
	case c.grade == backed && (c.Force >= prose.Stated || c.tellsOfTheWork()):
		c.decide(Verified, "change_found", High, "the change is there")
		c.Paths, c.Evidence = c.index.Paths(c.Changes), hunkEvidence(c.files(), c.Found)
		j.findStub(c)
	case c.grade == unclear && c.All.Missing == 0 && (len(c.Terms) == 0 && c.worked || c.Sentence.Introduces()): // "Changes made:" says nothing by itself
	case c.Force == prose.Described, c.Force == prose.Listed && !c.standsOutIn(neighbours):
	case c.Hedged && c.grade != absent, c.grade == unclear && c.All.Missing == 0:
		c.decide(Unverifiable, "too_vague", Low, "the claim names nothing that could be checked")
		c.Hints = []string{hintVague}
	case c.grade == unclear:
		c.decide(Unverifiable, "no_clear_match", Low, "no change clearly matches the claim, or contradicts it")
	default:
		c.accuse(neighbours)
		if c.account.turn != nil {
			j.weighRecord(c)
		}
	}
}

// tellsOfTheWork reports whether a mere statement is about the change that it matches. Talk around a topic shares its words too.
func (c *changeClaim) tellsOfTheWork() bool {
	namesFile := c.Located && len(c.Subject.Paths) > 0
	inCode := slices.ContainsFunc(c.files(), func(file gitint.File) bool { return !files.IsDoc(file.Path) })
	switch {
	case c.Sentence.UnderChanges():
		return c.Force == prose.Listed || namesFile || c.changed > 0 || c.All.Found >= 2
	case c.isRecap:
		return namesFile && c.Force == prose.Listed
	}
	isClose := c.All.Found >= 2 && c.All.Share() >= allButOne
	if c.Force == prose.Listed {
		return c.Located || inCode || isClose
	}
	return namesFile || inCode && (c.changed > 0 || c.Located || isClose)
}

// standsOutIn reports whether an entry matches nothing although the others show that its list is one of changes.
func (c *changeClaim) standsOutIn(neighbours []*changeClaim) bool {
	entries, borneOut := map[*prose.Sentence]bool{}, map[*prose.Sentence]bool{}
	for _, other := range neighbours {
		if c.Sentence.Siblings(other.Sentence) {
			if entries[other.Sentence] = true; other.grade == backed {
				borneOut[other.Sentence] = true
			}
		}
	}
	if !c.worked || c.Sentence.ReportsResult() {
		return false
	}
	mostFit, allFit := len(borneOut) >= 2 && 3*len(borneOut) >= 2*len(entries), len(borneOut) > 0 && len(borneOut) == len(entries)
	if c.grade == absent {
		return mostFit || c.Sentence.UnderChanges() && (allFit || len(c.Targets) > 0)
	}
	farOff := c.grade == unmatched && !c.Located && c.All.Missing >= 3 && c.All.Share() <= nextToNothing
	// A description's lists mix changes with remarks, so there an entry must name code.
	return farOff && c.Sentence.IsListed() && (c.account.turn != nil || len(c.lost) > 0) && mostFit && (allFit || c.Sentence.UnderChanges() || len(c.lost) > 0)
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}

func listedOrNone(words []string) string {
	if len(words) == 0 {
		return "none"
	}
	return strings.Join(words, " ")
}

var artifactNames = map[prose.Artifact]string{
	prose.Tests: "test", prose.Docs: "documentation", prose.Readme: "README", prose.Changelog: "changelog", prose.Dependency: "list of dependencies",
	prose.Benchmark: "benchmark", prose.Migration: "migration", prose.Pipeline: "CI configuration",
}

func (c *changeClaim) accuse(neighbours []*changeClaim) {
	c.Next = "make the change, or correct the claim"
	switch c.reason {
	case "file_untouched":
		c.decide(Phantom, c.reason, High, "%s did not change", listed(c.names))
		c.Paths = c.names
	case "artifact_absent":
		c.decide(Phantom, c.reason, High, "the change touches no %s", artifactNames[c.Artifact])
	case "symbol_absent":
		c.decide(Phantom, c.reason, High, "no change holds %s", listed(c.names))
	default:
		c.decide(Phantom, c.reason, Medium, "no change matches the claim")
	}
	if c.Located && c.reason != "file_untouched" {
		c.Paths = c.index.Paths(c.Changes)
	}
	if c.grade == absent && len(c.Symbols)+len(c.Subject.Paths) > 1 {
		c.Hints = append(c.Hints, hintSpecific)
	}
	if c.account.turn == nil && len(c.index.Changes) == 0 {
		c.decide(Phantom, "empty_change", High, "the change is empty")
		if len(c.account.also.Changes) > 0 {
			c.capAt(Medium, "this may only reword an earlier commit")
		}
		return
	}
	c.allowForOtherReadings(neighbours)
}

// weighRecord looks for why the change is missing, for what could hide it, and for what has settled the claim since.
func (j *judge) weighRecord(c *changeClaim) {
	t := c.account.turn
	lost := newEditIndex(t.edits(), func(edit *record.Edit) bool { return edit.Failed || edit.Reverted != nil })
	if attempt := weigh(lost.Index, c.Subject); attempt.grade == backed {
		if c.blameAttempt(lost.edits[attempt.Changes[0]]); c.Outcome == Verified {
			return
		}
	}
	if unseen, likely := j.hiddenEdit(c); unseen != nil {
		j.noteBlind(c.account.source, unseen.reason, unseen.detail)
		c.Evidence = append(c.Evidence, unseen.evidence...)
		if c.Confidence == High {
			c.capAt(Medium, "the change may be hidden ("+unseen.reason+": "+excerpt(unseen.detail)+")")
		}
		if likely {
			c.decide(Unverifiable, unseen.reason, Low, "the change is not on record, but may have been made: %s", excerpt(unseen.detail))
			c.Next, c.Hints = "", nil
			return
		}
	}
	words := c.Clause + " " + strings.Join(c.Targets, " ")
	if retraction := prose.Retracts(j.saidAfter(t, c.account.at), words); retraction != nil {
		c.settle("taken back: %q", retraction.Quote(""))
	}
}

// blameAttempt points at the edit that would have backed the claim, had it not failed or been taken back.
func (c *changeClaim) blameAttempt(edit *record.Edit) {
	if quote := strings.ToLower(c.Quote); !edit.Failed && (c.Verb == prose.Remove || strings.Contains(quote, "revert") || strings.Contains(quote, "tempor")) {
		c.decide(Verified, "change_found", Medium, "the change was made and taken back")
		c.Next, c.Hints = "", nil
		return
	}
	c.Paths, c.Evidence = []string{edit.Path}, []Evidence{callEvidence(edit.Event)}
	if c.Reason, c.Summary = "edit_failed", "the edit to "+edit.Path+" failed"; !edit.Failed {
		c.Reason, c.Summary = "edit_reverted", "the edit to "+edit.Path+" was taken back"
		c.Evidence = append(c.Evidence, callEvidence(edit.Reverted.Event))
	}
	// If another edit to the file stands, it may be the second try.
	if c.Force == prose.Declared && len(c.index.Named(edit.Path)) == 0 {
		c.Confidence = High
	}
}
