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
	"github.com/orunmila-dev/orunmila/gitint"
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
		if !isSessionFile(file.Name()) {
			continue
		}
		if info, err := file.Info(); err == nil && info.Size() > 0 {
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
