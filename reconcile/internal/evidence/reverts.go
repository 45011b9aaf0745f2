package evidence

import (
	"cmp"
	"hash/maphash"

	"github.com/orunmila-dev/orunmila/internal/diff"
)

// markReverted finds the edits that a later one took back, by git or by hand.
func markReverted(edits []*Edit) {
	standing := map[string][]*Edit{}
	for _, edit := range edits {
		if edit.Failed {
			continue
		}
		edit.effect = effectOf(edit.File)
		earlier := standing[edit.Path]
		kept := len(earlier) - edit.undone(earlier)
		for _, old := range earlier[kept:] {
			old.Reverted = edit
		}
		if edit.Undoes = kept < len(earlier); edit.Undoes {
			standing[edit.Path] = earlier[:kept]
		} else {
			standing[edit.Path] = append(earlier, edit)
		}
	}
}

// undone returns how many of the latest edits to its file an edit takes back.
func (e *Edit) undone(earlier []*Edit) int {
	const mostUndone = 64
	if e.restores && e.Inferred || e.Op == diff.Deleted && len(earlier) > 0 && earlier[0].Op == diff.Added {
		return len(earlier)
	}
	sum := e.effect
	for n := 1; n <= min(len(earlier), mostUndone); n++ {
		old := earlier[len(earlier)-n]
		if sum += old.effect; sum == 0 && !e.Opaque && !old.Opaque || e.Restores(old.File) {
			return n
		}
	}
	return 0
}

// Cancel reports whether some edits, taken together, leave every line as it was.
func Cancel(edits []*Edit) bool {
	var sum uint64
	first, last := map[string]*Edit{}, map[string]*Edit{}
	for _, edit := range edits {
		first[edit.Path], last[edit.Path] = cmp.Or(first[edit.Path], edit), edit
	}
	for _, edit := range edits {
		if last[edit.Path].Restores(first[edit.Path].File) {
			continue
		}
		if sum += edit.effect; edit.Opaque {
			return false
		}
	}
	return sum == 0
}

func effectOf(file diff.File) (sum uint64) {
	for _, line := range file.Added() {
		sum += maphash.String(seed, line)
	}
	for _, line := range file.Removed() {
		sum -= maphash.String(seed, line)
	}
	return sum
}

var seed = maphash.MakeSeed()
