// Package journal reads the ledger as receipts: those that were handed in, and one for each turn and tool call.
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

// Filter chooses receipts. A receipt must meet every field that is set.
type Filter struct {
	Agent, Action, Status, Model string
	// Subject matches the start of a subject.
	Subject string
	// Since and Until bound the time of recording, and are inclusive.
	Since, Until time.Time
}

func (f Filter) admits(r *ledger.Receipt) bool {
	is := func(wanted, value string) bool { return wanted == "" || wanted == value }
	return is(f.Agent, r.Agent) && is(f.Action, r.Action) && is(f.Status, r.Status) && is(f.Model, r.Model) && strings.HasPrefix(r.Subject, f.Subject) &&
		(f.Since.IsZero() || !r.Recorded.Before(f.Since)) && (f.Until.IsZero() || !r.Recorded.After(f.Until))
}

// Each passes the receipts of the ledger in dir to visit, file by file. It holds only one turn's open calls in memory.
// It returns how many lines it could not read.
func Each(dir string, filter Filter, visit func(ledger.Receipt)) (unreadable int, err error) {
	paths, err := ledger.Files(dir)
	if err != nil {
		return 0, err
	}
	for _, path := range paths {
		r := newReader(path, func(receipt *ledger.Receipt) {
			if filter.admits(receipt) {
				visit(*receipt)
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

// Best keeps the first receipts by time of recording, of any number that it is given.
type Best struct {
	OldestFirst bool
	// Limit is how many to keep, or 0 for all.
	Limit int

	kept []*ranked
	// last is the receipt that a newcomer must beat.
	last    *ranked
	arrived int
}

// ranked breaks ties by order of arrival, which within a file is the order of writing.
type ranked struct {
	ledger.Receipt
	arrival int
}

func (b *Best) compare(x, y *ranked) int {
	order := cmp.Or(x.Recorded.Compare(y.Recorded), cmp.Compare(x.arrival, y.arrival))
	if b.OldestFirst {
		return order
	}
	return -order
}

// Add offers a receipt.
func (b *Best) Add(r ledger.Receipt) {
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

// Receipts returns those that were kept, in order.
func (b *Best) Receipts() []ledger.Receipt {
	b.trim()
	receipts := make([]ledger.Receipt, len(b.kept))
	for i, kept := range b.kept {
		receipts[i] = kept.Receipt
	}
	return receipts
}
