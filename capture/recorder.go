package capture

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/capture/internal/loss"
	"github.com/orunmila-dev/orunmila/capture/internal/statefile"
	"github.com/orunmila-dev/orunmila/capture/internal/witness"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// recorder puts one delivery into one work tree's ledger.
type recorder struct {
	adapter.Adapter
	store    Store
	repo     *gitint.Repo
	path     string
	delivery adapter.Delivery
	now      time.Time
	// isAway means that the agent has worked here before, and is now at work elsewhere.
	isAway bool
}

func (r recorder) events() []event.Event {
	if r.delivery.Leaving {
		if recent, _, _ := ledger.Read(r.path, ledger.HookLookBack); len(recent) > 0 && recent[len(recent)-1].CallID != "" {
			r.delivery.Events = append(r.delivery.Events, event.Event{Kind: event.TurnEnd})
		}
	}
	events := localized(r.delivery, r.repo, r.now)
	placeEdits(events, r.repo)
	return events
}

// placeEdits completes the edits that the work tree still shows. A file that was edited again would mislead, and is left out.
func placeEdits(events []event.Event, repo *gitint.Repo) {
	edits := map[string]int{}
	for _, e := range events {
		for _, change := range e.Changes {
			edits[change.Path]++
		}
	}
	for _, e := range events {
		for i, change := range e.Changes {
			lacksLineNumbers := change.Op == diff.Modified && len(change.Hunks) > 0 && change.Hunks[0].NewStart <= 0
			if !lacksLineNumbers || edits[change.Path] > 1 || !filepath.IsLocal(change.Path) {
				continue
			}
			if content, err := repo.WorkFile(change.Path); err == nil {
				e.Changes[i] = adapter.Placed(change, content)
			}
		}
	}
}

func (r recorder) header() ledger.Header {
	return ledger.Header{ID: r.delivery.Session, Agent: r.ID, Root: r.repo.Root,
		Transcript: r.delivery.Transcript, Partial: !r.delivery.Fresh}
}

func (r recorder) record(events []event.Event) (scanProblem error) {
	lastGrown := statefile.Modified(r.path)
	boundsTurn := func(e event.Event) bool { return e.Kind == event.Prompt || e.Kind == event.TurnEnd }
	if !r.isAway || slices.ContainsFunc(events, boundsTurn) {
		events, scanProblem = witness.Witness{Repo: r.repo, File: r.path}.Observe(events)
	}
	losses := loss.Log{Repo: r.repo, File: r.path}
	err := ledger.Append(r.path, r.header(), events...)
	if err != nil {
		err = errors.Join(err, losses.Unrecorded(events, lastGrown))
	} else {
		err = losses.Recorded(events)
	}
	return errors.Join(scanProblem, err, r.store.flagChanged(r.repo, r.path))
}

func (r recorder) stopAt(end event.Event) (*Stop, error) {
	session, err := readRecorded(r.path, r.repo.Root, ledger.HookLookBack)
	if err != nil {
		return nil, err
	}
	if r.NeedsTranscript {
		recent := event.Session{Root: r.delivery.Dir, Events: adapter.Recent(r.delivery.Transcript, r.Read)}
		settleIn(&recent, r.repo.Root)
		session.Events = event.Merge(session.Events, recent.Events)
	}
	session.OtherTrees = r.store.otherTrees(r.repo.Root, r.ID, session.ID)
	stop := &Stop{Repo: r.repo, Session: session, SentBack: r.delivery.SentBack}
	if end.Status == "" { // nobody reads the answer to a turn that broke off
		stop.reply = r.Reply
	}
	return stop, nil
}

func localized(delivery adapter.Delivery, repo *gitint.Repo, now time.Time) []event.Event {
	dir := delivery.Dir
	if dir == "" {
		dir, _ = os.Getwd()
	}
	roots := spellings(repo.Root, dir)
	events := slices.Clone(delivery.Events)
	for i := range events {
		e := &events[i]
		e.Time, e.Changes = cmp.Or(e.Time, now), slices.Clone(e.Changes)
		if e.Dir != "" || e.Kind != event.Command || e.Status != event.Started { // some agents tell a command's folder only at its end
			e.Dir = event.Relative(cmp.Or(e.Dir, "."), dir)
		}
		e.Relativize(roots...)
	}
	return events
}

// spellings returns root and, if dir reaches it through a symbolic link, that name for it too.
func spellings(root, dir string) []string {
	roots := []string{root}
	if dir == root {
		return roots
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil && resolved != dir {
		if below, inside := strings.CutPrefix(resolved, root); inside && strings.HasSuffix(dir, below) {
			roots = append(roots, strings.TrimSuffix(dir, below))
		}
	}
	return roots
}

// shareTurnStart gives a work tree that the session enters in the middle of a turn that turn's beginning.
func shareTurnStart(recorders []recorder) (err error) {
	first := slices.IndexFunc(recorders, recorder.isRecorded)
	for i, r := range recorders {
		if i == first || r.isRecorded() || slices.ContainsFunc(r.delivery.Events, startsTurn) {
			continue
		}
		var events []event.Event
		isWhole := true
		switch {
		case first >= 0:
			events, isWhole = turnSoFar(recorders[first].path, recorders[first].repo.Root, r.repo.Root)
		case r.cameFromNoTree():
			events = []event.Event{{Kind: event.Prompt, Time: r.now, Automatic: true}}
		default:
			continue
		}
		header := r.header()
		header.Partial = !isWhole
		err = errors.Join(err, ledger.Append(r.path, header, events...))
	}
	return err
}

func (r recorder) isRecorded() bool { return adapter.Exists(r.path) }

// cameFromNoTree reports whether the turn began where nothing is recorded, and no transcript will tell its beginning.
// Its calls up to now did nothing in this work tree.
func (r recorder) cameFromNoTree() bool {
	_, err := gitint.Find(cmp.Or(r.delivery.Project, r.delivery.Dir, "."))
	return err != nil && !adapter.Exists(r.delivery.Transcript)
}

// turnSoFar returns the current turn as a session file has it, with its paths seen from another work tree.
func turnSoFar(path, from, to string) (events []event.Event, isWhole bool) {
	events, _, _ = ledger.Read(path, ledger.HookLookBack)
	for i, e := range slices.Backward(events) {
		if startsTurn(e) {
			events, isWhole = events[i:], true
			break
		}
	}
	events = slices.DeleteFunc(events, func(e event.Event) bool { return e.Kind == event.Disk || e.Kind == event.Sealed })
	for i := range events {
		events[i].Scanned = false // no scan looked at the other work tree
	}
	reroot(event.Session{Root: from, Events: events}, to)
	return events, isWhole
}
