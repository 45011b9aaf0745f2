// Package journal reads the ledger as entries: those that were handed in, and one for each turn and tool call.
package journal

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
)

// Filter chooses entries. An entry must meet every field that is set.
type Filter struct {
	Agent, Action, Status, Model string
	// Subject matches the start of a subject.
	Subject string
	// Since and Until bound the time of recording, and are inclusive.
	Since, Until time.Time
}

func (f Filter) admits(r *ledger.Entry) bool {
	is := func(wanted, value string) bool { return wanted == "" || wanted == value }
	fieldsMatch := is(f.Agent, r.Agent) && is(f.Action, r.Action) && is(f.Status, r.Status) && is(f.Model, r.Model)
	inPeriod := (f.Since.IsZero() || !r.Recorded.Before(f.Since)) && (f.Until.IsZero() || !r.Recorded.After(f.Until))
	return fieldsMatch && inPeriod && strings.HasPrefix(r.Subject, f.Subject)
}

// Each passes the entries of the ledger in dir to visit, file by file. It holds only one turn's open calls in memory.
// It returns how many lines it could not read.
func Each(dir string, filter Filter, visit func(ledger.Entry)) (unreadable int, err error) {
	paths, err := ledger.Files(dir)
	if err != nil {
		return 0, err
	}
	for _, path := range paths {
		r := newReader(path, func(entry *ledger.Entry) {
			if filter.admits(entry) {
				visit(*entry)
			}
		})
		if err := ledger.Lines(path, r.read); err != nil && !errors.Is(err, fs.ErrNotExist) { // it may just have been pruned
			return unreadable, err
		}
		r.finishTurn()
		unreadable += r.unreadable
	}
	return unreadable, nil
}

// Best keeps the first entries by time of recording, of any number that it is given.
type Best struct {
	OldestFirst bool
	// Limit is how many to keep, or 0 for all.
	Limit int

	kept []*ranked
	// last is the entry that a newcomer must beat.
	last    *ranked
	arrived int
}

// ranked breaks ties by order of arrival, which within a file is the order of writing.
type ranked struct {
	ledger.Entry
	arrival int
}

func (b *Best) compare(x, y *ranked) int {
	order := cmp.Or(x.Recorded.Compare(y.Recorded), cmp.Compare(x.arrival, y.arrival))
	if b.OldestFirst {
		return order
	}
	return -order
}

// Add offers an entry.
func (b *Best) Add(r ledger.Entry) {
	const slack = 1024
	b.arrived++
	if b.last != nil && b.compare(&ranked{r, b.arrived}, b.last) > 0 {
		return
	}
	if b.kept = append(b.kept, &ranked{r, b.arrived}); b.Limit > 0 && len(b.kept)/2 > max(b.Limit, slack) {
		b.trim()
	}
}

func (b *Best) trim() {
	slices.SortFunc(b.kept, b.compare)
	if b.Limit > 0 && len(b.kept) >= b.Limit {
		b.kept, b.last = b.kept[:b.Limit], b.kept[b.Limit-1]
	}
}

// Entries returns those that were kept, in order.
func (b *Best) Entries() []ledger.Entry {
	b.trim()
	entries := make([]ledger.Entry, len(b.kept))
	for i, kept := range b.kept {
		entries[i] = kept.Entry
	}
	return entries
}
