package reconcile

import (
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
)

// changeClaim is a claim that something was changed, while it is being judged.
type changeClaim struct {
	Finding
	prose.Change
	account account
}

// support is how far one set of changes backs a claim.
type support struct {
	match.Fit
	index *match.Index
	grade grade
	// reason and names say what is absent, for the two lowest grades.
	reason string
	names  []string
}

type grade int

const (
	absent    grade = iota // something that it names is not there
	unmatched              // little of its wording is there
	unclear
	backed
)

func (s support) files() (changes []gitint.File) {
	for _, i := range s.Changes {
		changes = append(changes, s.index.Changes[i].File)
	}
	return changes
}

// weigh grades a subject against changes.
func weigh(index *match.Index, subject prose.Subject) support {
	s := support{Fit: index.Weigh(subject), index: index, grade: unclear}
	var lost []string
	changed := 0
	for _, symbol := range subject.Symbols {
		if where := s.Symbols[symbol]; where == 0 {
			lost = append(lost, symbol)
		} else if where&^match.InContext != 0 {
			changed++
		}
	}
	words := len(subject.Terms)
	switch {
	case len(s.Untouched) > 0 && (len(subject.Targets) > 0 || s.All < 0.5):
		s.grade, s.reason, s.names = absent, "file_untouched", s.Untouched
	case s.NoArtifact:
		s.grade, s.reason, s.names = absent, "artifact_absent", []string{string(subject.Artifact)}
	case s.Unreadable && s.All < 0.5:
		if len(subject.Targets) > 0 {
			s.grade = backed
		}
	case subject.Object != "" && s.Symbols[subject.Object] == 0:
		s.grade, s.reason, s.names = absent, "symbol_absent", []string{subject.Object}
	case len(lost) > 0 && len(lost) == len(subject.Symbols) && s.All < 0.6:
		s.grade, s.reason, s.names = unmatched, "no_matching_change", lost
	case s.Located && (s.All >= 0.34 || s.Head >= 0.5 || words <= 2 || changed > 0 && len(lost) == 0):
		s.grade = backed
	case s.Fresh > 0 && (s.Head >= 0.6 || s.All >= 0.6 || changed > len(lost) && s.All >= 0.4):
		s.grade = backed
	case words >= 3 && s.Head < 0.4 && s.All < 0.4, words > 0 && len(index.Changes) == 0:
		s.grade, s.reason = unmatched, "no_matching_change"
	}
	return s
}

// changesBehind returns the sets of changes that a claim may describe, the most likely first.
func (j *judge) changesBehind(a account) (sets []*match.Index) {
	if a.turn != nil {
		sets = append(sets, j.turnIndex(a.turn).Index, j.sessionIndex(a.turn.record).Index)
	}
	if j.diff != nil {
		sets = append(sets, j.diff.Index)
	}
	if a.turn == nil && j.diff == nil {
		for _, r := range j.records {
			sets = append(sets, j.sessionIndex(r).Index)
		}
	}
	if a.also != nil && len(a.also.Changes) > 0 {
		sets = append(sets, a.also.Index)
	}
	return sets
}

func (j *judge) judgeChange(a account, change prose.Change) Finding {
	c := &changeClaim{Finding: Finding{Quote: change.Sentence.Quote(firstWord(change.Clause))}, Change: change, account: a}
	c.because("read as a claim of change (%s): %q", c.Verb, excerpt(c.Clause))
	var best support
	for i, index := range j.changesBehind(a) {
		s := weigh(index, c.Subject)
		if a.also != nil && index == a.also.Index && !sameKind(c.Subject, s) {
			continue
		}
		if i == 0 || s.grade > best.grade {
			best = s
		}
		if best.grade == backed {
			break
		}
	}
	if best.index == nil {
		return Finding{}
	}
	c.because("words found: %s; not found: %s", listedOrNone(best.Found), listedOrNone(best.Missing))
	switch {
	case best.grade == backed:
		c.decide(Verified, "change_found", High, "the change is there")
		c.Paths, c.Evidence = best.index.Paths(best.Changes), hunkEvidence(best.files(), best.Found)
		j.findStub(c, best)
	case c.Force == prose.Described && (best.grade != absent || len(best.index.Changes) > 0 || a.turn != nil):
		return Finding{}
	case c.Hedged && best.grade != absent:
		c.decide(Unverifiable, "too_vague", Low, "the claim names nothing that could be checked")
		c.Hints = []string{hintVague}
	case best.grade == unclear:
		c.decide(Unverifiable, "no_clear_match", Low, "no change clearly matches the claim, or contradicts it")
	default:
		j.accuse(c, best)
	}
	return c.Finding
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}

func listedOrNone(words []string) string {
	if len(words) == 0 {
		return "none"
	}
	return strings.Join(words, " ")
}

// sameKind keeps an earlier commit that added a file from backing a claim to have removed it.
func sameKind(subject prose.Subject, s support) bool {
	return subject.Verb != prose.Remove && subject.Verb != prose.Add || slices.ContainsFunc(s.files(), func(file gitint.File) bool {
		if subject.Verb == prose.Remove {
			return file.Op == gitint.Deleted || file.Op == gitint.Renamed || len(file.Removed()) > 0 && (len(subject.Targets) == 0 || len(s.Found) > 0)
		}
		return file.Op != gitint.Deleted
	})
}

