package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report"
)

// Status prints the repository's sessions and open findings, and the ledger's size.
func Status(store capture.Store) error {
	holdings, err := store.Holdings()
	if err != nil {
		return err
	}
	repo, err := gitint.Find(".")
	if errors.Is(err, gitint.ErrNoRepository) {
		fmt.Println("Not inside a git repository.")
		err = nil
	} else if err == nil {
		err = errors.Join(printSessions(store, repo, holdings), printOpenFindings())
	}
	sessions, size, here := 0, int64(0), int64(0)
	for _, h := range holdings {
		if size += h.Bytes; h.Session != nil {
			sessions++
		}
		if isAbout(h, repo) {
			here += h.Bytes
		}
	}
	fmt.Printf("\nLedger: %s in %s, with %s; %s is this repository's.\n",
		console.ByteSize(size), report.Harmless(store.Dir), console.Quantity(sessions, "session"), console.ByteSize(here))
	return err
}

func isAbout(h capture.Holding, repo *gitint.Repo) bool {
	return h.Repo != nil && repo != nil && h.Repo.Root == repo.Root
}

func printSessions(store capture.Store, repo *gitint.Repo, holdings []capture.Holding) error {
	const mostListed = 10
	refs, err := store.Sessions(repo)
	if err != nil {
		return err
	} else if len(refs) == 0 {
		fmt.Println("No sessions in this repository. If an agent has worked here, `orunmila doctor` shows what is wrong.")
		return nil
	}
	fmt.Printf("%s in this repository:\n", console.Quantity(len(refs), "session"))
	table := console.NewTable("AGENT", "SESSION", "LAST ACTIVE", "RECORD")
	for _, ref := range refs[:min(len(refs), mostListed)] {
		source := "transcript only"
		if slices.ContainsFunc(holdings, func(h capture.Holding) bool { return h.Holds(ref) }) {
			source = "ledger"
		}
		table.Row(ref.Agent, ref.ID, ref.Modified.Local().Format(time.DateTime), source)
	}
	if err := table.Flush(); err != nil || len(refs) <= mostListed {
		return err
	}
	fmt.Printf("and %d older\n", len(refs)-mostListed)
	return nil
}

func printOpenFindings() error {
	j, err := pipeline.Judge(pipeline.Request{AlsoCommitted: true})
	if err != nil {
		return err
	}
	redactor, err := pipeline.RedactorFor(j)
	if err != nil {
		return err
	}
	for _, spot := range j.Coverage.BlindSpots {
		if spot.Reason == reconcile.LostRecord {
			fmt.Printf("\nNot seen: %s\n", report.Harmless(redactor.Text(spot.Detail)))
		}
	}
	open := slices.DeleteFunc(j.Findings, func(f reconcile.Finding) bool { return !pipeline.IsOpenAccusation(f) })
	judged := cmp.Or(j.Coverage.Change, "the latest turn")
	if j.Coverage.Unpushed != "" {
		judged += " and " + j.Coverage.Unpushed
	}
	if len(open) == 0 {
		fmt.Printf("\nNo open findings on %s.\n", judged)
		return nil
	}
	fmt.Printf("\n%s on %s; `orunmila check` shows the evidence:\n", console.Quantity(len(open), "open finding"), judged)
	table := console.NewTable("LEVEL", "OUTCOME", "ID", "WHERE", "SAW")
	for _, f := range open {
		table.Row(string(f.Level), string(f.Outcome), f.ID, f.Source.String(), redactor.Text(f.Summary))
	}
	return table.Flush()
}
