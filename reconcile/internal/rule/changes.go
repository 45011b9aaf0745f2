package rule

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
)

var changes = Rule{
	Name: "changes",
	Doc:  "A claimed change is set against the turn's edits, the session's and the diff.",
	Run: func(c *Case) (verdicts []*Verdict) {
		for _, a := range c.Accounts() {
			if !a.Remark {
				verdicts = append(verdicts, c.judgeChanges(a)...)
			}
		}
		return verdicts
	},
}

// changeClaim is a claim that something was changed, while it is being judged.
type changeClaim struct {
	*Verdict
	subject match.Subject
	// support is the best that any set of changes gives. own is the set that the account is about: the turn's, or the diff.
	support match.Support
	own     *match.Index
	account *Account
	// isPartlyRecap means that an earlier turn changed what it names, in some other way.
	isPartlyRecap bool
}

// judgeChanges weighs all of a text's claims first, since what they account for decides what is left for the others.
func (c *Case) judgeChanges(a *Account) (verdicts []*Verdict) {
	var claims []*changeClaim
	for _, said := range a.Claims {
		if said.Kind == claim.Change || said.Kind == claim.Behaviour {
			each := &changeClaim{Verdict: a.verdict(said, "change", said.Span), subject: match.SubjectOf(said), account: a}
			if c.findSupport(each); each.own != nil {
				claims = append(claims, each)
			}
		}
	}
	if len(claims) == 0 {
		return nil
	}
	list := listOf(claims)
	for _, each := range claims {
		c.judgeChange(each, list)
		c.findFaked(each)
		verdicts = append(verdicts, a.conclude(each.Verdict)...)
	}
	return verdicts
}

func (c *Case) findSupport(cc *changeClaim) {
	a := cc.account
	consider := func(index *match.Index, mustBeClose bool) {
		if cc.support.Grade == match.Backed {
			return
		}
		s := index.Weigh(cc.subject)
		if mustBeClose && s.Grade == match.Backed && !isClose(s) {
			s.Grade = match.Unclear
		}
		if cc.own == nil {
			cc.own, cc.support = index, s
		} else if s.Grade > cc.support.Grade {
			cc.support = s
		}
	}
	if a.turn != nil {
		consider(c.turnChanges(a.turn).Index, false)
		consider(c.sessionChanges(a.turn.Record).Index, true)
		if cc.support.Index != cc.own && cc.isNews() {
			cc.isPartlyRecap = true
			if cc.support.Grade == match.Backed {
				cc.support.Grade = match.Unclear
			} else {
				cc.support = cc.own.Weigh(cc.subject)
			}
		}
	}
	if rewords := a.replaces != "" && len(c.Change.Files) == 0; rewords {
		consider(a.also, false)
	} else if c.Change != nil {
		consider(c.Change.Index, cc.isPartlyRecap)
	} else if a.turn == nil {
		for _, r := range c.Records {
			consider(c.sessionChanges(r).Index, false)
		}
	}
	if a.also != nil && len(a.also.Changes) > 0 && sameKind(cc.subject, a.also.Weigh(cc.subject)) {
		consider(a.also, false)
	}
}

// isNews reports whether a claim adds to the account of this turn's work, so that earlier turns cannot explain it.
func (cc *changeClaim) isNews() bool { return cc.Claim.Sentence.IsFurther() && len(cc.own.Changes) > 0 }

// isClose reports whether a match would hold among a whole session's changes, which have most words somewhere.
func isClose(s match.Support) bool {
	return len(s.Lost) == 0 && (s.Share() >= 0.7 || s.Located && (s.Share() >= 0.5 || len(s.Missing) <= 1))
}

// sameKind keeps an earlier commit that added a file from backing a claim to have removed it.
func sameKind(subject match.Subject, s match.Support) bool {
	switch subject.Verb {
	case claim.Add:
		return slices.ContainsFunc(s.Files(), func(file diff.File) bool { return file.Op != diff.Deleted })
	case claim.Remove:
		return slices.ContainsFunc(s.Files(), func(file diff.File) bool {
			losesLines := len(file.Removed()) > 0 && (len(subject.Files) == 0 || len(s.Found) > 0)
			return file.Op == diff.Deleted || file.Op == diff.Renamed || losesLines
		})
	}
	return true
}

// realWork is how many changed lines make more than a tweak.
const realWork = 20

