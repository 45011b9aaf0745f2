package record

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/gitint"
)

// markReverted finds the edits that a later one took back, by git or by hand.
func markReverted(edits []*Edit) {
	const mostUndone = 64
	standing := map[string][]*Edit{}
	for _, edit := range edits {
		earlier := standing[edit.Path]
		if edit.Failed {
			continue
		}
		undone := 0
		switch {
		case edit.restores && edit.Inferred, edit.Op == gitint.Deleted && len(earlier) > 0 && earlier[0].Op == gitint.Added:
			undone = len(earlier)
		case !edit.Opaque:
			balance := lineBalance{}
			balance.add(edit.File)
			for n := 1; n <= min(len(earlier), mostUndone) && undone == 0; n++ {
				if balance.add(earlier[len(earlier)-n].File); len(balance) == 0 && !earlier[len(earlier)-n].Opaque {
					undone = n
				}
			}
		}
		for _, old := range earlier[len(earlier)-undone:] {
			old.Reverted = edit
		}
		if standing[edit.Path], edit.Undoes = earlier[:len(earlier)-undone], undone > 0; undone == 0 {
			standing[edit.Path] = append(earlier, edit)
		}
	}
}

// Cancel reports whether some edits, taken together, leave every line as it was.
func Cancel(edits []*Edit) bool {
	balance := lineBalance{}
	for _, edit := range edits {
		balance.add(edit.File)
	}
	return len(balance) == 0 && !slices.ContainsFunc(edits, func(edit *Edit) bool { return edit.Opaque })
}

// lineBalance counts how often each line was added, less how often it was removed.
type lineBalance map[string]int

func (b lineBalance) add(file gitint.File) {
	for _, hunk := range file.Hunks {
		for _, line := range hunk.Lines {
			switch {
			case strings.HasPrefix(line, "+"):
				b[line[1:]]++
			case strings.HasPrefix(line, "-"):
				b[line[1:]]--
			default:
				continue
			}
			if b[line[1:]] == 0 {
				delete(b, line[1:])
			}
		}
	}
}
