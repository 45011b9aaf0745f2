package evidence

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/internal/plaintext"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
)

// Use is a line of code that holds a name.
type Use struct {
	Place
	Path, Line string
}

var (
	searchers = lazy.Set("grep egrep rg ag ack ugrep findstr Select-String sls")
	searchHit = lazy.Regexp(`^(?:\./)?([^\s:]+):(?:\d+:){0,2}(.*)`)
	defines   = lazy.Regexp(`\b(def|defp|func|fn|fun|function|class|type|interface|struct|const|let|var)\s+(self\.|\(.*\) )?$`)
)

// UsesLeft returns the uses of a name that the record shows to be in the code after the events [from, to): those that the last search
// for it found in files that have not changed since, or with no search, those among the lines around each file's last edit.
func (r *Record) UsesLeft(name string, from, to int) (uses []Use) {
	add := func(p Place, file, line string) {
		before, _, _ := strings.Cut(line, name)
		isComment := files.IsComment(line) || strings.Contains(before, "// ") || strings.Contains(before, "# ")
		isOwnCode := files.Language(file) != "" && !Outside(file) && !files.IsDerived(diff.File{Path: file})
		isUse := !isComment && files.HasLiteral(files.WithoutLiterals(line), name) && !defines().MatchString(before)
		if isOwnCode && isUse && !r.mayHaveChanged(file, p.At+1, to) {
			uses = append(uses, Use{p, file, strings.TrimSpace(line)})
		}
	}
	for at := to - 1; at >= from; at-- {
		if p := (Place{at, &r.Events[at]}); searchesFor(p, name) {
			for line := range strings.Lines(plaintext.WithoutTerminalCodes(p.Event.Output)) {
				if hit := searchHit().FindStringSubmatch(line); hit != nil {
					add(p, strings.ReplaceAll(hit[1], `\`, "/"), hit[2])
				}
			}
			return uses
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
	return uses
}

// searchesFor leaves out a line that also writes, whose search may have come first.
func searchesFor(p Place, name string) bool {
	if p.Event.Kind != event.Command || !strings.Contains(strings.ReplaceAll(p.Event.Text, `\`, ""), name) {
		return false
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
