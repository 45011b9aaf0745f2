package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/internal/event"
)

// Flaw is something that a check of the ledger found.
type Flaw struct {
	File string
	// Line is 0 if the flaw is the whole file's.
	Line    int
	Message string
	// Explained means that it is no sign of damage: a write cut off by a crash, or a recorded prune.
	Explained bool
}

// Verification is what a check of the ledger read and found.
type Verification struct {
	Files, Lines int
	Flaws        []Flaw
}

// Verify checks every file of the ledger in dir. It takes no lock and writes nothing.
func Verify(dir string) (Verification, error) {
	var v Verification
	catalog, err := Catalog(dir)
	if err != nil {
		return v, err
	}
	paths, err := Files(dir)
	if err != nil {
		return v, err
	}
	if path := filepath.Join(dir, catalogFile); exists(path) {
		paths = append(paths, path)
	} else if exists(headPath(path)) {
		v.Flaws = append(v.Flaws, Flaw{File: path, Message: "the file is missing"})
	}
	ids := map[string]bool{}
	for _, path := range paths {
		delete(catalog, path)
		check := fileCheck{Verification: &v, path: path, ids: ids, sidecars: sidecarReader{session: path}}
		if err := check.run(); err != nil {
			return v, err
		}
	}
	for _, path := range slices.Sorted(maps.Keys(catalog)) {
		v.Flaws = append(v.Flaws, absence(path, catalog[path]))
	}
	return v, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func absence(path string, listing Listing) Flaw {
	if !listing.Pruned {
		return Flaw{File: path, Message: "the file is missing, and no prune explains it"}
	}
	message := fmt.Sprintf("pruned at %s, with %d lines", listing.Time.Format(time.RFC3339), listing.Lines)
	return Flaw{File: path, Message: message, Explained: true}
}

// fileCheck follows one file's chain.
type fileCheck struct {
	*Verification
	path     string
	ids      map[string]bool
	sidecars sidecarReader

	// end is where the chain has got to, saved where it should end, and stray the last line that was out of order.
	end, saved, stray head
	// last is the number of the last whole line.
	last int
	// cut and lost hold flaws that a later line may yet explain: lines that stop short, and missing contents.
	cut, lost []int
}

func (c *fileCheck) run() error {
	defer c.sidecars.close()
	c.saved = readHead(c.path) // before the lines, so that a writer at work cannot put it ahead of them
	if err := Lines(c.path, c.visit); err != nil {
		return err
	}
	c.Files++
	complete := c.end.next >= c.saved.next
	if !complete && len(c.cut) == 0 {
		c.flaw(c.last+1, "the file ends here, but %d more were written: lines were removed", c.saved.next-c.end.next)
	}
	c.settleCut(complete)
	for _, number := range c.lost {
		c.flaw(number, "its content in the sidecar is missing or altered")
	}
	return nil
}

func (c *fileCheck) flaw(number int, format string, args ...any) {
	c.Flaws = append(c.Flaws, Flaw{File: c.path, Line: number, Message: fmt.Sprintf(format, args...)})
}

func (c *fileCheck) visit(number int, raw []byte) error {
	c.Lines++
	var line Line
	damage := json.Unmarshal(raw, &line)
	if err := CheckVersion(c.path, line.Version); err != nil {
		return err
	}
	switch {
	case damage != nil && StopsShort(raw):
		c.cut = append(c.cut, number)
	case damage != nil || line.Version < 1:
		c.flaw(number, "malformed: not a ledger line")
	default:
		c.checkLink(number, line, event.HashOf(raw))
		c.checkPayload(number, line)
	}
	return nil
}

// StopsShort reports whether raw is the start of a line. After a power cut, its rest may read as zeros.
func StopsShort(raw []byte) bool {
	const start = `{"v":`
	raw = bytes.TrimRight(raw, "\x00")
	if len(raw) <= len(start) {
		return bytes.HasPrefix([]byte(start), raw)
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	return bytes.HasPrefix(raw, []byte(start)) && errors.Is(decoder.Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
}

// settleCut tells a crash from an edit: the chain never went through a line that a crash tore.
func (c *fileCheck) settleCut(chainGoesRound bool) {
	for _, number := range c.cut {
		if chainGoesRound {
			const torn = "torn by a crash or a full disk; the chain is whole without it"
			c.Flaws = append(c.Flaws, Flaw{File: c.path, Line: number, Message: torn, Explained: true})
		} else {
			c.flaw(number, "cut short after it was written")
		}
	}
	c.cut = nil
}

func (c *fileCheck) checkLink(number int, line Line, hash string) {
	if c.stray == (head{next: line.Seq, hash: line.Prev}) && line.Seq > 0 { // one flaw is enough for a run of lines
		c.end = c.stray
	}
	hadCut := len(c.cut) > 0
	c.settleCut(line.Seq == c.end.next)
	switch {
	case line.Seq > c.end.next && !hadCut:
		c.flaw(number, "sequence gap: seq %d stands where %d should; lines were removed or moved", line.Seq, c.end.next)
	case line.Seq < c.end.next:
		c.flaw(number, "out of order: seq %d follows %d; a line was moved or repeated", line.Seq, c.end.next-1)
		c.stray = head{next: line.Seq + 1, hash: hash}
		return
	case line.Seq == c.end.next && line.Prev != c.end.hash:
		c.flaw(max(c.last, 1), "edited: its hash is not the one that the next line holds")
	}
	if line.Seq+1 == c.saved.next && hash != c.saved.hash {
		c.flaw(number, "edited: its hash is not the one that was noted when it was written")
	}
	c.end, c.stray, c.last = head{next: line.Seq + 1, hash: hash}, head{}, number
}

func (c *fileCheck) checkPayload(number int, line Line) {
	if line.Seal != nil {
		c.lost = nil
	}
	if line.Content != nil && c.sidecars.read(line) == nil {
		if line.Seal != nil {
			c.flaw(number, "what its seal kept is missing or altered")
		} else {
			c.lost = append(c.lost, number)
		}
	}
	if r := line.Entry; r != nil {
		if c.ids[r.ID] {
			c.flaw(number, "repeated id %q", r.ID)
		}
		c.ids[r.ID] = true
	}
}
