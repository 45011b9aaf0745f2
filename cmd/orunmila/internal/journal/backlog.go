package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
)

// entrySource passes entries to visit, in any order.
type entrySource func(visit func(capture.Entry)) error

// exported counts the entries that an export added, and those that had got there before.
type exported struct{ Added, Had int }

// backlog finds the entries that a vault or an inbox lacks. It works on disk, since either side can hold millions.
type backlog struct {
	// ids has a line for each id: alone if the receiver has it, and otherwise with its entry's rank in time.
	// entries has a line for each entry, after its rank. A rank alone strikes that entry out.
	ids, entries *sorter
}

func newBacklog(m memory) (backlog, error) {
	ids, errIDs := newSorter(m.path + ".ids")
	entries, errEntries := newSorter(m.path + ".receipts")
	return backlog{ids, entries}, errors.Join(errIDs, errEntries)
}

func (b backlog) discard() {
	b.ids.discard()
	b.entries.discard()
}

// exclude notes an id that the receiver has.
func (b backlog) exclude(id string) { b.addID(id, "") }

// addID gives an entry and the message that carried it the same key.
func (b backlog) addID(id, rank string) {
	if id != "" {
		b.ids.add(strconv.Quote(strings.TrimPrefix(id, messageID(""))) + "\t" + rank)
	}
}

// deliver passes on the journal's entries that were not excluded, oldest first.
func (b backlog) deliver(journal entrySource, send func(capture.Entry) error) (count exported, err error) {
	total := 0
	err = journal(func(r capture.Entry) {
		total++
		rank := fmt.Sprintf("%s%012d", r.Recorded.UTC().Format("20060102150405.000000000"), total)
		r.Detail = nil
		b.addID(r.ID, rank)
		b.addID(r.SourceID, rank)
		b.entries.add(rank + "\t" + oneLine(r))
	})
	if err != nil {
		return count, err
	}
	err = eachKeyed(b.ids, func(rank string, repeated bool) error {
		if repeated && rank != "" {
			b.entries.add(rank + "\t")
		}
		return nil
	})
	if err != nil {
		return count, err
	}
	err = eachKeyed(b.entries, func(encoded string, repeated bool) error {
		if repeated || encoded == "" {
			return nil
		}
		var r capture.Entry
		if err := json.Unmarshal([]byte(encoded), &r); err != nil {
			return err
		}
		count.Added++
		return send(r)
	})
	count.Had = total - count.Added
	return count, err
}

// eachKeyed passes on the values of "key\tvalue" lines in order, and says whether the line before had the same key.
func eachKeyed(lines *sorter, visit func(value string, repeated bool) error) error {
	previous := ""
	return lines.drain(func(line string) error {
		key, value, _ := strings.Cut(line, "\t")
		repeated := key == previous
		previous = key
		return visit(value, repeated)
	})
}
