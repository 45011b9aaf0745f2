// Orunmila checks whether a coding agent did what it said.
package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/gate"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
)

// Groups of commands in --help.
const (
	groupStart   = "start"
	groupGate    = "gate"
	groupInspect = "inspect"
	groupJournal = "journal"
	groupHooks   = "hooks"
)

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	// Hooks run on every tool call and must exit 0 whatever their arguments, so they bypass cobra.
	if len(args) > 1 && args[0] == "hook" && args[1] != "--help" && args[1] != "-h" {
		gate.Hook(args[1:])
		return 0
	}
	root := rootCommand()
	root.SetArgs(args)
	var code console.ExitCode
	if err := root.Execute(); err != nil && !errors.As(err, &code) {
		console.Warn(err)
		code = console.ExitCannotJudge
	}
	return int(code)
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "orunmila",
		Short: "Check whether a coding agent did what it said",
		Long: "orunmila records a coding agent's work, sets its claims against that record and the git diff,\n" +
			"and stops a commit whose claims have no evidence.",
		Example: "  orunmila audit      see what it would have told you about past agent work here\n" +
			"  orunmila check      judge the latest agent work in this repository\n" +
			"  orunmila install    record agents here, and gate commits and pushes",
		Version:       pipeline.Version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddGroup(&cobra.Group{ID: groupStart, Title: "Start here:"}, &cobra.Group{ID: groupGate, Title: "When a commit is blocked:"},
		&cobra.Group{ID: groupInspect, Title: "Look closer:"}, &cobra.Group{ID: groupJournal, Title: "The journal:"},
		&cobra.Group{ID: groupHooks, Title: "Called by hooks and CI:"})
	cobra.EnableCommandSorting = false
	root.AddCommand(
		demoCommand(), auditCommand(), checkCommand(), installCommand(), uninstallCommand(),
		explainCommand(), runCommand(), ackCommand(),
		statusCommand(), htmlCommand(), trailCommand(), watchCommand(), watchFSCommand(), doctorCommand(), agentsCommand(),
		debugTranscriptCommand(),
		queryCommand(), digestCommand(), recordCommand(), ingestCommand(), exportCommand(), verifyCommand(), pruneCommand(),
		hookCommand(), gateCommand(), actionCommand(), versionCommand(),
	)
	return root
}

// withStore makes the body of a command that works on the ledger.
func withStore(work func(store capture.Store, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		store, err := capture.DefaultStore()
		if err != nil {
			return err
		}
		return work(store, args)
	}
}
