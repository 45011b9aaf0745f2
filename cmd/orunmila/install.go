package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/report"
)

func init() { commands = append(commands, installCommand, uninstallCommand) }

func installCommand() *cobra.Command {
	return setupCommand(install, &cobra.Command{
		Use:     "install",
		GroupID: groupStart,
		Short:   "Record agents in this repository, and gate its commits",
		Long: `Register orunmila's hooks with the agents found, and with git. Existing settings and hooks are kept.
Running it again changes nothing; "orunmila uninstall" undoes it.`,
		Example: "  orunmila install\n  orunmila install --agent claude-code --global",
	})
}

func uninstallCommand() *cobra.Command {
	var everywhere bool
	cmd := setupCommand(func(store capture.Store, setup capture.Setup, repo *gitint.Repo) error {
		if everywhere && repo != nil {
			return uninstallEverywhere(store, setup, repo)
		}
		return uninstall(store, setup, repo, false)
	}, &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the hooks that install added",
		Long: `Remove the hooks that install added. With --agent, only that agent's; the git hooks then stay. The ledger is kept.
The repository's other work trees stay gated.`,
		Example: "  orunmila uninstall\n  orunmila uninstall --global",
	})
	cmd.Flags().BoolVar(&everywhere, "all-worktrees", false, "uninstall from every work tree of this repository")
	return cmd
}

// setupCommand gives its action a nil repository when --global is used outside one.
func setupCommand(action func(capture.Store, capture.Setup, *gitint.Repo) error, cmd *cobra.Command) *cobra.Command {
	var setup capture.Setup
	cmd.Flags().StringArrayVar(&setup.Agents, "agent", nil, "the agent `ID`; may be repeated")
	cmd.Flags().BoolVar(&setup.Global, "global", false, "use your own agent settings, which hold for every repository")
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(*cobra.Command, []string) error {
		repo, err := gitint.Find(".")
		if err == nil {
			setup.Root = repo.Root
		} else if !setup.Global {
			return err
		}
		store, err := capture.DefaultStore()
		if err != nil {
			return err
		}
		if setup.Program, err = programForAgents(); err != nil {
			return err
		}
		return action(store, setup, repo)
	}
	return cmd
}

func install(store capture.Store, setup capture.Setup, repo *gitint.Repo) error {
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
	return errors.Join(err, repo.MarkOrigin(), repo.SetGated(true), installGitHooks(repo))
}

func advise(configured []capture.Configured) {
	for _, agent := range configured {
		if agent.Advice != "" {
			fmt.Printf("\n%s\n", agent.Advice)
		}
	}
}

func uninstallEverywhere(store capture.Store, setup capture.Setup, repo *gitint.Repo) (err error) {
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
	fmt.Printf("%-13s  %-20s %s\n", otherwise, what, shortPath(path))
}

// shortPath is a path fit to print: relative if it lies below the working folder.
func shortPath(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(dir, path); err == nil && !strings.HasPrefix(relative, "..") {
			path = relative
		}
	}
	return report.Harmless(filepath.ToSlash(path))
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
