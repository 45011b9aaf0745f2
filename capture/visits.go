package capture

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/capture/internal/statefile"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// visitsFile lists the work trees in which a session has worked, if it is not always in the same one.
func (s Store) visitsFile(agent, session string) string {
	return strings.TrimSuffix(ledger.Path(filepath.Join(s.Dir, "visits"), agent, session), ledger.Extension)
}

func (s Store) visited(agent, session string) []string {
	return statefile.List(s.visitsFile(agent, session))
}

// withVisited adds the work trees where the session has been before, so that each gets the rest of its events.
func (s Store) withVisited(atWork workTrees, agent string, delivery adapter.Delivery) (workTrees, error) {
	trees, roots := slices.Clone(atWork), s.visited(agent, delivery.Session)
	for _, root := range roots {
		trees = trees.with(root, func(repo *gitint.Repo) bool { return repo.Root == root })
	}
	var fresh []string
	for _, repo := range atWork {
		if !slices.Contains(roots, repo.Root) {
			fresh = append(fresh, repo.Root)
		}
	}
	home := cmp.Or(delivery.Project, delivery.Dir, ".")
	staysHome := len(trees) == 1 && (trees[0].Root == home || within(trees[0].Root, home))
	if len(fresh) == 0 || staysHome {
		return trees, nil
	}
	return trees, statefile.AddToList(s.visitsFile(agent, delivery.Session), fresh)
}

// otherTrees returns the work trees in which a run says nothing about the code at root. A submodule is part of that code.
func (s Store) otherTrees(root, agent, session string) (roots []string) {
	if repo, err := gitint.Find(root); err == nil && repo.Root == root {
		roots = repo.Siblings()
	}
	for _, other := range s.visited(agent, session) {
		if !event.Inside(other, root) && !event.Inside(root, other) {
			roots = append(roots, other)
		}
	}
	return roots
}

// BroughtTo returns a session of another work tree as it bears on one that its work was merged into. Runs in either count,
// and if its own was removed, it goes on in this one's record.
func (s Store) BroughtTo(repo *gitint.Repo, session event.Session) event.Session {
	session.OtherTrees = slices.DeleteFunc(session.OtherTrees, func(root string) bool { return root == repo.Root })
	if ref, exists := s.Session(repo, session.Agent, session.ID); exists && len(session.Events) > 0 && !adapter.Exists(session.Root) {
		here, _ := ref.Load()
		end := session.Events[len(session.Events)-1].Time
		if next := slices.IndexFunc(here.Events, func(e event.Event) bool { return e.Time.After(end) }); next >= 0 {
			session.Events = append(session.Events, here.Events[next:]...)
		}
	}
	return session
}
