// Package setup installs and removes the hooks, also under hook managers, and checks that they work.
package setup

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"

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
	err = errors.Join(err, repo.SaveOrigin(), repo.SetGated(true), installGitHooks(repo))
	if setup.Team {
		err = errors.Join(err, installForTeam(repo))
	}
	if setup.Global {
		return err
	}
	err = errors.Join(err, keepPersonalFiles(repo, configured), checkPath(configured))
	sayWhatToCommit(repo, configured, setup.Team)
	return err
}

func checkPath(configured []capture.Configured) error {
	shared := slices.IndexFunc(configured, func(file capture.Configured) bool { return file.Path != "" && !file.Personal })
	if _, err := exec.LookPath(capture.SharedProgram); err == nil || shared < 0 {
		return nil
	}
	return fmt.Errorf("%s is shared with your team, so it looks for orunmila on the PATH; "+
		"it records nothing until you put orunmila there", configured[shared].Path)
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
	if agent, _, inside := capture.AgentShell(); inside {
		return fmt.Errorf("uninstall is refused from an agent's shell (%s); a person must run it in their own terminal", agent)
	}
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
	kept := false
	for _, file := range configured {
		if kept = kept || file.Kept; file.Kept {
			say(false, "", "kept", file.Agent+" hooks", file.Path)
		} else if file.Changed || len(setup.Agents) > 0 && file.Path != "" {
			say(file.Changed, "removed", "not there", file.Agent+" hooks", file.Path)
		}
	}
	if kept {
		defer fmt.Println("\nCommitted files are your team's, and record agents here while orunmila is on the PATH. " +
			"To remove the hooks for everyone, run `orunmila uninstall --team` and commit.")
	}
	if repo == nil {
		return err
	}
	if err = errors.Join(err, keepPersonalFiles(repo, configured)); len(setup.Agents) > 0 {
		return err
	}
	err = errors.Join(err, uninstallGitHooks(repo, everywhere, setup.Team), repo.RemoveNotes())
	if setup.Team {
		sayWhatIsLeft(repo)
	}
	return err
}

func say(changed bool, ifChanged, otherwise, what, path string) {
	if changed {
		otherwise = ifChanged
	}
	fmt.Printf("%-13s  %-20s %s\n", otherwise, what, console.ShortPath(path))
}
