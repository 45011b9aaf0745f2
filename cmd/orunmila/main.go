// Orunmila checks whether a coding agent did what it said.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/internal/secret"
	"github.com/orunmila-dev/orunmila/report"
)

// exitCode ends the program with a status and no further message.
type exitCode int

const (
	exitFailed      exitCode = 1
	exitCannotJudge exitCode = 2
)

func (e exitCode) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Groups of commands in --help.
const (
	groupStart   = "start"
	groupGate    = "gate"
	groupInspect = "inspect"
	groupJournal = "journal"
	groupHooks   = "hooks"
)

// commands is filled by each command's file.
var commands []func() *cobra.Command

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	debug.SetGCPercent(200) // most of what a command allocates is input that it keeps, so collecting often gains little
	// Hooks run on every tool call and must exit 0 whatever their arguments, so they bypass cobra.
	if len(args) > 1 && args[0] == "hook" && args[1] != "--help" && args[1] != "-h" {
		runHook(args[1:])
		return 0
	}
	root := rootCommand()
	root.SetArgs(args)
	var code exitCode
	if err := root.Execute(); err != nil && !errors.As(err, &code) {
		warn(err)
		code = exitCannotJudge
	}
	return int(code)
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "orunmila",
		Short:         "Check whether a coding agent did what it said",
		Long:          "orunmila records a coding agent's work, sets its claims against that record and the git diff,\nand stops a commit whose claims have no evidence.",
		Example:       "  orunmila check      judge the latest agent work in this repository\n  orunmila install    record agents here, and gate commits",
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	for _, command := range commands {
		root.AddCommand(command())
	}
	for _, group := range []*cobra.Group{{ID: groupStart, Title: "Start here:"}, {ID: groupGate, Title: "When a commit is blocked:"},
		{ID: groupInspect, Title: "Look closer:"}, {ID: groupJournal, Title: "The journal:"}, {ID: groupHooks, Title: "Called by hooks and CI:"}} {
		for _, command := range root.Commands() {
			if command.GroupID == group.ID && !root.ContainsGroup(group.ID) {
				root.AddGroup(group)
			}
		}
	}
	return root
}

// errorText words a problem for people and agents. It may quote a file or a command.
func errorText(problem error) string { return report.Harmless(secret.Hide(problem.Error())) }

// warn prints a problem, or each of several that were joined.
func warn(problem error) {
	if joined, ok := problem.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			warn(each)
		}
		return
	}
	fmt.Fprintln(os.Stderr, "orunmila:", errorText(problem))
}

// guarded turns a panic into an error, for the commands that run inside someone else's work.
func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}
