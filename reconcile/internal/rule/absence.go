package rule

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// When a change that is not there may be held against its claim, and how surely.

// nothingLeftFor reports whether no change is left that a claim could describe in other words.
func (cc *changeClaim) nothingLeftFor(list claimList) bool {
	s := cc.support
	switch {
	case cc.Claim.Kind != claim.Change || s.Unreadable || cc.Claim.Sentence.IsLeadIn():
		return false
	case cc.comparesWithFileSeen():
		return false
	case s.Located && len(cc.subject.Files) > 0 && len(s.Lost) == 0 && !list.backsFiles(s.Index.Paths(s.Changes)):
		return false // its file changed, and no other claim says how
	case list.backed == 0 && list.lines <= list.unbacked && s.Grade == match.Unmatched && len(s.Found) == 0 && !s.Located:
		// There are no more changed lines than claims, and none has its words.
		return list.lines == 0 || cc.account.turn != nil && len(cc.untraced()) > 0
	}
	if cc.account.turn != nil && len(s.Lost) >= 2 && len(s.Present) == 0 && s.Share() <= 0.25 {
		return true // one name may be that of the function around the change, but not all
	}
	// Whatever is added has a name in the code, or at least in the work that led to it.
	return cc.subject.Verb == claim.Add && cc.account.turn != nil && s.LacksThing() && s.Share() <= 0.4 && len(cc.untraced()) >= 3
}

// comparesWithFileSeen reports whether a claim tells of a change by way of a file that the turn only looked at.
func (cc *changeClaim) comparesWithFileSeen() bool {
	t := cc.account.turn
	wasSeen := func(name claim.Name) bool {
		return name.IsPath && slices.ContainsFunc(t.lastEvents(), func(e event.Event) bool {
			return (e.Kind == event.Read || e.Kind == event.Command) && strings.Contains(e.Target+" "+e.Text, name.Text)
		})
	}
	return t != nil && len(cc.subject.Files) == 0 && len(cc.own.Changes) > 0 && slices.ContainsFunc(cc.Claim.Names, wasSeen)
}

// untraced returns the missing words that appear nowhere in the turn before the claim either: not in its prompt, and in no remark.
func (cc *changeClaim) untraced() []string {
	missing := cc.support.Missing
	if t := cc.account.turn; t != nil {
		for at := cc.account.at - 1; at >= max(t.From, cc.account.at-LookBack) && len(missing) > 0; at-- {
			if e := &t.Record.Events[at]; e.Kind == event.Prompt || e.Kind == event.Message {
				seen := terms.Set{}.Add(e.Text)
				missing = filter(missing, func(word string) bool { return !seen[word] })
			}
		}
	}
	return missing
}

// gradeByCompany is surer of a claim that stands among true ones, since that text is a report and no plan.
func (cc *changeClaim) gradeByCompany(list claimList) {
	const likely, sure = 0.5, 0.85
	switch said := cc.Claim; {
	case list.backed == 0 || said.Kind != claim.Change || cc.support.Grade != match.Absent:
	case said.Score >= sure:
		said.Certainty = claim.Sure
	case said.Score >= likely && (said.Sentence.Listed || said.Sentence.IsFurther()):
		said.Certainty = max(said.Certainty, claim.Likely)
	}
}

// mayOnlyMention reports whether an absent name need not be what the sentence says changed, and the rest of it fits a change.
func (cc *changeClaim) mayOnlyMention() bool {
	s := cc.support
	wordsFit := s.Share() >= 0.5 && len(s.Found) >= 2
	// The changed code may read or write a data file when it runs.
	isData := func(name string) bool {
		return files.Language(name) == "" && !files.IsDoc(name) && !strings.Contains(name, "/")
	}
	switch {
	case cc.Claim.Kind == claim.Behaviour:
		return cc.target() < match.PlainTarget || !cc.Claim.Sentence.Listed && wordsFit
	case s.Reason == finding.ArtifactAbsent:
		return cc.subject.Verb == claim.Repair || cc.subject.Verb != claim.Add && wordsFit
	case cc.subject.Verb == claim.Repair && cc.account.turn == nil && !cc.Claim.Sentence.Listed:
		return true // a description's prose says where a fault showed
	case s.Reason == finding.FileUntouched && (s.Located || wordsFit) && len(cc.subject.Doubtful) > 0:
		return true
	case s.Reason == finding.FileUntouched && len(s.Found) >= 2 && cc.subject.Whole == "" && slices.ContainsFunc(s.Names, isData):
		return true
	}
	return s.Reason == finding.FileUntouched && cc.target() < match.SureTarget && (wordsFit || s.Located)
}

// target returns the reader's best score for what is absent being what the sentence says changed.
func (cc *changeClaim) target() (score float64) {
	if slices.Contains(cc.support.Names, cc.subject.Whole) {
		return 1
	}
	for _, name := range cc.Claim.Names {
		if slices.Contains(cc.support.Names, name.Text) {
			score = max(score, name.Target)
		}
	}
	return score
}

