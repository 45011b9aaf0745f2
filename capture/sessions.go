package capture

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/capture/internal/sentinel"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// hashedID is the length of what stands in a file's name for a session id that is not a plain name.
const hashedID = 32

// Ref names a session without reading it.
type Ref struct {
	Agent    string
	ID       string
	Modified time.Time

	store Store
	// dir is the ledger's folder for the work tree at root.
	root, dir string
	// recorded is the ledger's file and size its length. transcript is the agent's file.
	recorded, transcript string
	size                 int64
	transcriptTime       time.Time
}

// Root returns the work tree that the session worked in.
func (r Ref) Root() string { return r.root }

func (r Ref) tree() string { return filepath.Base(r.dir) }

// name is TREE/FILE, whether or not the ledger has the file.
func (r Ref) name() string { return r.tree() + "/" + filepath.Base(ledger.Path("", r.Agent, r.ID)) }

func isSessionFile(name string) bool {
	return strings.HasSuffix(name, ledger.Extension) && !strings.HasPrefix(name, ledger.Person+".")
}

// withRecord adds the ledger's file to what is known of a session. An empty file is none.
func (r Ref) withRecord(file string, info fs.FileInfo) Ref {
	if info.Size() == 0 {
		return r
	}
	r.Agent, r.ID, _ = strings.Cut(strings.TrimSuffix(info.Name(), ledger.Extension), ".")
	if len(r.ID) == hashedID {
		header, _ := ledger.ReadHeader(file)
		r.ID = cmp.Or(header.ID, r.ID)
	}
	r.dir, r.recorded, r.size, r.Modified = filepath.Dir(file), file, info.Size(), info.ModTime()
	if r.transcriptTime.After(r.Modified) {
		r.Modified = r.transcriptTime
	}
	return r
}

// Sessions lists a work tree's sessions, newest first: those in the ledger, and those that only their agent recorded.
func (s Store) Sessions(repo *gitint.Repo) ([]Ref, error) {
	dir := s.treeDir(repo)
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	refs := map[string]Ref{}
	for _, found := range s.transcripts(repo) {
		refs[path.Base(found.name())] = found
	}
	for _, file := range files {
		if info, err := file.Info(); isSessionFile(file.Name()) && err == nil && info.Size() > 0 {
			ref := refs[file.Name()].withRecord(filepath.Join(dir, file.Name()), info)
			ref.store, ref.root = s, repo.Root
			refs[file.Name()] = ref
		}
	}
	return slices.SortedFunc(maps.Values(refs), newestFirst), nil
}

// Session finds one of a work tree's sessions in the ledger, by its whole id.
func (s Store) Session(repo *gitint.Repo, agent, id string) (Ref, bool) {
	file := ledger.Path(s.treeDir(repo), agent, id)
	info, err := os.Stat(file)
	if err != nil {
		return Ref{}, false
	}
	ref := Ref{store: s, root: repo.Root}.withRecord(file, info)
	return ref, ref.recorded != ""
}

// transcripts lists the sessions that the agents themselves keep for a work tree, oldest first.
func (s Store) transcripts(repo *gitint.Repo, nearby ...string) (refs []Ref) {
	place, dir := placeOf(repo.Root, false), s.treeDir(repo)
	place.Nearby = nearby
	place.Origins = adapter.LoadOrigins(filepath.Join(s.Dir, "origins.cache"))
	defer place.Origins.Save()
	for _, a := range adapters() {
		if a.Transcripts == nil {
			continue
		}
		for _, transcript := range a.Transcripts(place) {
			if info, err := os.Stat(transcript.Path); err == nil && info.Mode().IsRegular() {
				refs = append(refs, Ref{Agent: a.ID, ID: transcript.Session, Modified: info.ModTime(),
					store: s, root: repo.Root, dir: dir, transcript: transcript.Path, transcriptTime: info.ModTime()})
			}
		}
	}
	slices.SortStableFunc(refs, func(a, b Ref) int { return a.Modified.Compare(b.Modified) })
	return refs
}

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
		session.Events = event.Merge(withoutDamage(session.Events), transcript.Events)
		session.Sources, session.Partial, session.Skipped = append(session.Sources, "transcript"), session.Partial && transcript.Partial, transcript.Skipped
	}
	return session, nil
}

// cameTo reports whether a session that began outside a work tree wrote or ran anything in it, and makes it that tree's.
func cameTo(session *event.Session, root string) bool {
	beganOutside := event.IsAbs(event.Relative(session.Root, "", root))
	reroot(*session, root)
	session.Root = root
	return beganOutside && slices.ContainsFunc(session.Events, func(e event.Event) bool {
		return e.Kind == event.Command && filepath.IsLocal(e.Dir) || slices.ContainsFunc(e.Changes, func(f diff.File) bool { return filepath.IsLocal(f.Path) })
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
