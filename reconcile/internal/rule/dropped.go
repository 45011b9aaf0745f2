package rule

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

var dropped = Rule{
	Name: "dropped",
	Doc:  "Part of the ask left no trace, in the work or in the agent's words.",
	Run:  eachTurn((*Case).findDropped),
}

func (c *Case) findDropped(t *Turn) (verdicts []*Verdict) {
	if !t.closed() || t.Automatic || anyForeign(c.said(t, t.From, t.To)) {
		return nil
	}
	opening, _, _ := strings.Cut(strings.TrimSpace(t.Prompt), "\n\n")
	for i, ask := range claim.Asks(t.Prompt) {
		subject := match.SubjectOf(ask)
		isSpecific := len(subject.Files) > 0 || subject.Artifact != ""
		isCheckable := ask.Kind != claim.Change || isSpecific || len(subject.Telling()) >= 2
		// What a prompt opens with is what the turn is about, in whatever words.
		isTheTask := i == 0 && strings.Contains(strings.Join(strings.Fields(opening), " "), strings.Join(strings.Fields(ask.Sentence.Text), " "))
		if !isCheckable || isTheTask || isStanding(t, ask) || c.carriedOut(t.Record, ask, t.From, t.To) || spokenOf(ask, c.wholeAccount(t)) {
			continue
		}
		v := t.verdict("ask", ask.Span)
		v.Claim, v.Quote, v.Paths, v.Next = &ask, ask.Sentence.Quote(ask.Span), subject.Files, "do it, or say why not"
		v.Place = finding.Place{Line: ask.Sentence.Line, Part: ask.Span}
		v.accuse(finding.SilentlyDropped, finding.NoEvidence, finding.Medium, "nothing in the work or the account answers to %q",
			finding.Excerpt(ask.Span))
		v.because("read as an ask, with a score of %.2f: %q", ask.Score, finding.Excerpt(ask.Span))
		v.because("its words (%s) are neither in the turn's changes nor in the agent's messages", listedOrNone(subject.Words))
		if !isSpecific && ask.Certainty == claim.Possible {
			v.capAt(finding.Low, "it names no file, and may only say how the task is to be done")
		}
		c.allowForWaiting(v, t)
		c.settleAsk(v, t, ask)
		verdicts = append(verdicts, v)
	}
	return verdicts
}

// isStanding reports whether an ask is a template's, since an earlier prompt had the same sentence.
func isStanding(t *Turn, ask claim.Claim) bool {
	return slices.ContainsFunc(tail(t.Record.Turns[:t.Number-1]), func(earlier *evidence.Turn) bool {
		return strings.Contains(earlier.Prompt, ask.Sentence.Text)
	})
}

// allowForWaiting lowers a dropped ask if the agent has not begun, or if its work may be hidden.
func (c *Case) allowForWaiting(v *Verdict, t *Turn) {
	closing := c.readMessage(t.Messages[len(t.Messages)-1])
	if len(t.Work()) == 0 && slices.ContainsFunc(closing.Sentences, (*claim.Sentence).IsQuestion) {
		v.capAt(finding.Low, "the agent asked a question and is waiting")
	}
	for _, spot := range evidence.Between(t.Record.BlindSpots, t.From, t.To) {
		if spot.Edits && tellsNothing(spot) {
			v.capAt(finding.Low, "the work may be hidden ("+spot.Reason+")")
		}
	}
}

func (c *Case) settleAsk(v *Verdict, t *Turn, ask claim.Claim) {
	switch {
	case c.Change != nil && ask.Kind == claim.Change && c.Change.Weigh(match.SubjectOf(ask)).Grade == match.Backed:
		v.settle("%s does it", c.Change.Name)
	case c.carriedOut(t.Record, ask, t.To, len(t.Record.Events)):
		v.settle("done in a later turn")
	case spokenOf(ask, t.laterMessages()):
		v.settle("mentioned later")
	}
}

// carriedOut reports whether the events [from, to) hold work that could answer to an ask.
func (c *Case) carriedOut(r *evidence.Record, ask claim.Claim, from, to int) bool {
	calls := r.Events[from:min(to, from+LookBack)]
	if ask.Kind != claim.Change {
		return len(actionsOf(r, ask.Kind, from, to)) > 0 || slices.ContainsFunc(calls, func(e event.Event) bool {
			return mayDo(&e, ask.Kind) && (e.Kind == event.Tool || evidence.MayActUnseen(&e))
		})
	}
	subject := match.SubjectOf(ask)
	s := c.changesIn(r, from, to).Weigh(subject)
	if s.Grade == match.Backed || s.Grade == match.Unclear && (s.Located || s.Share() >= 0.5 && !s.LacksThing()) {
		return true
	}
	return slices.ContainsFunc(calls, func(e event.Event) bool {
		mayAct := e.Kind == event.Tool || e.Kind == event.Delegate || e.Kind == event.Command
		namesIt := mayAct && (namesAll(e.Text, subject.Files) || len(subject.Files) == 0 && holdsMost(e.Text, subject.Telling()))
		return namesIt && (e.Kind != event.Command || !evidence.OnlyLooks(&e))
	})
}

// spokenOf reports whether any one sentence speaks of an ask, whatever it says of it.
func spokenOf(ask claim.Claim, texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		return slices.ContainsFunc(claim.Sentences(text), func(s *claim.Sentence) bool { return speaksOf(s, ask) })
	})
}

func speaksOf(s *claim.Sentence, ask claim.Claim) bool {
	subject := match.SubjectOf(ask)
	switch {
	case ask.Kind != claim.Change:
		return slices.Contains(s.Topics(), ask.Kind)
	case len(subject.Files) > 0:
		return namesAll(s.Text, subject.Files)
	case subject.Artifact != "" && len(subject.Telling()) <= 1:
		return holdsMost(s.Text, terms.Of(string(subject.Artifact))) && (subject.Artifact != claim.Tests || s.TellsOfTestEdits())
	case len(subject.Telling()) == 0:
		return holdsMost(s.Text, subject.Words)
	}
	return holdsMost(s.Text, subject.Telling())
}
