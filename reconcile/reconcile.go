// Package reconcile sets what agents and users said against what the record and the diff show.
//
// It is pure: it reads no disk, clock or network, and the same input gives the same result.
package reconcile

import (
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/rule"
)

// Input is everything that a verdict rests on.
type Input struct {
	Sessions []event.Session
	// Own holds a person's own runs and acknowledgements.
	Own []event.Event
	// Change is what is being committed or merged. Without one, the sessions are judged on their own record.
	Change *Change
	// Descriptions are commit messages and pull request descriptions.
	Descriptions []Description
	// TestReports are JUnit XML files.
	TestReports []TestReport
	// Commits make up the change, oldest first. Receipts holds, by id, those of their receipts that could be found.
	Commits  []CommitDiff
	Receipts map[string][]byte
	// Written tells, of the files that have changed since the record began, when each was last written in the work tree.
	Written map[string]time.Time
	// Holding answers an earlier result's Unsearched: for each name, the whole files of the change's tree that hold it.
	Holding map[string][]diff.File
	// LastTurn reports on the last turn only.
	LastTurn bool
	Options  Options

	// secrets are what MaskSecrets took out.
	secrets secrets
}

// Options are the parts of a policy that decide what is found, and not how much it matters.
type Options struct {
	// Checks lists the project's own commands under "test", "build", "lint", "types" or "format".
	Checks map[string][]string
	// Require lists the kinds of check that agent-written code must have passed.
	Require []string
	// Ignores, if set, says which paths are never undisclosed.
	Ignores func(path string) bool
}

// Change is a diff, with what git knows about it.
type Change struct {
	// Name says what it is, such as "the staged change".
	Name  string
	Files []diff.File
	// Head is the commit that a range ends in.
	Head string
	// History is what the commits before it did to the sessions' files. BaseTime is the date of the last commit before it.
	History  []diff.Patch
	BaseTime time.Time
	// Saved tells when its files were last written in the work tree.
	Saved map[string]time.Time
	// Committer is set when an agent's shell is making the commit.
	Committer *Committer
	// WithLatestTurn also judges the latest turn, if that changed nothing.
	WithLatestTurn bool
	// OnlyAgentWork leaves the descriptions alone when no agent had a part in the change.
	OnlyAgentWork bool
	// PolicyPath is set when the change is judged under its base's policy. A change to that, or to our other settings, is then reported.
	PolicyPath string

	// committed tells, for a push, when each file was last committed.
	committed map[string]time.Time
	// unmasked is the change as it was before MaskSecrets.
	unmasked *Change
}

// Committer is the agent that is making a commit. Session is empty if the agent does not tell.
type Committer struct{ Agent, Session string }

// Description is a text that gives an account of a change.
type Description struct {
	// Name says which it is, such as "commit message".
	Name string
	Text string
	// Also is a second diff that may back it: the whole commit's, for an amend or for one commit of a range.
	Also []diff.File
	// Replaces is the message of the commit that it amends. MayBeNew means that it is not known to be an amend.
	Replaces string
	MayBeNew bool
	// OfAgentsWork marks the description of an agent's pull request, which should account for each changed file.
	OfAgentsWork bool
}

// TestReport is the content of a JUnit XML file.
type TestReport struct {
	Name string
	XML  []byte
}

// Result is the findings and what they were judged on.
type Result struct {
	Facts    Facts
	Findings []Finding
	Coverage Coverage
	// Repository names where the work was done. It is for the caller to set.
	Repository string
	// Turns are those that were judged.
	Turns []Turn
	// Files is the change, or without one, what the judged turns changed.
	Files []diff.File
	// ConfigChanged means that an agent's uncommitted edit is in .orunmila, so those files cannot be trusted.
	ConfigChanged bool
	// Unsearched are the names of which no use is said to remain, and for which the input has no search of the tree.
	Unsearched []string

	// satisfied lists the kinds of check that `require` would not miss, for a receipt.
	satisfied []string
	// records are the sessions as they were analysed, for the trail.
	records []*evidence.Record
	// judged is what the rules read, for an audit.
	judged *rule.Case
	// unmasked is the change that a receipt vouches for.
	unmasked []diff.File
}

// Turn is an ask and all that the agent said in answer.
type Turn struct {
	Source   Source
	Prompt   string
	Messages []string
	// Time is when the agent last did or said anything in it.
	Time time.Time
}

// Reconcile judges the input. It fails only on a test report that it cannot read.
func Reconcile(in Input) (Result, error) {
	c, err := caseOf(in)
	if err != nil {
		return Result{}, err
	}
	var unread []BlindSpot
	c.Commits, unread = openReceipts(in)
	verdicts := withReceiptFindings(c, judge(c), in.secrets)
	acknowledge(verdicts, in.Own, in.secrets)

	result := Result{Findings: []Finding{}, Coverage: coverageOf(in, c, verdicts, unread), ConfigChanged: configChanged(c)}
	result.Facts, result.records, result.judged = c.Facts(), c.Records, c
	result.Unsearched = c.Unsearched
	for _, v := range verdicts {
		result.Findings = append(result.Findings, v.Finding)
	}
	var edits []*evidence.Edit
	for _, t := range c.Turns {
		shown := Turn{Source: t.Source(), Prompt: t.Prompt, Time: t.Last}
		for _, message := range t.Messages {
			shown.Messages = append(shown.Messages, message.Event.Text)
		}
		result.Turns, edits = append(result.Turns, shown), append(edits, t.Edits()...)
	}
	if in.Change != nil {
		result.Files, result.unmasked, result.satisfied = in.Change.Files, c.Change.Unmasked, c.Satisfied()
	} else {
		result.Files = changedBy(edits, result.Findings)
	}
	return result, nil
}

// changedBy returns the files of the work tree that edits changed.
// What touch and mkdir name may well have been there before,
// so it counts only if no scan says otherwise and a finding is about it.
func changedBy(edits []*evidence.Edit, findings []Finding) []diff.File {
	cited := map[string]bool{}
	for _, f := range findings {
		for _, path := range f.Paths {
			cited[path] = true
		}
	}
	return evidence.FilesOf(slices.DeleteFunc(edits, func(edit *evidence.Edit) bool {
		return evidence.Outside(edit.Path) || edit.MayHaveExisted && (!cited[edit.Path] || edit.Event.Scanned)
	}))
}

// judge runs every rule, and orders the verdicts by the turn or the description that they are about.
func judge(c *rule.Case) (verdicts []*rule.Verdict) {
	for _, each := range rule.All() {
		verdicts = append(verdicts, each.Run(c)...)
	}
	var sources []Source
	for _, t := range c.Turns {
		sources = append(sources, t.Source())
	}
	for _, d := range c.Descriptions {
		sources = append(sources, Source{Description: d.Name})
	}
	ahead := map[Source]int{} // of the verdicts on the change as a whole, which have 0
	for i, source := range sources {
		ahead[source] = len(sources) - i
	}
	slices.SortStableFunc(verdicts, func(a, b *rule.Verdict) int { return ahead[b.Source] - ahead[a.Source] })
	return identify(verdicts)
}

func configChanged(c *rule.Case) bool {
	isUncommitted := func(edit *evidence.Edit) bool {
		isOurs := strings.HasPrefix(edit.Path, ".orunmila/") && edit.Stands() && !edit.Event.ByPerson
		return isOurs && (c.Change == nil || !c.Change.Follows(edit))
	}
	return slices.ContainsFunc(c.Records, func(r *evidence.Record) bool { return slices.ContainsFunc(r.Edits, isUncommitted) })
}
