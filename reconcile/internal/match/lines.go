package match

import (
	"slices"
	"strings"
	"unicode"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// Lines is the content of a change, without what a formatter may alter.
type Lines struct {
	file  diff.File
	lines map[string]bool
	words terms.Set // of the added lines
}

// LinesOf prepares a change for comparison.
func LinesOf(file diff.File) *Lines {
	l := &Lines{file: file, lines: map[string]bool{}}
	for _, hunk := range file.Hunks {
		for _, line := range essence(hunk, "+-") {
			l.lines[line] = true
		}
	}
	return l
}

// essence returns a hunk's lines that have one of the marks, and a letter or a digit.
func essence(hunk diff.Hunk, marks string) (lines []string) {
	for _, line := range hunk.Lines {
		if line == "" || !strings.Contains(marks, line[:1]) {
			continue
		}
		if strings.ContainsFunc(line, isAlphanumeric) {
			lines = append(lines, line[:1]+bare(line[1:]))
		}
	}
	return lines
}

func bare(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(`"',;`, r) {
			return -1
		}
		return r
	}, line)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// hasHalfOf reports whether at least half of what a hunk adds is here. For a hunk that adds nothing, its removals count.
func (l *Lines) hasHalfOf(hunk diff.Hunk) bool {
	wanted := essence(hunk, "+")
	if len(wanted) == 0 {
		wanted = essence(hunk, "-")
	}
	return l.count(wanted)*2 >= max(1, len(wanted))
}

// HasAllOf reports whether everything that a change adds is here.
func (l *Lines) HasAllOf(file diff.File) bool {
	return !slices.ContainsFunc(file.Hunks, func(hunk diff.Hunk) bool { added := essence(hunk, "+"); return l.count(added) < len(added) })
}

func (l *Lines) count(lines []string) (found int) {
	for _, line := range lines {
		if l.lines[line] {
			found++
		}
	}
	return found
}

// RemovesLike reports whether this change takes out a line that the other took out too.
func (l *Lines) RemovesLike(other diff.File) bool {
	return slices.ContainsFunc(other.Hunks, func(hunk diff.Hunk) bool { return l.count(essence(hunk, "-")) > 0 })
}

// Holds reports whether this change contains work of another change to the same file, perhaps reworked since.
func (l *Lines) Holds(other Change) bool {
	if other.Script != "" && len(l.file.Hunks) > 0 && other.Op == diff.Modified {
		return terms.Set{}.Add(other.Script).HasAny(novelties(l.file))
	}
	if len(l.lines) == 0 || len(other.Hunks) == 0 { // a binary file, a rename, a deletion
		return l.file.Op == other.Op || l.file.Op == diff.Renamed || other.Op == diff.Renamed
	}
	if slices.ContainsFunc(other.Hunks, l.hasHalfOf) || slices.ContainsFunc(l.file.Hunks, LinesOf(other.File).hasHalfOf) {
		return true
	}
	if slices.ContainsFunc(other.Hunks, l.hasFragment) {
		return true
	}
	if l.words == nil {
		l.words = terms.Set{}.Add(strings.Join(l.file.Added(), "\n"))
	}
	return l.RemovesLike(other.File) && l.words.HasAny(novelties(other.File))
}

// MayBeFragment reports whether an edit has no place, and so may be part of a line.
func MayBeFragment(hunk diff.Hunk) bool { return hunk.NewStart == 0 && hunk.OldStart == 0 }

// hasFragment reports whether an edit to part of a line lies within lines that this change replaced.
func (l *Lines) hasFragment(hunk diff.Hunk) bool {
	if !MayBeFragment(hunk) {
		return false
	}
	within := func(mark string) bool {
		fragments := essence(hunk, mark)
		for line := range l.lines {
			if len(fragments) > 0 && line[:1] == mark && strings.Contains(line[1:], fragments[0][1:]) {
				return true
			}
		}
		return false
	}
	return within("+") && within("-")
}

// novelties are the identifiers that a change brings in, or else those that it takes out.
func novelties(file diff.File) []string {
	only := func(these, those []string) (keys []string) {
		known := terms.Set{}.Add(strings.Join(those, "\n"))
		for identifier := range terms.Identifiers(strings.Join(these, "\n")) {
			if key := terms.Key(identifier); !known[key] {
				keys = append(keys, key)
			}
		}
		return keys
	}
	if added := only(file.Added(), file.Removed()); len(added) > 0 {
		return added
	}
	return only(file.Removed(), file.Added())
}
