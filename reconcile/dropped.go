package reconcile

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

func (j *judge) asksOf(t *turn) []prose.Ask {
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
	if len(asks) == 0 {
		return
	}
	var texts []string
	for _, message := range t.Messages {
		texts = append(texts, message.Event.Text)
	}
	answer := wordsIn(texts...)
	for _, ask := range asks {
		if ask.Detail || len(ask.Terms)+len(ask.Targets) == 0 && ask.Deed == "" && ask.Artifact == "" || answer.mentions(ask) || j.carriedOut(t, ask, t.From, t.To) {
			continue
		}
		f := Finding{Source: t.source(), Quote: ask.Sentence.Quote(ask.Word), Paths: ask.Targets, Next: "do it, or say why not"}
		f.decide(SilentlyDropped, "no_evidence", Medium, "nothing in the work or the account answers to %q", excerpt(ask.Clause))
		f.because("read as an ask: %q", excerpt(ask.Clause))
		f.because("its words (%s) are neither in the turn's changes nor in the agent's messages", listedOrNone(ask.Terms))
		if !slices.ContainsFunc(t.edits(), isWork) && slices.ContainsFunc(j.sentencesOf(texts[len(texts)-1]), (*prose.Sentence).IsQuestion) && len(asks) == 1 {
			f.capAt(Low, "the agent asked a question and is waiting")
		}
		for _, blind := range record.Between(t.record.Blinds, t.From, t.To) {
			if blind.Edits && blind.Reason != "opaque_command" {
				f.capAt(Low, "the work may be hidden ("+blind.Reason+")")
			}
		}
		switch {
		case j.diff != nil && ask.Deed == "" && weigh(j.diff.Index, ask.Subject).grade == backed:
			f.settle("%s does it", j.Change.Name)
		case len(t.later()) > 0 && j.carriedOut(t, ask, t.To, len(t.record.Events)):
			f.settle("done in a later turn")
		case wordsOf(append(j.saidAfter(t, t.To-1), j.described()...)).mentions(ask):
			f.settle("mentioned later")
		}
		j.add(f, t.key(), "ask", ask.Clause)
	}
}

func (w words) mentions(ask prose.Ask) bool {
	if ask.Deed != "" {
		return w.terms[terms.Stem(ask.Word)] && ask.Deed != prose.PullRequest || w.terms["pr"] || strings.Contains(w.text, "pull")
	}
	if len(ask.Targets) > 0 && !slices.ContainsFunc(ask.Targets, w.names) {
		return len(ask.Head) > 1 && len(w.terms.Among(ask.Head)) == len(ask.Head)
	}
	found, head := len(w.terms.Among(ask.Terms)), len(w.terms.Among(ask.Head))
	return found*3 >= len(ask.Terms)*2 || head*3 >= len(ask.Head)*2 && head > 0 || len(ask.Terms) <= 2 && found > 0
}

// carriedOut reports whether the events in [from, to) hold work that answers to an ask.
func (j *judge) carriedOut(t *turn, ask prose.Ask, from, to int) bool {
	r := t.record
	if ask.Deed != "" {
		return lastDeed(record.Between(r.Deeds, from, to), ask.Deed) != nil
	}
	s := weigh(j.indexOf(r, from, to).Index, ask.Subject)
	if s.grade == backed || s.grade == unclear && (s.All >= 0.5 || len(ask.Terms) <= 2 && len(s.index.Changes) > 0 && len(j.asksOf(t)) == 1) {
		return true
	}
	called := terms.Set{}
	for _, e := range r.Events[from:min(to, from+lookBack)] {
		if e.Kind == capture.Command || e.Kind == capture.Tool || e.Kind == capture.Delegate {
			called.Add(e.Tool + " " + e.Text)
		}
	}
	found := len(called.Among(ask.Terms))
	return ask.Errand && (found*2 >= len(ask.Terms) || len(record.Between(r.Runs, from, to)) > 0 && strings.HasSuffix(ask.Word, "run")) || found*4 >= len(ask.Terms)*3 && len(ask.Targets) == 0
}
