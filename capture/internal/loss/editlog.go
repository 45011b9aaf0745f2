package loss

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/capture/internal/statefile"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/secret"
)

// A work tree's edit log says which session wrote which lines, by their hashes. It lies apart from the
// sessions, so it still ties a session to a commit when that session's own record is gone.
const (
	editLog = "edits"
	// largestEditLog holds about 1,500 edits. A full log is set aside, and replaces the one before it.
	largestEditLog = 256 << 10
	// pruned stands in place of the commit, in a line that says that a session was removed on purpose.
	pruned = "pruned"
)

// loggedEdit is one line of the edit log.
type loggedEdit struct {
	session string
	// head is the commit that was checked out.
	head string
	at   time.Time
	keys []string
}

// tellingLines returns the longest lines that a change adds or, if it adds none, removes.
// It leaves out those with a secret, which a diff shows only masked.
func tellingLines(change diff.File, most int) []string {
	lines := change.Added()
	if len(lines) == 0 {
		lines = change.Removed()
	}
	slices.SortStableFunc(lines, func(a, b string) int { return len(b) - len(a) })
	return slices.DeleteFunc(lines[:min(len(lines), most)], func(line string) bool { return secret.Hide(line) != line })
}

// lineKeys hashes a file's lines without what a formatter may alter.
func lineKeys(path string, lines []string) (keys []string) {
	for _, line := range lines {
		words := strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if len(words) > 0 {
			keys = append(keys, shortHash(path+"\n"+strings.Join(words, "")))
		}
	}
	return keys
}

// Recorded adds to the edit log what the ledger has just taken.
func (l Log) Recorded(events []event.Event) (err error) {
	const linesOfFile, mostKeys = 8, 400
	for _, e := range events {
		if e.Kind == event.Disk || e.Status == event.Started || e.Kind == event.Write && e.Status != event.OK {
			continue
		}
		var keys []string
		for _, change := range e.Changes {
			if secret.File(change.Path) { // a short secret can be guessed from its hash
				change.Hunks = nil
			}
			own := lineKeys(change.Path, tellingLines(change, max(1, min(linesOfFile, mostKeys/len(e.Changes)))))
			if keys = append(keys, own...); len(own) == 0 {
				keys = append(keys, shortHash(change.Path))
			}
		}
		if len(keys) > 0 {
			err = errors.Join(err, l.log(loggedEdit{l.name(), l.Repo.HeadID(), e.Time, keys[:min(len(keys), mostKeys)]}))
		}
	}
	return err
}

func (l Log) log(edit loggedEdit) error {
	line := fmt.Sprintf("\n%s %s %d %s", edit.session, edit.head, edit.at.UnixNano(), strings.Join(edit.keys, " "))
	return statefile.AppendToLog(filepath.Join(l.treeDir(), editLog), line, largestEditLog)
}

// readEditLog returns the edits of the sessions that were not pruned since, newest first. It takes only lines with a wanted word.
func readEditLog(treeDir string, isWanted func(word string) bool) (edits []loggedEdit) {
	for _, name := range []string{editLog + ".1", editLog} {
		_ = ledger.Lines(filepath.Join(treeDir, name), func(_ int, line []byte) error { // most work trees have no older log
			for word := range strings.SplitSeq(string(line), " ") {
				if word == pruned || isWanted(word) {
					edits = withLogLine(edits, strings.Split(string(line), " "))
					break
				}
			}
			return nil
		})
	}
	slices.Reverse(edits)
	return edits
}

func withLogLine(edits []loggedEdit, fields []string) []loggedEdit {
	if len(fields) < 3 {
		return edits
	}
	if fields[1] == pruned {
		return slices.DeleteFunc(edits, func(edit loggedEdit) bool { return edit.session == fields[0] })
	}
	if at, err := strconv.ParseInt(fields[2], 10, 64); err == nil {
		edits = append(edits, loggedEdit{fields[0], fields[1], time.Unix(0, at), fields[3:]})
	}
	return edits
}
