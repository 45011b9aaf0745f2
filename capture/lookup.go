package capture

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/index"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// Candidates are the sessions that may bear on a change. Each list is newest first.
type Candidates struct {
	// Authors wrote some of its lines, here or in another work tree of the repository.
	Authors []Ref
	// Latest are this work tree's last few.
	Latest []Ref
	// Unreadable are those of this work tree of which nothing can be told.
	Unreadable []Ref
}

// LookUp finds the sessions that have a change's marks. It reads only those that have changed since it last ran.
func (s Store) LookUp(repo *gitint.Repo, change event.Marks, marksOf func(event.Session) event.Marks) (Candidates, error) {
	lookIn := func(open func(dir string) *index.Index) (Candidates, error) {
		x := &indexer{Index: open(filepath.Join(s.indexDir(repo), "marks")), store: s, repo: repo, tree: filepath.Base(s.treeDir(repo))}
		if err := x.refresh(marksOf); err != nil {
			return Candidates{}, err
		}
		authors, err := x.authors(change)
		return Candidates{Authors: x.refs(authors), Latest: x.refs(x.latest()), Unreadable: x.unreadable}, err
	}
	found, err := lookIn(index.Open)
	if errors.Is(err, index.ErrDamaged) {
		return lookIn(index.Empty)
	}
	return found, err
}

func (x *indexer) refs(names []string) (refs []Ref) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if ref, exists := x.current(name, x.refOf(name)); exists {
			refs = append(refs, ref)
		}
	}
	slices.SortFunc(refs, newestFirst)
	return refs
}

func (x *indexer) latest() (names []string) {
	const few = 3
	var times []int64
	for name, stamp := range x.Stamps {
		modified, _, _ := strings.Cut(stamp, "\x00")
		isHere := path.Dir(name) == x.tree && !strings.HasSuffix(stamp, notHere)
		if at, _ := slices.BinarySearch(times, -timeOf(modified).UnixNano()); at < few && isHere {
			times, names = slices.Insert(times, at, -timeOf(modified).UnixNano()), slices.Insert(names, at, name)
		}
	}
	return names[:min(len(names), few)]
}

func (x *indexer) authors(change event.Marks) (names []string, err error) {
	for file, marks := range change {
		found, err := x.Find(file, marks, path.Dir)
		if err != nil {
			return nil, err
		}
		source := x.sourceOf(file, found)
		for name := range found {
			if tree := path.Dir(name); tree == x.tree || tree == source {
				names = append(names, name)
			}
		}
	}
	return names, nil
}

// sourceOf returns the other work tree that a file's change came from, as by a squash merge, or "". Agents in several
// work trees may have written much the same, so it takes git's word, or else a clear lead in the number of marks.
func (x *indexer) sourceOf(file string, found map[string]int) (source string) {
	const beyondChance = 5
	best, leader := map[string]int{}, map[string]string{}
	for name, count := range found {
		best[path.Dir(name)], leader[path.Dir(name)] = max(best[path.Dir(name)], count), name
	}
	trees := slices.SortedFunc(maps.Keys(best), func(a, b string) int { return cmp.Or(best[b]-best[a], cmp.Compare(a, b)) })
	trees = slices.DeleteFunc(trees, func(tree string) bool { return best[tree] <= best[x.tree] })
	for i, tree := range trees {
		ref, _ := x.current(leader[tree], x.refOf(leader[tree]))
		other, err := gitint.Find(ref.root)
		isThere := err == nil && other.Root == ref.root
		if isThere && x.repo.Took(file, other) {
			return tree
		}
		leads := i == 0 && (len(trees) == 1 || best[trees[1]] < best[tree])
		if leads && (best[tree] >= beyondChance || !isThere && x.repo.Squashing()) {
			source = tree
		}
	}
	return source
}
