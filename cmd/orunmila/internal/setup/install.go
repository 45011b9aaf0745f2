// Package setup installs and removes the hooks, also under hook managers, and checks that they work.
package setup

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"mvdan.cc/sh/v3/syntax"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/gitint"
)

// prepare completes a set-up. The repository is nil when --global is used outside one.
func prepare(setup *capture.Setup) (store capture.Store, repo *gitint.Repo, err error) {
	if repo, err = gitint.Find("."); err == nil {
		setup.Root = repo.Root
	} else if !setup.Global {
		return store, nil, err
	}
	if store, err = capture.DefaultStore(); err == nil {
		setup.Program, err = programForAgents()
	}
	return store, repo, err
}

// Install registers the hooks with agents and with git.
func Install(setup capture.Setup) error {
	store, repo, err := prepare(&setup)
	if err != nil {
		return err
	}
	configured, err := store.Install(setup)
	for _, file := range configured {
		if file.Path != "" {
			say(file.Changed, "added", "already there", file.Agent+" hooks", file.Path)
		}
	}
	defer advise(configured)
	switch {
	case len(configured) == 0 && err != nil:
		return err
	case len(configured) == 0:
		fmt.Println("No agent was found, so nothing is recorded yet. Name one with --agent, such as --agent claude-code.")
	}
	if repo == nil {
		fmt.Println("To gate a repository's commits, run `orunmila install --global` in it too.")
		return err
	}
	return errors.Join(err, repo.SaveOrigin(), repo.SetGated(true), installGitHooks(repo))
}

func advise(configured []capture.Configured) {
	for _, agent := range configured {
		if agent.Advice != "" {
			fmt.Printf("\n%s\n", agent.Advice)
		}
	}
}

// Uninstall undoes Install in this work tree, or in all of the repository's.
func Uninstall(setup capture.Setup, everywhere bool) error {
	store, repo, err := prepare(&setup)
	if err != nil {
		return err
	} else if !everywhere || repo == nil {
		return uninstall(store, setup, repo, false)
	}
	for _, tree := range repo.WorkTrees() {
		setup.Root = tree.Root
		err = errors.Join(err, uninstall(store, setup, tree, true))
	}
	return err
}

func uninstall(store capture.Store, setup capture.Setup, repo *gitint.Repo, everywhere bool) error {
	configured, err := store.Uninstall(setup)
	for _, file := range configured {
		if file.Changed || len(setup.Agents) > 0 && file.Path != "" {
			say(file.Changed, "removed", "not there", file.Agent+" hooks", file.Path)
		}
	}
	if repo == nil || len(setup.Agents) > 0 {
		return err
	}
	return errors.Join(err, uninstallGitHooks(repo, everywhere))
}

func say(changed bool, ifChanged, otherwise, what, path string) {
	if changed {
		otherwise = ifChanged
	}
	fmt.Printf("%-13s  %-20s %s\n", otherwise, what, console.ShortPath(path))
}

// programForAgents is the bare name if that leads here, so that the settings can be shared with a team.
func programForAgents() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if found, err := exec.LookPath("orunmila"); err == nil {
		a, errA := os.Stat(found)
		b, errB := os.Stat(self)
		if errA == nil && errB == nil && os.SameFile(a, b) {
			return "orunmila", nil
		}
	}
	return quotedProgram()
}

// quotedProgram is this program's path, ready for a shell.
func quotedProgram() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return syntax.Quote(filepath.ToSlash(self), syntax.LangPOSIX)
}
