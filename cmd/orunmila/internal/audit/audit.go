// Package audit judges a repository's past sessions and commits, one by one, and adds the verdicts up.
package audit

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/journal"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/report"
)

// Options are audit's flags.
type Options struct {
	Since, Range     string
	Format, HTMLFile string
	KeepHome         bool
}

// auditor holds what every worker reads, and the sum that they add to.
type auditor struct {
	Options
	repo    *gitint.Repo
	since   time.Time
	history history
	// ids are those of all the repository's sessions, sorted.
	ids []string

	mutex sync.Mutex
	sum   report.Audit
	// commits holds the best account of each commit.
	commits  map[string]account
	redactor *report.Redactor
}

// Run prints the audit of the working folder's repository.
func Run(o Options) error {
	write, isKnown := map[string]func(io.Writer, report.Audit) error{
		"json": report.AuditJSON, "markdown": report.AuditMarkdown,
		"text": func(w io.Writer, a report.Audit) error { return report.AuditText(w, a, console.WantsColor(os.Stdout)) },
	}[o.Format]
	if !isKnown {
		return fmt.Errorf("unknown format %q; use text, json or markdown", o.Format)
	}
	a := &auditor{Options: o, commits: map[string]account{}}
	if err := a.run(); err != nil {
		return err
	}
	if err := write(os.Stdout, a.sum); err != nil {
		return err
	}
	if o.HTMLFile != "" {
		if err := console.Save(o.HTMLFile, func(w io.Writer) error { return report.AuditHTML(w, a.sum) }); err != nil {
			return err
		}
	}
	if o.Format != "text" || o.HTMLFile != "" { // text shows too little of what the count covers
		console.SayHidden(a.redactor.Hidden())
	}
	if len(a.sum.Skipped) > 0 && a.sum.IsEmpty() {
		return errors.New("nothing could be read")
	}
	return nil
}

func (a *auditor) run() error {
	sessions, err := a.prepare()
	if err != nil {
		return err
	}
	inParallel(a, "sessions", sessions, a.addSession)
	receipted := slices.DeleteFunc(a.history.receipted, func(commit gitint.Logged) bool { return a.commits[commit.ID].ByAgent })
	inParallel(a, "receipts", receipted, a.addReceipted)
	for _, each := range a.commits {
		a.sum.Commits = append(a.sum.Commits, each.AuditCommit)
	}
	a.sum.Sort()
	for i, tally := range a.sum.Agents { // a model may be named by its path
		a.sum.Agents[i].Model = a.redactor.Text(tally.Model)
	}
	return nil
}

// prepare finds out all that would fail for every session alike, and returns the sessions to read.
func (a *auditor) prepare() (sessions [][]capture.Ref, err error) {
	if a.since, err = journal.ParseMoment("--since", a.Since, time.Now()); err != nil {
		return nil, err
	}
	var store capture.Store
	if a.repo, store, err = pipeline.RepoAndStore(); err != nil {
		return nil, err
	}
	applied, _, err := pipeline.PolicyOf(a.repo)
	if err != nil {
		return nil, err
	}
	if a.redactor, err = pipeline.NewRedactor(pipeline.Judgement{Repo: a.repo}, a.KeepHome); err != nil {
		return nil, err
	}
	a.sum = report.Audit{Policy: applied.String(), Since: a.Since, Range: a.redactor.Text(a.Range)}
	if home, _ := os.UserHomeDir(); a.repo.Root != home {
		a.sum.Repository = a.redactor.Text(filepath.Base(a.repo.Root))
	}
	if sessions, err = pipeline.Sessions(store, a.repo); err != nil {
		return nil, err
	}
	for _, refs := range sessions {
		a.ids = append(a.ids, refs[0].ID)
	}
	slices.Sort(a.ids)
	sessions = slices.DeleteFunc(sessions, func(refs []capture.Ref) bool { return lastWritten(refs).Before(a.since) })
	a.history, err = readHistory(a.repo, a.Range, a.since, sessions)
	return sessions, err
}

func lastWritten(refs []capture.Ref) time.Time {
	return slices.MaxFunc(refs, func(a, b capture.Ref) int { return a.Modified.Compare(b.Modified) }).Modified
}

// inParallel works on every core. An item that fails is noted as skipped.
func inParallel[T any](a *auditor, noun string, items []T, add func(*gitint.Repo, T) error) {
	queue, progress := make(chan T), console.NewProgress("Reading "+noun, len(items))
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		// A repository's reader of objects serves one goroutine.
		repo := &gitint.Repo{Root: a.repo.Root, GitDir: a.repo.GitDir, CommonDir: a.repo.CommonDir}
		workers.Go(func() {
			for item := range queue {
				if err := console.Guarded(func() error { return add(repo, item) }); err != nil {
					a.mutex.Lock()
					a.sum.Skipped = append(a.sum.Skipped, a.redactor.Text(err.Error()))
					a.mutex.Unlock()
				}
			}
		})
	}
	for i, item := range items {
		progress.Show(i)
		queue <- item
	}
	close(queue)
	workers.Wait()
	progress.Clear()
}

// add redacts what was made of one judgement, and adds it to the sum. The order of the calls does not matter.
func (a *auditor) add(j pipeline.Judgement, part report.Audit, commits []account) (err error) {
	for _, each := range commits {
		part.Commits = append(part.Commits, each.AuditCommit)
	}
	var redactor *report.Redactor
	if len(part.Findings)+len(part.Commits)+len(part.Skipped) > 0 { // most sessions add only counts, and a redactor starts git
		if redactor, err = pipeline.NewRedactor(j, a.KeepHome); err != nil {
			return err
		}
		part = redactor.Audit(part)
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.sum.Add(part); redactor != nil {
		a.redactor.Count(redactor)
	}
	for i, each := range commits {
		each.AuditCommit = part.Commits[i]
		if known, exists := a.commits[each.key]; !exists || each.compare(known) > 0 {
			a.commits[each.key] = each
		}
	}
	return nil
}

// account is what one session, or a receipt, tells of a commit.
type account struct {
	report.AuditCommit
	key string
	// asOf is when the session last did anything before the commit.
	asOf time.Time
}

// compare puts first the account of the agent that made the commit, then a receipt's, then the latest.
func (c account) compare(other account) int {
	rank := func(c account) int { return slices.Index([]bool{c.ByAgent, c.Source.Turn == 0, true}, true) }
	return cmp.Or(rank(other)-rank(c), c.asOf.Compare(other.asOf), cmp.Compare(c.Source.Session, other.Source.Session))
}
