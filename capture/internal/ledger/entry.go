package ledger

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/internal/secret"
)

const (
	// JournalGroup is the folder of the entries that were handed in: a file for each UTC day.
	JournalGroup = "journal"
	// Self is the agent name of orunmila's own lines.
	Self = "orunmila"
	// MaxEntry is the most bytes that an entry's texts and detail may have together.
	MaxEntry = 1 << 20
)

// The statuses of an entry.
const (
	StatusOK      = "ok"
	StatusError   = "error"
	StatusAborted = "aborted"
)

// Entry is one item of the journal. Its JSON names are those of audit.v1.
type Entry struct {
	// ID and Recorded are set when it is recorded.
	ID       string    `json:"id"`
	Recorded time.Time `json:"recorded"`
	// Time is when it happened, according to the sender. The default is Recorded.
	Time time.Time `json:"ts"`
	// Agent is 1 to 64 ASCII letters, digits, '.', '_' and '-', and starts with a letter or digit.
	Agent string `json:"agent"`
	// Action has the form of Agent, in lower case. The default is "other".
	Action string `json:"action"`
	// Status is "ok" (the default), "error" or "aborted".
	Status     string  `json:"status"`
	Provider   string  `json:"provider,omitempty"`
	Model      string  `json:"model,omitempty"`
	DurationMS float64 `json:"durationMs,omitempty"`
	Tokens     Tokens  `json:"tokens,omitzero"`
	// Subject is the path or object that it concerns.
	Subject string `json:"subject,omitempty"`
	Summary string `json:"summary,omitempty"`
	// SourceID is the id of the inbox message that it came from.
	SourceID string `json:"sourceId,omitempty"`
	// Detail is any JSON value.
	Detail json.RawMessage `json:"detail,omitempty"`
}

// Tokens counts what a model read and wrote. 0 is unknown.
type Tokens struct {
	Input  int64 `json:"input,omitempty"`
	Output int64 `json:"output,omitempty"`
}

func (r Entry) withDefaults() Entry {
	r.Action, r.Status = cmp.Or(strings.ToLower(strings.TrimSpace(r.Action)), "other"), cmp.Or(r.Status, StatusOK)
	return r
}

// Validate returns an error that names the first field that may not be recorded.
func (r Entry) Validate() error {
	const addressRule = "1 to 64 letters, digits, '.', '_' or '-', starting with a letter or digit"
	switch r = r.withDefaults(); {
	case !isAddress(r.Agent):
		return fmt.Errorf("agent: %.80q is not %s", r.Agent, addressRule)
	case !isAddress(r.Action):
		return fmt.Errorf("action: %.80q is not %s", r.Action, addressRule)
	case r.Status != StatusOK && r.Status != StatusError && r.Status != StatusAborted:
		return fmt.Errorf("status: %.80q is not ok, error or aborted", r.Status)
	case r.Time.UTC().Year() < 0 || r.Time.UTC().Year() > 9999:
		return errors.New("ts: the year must be from 0 to 9999")
	case !isAmount(r.DurationMS):
		return errors.New("durationMs: must be from 0 to 2^53")
	case !isAmount(float64(r.Tokens.Input)) || !isAmount(float64(r.Tokens.Output)):
		return errors.New("tokens: must be from 0 to 2^53")
	case len(r.Provider)+len(r.Model)+len(r.Subject)+len(r.Summary)+len(r.SourceID)+len(r.Detail) > MaxEntry:
		return fmt.Errorf("summary, detail and the other texts: over %d MiB together", MaxEntry>>20)
	// In its line it lies deeper, and must still be within the decoder's limit.
	case len(r.Detail) > 0 && (!json.Valid(r.Detail) || !json.Valid([]byte("[[["+string(r.Detail)+"]]]"))):
		return errors.New("detail: not JSON, or nested too deeply")
	}
	return nil
}

func isAmount(n float64) bool { return n >= 0 && n <= math.Exp2(53) }

func isAddress(name string) bool {
	return name != "" && len(name) <= 64 && strings.Trim(name, nameCharacters+".") == "" && !strings.ContainsAny(name[:1], "._-")
}

// EntryID returns an id in the customary form, from a time and six or more distinguishing characters.
func EntryID(at time.Time, distinct string) string {
	return "rcp_" + strconv.FormatInt(at.UnixMilli(), 36) + distinct
}

// AppendEntries adds entries to the ledger in dir, and returns them as stored. If one is invalid, none is added.
func AppendEntries(dir string, entries []Entry) ([]Entry, error) {
	now := time.Now().UTC().Truncate(time.Millisecond)
	stored := make([]Entry, len(entries))
	for i, r := range entries {
		if err := r.Validate(); err != nil {
			return nil, err
		}
		r = r.withDefaults()
		r.Subject, r.Summary = secret.Hide(r.Subject), secret.Hide(r.Summary)
		r.ID, r.Recorded, r.Time = EntryID(now, strings.ToLower(rand.Text()[:10])), now, cmp.Or(r.Time.UTC(), now)
		stored[i] = r
	}
	if len(stored) == 0 {
		return nil, nil
	}
	header := Header{ID: now.Format(time.DateOnly), Agent: JournalGroup}
	return stored, extend(Path(filepath.Join(dir, JournalGroup), header.Agent, header.ID), &header, func(c *chain) error {
		for i := range stored {
			if err := c.add(Line{Entry: &stored[i]}); err != nil {
				return err
			}
		}
		return c.writeDurably()
	})
}
