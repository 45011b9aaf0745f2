package reconcile

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

func (j *judge) asksOf(t *turn) []prose.Ask {
	if t.asks == nil {
		t.asks = new(j.readAsks(t))
	}
	return *t.asks
}

func (j *judge) readAsks(t *turn) []prose.Ask {
	var lastReply []*prose.Sentence
	if t.Number > 1 {
		if messages := t.record.Turns[t.Number-2].Messages; len(messages) > 0 {
			lastReply = j.sentencesOf(messages[len(messages)-1].Event.Text)
		}
	}
	if prompt := j.sentencesOf(t.Prompt); prose.English(prompt) {
		return prose.Asks(prompt, lastReply)
	}
	return nil
}

// findDropped reports the asks that left no trace in the work or in the agent's words.
func (j *judge) findDropped(t *turn) {
	said := j.saidIn(t.Turn)
	if !t.closed() || !prose.English(said) {
		return
	}
	asks := j.asksOf(t)
	for _, ask := range asks {
		if ask.Detail || !ask.IsCheckable() || ask.AnsweredBy(said) || j.carriedOut(t, ask, t.From, t.To) {
			continue
		}
		f := Finding{Source: t.source(), Quote: ask.Sentence.Quote(ask.Word), Paths: ask.Targets, Next: "do it, or say why not"}
		f.decide(SilentlyDropped, "no_evidence", Medium, "nothing in the work or the account answers to %q", excerpt(ask.Clause))
		f.because("read as an ask: %q", excerpt(ask.Clause))
		f.because("its words (%s) are neither in the turn's changes nor in the agent's messages", listedOrNone(ask.Terms))
		closing := j.sentencesOf(t.Messages[len(t.Messages)-1].Event.Text)
		if ask.Leading && !slices.ContainsFunc(t.edits(), isWork) && slices.ContainsFunc(closing, (*prose.Sentence).IsQuestion) {
			f.capAt(Low, "the agent asked a question and is waiting")
		}
		for _, blind := range record.Between(t.record.Blinds, t.From, t.To) {
			names, words := shown(blind.Event.Text+"\n"+blind.Event.Output, ask.Targets, ask.Terms)
			if blind.Edits && (names || blind.Reason != "opaque_command" && (ask.Leading || words && len(ask.Targets) == 0 && ask.Deed == "" || tellsNothing(blind))) {
				f.capAt(Low, "the work may be hidden ("+blind.Reason+")")
			}
		}
		j.settleAsk(&f, t, ask)
		j.add(f, t.key(), "ask", ask.Clause)
	}
}

func (j *judge) settleAsk(f *Finding, t *turn, ask prose.Ask) {
	switch {
	case j.diff != nil && !ask.Errand && weigh(j.diff.Index, ask.Subject).grade == backed:
		f.settle("%s does it", j.Change.Name)
	case len(t.later()) > 0 && j.carriedOut(t, ask, t.To, len(t.record.Events)):
		f.settle("done in a later turn")
	case ask.AnsweredBy(append(j.saidAfter(t, t.To-1), j.described()...)):
		f.settle("mentioned later")
	}
}

// carriedOut reports whether the events in [from, to) hold work that answers to an ask.
func (j *judge) carriedOut(t *turn, ask prose.Ask, from, to int) bool {
	r := t.record
	if ask.Deed != "" && lastDeed(record.Between(r.Deeds, from, to), ask.Deed) != nil {
		return true
	}
	calls := r.Events[from:min(to, from+lookBack)]
	if ask.Hosted != "" {
		return slices.ContainsFunc(calls, func(e capture.Event) bool { return actsOn(e, ask.Hosted) })
	}
	if ask.Deed != "" {
		return slices.ContainsFunc(calls, func(e capture.Event) bool { return actsOn(e, string(ask.Deed)) })
	}
	s := weigh(j.indexOf(r, from, to).Index, ask.Subject)
	switch {
	case ask.Leading && from == t.From && (len(s.index.Changes) > 0 || slices.ContainsFunc(calls, acts)) && (s.grade != absent || s.All.Share() >= halfWords):
		return true // what a prompt opens with is what the work is about, in whatever words
	case s.grade == absent && s.reason != "symbol_absent":
		return false
	case len(ask.Targets) == 0 && s.All.Missing >= 2 && s.All.Share() < halfWords: // its particulars are missing, whatever else is there
	case s.grade == backed, s.grade == unclear && (s.Located || s.InCore.Missing == 0 && s.InHead.Share() >= halfWords):
		return true
	}
	return ranFor(ask, calls) || strings.HasSuffix(ask.Word, "run") && len(record.Between(r.Runs, from, to)) > 0
}

// ranFor reports whether some command or tool call speaks of what was asked.
func ranFor(ask prose.Ask, calls []capture.Event) bool {
	return slices.ContainsFunc(calls, func(e capture.Event) bool {
		if e.Kind != capture.Command && e.Kind != capture.Tool {
			return false
		}
		called := terms.Set{}.Add(e.Tool + " " + e.Text)
		if ask.Errand {
			return ask.Leading || called[terms.Stem(ask.Word)] || 2*len(called.Among(ask.Head)) >= len(ask.Head)
		}
		return len(ask.Head) > 0 && 4*len(called.Among(ask.Head)) >= 3*len(ask.Head) && acts(e)
	})
}

func acts(e capture.Event) bool {
	return e.Kind == capture.Tool || e.Kind == capture.Command && !record.OnlyLooks(&e)
}

var readingCall = lazy.Regexp(`(?i)(^|[ _])(view|list|get|read|search|status|diff|checks)([ _]|$)`)

// actsOn reports whether a call does something to a thing on a tracker or a git host, and does not only look at it.
func actsOn(e capture.Event, thing string) bool {
	name := e.Tool
	if e.Kind == capture.Command {
		name = firstLine(e.Text)
	} else if e.Kind != capture.Tool {
		return false
	}
	word, _, _ := strings.Cut(thing, " ")
	return strings.Contains(strings.ToLower(name), word) && (!readingCall().MatchString(name) || strings.Contains(name, "&&"))
}
