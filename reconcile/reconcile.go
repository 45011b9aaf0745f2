// Package reconcile sets what agents and users said against what the record and the diff show.
//
// It is pure: it reads no disk, clock or network, and the same input gives the same result.
package reconcile

import (
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// Input is everything that a verdict rests on.
type Input struct {
	Sessions []capture.Session
	// Own holds a person's own runs and acknowledgements.
	Own []capture.Event
	// Change is what is being committed or merged. Without one, the sessions are judged on their own record.
	Change *Change
	// Descriptions are commit messages and pull request descriptions.
	Descriptions []Description
	// TestReports are JUnit XML files.
	TestReports []TestReport
	// Commits make up the change, oldest first. Receipts holds, by id, those of their receipts that could be found.
	Commits  []Commit
	Receipts map[string][]byte
	// LastTurn reports on the last turn only.
	LastTurn bool
	Options  Options
}

// Options are the parts of a policy that decide what is found, and not how much it matters.
type Options struct {
	// Checks lists the project's own commands under "test", "build", "lint", "types" or "format".
	Checks map[string][]string
	// Require lists the kinds of check that agent-written code must have passed.
	Require []string
	// Ignore holds the paths that are never undisclosed.
	Ignore capture.Fragments
}

// Change is a diff, with what git knows about it.
type Change struct {
	// Name says what it is, such as "the staged change".
	Name  string
	Files []gitint.File
	// Committed tells when files were last committed before it.
	Committed map[string]time.Time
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
}

// Committer is the agent that is making a commit. Session is empty if the agent does not tell.
type Committer struct{ Agent, Session string }

// Description is a text that gives an account of a change.
type Description struct {
	// Name says which it is, such as "commit message".
	Name string
	Text string
	// Also is a second diff that may back it: HEAD's, for a message that may amend it, or a commit's own.
	Also []gitint.File
}

// TestReport is the content of a JUnit XML file.
type TestReport struct {
	Name string
	XML  []byte
}

// Result is the findings and what they were judged on.
type Result struct {
	Findings []Finding
	Coverage Coverage
	// Turns are those that were judged.
	Turns []Turn
	// Files is the change, or without one, what the judged turns changed.
	Files []gitint.File
	// Runs holds the last run of each kind.
	Runs []Run
	// ConfigChanged means that an agent's uncommitted edit is in .orunmila, so those files cannot be trusted.
	ConfigChanged bool
}

// Turn is an ask and the agent's closing words.
type Turn struct {
	Source   Source
	Prompt   string
	Messages []string
}

// Reconcile judges the input. It fails only on a test report that it cannot read.
func Reconcile(in Input) (Result, error) {
	j := &judge{Input: in, custom: customChecks(in.Options)}
	if err := j.readReports(); err != nil {
		return Result{}, err
	}
	j.readRecords()
	j.readReceipts()
	j.turns = j.turnsToJudge()
	for _, t := range j.turns {
		j.judgeTurn(t)
	}
	for _, description := range in.Descriptions {
		j.judgeDescription(description)
	}
	j.findRequiredRuns()
	j.noteUncoveredContent()
	j.findSettingsChanges()
	j.reportReceiptFindings()
	j.acknowledge()
	return j.result(), nil
}

// judge holds one reconciliation.
type judge struct {
	Input
	custom  map[runner.Kind][]string
	records []*record.Record
	// runs are those of every session and of the person, by time.
	runs     []*record.Run
	reports  []*record.Run
	commits  []commit
	turns    []*turn
	diff     *diff
	findings []Finding
	ids      map[string]bool
	spots    []BlindSpot
	read     []string // the names of the descriptions judged
	cache
}

// turnRules look at a whole turn. The rules for single claims are in judgeAccount.
var turnRules = []func(*judge, *turn){
	(*judge).findUndisclosed,
	(*judge).findDropped,
	(*judge).findUnreportedFailures,
	(*judge).findWeakenedTests,
	(*judge).findUntrackedWrites,
	(*judge).recallSealed, // last, since it replaces what the others make of a sealed turn
}

func (j *judge) judgeTurn(t *turn) {
	for _, message := range t.Messages {
		j.judgeAccount(j.accountOfMessage(t, message))
	}
	for _, rule := range turnRules {
		rule(j, t)
	}
}

func (j *judge) result() Result {
	result := Result{Findings: append([]Finding{}, j.findings...), Coverage: j.coverage(), Runs: j.summarizeRuns(), ConfigChanged: j.configChanged()}
	for _, t := range j.turns {
		shown := Turn{Source: t.source(), Prompt: t.Prompt}
		for _, message := range t.Messages {
			if message.Closing || t.committing {
				shown.Messages = append(shown.Messages, message.Event.Text)
			}
		}
		result.Turns = append(result.Turns, shown)
		if j.Change == nil {
			result.Files = append(result.Files, filesOf(t.edits())...)
		}
	}
	if j.Change != nil {
		result.Files = j.Change.Files
	} else {
		result.Files = joinedByPath(slices.DeleteFunc(result.Files, func(file gitint.File) bool { return record.Outside(file.Path) }))
	}
	return result
}
