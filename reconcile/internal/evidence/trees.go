package evidence

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
)

// inOtherTree reports whether a check ran on the code of another work tree: in its folder, or on paths that all lead there.
func (r *reader) inOtherTree(s *step) bool {
	return len(r.OtherTrees) > 0 && all(r.placesChecked(s), r.isInOtherTree)
}

// namesThisTree reports whether a check was pointed at this work tree, from wherever it was started.
func (r *reader) namesThisTree(s *step) bool {
	return slices.ContainsFunc(r.placesChecked(s), func(place string) bool { return !Outside(place) })
}

func (r *reader) placesChecked(s *step) (places []string) {
	for _, filter := range s.check.Filters {
		if strings.Contains(filter, "/") || Outside(s.dir) {
			places = append(places, r.pathFrom(s, filter))
		}
	}
	if len(places) == 0 {
		return []string{s.dir}
	}
	return places
}

// isInOtherTree takes the innermost tree, since a linked worktree may lie inside the main one.
func (r *reader) isInOtherTree(place string) bool {
	full := event.Relative(place, r.Root, "")
	return slices.ContainsFunc(r.OtherTrees, func(root string) bool {
		return !Outside(event.Relative(full, "", root)) && (Outside(place) || len(root) > len(r.Root))
	})
}
