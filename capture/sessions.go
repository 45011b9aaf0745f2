package capture

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/event"
	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/gitint"
)

// hashedID is the length of what stands in a file's name for a session id that is not a plain name.
const hashedID = 32

// Ref names a session without reading it.
type Ref struct {
	Agent    string
	ID       string
	Modified time.Time

	root, dir, recorded, transcript string
}

// Sessions lists a work tree's sessions, newest first: those in the ledger, and those that only their agent recorded.
func (s Store) Sessions(repo *gitint.Repo) ([]Ref, error) {
	dir := s.treeDir(repo)
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	refs := map[string]Ref{}
	for _, file := range files {
		name, isSession := strings.CutSuffix(file.Name(), ledger.Extension)
		agent, id, _ := strings.Cut(name, ".")
		if info, err := file.Info(); isSession && agent != personAgent && err == nil && info.Size() > 0 {
			recorded := filepath.Join(dir, file.Name())
			if len(id) == hashedID {
				header, _ := ledger.ReadHeader(recorded)
				id = cmp.Or(header.ID, id)
			}
			refs[recorded] = Ref{Agent: agent, ID: id, Modified: info.ModTime(), root: repo.Root, dir: dir, recorded: recorded}
		}
	}
	for _, found := range s.transcripts(repo) {
		key := ledger.Path(dir, found.Agent, found.ID)
		found.dir, found.recorded = dir, refs[key].recorded
		if refs[key].Modified.After(found.Modified) {
			found.Modified = refs[key].Modified
		}
		refs[key] = found
	}
	var list []Ref
	for _, ref := range refs {
		list = append(list, ref)
	}
	slices.SortFunc(list, func(a, b Ref) int {
		return cmp.Or(b.Modified.Compare(a.Modified), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Agent, b.Agent))
	})
	return list, nil
}

// transcripts lists the sessions that the agents themselves keep for a work tree, oldest first.
func (s Store) transcripts(repo *gitint.Repo) (refs []Ref) {
	place := placeOf(repo.Root, false)
	place.Origins = adapter.LoadOrigins(filepath.Join(s.Dir, "origins.cache"))
	defer place.Origins.Save()
	for _, a := range adapters() {
		if a.Transcripts == nil {
			continue
		}
		for _, transcript := range a.Transcripts(place) {
			if info, err := os.Stat(transcript.Path); err == nil && info.Mode().IsRegular() {
				refs = append(refs, Ref{Agent: a.ID, ID: transcript.Session, Modified: info.ModTime(), root: repo.Root, transcript: transcript.Path})
			}
		}
	}
	slices.SortStableFunc(refs, func(a, b Ref) int { return a.Modified.Compare(b.Modified) })
	return refs
}

// Load reads the session, with hooks, transcript and the sentinel's record merged.
// It has no events if it turns out to belong to another work tree.
func (r Ref) Load() (Session, error) {
	load := r.loadRecorded
	if r.recorded == "" {
		load = r.loadTranscript
	}
	session, err := load()
	if err != nil {
		return session, err
	}
	timed := true
	for i := range session.Events {
		if session.Events[i].Time.IsZero() { // the agent keeps no times, and it was no later than this
			session.Events[i].Time, timed = r.Modified.UTC(), false
		}
	}
	if timed {
		session = withDiskChanges(session, r.dir)
	}
	return session, nil
}

func (r Ref) loadTranscript() (Session, error) {
	session, err := ReadTranscript(r.transcript, r.root)
	if errors.Is(err, errNoConversation) || err == nil && session.Root != r.root {
		return Session{ID: r.ID, Agent: r.Agent, Root: r.root}, nil
	}
	placeEdits(session.Events, &gitint.Repo{Root: r.root})
	return session, err
}

func (r Ref) loadRecorded() (Session, error) {
	session, err := readRecorded(r.recorded, r.root, ledger.Whole)
	if errors.Is(err, ledger.ErrNoHeader) { // Losses tells of it
		if r.transcript == "" {
			return Session{ID: r.ID, Agent: r.Agent, Root: r.root}, nil
		}
		return r.loadTranscript()
	} else if err != nil {
		return session, err
	}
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
	case transcript.Events[0].Time.IsZero() && slices.ContainsFunc(session.Events, func(e Event) bool { return e.Kind == Sealed }):
		// Without times, nothing tells which of its events the seals already stand for.
	default:
		if transcript.Root != r.root {
			reroot(transcript, r.root)
		}
		session.Events = event.Merge(session.Events, transcript.Events)
		session.Sources, session.Partial, session.Skipped = append(session.Sources, "transcript"), session.Partial && transcript.Partial, transcript.Skipped
	}
	return session, nil
}

// reroot rewrites the paths of a session that began in another folder and came to this work tree later.
func reroot(session Session, root string) {
	for i := range session.Events {
		e := &session.Events[i]
		dir := event.Relative(e.Dir, session.Root)
		e.Dir = session.Root
		e.Relativize(root)
		e.Dir = event.Relative(dir, "", root)
	}
}

// Mentions reports whether the session's record names any of the files. It is much cheaper than Load, and errs towards true.
func (r Ref) Mentions(paths []string) bool {
	const mostNames = 64
	var names [][]byte
	for _, file := range paths {
		name := path.Base(file)
		if len(paths) > mostNames || strings.ContainsFunc(name, func(c rune) bool { return c < ' ' || c > '~' || strings.ContainsRune(`"\<>&`, c) }) {
			return true // JSON may spell such a name with escapes
		}
		names = append(names, []byte(name))
	}
	// Subagents' calls may be in files of their own, beside the transcript.
	if r.transcript != "" && r.recorded == "" && adapter.Exists(strings.TrimSuffix(r.transcript, filepath.Ext(r.transcript))) {
		return len(names) > 0
	}
	if a, _ := adapterFor(r.Agent); a.Delegates != "" && len(names) > 0 {
		names = append(names, []byte(a.Delegates))
	}
	return len(names) > 0 && (fileHolds(r.recorded, names) || fileHolds(r.transcript, names))
}

func fileHolds(name string, needles [][]byte) bool {
	const overlap = 256 // longer than any file name
	file, err := os.Open(name)
	if err != nil {
		return name != ""
	}
	defer file.Close()
	buffer := make([]byte, 64<<10)
	for offset := int64(0); ; offset += int64(len(buffer) - overlap) {
		n, err := file.ReadAt(buffer, offset)
		if slices.ContainsFunc(needles, func(needle []byte) bool { return bytes.Contains(buffer[:n], needle) }) {
			return true
		}
		if err != nil {
			return !errors.Is(err, io.EOF)
		}
	}
}
