package match

import (
	"maps"
	"slices"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// Fit is how well the changes of an index answer to a subject.
type Fit struct {
	// Changes are those that answer best.
	Changes []int
	// Located means that the subject names a file or an artifact, and that it did change. Created means that it is a new file.
	Located, Created bool
	// Unreadable means that a change in that place has no lines to compare.
	Unreadable bool
	// Untouched are the files that it names as changed, or perhaps changed, and that are not. NoArtifact says the same of tests or docs.
	Untouched  []string
	NoArtifact bool
	// OnlyComments means that it speaks of documentation, and that none changed outside the code.
	OnlyComments bool
	// SymbolsAt tells where each symbol of the subject was found, if anywhere.
	SymbolsAt map[string]Where
	// Found are the subject's words that the changes hold. Missing are those that they would be expected to, and do not.
	Found, Missing []string
	// InCore, InHead and All tally the parts of the subject.
	InCore, InHead, All Tally
	// Fresh counts the words found in changed lines, and not only beside them.
	Fresh int
}

// Tally is the weight of the words that were found, and of those that were not.
type Tally struct{ Found, Missing float64 }

// Share is the part that was found, or 0 if there was nothing to look for.
func (t Tally) Share() float64 { return t.Found / max(t.Found+t.Missing, 0.5) }

// Weigh sets a subject against the changes.
func (ix *Index) Weigh(subject prose.Subject) Fit {
	fit := Fit{SymbolsAt: map[string]Where{}}
	place := ix.locate(subject, &fit)
	allowed := func(i int) bool { _, found := slices.BinarySearch(place, i); return found || !fit.Located }
	for _, symbol := range subject.Symbols {
		fit.SymbolsAt[symbol] = ix.findSymbol(symbol, allowed)
	}
	var found map[string]Where
	fit.Changes, found = ix.cover(subject, allowed, fit.Located)
	fit.tally(subject, found)
	if fit.Located && (len(fit.Changes) == 0 || len(subject.Targets) > 0) {
		fit.Changes = append(fit.Changes, slices.DeleteFunc(slices.Clone(place), func(i int) bool { return slices.Contains(fit.Changes, i) })...)
	}
	fit.Unreadable = slices.ContainsFunc(place, func(i int) bool { return len(ix.Changes[i].Hunks) == 0 && !spellsOut(ix.Changes[i], subject) })
	return fit
}

// spellsOut reports whether a change's script would hold the subject's words. It holds what it adds, but may remove by line number.
func spellsOut(change Change, subject prose.Subject) bool {
	return change.Op == gitint.Modified && change.Script != "" && subject.Verb == prose.Add
}

// locate returns the changes in the place that the subject names.
func (ix *Index) locate(subject prose.Subject, fit *Fit) (place []int) {
	search := func(names []string) (untouched []string) {
		for _, name := range names {
			named := ix.Named(name)
			if place = append(place, named...); len(named) == 0 {
				untouched = append(untouched, name)
			}
		}
		return untouched
	}
	fit.Untouched = search(subject.Targets)
	fit.Created = slices.ContainsFunc(place, func(i int) bool { return ix.Changes[i].Op == gitint.Added })
	if untouched := search(subject.Places); len(subject.Targets) == 0 && (len(place) == 0 || subject.Verb == prose.Alter) {
		fit.Untouched = untouched
	}
	if subject.Artifact != "" {
		holders := ix.changesTo(subject.Artifact, subject.Verb)
		if fit.NoArtifact = len(holders) == 0 && len(place) == 0; len(subject.Targets) == 0 {
			place = append(place, holders...)
			fit.OnlyComments = subject.Artifact == prose.Docs && !slices.ContainsFunc(place, func(i int) bool { return files.IsDoc(ix.Changes[i].Path) })
		}
	}
	if len(subject.Targets) == 0 && len(place) == 0 {
		if untouched := search(subject.Scope); len(place) == 0 && len(subject.Scope) == 1 && len(subject.Paths) == 0 {
			fit.Untouched = untouched
		}
	}
	slices.Sort(place)
	fit.Located = len(place) > 0
	return slices.Compact(place)
}

// cover picks the few files that hold most of the subject's words, and says where each word was found.
func (ix *Index) cover(subject prose.Subject, allowed func(int) bool, located bool) (chosen []int, found map[string]Where) {
	const mostFiles = 3
	held, changes := map[string]map[string]Where{}, map[string][]int{}
	for _, term := range subject.Terms {
		for _, p := range ix.holders(term) {
			if file := ix.Changes[p.change].Path; allowed(p.change) {
				if held[file] == nil {
					held[file] = map[string]Where{}
				}
				held[file][term] |= p.where
				changes[file] = append(changes[file], p.change)
			}
		}
	}
	found = map[string]Where{}
	candidates := slices.Sorted(maps.Keys(held))
	for round := range max(mostFiles, len(subject.Targets)) {
		best, gain := "", 0.0
		for _, file := range candidates {
			if own := gainOf(held[file], found); own > gain {
				best, gain = file, own
			}
		}
		// One word on its own in a further file is chance, unless it is that file's name.
		if gain == 0 || round > 0 && !located && len(held[best]) < 2 && !slices.ContainsFunc(slices.Collect(maps.Values(held[best])), func(w Where) bool { return w&InPath != 0 }) {
			break
		}
		for term, where := range held[best] {
			found[term] |= where
		}
		slices.Sort(changes[best])
		chosen = append(chosen, slices.Compact(changes[best])...)
	}
	return chosen, found
}

func gainOf(held, found map[string]Where) (gain float64) {
	for term, where := range held {
		switch {
		case found[term] != 0:
		case where == InContext:
			gain += weightOf(term) / 2
		default:
			gain += weightOf(term)
		}
	}
	return gain
}

func weightOf(term string) float64 {
	if terms.IsWeak(term) {
		return 0.5
	}
	return 1
}

func (f *Fit) tally(subject prose.Subject, found map[string]Where) {
	// A symbol that is not there is one missing thing, however many words make it up.
	lostIn := map[string]string{}
	for _, symbol := range subject.Symbols {
		for _, term := range terms.Of(symbol) {
			if f.SymbolsAt[symbol] == 0 {
				lostIn[term] = symbol
			}
		}
	}
	count := func(wanted []string) (t Tally) {
		missing := map[string]bool{}
		for _, term := range wanted {
			switch symbol, isLost := lostIn[term]; {
			case isLost:
				missing[symbol] = true
			case found[term] != 0:
				t.Found += weightOf(term)
			case !terms.IsWeak(term):
				missing[term] = true
			}
		}
		t.Missing = float64(len(missing))
		return t
	}
	f.InCore, f.InHead, f.All = count(subject.Core), count(subject.Head), count(subject.Terms)
	for _, term := range subject.Terms {
		switch {
		case found[term] != 0:
			f.Found = append(f.Found, term)
		case !terms.IsWeak(term):
			f.Missing = append(f.Missing, term)
		}
		if found[term]&Changed != 0 {
			f.Fresh++
		}
	}
}
