package match

import (
	"maps"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// Fit is how well the changes of an index answer to a subject.
type Fit struct {
	// Changes are those that answer best.
	Changes []int
	// Located means that the subject names a file or an artifact, and that it did change.
	Located bool
	// Unreadable means that a change in that place has no lines to compare.
	Unreadable bool
	// Untouched are the files said to be changed that are not, and NoArtifact says the same of tests or docs.
	Untouched  []string
	NoArtifact bool
	// Symbols tells where each symbol of the subject was found, if anywhere.
	Symbols map[string]Where
	// Found and Missing divide the subject's words.
	Found, Missing []string
	// Head and All are the shares found of the words that say what changed, and of all words.
	Head, All float64
	// Fresh counts the words found in changed lines, and not only beside them.
	Fresh int
}

// Weigh sets a subject against the changes.
func (ix *Index) Weigh(subject prose.Subject) Fit {
	fit := Fit{Symbols: map[string]Where{}}
	place := ix.locate(subject, &fit)
	allowed := func(i int) bool { _, found := slices.BinarySearch(place, i); return found || !fit.Located }
	for _, symbol := range subject.Symbols {
		fit.Symbols[symbol] = ix.findSymbol(symbol, allowed)
	}
	fit.Changes = ix.cover(subject, allowed, &fit)
	if fit.Located && (len(fit.Changes) == 0 || len(subject.Targets) > 0) {
		fit.Changes = append(fit.Changes, slices.DeleteFunc(slices.Clone(place), func(i int) bool { return slices.Contains(fit.Changes, i) })...)
	}
	fit.Unreadable = slices.ContainsFunc(place, func(i int) bool { return len(ix.Changes[i].Hunks) == 0 })
	return fit
}

// locate returns the changes in the place that the subject names.
func (ix *Index) locate(subject prose.Subject, fit *Fit) (place []int) {
	for _, target := range subject.Targets {
		named := ix.Named(target)
		if place = append(place, named...); len(named) == 0 {
			fit.Untouched = append(fit.Untouched, target)
		}
	}
	if subject.Artifact != "" {
		holders := ix.Where(func(file gitint.File) bool { return Is(subject.Artifact, file) })
		if fit.NoArtifact = len(holders) == 0 && len(place) == 0; len(subject.Targets) == 0 {
			place = holders
		}
	}
	if len(subject.Targets) == 0 && len(place) == 0 {
		for _, name := range subject.Scope {
			place = append(place, ix.Named(name)...)
		}
		if len(place) == 0 && len(subject.Scope) == 1 && len(subject.Paths) == 0 {
			fit.Untouched = subject.Scope
		}
	}
	slices.Sort(place)
	fit.Located = len(place) > 0
	return slices.Compact(place)
}

// Is reports whether a change is to a kind of file.
func Is(artifact prose.Artifact, file gitint.File) bool {
	name := strings.ToLower(file.Path)
	lines := func(test func(string) bool) bool {
		return slices.ContainsFunc(file.Added(), test) || slices.ContainsFunc(file.Removed(), test)
	}
	switch artifact {
	case prose.Tests:
		return files.IsTest(file.Path) || !files.IsDoc(file.Path) && lines(func(line string) bool {
			return strings.Contains(line, "assert") || strings.Contains(line, "est") && files.TestLine().MatchString(line)
		})
	case prose.Docs:
		return files.IsDoc(file.Path) || strings.Contains(name, "doc") || lines(files.IsComment)
	case prose.Readme:
		return strings.Contains(name, "readme")
	case prose.Changelog:
		return slices.ContainsFunc([]string{"change", "news", "history", "release"}, func(word string) bool { return strings.Contains(name, word) })
	}
	return files.IsManifest(file.Path) || files.IsLockfile(file.Path)
}

// findSymbol says where the identifiers of a piece of code are. With several, most must be there.
func (ix *Index) findSymbol(symbol string, allowed func(int) bool) (where Where) {
	wanted, found := 0, 0
	for identifier := range terms.Identifiers(symbol) {
		if len(strings.Trim(identifier, "-_")) < 2 {
			continue
		}
		var own Where
		for _, p := range ix.holders(terms.Key(identifier)) {
			if allowed(p.change) {
				own |= p.where
			}
		}
		if own == 0 {
			own = ix.findParts(identifier, allowed)
		}
		if wanted++; own != 0 {
			found, where = found+1, where|own
		}
	}
	if wanted == 0 {
		return InContext
	}
	if found*2 < wanted {
		return 0
	}
	return where
}

// findParts finds an identifier inside a longer one, as "retry_limit" in "default_retry_limit".
func (ix *Index) findParts(identifier string, allowed func(int) bool) (where Where) {
	parts := terms.Parts(identifier)
	wanted := []string{terms.Stem(strings.Join(parts, ""))}
	if len(parts) > 2 {
		wanted = nil
		for i := 1; i < len(parts); i++ {
			wanted = append(wanted, terms.Stem(parts[i-1]+parts[i]))
		}
	}
	counts := map[int]int{}
	for _, term := range wanted {
		for _, p := range ix.holders(term) {
			if counts[p.change]++; allowed(p.change) && counts[p.change] == len(wanted) {
				where |= p.where
			}
		}
	}
	return where
}

// cover picks the few files that hold most of the subject's words.
func (ix *Index) cover(subject prose.Subject, allowed func(int) bool, fit *Fit) (chosen []int) {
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
	found := map[string]Where{}
	for round := range max(mostFiles, len(subject.Targets)) {
		best, gain := "", 0.0
		for _, file := range slices.Sorted(maps.Keys(held)) {
			if own := gainOf(held[file], found); own > gain {
				best, gain = file, own
			}
		}
		if gain == 0 || round > 0 && len(held[best]) < 2 && !fit.Located {
			break
		}
		for term, where := range held[best] {
			found[term] |= where
		}
		slices.Sort(changes[best])
		chosen = append(chosen, slices.Compact(changes[best])...)
	}
	for _, term := range subject.Terms {
		if found[term] == 0 {
			fit.Missing = append(fit.Missing, term)
			continue
		}
		if fit.Found = append(fit.Found, term); found[term]&Changed != 0 {
			fit.Fresh++
		}
	}
	fit.Head, fit.All = share(subject.Head, found), share(subject.Terms, found)
	return chosen
}

func gainOf(held, found map[string]Where) (gain float64) {
	for term, where := range held {
		switch {
		case found[term] != 0:
		case where == InContext:
			gain += 0.5
		default:
			gain++
		}
	}
	return gain
}

func share(wanted []string, found map[string]Where) float64 {
	count := 0
	for _, term := range wanted {
		if found[term] != 0 {
			count++
		}
	}
	return float64(count) / float64(max(1, len(wanted)))
}
