package capture

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/capture/internal/statefile"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/shell"
)

// workTrees is a list without repeats.
type workTrees []*gitint.Repo

func (trees workTrees) has(root string) bool {
	return slices.ContainsFunc(trees, func(repo *gitint.Repo) bool { return repo.Root == root })
}

// with adds the work tree that holds a path, if there is one and it is wanted.
func (trees workTrees) with(path string, wanted func(*gitint.Repo) bool) workTrees {
	if path == "" || trees.has(path) {
		return trees
	}
	if repo, err := gitint.Find(path); err == nil && !trees.has(repo.Root) && wanted(repo) {
		return append(trees, repo)
	}
	return trees
}

func anyTree(*gitint.Repo) bool { return true }

// treesAtWork returns the project's work tree, the one that the agent is in, and those that its calls write to or run in.
func treesAtWork(delivery adapter.Delivery) workTrees {
	dir, _ := filepath.Abs(delivery.Dir)
	trees := workTrees{}.with(delivery.Project, anyTree).with(dir, anyTree)
	for _, e := range delivery.Events {
		from := event.Relative(cmp.Or(e.Dir, "."), dir)
		switch e.Kind {
		case event.Write:
			trees = trees.with(pathFrom(from, e.Target), anyTree)
			for _, change := range e.Changes {
				trees = trees.with(pathFrom(from, change.Path), anyTree)
			}
		case event.Command:
			trees = trees.withCommand(e.Text, from)
		}
	}
	return trees
}

func (trees workTrees) withCommand(line, from string) workTrees {
	const mostNames = 32
	inNoTree, names := len(trees) == 0, 0
	// A path that is only an argument may be a tool, or something to read.
	isRelated := func(repo *gitint.Repo) bool { return inNoTree || repo.CommonDir == trees[0].CommonDir }
	steps, _ := shell.Parse(line)
	for _, step := range steps {
		if !step.MayWrite() {
			continue
		}
		dir := pathFrom(from, cmp.Or(step.Dir, "."))
		add := func(paths []string, wanted func(*gitint.Repo) bool) {
			for _, path := range paths {
				if names++; names <= mostNames {
					trees = trees.with(pathFrom(dir, path), wanted)
				}
			}
		}
		add(append(step.Outputs, "."), anyTree)
		if paths := slices.DeleteFunc(step.Operands(), func(arg string) bool { return !inNoTree && !strings.Contains(arg, "/") }); step.InPlace() {
			add(paths, anyTree)
		} else {
			add(paths, isRelated)
		}
	}
	return trees
}

func pathFrom(dir, name string) string {
	if rest, isInHome := strings.CutPrefix(name, "~/"); isInHome {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	return event.Relative(name, dir)
}

// visitsFile lists the work trees in which a session has worked, if it is not always in the same one.
func (s Store) visitsFile(agent, session string) string {
	return strings.TrimSuffix(ledger.Path(filepath.Join(s.Dir, "visits"), agent, session), ledger.Extension)
}

func (s Store) visited(agent, session string) []string {
	return statefile.List(s.visitsFile(agent, session))
}

// withVisited adds the work trees where the session has been before, so that each hears the rest of it.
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
	isInside := func(inner, outer string) bool { return !event.IsAbs(event.Relative(inner, "", outer)) }
	for _, other := range s.visited(agent, session) {
		if !isInside(other, root) && !isInside(root, other) {
			roots = append(roots, other)
		}
	}
	return roots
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
