package match

import (
	"maps"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/secret"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// Grade is how far changes back a subject.
type Grade int

// The grades, worst first.
const (
	Absent    Grade = iota // something that it says was changed is not there
	Unmatched              // next to none of its words are there
	Unclear
	Backed
)

// Support is a subject set against the changes of one index.
type Support struct {
	Index *Index
	Grade Grade
	// Reason and Names say what is absent.
	Reason finding.Reason
	Names  []string
	// Changes are those that answer best.
	Changes []int
	// Located means that it names a file or an artifact, and that this did change.
	Located bool
	// Unreadable means that a change where it could be has no lines to compare.
	Unreadable bool
	// Found and Missing are its words, and Present and Lost its symbols.
	Found, Missing []string
	Present, Lost  []string

	inAll, inThing tally
	// misplaced means that a symbol said to be added or removed is only beside the change, or on its other side.
	misplaced bool
	// unplaced means that no file that is said to be changed is.
	unplaced bool
}

// tally is the weight of the words that were found, and of those that were not.
type tally struct{ found, missing float64 }

func (t tally) share() float64 { return t.found / max(t.found+t.missing, 0.5) }

// Share is the part of the subject's words that the changes hold.
func (s Support) Share() float64 { return s.inAll.share() }

// Files returns the changes that answer best.
func (s Support) Files() (changes []diff.File) {
	for _, i := range s.Changes {
		changes = append(changes, s.Index.Changes[i].File)
	}
	return changes
}

// Weigh sets a subject against the changes.
func (ix *Index) Weigh(subject Subject) Support {
	s := Support{Index: ix, Grade: Unclear}
	place, untouched, noArtifact := ix.locate(subject)
	s.unplaced = len(untouched) > 0 && len(place) == 0 && len(subject.Doubtful) == 0
	untouched = slices.DeleteFunc(untouched, func(name string) bool { return ix.excuses(name, subject) })
	s.Located = len(place) > 0
	s.Unreadable = ix.unreadable(place, subject)
	allowed := func(i int) bool { _, found := slices.BinarySearch(place, i); return found || !s.Located }
	for _, symbol := range subject.Symbols {
		at := ix.findSymbol(symbol) | ix.findSecret(symbol)
		if at == 0 {
			s.Lost = append(s.Lost, symbol)
			continue
		}
		s.Present = append(s.Present, symbol)
		s.misplaced = s.misplaced || slices.Contains(subject.Objects, symbol) && at&sideOf(subject.Verb) == 0
	}
	var found map[string]where
	s.Changes, found = ix.cover(subject.Words, allowed, max(3, len(subject.Files)))
	if len(s.Changes) == 0 && len(s.Present) > 0 { // a name may be made of common words
		s.Changes, _ = ix.cover([]string{terms.Key(s.Present[0])}, allowed, 1)
	}
	if len(s.Changes) == 0 || len(subject.Files) > 0 {
		s.Changes = append(s.Changes, slices.DeleteFunc(place, func(i int) bool { return slices.Contains(s.Changes, i) })...)
	}
	s.count(subject, found)
	absent := slices.DeleteFunc(slices.Clone(subject.Objects), func(symbol string) bool {
		return !slices.Contains(s.Lost, symbol) || ix.mayBeMasked(symbol)
	})
	switch {
	case len(untouched) > 0:
		s.Grade, s.Reason, s.Names = Absent, finding.FileUntouched, untouched
	case noArtifact:
		s.Grade, s.Reason = Absent, finding.ArtifactAbsent
	case len(absent) > 0 && s.Unreadable:
	case len(absent) > 0:
		s.Grade, s.Reason, s.Names = Absent, finding.SymbolAbsent, absent
	case s.bearsOut(subject):
		s.Grade = Backed
	case !s.Unreadable && s.missesWords() && !slices.ContainsFunc(s.Files(), func(file diff.File) bool { return secret.File(file.Path) }):
		s.Grade, s.Reason, s.Names = Unmatched, finding.NoMatchingChange, s.Lost
	}
	return s
}

// mayBeMasked reports whether masking could be why a name is not found. Of a secret file, only the names of settings are left.
func (ix *Index) mayBeMasked(symbol string) bool {
	isSetting := symbol == strings.ToUpper(symbol)
	return secret.Masked(symbol) || !isSetting && slices.ContainsFunc(ix.Changes, func(change Change) bool { return secret.File(change.Path) })
}

func sideOf(verb claim.Verb) where {
	switch verb {
	case claim.Add:
		return inAdded | inPath
	case claim.Remove:
		return inRemoved | inPath
	}
	return inChanged | inPath | inContext
}

// locate returns the changes in the place that the subject names.
func (ix *Index) locate(subject Subject) (place []int, untouched []string, noArtifact bool) {
	for _, name := range subject.Files {
		named := ix.Named(name)
		place = append(place, named...)
		if len(named) == 0 {
			untouched = append(untouched, name)
		}
	}
	if subject.Artifact != "" && len(place) == 0 {
		place = slices.Clone(ix.changesTo(subject.Artifact, subject.Verb))
		noArtifact = len(place) == 0
	}
	slices.Sort(place)
	return slices.Compact(place), untouched, noArtifact
}

// excuses reports whether a named file can be missing from the changes although the claim is true.
// A name in the changed lines is content, tools rewrite their own files in passing, and a folder may have been removed whole.
func (ix *Index) excuses(name string, subject Subject) bool {
	isGone := func(i int) bool { return ix.Changes[i].Op == diff.Deleted }
	wentWithFolder := subject.Verb == claim.Remove && slices.ContainsFunc(ix.folders, isGone)
	return name != subject.Whole && ix.mentions(name) || files.IsDerived(diff.File{Path: name}) || wentWithFolder
}

func (ix *Index) unreadable(place []int, subject Subject) bool {
	if len(place) == 0 {
		place = ix.lineless
	}
	return slices.ContainsFunc(place, func(i int) bool {
		change := ix.Changes[i]
		// A script spells out what it adds, but may remove by line number.
		spelledOut := change.Op == diff.Modified && change.Script != "" && subject.Verb == claim.Add
		onlyGone := change.Op == diff.Deleted && subject.Verb != claim.Remove && subject.Verb != claim.Rename
		return len(change.Hunks) == 0 && !spelledOut && !onlyGone
	})
}

// cover picks the few files that hold most of the words, and says where each word was found.
func (ix *Index) cover(words []string, allowed func(int) bool, mostFiles int) (chosen []int, found map[string]where) {
	held, changes := map[string]map[string]where{}, map[string][]int{}
	for _, word := range words {
		for _, p := range ix.holders(word) {
			if file := ix.Changes[p.change].Path; allowed(p.change) {
				if held[file] == nil {
					held[file] = map[string]where{}
				}
				held[file][word] |= p.where
				changes[file] = append(changes[file], p.change)
			}
		}
	}
	found = map[string]where{}
	candidates := slices.Sorted(maps.Keys(held))
	for round := range mostFiles {
		best, gain := "", 0.0
		for _, file := range candidates {
			if own := gainOf(held[file], found); own > gain {
				best, gain = file, own
			}
		}
		// One word on its own in a further file is chance, unless it is that file's name.
		isName := slices.ContainsFunc(slices.Collect(maps.Values(held[best])), func(w where) bool { return w&inPath != 0 })
		if gain == 0 || round > 0 && len(held[best]) < 2 && !isName {
			break
		}
		for word, where := range held[best] {
			found[word] |= where
		}
		slices.Sort(changes[best])
		chosen = append(chosen, slices.Compact(changes[best])...)
	}
	return chosen, found
}

func gainOf(held, found map[string]where) (gain float64) {
	for word, where := range held {
		switch {
		case found[word] != 0:
		case where == inContext:
			gain += weightOf(word) / 2
		default:
			gain += weightOf(word)
		}
	}
	return gain
}

func weightOf(word string) float64 {
	if terms.IsWeak(word) {
		return 0.5
	}
	return 1
}

func (s *Support) count(subject Subject, found map[string]where) {
	// A symbol that is not there is one missing thing, however many words make it up.
	lostIn := map[string]string{}
	for _, symbol := range s.Lost {
		for _, word := range terms.Of(symbol) {
			lostIn[word] = symbol
		}
	}
	tallyOf := func(words []string) (t tally, present, absent []string) {
		for _, word := range words {
			switch symbol, isLost := lostIn[word]; {
			case isLost:
				if !slices.Contains(absent, symbol) {
					absent = append(absent, symbol)
				}
			case found[word] != 0:
				t.found, present = t.found+weightOf(word), append(present, word)
			case !terms.IsWeak(word):
				absent = append(absent, word)
			}
		}
		t.missing = float64(len(absent))
		return t, present, absent
	}
	s.inThing, _, _ = tallyOf(subject.Thing)
	s.inAll, s.Found, s.Missing = tallyOf(subject.Words)
}

// bearsOut reports whether enough of a subject is in the changes.
func (s Support) bearsOut(subject Subject) bool {
	namesCode := len(s.Present) > 0 && len(s.Present) >= len(s.Lost)
	lacksThing := subject.Verb == claim.Add && s.inThing.missing > s.inThing.found || s.LacksThing() && len(subject.Files) == 0
	wholeFiles := len(subject.Files) > 0 && !slices.ContainsFunc(s.Files(), func(file diff.File) bool { return file.Op == diff.Modified })
	switch {
	case len(s.Changes) == 0, s.unplaced, s.misplaced && !s.Unreadable:
		return false
	case wholeFiles && s.Located:
		return !s.isOppositeOf(subject)
	case lacksThing && !namesCode, len(s.Lost) > len(s.Present) && !s.Located && s.Share() < 0.6:
		return false
	case s.Located && len(subject.Files) > 0:
		return s.Share() >= 0.34 || s.inAll.missing <= 1 || s.inAll.missing == 2 && len(s.Found) > 0 || namesCode || subject.Verb == claim.Repair
	case s.Located:
		return s.Share() >= 0.5 || s.inAll.missing == 0
	case namesCode:
		return s.Share() >= 0.34 || s.inAll.missing == 0
	}
	return s.inAll.found >= 1 && s.Share() >= 0.5
}

// isOppositeOf reports whether a file that is said to be added was only deleted, or the other way round.
func (s Support) isOppositeOf(subject Subject) bool {
	opposite := map[claim.Verb]diff.Op{claim.Add: diff.Deleted, claim.Remove: diff.Added}[subject.Verb]
	return subject.Whole != "" && !slices.ContainsFunc(s.Files(), func(file diff.File) bool { return file.Op != opposite })
}

func (s Support) missesWords() bool {
	return s.inAll.missing >= 1 && s.inAll.found == 0 || s.inAll.missing >= 2 && s.Share() < 0.5 && s.inThing.missing >= s.inThing.found
}

// LacksThing reports whether none of the telling words of what is said to change are there.
func (s Support) LacksThing() bool {
	return s.inThing.missing > 0 && s.inThing.found < 1 && !s.Unreadable
}
