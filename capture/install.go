package capture

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/gitint"
)

// Setup says which agents' settings to edit.
type Setup struct {
	// Agents are ids. With none, Install takes the agents that it finds, and Uninstall takes all.
	Agents []string
	// Root is the work tree. With Global, the user's own settings are edited in place of its.
	Root   string
	Global bool
	// Program is how a shell starts orunmila on this machine.
	Program string
	// Team means that the work tree's settings are everyone's: Install names no path in them, and Uninstall edits committed ones too.
	Team bool
}

// SharedProgram is how settings that are shared start orunmila.
const SharedProgram = "orunmila"

// Configured is one agent that Install or Uninstall looked at.
type Configured struct {
	Agent string
	// Path is its settings file, or "" if it has no hooks to register.
	Path    string
	Changed bool
	// Personal means that Install wrote a path of this machine there, and Kept that Uninstall left committed hooks there.
	Personal, Kept bool
	// Advice is what the user still has to know or do for it to be recorded.
	Advice string
}

// Install registers our hooks with agents. It goes on past a file that it cannot edit, and returns every error.
func (s Store) Install(setup Setup) ([]Configured, error) {
	isFound := func(a adapter.Adapter, place adapter.Place) bool { return a.Found != nil && a.Found(place) }
	return configure(setup, isFound, func(a adapter.Adapter, place adapter.Place, result *Configured) (err error) {
		program := setup.Program
		if repo := repoOf(result.Path); setup.Team || repo != nil && !setup.Global && repo.Tracks(result.Path) {
			program = SharedProgram
		}
		result.Personal = program != SharedProgram
		result.Changed, err = a.Configure(place, hookCommand(program, a)).Install(s.undoDir())
		return err
	})
}

// Uninstall removes what Install added.
func (s Store) Uninstall(setup Setup) ([]Configured, error) {
	all := func(adapter.Adapter, adapter.Place) bool { return true }
	done, err := configure(setup, all, func(a adapter.Adapter, place adapter.Place, result *Configured) (err error) {
		edit := a.Configure(place, "")
		if repo := repoOf(edit.Path); repo != nil && !setup.Team && !setup.Global && edit.Program() != "" {
			result.Kept = repo.Committed(edit.Path, edit.Marker)
		}
		if !result.Kept {
			result.Changed, err = edit.Uninstall(s.undoDir())
		}
		return err
	})
	if os.Remove(s.undoDir()) == nil { // both fail unless the folder is empty
		_ = syscall.Rmdir(s.Dir)
	}
	return done, err
}

func (s Store) undoDir() string { return filepath.Join(s.Dir, "installs") }

func repoOf(file string) *gitint.Repo {
	repo, _ := gitint.Find(filepath.Dir(file))
	return repo
}

func configure(setup Setup, byDefault func(adapter.Adapter, adapter.Place) bool,
	apply func(adapter.Adapter, adapter.Place, *Configured) error) (done []Configured, err error) {
	place := placeOf(setup.Root, setup.Global)
	var chosen []adapter.Adapter
	for _, id := range setup.Agents {
		a, err := adapterFor(id)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, a)
	}
	for _, a := range adapters() {
		if len(setup.Agents) == 0 && byDefault(a, place) {
			chosen = append(chosen, a)
		}
	}
	for _, a := range chosen {
		result := Configured{Agent: a.ID, Advice: a.Advice}
		var failure error
		if a.Configure != nil {
			result.Path = a.Configure(place, "").Path
			failure = apply(a, place, &result)
		}
		if err = errors.Join(err, failure); failure == nil {
			done = append(done, result)
		}
	}
	return done, err
}

func hookCommand(program string, a adapter.Adapter) string { return program + " hook " + a.ID }
