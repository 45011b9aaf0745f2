package capture

import (
	"errors"
	"fmt"
	"slices"

	"github.com/orunmila-dev/orunmila/capture/internal/journal"
	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
)

type (
	// Entry is one item of the journal: something that a program handed in, or an agent's turn or tool call.
	Entry = ledger.Entry
	// Receipt is the name that the journal's formats and its documented calls give to an Entry.
	Receipt = Entry
	// Tokens counts what a model read and wrote.
	Tokens = ledger.Tokens
	// Filter chooses entries.
	Filter = journal.Filter
	// Verification is what Verify read and found.
	Verification = ledger.Verification
	// Flaw is one thing that Verify found.
	Flaw = ledger.Flaw
)

// ErrDamaged comes with the entries that could be read, when some lines of the ledger could not.
var ErrDamaged = errors.New("the ledger has damaged lines")

// Query says which entries to return, and in what order.
type Query struct {
	Filter
	OldestFirst bool
	// Limit is the most to return, or 0 for all.
	Limit int
}

// Record adds entries to the journal, and returns them as stored. If one is invalid, none is added.
// Any number of processes may record at once.
func (s Store) Record(entries ...Entry) ([]Entry, error) {
	return ledger.AppendEntries(s.ledgerDir(), entries)
}

// Query returns entries by their time of recording, the newest first unless the query says otherwise.
func (s Store) Query(q Query) ([]Entry, error) {
	best := journal.Best{OldestFirst: q.OldestFirst, Limit: q.Limit}
	err := s.EachReceipt(q.Filter, best.Add)
	return best.Entries(), err
}

// EachReceipt passes entries to visit in no fixed order. Its memory does not grow with the journal.
func (s Store) EachReceipt(filter Filter, visit func(Entry)) error {
	unreadable, err := journal.Each(s.ledgerDir(), filter, visit)
	if err == nil && unreadable > 0 {
		return fmt.Errorf("%w (%d left out)", ErrDamaged, unreadable)
	}
	return err
}

// WorkTrees returns the folders in which the journal's sessions worked.
func (s Store) WorkTrees() (roots []string, err error) {
	paths, err := ledger.Files(s.ledgerDir())
	for _, path := range paths {
		if header, _ := ledger.ReadHeader(path); header.Root != "" && !slices.Contains(roots, header.Root) {
			roots = append(roots, header.Root)
		}
	}
	return roots, err
}

// Verify checks the ledger's hash chains, sidecars and catalog. It changes nothing.
func (s Store) Verify() (Verification, error) { return ledger.Verify(s.ledgerDir()) }
