package journal

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
)

// place is where a block stands.
type place struct {
	file string
	line int
}

func (p place) String() string { return fmt.Sprintf("%s:%d", p.file, p.line) }

type vaultCheck struct {
	capture.Verification
	ids  map[string]place
	seqs map[string]map[int64]place
}

// Verify checks the vault's ledger as far as a format without hashes allows. Its Lines are blocks.
func (v vaultFolder) Verify() (capture.Verification, error) {
	c := vaultCheck{ids: map[string]place{}, seqs: map[string]map[int64]place{}}
	days, err := v.days()
	if err != nil {
		return c.Verification, err
	}
	for _, day := range days {
		data, err := os.ReadFile(v.dayPath(day))
		if err != nil {
			return c.Verification, err
		}
		c.checkDay(v.dayPath(day), readBlocks(data, ledgerMarker))
	}
	for _, agent := range slices.Sorted(maps.Keys(c.seqs)) {
		numbers := slices.Sorted(maps.Keys(c.seqs[agent]))
		for i := 1; i < len(numbers); i++ {
			if numbers[i] != numbers[i-1]+1 {
				c.warn(c.seqs[agent][numbers[i]], "sequence gap, which pruning also leaves: %s goes from seq %d to %d", agent, numbers[i-1], numbers[i])
			}
		}
	}
	return c.Verification, nil
}

func (c *vaultCheck) flaw(at place, format string, args ...any) {
	c.Flaws = append(c.Flaws, capture.Flaw{File: at.file, Line: at.line, Message: fmt.Sprintf(format, args...)})
}

// warn notes a flaw that the format does not count as an error.
func (c *vaultCheck) warn(at place, format string, args ...any) {
	c.flaw(at, format, args...)
	c.Flaws[len(c.Flaws)-1].Explained = true
}

func (c *vaultCheck) checkDay(path string, blocks []block) {
	c.Files++
	var latest time.Time
	lastSeq := map[string]int64{}
	for _, b := range blocks {
		c.Lines++
		here := place{path, b.line}
		e, recorded, err := parseVaultEntry(b)
		if err != nil {
			c.warn(here, "malformed block: %v", err)
			continue
		}
		if c.seqs[e.Agent] == nil {
			c.seqs[e.Agent] = map[int64]place{}
		}
		sameID, idTaken := c.ids[e.ID]
		sameSeq, seqTaken := c.seqs[e.Agent][*e.Seq]
		switch {
		case idTaken:
			c.flaw(here, "repeated id %q, also at %s", e.ID, sameID)
		case seqTaken:
			c.flaw(here, "repeated seq %d of %s, also at %s", *e.Seq, e.Agent, sameSeq)
		case recorded.Before(latest) || *e.Seq < lastSeq[e.Agent]:
			c.warn(here, "out of order: it was recorded before the block above it")
		}
		c.ids[e.ID], c.seqs[e.Agent][*e.Seq], latest, lastSeq[e.Agent] = here, here, recorded, *e.Seq
	}
}
