// Package journal holds the commands over the whole ledger: record, query, digest, verify and prune, and the exchange with vaults.
package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/report"
)

// Query is the query command's flags.
type Query struct {
	capture.Filter
	From, To, Order, Format string
	Limit                   int
}

func (f Query) query() (q capture.Query, err error) {
	switch {
	case !slices.Contains([]string{"", "ok", "error", "aborted"}, f.Status):
		return q, fmt.Errorf("--status: %q is not ok, error or aborted", f.Status)
	case f.Order != "desc" && f.Order != "asc":
		return q, fmt.Errorf("--order: %q is not desc or asc", f.Order)
	case f.Limit < 1:
		return q, errors.New("--limit: must be 1 or more")
	case f.Format != "table" && f.Format != "text" && f.Format != "json":
		return q, fmt.Errorf("--format: %q is not table or json", f.Format)
	}
	const beyondAnyJournal = 1 << 30
	// One more than is shown tells whether any were left out.
	q = capture.Query{Filter: f.Filter, OldestFirst: f.Order == "asc", Limit: min(f.Limit, beyondAnyJournal) + 1}
	q.Action = strings.ToLower(q.Action)
	q.Since, q.Until, err = parsePeriod(f.From, f.To, time.Now())
	return q, err
}

// Print lists the entries that match.
func (f Query) Print(store capture.Store) error {
	q, err := f.query()
	if err != nil {
		return err
	}
	redactor, err := pipeline.JournalRedactor(store)
	if err != nil {
		return err
	}
	entries, err := store.Query(q)
	if err = warnOfDamage(err); err != nil {
		return err
	}
	shown := entries[:min(len(entries), f.Limit)]
	if redactEntries(redactor, shown); f.Format == "json" {
		err = printJSON(shown)
	} else {
		err = printEntries(shown)
	}
	if len(entries) > len(shown) {
		console.Warn(fmt.Errorf("more than %d match; raise --limit to see the rest", f.Limit))
	}
	console.SayHidden(redactor.Hidden())
	return err
}

// warnOfDamage lets a command go on with the lines that could be read.
func warnOfDamage(err error) error {
	if !errors.Is(err, capture.ErrDamaged) {
		return err
	}
	console.Warn(fmt.Errorf("%w; `orunmila verify` shows where", err))
	return nil
}

func redactEntries(redactor *report.Redactor, entries []capture.Entry) {
	for i := range entries {
		r := &entries[i]
		r.Subject, r.Summary = redactor.Text(r.Subject), redactor.Text(r.Summary)
	}
}

func printJSON(entries []capture.Entry) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(entries)
}

func printEntries(entries []capture.Entry) error {
	if len(entries) == 0 {
		fmt.Println("No receipts match.")
		return nil
	}
	table := console.NewTable("RECORDED (UTC)", "AGENT", "ACTION", "STATUS", "MODEL", "TOKENS", "TIME", "SUBJECT", "SUMMARY")
	for _, r := range entries {
		tokens := ""
		if r.Tokens != (capture.Tokens{}) {
			tokens = fmt.Sprintf("%d/%d", r.Tokens.Input, r.Tokens.Output)
		}
		recorded := r.Recorded.UTC().Format(time.DateTime)
		table.Row(recorded, r.Agent, r.Action, r.Status, r.Model, tokens, duration(r.DurationMS), r.Subject, r.Summary)
	}
	return table.Flush()
}
