package reconcile

import (
	"slices"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
)

// support is how far one set of changes backs a claim or an ask.
type support struct {
	match.Fit
	index *match.Index
	grade grade
	// reason and names say what is absent, for the two lowest grades.
	reason string
	names  []string
	// lost are the symbols found nowhere, and changed counts those in changed lines.
	lost    []string
	changed int
}

type grade int

const (
	absent    grade = iota // something that it names is not there
	unmatched              // little of its wording is there
	unclear
	backed
)

// Shares of a subject's words.
const (
	nextToNothing = 0.25
	fewWords      = 0.34
	halfWords     = 0.5
	mostWords     = 0.6
	allButOne     = 0.75
)

func (s support) files() (changes []gitint.File) {
	changes = slices.Grow(changes, len(s.Changes))
	for _, i := range s.Changes {
		changes = append(changes, s.index.Changes[i].File)
	}
	return changes
}

// weigh grades a subject against changes.
func weigh(index *match.Index, subject prose.Subject) support {
	s := support{Fit: index.Weigh(subject), index: index, grade: unclear}
	for _, symbol := range subject.Symbols {
		if where := s.SymbolsAt[symbol]; where == 0 {
			s.lost = append(s.lost, symbol)
		} else if where&^match.InContext != 0 {
			s.changed++
		}
	}
	switch untouched, objects := s.untouched(subject), s.absentObjects(subject); {
	case len(untouched) > 0:
		s.grade, s.reason, s.names = absent, "file_untouched", untouched
	case s.NoArtifact:
		s.grade, s.reason, s.names = absent, "artifact_absent", []string{string(subject.Artifact)}
	case s.Unreadable && (s.All.Share() < halfWords || len(objects) > 0):
		if len(subject.Targets) > 0 && len(objects) == 0 {
			s.grade = backed
		}
	case len(objects) > 0:
		s.grade, s.reason, s.names = absent, "symbol_absent", objects
	case s.Created && (subject.Verb == prose.Add || len(subject.Core) == 0) && s.InCore.Missing == 0:
		s.grade = backed
	case s.contradicts(subject):
		s.grade, s.reason, s.names = unmatched, "no_matching_change", s.lost
	case s.bearsOut(subject):
		s.grade = backed
	}
	return s
}

// untouched returns the named files that did not change. One that may only be spoken of counts if the words fit no other.
func (s support) untouched(subject prose.Subject) []string {
	return slices.DeleteFunc(slices.Clone(s.Untouched), func(name string) bool {
		if files.IsLockfile(name) { // a tool rewrites it in passing
			return len(s.index.Changes) > 0
		}
		if slices.Contains(subject.Targets, name) {
			return s.All.Share() >= mostWords && s.All.Found >= 2 && s.Located && s.index.Mentions(name)
		}
		return s.index.Mentions(name) || s.All.Share() >= halfWords && !files.IsDoc(name)
	})
}

// absentObjects returns the symbols that the change should hold and does not. An altered function's name may lie outside the hunks.
func (s support) absentObjects(subject prose.Subject) []string {
	if subject.Verb == prose.Add && len(s.lost) > 1 && len(s.lost) == len(subject.Symbols) && s.InCore.Found == 0 && s.All.Share() < fewWords {
		return s.lost // neither the new thing nor its place is there
	}
	return slices.DeleteFunc(slices.Clone(subject.Objects), func(symbol string) bool {
		mayEnclose := subject.Verb != prose.Add && subject.Verb != prose.Remove && !settingName().MatchString(symbol)
		return mayEnclose || !slices.Contains(s.lost, symbol)
	})
}

// settingName matches a long constant or a test file's name, neither of which can be a function around a change.
var settingName = lazy.Regexp(`^[A-Z]+(_[A-Z0-9]+){2,}$|^\w+_(spec|test)$`)

// contradicts reports whether too much of a subject is missing for the changes to be what it describes.
func (s support) contradicts(subject prose.Subject) bool {
	share, missing, adds := s.All.Share(), s.All.Missing, subject.Verb == prose.Add
	switch {
	case len(s.index.Changes) == 0:
		return len(subject.Terms)+len(subject.Symbols) > 0
	case s.usesLostCode(subject):
		return true
	case s.OnlyComments && missing > 0 && (s.InCore.Missing > 0 && slices.Contains(subject.Core, "doc") || s.All.Found == 0):
		return true
	case s.changed > 0 && len(s.lost) == 0 && (s.InCore.Missing == 0 || !adds):
		return false
	case s.Located && s.onlyLayout():
		return false
	case s.Located && !adds: // the file did change, and words for how it was reworked need not be in it
		return !subject.Repairs && (missing >= 4 && share <= nextToNothing || subject.Verb == prose.Remove && s.InCore.Missing >= 2 && s.All.Found == 0)
	case len(s.lost) > 0 && len(s.lost) == len(subject.Symbols) && share < halfWords && (adds && !s.Located || missing >= 3 || len(s.lost) > 1):
		return true
	case s.InCore.Missing > 0 && s.InCore.Missing >= 2*s.InCore.Found: // the thing itself is not there
		return adds && (share < mostWords && (!s.Located || missing > float64(len(s.lost))) || missing >= 2 && share < allButOne) || missing >= 2 && share < fewWords && !subject.Repairs
	}
	if adds && s.InCore.Missing > 0 && missing >= 3 && share < halfWords {
		return true
	}
	return missing >= 3 && share < fewWords && s.InHead.Share() < halfWords && s.InCore.Share() < mostWords
}

func (s support) usesLostCode(subject prose.Subject) bool {
	return slices.ContainsFunc(subject.Used, func(symbol string) bool { return slices.Contains(s.lost, symbol) })
}

// onlyLayout reports whether a file changed in nothing that has words, as when a blank line is added.
func (s support) onlyLayout() bool { return slices.ContainsFunc(s.files(), files.OnlyLayout) }

// bearsOut reports whether enough of a subject is in the changes.
func (s support) bearsOut(subject prose.Subject) bool {
	share, named := s.All.Share(), s.changed > 0 && s.changed >= len(s.lost)
	switch {
	case subject.Verb == prose.Add && s.InCore.Missing > s.InCore.Found && !named && (!s.Located || s.InCore.Found == 0):
		return false
	case s.Located && len(subject.Targets) > 0 && subject.Verb != prose.Add && (subject.Repairs || s.All.Missing <= 1 || s.All.Missing == 2 && len(s.Found) > 0):
		return true
	case s.Located:
		return share >= fewWords || s.InHead.Share() >= halfWords || s.All.Missing == 0 || named
	case named:
		return share >= fewWords || s.All.Missing <= 1
	case len(s.lost) > 0 && s.changed == 0:
		return share >= allButOne || share >= mostWords && s.All.Found >= 4
	}
	return s.Fresh > 0 && s.All.Found >= 1 && (share >= mostWords || s.InHead.Share() >= mostWords && s.InHead.Found >= 1 && share >= fewWords)
}

// isClose reports whether the match would hold among many more changes than a turn's.
func (s support) isClose() bool {
	return len(s.lost) == 0 && s.InCore.Missing == 0 && (s.All.Share() >= allButOne || s.Located && s.All.Share() >= halfWords || s.Located && s.All.Missing <= 1)
}
