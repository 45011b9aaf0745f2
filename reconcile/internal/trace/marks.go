package trace

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/secret"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/seal"
)

// anyChange is the mark of an edit whose lines are not known. Every change to its file has it.
const anyChange = "*"

// MarksOfEdit returns short hashes by which to look an edit up. A change that holds the edit has one of them among its own.
func MarksOfEdit(edit *evidence.Edit) []string {
	if edit.Sealed {
		return orAnyChange(linesOf(edit.Prints))
	}
	marks := linesOf(seal.Prints(match.Telling(edit.File)))
	if len(marks) == 0 {
		marks = linesOf(seal.Prints(edit.File))
	}
	// A person may rework what it added, and what it replaced is then all that is left to go by.
	marks = append(marks, linesOf(seal.Prints(match.Replaced(edit.File)))...)
	if slices.ContainsFunc(edit.Hunks, mayBePartOfLine) || slices.ContainsFunc(edit.Hunks, isMasked) {
		marks = append(marks, anyChange)
	}
	return orAnyChange(marks)
}

// MarksOfChange returns the marks under which the edits that a change may hold are found.
func MarksOfChange(file diff.File) []string { return append(linesOf(seal.Prints(file)), anyChange) }

func orAnyChange(marks []string) []string {
	if len(marks) == 0 {
		return []string{anyChange}
	}
	return marks
}

func linesOf(prints diff.File) (lines []string) {
	for _, hunk := range prints.Hunks {
		lines = append(lines, hunk.Lines...)
	}
	return lines
}

// isMasked marks a hunk that only the rest of its session could tell how to compare.
func isMasked(hunk diff.Hunk) bool { return slices.ContainsFunc(hunk.Lines, secret.Masked) }

func mayBePartOfLine(hunk diff.Hunk) bool {
	return match.MayBeFragment(hunk) && !slices.ContainsFunc(hunk.Lines, func(line string) bool { return strings.HasPrefix(line, " ") })
}
