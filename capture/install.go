package capture

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/settings"
)

// Setup says which agents' settings to edit.
type Setup struct {
	// Agents are ids. With none, Install takes the agents that it finds, and Uninstall takes all.
	Agents []string
	// Root is the work tree. With Global, the user's own settings are edited in place of its.
	Root   string
	Global bool
	// Program is how a shell starts orunmila.
	Program string
}

// Configured is one agent that Install or Uninstall looked at.
type Configured struct {
	Agent string
	// Path is its settings file, or "" if it has no hooks to register.
	Path    string
	Changed bool
	// Advice is what the user still has to know or do for it to be recorded.
	Advice string
}

// Install registers our hooks with agents. It goes on past a file that it cannot edit, and returns every error.
func (s Store) Install(setup Setup) ([]Configured, error) {
	place := placeOf(setup.Root, setup.Global)
	return s.configure(setup, settings.Edit.Install, func(a adapter.Adapter) bool { return a.Found != nil && a.Found(place) })
}

// Uninstall removes what Install added.
func (s Store) Uninstall(setup Setup) ([]Configured, error) {
	done, err := s.configure(setup, settings.Edit.Uninstall, func(adapter.Adapter) bool { return true })
	if os.Remove(s.undoDir()) == nil { // both fail unless the folder is empty
		_ = syscall.Rmdir(s.Dir)
	}
	return done, err
}

func (s Store) undoDir() string { return filepath.Join(s.Dir, "installs") }

// applyEdit installs or uninstalls.
type applyEdit func(edit settings.Edit, undoDir string) (changed bool, err error)

func (s Store) configure(setup Setup, apply applyEdit, byDefault func(adapter.Adapter) bool) (done []Configured, err error) {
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
		if len(setup.Agents) == 0 && byDefault(a) {
			chosen = append(chosen, a)
		}
	}
	for _, a := range chosen {
		result := Configured{Agent: a.ID, Advice: a.Advice}
		var failure error
		if a.Configure != nil {
			edit := a.Configure(place, hookCommand(setup.Program, a))
			result.Path = edit.Path
			result.Changed, failure = apply(edit, s.undoDir())
		}
		if err = errors.Join(err, failure); failure == nil {
			done = append(done, result)
		}
	}
	return done, err
}

func hookCommand(program string, a adapter.Adapter) string { return program + " hook " + a.ID }
