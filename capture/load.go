package capture

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/capture/internal/sentinel"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// Load reads the session, with hooks, transcript and the sentinel's record merged.
// It has no events if it turns out to belong to another work tree.
func (r Ref) Load() (event.Session, error) {
	load := r.loadRecorded
	if r.recorded == "" {
		load = r.loadTranscript
	}
	session, err := load()
	if err != nil {
		return session, err
	}
	session.OtherTrees = r.store.otherTrees(r.root, r.Agent, r.ID)
	timed := true
	for i := range session.Events {
		if session.Events[i].Time.IsZero() { // the agent keeps no times, and it was no later than this
			session.Events[i].Time, timed = r.Modified.UTC(), false
		}
	}
	if timed {
		session = sentinel.Join(session, r.dir)
	}
	return session, nil
}

func (r Ref) loadTranscript() (event.Session, error) {
	session, err := ReadTranscript(r.transcript, r.root)
	if errors.Is(err, errNoConversation) || err == nil && session.Root != r.root && !cameTo(&session, r.root) {
		return event.Session{ID: r.ID, Agent: r.Agent, Root: r.root}, nil
	}
	placeEdits(session.Events, &gitint.Repo{Root: r.root})
	return session, err
}

func (r Ref) loadRecorded() (event.Session, error) {
	session, err := readRecorded(r.recorded, r.root, ledger.Whole)
	if err != nil {
		return session, err
	}
	session.ID, session.Agent = r.ID, r.Agent // the header may be lost
	header, _ := ledger.ReadHeader(r.recorded)
	file := cmp.Or(r.transcript, header.Transcript)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		if a, _ := adapterFor(r.Agent); a.NeedsTranscript {
			session.Skipped = map[string]int{"transcript not found, and this agent's hooks do not tell everything": 1}
		}
		return session, nil
	}
	transcript, err := ReadTranscript(file, r.root)
	switch {
	case errors.Is(err, errNoConversation):
	case err != nil: // there is still the hooks' record, so this is reported and no more
		session.Skipped = map[string]int{err.Error(): 1}
	case transcript.Events[0].Time.IsZero() && slices.ContainsFunc(session.Events, isSeal):
		// Without times, nothing tells which of its events the seals already stand for.
	default:
		if transcript.Root != r.root {
			reroot(transcript, r.root)
		}
		if slices.ContainsFunc(session.Events, func(e event.Event) bool { return e.CallID != "" }) && !session.Partial {
			transcript.Events = slices.DeleteFunc(transcript.Events, func(e event.Event) bool { return e.Text == adapter.OnlyWords })
		}
		session.Events = event.Merge(withoutDamage(session.Events), transcript.Events)
		session.Sources = append(session.Sources, "transcript")
		session.Partial, session.Skipped = session.Partial && transcript.Partial, transcript.Skipped
	}
	return session, nil
}

// cameTo reports whether a session that began outside a work tree wrote or ran anything in it, and makes it that tree's.
func cameTo(session *event.Session, root string) bool {
	beganOutside := !event.Inside(session.Root, root)
	reroot(*session, root)
	session.Root = root
	return beganOutside && slices.ContainsFunc(session.Events, func(e event.Event) bool {
		wroteHere := slices.ContainsFunc(e.Changes, func(f diff.File) bool { return filepath.IsLocal(f.Path) })
		return wroteHere || e.Kind == event.Command && filepath.IsLocal(e.Dir)
	})
}

// reroot rewrites the paths of a session that began in another folder and came to this work tree later.
func reroot(session event.Session, root string) {
	for i := range session.Events {
		e := &session.Events[i]
		dir := event.Relative(e.Dir, session.Root)
		e.Dir = session.Root
		e.Relativize(root)
		e.Dir = event.Relative(dir, "", root)
	}
}

// loadEdits reads a session as far as it takes to tell what was written.
func (r Ref) loadEdits() (event.Session, error) {
	if r.recorded == "" || r.transcript != "" {
		return r.Load()
	}
	header, err := ledger.ReadHeader(r.recorded)
	if err != nil || adapter.Exists(header.Transcript) {
		return r.Load()
	}
	events, err := ledger.ReadEdits(r.recorded)
	return event.Session{Root: r.root, Events: event.Fold(events)}, err
}

// withoutDamage drops the gaps that damage left, and the events that it emptied, so that a transcript can fill them in.
func withoutDamage(events []event.Event) []event.Event {
	if !slices.ContainsFunc(events, ledger.IsDamage) || slices.ContainsFunc(events, isSeal) {
		return events
	}
	return slices.DeleteFunc(events, func(e event.Event) bool {
		hasWords := e.Kind == event.Prompt || e.Kind == event.Message || e.Kind == event.Command
		return ledger.IsDamage(e) || hasWords && e.Text == "" || e.Kind == event.Write && len(e.Changes) > 0 && e.Changes[0].Opaque
	})
}

func isSeal(e event.Event) bool { return e.Kind == event.Sealed }

func readRecorded(path, root string, lookBack int64) (event.Session, error) {
	header, err := ledger.ReadHeader(path)
	if err != nil && !errors.Is(err, ledger.ErrNoHeader) {
		return event.Session{}, err
	}
	events, whole, err := ledger.Read(path, lookBack)
	return event.Session{ID: header.ID, Agent: header.Agent, Root: root, Sources: []string{"hooks"},
		Partial: header.Partial || !whole, Events: event.Fold(event.Once(events))}, err
}