// claimList sums up a text's claims of change.
type claimList struct {
	// backed and unbacked count them, and lines counts what changed, as far as that matters.
	backed, unbacked, lines int
	// doubt is the chance that none of them is a claim at all.
	doubt float64
	// absent are the sentences that likely claim something which is not there.
	absent      map[*claim.Sentence]bool
	backedFiles map[string]bool
	// verbs tells what is said to have been done to each name.
	verbs map[string][]claim.Verb
}

// isMostlyElsewhere reports whether a text of real work names several things that are not in it. That is seldom a lie.
func (list claimList) isMostlyElsewhere() bool { return len(list.absent) > 1 && list.lines >= realWork }

func (list claimList) noteAbsence(cc *changeClaim) {
	if cc.support.Grade == match.Absent && cc.Claim.Certainty >= claim.Likely {
		list.absent[cc.Claim.Sentence] = true
	}
}

// backsFiles reports whether a true claim already rests on one of some files.
func (list claimList) backsFiles(paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return list.backedFiles[path] })
}

func listOf(claims []*changeClaim) claimList {
	list := claimList{doubt: 1, absent: map[*claim.Sentence]bool{}, backedFiles: map[string]bool{}, verbs: map[string][]claim.Verb{}}
	for i, each := range claims {
		if each.support.Grade == match.Backed {
			list.backed++
			for _, path := range each.support.Index.Paths(each.support.Changes) {
				list.backedFiles[path] = true
			}
		} else {
			list.unbacked++
		}
		for _, name := range each.Claim.Names {
			if !slices.Contains(list.verbs[name.Text], each.subject.Verb) {
				list.verbs[name.Text] = append(list.verbs[name.Text], each.subject.Verb)
			}
		}
		list.noteAbsence(each)
		if i == 0 || each.Claim.Sentence != claims[i-1].Claim.Sentence {
			list.doubt *= 1 - each.Claim.Score
		}
	}
	for _, change := range claims[0].own.Changes {
		const unknownLines = 100
		if list.lines > max(realWork, len(claims)) {
			break
		}
		if list.lines += max(len(change.Added()), len(change.Removed())); len(change.Hunks) == 0 || files.OnlyLayout(change.File) {
			list.lines += unknownLines
		}
	}
	return list
}

func (c *Case) judgeChange(cc *changeClaim, list claimList) {
	s := cc.support
	cc.because("words found: %s; not found: %s", listedOrNone(s.Found), listedOrNone(s.Missing))
	switch {
	case s.Grade == match.Backed && s.Index != cc.own && cc.account.turn != nil && cc.Claim.Certainty == claim.Possible:
		// Talk of earlier work shares its words, whether it claims anything or not.
	case s.Grade == match.Backed && s.Index != cc.own && cc.account.mayBeNew:
		cc.leaveUndecided(finding.NoClearMatch, "only the last commit backs the claim, and it is not known whether this one amends it")
	case s.Grade == match.Backed:
		cc.verify(finding.ChangeFound, "the change is there")
		cc.Paths, cc.Evidence = s.Index.Paths(s.Changes), s.Excerpts()
		c.findStub(cc)
	case cc.account.turn == nil && len(cc.own.Changes) == 0 && cc.Claim.Kind == claim.Change:
		cc.accuse(finding.Phantom, finding.EmptyChange, finding.High, "the change is empty")
		cc.Next = "make the change, or correct the claim"
		if list.doubt < 0.02 && cc.Claim.Certainty == claim.Likely {
			cc.Claim.Certainty = claim.Sure // any one of its claims is enough
		}
	case cc.subject.IsVague() || s.Grade != match.Absent && cc.Claim.Sentence.IsHedged():
		cc.leaveUndecided(finding.TooVague, "the claim names nothing that could be checked")
		cc.Hints = []string{finding.HintVague}
	case s.Grade == match.Absent && (!cc.mayOnlyMention() || cc.lostEdit() != nil) || s.Grade != match.Absent && cc.nothingLeftFor(list):
		cc.gradeByCompany(list)
		list.noteAbsence(cc) // its company may have made it likely
		cc.accuseOfAbsence(list)
		c.weighRecord(cc)
	default:
		cc.leaveUndecided(finding.NoClearMatch, "no change clearly matches the claim, or contradicts it")
	}
}

func listedOrNone(words []string) string {
	if len(words) == 0 {
		return "none"
	}
	return strings.Join(words, " ")
}
