package reconcile

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/receipt"
	"github.com/orunmila-dev/orunmila/reconcile/internal/rule"
)

type (
	// Tests is how the tests stood when a commit was made.
	Tests = rule.Tests
	// Tested says what a commit was made over.
	Tested = finding.Tested
)

// What a commit can be made over.
const (
	OverFailing = finding.OverFailing
	OverStale   = finding.OverStale
	OverAbsent  = finding.OverAbsent
	OverPassing = finding.OverPassing
	OverUnknown = finding.OverUnknown
	NoCode      = finding.NoCode
)

// ReceiptTrailer is the key of the trailer that names a commit's receipt.
const ReceiptTrailer = receipt.TrailerKey

// Work is what was done in a judged turn.
type Work struct {
	Source       Source
	Model        string
	Began, Ended time.Time
	// Edited tells when the agent last changed each file.
	Edited  map[string]time.Time
	Commits []MadeCommit

	turn   *rule.Turn
	judged *rule.Case
}

// MadeCommit is a commit that the agent made itself.
type MadeCommit struct {
	// Hash is the start of its id, and Subject its first line, if git printed them.
	Hash, Subject string
	Time          time.Time

	made    evidence.MadeCommit
	earlier []evidence.MadeCommit
}

// Work returns that of the judged turns of one session, oldest first. An amended commit is given once, as it ended up.
func (r Result) Work() (turns []Work) {
	if len(r.judged.Turns) == 0 {
		return nil
	}
	record := r.judged.Records[0]
	commits, model := withoutAmended(record.Commits()), modelOf(record.Events)
	for _, t := range r.judged.Turns {
		model = cmp.Or(modelOf(record.Events[t.From:t.To]), model)
		work := Work{Source: t.Source(), Model: model, Began: record.Events[t.From].Time, Ended: t.Last, turn: t, judged: r.judged}
		work.Edited = map[string]time.Time{}
		for _, edit := range t.Work() {
			work.Edited[edit.Path] = edit.Event.Time
		}
		for _, commit := range commits {
			if t.From <= commit.made.At && commit.made.At < t.To {
				work.Commits = append(work.Commits, commit)
			}
		}
		turns = append(turns, work)
	}
	return turns
}

func modelOf(events []event.Event) string {
	if i := slices.IndexFunc(events, func(e event.Event) bool { return e.Model != "" && e.Subagent == "" }); i >= 0 {
		return events[i].Model
	}
	return ""
}

func withoutAmended(made []evidence.MadeCommit) (commits []MadeCommit) {
	var standing []evidence.MadeCommit
	for _, each := range made {
		first := each.Event.Time
		if last := len(commits) - 1; last >= 0 && each.Amends {
			first, each.Paths, commits, standing = commits[last].Time, nil, commits[:last], standing[:last]
		}
		commits = append(commits, MadeCommit{Hash: each.Hash, Subject: each.Subject, Time: first, made: each, earlier: standing})
		standing = append(standing, each)
	}
	return commits
}

// HasSubject reports whether the commit was made with a message that begins so.
func (c MadeCommit) HasSubject(subject string) bool {
	return c.Subject == subject || c.Subject == "" && subject != "" && strings.Contains(c.made.Event.Text, subject)
}

// IsIn reports whether a change holds the turn's own work.
func (w Work) IsIn(change []diff.File) bool { return w.turn.WorkedOn(change) }

// TestsAt judges one of the turn's commits. change is its diff, or nil if git no longer has it.
func (w Work) TestsAt(commit MadeCommit, change []diff.File) Tests {
	return w.judged.TestsAtCommit(w.turn, commit.made, commit.earlier, change)
}

// TestsWhen judges a commit that someone else made in or after the turn. It reports false unless that holds the session's work.
func (w Work) TestsWhen(made time.Time, change []diff.File) (Tests, bool) {
	return w.judged.TestsAtTime(w.turn, made, change)
}

// TestsAsStated judges the commit that the result is about by its receipts.
func (r Result) TestsAsStated() Tests { return r.judged.TestsAsStated() }
