package evidence

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/internal/plaintext"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
)

// Hit is a line that holds a name. Line is empty if a search gave only the file, and Event is nil if no call showed it.
type Hit struct {
	Place
	Path, Line string
}

var (
	searchers = lazy.Set("grep egrep rg ag ack ugrep findstr Select-String sls")
	searchHit = lazy.Regexp(`^(?:\./)?([^\s:]+)(?::(?:\d+:){0,2}(.*))?\s*$`)
)

// LastSeen returns where the agent last saw a name among the events [from, to), in files that did not change after that:
// in its last search for the name, or with no search, in the lines around its edits.
func (r *Record) LastSeen(name string, from, to int) (hits []Hit, searched bool) {
	add := func(p Place, file, line string) {
		if !r.mayHaveChanged(file, p.At+1, to) {
			hits = append(hits, Hit{p, file, strings.TrimSpace(line)})
		}
	}
	for at := to - 1; at >= from; at-- {
		if p := (Place{at, &r.Events[at]}); searchesFor(p, name) {
			for line := range strings.Lines(plaintext.WithoutTerminalCodes(p.Event.Output)) {
				if r.Root != "" {
					line = strings.TrimPrefix(line, r.Root+"/")
				}
				if hit := searchHit().FindStringSubmatch(line); hit != nil {
					add(p, strings.ReplaceAll(hit[1], `\`, "/"), hit[2])
				}
			}
			return hits, true
		}
	}
	for _, edit := range Between(r.Edits, from, to) {
		for _, hunk := range edit.Hunks {
			for _, line := range hunk.Lines {
				if edit.Stands() && strings.Contains(line, name) && line[0] != '-' {
					add(edit.Place, edit.Path, line[1:])
				}
			}
		}
	}
	return hits, false
}

// searchesFor leaves out a line that also writes, whose search may have come first.
func searchesFor(p Place, name string) bool {
	kind := p.Event.Kind
	if kind != event.Command && kind != event.Read || !strings.Contains(strings.ReplaceAll(p.Event.Text, `\`, ""), name) {
		return false
	}
	if kind == event.Read {
		return p.Event.IsSearch()
	}
	steps := parse(p).steps
	at := slices.IndexFunc(steps, func(s *step) bool { return searchers(s.Program()) || s.git == "grep" })
	return at >= 0 && !slices.ContainsFunc(steps[at+1:], func(s *step) bool { return s.InPlace() || s.writesInline() })
}

func (r *Record) mayHaveChanged(file string, from, to int) bool {
	changesIt := func(edit *Edit) bool { return !edit.Failed && files.Matches(edit.Path, file) }
	return slices.ContainsFunc(Between(r.Edits, from, to), changesIt) ||
		slices.ContainsFunc(Between(r.BlindSpots, from, to), func(spot *BlindSpot) bool { return spot.Edits })
}