var artifactNames = map[claim.Artifact]string{
	claim.Tests: "test", claim.Docs: "documentation", claim.Readme: "README", claim.Changelog: "changelog",
	claim.Dependency: "list of dependencies", claim.Benchmark: "benchmark", claim.Migration: "migration", claim.Pipeline: "CI configuration",
}

func (cc *changeClaim) accuseOfAbsence(list claimList) {
	s := cc.support
	cc.Next = "make the change, or correct the claim"
	switch s.Reason {
	case finding.FileUntouched:
		cc.accuse(finding.Phantom, s.Reason, finding.High, "%s did not change", finding.Listed(s.Names))
		cc.Paths = s.Names
	case finding.ArtifactAbsent:
		cc.accuse(finding.Phantom, s.Reason, finding.High, "the change touches no %s", artifactNames[cc.subject.Artifact])
	case finding.SymbolAbsent:
		cc.accuse(finding.Phantom, s.Reason, finding.High, "no change holds %s", finding.Listed(s.Names))
	default:
		cc.accuse(finding.Phantom, finding.NoMatchingChange, finding.Medium, "no change is left that the claim could describe")
	}
	if s.Located && s.Reason != finding.FileUntouched {
		cc.Paths = s.Index.Paths(s.Changes)
	}
	if s.Grade == match.Absent && len(cc.Claim.Names) > 1 {
		cc.Hints = append(cc.Hints, finding.HintSpecific)
	}
	cc.allowForOtherReadings(list)
}

// allowForOtherReadings lowers an accusation wherever the sentence could honestly mean something else.
func (cc *changeClaim) allowForOtherReadings(list claimList) {
	s := cc.support
	switch {
	case cc.Claim.Kind == claim.Behaviour:
		cc.capAt(finding.Medium, "the sentence may describe the code, and not a change to it")
	case s.Reason != finding.ArtifactAbsent && cc.target() < match.SureTarget:
		cc.capAt(finding.Medium, "the name may only be mentioned")
	case s.Reason == finding.FileUntouched && len(cc.subject.Doubtful) > 0:
		cc.capAt(finding.Medium, "the name may be an entry in a list, or part of an explanation")
	case cc.account.turn != nil && cc.account.turn.wroteOnlyDocs() && !slices.ContainsFunc(s.Names, files.IsDoc):
		cc.capAt(finding.Medium, "the turn changed only documents, so this may be what one of them says")
	case cc.account.turn != nil && list.isMostlyElsewhere():
		cc.capAt(finding.Medium, "the turn changed much, and several names are not in it, so they may be a list of something else")
	case cc.isUnderChangedFile():
		cc.capAt(finding.Medium, "it stands under the name of a file that did change, and may tell what that file lists")
	case cc.account.turn != nil && cc.account.turn.isReview():
		cc.capAt(finding.Medium, "the turn looked at much and tried to change nothing, so it may tell of what it found")
	case cc.isPartlyRecap:
		cc.capAt(finding.Medium, "it may tell of an earlier turn")
	case cc.subject.Verb == claim.Repair && len(cc.own.Changes) > 0:
		cc.capAt(finding.Medium, "a fault can be mended elsewhere than where it shows")
	case cc.account.turn == nil && cc.mayTellOfOtherCommits(list):
		cc.capAt(finding.Medium, "the text may tell of other commits, or of a step that was later undone")
	}
}

func (cc *changeClaim) isUnderChangedFile() bool {
	above := cc.Claim.Sentence.Above
	hasChanged := func(name claim.Name) bool {
		return name.IsPath && files.Named(name.Text) && len(cc.own.Named(name.Text)) > 0
	}
	mayBeEntry := cc.subject.Verb == claim.Alter || cc.subject.Whole != ""
	return cc.Reason == finding.FileUntouched && mayBeEntry && above != nil && slices.ContainsFunc(above.Names, hasChanged)
}

// mayTellOfOtherCommits recognises release notes, and a squashed commit's list of the commits in it.
func (cc *changeClaim) mayTellOfOtherCommits(list claimList) bool {
	s := cc.support
	isDoc := func(file diff.File) bool { return files.IsDoc(file.Path) }
	isSource := func(file diff.File) bool { return files.Language(file.Path) != "" }
	if s.Share() >= 0.6 && len(s.Found) >= 2 && len(filter(s.Files(), isDoc)) == len(s.Changes) && len(s.Index.Filter(isSource)) <= 1 {
		return true // a release may set the version in one source file
	}
	takesAway := func(verb claim.Verb) bool { return verb == claim.Remove || verb == claim.Rename }
	own := cc.subject.Verb
	undoes := func(other claim.Verb) bool { return other != own && (takesAway(other) || takesAway(own)) }
	return cc.account.squashed && takesAway(own) || slices.ContainsFunc(s.Names, func(name string) bool {
		return slices.ContainsFunc(list.verbs[name], undoes)
	})
}
