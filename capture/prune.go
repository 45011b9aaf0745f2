package capture

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/capture/internal/loss"
	"github.com/orunmila-dev/orunmila/capture/internal/witness"
	"github.com/orunmila-dev/orunmila/gitint"
)

// Holding is one file of the ledger with its sidecars: a session, a day of entries or of disk changes, or a person's own runs.
type Holding struct {
	// File is its path below the ledger's folder.
	File     string
	Modified time.Time
	Bytes    int64
	// Session is set for an agent's session.
	Session *Ref
	// Repo is the work tree that it is about. It is nil for entries, and if the work tree is gone.
	Repo *gitint.Repo
	// Missing means that the file was deleted by other means than Prune.
	Missing bool
}

// Holdings lists all that the ledger holds, newest first.
func (s Store) Holdings() (holdings []Holding, err error) {
	paths, err := ledger.Files(s.ledgerDir())
	if err != nil {
		return nil, err
	}
	catalog, err := ledger.Catalog(s.ledgerDir())
	if err != nil {
		return nil, err
	}
	repos := s.workTreesByGroup(paths)
	for _, path := range paths {
		delete(catalog, path)
		if info, err := os.Stat(path); err == nil {
			holdings = append(holdings, holdingOf(path, info, repos[filepath.Dir(path)]))
		}
	}
	for _, listing := range catalog {
		if !listing.Pruned {
			holdings = append(holdings, Holding{File: listing.File, Modified: listing.Time, Missing: true})
		}
	}
	slices.SortFunc(holdings, func(a, b Holding) int { return cmp.Or(b.Modified.Compare(a.Modified), cmp.Compare(a.File, b.File)) })
	return holdings, nil
}

// workTreesByGroup tries every session's root, since only the later ones know where a work tree has moved to.
func (s Store) workTreesByGroup(paths []string) map[string]*gitint.Repo {
	repos := map[string]*gitint.Repo{}
	for _, path := range paths {
		if group := filepath.Dir(path); repos[group] == nil {
			header, _ := ledger.ReadHeader(path)
			if repo, err := gitint.Find(header.Root); header.Root != "" && err == nil && s.treeDir(repo) == group {
				repos[group] = repo
			}
		}
	}
	return repos
}

func holdingOf(path string, info fs.FileInfo, repo *gitint.Repo) Holding {
	h := Holding{File: filepath.Base(filepath.Dir(path)) + "/" + info.Name(), Modified: info.ModTime(), Bytes: info.Size(), Repo: repo}
	_ = filepath.WalkDir(ledger.SidecarDir(path), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if sidecar, err := entry.Info(); err == nil {
				h.Bytes += sidecar.Size()
			}
		}
		return nil // a hook may be changing the folder
	})
	agent, id, _ := strings.Cut(strings.TrimSuffix(info.Name(), ledger.Extension), ".")
	if agent != ledger.Person && agent != ledger.JournalGroup {
		header, _ := ledger.ReadHeader(path) // the file's name may be a hash of the id
		h.Session = &Ref{Agent: agent, ID: cmp.Or(header.ID, id), Modified: h.Modified, recorded: path}
		if repo != nil {
			h.Session.root = repo.Root
		}
	}
	return h
}

// Prune removes a holding, and notes that in the ledger's catalog so that Verify can explain the gap.
// It does not ask whether a verdict still needs it.
func (s Store) Prune(h Holding) error {
	if !filepath.IsLocal(h.File) || !strings.HasSuffix(h.File, ledger.Extension) {
		return errors.New("not a file of the ledger: " + h.File)
	}
	path := filepath.Join(s.ledgerDir(), h.File)
	if err := ledger.Remove(path); err != nil {
		return err
	}
	return errors.Join(loss.Log{File: path}.Pruned(), witness.Witness{File: path}.Forget(), s.forgetDerived(h))
}

// Holds reports whether this is the ledger's record of a session.
func (h Holding) Holds(ref Ref) bool { return h.Session != nil && h.Session.recorded == ref.recorded }