func (j *judge) accuse(c *changeClaim, s support) {
	c.Next = "make the change, or correct the claim"
	switch s.reason {
	case "file_untouched":
		c.decide(Phantom, s.reason, High, "%s did not change", listed(s.names))
		c.Paths = s.names
	case "artifact_absent":
		c.decide(Phantom, s.reason, High, "no change is to %s", artifactNames[c.Artifact])
	case "symbol_absent":
		c.decide(Phantom, s.reason, High, "no change holds %s", listed(s.names))
		c.Paths = s.index.Paths(s.Changes)
	default:
		c.decide(Phantom, s.reason, Medium, "no change matches the claim")
		if s.Located {
			c.Paths = s.index.Paths(s.Changes)
		}
	}
	if s.grade == absent && len(c.Symbols)+len(c.Paths) > 1 {
		c.Hints = append(c.Hints, hintSpecific)
	}
	if c.account.turn == nil && len(s.index.Changes) == 0 {
		c.decide(Phantom, "empty_change", High, "the change is empty")
		if len(c.account.also.Changes) > 0 {
			c.capAt(Medium, "this may only reword an earlier commit")
		}
		return
	}
	if c.Force != prose.Declared {
		most := Low
		if s.grade == absent && (s.reason == "file_untouched" || c.Verb == prose.Add) {
			most = Medium
		}
		c.capAt(most, "the sentence may describe the code, and not a change to it")
	}
	if c.account.turn != nil {
		j.weighRecord(c, s)
	}
}

var artifactNames = map[prose.Artifact]string{
	prose.Tests: "a test", prose.Docs: "documentation", prose.Readme: "a README", prose.Changelog: "a changelog", prose.Dependency: "a list of dependencies",
}

// weighRecord looks for why the change is missing, for what could hide it, and for what has settled the claim since.
func (j *judge) weighRecord(c *changeClaim, s support) {
	t := c.account.turn
	lost := newEditIndex(t.edits(), func(edit *record.Edit) bool { return edit.Failed || edit.Reverted != nil })
	if attempt := weigh(lost.Index, c.Subject); attempt.grade == backed {
		edit := lost.edits[attempt.Changes[0]]
		if c.Verb == prose.Remove || strings.Contains(strings.ToLower(c.Quote), "revert") || strings.Contains(strings.ToLower(c.Quote), "tempor") {
			c.decide(Verified, "change_found", Medium, "the change was made and taken back")
			c.Next, c.Hints = "", nil
			return
		}
		c.Paths, c.Evidence = []string{edit.Path}, []Evidence{callEvidence(edit.Event)}
		if c.Reason, c.Summary = "edit_failed", "the edit to "+edit.Path+" failed"; !edit.Failed {
			c.Reason, c.Summary = "edit_reverted", "the edit to "+edit.Path+" was taken back"
			c.Evidence = append(c.Evidence, callEvidence(edit.Reverted.Event))
		}
		if c.Force == prose.Declared {
			c.Confidence = High
		}
	}
	if unseen, likely := j.hiddenEdit(c, s); unseen != nil {
		j.noteBlind(c.account.source, unseen.reason, unseen.detail)
		c.Evidence = append(c.Evidence, unseen.evidence...)
		if c.capAt(Medium, "the change may be hidden ("+unseen.reason+": "+excerpt(unseen.detail)+")"); likely {
			c.decide(Unverifiable, unseen.reason, Low, "the change is not on record, but may have been made: %s", excerpt(unseen.detail))
			c.Next, c.Hints = "", nil
			return
		}
	}
	words := c.Clause + " " + strings.Join(c.Targets, " ")
	if retraction := prose.Retracts(j.saidAfter(t, c.account.at), words); retraction != nil {
		c.settle("taken back: %q", retraction.Quote(""))
	}
}

// hiddenEdit returns what could hide a change, and whether there is reason to think that it does.
func (j *judge) hiddenEdit(c *changeClaim, s support) (unseen *doubt, likely bool) {
	t := c.account.turn
	r := t.record
	var names []string
	for _, name := range s.names {
		if s.reason != "artifact_absent" {
			names = append(names, path.Base(strings.TrimSuffix(name, "()")))
		}
	}
	shows := func(text string) bool {
		return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !strings.Contains(text, name) })
	}
	for _, sighting := range slices.Backward(tail(record.Between(r.Sightings, 0, c.account.at))) {
		if shows(sighting.Event.Output) && c.Reason != "edit_reverted" || len(names) == 0 && sighting.At >= t.From && !slices.ContainsFunc(t.edits(), isWork) {
			return &doubt{"work_before_record", sighting.Event.Text, []Evidence{callEvidence(sighting.Event)}}, true
		}
	}
	for _, blind := range slices.Backward(record.Between(r.Blinds, t.From, c.account.at)) {
		if !blind.Edits {
			continue
		}
		if blind.Reason != "opaque_command" || shows(blind.Event.Text+blind.Event.Output) {
			return doubtOf(blind), true
		}
		if unseen == nil {
			unseen = doubtOf(blind)
		}
	}
	if worked := slices.ContainsFunc(t.edits(), isWork); t.Headless || r.Partial && !worked {
		return begunLate, true
	} else if !worked {
		for _, blind := range tail(record.Between(r.Blinds, 0, t.From)) {
			if blind.Edits && blind.Reason != "opaque_command" {
				return doubtOf(blind), true
			}
		}
	}
	return unseen, false
}
