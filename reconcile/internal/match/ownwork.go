package match

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

var (
	// importLine also takes a line that holds only a quoted name, as in a block of Go's imports.
	importLine = lazy.Regexp(`^\s*((import|package|using|use|require(_relative)?|#\s*include|extern crate|@import)\b|from \S+ import\b|` +
		`(const|let|var) [^=]+= *require\(|(\w+ )?"[\w./-]+"\s*$|#!)`)
	stockWords = lazy.Set("if else elif elsif then fi end do done for while switch case default break continue return pass try catch " +
		"except finally raise throw defer async await public private protected static void override def func fn self this super " +
		"nil null none true false ok err error e ex exception as is not in 0 1 __name__ __main__ __init__ main test strict " +
		"log logger logging getlogger t parallel helper fatal div span li ul p td tr")
)

// isCommonplace reports whether anyone might have written a line.
func isCommonplace(line string) bool {
	words := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return r != '_' && !isAlphanumeric(r) })
	return !slices.ContainsFunc(words, func(word string) bool { return !stockWords(word) }) || importLine().MatchString(line)
}

// Telling returns a change with only the lines that can show whose it is: those that it adds, or deletes with nothing in their
// place. Lines that it only moves, and those that anyone might write, are left out.
func Telling(file diff.File) diff.File {
	balance := map[string]int{}
	for _, line := range file.Added() {
		balance[bare(line)]++
	}
	for _, line := range file.Removed() {
		balance[bare(line)]--
	}
	var lines []string
	for _, hunk := range file.Hunks {
		isReplaced := false
		for _, line := range slices.Backward(hunk.Lines) {
			isAdded, isRemoved := strings.HasPrefix(line, "+"), strings.HasPrefix(line, "-")
			isReplaced = isAdded || isRemoved && isReplaced
			isOwn := isAdded && balance[bare(line[1:])] > 0 || isRemoved && !isReplaced && balance[bare(line[1:])] < 0
			if isOwn && !isCommonplace(line[1:]) {
				lines = append(lines, line)
			}
		}
	}
	file.Hunks = []diff.Hunk{{Lines: lines}}
	return file
}

// Replaced returns a change with only the lines that it removes, the commonplace ones aside.
func Replaced(file diff.File) diff.File {
	return withoutLines(file, func(line string) bool { return line[0] != '-' || isCommonplace(line[1:]) })
}

// Overlaps reports whether two changes have more lines in common than chance would give them: a few, or half of either.
func (l *Lines) Overlaps(other *Lines) bool {
	const few = 3
	shared := 0
	for line := range other.lines {
		if l.lines[line] {
			shared++
		}
	}
	return shared >= few || shared > 0 && 2*shared >= min(len(l.lines), len(other.lines))
}

// Reworks reports whether this change replaces lines that another did, with most of the words that the other brought in.
func (l *Lines) Reworks(other diff.File) bool {
	if slices.ContainsFunc(other.Hunks, l.hasFragment) {
		return true
	}
	return l.RemovesLike(other) && mostlyIn(terms.Set{}.Add(strings.Join(l.file.Added(), "\n")), novelties(withoutCommonplace(other)))
}

// FollowsScript reports whether most of the words that one of this change's hunks brings in are those of a script.
func (l *Lines) FollowsScript(script string) bool {
	words := terms.Set{}.Add(script)
	return slices.ContainsFunc(withoutCommonplace(l.file).Hunks, func(hunk diff.Hunk) bool {
		return mostlyIn(words, novelties(diff.File{Hunks: []diff.Hunk{hunk}}))
	})
}

func mostlyIn(known terms.Set, words []string) bool { return 2*len(known.Among(words)) > len(words) }

func withoutCommonplace(file diff.File) diff.File {
	return withoutLines(file, func(line string) bool { return isCommonplace(line[1:]) })
}

// Rest returns what another change does beyond this one.
func (l *Lines) Rest(other diff.File) diff.File {
	return withoutLines(other, func(line string) bool { return l.lines[line[:1]+bare(line[1:])] })
}

// withoutLines turns the unwanted changed lines into blank context, so that their neighbours do not become adjacent.
func withoutLines(file diff.File, unwanted func(line string) bool) diff.File {
	file.Hunks = slices.Clone(file.Hunks)
	for i, hunk := range file.Hunks {
		file.Hunks[i].Lines = slices.Clone(hunk.Lines)
		for n, line := range hunk.Lines {
			if line != "" && unwanted(line) {
				file.Hunks[i].Lines[n] = " "
			}
		}
	}
	return file
}

// IsEmpty reports whether the change has no line with a letter or a digit.
func (l *Lines) IsEmpty() bool { return len(l.lines) == 0 }

// Contains reports whether this change adds and removes every line that another does, those that cancel out aside.
func (l *Lines) Contains(other diff.File) bool {
	theirs := LinesOf(other).lines
	opposite := map[byte]string{'+': "-", '-': "+"}
	shared := false
	for line := range theirs {
		if shared = shared || l.lines[line]; !l.lines[line] && !theirs[opposite[line[0]]+line[1:]] {
			return false
		}
	}
	return shared
}
