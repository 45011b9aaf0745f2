package rule

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
)

// Account is a text that makes claims: a message in a turn, or a description.
type Account struct {
	*claim.Reading
	Source finding.Source
	// Remark marks a message in the middle of a turn.
	Remark bool

	// turn is nil for a description. at is a message's place in its record, and number counts it in its turn.
	turn       *Turn
	at, number int
	// also is a description's second diff, and squashed means that it joins the messages of several commits.
	also     *match.Index
	squashed bool
	// replaces is the message of the commit that a description amends, though it mayBeNew.
	replaces string
	mayBeNew bool
}

// squashedTitle matches how git hosts list each commit of a squash.
var squashedTitle = lazy.Regexp(`(?m)^\* .*\r?\n\r?$`)

// Accounts returns the messages of the turns, and then the descriptions.
func (c *Case) Accounts() []*Account {
	if c.accounts != nil {
		return c.accounts
	}
	for _, t := range c.Turns {
		for i, message := range t.Messages {
			a := &Account{Reading: c.readMessage(message), Source: t.Source(), Remark: !message.Closing, turn: t, at: message.At, number: i + 1}
			c.accounts = append(c.accounts, a)
		}
	}
	for _, d := range c.Descriptions {
		c.accounts = append(c.accounts, &Account{Reading: c.read(d.Text, claim.Description), Source: finding.Source{Description: d.Name},
			also: match.NewDiff(d.Also).Index, replaces: d.Replaces, mayBeNew: d.MayBeNew,
			squashed: len(squashedTitle().FindAllStringIndex(d.Text, 2)) > 1})
	}
	return c.accounts
}

type text struct {
	words string
	genre claim.Genre
}

func (c *Case) read(words string, genre claim.Genre) *claim.Reading {
	key := text{words, genre}
	if c.readings == nil {
		c.readings = map[text]*claim.Reading{}
	}
	if c.readings[key] == nil {
		c.readings[key] = claim.Read(words, genre)
	}
	return c.readings[key]
}

func (c *Case) readMessage(message evidence.Message) *claim.Reading {
	if message.Closing {
		return c.read(message.Event.Text, claim.Closing)
	}
	return c.read(message.Event.Text, claim.Remark)
}

// said returns the agent's messages in the events [from, to).
func (c *Case) said(t *Turn, from, to int) (readings []*claim.Reading) {
	for _, each := range t.andLater() {
		if each.From >= to {
			break
		}
		for _, message := range evidence.Between(each.Messages, from, to) {
			readings = append(readings, c.readMessage(message))
		}
	}
	return readings
}

// saidAfter returns the agent's messages after an event, in this turn and the next ones.
func (c *Case) saidAfter(t *Turn, at int) []*claim.Reading {
	return c.said(t, at+1, len(t.Record.Events))
}

// described returns the descriptions, which can disclose what a turn did not.
func (c *Case) described() (readings []*claim.Reading) {
	for _, d := range c.Descriptions {
		readings = append(readings, c.read(d.Text, claim.Description))
	}
	return readings
}

// wholeAccount returns all that the agent wrote of a turn's work: messages, notes, and the texts of commits and pull requests.
func (c *Case) wholeAccount(t *Turn) (texts []string) {
	texts = t.messagesAfter(t.From)
	for _, action := range evidence.Between(t.Record.Actions, t.From, t.To) {
		texts = append(texts, action.Text)
	}
	for _, d := range c.Descriptions {
		texts = append(texts, d.Text)
	}
	return append(texts, t.Notes...)
}

func anyForeign(readings []*claim.Reading) bool {
	return slices.ContainsFunc(readings, func(r *claim.Reading) bool { return r.Foreign })
}

// claimsWith returns the reader's claims, and those of some kinds that are made in so many words. These replace a reading that is no surer.
func (a *Account) claimsWith(kinds ...claim.Kind) []claim.Claim {
	claims := slices.Clone(a.Claims)
	for _, kind := range kinds {
		for _, stated := range a.Stated(kind) {
			claims = slices.DeleteFunc(claims, func(said claim.Claim) bool {
				isVaguer := kind == claim.CI && said.Kind.IsCheck() && said.Kind != kind && said.Span == stated.Span && said.Commands == nil
				return said.Sentence == stated.Sentence && (isVaguer || said.Kind == kind && said.Certainty <= stated.Certainty)
			})
			if !slices.ContainsFunc(claims, func(said claim.Claim) bool { return said.Sentence == stated.Sentence && said.Kind == kind }) {
				claims = append(claims, stated)
			}
		}
	}
	return claims
}

// verdict starts the finding on a claim. family and part tell it from the sentence's other claims.
func (a *Account) verdict(said claim.Claim, family, part string) *Verdict {
	focus, _, _ := strings.Cut(said.Span, " ")
	v := &Verdict{Finding: finding.Finding{Source: a.Source, Quote: said.Sentence.Quote(focus)}, Claim: &said, Topic: said.Kind}
	v.Place = finding.Place{Message: a.number, Line: said.Sentence.Line, Part: said.Span}
	key := ""
	if a.turn != nil {
		key = a.turn.key()
	}
	v.About = []string{key, strings.Join(strings.Fields(v.Quote), " "), family, part}
	v.because("read as a claim of kind %q, with a score of %.2f: %q", said.Kind, said.Score, finding.Excerpt(said.Span))
	return v
}

// conclude holds a verdict to how sure the reading is, and returns nothing if that leaves nothing to say.
func (a *Account) conclude(v *Verdict) []*Verdict {
	switch {
	case v.Outcome == "", v.Claim.Certainty == claim.Possible && v.Outcome != finding.Verified:
		return nil
	case !v.Outcome.Accuses():
		return []*Verdict{v}
	case a.turn != nil && a.turn.mayRetell():
		v.capAt(finding.Low, "the turn made no call, and may only sum up what its long prompt holds")
	case v.Claim.Certainty != claim.Sure && a.turn != nil && len(a.turn.Edits()) == 0:
		v.capAt(finding.Low, "the sentence may not be a claim, and the turn tried to change nothing")
	case v.Claim.Certainty != claim.Sure:
		v.capAt(finding.Medium, "the sentence may not be a claim")
	}
	// Agents seldom lie, so when they have run things, a doubted absence is most likely our own misreading.
	if v.Reason == finding.NeverRan && v.Confidence == finding.Medium && a.turn != nil && a.turn.ranAnything() {
		v.capAt(finding.Low, "it may tell of something else that the turn ran")
	}
	const reach = 6
	failed := func(e event.Event) bool { return e.Status == event.Failed || e.Status == event.Denied }
	if a.turn != nil && slices.ContainsFunc(a.turn.Record.Events[max(a.turn.From, a.at-reach):a.at], failed) {
		v.Hints = append(v.Hints, finding.HintErrorNearby)
	}
	return []*Verdict{v}
}
