package capture

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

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
	// Later came after the first author, here or in an author's work tree, and may have run the checks.
	Later []Ref
	// Unreadable are those of this work tree of which nothing can be told.
	Unreadable []Ref
}

// A commit reads no more sessions than these beside its authors. A push, whose commits may be old, reads all the later ones.
const (
	mostLatest = 3
	mostLater  = 20
)

// LookUp finds the sessions that have a change's marks. It reads only those that have changed since it last ran.
// tips are the revisions that hold the change, if it is being pushed.
func (s Store) LookUp(repo *gitint.Repo, change event.Marks, tips []string, marksOf func(event.Session) event.Marks) (Candidates, error) {
	lookIn := func(open func(dir string) *index.Index) (Candidates, error) {
		x := &indexer{Index: open(filepath.Join(s.indexDir(repo), "marks")), store: s, repo: repo, tree: filepath.Base(s.treeDir(repo))}
		if err := x.refresh(marksOf); err != nil {
			return Candidates{}, err
		}
		authors, err := x.authors(change, tips)
		found := Candidates{Authors: x.refs(authors), Latest: x.refs(x.latest(mostLatest, x.tree, time.Time{})), Unreadable: x.unreadable}
		most := mostLater
		if len(tips) > 0 {
			most = len(x.Stamps)
		}
		found.Later = x.refs(x.later(most, found.Authors))
		return found, err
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

func (x *indexer) later(most int, authors []Ref) (names []string) {
	trees := map[string]bool{}
	for _, author := range authors {
		trees[x.tree], trees[author.tree()] = true, true
	}
	for tree := range trees {
		names = append(names, x.latest(most, tree, authors[len(authors)-1].Modified)...)
	}
	return names
}

func (x *indexer) latest(most int, tree string, since time.Time) (names []string) {
	var times []int64
	for name, stamp := range x.Stamps {
		if folder, _, isSession := strings.Cut(name, "/"); !isSession || folder != tree || strings.HasSuffix(stamp, notHere) {
			continue
		}
		nanoseconds, _, _ := strings.Cut(stamp, "\x00")
		modified := timeOf(nanoseconds)
		if at, _ := slices.BinarySearch(times, -modified.UnixNano()); at < most && !modified.Before(since) {
			times, names = slices.Insert(times, at, -modified.UnixNano()), slices.Insert(names, at, name)
		}
	}
	return names[:min(len(names), most)]
}

func (x *indexer) authors(change event.Marks, tips []string) (names []string, err error) {
	for file, marks := range change {
		found, err := x.Find(file, marks, path.Dir)
		if err != nil {
			return nil, err
		}
		source := x.sourceOf(file, found, tips)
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
func (x *indexer) sourceOf(file string, found map[string]int, tips []string) (source string) {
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
		if isThere && x.repo.Took(file, other, tips) {
			return tree
		}
		leads := i == 0 && (len(trees) == 1 || best[trees[1]] < best[tree])
		if leads && (best[tree] >= beyondChance || !isThere && x.repo.Squashing()) {
			source = tree
		}
	}
	return source
}
