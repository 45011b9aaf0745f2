package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/audit"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/report"
)

func init() { commands = append(commands, queryCommand) }

type queryFlags struct {
	capture.Filter
	since, until, order, format string
	limit                       int
}

func queryCommand() *cobra.Command {
	var f queryFlags
	cmd := &cobra.Command{
		Use:     "query",
		GroupID: groupJournal,
		Short:   "List receipts: what was recorded, and agents' turns and tool calls",
		Long:    "List the journal's receipts, from every repository. Filters combine with AND.\nA TIME is a date, an ISO 8601 time (both UTC unless they name an offset), or a span back from now such as 90m, 12h, 7d or 2w.",
		Example: "  orunmila query --status error --since 7d\n  orunmila query --agent codex --action agent-turn --format json",
		Args:    cobra.NoArgs,
		RunE:    withStore(func(store capture.Store, _ []string) error { return f.run(store) }),
	}
	flags := cmd.Flags()
	flags.StringVar(&f.Agent, "agent", "", "only the agent `NAME`")
	flags.StringVar(&f.Action, "action", "", "only the action `NAME`, such as agent-turn or tool-call")
	flags.StringVar(&f.Status, "status", "", "only the `STATUS` ok, error or aborted")
	flags.StringVar(&f.Model, "model", "", "only the model `NAME`")
	flags.StringVar(&f.Subject, "subject", "", "only subjects that start with `TEXT`")
	flags.StringVar(&f.since, "since", "", "only what was recorded at or after `TIME`")
	flags.StringVar(&f.until, "until", "", "only what was recorded at or before `TIME`; a date includes its whole day")
	flags.StringVar(&f.order, "order", "desc", "`ORDER` by time: desc or asc")
	flags.IntVar(&f.limit, "limit", 100, "list at most `N`")
	flags.StringVar(&f.format, "format", "table", "print as `FORMAT`: table or json")
	return cmd
}

func (f queryFlags) query() (q capture.Query, err error) {
	switch {
	case !slices.Contains([]string{"", "ok", "error", "aborted"}, f.Status):
		return q, fmt.Errorf("--status: %q is not ok, error or aborted", f.Status)
	case f.order != "desc" && f.order != "asc":
		return q, fmt.Errorf("--order: %q is not desc or asc", f.order)
	case f.limit < 1:
		return q, errors.New("--limit: must be 1 or more")
	case f.format != "table" && f.format != "text" && f.format != "json":
		return q, fmt.Errorf("--format: %q is not table or json", f.format)
	}
	const beyondAnyJournal = 1 << 30
	// One more than is shown tells whether any were left out.
	q = capture.Query{Filter: f.Filter, OldestFirst: f.order == "asc", Limit: min(f.limit, beyondAnyJournal) + 1}
	q.Action = strings.ToLower(q.Action)
	q.Since, q.Until, err = parsePeriod(f.since, f.until, time.Now())
	return q, err
}

func (f queryFlags) run(store capture.Store) error {
	q, err := f.query()
	if err != nil {
		return err
	}
	redactor, err := journalRedactor(store)
	if err != nil {
		return err
	}
	if q.Limit <= 2000 {
		collectLessOften()
	}
	receipts, err := store.Query(q)
	if err = warnOfDamage(err); err != nil {
		return err
	}
	shown := receipts[:min(len(receipts), f.limit)]
	if redactReceipts(redactor, shown); f.format == "json" {
		err = printJSON(shown)
	} else {
		err = printReceipts(shown)
	}
	if len(receipts) > len(shown) {
		warn(fmt.Errorf("more than %d match; raise --limit to see the rest", f.limit))
	}
	if hidden := redactor.Hidden(); hidden != "" {
		sayHidden(hidden)
	}
	return err
}

// collectLessOften suits a pass over the ledger that keeps little: the collector would otherwise run hundreds of times.
func collectLessOften() { debug.SetGCPercent(600) }

// warnOfDamage lets a command go on with the lines that could be read.
func warnOfDamage(err error) error {
	if !errors.Is(err, capture.ErrDamaged) {
		return err
	}
	warn(fmt.Errorf("%w; `orunmila verify` shows where", err))
	return nil
}

// journalRedactor hides secrets, the home folder, and the paths that this repository or any in the journal lists.
func journalRedactor(store capture.Store) (*report.Redactor, error) {
	roots, err := store.WorkTrees()
	if err != nil {
		return nil, err
	}
	var j judgement
	j.repo, _ = gitint.Find(".")
	for _, root := range roots {
		j.input.Sessions = append(j.input.Sessions, event.Session{Root: root})
	}
	return redactorFor(j)
}

func redactReceipts(redactor *report.Redactor, receipts []capture.Receipt) {
	for i := range receipts {
		r := &receipts[i]
		r.Subject, r.Summary = redactor.Text(r.Subject), redactor.Text(r.Summary)
	}
}

func printJSON(receipts []capture.Receipt) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(receipts)
}

func printReceipts(receipts []capture.Receipt) error {
	if len(receipts) == 0 {
		fmt.Println("No receipts match.")
		return nil
	}
	table := newTable("RECORDED (UTC)", "AGENT", "ACTION", "STATUS", "MODEL", "TOKENS", "TIME", "SUBJECT", "SUMMARY")
	for _, r := range receipts {
		tokens := ""
		if r.Tokens != (capture.Tokens{}) {
			tokens = fmt.Sprintf("%d/%d", r.Tokens.Input, r.Tokens.Output)
		}
		table.row(r.Recorded.UTC().Format(time.DateTime), r.Agent, r.Action, r.Status, r.Model, tokens, audit.Duration(r.DurationMS), r.Subject, r.Summary)
	}
	return table.Flush()
}

// columns is a table on standard output.
type columns struct{ *tabwriter.Writer }

func newTable(titles ...string) columns {
	table := columns{tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	table.row(titles...)
	return table
}

func (c columns) row(cells ...string) {
	const widest = 80
	for i, cell := range cells {
		if cells[i] = cmp.Or(report.Harmless(cell), "-"); len([]rune(cells[i])) > widest {
			cells[i] = fmt.Sprintf("%.*s…", widest-1, cells[i])
		}
	}
	fmt.Fprintln(c, strings.Join(cells, "\t"))
}
