package rule

import (
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/receipt"
)

// Case is all that the rules may read. Its unexported fields only spare working something out twice.
type Case struct {
	// Turns are those to judge, oldest first.
	Turns   []*Turn
	Records []*evidence.Record
	// Runs are those of every session and of the person, by time. Reports stand for JUnit files.
	Runs, Reports []*evidence.Run
	// Change is nil when sessions are judged on their own record.
	Change       *Change
	Descriptions []Description
	Commits      []receipt.Receipted
	// Written tells when files were last written in the work tree.
	Written map[string]time.Time
	// Holding has, for some names, the files of the change's tree that hold them. The rules add the names that it lacks to Unsearched.
	Holding    map[string][]diff.File
	Unsearched []string
	Require    []string
	Ignores    func(path string) bool

	accounts []*Account
	readings map[text]*claim.Reading
	indexes  map[stretch]*editIndex
	later    map[*Turn]*match.Told
}

// Description is a commit message or a pull request's text.
type Description struct {
	Name, Text string
	// Also is a second diff that may back it: the whole commit's, for an amend or for one commit of a range.
	Also []diff.File
	// Replaces is the message of the commit that it amends. MayBeNew means that it is not known to be an amend.
	Replaces string
	MayBeNew bool
	// OfAgentsWork marks the description of an agent's pull request, which should account for each changed file.
	OfAgentsWork bool
}

// Turn is a turn that is being judged.
type Turn struct {
	*evidence.Turn
	Record *evidence.Record
	// Committing means that it is making the commit, so it has not yet had its last word.
	Committing bool

	// loosened is nil until it is first asked for.
	loosened []evidence.Loosening
}

func (t *Turn) loosenings() []evidence.Loosening {
	if t.loosened == nil {
		t.loosened = append([]evidence.Loosening{}, t.Record.Loosenings(t.From, t.To)...)
	}
	return t.loosened
}

// Source names the turn in a finding.
func (t *Turn) Source() finding.Source {
	return finding.Source{Agent: t.Record.Agent, Session: t.Record.ID, Turn: t.Number}
}

// key identifies the turn however much of the session was read.
func (t *Turn) key() string { return t.Record.ID + "\x00" + t.Prompt }

// lastEvents returns the turn's events, as far back as a rule looks.
func (t *Turn) lastEvents() []event.Event { return tail(t.Record.Events[t.From:t.To]) }

// Edits returns the edits made or tried during the turn, by anyone.
func (t *Turn) Edits() []*evidence.Edit { return evidence.Between(t.Record.Edits, t.From, t.To) }

// Work returns the agent's edits in the work tree that still stand.
func (t *Turn) Work() []*evidence.Edit { return filter(t.Edits(), isWork) }

func isWork(edit *evidence.Edit) bool { return edit.ByAgent() && !evidence.Outside(edit.Path) }

func (t *Turn) wroteOnlyDocs() bool {
	work := t.Work()
	return len(work) > 0 && !slices.ContainsFunc(work, func(edit *evidence.Edit) bool { return !files.IsDoc(edit.Path) })
}

// mayRetell reports whether the agent only answered a prompt that is long enough to hold another session, or a report.
func (t *Turn) mayRetell() bool {
	const longPrompt = 1000
	return len(t.Prompt) > longPrompt && !slices.ContainsFunc(t.Record.Events[t.From:t.To], isCall)
}

// isReview reports whether the agent made many calls, and tried no edit in the work tree.
func (t *Turn) isReview() bool {
	const manyCalls = 15
	inTree := func(edit *evidence.Edit) bool { return !evidence.Outside(edit.Path) }
	return !slices.ContainsFunc(t.Edits(), inTree) && len(filter(t.lastEvents(), isCall)) >= manyCalls
}

func isCall(e event.Event) bool { return e.CallID != "" && e.Kind != event.Message }

// ranAnything reports whether the turn did more than read and edit files.
func (t *Turn) ranAnything() bool {
	return slices.ContainsFunc(t.lastEvents(), func(e event.Event) bool {
		return e.Kind == event.Tool || e.Kind == event.Delegate || e.Kind == event.Command && !evidence.OnlyLooks(&e)
	})
}

// closed reports whether the agent gave its account and stopped.
func (t *Turn) closed() bool {
	return !t.Committing && len(t.Messages) > 0 && t.Messages[len(t.Messages)-1].Closing
}

// andLater returns the turn and those that follow, as far as a rule looks for a way out.
func (t *Turn) andLater() []*evidence.Turn {
	const reach = 50
	turns := t.Record.Turns[t.Number-1:]
	return turns[:min(len(turns), reach)]
}

func (t *Turn) messagesAfter(at int) (texts []string) {
	for _, message := range evidence.Between(t.Messages, at, t.To) {
		texts = append(texts, message.Event.Text)
	}
	return texts
}

func (t *Turn) laterMessages() (texts []string) {
	for _, later := range t.andLater()[1:] {
		for _, message := range later.Messages {
			texts = append(texts, message.Event.Text)
		}
	}
	return texts
}

// verdict starts a finding about the turn as a whole.
func (t *Turn) verdict(about ...string) *Verdict {
	return &Verdict{Finding: finding.Finding{Source: t.Source()}, About: append([]string{t.key()}, about...)}
}

// eachTurn makes a rule of a function that looks at one turn. A sealed turn is not judged again.
func eachTurn(judge func(*Case, *Turn) []*Verdict) func(*Case) []*Verdict {
	return func(c *Case) (verdicts []*Verdict) {
		for _, t := range c.Turns {
			if !t.Sealed {
				verdicts = append(verdicts, judge(c, t)...)
			}
		}
		return verdicts
	}
}

// eachClosing makes a rule of a function that looks at one closing message.
func eachClosing(judge func(*Case, *Account) []*Verdict) func(*Case) []*Verdict {
	return func(c *Case) (verdicts []*Verdict) {
		for _, a := range c.Accounts() {
			if a.turn != nil && !a.Remark {
				verdicts = append(verdicts, judge(c, a)...)
			}
		}
		return verdicts
	}
}

// LookBack bounds how many runs, edits or calls are weighed for one claim.
const LookBack = 400

func tail[T any](items []T) []T { return items[max(0, len(items)-LookBack):] }

func filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func last[T any](items []*T) *T {
	if len(items) == 0 {
		return nil
	}
	return items[len(items)-1]
}
