package capture

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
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
			trees = trees.withCommand(e.CommandLine(), from)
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
		paths := slices.DeleteFunc(step.Operands(), func(arg string) bool { return !inNoTree && !strings.Contains(arg, "/") })
		if step.InPlace() {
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
