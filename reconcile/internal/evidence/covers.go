package evidence

import (
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// Covers reports whether r checks everything that other checked, whatever their results.
func (r *Run) Covers(other *Run) bool {
	if r.Kind != other.Kind || !r.canInclude(other) {
		return false
	}
	if len(r.Filters) == 0 && within(other.Dir, r.Dir) {
		return true
	}
	paths, names := r.selection()
	otherPaths, otherNames := other.selection()
	// More paths widen a run, and more names narrow it.
	return all(otherPaths, func(inner string) bool {
		return slices.ContainsFunc(paths, func(outer string) bool { return within(inner, outer) })
	}) && all(names, func(name string) bool {
		return slices.ContainsFunc(otherNames, func(narrower string) bool { return selects(name, narrower) })
	})
}

// canInclude reports whether r's tool is other's, or may start it.
func (r *Run) canInclude(other *Run) bool {
	mine, theirs := r.Check, other.Check
	switch {
	case mine.Tool == theirs.Tool:
		return true
	case mine.Language != "" && theirs.Language != "" && mine.Language != theirs.Language:
		return false
	case r.Unrecognised:
		return false
	case mine.Task && theirs.Task && len(mine.Kinds) > 0 && !other.ByHook && !other.Unrecognised && len(theirs.Kinds) > 0:
		// "test" may include "test:api", but "test:web" does not.
		return all(taskName(mine.Tool), func(word string) bool { return slices.Contains(taskName(theirs.Tool), word) })
	case mine.Task:
		return true
	}
	// A project has one test runner and one compiler for a language, under several names, but it may have several linters.
	sameLanguage := mine.Language != "" && mine.Language == theirs.Language
	if theirs.Task {
		return sameLanguage || theirs.Language == "" && len(theirs.Filters) == 0 && len(mine.Filters) == 0
	}
	return sameLanguage && r.Kind != runner.Lint && r.Kind != runner.Format
}

// taskName returns the words of a task's name, without its runner and those that do not narrow it.
func taskName(tool string) []string {
	_, name, _ := strings.Cut(tool, " ")
	words := strings.FieldsFunc(name, func(c rune) bool { return strings.ContainsRune(" :-_", c) })
	return slices.DeleteFunc(words, func(word string) bool {
		return oneOf(word, "all", "ci", "fix", "check", "run", "coverage")
	})
}

// selection parts the filters into the places that a run checks, seen from the root, and the names that narrow it further.
func (r *Run) selection() (paths, names []string) {
	for _, filter := range r.Filters {
		file, test, hasTest := strings.Cut(filter, "::")
		if !looksLikePath(file) {
			names = append(names, filter)
			continue
		}
		place := strings.TrimSuffix(file, "...")
		if !path.IsAbs(place) {
			place = path.Join(r.Dir, place)
		}
		if base := path.Base(place); base == "tests" || base == "test" || base == "spec" {
			place = path.Dir(place) // it holds all the tests of its parent
		}
		if hasTest {
			place += "/" + strings.ReplaceAll(test, "::", "/")
		}
		paths = append(paths, place)
	}
	if len(paths) == 0 {
		paths = []string{r.Dir}
	}
	return paths, names
}

func looksLikePath(filter string) bool {
	extension := path.Ext(filter)
	isFile := len(extension) > 1 && len(extension) <= 4 && extension == strings.ToLower(extension)
	return !strings.ContainsAny(filter, "|^ ") && !strings.HasPrefix(filter, "@") && (strings.Contains(filter, "/") || isFile)
}

// selects reports whether a pattern picks every test that a narrower one does. Runners match by part of a name.
func selects(pattern, narrower string) bool {
	choices := func(s string) []string {
		return strings.FieldsFunc(strings.ReplaceAll(s, " or ", "|"), func(c rune) bool { return strings.ContainsRune("|()^$", c) })
	}
	return all(choices(narrower), func(choice string) bool {
		return slices.ContainsFunc(choices(pattern), func(part string) bool { return strings.Contains(choice, part) })
	})
}

func within(inner, outer string) bool {
	inner, outer = path.Clean(inner), path.Clean(outer)
	return outer == "." || inner == outer || strings.HasPrefix(inner, outer+"/") || strings.HasPrefix(inner, outer+":")
}
