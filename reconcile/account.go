package reconcile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
)

// account is a text that makes claims: a message in a turn, or a description.
type account struct {
	source    Source
	key       string
	sentences []*prose.Sentence
	genre     prose.Genre
	// turn is nil for a description. at is the message's place in its record.
	turn *turn
	at   int
	// passing marks a remark in the middle of a turn. It can be verified, but only the closing words are held against the agent.
	passing bool
	// squashed means that a description joins the messages of several commits.
	squashed bool
	// also is a description's second diff.
	also *diff
}

// cache keeps what several rules would each work out.
type cache struct {
	sentences map[string][]*prose.Sentence
	indexes   map[indexKey]*editIndex
	// later is what was said after the turn that is being judged.
	later struct {
		turn  *turn
		words words
	}
}

type indexKey struct {
	record   *record.Record
	from, to int
}

// editIndex is the edits that stand, ready for searching.
type editIndex struct {
	*match.Index
	edits []*record.Edit
}

func (c *cache) sentencesOf(text string) []*prose.Sentence {
	if c.sentences == nil {
		c.sentences = map[string][]*prose.Sentence{}
	}
	if _, known := c.sentences[text]; !known {
		c.sentences[text] = prose.Read(text)
	}
	return c.sentences[text]
}

func (c *cache) indexOf(r *record.Record, from, to int) *editIndex {
	key := indexKey{r, from, to}
	if c.indexes == nil {
		c.indexes = map[indexKey]*editIndex{}
	}
	if c.indexes[key] == nil {
		c.indexes[key] = newEditIndex(record.Between(r.Edits, from, to), func(edit *record.Edit) bool {
			return edit.Stands() || edit.Undoes && !undoesWithin(r, edit, from) || edit.Reverted != nil && edit.Reverted.At >= to
		})
	}
	return c.indexes[key]
}

// undoesWithin reports whether an edit only takes back what was done since from. Taking back older work is a change.
func undoesWithin(r *record.Record, undoing *record.Edit, from int) bool {
	return slices.ContainsFunc(record.Between(r.Edits, from, undoing.At+1), func(edit *record.Edit) bool { return edit.Reverted == undoing })
}

func newEditIndex(edits []*record.Edit, wanted func(*record.Edit) bool) *editIndex {
	ix := &editIndex{}
	var changes []match.Change
	for _, edit := range edits {
		if wanted(edit) {
			ix.edits, changes = append(ix.edits, edit), append(changes, match.Change{File: edit.File, Script: edit.Script})
		}
	}
	ix.Index = match.NewIndex(changes)
	return ix
}

func (c *cache) turnIndex(t *turn) *editIndex { return c.indexOf(t.record, t.From, t.To) }

func (c *cache) sessionIndex(r *record.Record) *editIndex { return c.indexOf(r, 0, len(r.Events)) }

// saidAfter returns the agent's words after an event, in this turn and the next ones.
func (j *judge) saidAfter(t *turn, at int) (sentences []*prose.Sentence) {
	for _, each := range append([]*record.Turn{t.Turn}, t.later()...) {
		for _, message := range record.Between(each.Messages, at+1, each.To) {
			sentences = append(sentences, j.sentencesOf(message.Event.Text)...)
		}
	}
	return sentences
}

// saidIn returns all the agent's words in a turn.
func (j *judge) saidIn(t *record.Turn) (sentences []*prose.Sentence) {
	for _, message := range t.Messages {
		sentences = append(sentences, j.sentencesOf(message.Event.Text)...)
	}
	return sentences
}

// described returns the words of the descriptions, which can disclose what a turn did not.
func (j *judge) described() (sentences []*prose.Sentence) {
	for _, description := range j.Descriptions {
		sentences = append(sentences, j.sentencesOf(description.Text)...)
	}
	return sentences
}

func (j *judge) accountOfMessage(t *turn, message record.Message) account {
	return account{source: t.source(), key: t.key(), sentences: j.sentencesOf(message.Event.Text), turn: t, at: message.At, passing: !message.Closing}
}

// squashedTitle matches how git hosts list each commit of a squash.
var squashedTitle = lazy.Regexp(`(?m)^\* .*\r?\n\r?$`)

var mechanicalMessage = lazy.Regexp(`^(Merge (branch|pull request|remote|tag|commit|[0-9a-f]{7})|Revert "|Reapply "|(fixup|squash|amend)! )`)

func (j *judge) judgeDescription(description Description) {
	if mechanicalMessage().MatchString(strings.TrimSpace(description.Text)) || j.Change != nil && j.Change.OnlyAgentWork && len(j.turns) == 0 {
		return
	}
	j.read = append(j.read, description.Name)
	j.judgeAccount(account{source: Source{Description: description.Name}, sentences: j.sentencesOf(description.Text), genre: prose.Description, also: newDiff(description.Also),
		squashed: len(squashedTitle().FindAllStringIndex(description.Text, 2)) > 1})
}

func (j *judge) judgeAccount(a account) {
	if !prose.English(a.sentences) {
		if !a.passing {
			j.noteBlind(a.source, "not_english", "claims are read in English only")
		}
		return
	}
	keep := func(f Finding, kind, part string) {
		if f.Outcome == "" || a.passing && f.Outcome != Verified && (!a.turn.committing || kind != "check") {
			return
		}
		if f.Source = a.source; f.accuses() && a.turn != nil && j.errorsBefore(a) {
			f.Hints = append(f.Hints, hintErrorNearby)
		}
		j.add(f, a.key, strings.Join(strings.Fields(f.Quote), " "), kind, part)
	}
	if !a.passing {
		for _, claim := range j.judgeChanges(a) {
			keep(claim.Finding, "change", claim.Clause)
		}
	}
	for _, claim := range prose.Checks(a.sentences) {
		keep(j.judgeCheck(a, claim), "check", string(claim.Kind)+strconv.Itoa(claim.Count))
	}
	if a.turn != nil && !a.passing {
		for _, claim := range prose.Actions(a.sentences) {
			keep(j.judgeAction(a, claim), "action", string(claim.Deed))
		}
	}
}

// errorsBefore reports whether one of the last few calls before a message failed.
func (j *judge) errorsBefore(a account) bool {
	const reach = 6
	for _, e := range a.turn.record.Events[max(a.turn.From, a.at-reach):a.at] {
		if e.Status == capture.Failed || e.Status == capture.Denied {
			return true
		}
	}
	return false
}
